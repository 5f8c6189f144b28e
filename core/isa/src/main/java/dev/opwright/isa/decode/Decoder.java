package dev.opwright.isa.decode;

import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.model.BitField;
import dev.opwright.isa.model.Modes;
import dev.opwright.isa.tree.Alternative;
import dev.opwright.isa.tree.DecisionTree;
import dev.opwright.isa.tree.Dispatch;
import dev.opwright.isa.tree.Dispatch.Failure;
import dev.opwright.isa.tree.Extent;
import dev.opwright.isa.tree.Grammar;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Finds the form of stored bytes, by following the decision tree. */
public final class Decoder {
  private final DecisionTree tree;
  private final Forms forms;
  private final IntFunction<Dispatch> tables;
  private final @Nullable Dispatch[] rules;

  // These two end a run of prefixes; only a grammar with formats can be recursive.
  private final int maxBytes;
  private final int maxVariants;

  /** Remembers the answers that two bytes settle. Not for formats, whose rules read on. */
  private final @Nullable Form[] byPair;

  /** Each byte at its own value, so that the gathered bits of a small subrule need no array. */
  private final byte[] everyByte = new byte[256];

  private final int setting;

  /** Decodes under one setting of the {@link Modes}. {@code tables} gives those of a rule. */
  public Decoder(DecisionTree tree, Forms forms, IntFunction<Dispatch> tables, int setting) {
    this.tables = tables;
    this.setting = setting;
    this.tree = tree;
    this.forms = forms;
    this.byPair = new Form[tree.formats().isEmpty() ? 1 << 16 : 0];
    this.maxBytes = tree.formats().isEmpty() ? Integer.MAX_VALUE : Extent.MAX_BITS / 8;
    this.maxVariants = tree.formats().isEmpty() ? Integer.MAX_VALUE : Extent.MAX_VARIANTS;
    this.rules = new Dispatch[tree.rules().size()];
    for (int value = 0; value < everyByte.length; value++) {
      everyByte[value] = (byte) value;
    }
  }

  /** The form of the instruction at {@code offset}, or null if none fits before {@code limit}. */
  public @Nullable Form form(byte[] bytes, int offset, int limit) {
    if (limit - offset < 2 || byPair.length == 0) {
      return search(bytes, offset, limit);
    }
    int pair = (bytes[offset] & 0xff) << 8 | bytes[offset + 1] & 0xff;
    Form form = byPair[pair];
    if (form == null) {
      form = search(bytes, offset, limit);
      if (form != null && form.lookahead() <= 2) {
        byPair[pair] = form;
      }
    }
    return form;
  }

  /** The instruction at {@code offset}, or null if none fits before {@code limit}. */
  public @Nullable Instruction decode(byte[] bytes, int offset, int limit, long address) {
    Form form = form(bytes, offset, limit);
    return form == null ? null : new Instruction(form, bytes, offset, address);
  }

  private @Nullable Form search(byte[] bytes, int offset, int limit) {
    int end = offset + Math.min(limit - offset, maxBytes);
    List<Grammar.Call> roots = tree.roots();
    for (int root = 0; root < roots.size(); root++) {
      Forms.Path start = forms.start().then(root);
      Forms.Path found = rule(roots.get(root).rule(), bytes, offset, 0, end, start);
      if (found != null) {
        return found.form();
      }
    }
    return null;
  }

  /** Matches a rule {@code shift} bits into the byte at {@code offset}. */
  private Forms.@Nullable Path rule(
      int index, byte[] bytes, int offset, int shift, int limit, Forms.Path path) {
    Dispatch top = rules[index];
    if (top == null) {
      top = tables.apply(index);
      rules[index] = top;
    }
    return follow(top, bytes, offset, shift, limit, path);
  }

  private Forms.@Nullable Path follow(
      Dispatch top, byte[] bytes, int offset, int shift, int limit, Forms.Path path) {
    for (Dispatch node = top; node != Failure.INSTANCE; ) {
      Forms.Path found = null;
      Dispatch next = Failure.INSTANCE;
      Dispatch otherwise;
      if (node instanceof Dispatch.Table table) {
        next = table.at(read(bytes, offset, shift + table.offset, table.width, limit));
        otherwise = table.otherwise();
      } else if (node instanceof Dispatch.Test test) {
        int bits = read(bytes, offset, shift + test.offset(), test.width(), limit);
        next = (bits & test.mask()) == test.pattern() ? test.then() : next;
        otherwise = test.otherwise();
      } else {
        var leaf = (Dispatch.Leaf) node;
        found = variant(leaf, bytes, offset, shift, limit, path);
        otherwise = leaf.otherwise();
      }
      if (next != Failure.INSTANCE && otherwise != Failure.INSTANCE) {
        found = follow(next, bytes, offset, shift, limit, path);
      }
      if (found != null) {
        return found;
      }
      node = otherwise == Failure.INSTANCE ? next : otherwise;
    }
    return null;
  }

  /** Up to 32 bits, with other bits above them. Bytes from the limit on are zero. */
  private static int read(byte[] bytes, int offset, int start, int width, int limit) {
    int at = offset + (start >> 3);
    long bits = at < limit ? bytes[at] : 0;
    int missing = (start & 7) + width - 8;
    for (; missing > 0; missing -= 8) {
      bits = bits << 8 | (++at < limit ? bytes[at] & 0xff : 0);
    }
    return (int) (bits >> -missing);
  }

  private Forms.@Nullable Path variant(
      Dispatch.Leaf leaf, byte[] bytes, int offset, int shift, int limit, Forms.Path path) {
    if (path.variants == maxVariants
        || (shift + leaf.bits() + 7 >> 3) > limit - offset
        || (leaf.guard() instanceof Grammar.Guard guard && !holds(guard, bytes, offset))) {
      return null;
    }
    Forms.Path found = path.then(leaf.variant().index());
    for (int at = 0; found != null && at < leaf.calls().length; at++) {
      Alternative.Call call = leaf.calls()[at];
      if (!(call.gathered() instanceof BitField bits)) {
        int bit = shift + call.offset();
        found = rule(call.rule(), bytes, offset + bit / 8, bit % 8, limit, found);
      } else if (bits.width() <= 8) {
        found =
            rule(
                call.rule(),
                everyByte,
                (int) bits.read(bytes, offset) << 8 - bits.width(),
                0,
                everyByte.length,
                found);
      } else {
        byte[] own =
            ByteBuffer.allocate(8).putLong(bits.read(bytes, offset) << 64 - bits.width()).array();
        found = rule(call.rule(), own, 0, 0, own.length, found);
      }
    }
    return found;
  }

  private boolean holds(Grammar.Guard guard, byte[] bytes, int offset) {
    if (!Modes.includes(guard.modes(), setting)) {
      return false;
    }
    long[] fields = new long[guard.fields().size()];
    for (int at = 0; at < fields.length; at++) {
      fields[at] = guard.fields().get(at).read(bytes, offset);
    }
    return Formulas.evaluate(guard.formula(), fields, 0, 0) != 0;
  }
}
