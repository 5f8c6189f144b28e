package dev.opwright.isa;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Limbs;
import dev.opwright.isa.behaviour.Meaning;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.model.Written;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The names by which people refer to a processor's state: registers, views, a file's name with an
 * index, and whatever the operands call an element. The counter is not among them.
 */
public final class StateNames {
  private final Map<String, Place> places = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<Integer, String> preferred = new HashMap<>();
  private final List<Register> registers;

  StateNames(Description description) {
    registers = description.state().registers();
    description.state().views().forEach(view -> places.put(view.name(), view));
    for (Register register : description.state().registers()) {
      for (int index = 0; index < register.count(); index++) {
        if (register.isFirstLimb()) {
          add(plainName(register, index), limbsOf(register), index);
        }
        if (register.limb() != null) {
          add(register.name() + (register.isFile() ? index : ""), List.of(register), index);
        }
      }
    }
    for (Operand operand : description.instructions().operands()) {
      for (Written way : operand.written()) {
        if (way instanceof Written.Names names && operand.value() == null) {
          names.byBits().forEach((bits, name) -> addIfElement(name, operand, bits));
        }
      }
    }
  }

  private static String plainName(Register register, int index) {
    return register.isFile() ? register.declaredName() + index : register.declaredName();
  }

  private void addIfElement(String name, Operand operand, long bits) {
    // Unfolded, so that a hardwired element is still seen as an element.
    Meaning meaning = operand.meaning();
    List<Stmt> body = (meaning.limbs().isEmpty() ? meaning : meaning.limb(0)).reading().body();
    if (body.size() == 1
        && body.getFirst() instanceof Stmt.Set(_, Expr.Read(var register, var at))
        && register.isFirstLimb()
        && register.declaredWidth() == operand.valueType().width()) {
      Expr index = Formulas.withField(at, Exprs.constant(operand.width(), bits));
      if (index instanceof Expr.Const(_, long value) && value < register.count()) {
        add(name, limbsOf(register), (int) value);
        preferred.putIfAbsent(register.firstSlot() + (int) value, name);
      }
    }
  }

  private void add(String name, List<Register> parts, int index) {
    Register register = parts.getFirst();
    Expr at = Exprs.constant(register.indexBits(), index);
    var limbs = new ArrayList<Meaning.Limb>(1);
    for (Register limb : parts) {
      var value = new Expr.Local(0, limb.width());
      limbs.add(
          new Meaning.Limb(
              List.of(new Stmt.Set(value, Exprs.read(limb, at))),
              List.of(new Stmt.Write(limb, at, value))));
    }
    Meaning meaning =
        limbs.size() == 1
            ? new Meaning(List.of(), limbs.getFirst().read(), limbs.getFirst().write(), 1)
            : new Meaning(List.of(), List.of(), List.of(), 1, limbs);
    places.putIfAbsent(
        name,
        new Place(name, parts.size() == 1 ? register.width() : register.declaredWidth(), meaning));
  }

  /** The limbs of the register that this is part of, the lowest first. */
  public List<Register> limbsOf(Register register) {
    if (!(register.limb() instanceof Register.Limb limb)) {
      return List.of(register);
    }
    int first = registers.indexOf(register) - limb.index();
    return registers.subList(first, first + Limbs.count(limb.wholeWidth()));
  }

  /** The place of a name, in any letter case. */
  public @Nullable Place find(String name) {
    return places.get(name);
  }

  public Set<String> all() {
    return Collections.unmodifiableSet(places.keySet());
  }

  /** What assembly calls a register or an element of a file. */
  public String nameOf(Register register, int index) {
    return preferred.getOrDefault(
        limbsOf(register).getFirst().firstSlot() + index, plainName(register, index));
  }
}
