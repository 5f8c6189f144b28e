package dev.opwright.backend.reload;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the values of one function, and the places in memory that it names. Numbers of values are
 * even, so that one more can stand for the opposite of a truth.
 */
final class Values {
  static final int NONE = -2;

  /** Locations from this on are places in memory that are no cells. */
  private static final int MEMORY = 1 << 20;

  /** A word of a pointer that lies a constant beyond another. */
  record Offset(int low, int high, long by, int word) {}

  private record Truth(int of, boolean isSign) {}

  private final Routes routes;
  private final Map<Object, Integer> numbers = new HashMap<>();
  private final List<@Nullable Object> terms = new ArrayList<>();
  private final Map<Object, Integer> places = new HashMap<>();
  private final List<Node> addresses = new ArrayList<>();

  Values(Routes routes) {
    this.routes = routes;
  }

  int fresh() {
    terms.add(null);
    return 2 * (terms.size() - 1);
  }

  private int intern(Object key, Object term) {
    return numbers.computeIfAbsent(
        key,
        _ -> {
          terms.add(term);
          return 2 * (terms.size() - 1);
        });
  }

  int of(Node literal) {
    return intern(literal.literal(), literal);
  }

  /** Null unless the value is a literal. */
  @Nullable Node literal(int value) {
    return value >= 0 && terms.get(value / 2) instanceof Node node ? node : null;
  }

  /** A leaf for a value: its literal, or a register with its number. */
  Node leaf(int value) {
    return literal(value) instanceof Node node ? node : Node.register(value);
  }

  int ofLeaf(Node leaf) {
    return leaf.isLiteral() ? of(leaf) : leaf.number();
  }

  /** That a value is zero, or that it is negative. */
  int truth(int value, boolean isSign) {
    var key = new Truth(value, isSign);
    return intern(key, key);
  }

  /** What a pair is the offset of: another, or with zero, itself. */
  Offset base(int low, int high) {
    return offset(low) instanceof Offset it
            && it.word == 0
            && new Offset(it.low, it.high, it.by, 1).equals(offset(high))
        ? it
        : new Offset(low, high, 0, 0);
  }

  @Nullable Offset offset(int value) {
    return value >= 0 && terms.get(value / 2) instanceof Offset offset ? offset : null;
  }

  /** The two words of a pair plus a constant. */
  int[] plus(int low, int high, long by) {
    Offset base = base(low, high);
    long sum = Bits.extend(base.by + by, routes.abi.pointerBits());
    int[] words = {base.low, base.high};
    for (int word = 0; word < 2 && sum != 0; word++) {
      var key = new Offset(base.low, base.high, sum, word);
      words[word] = intern(key, key);
    }
    return words;
  }

  /** The location of the word at an address. */
  int at(Node address) {
    return places.computeIfAbsent(
        address.literal(),
        _ -> {
          addresses.add(address);
          return MEMORY + addresses.size() - 1;
        });
  }

  static boolean isMemory(int location) {
    return location >= MEMORY;
  }

  Node addressOf(int location) {
    return isMemory(location)
        ? addresses.get(location - MEMORY)
        : routes.cell(location - routes.units);
  }

  /** The location so many words higher in memory; {@link Abi#NONE} if there is none. */
  int beside(int location, int words) {
    if (words == 0) {
      return location;
    } else if (isMemory(location)) {
      Node address = addressOf(location);
      return address.isConstant()
          ? Abi.NONE
          : at(Node.of(address.symbol().plus((long) words * routes.stride)));
    }
    int other = location + words;
    return other >= routes.units && routes.kindOf(other) == routes.kindOf(location)
        ? other
        : Abi.NONE;
  }
}
