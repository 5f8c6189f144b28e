package dev.opwright.il.flow;

import dev.opwright.passes.lattice.Lattice;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.IntStream;

/** Sets as sorted arrays. Unlike bit sets, they cost what they hold, however large the function. */
record SortedIds(int universe) implements Lattice<int[]> {
  static int[] of(Set<Integer> sorted) {
    return sorted.stream().mapToInt(Integer::intValue).toArray();
  }

  @Override
  public int[] top() {
    return IntStream.range(0, universe).toArray();
  }

  @Override
  public int[] bottom() {
    return new int[0];
  }

  @Override
  public boolean leq(int[] lower, int[] upper) {
    return minus(lower, upper).length == 0;
  }

  @Override
  public boolean equal(int[] left, int[] right) {
    return Arrays.equals(left, right);
  }

  @Override
  public int[] join(int[] left, int[] right) {
    int[] union = new int[left.length + right.length];
    int size = 0;
    int j = 0;
    for (int id : left) {
      while (j < right.length && right[j] < id) {
        union[size++] = right[j++];
      }
      if (j == right.length || right[j] != id) {
        union[size++] = id;
      }
    }
    System.arraycopy(right, j, union, size, right.length - j);
    return Arrays.copyOf(union, size + right.length - j);
  }

  @Override
  public int[] meet(int[] left, int[] right) {
    return minus(left, minus(left, right));
  }

  int[] minus(int[] left, int[] right) {
    return Arrays.stream(left).filter(id -> Arrays.binarySearch(right, id) < 0).toArray();
  }
}
