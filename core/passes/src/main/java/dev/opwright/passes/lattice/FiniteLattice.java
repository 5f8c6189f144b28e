package dev.opwright.passes.lattice;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A lattice declared by naming each element's immediate parents. */
public final class FiniteLattice<E> implements Lattice<E> {
  /** From top to bottom: every element comes after its ancestors. */
  private final List<E> elements;

  private final Map<E, Integer> positions = new HashMap<>();

  /** For each position, the positions at or above it, and those at or below it. */
  private final BitSet[] above;

  private final BitSet[] below;

  private FiniteLattice(Map<E, Set<E>> parents) {
    elements = topDown(parents);
    above = new BitSet[elements.size()];
    below = new BitSet[elements.size()];
    for (int i = 0; i < above.length; i++) {
      positions.put(elements.get(i), i);
      above[i] = new BitSet();
      below[i] = new BitSet();
      above[i].set(i);
      for (E parent : parents.getOrDefault(elements.get(i), Set.of())) {
        above[i].or(above[position(parent)]);
      }
      for (int j = above[i].nextSetBit(0); j >= 0; j = above[i].nextSetBit(j + 1)) {
        below[j].set(i);
      }
    }
    requireJoins();
  }

  /** Starts a declaration. The links to top and from bottom are supplied. */
  public static <E> Builder<E> between(E top, E bottom) {
    return new Builder<>(top, bottom);
  }

  /** Collects the elements, in any order. */
  public static final class Builder<E> {
    private final E top;
    private final E bottom;
    private final Map<E, Set<E>> declared = new LinkedHashMap<>();

    private Builder(E top, E bottom) {
      this.top = top;
      this.bottom = bottom;
    }

    /** Declares an element under its parents; with none it lies directly under top. */
    @SafeVarargs
    public final Builder<E> add(E element, E... parents) {
      Set<E> known = declared.computeIfAbsent(element, _ -> new LinkedHashSet<>());
      for (E parent : parents) {
        known.add(parent);
      }
      return this;
    }

    /**
     * The lattice.
     *
     * @throws NotALatticeException if two elements have no join or lie above each other
     * @throws IllegalArgumentException if a parent was not declared
     */
    public FiniteLattice<E> build() {
      Map<E, Set<E>> parents = new LinkedHashMap<>();
      parents.put(top, new LinkedHashSet<>());
      declared.forEach((element, own) -> parents.put(element, new LinkedHashSet<>(own)));
      parents.putIfAbsent(bottom, new LinkedHashSet<>());
      parents.forEach(
          (element, own) -> {
            if (element.equals(bottom)) {
              own.addAll(parents.keySet());
              own.remove(bottom);
            } else if (!element.equals(top)) {
              own.add(top);
            }
          });
      return new FiniteLattice<>(parents);
    }
  }

  /** Whether the value is an element. */
  public boolean contains(Object value) {
    return positions.containsKey(value);
  }

  /** All elements, each after its ancestors. */
  public List<E> elements() {
    return elements;
  }

  /** The element and all above it, ending with top. */
  public Set<E> ancestors(E element) {
    BitSet chosen = above[position(element)];
    Set<E> ancestors = new LinkedHashSet<>();
    for (int i = chosen.length() - 1; i >= 0; i = chosen.previousSetBit(i - 1)) {
      ancestors.add(elements.get(i));
    }
    return Collections.unmodifiableSet(ancestors);
  }

  @Override
  public E top() {
    return elements.getFirst();
  }

  @Override
  public E bottom() {
    return elements.getLast();
  }

  @Override
  public boolean leq(E lower, E upper) {
    return above[position(lower)].get(position(upper));
  }

  @Override
  public E join(E left, E right) {
    return elements.get(common(above[position(left)], above[position(right)]).length() - 1);
  }

  @Override
  public E meet(E left, E right) {
    return elements.get(common(below[position(left)], below[position(right)]).nextSetBit(0));
  }

  private int position(E element) {
    Integer position = positions.get(element);
    if (position == null) {
      throw new IllegalArgumentException(element + " is not an element of this lattice");
    }
    return position;
  }

  private static BitSet common(BitSet left, BitSet right) {
    BitSet both = (BitSet) left.clone();
    both.and(right);
    return both;
  }

  /** A finite order with a bottom and all joins has all meets too. */
  private void requireJoins() {
    for (int left = 0; left < above.length; left++) {
      for (int right = left + 1; right < above.length; right++) {
        BitSet rivals = common(above[left], above[right]);
        int lowest = rivals.length() - 1;
        rivals.andNot(above[lowest]);
        if (!rivals.isEmpty()) {
          throw new NotALatticeException(
              elements.get(left),
              elements.get(right),
              "have no least upper bound: %s and %s both lie above them, in no order"
                  .formatted(elements.get(rivals.length() - 1), elements.get(lowest)));
        }
      }
    }
  }

  private static <E> List<E> topDown(Map<E, Set<E>> parents) {
    Set<E> placed = new LinkedHashSet<>();
    Set<E> open = new HashSet<>();
    for (E start : parents.keySet()) {
      List<E> path = new ArrayList<>(List.of(start));
      while (!path.isEmpty()) {
        E element = path.getLast();
        Set<E> own = parents.get(element);
        if (own == null) {
          throw new IllegalArgumentException(element + " is named as a parent but not declared");
        }
        open.add(element);
        E parent = own.stream().filter(each -> !placed.contains(each)).findFirst().orElse(null);
        if (parent == null) {
          placed.add(path.removeLast());
        } else if (open.contains(parent)) {
          throw new NotALatticeException(parent, element, "lie above each other");
        } else {
          path.add(parent);
        }
      }
    }
    return List.copyOf(placed);
  }
}
