package dev.opwright.generator.decoder;

import dev.opwright.generator.source.Block;
import dev.opwright.generator.source.Language;
import dev.opwright.generator.source.Language.Type;
import dev.opwright.generator.source.Signature;
import dev.opwright.generator.source.Signature.State;
import dev.opwright.generator.source.Unit;
import dev.opwright.generator.text.Identifiers;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.tree.Alternative;
import dev.opwright.isa.tree.BitField;
import dev.opwright.isa.tree.BitString;
import dev.opwright.isa.tree.Branch;
import dev.opwright.isa.tree.DecisionTree;
import dev.opwright.isa.tree.Extent;
import dev.opwright.isa.tree.Grammar;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The tree's answers for the instructions that their first byte settles. Looking one up takes no
 * branch that depends on the opcode, and in byte-stream code such branches cost more than all else.
 */
final class FirstByte {
  /** With fewer settled bytes, asking the table would itself be a badly predicted branch. */
  private static final int MIN_SETTLED = 100;

  /** The most variants of an instruction in the table. */
  private static final int MAX_CHOSEN = 4;

  /** A variant that is chosen, under the key of its call and from a bit of the instruction. */
  record Chosen(Alternative alternative, String key, int start) {
    int end() {
      return start + alternative.mask().length();
    }
  }

  /** An instruction's kind, and the entries of its trace if the decoder keeps one. */
  record Row(int kind, List<Long> trace) {}

  private enum Answer {
    YES,
    NO,
    DEPENDS
  }

  private final DecisionTree tree;

  private final int value;
  private final List<Chosen> chosen = new ArrayList<>();
  private int steps;

  private FirstByte(DecisionTree tree, int value) {
    this.tree = tree;
    this.value = value;
  }

  /** Defines {@code decodeByFirstByte}, and gives the rows of {@code by_first_byte}, if any. */
  static String define(DecisionTree tree, Unit unit, Function<List<Chosen>, Row> rows) {
    Language language = unit.language;
    List<List<Chosen>> settled =
        IntStream.range(0, 256).mapToObj(it -> new FirstByte(tree, it).settled()).toList();
    var signature = new Signature(State.WRITES, Type.BOOLEAN);
    if (settled.stream().filter(it -> !it.isEmpty()).count() < MIN_SETTLED) {
      unit.define("decodeByFirstByte", signature, new Block());
      return "";
    }
    List<Row> all =
        settled.stream().map(it -> it.isEmpty() ? new Row(0, List.of()) : rows.apply(it)).toList();
    int entries = all.stream().mapToInt(it -> it.trace.size()).max().orElse(0);
    var table = new StringBuilder();
    for (int value = 0; value < all.size(); value++) {
      Row row = all.get(value);
      long bytes =
          Math.ceilDiv(settled.get(value).stream().mapToInt(Chosen::end).max().orElse(0), 8);
      table
          .append(language.number((long) row.kind << 32 | (long) row.trace.size() << 16 | bytes))
          .append(',');
      for (int at = 0; at < entries; at++) {
        table
            .append(' ')
            .append(language.number(at < row.trace.size() ? row.trace.get(at) : 0))
            .append(',');
      }
      String label = bytes == 0 ? "" : settled.get(value).getFirst().alternative.variant().label();
      table
          .append(" // ")
          .append(Identifiers.comment("%02x %s".formatted(value, label)))
          .append('\n');
    }
    String length = language.field("length");
    Block body =
        Block.of("int row = (int) " + language.method("peek", 0, 8) + " * " + (entries + 1) + ";")
            .add(
                language.field("kind")
                    + " = (int) "
                    + language.slice("by_first_byte[row]", 32, 32)
                    + ";")
            .add(length + " = (int) " + language.slice("by_first_byte[row]", 0, 16) + ";");
    for (int at = 0; at < entries; at++) {
      body.add("%s[%s] = by_first_byte[row + %s];".formatted(language.field("trace"), at, at + 1));
    }
    if (entries > 0) {
      body.add(
          language.field("traceLength")
              + " = (int) "
              + language.slice("by_first_byte[row]", 16, 16)
              + ";");
    }
    body.add("return %s != 0 && %1$s <= %s;".formatted(length, language.field("available")));
    unit.define("decodeByFirstByte", signature, body);
    return table.toString();
  }

  /** The variants that this byte chooses whatever follows it; none if it does not. */
  private List<Chosen> settled() {
    for (Grammar.Call root : tree.roots()) {
      Answer answer = match(root.rule(), root.name().text(), 0, IntUnaryOperator.identity());
      if (answer != Answer.NO) {
        boolean fits =
            chosen.stream().allMatch(it -> tree.formats().isEmpty() || it.end() <= Extent.MAX_BITS);
        return answer == Answer.YES && fits ? chosen : List.of();
      }
    }
    return List.of();
  }

  /** {@code position} tells where each bit of the rule is in the instruction. */
  private Answer match(int rule, String key, int start, IntUnaryOperator position) {
    if (chosen.size() == MAX_CHOSEN || ++steps > Extent.MAX_VARIANTS) {
      return Answer.DEPENDS;
    }
    return first(tree.rules().get(rule).children(), key, start, position);
  }

  /** Follows the tree as far as this byte decides its tests. */
  private Answer first(List<Branch> nodes, String key, int start, IntUnaryOperator position) {
    Answer answer = Answer.NO;
    for (Branch step : Branch.steps(nodes)) {
      if (answer == Answer.NO && step instanceof Branch.Variant(var alternative, _)) {
        answer = variant(new Chosen(alternative, key, start), position);
      }
      for (Branch child : step.children()) {
        if (answer == Answer.NO) {
          answer = test((Branch.Mask) step, ((Branch.Pattern) child).bits(), position);
          answer = answer == Answer.YES ? first(child.children(), key, start, position) : answer;
        }
      }
    }
    return answer;
  }

  private Answer test(Branch.Mask mask, BitString pattern, IntUnaryOperator position) {
    Answer answer = Answer.YES;
    for (int at = 0; at < pattern.length(); at++) {
      int bit = mask.mask().get(at) ? position.applyAsInt(mask.offset() + at) : -1;
      if (bit >= 8) {
        answer = Answer.DEPENDS;
      } else if (bit >= 0 && (value >> 7 - bit & 1) != (pattern.get(at) ? 1 : 0)) {
        return Answer.NO;
      }
    }
    return answer;
  }

  private Answer variant(Chosen one, IntUnaryOperator position) {
    Answer answer = guard(one.alternative, position);
    int mark = chosen.size();
    chosen.add(one);
    for (Alternative.Call call : one.alternative.calls()) {
      BitField gathered = call.gathered();
      IntUnaryOperator within = at -> gathered == null ? call.offset() + at : gathered.position(at);
      if (answer == Answer.YES) {
        answer =
            match(call.rule(), call.key(), one.start + call.offset(), within.andThen(position));
      }
    }
    if (answer == Answer.NO) {
      chosen.subList(mark, chosen.size()).clear();
    }
    return answer;
  }

  private Answer guard(Alternative alternative, IntUnaryOperator position) {
    Grammar.Guard guard = alternative.variant().guard();
    Expr holds =
        Formulas.substitute(
            guard.formula(),
            leaf ->
                leaf instanceof Expr.Field(int slot, _)
                    ? field(guard.fields().get(slot), position, leaf)
                    : leaf);
    return Exprs.is(holds, 0) ? Answer.NO : Exprs.is(holds, 1) ? Answer.YES : Answer.DEPENDS;
  }

  /** A constant if all its bits are in this byte; otherwise {@code unknown}. */
  private Expr field(BitField field, IntUnaryOperator position, Expr unknown) {
    long bits = 0;
    for (int at = 0; at < field.width(); at++) {
      int bit = position.applyAsInt(field.position(at));
      if (bit >= 8) {
        return unknown;
      }
      bits = bits << 1 | value >> 7 - bit & 1;
    }
    return Exprs.constant(field.width(), bits);
  }
}
