package dev.opwright.isa.behaviour;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.isa.RandomExprs;
import dev.opwright.isa.logic.Prover;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class SymbolicExecutorTest {
  private static final Register X =
      new Register("x", 8, 3, true, 0, Map.of(0, 7L), Register.Kind.VISIBLE);
  private static final Memory MEMORY = new Memory("m", 0, 8, 8, ByteOrder.LITTLE_ENDIAN, false);
  private static final Expr D = new Expr.Field(0, 2);
  private static final Expr S = new Expr.Field(1, 2);
  private static final Expr.Local T = new Expr.Local(0, 8);

  /** Records what is done to it. */
  private static final class Machine extends Evaluator {
    final long[] x;
    final List<String> accesses = new ArrayList<>();
    final TreeSet<String> asked = new TreeSet<>();
    String jump = "";
    long cycles;

    Machine(long[] fields, long[] x) {
      super(fields, 0, 0);
      this.x = x.clone();
    }

    @Override
    protected long read(Register register, int index) {
      return x[index];
    }

    @Override
    protected void write(Register register, int index, long value) {
      x[index] = value;
    }

    @Override
    protected long load(Memory memory, long at, int cells) {
      accesses.add("load " + at);
      return 0x5A;
    }

    @Override
    protected void store(Memory memory, long at, int cells, long value) {
      accesses.add("store " + at + " " + value);
    }

    @Override
    protected void jump(long target, boolean delayed) {
      jump = target + " " + delayed;
    }

    @Override
    protected void cycles(long count) {
      cycles += count;
    }

    @Override
    protected void trap(String name) {
      asked.add(name);
    }

    @Override
    protected void control(Stmt.Control control) {
      asked.add(control.name());
    }

    @Override
    public String toString() {
      return Arrays.toString(x) + accesses + asked + jump + " " + cycles;
    }
  }

  @Test
  void agreesWithTheEvaluator() {
    int first = Integer.getInteger("seed", 0);
    for (int seed = first; seed < first + Integer.getInteger("seeds", 1500); seed++) {
      var random = new Random(seed);
      var exprs = new RandomExprs(random, List.of(T, x(D), x(S), x(Exprs.constant(2, 1)), D, S));
      var body = new ArrayList<Stmt>(List.of(new Stmt.Set(T, x(S))));
      body.addAll(block(exprs, 5, 2));
      var executor =
          new SymbolicExecutor(1 << 20) {
            @Override
            protected Expr loaded(int width) {
              return Exprs.constant(width, 0x5A);
            }
          };
      SymbolicExecutor.Outcome outcome = executor.run(body);
      for (int fields = 0; fields < 16; fields++) {
        long[] x = {7, random.nextInt(256), random.nextInt(256), 0};
        var direct = new Machine(new long[] {fields & 3, fields >> 2}, x);
        var replayed = new Machine(direct.fields, x);
        var start = new Machine(direct.fields, x);
        direct.run(new Behaviour(body, 1), 0);
        int ends = outcome.normal() != null && replay(outcome.normal(), start, replayed) ? 1 : 0;
        for (var trap : outcome.traps().entrySet()) {
          if (replay(trap.getValue(), start, replayed)) {
            replayed.trap(trap.getKey());
            ends++;
          }
        }
        assertEquals(1, ends, "seed " + seed);
        assertEquals(direct.toString(), replayed.toString(), "seed " + seed);
      }
    }
  }

  private static boolean replay(SymbolicState state, Machine start, Machine to) {
    if (start.value(state.when()) == 0) {
      return false;
    }
    for (Stmt.Write write : state.writes()) {
      int index = (int) start.value(write.index());
      to.x[index] = index == 1 || index == 2 ? start.value(write.value()) : to.x[index];
    }
    for (SymbolicState.Access access : state.accesses()) {
      if (start.value(access.when()) != 0 && access.store()) {
        to.store(MEMORY, start.value(access.address()), 1, start.value(access.value()));
      } else if (start.value(access.when()) != 0) {
        to.load(MEMORY, start.value(access.address()), 1);
      }
    }
    if (state.jump() instanceof SymbolicState.Jump jump && start.value(jump.when()) != 0) {
      to.jump(start.value(jump.target()), start.value(jump.delayed()) != 0);
    }
    if (start.value(state.asks(Stmt.Control.SKIP)) != 0) {
      to.control(Stmt.Control.SKIP);
    }
    to.cycles(start.value(state.cycles()));
    return true;
  }

  private static List<Stmt> block(RandomExprs exprs, int length, int depth) {
    Random random = exprs.random();
    var block = new ArrayList<Stmt>();
    for (int count = random.nextInt(length + 1); count > 0; count--) {
      Expr value = exprs.next(8, 1);
      block.add(
          switch (random.nextInt(depth > 0 ? 14 : 10)) {
            case 0 -> new Stmt.Set(T, value);
            case 1, 2 -> new Stmt.Write(X, random.nextBoolean() ? D : S, value);
            case 3 -> new Stmt.Write(X, exprs.next(2, 0), value);
            case 4 -> new Stmt.Load(T, MEMORY, value);
            case 5 -> new Stmt.Store(MEMORY, exprs.next(8, 0), value);
            case 6 -> new Stmt.Jump(value, random.nextBoolean());
            case 7 -> new Stmt.Cycles(value);
            case 8 -> random.nextBoolean() ? Stmt.Control.SKIP : Stmt.Control.STOP;
            case 9 -> new Stmt.Trap(random.nextBoolean() ? "a" : "b");
            default ->
                new Stmt.If(
                    exprs.next(1, 1), block(exprs, 2, depth - 1), block(exprs, 2, depth - 1));
          });
    }
    return block;
  }

  private static Expr x(Expr index) {
    return new Expr.Read(X, index);
  }

  @Test
  void theProverSeesThatASwapByXorFailsOnOneRegister() {
    Expr both = Exprs.binary(BinaryOp.XOR, x(D), x(S));
    SymbolicState end =
        new SymbolicExecutor(10_000)
            .run(
                List.of(
                    new Stmt.Write(X, D, both),
                    new Stmt.Write(X, S, both),
                    new Stmt.Write(X, D, both)))
            .normal();
    Expr one = Exprs.constant(2, 1);
    Expr inRange = Exprs.and(Exprs.equal(D, one), Exprs.equal(S, Exprs.constant(2, 2)));
    assertTrue(Prover.equal(end.value(x(D)), x(S), inRange));
    assertFalse(Prover.equal(end.value(x(D)), x(S), Exprs.equal(D, one)));
    assertTrue(Prover.equal(x(D), x(S), Exprs.equal(D, S)));
    assertTrue(Prover.equal(x(D), Exprs.constant(8, 7), Exprs.equal(D, Exprs.constant(2, 0))));
  }

  @Test
  void refusesAFormulaThatDoublesAtEachStep() {
    var body = new ArrayList<Stmt>();
    for (int step = 0; step < 100; step++) {
      body.add(new Stmt.Write(X, D, Exprs.binary(BinaryOp.MUL, x(D), x(D))));
    }
    assertThrows(SymbolicExecutor.TooLarge.class, () -> new SymbolicExecutor(4000).run(body));
  }
}
