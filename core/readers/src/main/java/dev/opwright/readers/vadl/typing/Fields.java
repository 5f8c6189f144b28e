package dev.opwright.readers.vadl.typing;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.readers.vadl.parse.Def;
import dev.opwright.readers.vadl.parse.Ex;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A format, with the place and the type of each field. */
public record Fields(Def.Format declared, Namespace home, int width, List<Field> fields) {
  /** Bits that lie side by side. */
  public record Run(int low, int width) {}

  /** A field, with its highest bits first. */
  public record Field(Ex.Name name, DataType type, List<Run> runs) {}

  /** -1 if there is none. */
  public int indexOf(String name) {
    for (int at = 0; at < fields.size(); at++) {
      if (fields.get(at).name.text().equals(name)) {
        return at;
      }
    }
    return -1;
  }

  public Ex.@Nullable Binding access(String name) {
    return declared.accesses().stream()
        .filter(it -> it.name().text().equals(name))
        .findFirst()
        .orElse(null);
  }

  /** What to throw for a name that it does not have. */
  public Refusal lacks(Ex.Name name) {
    List<String> names = fields.stream().map(it -> it.name.text()).toList();
    return IsaCode.UNKNOWN_NAME.refusal(
        name.span(),
        "format `%s` has no field `%s`".formatted(declared.name().text(), name.text()),
        Suggestions.didYouMean(name.text(), names, "it has " + String.join(", ", names)));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }
}
