package dev.opwright.emulator.jvm;

import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.opwright.emulator.engine.Core;
import dev.opwright.emulator.engine.Handler;
import dev.opwright.emulator.engine.Op;
import dev.opwright.emulator.engine.Routine;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Generates the interpreter's handler for a form: its statements in order, on the core's arrays.
 */
public final class HandlerEmitter extends ExprEmitter {
  static final MethodTypeDesc LOAD = MethodTypeDesc.of(CD_long, CD_long, CD_int);
  static final MethodTypeDesc STORE = MethodTypeDesc.of(CD_void, CD_long, CD_int, CD_long);

  private static final ClassDesc OP = Classes.describe(Op.class);
  private static final int CORE_SLOT = 1;
  private static final int OP_SLOT = 2;

  private final Core core;
  private final boolean delays;
  private final int state;
  private final int target;
  private final int index;
  private final int value;
  private final Map<Expr.Local, Integer> locals = new HashMap<>();

  private HandlerEmitter(CodeBuilder code, Classes classes, Core core, List<Stmt> all) {
    super(code, classes);
    this.core = core;
    this.delays = all.stream().anyMatch(stmt -> stmt instanceof Stmt.Jump jump && jump.delayed());
    this.state = code.allocateLocal(TypeKind.REFERENCE);
    this.target = code.allocateLocal(TypeKind.LONG);
    this.index = code.allocateLocal(TypeKind.INT);
    this.value = code.allocateLocal(TypeKind.LONG);
    code.aload(CORE_SLOT).getfield(Classes.CORE, "state", CD_long.arrayType()).astore(state);
    code.aload(OP_SLOT).getfield(OP, "next", CD_long).lstore(target);
    // The verifier cannot see that a local is only read on the paths that set it.
    for (Stmt stmt : all) {
      Expr.Local local =
          stmt instanceof Stmt.Set set
              ? set.local()
              : stmt instanceof Stmt.Load load ? load.local() : null;
      if (local != null && !locals.containsKey(local)) {
        locals.put(local, code.allocateLocal(kind(local.width())));
        constant(local.width(), 0);
        assign(local);
      }
    }
  }

  /**
   * A handler for any machine of the core's processor, or null if the behaviour is too long for
   * one.
   */
  public static @Nullable Handler generate(Behaviour behaviour, Core core) {
    var classes = new Classes("Form");
    try {
      return classes.define(
          Handler.class,
          MethodTypeDesc.of(CD_long, Classes.CORE, OP),
          code -> {
            var emitter = new HandlerEmitter(code, classes, core, Stmt.all(behaviour.body()));
            if (emitter.block(behaviour.body())) {
              emitter.leave();
            }
          });
    } catch (Classes.TooLong _) {
      return null;
    }
  }

  private void leave() {
    code.lload(target).lreturn();
  }

  /** Returns whether control reaches the block's end. */
  private boolean block(List<Stmt> block) {
    for (Stmt stmt : block) {
      if (!statement(stmt)) {
        return false;
      }
    }
    return true;
  }

  private boolean statement(Stmt stmt) {
    if (stmt instanceof Stmt.Write write) {
      write(write.register(), write.index(), write.value());
    } else if (stmt instanceof Stmt.Set set) {
      clean(set.value());
      assign(set.local());
    } else if (stmt instanceof Stmt.Cycles cycles) {
      code.aload(CORE_SLOT).dup().getfield(Classes.CORE, "cycles", CD_long);
      asLong(cycles.count());
      code.ladd().putfield(Classes.CORE, "cycles", CD_long);
    } else if (stmt instanceof Stmt.Load(var local, var memory, var address)) {
      access(memory, address, local.width());
      if (local.id() == Stmt.Load.DUMMY) {
        code.invokevirtual(Classes.SPACE, "touch", LOAD.changeReturnType(CD_void));
      } else {
        code.invokevirtual(Classes.SPACE, "load", LOAD);
        narrow(local.width());
        assign(local);
      }
    } else if (stmt instanceof Stmt.Store(var memory, var address, var stored)) {
      access(memory, address, stored.width());
      asLong(stored);
      code.invokevirtual(Classes.SPACE, "store", STORE);
    } else if (stmt instanceof Stmt.If branch) {
      return choose(branch);
    } else if (stmt instanceof Stmt.Jump jump) {
      jump(jump);
    } else if (stmt instanceof Stmt.Trap trap) {
      code.aload(CORE_SLOT).ldc(trap.name()).putfield(Classes.CORE, "trap", CD_String);
      attend(Core.TRAP);
      leave();
      return false;
    } else if (stmt == Stmt.Control.STOP) {
      leave();
      return false;
    } else {
      attend(Routine.attentionFor((Stmt.Control) stmt));
    }
    return true;
  }

  private boolean choose(Stmt.If branch) {
    Label otherwise = code.newLabel();
    Label end = code.newLabel();
    branch(branch.condition(), false, otherwise);
    boolean goesOn = block(branch.then());
    if (goesOn) {
      code.goto_(end);
    }
    code.labelBinding(otherwise);
    goesOn |= block(branch.otherwise());
    code.labelBinding(end);
    return goesOn;
  }

  private void assign(Expr.Local local) {
    code.storeLocal(kind(local.width()), Objects.requireNonNull(locals.get(local)));
  }

  private void access(Memory memory, Expr address, int width) {
    code.aload(CORE_SLOT).getfield(Classes.CORE, "spaces", Classes.SPACE.arrayType());
    code.loadConstant(memory.index()).aaload();
    asLong(address);
    code.loadConstant(width / memory.cellBits());
  }

  private void attend(int bits) {
    code.aload(CORE_SLOT).dup().getfield(Classes.CORE, "attention", CD_int).loadConstant(bits);
    // A negative number stands for the bits to keep.
    (bits < 0 ? code.iand() : code.ior()).putfield(Classes.CORE, "attention", CD_int);
  }

  private void jump(Stmt.Jump jump) {
    if (jump.delayed()) {
      code.aload(CORE_SLOT);
      asLong(jump.target());
      code.putfield(Classes.CORE, "delayedTarget", CD_long);
      code.aload(OP_SLOT).getfield(OP, "next", CD_long);
    } else {
      asLong(jump.target());
    }
    code.lstore(target);
    if (delays) {
      attend(jump.delayed() ? Core.DELAY : ~Core.DELAY);
    }
  }

  private void write(Register register, Expr at, Expr written) {
    Label done = code.newLabel();
    asLong(written);
    code.lstore(value);
    asInt(at);
    code.istore(index);
    if (register.count() < register.slots()) {
      code.iload(index).loadConstant(register.count()).if_icmpge(done);
    }
    for (int wired : register.hardwired().keySet()) {
      code.iload(index).loadConstant(wired).if_icmpeq(done);
    }
    code.iload(index).loadConstant(register.firstSlot()).iadd().istore(index);
    if (core.isSensitive(register)) {
      code.aload(state).iload(index).laload().lload(value).lcmp().ifeq(done);
      attend(Core.RECHECK);
    }
    code.aload(state).iload(index).lload(value).lastore().labelBinding(done);
  }

  @Override
  int temporary(int width) {
    return code.allocateLocal(kind(width));
  }

  @Override
  void leaf(Expr expr) {
    if (expr instanceof Expr.Local local) {
      code.loadLocal(kind(local.width()), Objects.requireNonNull(locals.get(local)));
      return;
    }
    if (expr instanceof Expr.Read read) {
      code.aload(state);
      asInt(read.index());
      code.loadConstant(read.register().firstSlot()).iadd().laload();
    } else if (expr instanceof Expr.Field field) {
      code.aload(OP_SLOT)
          .getfield(OP, "fields", CD_long.arrayType())
          .loadConstant(field.slot())
          .laload();
    } else {
      code.aload(OP_SLOT).getfield(OP, ((Expr.Address) expr).next() ? "next" : "address", CD_long);
    }
    narrow(expr.width());
  }
}
