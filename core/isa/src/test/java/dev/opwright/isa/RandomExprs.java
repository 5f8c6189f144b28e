package dev.opwright.isa;

import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.UnaryOp;
import java.util.List;
import java.util.Random;

/** Random expressions over some leaves, built without folding. */
public record RandomExprs(Random random, List<Expr> leaves) {
  public Expr next(int width, int depth) {
    if (depth == 0) {
      Expr leaf = leaves.get(random.nextInt(leaves.size()));
      return random.nextInt(3) == 0 ? constant(width) : fitted(leaf, width);
    }
    Expr of = next(width, depth - 1);
    return switch (random.nextInt(9)) {
      case 0 -> new Expr.Unary(pick(UnaryOp.values()), of, width);
      case 1 -> fitted(next(1 + random.nextInt(Math.min(64, 2 * width)), depth - 1), width);
      case 2 -> new Expr.Select(next(1, depth - 1), of, next(width, depth - 1), width);
      case 3 -> {
        int seam = random.nextInt(width);
        yield seam == 0
            ? of
            : new Expr.Concat(next(width - seam, depth - 1), next(seam, depth - 1), width);
      }
      default -> {
        BinaryOp op = pick(BinaryOp.values());
        Expr other =
            random.nextBoolean() ? constant(op.shifts() ? 3 : width) : next(width, depth - 1);
        yield fitted(new Expr.Binary(op, of, other, op.compares() ? 1 : width), width);
      }
    };
  }

  public Expr constant(int width) {
    return Exprs.constant(width, random.nextBoolean() ? random.nextInt(4) - 1 : random.nextLong());
  }

  private Expr fitted(Expr of, int width) {
    if (of.width() < width) {
      return new Expr.Extend(of, width, random.nextBoolean());
    }
    return of.width() == width
        ? of
        : new Expr.Slice(of, random.nextInt(of.width() - width + 1), width);
  }

  private <T> T pick(T[] values) {
    return values[random.nextInt(values.length)];
  }
}
