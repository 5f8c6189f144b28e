import dev.opwright.passes.Pass;
import dev.opwright.passes.PostWalk;
import dev.opwright.passes.Printer;
import dev.opwright.passes.Tree;
import dev.opwright.passes.Walk;

/** A small language, taken from its tree to its result by six passes. */
sealed interface Expr {}

record Num(int value) implements Expr {}

record Var(String name) implements Expr {}

record Add(Expr left, Expr right) implements Expr {}

record Mul(Expr left, Expr right) implements Expr {}

final Tree<Expr> tree = Tree.ofRecords(Expr.class);
final PostWalk<Expr> post = Walk.post(tree);
final Map<String, Integer> inputs = Map.of("x", 4, "y", 5);

/** Afterwards a number that stands beside something else is on the right. */
Expr canonicalise(Expr expr) {
  return switch (expr) {
    case Add(Num number, Expr other) when !(other instanceof Num) -> new Add(other, number);
    case Mul(Num number, Expr other) when !(other instanceof Num) -> new Mul(other, number);
    default -> expr;
  };
}

Expr simplify(Expr expr) {
  return switch (expr) {
    case Add(Num(int a), Num(int b)) -> new Num(a + b);
    case Mul(Num(int a), Num(int b)) -> new Num(a * b);
    case Mul(Expr other, Num(int factor)) when factor == 1 -> other;
    case Add(Add(Expr other, Num a), Num b) -> new Add(other, new Add(a, b));
    default -> expr;
  };
}

/** The target is another kind of tree: closures that compute the value. */
IntSupplier compile(Expr expr, List<IntSupplier> operands) {
  return switch (expr) {
    case Num(int value) -> () -> value;
    case Var(String name) -> () -> inputs.get(name);
    case Add _ -> () -> operands.get(0).getAsInt() + operands.get(1).getAsInt();
    case Mul _ -> () -> operands.get(0).getAsInt() * operands.get(1).getAsInt();
  };
}

void main() {
  Set<String> used = new TreeSet<>();
  Pass<Expr, Integer> calculator =
      post.rewriting("Canonicalise", this::canonicalise)
          .then(
              post.analysing(
                  "FindVariables",
                  expr -> {
                    if (expr instanceof Var(String name)) {
                      used.add(name);
                    }
                  }))
          .then(
              Pass.<Expr>checking(
                  "Verify",
                  _ -> {
                    if (!inputs.keySet().containsAll(used)) {
                      throw new IllegalArgumentException("not all of " + used + " have values");
                    }
                  }))
          .then(Pass.fixedPoint(post.rewriting("Simplify", this::simplify), tree, 10))
          .then(post.converting("Compile", this::compile))
          .then(Pass.of("Execute", IntSupplier::getAsInt));

  // (2 + (1 + 1 * x)) * y
  Expr sum = new Add(new Num(2), new Add(new Num(1), new Mul(new Num(1), new Var("x"))));
  int value =
      calculator.run(
          new Mul(sum, new Var("y")),
          (pass, result, _) ->
              IO.println(
                  result instanceof Expr expr
                      ? pass + ": " + Printer.of(tree).inline(expr)
                      : pass));
  IO.println(used + " give " + value);
}
