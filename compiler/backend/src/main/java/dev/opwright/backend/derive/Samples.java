package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Rules out most false claims, by trying a few values, before anything is proved. */
final class Samples {
  private static final int COUNT = 24;
  private static final int ROWS = 64;

  /** By sample, some values: ends of ranges, small numbers, and neighbours of each other. */
  private static final long[][] VALUES = values();

  private Samples() {}

  private static long[][] values() {
    var random = new Random(1);
    long[][] values = new long[COUNT][ROWS];
    for (int sample = 0; sample < COUNT; sample++) {
      long common = random.nextLong();
      for (int row = 0; row < ROWS; row++) {
        values[sample][row] =
            switch (sample < COUNT / 2 ? 0 : random.nextInt(5)) {
              case 0 -> random.nextLong();
              case 1 -> random.nextInt(-1, 2);
              case 2 -> random.nextInt(8);
              default -> common;
            };
      }
    }
    return values;
  }

  /** Whether no sample tells two formulas apart where a condition holds. */
  static boolean agree(Expr a, Expr b, Expr given) {
    var leaves = new ArrayList<Expr.Field>();
    for (Expr formula : List.of(a, b, given)) {
      collect(formula, leaves);
    }
    long[] fields = new long[leaves.stream().mapToInt(Expr.Field::slot).max().orElse(0) + 1];
    for (long[] sample : VALUES) {
      for (Expr.Field leaf : leaves) {
        fields[leaf.slot()] = sample[leaf.slot() % (ROWS - 1)] & Bits.mask(leaf.width());
      }
      if (Formulas.evaluate(a, fields, 0, 0) != Formulas.evaluate(b, fields, 0, 0)
          && Formulas.evaluate(given, fields, 0, 0) != 0) {
        return false;
      }
    }
    return true;
  }

  private static void collect(Expr formula, List<Expr.Field> leaves) {
    if (formula instanceof Expr.Field field) {
      leaves.add(field);
    }
    for (Expr child : formula.children()) {
      collect(child, leaves);
    }
  }
}
