package dev.opwright.assembler.dis;

import dev.opwright.assembler.dis.Block.Mark;
import dev.opwright.assembler.dis.Block.Pointer;
import dev.opwright.isa.behaviour.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.LongPredicate;

/** Finds the addresses in data: vectors, jump tables and other pointers. */
final class Tables {
  /** The size of an entry that holds its target's distance from the table. */
  private static final int DISTANCE_BYTES = 4;

  /** How far the targets of such a table may be from the code that reads it. */
  private static final long MAX_SPREAD = 1 << 16;

  /** From this size on, a number seldom falls inside the image by chance. */
  private static final int TELLING_BYTES = 4;

  private final Program program;
  private final BiPredicate<Block, Integer> mayBeRoutine;
  private final Set<Long> tried = new HashSet<>();

  Tables(Program program, BiPredicate<Block, Integer> mayBeRoutine) {
    this.program = program;
    this.mayBeRoutine = mayBeRoutine;
  }

  /** Notes that a jump loads its target from an address, and tells whether that holds a pointer. */
  boolean vector(long address, long target) {
    int size = program.pointerBytes;
    if (size == 0
        || !(program.find(address, null) instanceof Block block)
        || program.find(target, block) == null) {
      return false;
    }
    int at = block.offsetOf(address);
    if (block.isFree(at, size, false) && valueAt(block, at) == target) {
      add(block, at, new Pointer(size, target, OptionalLong.empty()));
    }
    return block.mark(at) == Mark.POINTER;
  }

  /** Marks the jump table that code refers to, if it is one, and gives its targets. */
  List<Long> read(Program.Use use, LongPredicate isReferredTo) {
    long table = use.reference().target();
    if (program.pointerBytes == 0
        || !(use.reference().isCertain() || Program.isLarge(table))
        || !(program.find(table, use.from()) instanceof Block block)
        || !block.stores(table)
        || !tried.add(block.place(block.offsetOf(table)))
        || block.startsProse(block.offsetOf(table))) {
      return List.of();
    }
    List<Pointer> entries = entries(use, block, program.pointerBytes, false, isReferredTo);
    if (entries.size() < 2 && program.pointerBytes >= DISTANCE_BYTES && program.cells.bits() == 8) {
      entries = entries(use, block, DISTANCE_BYTES, true, isReferredTo);
    }
    if (entries.size() < 2) {
      return List.of();
    }
    int at = block.offsetOf(table);
    for (Pointer entry : entries) {
      add(block, at, entry);
      at += entry.size();
    }
    return entries.stream().map(Pointer::target).toList();
  }

  private List<Pointer> entries(
      Program.Use use, Block block, int size, boolean relative, LongPredicate isReferredTo) {
    long table = use.reference().target();
    int from = block.offsetOf(table);
    int end = block.bytes.length;
    var entries = new ArrayList<Pointer>();
    for (int at = from; at + size <= end && block.isFree(at, size, false); at += size) {
      long target =
          relative
              ? table + Type.signExtend(program.number(block, at, size), 8 * size) & program.mask
              : valueAt(block, at);
      if ((at > from && (isReferredTo.test(block.place(at)) || block.cuts.get(at)))
          || (relative ? Math.abs(target - use.address()) > MAX_SPREAD : !Program.isLarge(target))
          || !(program.find(target, use.from()) instanceof Block to)
          || !to.stores(target)
          || (to == block && to.offsetOf(target) >= from && to.offsetOf(target) < at + size)
          || !mayBeRoutine.test(to, to.offsetOf(target))
          || (relative && !inOneFunction(use, to, target))) {
        break;
      }
      // A table ends where the first of its routines starts.
      end = to == block && to.offsetOf(target) > at ? Math.min(end, to.offsetOf(target)) : end;
      entries.add(
          new Pointer(size, target, relative ? OptionalLong.of(table) : OptionalLong.empty()));
    }
    return entries;
  }

  /** Small numbers beside code look like distances, so a target must be near its dispatch. */
  private static boolean inOneFunction(Program.Use use, Block block, long target) {
    return block == use.from()
        && block.symbols.stream()
            .filter(it -> it.size() > 0 && use.address() - it.value() >= 0)
            .filter(it -> use.address() - it.value() < it.size())
            .allMatch(it -> target >= it.value() && target - it.value() < it.size());
  }

  /** Marks the pointers that no code reads as a jump table. All code must be known by now. */
  void findLoosePointers() {
    int size = program.pointerBytes;
    if (size == 0 || !program.hasOneMemory) {
      return;
    }
    Set<Long> starts = new HashSet<>();
    program.uses.forEach(use -> starts.add(use.reference().target()));
    for (Block block : program.blocks) {
      boolean telling = size >= TELLING_BYTES && (program.hasSections || block.address >= 1 << 16);
      for (int at = 0; at < block.bytes.length; at += program.cells.bytes()) {
        long address = block.addressOf(at);
        boolean aligned = address % (size / program.cells.bytes()) == 0;
        boolean follows = at >= size && block.pointers.containsKey(at - size);
        if (!block.isFree(at, size, false) || (size >= TELLING_BYTES && !aligned && !follows)) {
          continue;
        }
        boolean startsItem = follows || block.cuts.get(at) || starts.contains(address);
        if (telling
            ? program.looksLikeAddress(valueAt(block, at), block)
            : !block.startsProse(at) && isRun(block, at, follows, startsItem)) {
          add(block, at, new Pointer(size, valueAt(block, at), OptionalLong.empty()));
        }
      }
    }
  }

  /** A short pointer needs evidence: a symbol at its target, or others like it beside it. */
  private boolean isRun(Block block, int from, boolean follows, boolean startsItem) {
    int size = program.pointerBytes;
    long first = valueAt(block, from);
    boolean isNamed =
        Program.isLarge(first)
            ? program.hasSymbol(first, block)
            : program.isSmallAddress(first, block);
    if (isNamed && startsItem) {
      return true;
    }
    int needed = follows ? 1 : startsItem ? 2 : 4;
    for (int at = from; at < from + needed * size; at += size) {
      long target = block.isFree(at, size, false) ? valueAt(block, at) : 0;
      if (!program.looksLikeAddress(target, block)
          || (at > from && target == first && !startsItem)
          || !(program.find(target, block) instanceof Block to)
          || !(to.markAt(target) == Mark.CODE || startsText(to, target))) {
        return false;
      }
    }
    return true;
  }

  static boolean startsText(Block block, long address) {
    if (!block.stores(address) || block.markAt(address) == Mark.INSIDE) {
      return false;
    }
    int at = block.offsetOf(address);
    return block.mark(at) != Mark.CODE
        && block.endOfText(at) - at > 3
        && (at == 0
            || block.mark(at - 1) == Mark.CODE
            || block.mark(at - 1) == Mark.INSIDE
            || !Character.isLetter(block.bytes[at - 1] & 0xFF));
  }

  /** The pointer at an offset; 0 if bits are set there that no cell has. */
  private long valueAt(Block block, int at) {
    long value = program.number(block, at, program.pointerBytes);
    if (program.cells.bits() % Byte.SIZE != 0) {
      byte[] stored = new byte[program.pointerBytes];
      program.cells.put(stored, 0, value);
      return Arrays.equals(stored, 0, stored.length, block.bytes, at, at + stored.length)
          ? value
          : 0;
    }
    return value;
  }

  private static void add(Block block, int at, Pointer pointer) {
    block.markUnit(at, pointer.size(), Mark.POINTER);
    block.pointers.put(at, pointer);
  }
}
