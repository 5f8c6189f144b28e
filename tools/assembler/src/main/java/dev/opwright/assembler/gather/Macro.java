package dev.opwright.assembler.gather;

import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Refusal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A macro's definition. */
public record Macro(Text name, List<Parameter> parameters, List<Text> lines) {
  /**
   * @param otherwise its value if none is given; null if one is needed
   * @param takesRest whether it takes all further arguments
   */
  public record Parameter(String name, @Nullable String otherwise, boolean takesRest) {}

  public Refusal wrongCount(Text place, int given) {
    String message =
        "%s takes %d argument%s, not %d"
            .formatted(name.quoted(), parameters.size(), parameters.size() == 1 ? "" : "s", given);
    return new Refusal(
        place.finding(AsmCode.ARGUMENTS, message).with(name.span(), "it is defined here"));
  }
}
