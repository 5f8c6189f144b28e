package dev.opwright.isa.encode;

import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.encode.Candidate.Target;
import dev.opwright.isa.inverse.Inverse;
import dev.opwright.isa.inverse.QuickInverse;
import dev.opwright.isa.model.BitField;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a form of up to eight bytes is put together in a {@code long}, its first byte lowest. */
final class Packing {
  /** For an alias, and for a form that only the {@link Encoder} can make. */
  static final Packing NONE = new Packing();

  /** What one of the statement's numbers is for: a slot, or else to be compared with a value. */
  private record Argument(int slot, @Nullable QuickInverse inverse, long value) {}

  /** Bits of a slot that stay together: {@code (field >>> from & mask) << to}. */
  private record Move(int slot, int from, long mask, int to) {}

  private static final int NUMBERS_IN_MOVE = 4;

  final int length;

  /** Whether any of its numbers counts from the instruction's address. */
  final boolean isRelative;

  private final int cells;
  private final long pattern;
  private final Argument[] arguments;

  /** The numbers of all moves in a row, so that they lie together in memory. */
  private final long[] moves;

  /** The form, if its operands must meet a condition. */
  private final @Nullable Form guarded;

  /** The form, if a narrower one may take some of its bits. */
  final @Nullable Form shadowed;

  private Packing() {
    length = 0;
    isRelative = false;
    cells = 0;
    pattern = 0;
    arguments = new Argument[0];
    moves = new long[0];
    guarded = null;
    shadowed = null;
  }

  private Packing(Form form, Argument[] arguments, boolean isRelative) {
    this.isRelative = isRelative;
    this.length = form.length();
    this.cells = form.cells();
    this.pattern = Packer.bitsOf(form.pattern());
    this.arguments = arguments;
    var all = new ArrayList<Move>();
    for (int slot = 0; slot < form.operandCount(); slot++) {
      addMoves(slot, form.field(slot), all);
    }
    this.moves = new long[NUMBERS_IN_MOVE * all.size()];
    int at = 0;
    for (Move move : all) {
      moves[at++] = move.slot;
      moves[at++] = move.from;
      moves[at++] = move.mask;
      moves[at++] = move.to;
    }
    this.guarded = Exprs.is(form.guard(), 1) ? null : form;
    this.shadowed = form.mayBeShadowed() ? form : null;
  }

  static Packing of(Candidate candidate, Encoder encoder) {
    Form form = candidate.form();
    if (form == null
        || form.length() > Long.BYTES
        || form.operandCount() > Packer.MAX_SLOTS
        || !form.stored().computed().isEmpty()) {
      return NONE;
    }
    var arguments = new Argument[candidate.argumentCount()];
    long filled = 0;
    boolean isRelative = false;
    for (int at = 0; at < arguments.length; at++) {
      if (candidate.target(at) instanceof Target.Exactly exactly) {
        arguments[at] = new Argument(-1, null, exactly.value());
        continue;
      }
      int slot = ((Target.Slot) candidate.target(at)).slot();
      if ((filled >>> slot & 1) != 0 || form.operand(slot).width() == Long.SIZE) {
        return NONE;
      }
      filled |= 1L << slot;
      Inverse inverse = encoder.inverseOf(form, candidate, at);
      arguments[at] = new Argument(slot, new QuickInverse(inverse), 0);
      isRelative |= inverse.isRelative();
    }
    return new Packing(form, arguments, isRelative);
  }

  private static void addMoves(int slot, BitField field, List<Move> moves) {
    Move last = null;
    for (BitField.Run run : field.runs()) {
      var move = new Move(slot, run.low(), run.mask(), 8 * run.index() + run.shift());
      int width = Integer.bitCount(run.mask());
      if (last != null && last.from == move.from + width && last.to == move.to + width) {
        move = new Move(slot, move.from, moves.removeLast().mask << width | move.mask, move.to);
      }
      moves.add(move);
      last = move;
    }
  }

  /** Gives the slots of numbers their bits; false if the operands do not fit. */
  boolean fill(long[] fields, long[] values, long address) {
    for (int at = 0; at < arguments.length; at++) {
      Argument argument = arguments[at];
      QuickInverse inverse = argument.inverse;
      if (inverse == null) {
        if (values[at] != argument.value) {
          return false;
        }
        continue;
      }
      long field = inverse.field(values[at], address, address + cells);
      if (field == QuickInverse.NONE) {
        return false;
      }
      fields[argument.slot] = field;
    }
    return guarded == null || guarded.allows(fields);
  }

  long bits(long[] fields) {
    long bits = pattern;
    for (int at = 0; at < moves.length; at += NUMBERS_IN_MOVE) {
      bits |= (fields[(int) moves[at]] >>> moves[at + 1] & moves[at + 2]) << moves[at + 3];
    }
    return bits;
  }
}
