package dev.opwright.testing.vectors;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Stmt;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A changed copy of some code, which a vector is to tell from the original. A goal raises the trap
 * {@link #REACHED} where its condition holds; a fault does something wrong. Both keep every load
 * and store of the original, if only in dead code, so that accesses correspond by position.
 *
 * @param site the statement that it is about, if there is one
 * @param needs must hold at its statement for it to be met; often that alone is impossible
 * @param bare the same without the hooks of its traps, unless it is about a hook
 */
record Probe(
    Kind kind,
    Supplier<String> text,
    @Nullable Stmt site,
    Expr needs,
    List<Stmt> body,
    @Nullable List<Stmt> bare) {
  static final Stmt.Trap REACHED = new Stmt.Trap("goal reached");

  Probe(Kind kind, Supplier<String> text, @Nullable Stmt site, Expr needs, List<Stmt> body) {
    this(kind, text, site, needs, body, null);
  }

  /** What a probe is about, in the order of the report. */
  enum Kind {
    PATH("paths"),
    CONDITION("flags and conditions"),
    CARRY("carries"),
    BOUNDARY("boundary values"),
    SAME_REGISTER("shared registers"),
    FAULT("planted faults");

    final String title;

    Kind(String title) {
      this.title = title;
    }
  }

  /** A statement, and the whole body with other statements in its place. */
  record Site(Stmt stmt, UnaryOperator<List<Stmt>> replace) {}

  /** Every statement, nested ones included, but for the top-level ones that are left out. */
  static List<Site> sites(List<Stmt> block, List<Stmt> leftOut) {
    var sites = new ArrayList<Site>();
    for (int at = 0; at < block.size(); at++) {
      if (leftOut.contains(block.get(at))) {
        continue;
      }
      List<Stmt> before = block.subList(0, at);
      List<Stmt> after = block.subList(at + 1, block.size());
      UnaryOperator<List<Stmt>> replace = with -> join(join(before, with), after);
      sites.add(new Site(block.get(at), replace));
      if (block.get(at) instanceof Stmt.If(var condition, var then, var otherwise)) {
        nest(then, arm -> replace.apply(List.of(new Stmt.If(condition, arm, otherwise))), sites);
        nest(otherwise, arm -> replace.apply(List.of(new Stmt.If(condition, then, arm))), sites);
      }
    }
    return sites;
  }

  private static void nest(List<Stmt> arm, UnaryOperator<List<Stmt>> outer, List<Site> sites) {
    for (Site inner : sites(arm, List.of())) {
      sites.add(new Site(inner.stmt, with -> outer.apply(inner.replace.apply(with))));
    }
  }

  static List<Stmt> join(List<Stmt> first, List<Stmt> second) {
    var both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }

  Probe withHooks(List<Stmt> whole) {
    return new Probe(kind, text, site, needs, whole, body);
  }
}
