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
 * @param early the slots that it writes before it reads another register of the same file
 * @param uses the registers that it reads without an operand for them
 * @param flags TableGen's properties that hold, such as {@code isBranch}
 */
record Effects(
    Set<Integer> read,
    Set<Integer> written,
    Set<Integer> early,
    Set<Expr.Read> uses,
    Set<Expr.Read> defines,
    Set<String> flags) {
  private static final int MAX_INDEX_NODES = 64;

  static Effects of(Form form, List<LlvmOperand> operands, ControlFlow flow) {
    var effects =
        new Effects(
            new TreeSet<>(),
            new TreeSet<>(),
            new TreeSet<>(),
            new LinkedHashSet<>(),
            new LinkedHashSet<>(),
            new TreeSet<>());
    // An empty behaviour may be a hint or a fence, whose effect is not described.
    if (form.behaviour() instanceof Behaviour code
        && !code.body().stream().allMatch(Stmt.Cycles.class::isInstance)) {
      List<Stmt> body = withFieldsInlined(code.body());
      effects.addRegisters(body, body, operands, new HashSet<>(), new HashMap<>());
      Stmt.all(code.body()).forEach(effects::addFlags);
      effects.flags.addAll(flow.flags(body, always(body, Stmt.Jump.class::isInstance)));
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

  /**
   * Follows one block of a body. What the instruction itself has put into a register is no input.
   *
   * @param fresh the registers that every path so far has written
   * @param outputs those that operands choose and some path has written, with their slots
   */
  private void addRegisters(
      List<Stmt> block,
      List<Stmt> body,
      List<LlvmOperand> operands,
      Set<Expr> fresh,
      Map<Expr.Read, Integer> outputs) {
    for (Stmt stmt : block) {
      var reads = new LinkedHashSet<Expr>();
      stmt.inputs().forEach(it -> collect(it, Expr.Read.class::isInstance, reads));
      for (Expr expr : reads) {
        var source = (Expr.Read) expr;
        if (!fresh.contains(source)) {
          add(source, operands, read, uses);
        }
        outputs.forEach(
            (output, slot) -> {
              if (output.register().equals(source.register()) && !output.equals(source)) {
                early.add(slot);
              }
            });
      }
      if (stmt instanceof Stmt.If(_, var then, var otherwise)) {
        var freshThen = new HashSet<>(fresh);
        var outputsThen = new HashMap<>(outputs);
        addRegisters(then, body, operands, freshThen, outputsThen);
        addRegisters(otherwise, body, operands, fresh, outputs);
        fresh.retainAll(freshThen);
        outputs.putAll(outputsThen);
      } else if (stmt instanceof Stmt.Write(var register, var index, _)) {
        var target = new Expr.Read(register, index);
        int slot = add(target, operands, written, defines);
        if (slot >= 0) {
          outputs.put(target, slot);
        }
        boolean isSettled = slot >= 0 || index instanceof Expr.Const;
        if (isSettled) {
          fresh.add(target);
        }
        if (!isSettled || register.limb() != null || !always(body, it -> writes(it, target))) {
          add(target, operands, read, uses);
        }
      }
    }
  }

  private static boolean writes(Stmt stmt, Expr.Read target) {
    return stmt instanceof Stmt.Write(var register, var index, _)
        && target.equals(new Expr.Read(register, index));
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
