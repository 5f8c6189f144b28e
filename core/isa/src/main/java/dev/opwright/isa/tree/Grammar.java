package dev.opwright.isa.tree;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.model.BitField;
import dev.opwright.isa.model.Modes;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The bits of an instruction set, as the decoder pipeline takes them from any reader.
 *
 * @param roots the rules that are tried, in order
 * @param formats the key sets that can be printed; none if variants carry their own text
 */
public record Grammar(List<Call> roots, List<Rule> rules, List<Format> formats) {
  /** A rule's index before its name is resolved. */
  public static final int UNBOUND = -1;

  /** A name, where it was written. */
  public record Name(String text, Span span) {}

  /** A use of a rule, under one of its names. */
  public record Call(Name name, int rule) {
    public Call(Name name) {
      this(name, UNBOUND);
    }
  }

  /** A set of variants, with one name or several. */
  public record Rule(List<Name> names, List<Variant> variants) {
    public String name() {
      return names.getFirst().text;
    }
  }

  /**
   * One way for a rule to match.
   *
   * @param label how messages and dumps name it
   * @param fallback whether it only matches what no other variant does
   */
  public record Variant(
      Span span,
      String label,
      Returns returns,
      List<Element> elements,
      Guard guard,
      boolean fallback) {}

  /**
   * A condition over fields of the variant's bits, and the settings of modes in which it exists.
   */
  public record Guard(Expr formula, List<BitField> fields, long modes) {
    public static final Guard NONE = new Guard(Exprs.TRUE, List.of(), Modes.ALWAYS);

    public boolean alwaysHolds() {
      return Exprs.is(formula, 1) && modes == Modes.ALWAYS;
    }
  }

  /** What a variant stores under its rule's name. */
  public sealed interface Returns {
    Returns NOTHING = new Nothing();

    record Nothing() implements Returns {}

    /** A text, and how it was written between its quotes. */
    record Text(String text, String written) implements Returns {}

    /** The bits of the subrule of this name, which is then not called. */
    record Bits(Name subrule) implements Returns {}
  }

  /** A part of a variant. Each starts where the one before it ends. */
  public sealed interface Element {
    /** Bits of which those under the mask are fixed. */
    record Pattern(BitString mask, BitString bits) implements Element {}

    /**
     * A rule that reads on from here.
     *
     * @param prefix its fixed leading bits
     * @param length the room it takes; 0 for the rest of the instruction
     */
    record Subrule(Call call, BitString prefix, int length) implements Element {}

    /** A rule that reads bits gathered from all over the variant. It takes no room. */
    record Gathered(Call call, BitField bits) implements Element {}
  }

  /** The text of the instructions that return exactly these keys. */
  public record Format(Span span, String text, List<Value> values) {
    public Set<String> keySet() {
      return values.stream().map(value -> value.key.text).collect(Collectors.toSet());
    }
  }

  /** A key whose value a format prints, with the strategies that change a bit field first. */
  public record Value(Name key, List<Transform> strategies) {}

  Grammar withRules(List<Rule> others) {
    return new Grammar(roots, List.copyOf(others), formats);
  }
}
