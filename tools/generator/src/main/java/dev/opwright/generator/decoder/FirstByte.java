package dev.opwright.generator.decoder;

import dev.opwright.generator.source.Block;
import dev.opwright.generator.source.Signature;
import dev.opwright.generator.source.Signature.State;
import dev.opwright.generator.source.Unit;
import dev.opwright.generator.text.Identifiers;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.tree.Alternative;
import dev.opwright.isa.tree.BitField;
import dev.opwright.isa.tree.DecisionTree;
import dev.opwright.isa.tree.Extent;
import dev.opwright.isa.tree.Grammar;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * A table of the instructions that their first byte settles. Looking one up takes no branch that
 * depends on the opcode, and in byte-stream code such branches cost more than all else.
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
  private final List<List<Alternative>> inOrder;
  private final int value;
  private final List<Chosen> chosen = new ArrayList<>();
  private int steps;

  private FirstByte(DecisionTree tree, List<List<Alternative>> inOrder, int value) {
    this.inOrder = inOrder;
    this.tree = tree;
    this.value = value;
  }

  /** Defines {@code decodeByFirstByte}, and gives the rows of {@code by_first_byte}, if any. */
  static String define(DecisionTree tree, Unit unit, Function<List<Chosen>, Row> rows) {
    List<List<Alternative>> inOrder =
        IntStream.range(0, tree.rules().size()).mapToObj(tree::inOrder).toList();
    List<List<Chosen>> settled =
        IntStream.range(0, 256).mapToObj(it -> new FirstByte(tree, inOrder, it).settled()).toList();
    var signature = new Signature(State.WRITES, "boolean", "");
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
      long length =
          Math.ceilDiv(settled.get(value).stream().mapToInt(Chosen::end).max().orElse(0), 8);
      table
          .append(Unit.number((long) row.kind << 32 | (long) row.trace.size() << 16 | length))
          .append(',');
      for (int at = 0; at < entries; at++) {
        table
            .append(' ')
            .append(Unit.number(at < row.trace.size() ? row.trace.get(at) : 0))
            .append(',');
      }
      String label = length == 0 ? "" : settled.get(value).getFirst().alternative.variant().label();
      table
          .append(" // ")
          .append(Identifiers.comment("%02x %s".formatted(value, label)))
          .append('\n');
    }
    Block body =
        Block.of("int row = (int) peek(0, 8) * " + (entries + 1) + ";")
            .add("this.kind = (int) (by_first_byte[row] >>> 32);")
            .add("this.length = (int) (by_first_byte[row] & 0xffffL);");
    for (int at = 0; at < entries; at++) {
      body.add("this.trace[" + at + "] = by_first_byte[row + " + (at + 1) + "];");
    }
    if (entries > 0) {
      body.add("this.traceLength = (int) ((by_first_byte[row] >>> 16) & 0xffffL);");
    }
    unit.define(
        "decodeByFirstByte",
        signature,
        body.add("return this.length != 0 && this.length <= this.available;"));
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
    for (Alternative alternative : inOrder.get(rule)) {
      Answer answer = ownBits(alternative, position);
      int mark = chosen.size();
      chosen.add(new Chosen(alternative, key, start));
      for (Alternative.Call call : alternative.calls()) {
        BitField gathered = call.gathered();
        IntUnaryOperator within =
            at -> gathered == null ? call.offset() + at : gathered.position(at);
        if (answer == Answer.YES) {
          answer = match(call.rule(), call.key(), start + call.offset(), within.andThen(position));
        }
      }
      if (answer != Answer.NO) {
        return answer;
      }
      chosen.subList(mark, chosen.size()).clear();
    }
    return Answer.NO;
  }

  private Answer ownBits(Alternative alternative, IntUnaryOperator position) {
    boolean depends = false;
    for (int at = 0; at < alternative.mask().length(); at++) {
      if (alternative.mask().get(at)) {
        Expr bit = bit(position.applyAsInt(at));
        if (Exprs.is(bit, alternative.pattern().get(at) ? 0 : 1)) {
          return Answer.NO;
        }
        depends |= !(bit instanceof Expr.Const);
      }
    }
    Grammar.Guard guard = alternative.variant().guard();
    Expr holds =
        Formulas.substitute(
            guard.formula(),
            leaf ->
                leaf instanceof Expr.Field(int slot, _)
                    ? field(guard.fields().get(slot), position, leaf)
                    : leaf);
    return Exprs.is(holds, 0)
        ? Answer.NO
        : depends || !Exprs.is(holds, 1) ? Answer.DEPENDS : Answer.YES;
  }

  /** A constant if all its bits are in this byte; otherwise {@code unknown}. */
  private Expr field(BitField field, IntUnaryOperator position, Expr unknown) {
    long bits = 0;
    for (int at = 0; at < field.width(); at++) {
      if (!(bit(position.applyAsInt(field.position(at))) instanceof Expr.Const(_, long one))) {
        return unknown;
      }
      bits = bits << 1 | one;
    }
    return Exprs.constant(field.width(), bits);
  }

  private Expr bit(int position) {
    return position < 8 ? Exprs.constant(1, value >> (7 - position) & 1) : new Expr.Field(0, 1);
  }
}
