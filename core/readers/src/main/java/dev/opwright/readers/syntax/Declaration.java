package dev.opwright.readers.syntax;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Written;
import dev.opwright.isa.state.Register;
import dev.opwright.readers.syntax.Statement.Block;
import dev.opwright.readers.syntax.Term.Name;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What stands at the top level of a description, or among a rule's variants. */
public sealed interface Declaration {
  /** One that defines a name. */
  sealed interface Named extends Declaration {
    Name name();
  }

  /** A number, a type or a list. */
  record Constant(Name name, Term value) implements Named {}

  record Memory(Name name, Term cell, Term address, ByteOrder order, boolean ports)
      implements Named {}

  /**
   * A register.
   *
   * @param count null unless it is a file
   * @param hardwired assignments that fix elements
   */
  record State(
      Name name, Term type, @Nullable Term count, Register.Kind kind, List<Statement> hardwired)
      implements Named {}

  record Counter(Name name, Term type, @Nullable Name memory) implements Named {}

  /** Another name for a place. */
  record View(Name name, @Nullable Term type, Term place) implements Named {}

  /** A register, or with an {@code index} a file, whose reads and writes run code. */
  record Accessors(
      Name name, @Nullable Parameter index, Term type, Function get, @Nullable Function set)
      implements Named {}

  /** Without a type, a parameter takes whatever it is given. */
  record Parameter(Name name, @Nullable Term type, boolean byReference) {}

  record Function(Name name, List<Parameter> parameters, @Nullable Term result, Block body)
      implements Named {}

  /** Without a {@code value}, an operand is its fields. */
  record Operand(
      Name name,
      List<Parameter> fields,
      @Nullable Term value,
      List<Term> conditions,
      List<Way> written,
      @Nullable Term preference,
      @Nullable Function encoder)
      implements Named {}

  /** A way to write an operand. */
  sealed interface Way {
    /** With a {@code distance}, its number is an offset. */
    record Spelled(Template template, Written.@Nullable Distance distance) implements Way {
      public Spelled(Template template) {
        this(template, null);
      }
    }

    record Names(List<NameEntry> entries) implements Way {}

    /** A name for each bit. */
    record Members(Span span, List<NameEntry> entries, @Nullable String separator) implements Way {}
  }

  /** Without a {@code value} it follows the entry before it; without a text it is a gap. */
  record NameEntry(Span span, @Nullable String text, @Nullable Term value) {}

  record Format(Name name, Term type, List<FormatField> fields) implements Named {}

  /** A field named {@code _} is ignored bits. */
  record FormatField(Name name, @Nullable Term type, List<Term> positions) {}

  record Rule(Name name, List<Name> parameters, @Nullable Term type, List<Declaration> variants)
      implements Named {}

  record Option(Name name, String on, String off) implements Named {}

  /** An option on which decoding depends. Without a {@code condition} it is on in the emulator. */
  record Mode(Name name, @Nullable Term condition, String on, String off) implements Named {}

  /** Puts a place, or the elements of a file, into a memory from a cell on. */
  record Mapping(Term.Index cell, Term place) implements Declaration {}

  record Timer(Name name, Term condition, Term due, Block body) implements Declaration {}

  record Directive(List<Term.Text> spellings, Description.Directive.Effect effect, String text)
      implements Declaration {}

  /** An alias whose number goes into a literal pool. */
  record Literal(Alias alias) implements Declaration {}

  /** What a {@code skip} adds to the cycles, from the cells that it passes over. */
  record SkipCycles(Name cells, Term cycles) implements Declaration {}

  /** An instruction, or a variant of a rule. */
  record Variant(
      Marks marks,
      List<Template> spellings,
      List<BitPiece> bits,
      List<Term> conditions,
      Effect effect)
      implements Declaration {}

  /** What is written before a variant. */
  record Marks(boolean fallback, boolean replaces, Map<String, String> attributes, String doc) {}

  /** What a variant does. Each part may be missing. */
  record Effect(
      @Nullable Term cycles,
      @Nullable Block body,
      @Nullable Term yields,
      @Nullable Template borrowed) {}

  /** Takes the place of a name, a modifier or an interrupt of an extended description. */
  record Replace(Declaration with) implements Declaration {}

  /** Drops the instructions that an extended description spells so. */
  record Remove(Term.Text spelling) implements Declaration {}

  /** A line that is only a name and a colon is a label. */
  record Alias(
      List<Template> spellings, List<Term> conditions, List<Name> without, List<Template> lines)
      implements Declaration {}

  record Modifier(Term.Text name, Parameter parameter, @Nullable Term condition, Term value)
      implements Declaration {}

  record For(List<Name> names, Term over, List<Declaration> body) implements Declaration {}

  record If(Term condition, List<Declaration> then, List<Declaration> otherwise)
      implements Declaration {}

  record Hook(Name event, Block body) implements Declaration {}

  record Interrupt(Name name, Term condition, Block body) implements Declaration {}

  record Section(Name title, List<Entry> entries) implements Declaration {}

  /** A key with values, or with code. One that {@code adds} keeps the values given before. */
  record Entry(Name key, List<Term> values, @Nullable Block code, boolean adds) {
    public Entry(Name key, List<Term> values, @Nullable Block code) {
      this(key, values, code, false);
    }
  }

  /** The shortest instruction word. */
  record Unit(Term type) implements Declaration {}

  /** The cells of an instruction that does not decode, from its first word. */
  record UnknownLength(Name word, Term cells) implements Declaration {}
}
