package dev.opwright.testing.vectors;

import dev.opwright.isa.behaviour.BehaviourText;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Lists the situations that the vectors for a piece of code should bring about. */
final class Goals {
  /** Code with more whole paths than this only has each arm of each branch as a goal. */
  private static final int MAX_PATHS = 32;

  private final Function<Expr, String> words;
  private final List<Probe> goals = new ArrayList<>();
  private final Set<Expr> asked = new HashSet<>();
  private final Map<Expr, Register> indexes = new LinkedHashMap<>();

  private Goals(Function<Expr, String> words) {
    this.words = words;
  }

  static List<Probe> of(List<Stmt> body, List<Stmt> leftOut, IntFunction<String> names) {
    return list(body, leftOut, condition -> BehaviourText.of(condition, names), true);
  }

  static List<Probe> paths(List<Stmt> body, Function<Expr, String> words) {
    return list(body, List.of(), words, false);
  }

  private static List<Probe> list(
      List<Stmt> body, List<Stmt> leftOut, Function<Expr, String> words, boolean withValues) {
    var list = new Goals(words);
    List<Route> routes = list.routes(body);
    for (Route route : routes) {
      String text = route.text.isEmpty() ? "the only path" : "the path" + route.text;
      List<Stmt> whole = Probe.join(route.body, List.of(Probe.REACHED));
      list.goals.add(new Probe(Probe.Kind.PATH, () -> text, null, Exprs.TRUE, whole));
    }
    for (Probe.Site site : Probe.sites(body, leftOut)) {
      if (site.stmt() instanceof Stmt.If branch && routes.isEmpty()) {
        list.asked.remove(branch.condition());
        list.asked.remove(Exprs.not(branch.condition()));
        list.add(Probe.Kind.PATH, site, branch.condition());
        list.add(Probe.Kind.PATH, site, Exprs.not(branch.condition()));
      } else if (withValues && site.stmt() instanceof Stmt.Write write) {
        list.index(site, write.register(), write.index());
      }
      if (withValues) {
        site.stmt().inputs().forEach(input -> list.visit(site, input));
      }
    }
    return list.goals;
  }

  /** Code that stops wherever it would leave one path. */
  private record Route(List<Stmt> body, String text, boolean ended) {
    Route then(List<Stmt> more, String words, boolean ends) {
      return new Route(Probe.join(body, more), text + words, ends);
    }
  }

  /** Gives none if there are too many. */
  private List<Route> routes(List<Stmt> block) {
    List<Route> routes = List.of(new Route(List.of(), "", false));
    for (Stmt stmt : block) {
      List<Route> ways = routes(stmt);
      var longer = new ArrayList<Route>();
      for (Route route : routes) {
        if (route.ended) {
          longer.add(route.then(List.of(stmt), "", true));
        } else {
          ways.forEach(way -> longer.add(route.then(way.body, way.text, way.ended)));
        }
      }
      if (ways.isEmpty() || longer.size() > MAX_PATHS) {
        return List.of();
      }
      routes = longer;
    }
    return routes;
  }

  private List<Route> routes(Stmt stmt) {
    if (!(stmt instanceof Stmt.If(var condition, var then, var otherwise))) {
      boolean ends = stmt instanceof Stmt.Trap || stmt == Stmt.Control.STOP;
      return List.of(new Route(ends ? List.of(Probe.REACHED, stmt) : List.of(stmt), "", ends));
    }
    List<Stmt> stop = List.of(Stmt.Control.STOP);
    var ways = new ArrayList<Route>();
    for (boolean taken : new boolean[] {true, false}) {
      List<Route> arms = routes(taken ? then : otherwise);
      if (arms.isEmpty()) {
        return List.of();
      }
      String text = " [" + words.apply(taken ? condition : Exprs.not(condition)) + "]";
      for (Route arm : arms) {
        Stmt forced =
            taken
                ? new Stmt.If(condition, arm.body, Probe.join(stop, otherwise))
                : new Stmt.If(condition, Probe.join(stop, then), arm.body);
        ways.add(new Route(List.of(forced), text + arm.text, arm.ended));
      }
    }
    return ways;
  }

  private void add(Probe.Kind kind, Probe.Site site, Expr condition) {
    if (!(condition instanceof Expr.Const) && asked.add(condition)) {
      Stmt test = new Stmt.If(condition, List.of(Probe.REACHED), List.of());
      List<Stmt> body = site.replace().apply(List.of(test, site.stmt()));
      goals.add(new Probe(kind, () -> words.apply(condition), site.stmt(), condition, body));
    }
  }

  private void visit(Probe.Site site, Expr expr) {
    expr.children().forEach(child -> visit(site, child));
    if (expr.width() == 1) {
      add(Probe.Kind.CONDITION, site, expr);
      add(Probe.Kind.CONDITION, site, Exprs.not(expr));
    }
    if (expr instanceof Expr.Read(var register, var index)) {
      index(site, register, index);
    } else if (expr instanceof Expr.Binary(_, var left, var right, _) && left.width() == 1) {
      // Each operand decides the result on its own.
      add(Probe.Kind.CONDITION, site, Exprs.and(left, Exprs.not(right)));
      add(Probe.Kind.CONDITION, site, Exprs.and(Exprs.not(left), right));
    } else if (expr instanceof Expr.Binary binary) {
      carries(site, binary);
      boundaries(site, binary);
    } else if (expr instanceof Expr.Unary || expr instanceof Expr.Call) {
      expr.children().forEach(operand -> boundaries(site, operand));
    }
  }

  private void index(Probe.Site site, Register register, Expr index) {
    if (register.isFile() && !indexes.containsKey(index)) {
      indexes.forEach(
          (other, file) -> {
            if (file.equals(register)) {
              int width = Math.max(index.width(), other.width());
              Expr same =
                  Exprs.equal(Exprs.resize(index, width, false), Exprs.resize(other, width, false));
              add(Probe.Kind.SAME_REGISTER, site, same);
            }
          });
      indexes.put(index, register);
    }
  }

  private void carries(Probe.Site site, Expr.Binary sum) {
    boolean adds = sum.op() == BinaryOp.ADD;
    for (int bits = 8; (adds || sum.op() == BinaryOp.SUB) && bits <= sum.width(); bits += 8) {
      Expr left = Exprs.slice(sum.left(), 0, bits);
      Expr right = Exprs.slice(sum.right(), 0, bits);
      Expr carry = Exprs.binary(BinaryOp.LESS_UNSIGNED, adds ? Exprs.not(left) : left, right);
      add(Probe.Kind.CARRY, site, carry);
      add(Probe.Kind.CARRY, site, Exprs.not(carry));
    }
  }

  private void boundaries(Probe.Site site, Expr.Binary binary) {
    boundaries(site, binary.left());
    boundaries(site, binary.right());
    if (binary.op().compares()) {
      add(Probe.Kind.BOUNDARY, site, Exprs.equal(binary.left(), binary.right()));
    }
    boolean arithmetic = binary.op().compareTo(BinaryOp.REM_SIGNED) <= 0;
    if (arithmetic || binary.op().compares()) {
      for (Expr left : edges(binary.left())) {
        edges(binary.right())
            .forEach(right -> add(Probe.Kind.BOUNDARY, site, Exprs.and(left, right)));
      }
    }
  }

  private void boundaries(Probe.Site site, Expr operand) {
    edges(operand).forEach(edge -> add(Probe.Kind.BOUNDARY, site, edge));
  }

  /** That an input is 0, 1, -1, the least or the greatest number. What is computed has none. */
  private static List<Expr> edges(Expr operand) {
    Expr value = operand instanceof Expr.Extend wider ? wider.of() : operand;
    Expr whole = value instanceof Expr.Slice part ? part.of() : value;
    if (!(whole instanceof Expr.Read || whole instanceof Expr.Field || whole instanceof Expr.Local)
        || value.width() == 1) {
      return List.of();
    }
    long least = 1L << value.width() - 1;
    return Stream.of(0L, 1L, -1L, least, least - 1)
        .map(edge -> Exprs.equal(value, Exprs.constant(value.width(), edge)))
        .toList();
  }
}
