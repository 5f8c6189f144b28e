package dev.opwright.assembler.object;

import dev.opwright.assembler.text.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The end of a fragment: something whose size is still open, or a change of address. */
public sealed interface Tail {
  Text place();

  /** What its size and bytes depend on. */
  default List<Expression> expressions() {
    return switch (this) {
      case Growing growing -> List.of(growing.instruction.arguments());
      case Fill fill -> List.of(fill.count, fill.value);
      case Move move -> List.of(move.target);
      case Leb128 number -> List.of(number.value);
      case RelocationTable table -> List.of(table.base);
      case Align _ -> List.of();
    };
  }

  /** An instruction with encodings of several lengths, from {@code least} to {@code most} cells. */
  record Growing(Instruction instruction, int least, int most, @Nullable Way way) implements Tail {
    public Growing(Instruction instruction, int least, int most) {
      this(instruction, least, most, null);
    }

    @Override
    public Text place() {
      return instruction.place();
    }
  }

  /**
   * One of several runs of instructions that do the same, such as a branch, and the opposite branch
   * over a jump. They follow each other, and the linker keeps the first whose operands all fit.
   */
  record Way(int index, boolean isLast) {}

  /** A value of {@code width} cells, {@code count} times. */
  record Fill(Text place, Expression count, Expression value, int width) implements Tail {
    /** Zero for a count that cannot be right, which emit reports. */
    public long cellsFor(long times) {
      return times < 0 || times >> 48 != 0 ? 0 : times * width;
    }
  }

  /** Padding up to a multiple, unless that takes more than {@code most} cells. */
  record Align(Text place, long multiple, long most, Padding padding) implements Tail {
    public long cellsAt(long address) {
      long over = Long.remainderUnsigned(address, multiple);
      return over == 0 || multiple - over > most ? 0 : multiple - over;
    }
  }

  /** What alignment puts into a gap. */
  sealed interface Padding {
    /** The description's padding instruction in code, and otherwise zeros. */
    record Usual() implements Padding {}

    /** The same at the end of a section, but only if more code is placed behind it. */
    record BeforeCode() implements Padding {}

    /** A value of {@code width} cells, again and again. */
    record Value(long value, int width) implements Padding {}

    /** Zeros in an output, but a {@link Request.Save} sees what memory held before. */
    record Skip() implements Padding {}
  }

  /** A change of address. */
  record Move(Text place, Kind kind, Expression target) implements Tail {
    /** What changes. */
    public enum Kind {
      /** The origin of a section that is still empty. */
      START,
      ORIGIN,
      /** Labels count from the target, and the bytes stay where they are. */
      PHASE,
      END_PHASE
    }

    /** Sets the addresses of the next fragment, which so far simply follows. */
    public void apply(long value, Location next) {
      next.place = kind == Kind.START || kind == Kind.ORIGIN ? value : next.place;
      next.address = kind == Kind.END_PHASE ? next.place : value;
    }
  }

  /** A number in as many groups of seven bits as it needs. */
  record Leb128(Text place, Expression value, boolean signed) implements Tail {
    /** The groups of a number, at least {@code atLeast} of them. */
    public byte[] encode(long number, int atLeast) {
      int bits = 64 - Long.numberOfLeadingZeros(signed && number < 0 ? ~number : number);
      byte[] groups = new byte[Math.max(atLeast, Math.ceilDiv(signed ? bits + 1 : bits, 7))];
      for (int at = 0; at < groups.length; at++) {
        long rest = signed ? number >> 7 * at : number >>> 7 * at;
        groups[at] = (byte) (rest & 0x7F | (at + 1 < groups.length ? 0x80 : 0));
      }
      return groups;
    }
  }

  /** The addresses of the words that must change when relocatable code moves. */
  record RelocationTable(Text place, Expression base) implements Tail {}
}
