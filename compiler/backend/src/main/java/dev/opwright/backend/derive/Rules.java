package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * All that is derived from a description. It is plain data, so that it can be stored.
 *
 * @param data the memory of variables and of the stack
 * @param computing values, stores, and jumps and calls to a computed address
 * @param links see {@link CarryLinks}
 * @param copies see {@link Copies}
 * @param codeAlignment the power of two that the address of every instruction is a multiple of
 * @param oddAddresses the first and the last at which no code may lie; none if there are none
 * @param quickest the fewest cycles that an instruction takes
 * @param state what the compiler has taken for granted of other state, as lines of an {@code abi}
 * @param advice what the {@code abi} could list to make more instructions count
 * @param reasons by instruction, why it is of no use if no pattern has it; none if it is no formula
 */
public record Rules(
    Abi abi,
    Memory data,
    List<Pattern> computing,
    List<Pattern> branches,
    List<Pattern> links,
    List<Pattern> copies,
    Control control,
    List<StackMove> stackMoves,
    int codeAlignment,
    boolean needsAlignment,
    List<Long> oddAddresses,
    int quickest,
    List<String> state,
    List<String> advice,
    Map<Integer, String> reasons) {
  /** Says that a description is of a kind that no rules can be derived for. */
  public static final class Unsuited extends RuntimeException {
    Unsuited(String lack) {
      super(lack, null, false, false);
    }

    public String lack() {
      return String.valueOf(getMessage());
    }
  }

  /**
   * @param progress is told of each stage
   * @throws Refusal if the {@code abi} section is wrong
   */
  public static Rules derive(Processor processor, Consumer<String> progress) {
    Description description = processor.description();
    progress.accept("reading the instructions");
    var readings = new Readings(processor);
    var survey = new Survey(description, readings);
    var proofs = new Proofs();
    var opcodes = new Opcodes(readings, survey, proofs);
    var computations = new Computations(survey, opcodes.all, readings.state.count(), proofs);
    progress.accept("proving what they compute");
    var computing = new ArrayList<Pattern>();
    computations.straight.forEach(it -> computing.addAll(computations.of(it)));
    computing.addAll(computations.truths());
    Roles roles = Roles.of(description.section("abi"), survey, readings, opcodes.all, proofs);
    if (roles.zero() == Abi.NONE
        && computing.stream().noneMatch(it -> it.tree().op() == Op.IMMEDIATE)) {
      computing.addAll(Copies.constantsFromAnything(computing));
    }
    computing.addAll(LiteralLoads.of(survey, opcodes.all, proofs));
    progress.accept("proving jumps and comparisons");
    var transfers = new Transfers(survey, readings, opcodes, computations, roles, proofs);
    Control control = transfers.control();
    computing.addAll(transfers.indirect);
    progress.accept("proving carry chains");
    var links = new ArrayList<>(CarryLinks.of(survey, computations, proofs));
    var copies =
        new ArrayList<>(survey.reloads ? Copies.of(survey, computations, proofs) : List.of());
    if (survey.reloads) {
      if (copies.stream().allMatch(it -> it.ports().stream().anyMatch(Port::isMemory))) {
        copies.addAll(Copies.byIdentity(computing, roles.zero()));
      }
      copies.addAll(Copies.byAdding(copies, computing, links));
      links.addAll(new BranchingLinks(computing, copies, control).after(links));
    }
    Abi abi = new Conventions(description, survey, roles, control, computing, links, copies).abi();
    BitSet odd = readings.oddAddresses;
    boolean needsAlignment =
        opcodes.all.stream().anyMatch(it -> mindsAlignment(it, survey, proofs))
            || readings.all().stream().anyMatch(it -> mayFault(it, survey))
            || description.section("emulator").number("data_alignment").orElse(1) > 1;
    var floats = new FloatUnit(description.section("abi"), survey, readings, opcodes, proofs, abi);
    floats.derive(needsAlignment);
    return new Rules(
        floats.abi(),
        survey.data,
        Stream.concat(best(computing, abi).stream(), floats.patterns().stream()).toList(),
        best(transfers.branches, abi),
        best(links, abi),
        best(copies, abi),
        control,
        StackMove.of(readings, opcodes, abi, survey.data, proofs),
        readings.alignment(),
        needsAlignment,
        odd.isEmpty() ? List.of() : List.of((long) odd.nextSetBit(0), odd.length() - 1L),
        readings.all().stream().mapToInt(it -> it.cost().cycles()).min().orElse(1),
        survey.asKeys(),
        opcodes.advice(),
        InstructionUses.reasons(
            readings, opcodes, List.of(computing, transfers.branches, links, copies)));
  }

  /** The patterns whose ports the convention can serve, but for those that another always beats. */
  private static List<Pattern> best(List<Pattern> patterns, Abi abi) {
    long free = Abi.maskOf(abi.homes()) | abi.scratch();
    long pinned =
        Abi.maskOf(abi.stack())
            | Abi.maskOf(abi.frame())
            | Abi.maskOf(List.of(abi.link(), abi.zero()));
    var kept = new LinkedHashMap<String, List<Pattern>>();
    var general = new HashSet<String>();
    for (Pattern pattern : patterns) {
      if (pattern.ports().stream()
          .allMatch(
              it -> it.isMemory() || abi.reloads() || (it.registers() & (free | pinned)) != 0)) {
        List<Pattern> rivals =
            kept.computeIfAbsent(
                ""
                    + pattern.tree()
                    + pattern.operands()
                    + pattern.flags()
                    + pattern.stride()
                    + pattern.condition(),
                _ -> new ArrayList<>());
        if (rivals.stream()
            .noneMatch(
                it ->
                    it.cost().isAtMost(pattern.cost())
                        && (it.clobbers() & ~pattern.clobbers()) == 0)) {
          rivals.add(pattern);
        }
        if (takesAll(pattern, free) && pattern.results().size() <= 1) {
          general.add(shape(pattern));
        }
      }
    }
    // The assembler picks a compressed form by itself, where the registers allow one.
    return kept.values().stream()
        .flatMap(List::stream)
        .filter(
            it ->
                abi.reloads()
                    || takesAll(it, free)
                    || !general.contains(shape(it))
                    || it.ports().stream().anyMatch(port -> (port.registers() & free) == 0))
        .toList();
  }

  private static String shape(Pattern pattern) {
    return "" + pattern.tree() + pattern.flags().carryIn() + pattern.stride();
  }

  private static boolean takesAll(Pattern pattern, long registers) {
    return pattern.ports().stream().allMatch(it -> (it.registers() & registers) == registers);
  }

  private static boolean mayFault(Reading reading, Survey survey) {
    return reading.effects().mayTrap()
        && reading.effects().accesses().stream().anyMatch(it -> isWide(it, survey))
        && (reading.effects().loads().isEmpty() || reading.effects().stores().isEmpty())
        && reading.effects().writes().keySet().stream().allMatch(Fields::isPort)
        && Fields.in(reading.effects().trapIf())
            .intersects(Fields.in(reading.effects().accesses().getFirst().address()));
  }

  private static boolean isWide(Effects.Access access, Survey survey) {
    return access.memory() == survey.data && access.value().width() > survey.data.cellBits();
  }

  /** Whether a wide access ignores the low bits of its address. */
  private static boolean mindsAlignment(Opcode opcode, Survey survey, Proofs proofs) {
    return opcode.effects().accesses().stream()
        .anyMatch(
            it ->
                isWide(it, survey)
                    && new FormulaTrees(
                                survey.bits, survey.data, new PatternBuilder(opcode, proofs))
                            .low(it.address())
                        instanceof Node address
                    && address.hasConstant(Op.AND)
                    && (address.right().value() & 1) == 0);
  }
}
