package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A processor as the compiler sees it: registers, memories and patterns. */
public final class Target {
  private final Description description;
  private final Abi abi;
  private final Memory data;
  private final Transfers transfers;
  private final Map<Op, List<Pattern>> computations = new EnumMap<>(Op.class);
  private final Map<Op, List<Pattern>> branches = new EnumMap<>(Op.class);
  private final long allocatable;
  private final boolean needsAlignment;
  private final List<String> advice;
  private final int codeAlignment;
  private final Proofs proofs = new Proofs();

  /** Takes a description with an {@code abi} section, whose mistakes are thrown. */
  public Target(Processor processor) {
    description = processor.description();
    Abi declared = AbiReader.read(description);
    var catalogue = new OpcodeTable(processor, declared);
    var sideEffects = new SideEffects(description, catalogue, proofs);
    List<Opcode> opcodes = sideEffects.allowed();
    advice = sideEffects.advice();
    codeAlignment = catalogue.alignment();
    abi = declared.keepingTemporaries(writable(catalogue.opcodes()));
    data = mostStoredTo(catalogue.opcodes(), description.code());
    var derived = new Computations(abi, data, opcodes, catalogue.fieldCount(), proofs);
    transfers = new Transfers(abi, data, catalogue, opcodes, derived, proofs);
    var all = new ArrayList<>(transfers.indirect());
    for (Opcode opcode : opcodes) {
      all.addAll(opcode.effects().goesStraightOn() ? derived.of(opcode) : List.of());
    }
    all.stream().filter(this::isUsable).forEach(pattern -> file(pattern, computations));
    if (abi.zero() == Abi.NONE && computing(Op.CONSTANT).isEmpty()) {
      ZeroIdioms.fromAnything(all).stream()
          .filter(this::isUsable)
          .forEach(it -> file(it, computations));
    }
    transfers.branches().stream().filter(this::isUsable).forEach(it -> file(it, branches));
    boolean linkIsGeneral =
        abi.link() != Abi.NONE
            && Stream.concat(all.stream(), transfers.branches().stream())
                .flatMapToLong(Pattern::registerSets)
                .filter(set -> (set & abi.general()) == abi.general())
                .allMatch(set -> Abi.holds(set, abi.link()));
    allocatable = abi.general() | (linkIsGeneral ? 1L << abi.link() : 0);
    needsAlignment = catalogue.opcodes().stream().anyMatch(this::mindsAlignment);
  }

  /** A file's element that no instruction writes stands for something else, such as zero. */
  private static long writable(List<Opcode> opcodes) {
    return opcodes.stream()
        .flatMapToLong(it -> it.effects().results().stream().mapToLong(it::members))
        .reduce(0, (a, b) -> a | b);
  }

  private static Memory mostStoredTo(List<Opcode> opcodes, Memory otherwise) {
    var counts = new TreeMap<Memory, Integer>(Comparator.comparingInt(Memory::index));
    for (Opcode opcode : opcodes) {
      if (opcode.effects().store() instanceof Effects.Access store && !store.memory().ports()) {
        counts.merge(store.memory(), 1, Integer::sum);
      }
    }
    return counts.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(otherwise);
  }

  /** An operand that takes only some of the general registers would constrain the allocator. */
  private boolean isUsable(Pattern pattern) {
    long special = ~abi.general() & ~(abi.zero() == Abi.NONE ? 0 : 1L << abi.zero());
    return pattern
        .registerSets()
        .allMatch(set -> (set & abi.general()) == abi.general() || (set & special) != 0);
  }

  /** Whether a wide access traps on some addresses, or ignores their low bits. */
  private boolean mindsAlignment(Opcode opcode) {
    return opcode.effects().access() instanceof Effects.Access access
        && access.memory() == data
        && access.value().width() > data.cellBits()
        && (opcode.effects().mayTrap()
            || new FormulaTrees(abi.bits(), new PatternBuilder(opcode, proofs), null)
                        .low(access.address())
                    instanceof Node address
                && address.hasConstant(Op.AND)
                && (address.right().value() & 1) == 0);
  }

  private static void file(Pattern pattern, Map<Op, List<Pattern>> byRoot) {
    Op root = pattern.tree().op();
    for (Op op : root == Op.IMMEDIATE ? List.of(Op.CONSTANT, Op.SYMBOL) : List.of(root)) {
      byRoot.computeIfAbsent(op, _ -> new ArrayList<>()).add(pattern);
    }
  }

  public Description description() {
    return description;
  }

  /** What the {@code abi} could list to make more instructions count, each as a sentence. */
  public List<String> advice() {
    return advice;
  }

  public Proofs proofs() {
    return proofs;
  }

  public Abi abi() {
    return abi;
  }

  public int bits() {
    return abi.bits();
  }

  /** The memory of variables and of the stack. */
  public Memory data() {
    return data;
  }

  /**
   * Pointers count bytes. Where addresses count wider cells, a pointer is an address moved up by
   * this many bits.
   */
  public int cellShift() {
    return Integer.numberOfTrailingZeros(data.cellBytes());
  }

  /** Whether code and data lie in one memory, so that an image holds both. */
  public boolean sharesMemory() {
    return data.equals(description.code());
  }

  /** The power of two that the address of every instruction must be a multiple of. */
  public int codeAlignment() {
    return codeAlignment;
  }

  public boolean needsAlignment() {
    return needsAlignment || cellShift() > 0;
  }

  public Transfers transfers() {
    return transfers;
  }

  /** The patterns that are no branches, by their root. */
  public List<Pattern> computing(Op root) {
    return computations.getOrDefault(root, List.of());
  }

  public List<Pattern> branching(Op comparison) {
    return branches.getOrDefault(comparison, List.of());
  }

  /** The registers that may hold any value. */
  public long allocatable() {
    return allocatable;
  }

  /** The bytes at the stack pointer that a call may overwrite, in whole words. */
  public long stackBias() {
    return Bits.alignUp(transfers.overwritten() << cellShift(), abi.bytes());
  }

  /** The address, in cells, that lies so many bytes above a register's. */
  public Node above(int register, long bytes) {
    Node base = Node.register(register);
    return bytes == 0 ? base : Node.of(Op.ADD, base, Bits.extend(bytes >> cellShift(), bits()));
  }
}
