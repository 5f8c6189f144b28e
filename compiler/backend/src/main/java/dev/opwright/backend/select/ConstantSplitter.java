package dev.opwright.backend.select;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Immediate;
import dev.opwright.backend.derive.Immediate.Window;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cuts constants and addresses into pieces of the sizes that the processor's immediates have. */
final class ConstantSplitter {
  private final int bits;
  private final boolean hasZero;
  private final boolean fillsLowBits;

  /** The widest immediates that can fill in a value's low bits. */
  private final Set<Window> lows = new LinkedHashSet<>();

  /** How far up the immediates of loads stand. */
  private final Set<Integer> uppers = new TreeSet<>();

  /** What instructions keep of a register when they insert an immediate. */
  private final Set<Long> kept = new TreeSet<>();

  /** How far instructions move a register up when they append an immediate. */
  private final Set<Integer> appended = new TreeSet<>();

  private final @Nullable Window offset;

  ConstantSplitter(Target target) {
    bits = target.bits();
    hasZero = target.abi().zero() != Abi.NONE;
    fillsLowBits = !target.computing(Op.LOW_BITS).isEmpty();
    for (Op op : List.of(Op.ADD, Op.OR, Op.CONSTANT)) {
      if (widest(target.computing(op), tree -> tree.arity() == 0 || tree.left().arity() == 0)
          instanceof Window window) {
        lows.add(window);
      }
    }
    offset = widest(target.computing(Op.LOAD), tree -> tree.left().op() == Op.ADD);
    for (Pattern pattern : target.computing(Op.CONSTANT)) {
      windows(pattern).filter(it -> it.shift() > 0).forEach(it -> uppers.add(it.shift()));
    }
    for (Pattern pattern : target.computing(Op.OR)) {
      Node rest = pattern.tree().left();
      if (pattern.tree().right().op() == Op.IMMEDIATE && rest.hasConstant(Op.AND)) {
        kept.add(rest.right().value());
      } else if (pattern.tree().right().op() == Op.IMMEDIATE && rest.hasConstant(Op.SHL)) {
        appended.add(rest.right().number());
      }
    }
  }

  private @Nullable Window widest(List<Pattern> patterns, Predicate<Node> suits) {
    return patterns.stream()
        .filter(pattern -> suits.test(pattern.tree()))
        .flatMap(ConstantSplitter::windows)
        .filter(window -> window.shift() == 0 && window.width() > 1 && window.width() < bits)
        .max(Comparator.comparingInt(Window::width))
        .orElse(null);
  }

  private static Stream<Window> windows(Pattern pattern) {
    return pattern.immediates().stream().map(Immediate::window).filter(Objects::nonNull);
  }

  /** Trees that come to a literal; {@code isDirect} says which literals take one instruction. */
  List<Node> of(Node literal, Predicate<Node> isDirect) {
    var found = new ArrayList<Node>();
    for (Window window : lows) {
      if (splits(literal, window.width(), window.signed())) {
        Node high = high(literal, window.width(), window.signed());
        Node low = low(literal, window.width(), window.signed());
        found.add(Node.of(Op.ADD, high, low));
        found.addAll(window.signed() ? List.of() : List.of(Node.of(Op.OR, high, low)));
      }
    }
    if (!hasZero && !literal.is(0) && found.isEmpty()) {
      found.add(Node.of(Op.ADD, Node.constant(0), literal));
    }
    kept.forEach(mask -> insert(literal, mask, found));
    for (int count : appended) {
      if (splits(literal, count, false)) {
        for (Node rest : down(high(literal, count, false), count)) {
          found.add(Node.of(Op.OR, Node.of(Op.SHL, rest, count), low(literal, count, false)));
        }
      }
    }
    shift(literal, isDirect, found);
    if (literal.isConstant()) {
      complement(literal.value(), isDirect, found);
    }
    return found;
  }

  /** The trees that make a small literal from a register that is always zero. */
  List<Node> fromZero(Node literal) {
    return hasZero
        ? Stream.of(Op.ADD, Op.OR).map(op -> Node.of(op, Node.constant(0), literal)).toList()
        : List.of();
  }

  private void insert(Node literal, long mask, List<Node> found) {
    int seam = Long.numberOfTrailingZeros(mask > 0 ? ~mask : mask);
    if (seam == 0 || mask != (mask > 0 ? Bits.mask(seam) : -1L << seam)) {
      return;
    }
    Node high = high(literal, seam, false);
    if (mask > 0 && fillsLowBits && (literal.isConstant() || literal.symbol().isWhole())) {
      Node low = Node.sized(Op.LOW_BITS, seam, low(literal, seam, false));
      found.add(Node.of(Op.OR, Node.of(Op.AND, low, mask), high));
    }
    if (mask < 0 && splits(literal, seam, false)) {
      found.add(Node.of(Op.OR, Node.of(Op.AND, high, mask), low(literal, seam, false)));
    } else if (mask > 0 && (literal.isConstant() || literal.symbol().bits() > seam)) {
      for (boolean signed : new boolean[] {true, false}) {
        found.add(Node.of(Op.OR, Node.of(Op.AND, low(literal, seam, signed), mask), high));
      }
    }
  }

  private void shift(Node literal, Predicate<Node> isDirect, List<Node> found) {
    int zeros = zeros(literal);
    if (zeros == 0 || zeros >= bits) {
      return;
    }
    boolean hasLowPart = lows.stream().allMatch(it -> splits(literal, it.width(), it.signed()));
    var counts = new ArrayList<>(List.of(zeros));
    uppers.stream().filter(upper -> upper < zeros).forEach(upper -> counts.add(zeros - upper));
    for (int count : counts) {
      for (Node rest : down(literal, count)) {
        // Taking the low part off leads further, so a shift must end the search to be tried too.
        if (count == zeros && (!hasLowPart || lows.isEmpty()) || isDirect.test(rest)) {
          found.add(Node.of(Op.SHL, rest, count));
        }
      }
    }
  }

  private void complement(long value, Predicate<Node> isDirect, List<Node> found) {
    if (isDirect.test(Node.constant(~value))) {
      found.add(Node.of(Op.XOR, Node.constant(~value), -1));
    }
    int room = bits - Bits.length(value);
    Node filled = Node.constant(Bits.extend(value << room | Bits.mask(room), bits));
    if (value > 0 && isDirect.test(filled)) {
      found.add(Node.of(Op.SHR, filled, room));
    }
  }

  /** The same address, as a sum with an offset that an access may hold. */
  List<Node> addresses(Node address, Predicate<Node> isOpen) {
    var found = new ArrayList<Node>();
    boolean isSum = address.op() == Op.ADD && address.right().isLiteral();
    Node literal = isSum ? address.right() : address;
    if (offset != null && literal.isLiteral() && splits(literal, offset.width(), offset.signed())) {
      Node high = high(literal, offset.width(), offset.signed());
      Node base = isSum ? Node.of(Op.ADD, address.left(), high) : high;
      found.add(Node.of(Op.ADD, base, low(literal, offset.width(), offset.signed())));
    }
    for (List<Node> terms :
        address.op() == Op.ADD
            ? List.of(address.children(), address.children().reversed())
            : List.<List<Node>>of()) {
      // An index into the frame, or into a group of variables.
      Node start = terms.getFirst();
      if (start.hasConstant(Op.ADD)
          && isOpen.test(start)
          && start.left().op() == Op.REGISTER
          && !terms.getLast().isLiteral()) {
        found.add(Node.of(Op.ADD, Node.of(Op.ADD, start.left(), terms.getLast()), start.right()));
      }
    }
    found.addFirst(Node.of(Op.ADD, address, 0));
    return found;
  }

  private static int zeros(Node literal) {
    return literal.isConstant()
        ? Long.numberOfTrailingZeros(literal.value())
        : literal.symbol().zeros();
  }

  /** Whether there is something on both sides of a seam. */
  private static boolean splits(Node literal, int seam, boolean signed) {
    return zeros(literal) < seam
        && (literal.isConstant()
            ? Bits.low(literal.value(), seam, signed) != literal.value()
            : literal.symbol().bits() > seam || literal.symbol().signed() != signed);
  }

  private static Node low(Node literal, int count, boolean signed) {
    return literal.isConstant()
        ? Node.constant(Bits.low(literal.value(), count, signed))
        : Node.of(literal.symbol().low(count, signed));
  }

  private Node high(Node literal, int count, boolean signed) {
    return literal.isConstant()
        ? Node.constant(
            Bits.extend(literal.value() - Bits.low(literal.value(), count, signed), bits))
        : Node.of(literal.symbol().high(count, signed));
  }

  /** What gives the literal when it is moved up. The bits that fall off may be either sign. */
  private List<Node> down(Node literal, int count) {
    Node moved =
        literal.isConstant()
            ? Node.constant(literal.value() >> count)
            : Node.of(literal.symbol().down(count));
    if (literal.isConstant()
        ? literal.value() >= 0 && moved.value() < 1L << (bits - count - 1)
        : literal.symbol().bits() < bits) {
      return List.of(moved);
    }
    return List.of(low(moved, bits - count, true), low(moved, bits - count, false));
  }
}
