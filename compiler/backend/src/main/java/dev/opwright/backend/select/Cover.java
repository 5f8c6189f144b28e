package dev.opwright.backend.select;

import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.tree.Node;
import org.jspecify.annotations.Nullable;

/** A way to get a tree's value into a register, or to do what it says. */
sealed interface Cover {
  int cost();

  /** It is in a register already. */
  record Held(int register) implements Cover {
    @Override
    public int cost() {
      return 0;
    }
  }

  record Applied(Pattern pattern, Node[] immediates, Cover[] inputs, int cost) implements Cover {}

  /** A constant or an address, which may be built earlier than it is needed, or again. */
  record Literal(Node node, Cover how) implements Cover {
    @Override
    public int cost() {
      return how.cost();
    }
  }

  /** A branch; if {@code negated}, it is taken when the comparison does not hold. */
  record Test(Applied branch, boolean negated) implements Cover {
    @Override
    public int cost() {
      return branch.cost;
    }
  }

  /** The 0 or 1 of a comparison, by branching round an assignment. */
  record Chosen(Test test, Cover zero, Cover one, int cost) implements Cover {}

  /** The cheaper, or the first of equals. */
  static <T extends Cover> @Nullable T best(@Nullable T first, @Nullable T second) {
    return first == null || second != null && second.cost() < first.cost() ? second : first;
  }
}
