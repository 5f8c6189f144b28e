package dev.opwright.backend.derive;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.FloatOperation;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.model.Section;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the instructions that work on floats, and the registers that they keep them in: a file of
 * their own, or else the general ones. Such an instruction may change the unit's status. The state
 * that its traps and its rounding depend on is taken to be as a reset leaves it, or as {@code
 * float_assumes} says.
 */
final class FloatUnit {
  private static final List<String> KEYS =
      List.of("float_arguments", "float_results", "float_saved");

  private final Section section;
  private final Survey survey;
  private final Readings readings;
  private final Opcodes opcodes;
  private final Proofs proofs;
  private Abi abi;
  private List<Pattern> patterns = List.of();

  FloatUnit(
      Section section, Survey survey, Readings readings, Opcodes opcodes, Proofs proofs, Abi abi) {
    this.section = section;
    this.survey = survey;
    this.readings = readings;
    this.opcodes = opcodes;
    this.proofs = proofs;
    this.abi = abi;
  }

  /** The convention, with the float registers. */
  Abi abi() {
    return abi;
  }

  List<Pattern> patterns() {
    return patterns;
  }

  void derive(boolean needsAlignment) {
    List<Reading> arithmetic =
        readings.all().stream().filter(it -> !callsOf(it).isEmpty()).toList();
    if (!arithmetic.isEmpty() && !abi.reloads() && survey.data.cellBits() == 8) {
      derive(arithmetic, needsAlignment);
    }
    for (String key : KEYS) {
      if (!section.facts(key).isEmpty() && abi.floats().homes().isEmpty()) {
        throw AbiKeys.refusal(
            section,
            key,
            "`"
                + key
                + "` needs float registers of 32 or 64 bits, which instructions load, store,"
                + " copy and compute in, on a stack that is aligned for them");
      }
    }
  }

  private void derive(List<Reading> arithmetic, boolean needsAlignment) {
    List<Unit> file = fileOf(arithmetic);
    var units = new ArrayList<>(abi.units());
    file.stream()
        .filter(it -> !abi.units().contains(it))
        .limit(Math.max(0, Long.SIZE - units.size()))
        .forEach(units::add);
    List<Integer> members = file.stream().map(units::indexOf).filter(it -> it >= 0).toList();
    var context = PortMapping.Context.of(survey, readings.state, proofs);
    members.forEach(it -> context.numbers().put(units.get(it), it));
    Map<Integer, Long> settled = settled(arithmetic, context);
    Set<Integer> status = status(arithmetic, context);
    var usable = new ArrayList<Opcode>();
    for (Reading reading : readings.all()) {
      boolean computes = !callsOf(reading).isEmpty();
      if (reading.effects().goesStraightOn()
          && (computes
              ? !reading.isDiagonal()
              : reading.chosen().stream().anyMatch(it -> isAmong(it, file)))
          && opcodes.of(with(reading, settled), status, context) instanceof Opcode opcode
          && !opcode.effects().mayTrap()) {
        usable.add(opcode);
      }
    }
    var found = new FloatPatterns(survey, proofs, Abi.maskOf(members), Abi.maskOf(abi.homes()));
    List<Integer> sizes = found.derive(usable, file.isEmpty() ? 0 : file.getFirst().width());
    if (!file.isEmpty()
        && (sizes.isEmpty() || needsAlignment && sizes.getLast() > 8 * abi.alignment())) {
      return;
    }
    patterns = found.patterns();
    patterns.forEach(it -> it.steps().forEach(step -> opcodes.reasons.remove(step.instruction())));
    if (!file.isEmpty()) {
      abi = abi.with(List.copyOf(units), roles(sizes, members, units));
    }
  }

  private static List<Expr.Call> callsOf(Reading reading) {
    return reading.effects().writes().values().stream()
        .flatMap(it -> FloatPatterns.callsIn(it).stream())
        .toList();
  }

  private static boolean isAmong(Reading.Chosen operand, List<Unit> file) {
    return !operand.choices().isEmpty() && file.containsAll(operand.choices().getLast().pieces());
  }

  /** The elements of the float registers, those with a role first; none if floats lie in words. */
  private List<Unit> fileOf(List<Reading> arithmetic) {
    Set<Register> general =
        abi.homes().stream()
            .map(it -> abi.units().get(it).element().register())
            .collect(Collectors.toSet());
    return arithmetic.stream()
        .flatMap(it -> it.chosen().stream())
        .filter(it -> it.choices().stream().allMatch(choice -> choice.pieces().size() == 1))
        .map(it -> it.choices().stream().map(choice -> choice.pieces().getFirst()).toList())
        .filter(it -> !it.isEmpty() && !general.contains(it.getFirst().element().register()))
        .findFirst()
        .orElse(List.of())
        .stream()
        .filter(
            it ->
                survey.wired(it) == null
                    && !survey.reserved.containsKey(readings.state.fieldOf(it.element())))
        .sorted(
            Comparator.comparing(
                it ->
                    !listed("float_arguments").contains(it)
                        && !listed("float_results").contains(it)))
        .toList();
  }

  private List<Unit> listed(String key) {
    return section.places(key).stream()
        .flatMap(it -> AbiKeys.pieces(section, key, it).stream())
        .toList();
  }

  private Abi.Floats roles(List<Integer> sizes, List<Integer> members, List<Unit> units) {
    List<List<Integer>> roles =
        KEYS.stream().map(key -> listed(key).stream().map(units::indexOf).toList()).toList();
    List<Integer> saved = roles.getLast().stream().filter(members::contains).toList();
    for (int key = 0; key < 2; key++) {
      if (!members.containsAll(roles.get(key)) || !Collections.disjoint(roles.get(key), saved)) {
        throw AbiKeys.refusal(
            section,
            KEYS.get(key),
            "`" + KEYS.get(key) + "` takes float registers that are neither saved nor reserved");
      }
    }
    // Those that cost nothing to use come first.
    List<Integer> homes =
        Stream.concat(roles.getFirst().reversed().stream(), members.stream())
            .distinct()
            .sorted(Comparator.comparing(saved::contains))
            .toList();
    return new Abi.Floats(sizes, homes, roles.get(0), roles.get(1), saved);
  }

  /** By field, the value of the state that decides whether the unit traps and how it rounds. */
  private Map<Integer, Long> settled(List<Reading> arithmetic, PortMapping.Context context) {
    var fields = new BitSet();
    for (Reading reading : arithmetic) {
      Fields.collect(reading.effects().trapIf(), fields);
      for (Expr.Call call : callsOf(reading)) {
        if (((FloatOperation) call.primitive()).kind().rounds()) {
          Fields.collect(call.operands().getLast(), fields);
        }
      }
    }
    var settled = new HashMap<Integer, Long>();
    for (int field : fields.stream().filter(it -> isOther(it, context)).toArray()) {
      Expr.Read element = readings.state.element(field);
      settled.put(field, survey.atReset(new Unit(element, 0, element.width())));
    }
    List<Section.Fact> facts = section.facts("float_assumes");
    for (int at = 0; at + 1 < facts.size(); at += 2) {
      if (facts.get(at) instanceof Section.Fact.State(Place place)
          && facts.get(at + 1) instanceof Section.Fact.Number(long value)) {
        for (Unit piece : AbiKeys.pieces(section, "float_assumes", place)) {
          settled.computeIfPresent(
              readings.state.fieldOf(piece.element()),
              (_, old) -> old & ~piece.mask() | value << piece.low() & piece.mask());
        }
      }
    }
    return settled;
  }

  /** Whether a field is state of which compiled code keeps no track. */
  private boolean isOther(int field, PortMapping.Context context) {
    return field >= Fields.STATE
        && !readings.state.isAny(field)
        && !context.within().containsKey(field);
  }

  /** Where arithmetic notes its exceptions, or merely that it has run. */
  private Set<Integer> status(List<Reading> arithmetic, PortMapping.Context context) {
    var status = new HashSet<Integer>();
    for (Reading reading : arithmetic) {
      reading
          .effects()
          .writes()
          .forEach(
              (field, value) -> {
                if (isOther(field, context)
                    && (value instanceof Expr.Const
                            && readings.state.element(field).register().kind()
                                == Register.Kind.HIDDEN
                        || Formulas.contains(
                            value,
                            it ->
                                it instanceof Expr.Call call
                                    && call.primitive() instanceof FloatOperation operation
                                    && operation.part() == FloatOperation.Part.FLAGS))) {
                  status.add(field);
                }
              });
    }
    return status;
  }

  private static Reading with(Reading it, Map<Integer, Long> settled) {
    Effects effects =
        it.effects()
            .map(
                leaf ->
                    leaf instanceof Expr.Field(int field, int width)
                            && settled.get(field) instanceof Long value
                        ? Exprs.constant(width, value)
                        : leaf);
    return new Reading(
        it.instruction(),
        it.variant(),
        it.body(),
        it.cost(),
        it.cells(),
        effects,
        it.chosen(),
        it.usual(),
        it.conditions(),
        it.twins(),
        it.isDiagonal());
  }
}
