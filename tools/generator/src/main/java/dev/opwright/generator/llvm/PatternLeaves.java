package dev.opwright.generator.llvm;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Port;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.inverse.Access;
import dev.opwright.isa.inverse.Inverse;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The register classes and constants that selection patterns need, beyond those of operands. */
final class PatternLeaves {
  /** A constant of a DAG that an operand takes in another form, or only under a condition. */
  record Constant(LlvmOperand operand, Codec value, Expr condition) {}

  /**
   * How a constant is written.
   *
   * @param transform turns it into the operand's value; null if it is that already
   */
  record Match(String leaf, @Nullable String transform) {}

  private final LlvmTarget target;
  private final Abi abi;

  /** Those that an allocator may choose. */
  private final Set<String> allocatable = new HashSet<>();

  private final Map<List<String>, String> classes = new LinkedHashMap<>();
  private final Map<List<Object>, Integer> indices = new HashMap<>();
  private final List<Constant> constants = new ArrayList<>();

  PatternLeaves(LlvmTarget target, Abi abi) {
    this.target = target;
    this.abi = abi;
    for (int unit = 0; unit < abi.units().size(); unit++) {
      if (abi.homes().contains(unit)
          || abi.floats().homes().contains(unit)
          || unit == abi.link()
          || unit < Long.SIZE && (abi.scratch() >>> unit & 1) != 0) {
        if (nameOf(unit) instanceof String name) {
          allocatable.add(name);
        }
      }
    }
  }

  List<Constant> constants() {
    return constants;
  }

  /** Null unless the unit is a whole register. */
  @Nullable String nameOf(int unit) {
    return target.registers().nameOf(abi, unit);
  }

  /** The registers that an allocator may choose for a port. */
  List<String> members(Port port) {
    return Arrays.stream(port.choices())
        .mapToObj(this::nameOf)
        .filter(allocatable::contains)
        .map(Objects::requireNonNull)
        .distinct()
        .toList();
  }

  /** An operand's own class, if the port takes all of that; otherwise a narrower one. */
  String classOf(Port port, @Nullable LlvmOperand operand) {
    NoCounterpart.unless(!port.isMemory(), "it keeps a value in memory");
    NoCounterpart.unless(
        port.part() == 0 && Arrays.stream(port.choices()).allMatch(it -> nameOf(it) != null),
        "it takes a pair of registers, or part of one");
    List<String> members = members(port);
    NoCounterpart.unless(!members.isEmpty(), "it needs a reserved register");
    if (operand != null
        && operand.registers().values().stream()
            .map(target.registers()::nameOf)
            .allMatch(it -> members.contains(it) || !allocatable.contains(it))) {
      return operand.registerClass();
    }
    NoCounterpart.unless(!isFloat(port), "it takes only some of the float registers");
    return classes.computeIfAbsent(members, _ -> "PatternClass" + classes.size());
  }

  boolean isFloat(Port port) {
    return Arrays.stream(port.choices()).anyMatch(abi.floats().homes()::contains);
  }

  Match constant(LlvmOperand operand, Access proved) {
    int bits = abi.bits();
    NoCounterpart.unless(
        !operand.isRegister()
            && !operand.isTarget()
            && proved.width() == operand.operand().width()
            && proved.function().width() == bits,
        "its constant is not one word");
    Codec held = operand.held();
    Type type = held.type();
    Expr legal = operand.operand().condition();
    // A DAG extends every constant by its sign.
    boolean signFits =
        type.isSigned() || type.width() < bits || bits >= target.description().code().addressBits();
    if (signFits
        && type.width() <= bits
        && Claims.equal(
            Exprs.resize(held.decode(), bits, type.isSigned()), proved.function(), legal)
        && Claims.equal(proved.condition(), Exprs.TRUE, legal)) {
      return new Match(operand.record(), null);
    }
    var inverse = new Inverse(proved, Type.signed(bits), null);
    NoCounterpart.unless(inverse.method() != Inverse.Method.SAT, "its constant needs the solver");
    int index =
        indices.computeIfAbsent(
            List.of(operand.name(), proved.function(), proved.condition()), _ -> constants.size());
    if (index == constants.size()) {
      var value = new Codec(proved.function(), Type.signed(bits), inverse);
      constants.add(new Constant(operand, value, proved.condition()));
    }
    return new Match("PatternConstant" + index, "PatternOperand" + index);
  }

  String tableGen() {
    var out = new StringBuilder();
    classes.forEach(
        (members, name) ->
            out.append(Registers.registerClass(target, name, abi.bits(), List.of(), members)));
    for (int index = 0; index < constants.size(); index++) {
      out.append(
          """
          def PatternConstant%1$s : ImmLeaf<i%3$s, [{
            return %2$s::PatternConstants[%1$s].toImm(Imm).has_value();
          }]>;
          def PatternOperand%1$s : SDNodeXForm<imm, [{
            return CurDAG->getTargetConstant(*%2$s::PatternConstants[%1$s].toImm(N->getSExtValue()),
                                             SDLoc(N), MVT::i%3$s);
          }]>;
          """
              .formatted(index, target.name(), abi.bits()));
    }
    return out.toString();
  }
}
