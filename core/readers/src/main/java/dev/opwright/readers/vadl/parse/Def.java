package dev.opwright.readers.vadl.parse;

import dev.opwright.diagnostics.Span;
import dev.opwright.readers.vadl.parse.Ex.Binding;
import dev.opwright.readers.vadl.parse.Ex.Name;
import dev.opwright.readers.vadl.parse.Ex.TypeName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A definition. */
public sealed interface Def {
  /** One that defines a name. */
  sealed interface Named extends Def {
    Name name();
  }

  /** A definition, with the annotations before it. */
  record Item(List<Annotation> annotations, Def def) {}

  /**
   * What stands in square brackets.
   *
   * @param name its words, with single spaces
   * @param value what follows the colon, if the annotation is one whose value is used
   */
  record Annotation(Span span, String name, @Nullable Ex value) {}

  record Parameter(Name name, TypeName type) {}

  record Constant(Name name, @Nullable TypeName type, Ex value) implements Named {}

  record Using(Name name, TypeName type) implements Named {}

  /** Its annotations give its format. */
  record FloatType(Name name) implements Named {}

  record Formula(
      Name name, List<Parameter> parameters, TypeName result, Ex body, boolean relocation)
      implements Named {}

  record Enumeration(Name name, @Nullable TypeName type, List<Entry> entries) implements Named {}

  record Entry(Name name, @Nullable Ex value) {}

  record Format(
      Name name,
      TypeName type,
      List<Field> fields,
      List<Binding> accesses,
      List<Binding> encoders,
      List<Binding> predicates)
      implements Named {}

  /** It has a type, positions, or both. */
  record Field(Name name, @Nullable TypeName type, List<Ex> positions) {}

  record Register(Name name, List<TypeName> indices, TypeName type) implements Named {}

  record Alias(Name name, List<TypeName> indices, @Nullable TypeName type, Ex target)
      implements Named {}

  record Counter(Name name, @Nullable TypeName type, @Nullable Ex alias) implements Named {}

  record Memory(Name name, TypeName address, TypeName cell) implements Named {}

  record Instruction(Name name, TypeName format, Stat body) implements Named {}

  record Pseudo(Name name, List<Parameter> parameters, Stat body) implements Named {}

  record Handler(Name name, List<Parameter> parameters, Stat body) implements Named {}

  record Encoding(Name instruction, List<Binding> fields) implements Def {}

  record Assembly(List<Name> instructions, Ex text) implements Def {}

  /**
   * A top-level section.
   *
   * @param bases the sections that it extends, implements or is for
   */
  record Part(Name name, PartKind kind, List<Name> bases, List<Item> items) implements Named {}

  /** The kinds of top-level section that are read. */
  enum PartKind {
    INSTRUCTION_SET,
    ABI,
    ASSEMBLY,
    PROCESSOR
  }

  /** A line of an ABI that names registers, such as {@code return value = a{0..1}}. */
  record Role(Span span, String name, List<Ex> registers) implements Def {}

  /** A line of an assembly description's {@code directives} or {@code modifiers}. */
  record Mapping(boolean modifier, Ex.Quoted text, Name target) implements Def {}

  record Reset(Stat body) implements Def {}

  /** Something that Opwright has no use for. Its {@code name} is empty if it has none. */
  record Skipped(Span span, String what, String name) implements Def {
    Skipped(Span span, String what) {
      this(span, what, "");
    }
  }
}
