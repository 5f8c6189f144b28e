package dev.opwright.assembler.program;

import dev.opwright.assembler.text.Text;
import org.jspecify.annotations.Nullable;

/** The end of a fragment: something whose size is still open, or a change of address. */
public abstract sealed class Tail {
  public final Text place;

  /** Its size so far. */
  public long cells;

  Tail(Text place) {
    this.place = place;
  }

  /** An instruction with encodings of several lengths. */
  public static final class Growing extends Tail {
    public final Instruction instruction;

    /** Its encoding at the latest addresses; null if emit has to work that out. */
    public byte @Nullable [] bytes;

    /** A size that it cannot pass. */
    public final int most;

    public Growing(Instruction instruction, int least, int most) {
      super(instruction.place());
      this.cells = least;
      this.most = most;
      this.instruction = instruction;
    }
  }

  /** A value of {@code width} cells, {@code count} times. */
  public static final class Fill extends Tail {
    public final Expression count;
    public final Expression value;
    public final int width;

    public Fill(Text place, Expression count, Expression value, int width) {
      super(place);
      this.count = count;
      this.value = value;
      this.width = width;
    }

    /** Zero for a count that cannot be right, which emit reports. */
    public long cellsFor(long times) {
      return times < 0 || times >> 48 != 0 ? 0 : times * width;
    }
  }

  /** Padding up to a multiple, unless that takes more than {@code most} cells. */
  public static final class Align extends Tail {
    public final long multiple;
    public final long most;

    /** Null for the description's padding instruction. */
    public final @Nullable Long value;

    public Align(Text place, long multiple, long most, @Nullable Long value) {
      super(place);
      this.multiple = multiple;
      this.most = most;
      this.value = value;
    }

    public long cellsAt(long address) {
      long over = Long.remainderUnsigned(address, multiple);
      return over == 0 || multiple - over > most ? 0 : multiple - over;
    }
  }

  /** A change of address. */
  public static final class Move extends Tail {
    /** What changes. */
    public enum Kind {
      /** The origin of a section that is still empty. */
      START,
      ORIGIN,
      /** The same, but a number below the section's start counts from that start. */
      ORIGIN_OR_OFFSET,
      /** Labels count from the target, and the bytes stay where they are. */
      PHASE,
      END_PHASE
    }

    public final Kind kind;
    public final Expression target;

    public Move(Text place, Kind kind, Expression target) {
      super(place);
      this.kind = kind;
      this.target = target;
    }

    /** Sets the addresses of the next fragment, which so far simply follows. */
    public void apply(long value, Fragment next) {
      switch (kind) {
        case START, ORIGIN, ORIGIN_OR_OFFSET -> {
          long start = kind == Kind.START ? value : next.section.start;
          boolean offset = kind == Kind.ORIGIN_OR_OFFSET && Long.compareUnsigned(value, start) < 0;
          next.section.start = start;
          next.place = offset ? start + value : value;
          next.address = next.place;
        }
        case PHASE -> next.address = value;
        case END_PHASE -> next.address = next.place;
      }
    }
  }

  /** A number in as many groups of seven bits as it needs. */
  public static final class Leb128 extends Tail {
    public final Expression value;
    public final boolean signed;

    public Leb128(Text place, Expression value, boolean signed) {
      super(place);
      this.value = value;
      this.signed = signed;
    }
  }

  /** The addresses of the words that must change when relocatable code moves. */
  public static final class RelocationTable extends Tail {
    public final Expression base;

    public RelocationTable(Text place, Expression base) {
      super(place);
      this.base = base;
    }
  }
}
