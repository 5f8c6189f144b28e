package dev.opwright.backend.lower;

import dev.opwright.backend.derive.Target;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.select.WordFunction.Statement;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.DoubleWords;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.backend.tree.Symbol;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Lowers loads, stores and copies to the sizes that the processor has. Sizes are in bytes, and a
 * pointer is an address as {@link TreeBuilder#address} gives it.
 */
final class MemoryLowering {
  /** Longer copies are left to the runtime. */
  private static final int MAX_INLINE_ACCESSES = 8;

  private final Selector selector;
  private final Target target;
  private final TreeBuilder trees;
  private final CallLowering calls;
  private final int wordBytes;

  MemoryLowering(Selector selector, TreeBuilder trees, CallLowering calls) {
    this.selector = selector;
    this.target = selector.target();
    this.trees = trees;
    this.calls = calls;
    this.wordBytes = target.abi().bytes();
  }

  /** The lowest words of a number in memory. */
  Node[] load(Node pointer, int size, boolean signed, int count) {
    return load(pointer, size, signed, count, trees::define);
  }

  /** All the words of a number that a device may supply, read from the lowest. */
  Node[] loadVolatile(Node pointer, int size, boolean signed) {
    return load(pointer, size, signed, size, trees::read);
  }

  private Node[] load(Node pointer, int size, boolean signed, int count, UnaryOperator<Node> fix) {
    var words = new Node[Math.min(count, Math.ceilDiv(size, wordBytes))];
    int part = Math.min(size, wordBytes);
    Node start = steady(pointer, size > part);
    Arrays.setAll(words, index -> loadWord(partOf(start, size, part, index), part, signed, fix));
    return words;
  }

  /** An address that offsets can be added to, if that is needed: one with an index is computed. */
  private Node steady(Node pointer, boolean isNeeded) {
    return isNeeded && pointer.op() == Op.ADD_WIDE && !pointer.right().isLiteral()
        ? trees.address(calls.wide().words(pointer))
        : pointer;
  }

  void store(Node pointer, int size, Node... words) {
    int part = Math.min(size, wordBytes);
    Node start = steady(pointer, size > part);
    for (int index = 0; index < size / part; index++) {
      storeWord(partOf(start, size, part, index), part, words[index], false);
    }
  }

  /** A device of bytes takes a wide value when its lowest byte arrives, so that goes last. */
  void storeVolatile(Node pointer, int size, Node... words) {
    int part = Math.min(size, wordBytes);
    Node start = steady(pointer, size > part);
    for (int step = 0; step < size / part; step++) {
      int index = wordBytes == 1 ? size - 1 - step : step;
      storeWord(partOf(start, size, part, index), part, words[index], true);
    }
  }

  /** Where the part of some significance lies. */
  private Node partOf(Node pointer, int size, int part, int index) {
    return trees.plus(
        pointer, target.data().bigEndian() ? size - part * (index + 1) : part * index);
  }

  private Node loadWord(Node pointer, int size, boolean signed, UnaryOperator<Node> fix) {
    if (selector.supports(Op.LOAD, size * 8)) {
      Op op = signed && size < wordBytes ? Op.LOAD_SIGNED : Op.LOAD;
      return fix.apply(Node.sized(op, size * 8, cellAt(pointer)));
    }
    if (size > 1 && selector.supports(Op.LOAD, 8)) {
      Node low = loadWord(partOf(pointer, size, size / 2, 0), size / 2, false, fix);
      Node high = loadWord(partOf(pointer, size, size / 2, 1), size / 2, signed, fix);
      return trees.define(trees.of(Op.OR, low, trees.of(Op.SHL, high, size * 4)));
    }
    Node part = calls.runtime("load_part", single(pointer, trees.constant(size)))[0];
    return trees.define(trees.extend(part, size * 8, signed));
  }

  private void storeWord(Node pointer, int size, Node word, boolean isVolatile) {
    if (selector.supports(Op.STORE, size * 8)) {
      trees.add(new Statement.Store(Node.store(size * 8, cellAt(pointer), word), isVolatile));
    } else if (size > 1 && selector.supports(Op.STORE, 8)) {
      storeWord(partOf(pointer, size, size / 2, 0), size / 2, trees.define(word), isVolatile);
      storeWord(
          partOf(pointer, size, size / 2, 1),
          size / 2,
          calls.shiftRight(Op.SHR, word, size * 4),
          isVolatile);
    } else {
      calls.runtime("store_part", single(pointer, trees.constant(size), word));
    }
  }

  /** The address that a pointer stands for. */
  private Node cellAt(Node pointer) {
    int shift = target.cellShift();
    if (wordBytes == 1 && target.addressWords(target.data()) == 1) {
      return pointer.op() == Op.ADD_WIDE
          ? Node.of(Op.ADD, cellAt(pointer.left()), cellAt(pointer.right()))
          : pointer.op() == Op.SYMBOL && !pointer.symbol().name().startsWith(".L")
              ? pointer
              : DoubleWords.word(pointer, 0);
    } else if (wordBytes == 1
        && pointer.op() == Op.SYMBOL
        && pointer.symbol().cuts().isEmpty()
        && target.data().addressBits() < target.pointerBits()) {
      // What is accessed lies in the memory, so a short address will do.
      return Node.of(
          Symbol.of(pointer.symbol().name(), target.data().addressBits())
              .plus(pointer.symbol().offset()));
    } else if (shift == 0) {
      return pointer;
    }
    if (pointer.hasConstant(Op.ADD)
        && (pointer.right().value() & Bits.mask(shift)) == 0
        && trees.isCheap(pointer)) {
      return trees.of(Op.ADD, cellAt(pointer.left()), pointer.right().value() >> shift);
    }
    if (pointer.op() == Op.SYMBOL) {
      return Node.of(Symbol.of(pointer.symbol().name(), pointer.symbol().bits() - shift));
    }
    return trees.isCheap(pointer) && pointer.hasConstant(Op.SHL)
        ? pointer.left()
        : calls.shiftRight(Op.SHR, pointer, shift);
  }

  /** {@code alignment} is what both ends are known to have. */
  void copy(Node from, Node to, long size, int alignment) {
    int widest = target.needsAlignment() ? Math.min(alignment, wordBytes) : wordBytes;
    if (size / widest + Long.bitCount(size % widest) > MAX_INLINE_ACCESSES
        || size > 1
            && (widest < wordBytes || size % wordBytes != 0)
            && !selector.supports(Op.STORE, 8)) {
      WideArithmetic wide = calls.wide();
      calls.runtime(
          "copy", List.of(wide.words(to), wide.words(from), wide.words(trees.addressOf(size))));
      return;
    }
    Node source = steady(from, true);
    Node goal = steady(to, true);
    for (int done = 0; done < size; ) {
      int part = Math.min(widest, Integer.highestOneBit((int) size - done));
      storeWord(
          trees.plus(goal, done),
          part,
          loadWord(trees.plus(source, done), part, false, trees::define),
          false);
      done += part;
    }
  }

  private static List<Node[]> single(Node... words) {
    return Arrays.stream(words).map(word -> new Node[] {word}).toList();
  }
}
