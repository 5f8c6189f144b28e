package dev.opwright.generator.llvm;

import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Description;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells calls, returns and branches apart, by where the addresses in a behaviour come from. */
final class ControlFlow {
  /**
   * A field, a register or the instruction's address that a value depends on.
   *
   * @param loaded whether that only gives the address from which the value is read
   */
  private record Origin(Expr leaf, boolean loaded) {
    boolean isOwnAddress() {
      return !loaded && leaf instanceof Expr.Address;
    }

    boolean isField() {
      return leaf instanceof Expr.Field;
    }

    boolean isState() {
      return loaded || leaf instanceof Expr.Read;
    }

    boolean mayBe(Origin other) {
      return equals(other)
          || loaded == other.loaded
              && leaf instanceof Expr.Read(var file, var index)
              && other.leaf instanceof Expr.Read(var otherFile, _)
              && file.equals(otherFile)
              && !(index instanceof Expr.Const);
    }
  }

  /** The origins of the values in one behaviour. */
  private static final class Trace {
    private final Map<Expr, Set<Origin>> held = new HashMap<>();

    /** Those of the addresses that it jumps to. */
    final Set<Origin> targets = new HashSet<>();

    /** Where it keeps an address to come back to, as the origins of a value read from there. */
    final Set<Origin> links = new HashSet<>();

    Trace(List<Stmt> body) {
      var kept = new HashMap<Origin, Set<Origin>>();
      for (Stmt stmt : Stmt.all(body)) {
        switch (stmt) {
          case Stmt.Set(var local, var value) -> add(held, local, origins(value));
          case Stmt.Load(var local, _, var address) -> add(held, local, loadedFrom(address));
          case Stmt.Write(var register, var index, var value) -> {
            var place = new Expr.Read(register, index);
            add(kept, new Origin(place, false), origins(value));
            add(held, place, origins(value));
          }
          case Stmt.Store(_, var address, var value) ->
              loadedFrom(address).forEach(it -> add(kept, it, origins(value)));
          case Stmt.Jump(var target, _) -> targets.addAll(origins(target));
          case Stmt.If _, Stmt.Cycles _, Stmt.Trap _, Stmt.Control _, Stmt.Use _ -> {}
        }
      }
      // A copy of a relative branch's target is no way back.
      List<Origin> chosen = targets.stream().filter(Origin::isField).toList();
      kept.forEach(
          (place, value) -> {
            if (value.stream().anyMatch(Origin::isOwnAddress)
                && Collections.disjoint(value, chosen)) {
              links.add(place);
            }
          });
    }

    /** An instruction that repeats by jumping to itself calls nothing. */
    boolean isCall() {
      return !links.isEmpty()
          && (targets.isEmpty() || !targets.stream().allMatch(Origin::isOwnAddress));
    }

    private static <K> void add(Map<K, Set<Origin>> map, K key, Set<Origin> origins) {
      map.computeIfAbsent(key, _ -> new HashSet<>()).addAll(origins);
    }

    private Set<Origin> origins(Expr expr) {
      var found = new HashSet<Origin>();
      if (expr instanceof Expr.Local || expr instanceof Expr.Read) {
        found.addAll(held.getOrDefault(expr, Set.of()));
      }
      if (expr instanceof Expr.Field || expr instanceof Expr.Address || expr instanceof Expr.Read) {
        found.add(new Origin(expr, false));
      }
      expr.children().forEach(it -> found.addAll(origins(it)));
      return found;
    }

    /** A fixed address is its own origin. */
    private Set<Origin> loadedFrom(Expr address) {
      var found = new HashSet<Origin>();
      origins(address).forEach(it -> found.add(new Origin(it.leaf, true)));
      return found.isEmpty() ? Set.of(new Origin(address, true)) : found;
    }
  }

  /** Where calls, traps and interrupts leave their return addresses. */
  private final Set<Origin> links = new HashSet<>();

  ControlFlow(Processor processor) {
    for (Form form : processor.forms()) {
      if (form.behaviour() instanceof Behaviour code && jumps(code.body())) {
        addLinks(code);
      }
    }
    Description.Events events = processor.description().events();
    events.hooks().values().forEach(this::addLinks);
    events.interrupts().forEach(it -> addLinks(it.behaviour()));
  }

  private void addLinks(Behaviour code) {
    var trace = new Trace(code.body());
    if (trace.isCall()) {
      links.addAll(trace.links);
    }
  }

  private static boolean jumps(List<Stmt> body) {
    return Stmt.all(body).stream().anyMatch(Stmt.Jump.class::isInstance);
  }

  /** TableGen's properties for the jumps of a behaviour. */
  Set<String> flags(List<Stmt> body, boolean alwaysJumps) {
    if (!jumps(body)) {
      return Set.of();
    }
    var trace = new Trace(body);
    if (trace.isCall()) {
      return Set.of("isCall");
    }
    var flags = new HashSet<>(Set.of("isTerminator"));
    if (alwaysJumps) {
      flags.add("isBarrier");
    }
    if (trace.targets.stream().noneMatch(Origin::isState)) {
      flags.add("isBranch");
    } else if (trace.targets.stream().noneMatch(Origin::isField)
        && trace.targets.stream().anyMatch(it -> links.stream().anyMatch(link -> link.mayBe(it)))) {
      flags.add("isReturn");
    } else {
      flags.addAll(List.of("isBranch", "isIndirectBranch"));
    }
    return flags;
  }
}
