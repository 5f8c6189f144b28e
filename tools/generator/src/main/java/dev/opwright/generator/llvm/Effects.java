package dev.opwright.generator.llvm;

import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.state.Register;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * What a behaviour tells LLVM about its instruction.
 *
 * @param read the slots whose registers it reads, or may leave as they are
 * @param uses the registers that it reads without an operand for them
 * @param flags TableGen's properties that hold, such as {@code isBranch}
 */
record Effects(
    Set<Integer> read,
    Set<Integer> written,
    Set<Expr.Read> uses,
    Set<Expr.Read> defines,
    Set<String> flags) {
  private static final int MAX_INDEX_NODES = 64;

  static Effects of(Form form, List<LlvmOperand> operands) {
    var effects =
        new Effects(
            new TreeSet<>(),
            new TreeSet<>(),
            new LinkedHashSet<>(),
            new LinkedHashSet<>(),
            new TreeSet<>());
    // An empty behaviour may be a hint or a fence, whose effect is not described.
    if (form.behaviour() instanceof Behaviour code
        && !code.body().stream().allMatch(Stmt.Cycles.class::isInstance)) {
      effects.addRegisters(withFieldsInlined(code.body()), operands);
      Stmt.all(code.body()).forEach(effects::addFlags);
      effects.addJumps(code.body());
    } else {
      effects.flags.add("hasSideEffects");
    }
    return effects;
  }

  /** Afterwards no local stands for a formula of fields, so an index shows which slot gives it. */
  private static List<Stmt> withFieldsInlined(List<Stmt> body) {
    Map<Expr, Long> assignments =
        Stmt.all(body).stream()
            .filter(Stmt.Set.class::isInstance)
            .collect(Collectors.groupingBy(it -> ((Stmt.Set) it).local(), Collectors.counting()));
    var formulas = new HashMap<Expr, Expr>();
    UnaryOperator<Expr> inline =
        expr -> Formulas.substitute(expr, it -> formulas.getOrDefault(it, it));
    for (Stmt stmt : Stmt.all(body)) {
      if (stmt instanceof Stmt.Set(var local, var value)
          && assignments.getOrDefault(local, 0L) == 1) {
        Expr whole = inline.apply(value);
        if (Formulas.size(whole, MAX_INDEX_NODES) <= MAX_INDEX_NODES
            && !Formulas.contains(
                whole, it -> it instanceof Expr.Read || it instanceof Expr.Local)) {
          formulas.put(local, whole);
        }
      }
    }
    return Stmt.flatMap(body, it -> List.of(it.mapInputs(inline)));
  }

  private void addRegisters(List<Stmt> body, List<LlvmOperand> operands) {
    for (Stmt stmt : Stmt.all(body)) {
      var reads = new LinkedHashSet<Expr>();
      stmt.inputs().forEach(it -> collect(it, Expr.Read.class::isInstance, reads));
      if (stmt instanceof Stmt.Write(var register, var index, _)) {
        var target = new Expr.Read(register, index);
        int slot = add(target, operands, written, defines);
        boolean certain =
            always(
                body,
                it ->
                    it instanceof Stmt.Write other
                        && other.register().equals(register)
                        && other.index().equals(index));
        if (!certain || register.limb() != null || slot < 0 && !(index instanceof Expr.Const)) {
          reads.add(target);
        }
      }
      reads.forEach(it -> add((Expr.Read) it, operands, read, uses));
    }
  }

  /** Notes an access, and gives the slot that chooses its register, or -1. */
  private int add(
      Expr.Read access, List<LlvmOperand> operands, Set<Integer> slots, Set<Expr.Read> implicit) {
    Register register = access.register();
    if (!Registers.isListed(register)) {
      flags.add("hasSideEffects");
      return -1;
    }
    for (int slot = 0; slot < operands.size(); slot++) {
      Operand operand = operands.get(slot).operand();
      if (operands.get(slot).isRegister()
          && operand.element() instanceof Expr.Read(var file, var index)
          && file.declaredName().equals(register.declaredName())
          && Formulas.withField(index, new Expr.Field(slot, operand.width()))
              .equals(access.index())) {
        slots.add(slot);
        return slot;
      }
    }
    for (int at = 0; at < register.count(); at++) {
      boolean possible = !(access.index() instanceof Expr.Const) || Exprs.is(access.index(), at);
      if (possible && !register.hardwired().containsKey(at)) {
        implicit.add(Registers.element(register, at));
      }
    }
    return -1;
  }

  private void addFlags(Stmt stmt) {
    switch (stmt) {
      case Stmt.Load load -> flags.add(load.memory().ports() ? "hasSideEffects" : "mayLoad");
      case Stmt.Store store -> flags.add(store.memory().ports() ? "hasSideEffects" : "mayStore");
      case Stmt.Jump(_, boolean delayed) when delayed -> flags.add("hasDelaySlot");
      case Stmt.Trap _ -> flags.add("hasSideEffects");
      case Stmt.Control control when control != Stmt.Control.STOP -> flags.add("hasSideEffects");
      case Stmt.Set _, Stmt.Write _, Stmt.Jump _, Stmt.If _, Stmt.Cycles _ -> {}
      case Stmt.Use _, Stmt.Control _ -> {}
    }
  }

  private void addJumps(List<Stmt> body) {
    List<Stmt> all = Stmt.all(body);
    List<Expr> targets =
        all.stream().filter(Stmt.Jump.class::isInstance).map(it -> it.inputs().getFirst()).toList();
    if (targets.isEmpty()) {
      return;
    }
    Set<Expr> fromAddress = derived(all, Expr.Address.class::isInstance, false);
    if (all.stream()
        .filter(it -> it instanceof Stmt.Write || it instanceof Stmt.Store)
        .anyMatch(it -> Formulas.contains(it.inputs().getLast(), fromAddress::contains))) {
      flags.add("isCall");
      return;
    }
    flags.add("isTerminator");
    if (always(body, Stmt.Jump.class::isInstance)) {
      flags.add("isBarrier");
    }
    Set<Expr> fromState = derived(all, Expr.Read.class::isInstance, true);
    Set<Expr> fromOperands = derived(all, Expr.Field.class::isInstance, false);
    if (targets.stream().noneMatch(it -> Formulas.contains(it, fromState::contains))) {
      flags.add("isBranch");
    } else if (targets.stream().anyMatch(it -> Formulas.contains(it, fromOperands::contains))) {
      flags.addAll(List.of("isBranch", "isIndirectBranch"));
    } else {
      flags.add("isReturn");
    }
  }

  /** The sources in some statements, and the locals that depend on them or else on any load. */
  private static Set<Expr> derived(List<Stmt> all, Predicate<Expr> isSource, boolean loads) {
    var found = new HashSet<Expr>();
    for (Stmt stmt : all) {
      stmt.inputs().forEach(it -> collect(it, isSource, found));
      if (stmt instanceof Stmt.Set(var local, var value)
          && Formulas.contains(value, found::contains)) {
        found.add(local);
      } else if (stmt instanceof Stmt.Load(var local, _, var address)
          && (loads || Formulas.contains(address, found::contains))) {
        found.add(local);
      }
    }
    return found;
  }

  private static void collect(Expr expr, Predicate<Expr> test, Set<Expr> found) {
    if (test.test(expr)) {
      found.add(expr);
    }
    expr.children().forEach(it -> collect(it, test, found));
  }

  /** Whether every path that does not trap has such a statement. */
  private static boolean always(List<Stmt> block, Predicate<Stmt> test) {
    for (Stmt stmt : block) {
      if (test.test(stmt)
          || stmt instanceof Stmt.Trap
          || stmt instanceof Stmt.If(_, var then, var otherwise)
              && always(then, test)
              && always(otherwise, test)) {
        return true;
      } else if (Stmt.all(List.of(stmt)).contains(Stmt.Control.STOP)) {
        return false;
      }
    }
    return false;
  }
}
