package dev.opwright.isa.behaviour;

import dev.opwright.isa.behaviour.Expr.Local;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The code of an instruction, or of something that yields a value or a place. It may hold {@link
 * Stmt.Use} for the operands that are not bound yet.
 *
 * @param prepare runs once, first; for an instruction it is all there is
 * @param read leaves the value in local 0
 * @param write takes the value from local 0; null if it cannot be assigned
 * @param limbs for a value of over 64 bits, the code that takes each limb through local 0. {@code
 *     read} then carries nothing but comes before theirs, and {@code write} after.
 */
public record Meaning(
    List<Stmt> prepare, List<Stmt> read, @Nullable List<Stmt> write, int locals, List<Limb> limbs) {
  /** The code of one limb. */
  public record Limb(List<Stmt> read, List<Stmt> write) {}

  public Meaning(List<Stmt> prepare, List<Stmt> read, @Nullable List<Stmt> write, int locals) {
    this(prepare, read, write, locals, List.of());
  }

  /** One limb of a wide value, as a place of its own. */
  public Meaning limb(int index) {
    var reading = new ArrayList<>(read);
    var writing = new ArrayList<>(read);
    reading.addAll(limbs.get(index).read);
    writing.addAll(limbs.get(index).write);
    writing.addAll(write == null ? List.of() : write);
    return new Meaning(prepare, reading, write == null ? null : writing, locals);
  }

  public static Meaning of(List<Stmt> body, int locals) {
    return new Meaning(body, List.of(), null, locals);
  }

  /** What running it does; a value, if there is one, ends up in local 0. */
  public Behaviour reading() {
    return behaviour(read);
  }

  /** What assigning local 0 to it does, if it can be assigned. */
  public @Nullable Behaviour writing() {
    return write == null ? null : behaviour(write);
  }

  private Behaviour behaviour(List<Stmt> access) {
    var body = new ArrayList<>(prepare);
    body.addAll(access);
    return Simplifier.simplify(new Behaviour(body, locals), UnaryOperator.identity());
  }

  /** Changes the slots that uses name, and replaces fields. */
  public Meaning withSlots(IntUnaryOperator slots, UnaryOperator<Expr> fields) {
    return flatMap(stmt -> List.of(moved(stmt, slots, fields, 0)), locals);
  }

  /**
   * Replaces each use of a slot with the code of {@code operand}. Uses within that code stay as
   * they are.
   */
  public Meaning bind(int slot, Meaning operand) {
    int base = locals;
    Meaning inner =
        operand.flatMap(
            stmt -> List.of(moved(stmt, IntUnaryOperator.identity(), leaf -> leaf, base)), 0);
    return flatMap(
        stmt ->
            stmt instanceof Stmt.Use use && use.slot() == slot
                ? inner.expand(use, new Local(base, use.value().width()))
                : List.of(stmt),
        base + operand.locals);
  }

  private List<Stmt> expand(Stmt.Use use, Local carrier) {
    boolean whole = use.limb() == Stmt.Use.WHOLE;
    boolean carries = limbs.isEmpty() || !whole;
    var code = new ArrayList<Stmt>();
    switch (use.phase()) {
      case PREPARE -> code.addAll(prepare);
      case READ -> {
        code.addAll(whole ? read : limbs.get(use.limb()).read);
        if (carries) {
          code.add(new Stmt.Set(use.value(), carrier));
        }
      }
      case WRITE -> {
        if (carries) {
          code.add(new Stmt.Set(carrier, use.value()));
        }
        code.addAll(
            write == null
                ? List.of(new Stmt.Trap("illegal"))
                : whole ? write : limbs.get(use.limb()).write);
      }
    }
    return code;
  }

  private static Stmt moved(
      Stmt stmt, IntUnaryOperator slots, UnaryOperator<Expr> fields, int base) {
    UnaryOperator<Expr> leaves =
        leaf ->
            leaf instanceof Local local
                ? moved(local, base)
                : leaf instanceof Expr.Field ? fields.apply(leaf) : leaf;
    return switch (stmt.mapInputs(input -> Formulas.substitute(input, leaves))) {
      case Stmt.Set(var local, var value) -> new Stmt.Set(moved(local, base), value);
      case Stmt.Load(var local, var memory, var address) ->
          new Stmt.Load(moved(local, base), memory, address);
      case Stmt.Use(int slot, var phase, var value, int limb) ->
          new Stmt.Use(slots.applyAsInt(slot), phase, moved(value, base), limb);
      case Stmt other -> other;
    };
  }

  private static Local moved(Local local, int base) {
    return base == 0 ? local : new Local(local.id() + base, local.width());
  }

  private Meaning flatMap(Function<Stmt, List<Stmt>> change, int newLocals) {
    var changed = new ArrayList<Limb>(limbs.size());
    for (Limb limb : limbs) {
      changed.add(new Limb(Stmt.flatMap(limb.read, change), Stmt.flatMap(limb.write, change)));
    }
    return new Meaning(
        Stmt.flatMap(prepare, change),
        Stmt.flatMap(read, change),
        write == null ? null : Stmt.flatMap(write, change),
        newLocals,
        changed);
  }
}
