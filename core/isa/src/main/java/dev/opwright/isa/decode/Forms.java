package dev.opwright.isa.decode;

import dev.opwright.isa.tree.DecisionTree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The forms of a processor, each made when it is first met. A form is named by its choices: a root,
 * a variant of it, and then a variant for each subrule, depth first.
 */
public final class Forms {
  /** Makes the form that some choices name. */
  public interface Maker {
    Form make(List<Integer> choices);
  }

  /** The choices so far. */
  public final class Path {
    private final @Nullable Path parent;
    private final int choice;

    /** The variants chosen so far; the choice of a root is none. */
    final int variants;

    private @Nullable Path[] next = NO_PATHS;
    private @Nullable Form form;

    private Path(@Nullable Path parent, int choice) {
      this.parent = parent;
      this.choice = choice;
      this.variants = parent == null ? -1 : parent.variants + 1;
    }

    /** One more choice. */
    public Path then(int index) {
      // Read without the lock: a stale array or a null only leads to the locked path.
      @Nullable Path[] known = next;
      Path found = index < known.length ? known[index] : null;
      return found != null ? found : add(index);
    }

    private synchronized Path add(int index) {
      if (next.length <= index) {
        next = Arrays.copyOf(next, Math.max(index + 1, 2 * next.length));
      }
      Path found = next[index];
      if (found == null) {
        found = new Path(this, index);
        next[index] = found;
      }
      return found;
    }

    /** The form, once every choice is made. */
    public Form form() {
      Form known = form;
      return known != null ? known : make();
    }

    private synchronized Form make() {
      if (form == null) {
        var choices = new ArrayList<Integer>();
        for (Path at = this; at.parent != null; at = at.parent) {
          choices.add(at.choice);
        }
        List<Integer> inOrder = List.copyOf(choices.reversed());
        Form made = maker.make(inOrder);
        if (tree != null) {
          made.locate(tree, tree.chosen(inOrder));
        }
        form = made;
      }
      return form;
    }
  }

  private static final @Nullable Path[] NO_PATHS = {};

  private final Maker maker;
  private final Path start;

  private final @Nullable DecisionTree tree;

  /** Without a tree, forms know nothing of each other. */
  public Forms(Maker maker, @Nullable DecisionTree tree) {
    this.tree = tree;
    this.maker = maker;
    this.start = new Path(null, 0);
  }

  /** The path before any choice. */
  public Path start() {
    return start;
  }
}
