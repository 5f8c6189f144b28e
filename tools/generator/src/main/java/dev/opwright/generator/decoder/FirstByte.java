package dev.opwright.generator.decoder;

import dev.opwright.generator.source.Block;
import dev.opwright.generator.source.Language;
import dev.opwright.generator.source.Language.Type;
import dev.opwright.generator.source.Signature;
import dev.opwright.generator.source.Signature.State;
import dev.opwright.generator.source.Unit;
import dev.opwright.generator.text.Identifiers;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.tree.DecisionTree;
import dev.opwright.isa.tree.DecisionTree.Chosen;
import dev.opwright.isa.tree.Extent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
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

  /** An instruction's kind, and the entries of its trace if the decoder keeps one. */
  record Row(int kind, List<Long> trace) {}

  private FirstByte() {}

  /** Defines {@code decodeByFirstByte}, and gives the rows of {@code by_first_byte}, if any. */
  static String define(Processor processor, Unit unit, Function<List<Chosen>, Row> rows) {
    Language language = unit.language;
    List<List<Chosen>> settled =
        IntStream.range(0, 256).mapToObj(it -> settled(processor, it)).toList();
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
      String label =
          bytes == 0 ? "" : settled.get(value).getFirst().alternative().variant().label();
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

  /** The variants that a byte chooses whatever follows it; none if it does not. */
  private static List<Chosen> settled(Processor processor, int value) {
    byte[] bytes = Arrays.copyOf(new byte[] {(byte) value}, Extent.MAX_BITS / 8);
    Form form = processor.decoder().form(bytes, 0, bytes.length);
    if (form == null || form.chosen().size() > MAX_CHOSEN || !form.stored().computed().isEmpty()) {
      return List.of();
    }
    DecisionTree tree = processor.tree();
    Chosen top = form.chosen().getFirst();
    var before = new ArrayList<>(tree.narrower(top.rule(), top.alternative()));
    tree.roots().stream()
        .takeWhile(root -> root.rule() != top.rule())
        .forEach(root -> before.addAll(tree.inOrder(root.rule())));
    Expr guard =
        Formulas.substitute(
            form.guard(),
            leaf ->
                leaf instanceof Expr.Field(int slot, int width)
                        && form.field(slot).runs().stream().allMatch(run -> run.index() == 0)
                    ? Exprs.constant(width, form.field(slot).read(bytes, 0))
                    : leaf);
    byte[] mask = form.mask();
    boolean settled =
        Exprs.is(guard, 1)
            && IntStream.range(1, mask.length).allMatch(at -> mask[at] == 0)
            && before.stream()
                .allMatch(
                    it ->
                        (it.mask().resize(8).value().intValue() & value)
                            != it.pattern().resize(8).value().intValue());
    return settled ? form.chosen() : List.of();
  }
}
