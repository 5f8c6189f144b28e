package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A processor as the compiler sees it: its rules, filed for matching, and what code costs. */
public final class Target {
  /** What the quickest instruction's time costs, where speed comes first. */
  private static final int CYCLE_COST = 16;

  /** Where memory is small, a byte costs this much even so. */
  private static final int DEAR_BYTE = 3;

  private final Processor processor;
  private final Description description;
  private final Rules rules;
  private final boolean forSize;
  private final int cycleCost;
  private final int byteCost;
  private final int unitCost;
  private final Map<Op, List<Pattern>> computations = new EnumMap<>(Op.class);
  private final Map<Op, List<Pattern>> branches = new EnumMap<>(Op.class);
  private final Map<Op, List<Pattern>> links = new EnumMap<>(Op.class);
  private final Map<Pattern, Pattern> opposites = new IdentityHashMap<>();
  private final Map<Integer, Pattern> onFlags = new HashMap<>();
  private final long allocatable;
  private final long floats;
  private final Proofs proofs = new Proofs();

  /** With {@code forSize}, bytes count for more than cycles. */
  public Target(Processor processor, Rules rules, boolean forSize) {
    this.processor = processor;
    this.description = processor.description();
    this.rules = rules;
    this.forSize = forSize;
    cycleCost = Math.max(1, (forSize ? DEAR_BYTE : CYCLE_COST) / rules.quickest());
    byteCost =
        forSize
            ? CYCLE_COST / Math.max(1, rules.codeAlignment())
            : rules.abi().pointerBits() == 16 ? DEAR_BYTE : 1;
    unitCost =
        rules.quickest() * cycleCost
            + byteCost * rules.codeAlignment() * description.code().cellBytes();
    allocatable = Abi.maskOf(rules.abi().homes());
    floats = rules.abi().floats().mask();
    file(rules.computing(), computations);
    file(rules.branches(), branches);
    file(rules.links(), links);
    List<Control.Condition> conditions = rules.control().conditions();
    for (int index = 0; index < conditions.size(); index++) {
      Cost cost = conditions.get(index).branches().getFirst().cost();
      onFlags.put(
          conditions.get(index).flag(),
          Pattern.plain(List.of(), 0, Cost.NOTHING).testing(index, cost));
    }
    onFlags.remove(Flags.NONE);
  }

  /** The same for code that may be dropped again, and so can have no entries in a literal pool. */
  public Target withoutPools() {
    var other = new Target(processor, rules, forSize);
    other.computations.values().forEach(it -> it.removeIf(Pattern::usesPool));
    return other;
  }

  private void file(List<Pattern> patterns, Map<Op, List<Pattern>> byRoot) {
    for (Pattern pattern : cheapestFirst(patterns)) {
      Op root = pattern.tree().op();
      for (Op op : root == Op.IMMEDIATE ? List.of(Op.CONSTANT, Op.SYMBOL) : List.of(root)) {
        byRoot.computeIfAbsent(op, _ -> new ArrayList<>()).add(pattern);
      }
    }
  }

  public List<Pattern> cheapestFirst(List<Pattern> patterns) {
    var sorted = new ArrayList<>(patterns);
    sorted.sort(Comparator.comparingInt(this::cost));
    return sorted;
  }

  public int cost(Pattern pattern) {
    return pattern.cost().cycles() * cycleCost + pattern.cost().bytes() * byteCost;
  }

  /** What the quickest instruction of one unit costs. */
  public int unitCost() {
    return unitCost;
  }

  public boolean isForSize() {
    return forSize;
  }

  public Description description() {
    return description;
  }

  public Rules rules() {
    return rules;
  }

  public Proofs proofs() {
    return proofs;
  }

  public Abi abi() {
    return rules.abi();
  }

  /** The width of a word. */
  public int bits() {
    return rules.abi().bits();
  }

  public int pointerBits() {
    return rules.abi().pointerBits();
  }

  /** The memory of variables and of the stack. */
  public Memory data() {
    return rules.data();
  }

  /** How many words of a pointer an access to a memory looks at. */
  public int addressWords(Memory memory) {
    return memory.addressBits() > bits() ? abi().pointerWords() : 1;
  }

  /**
   * Pointers count bytes. Where addresses count wider cells, a pointer is an address moved up by
   * this many bits.
   */
  public int cellShift() {
    return Integer.numberOfTrailingZeros(data().cellBytes());
  }

  /** Whether code and data lie in one memory, so that an image holds both. */
  public boolean sharesMemory() {
    return data().equals(description.code());
  }

  /** The power of two that the address of every instruction must be a multiple of. */
  public int codeAlignment() {
    return rules.codeAlignment();
  }

  public boolean needsAlignment() {
    return bits() > 8 && (rules.needsAlignment() || cellShift() > 0);
  }

  public Control control() {
    return rules.control();
  }

  /** The patterns that are no branches, by their root, cheapest first. */
  public List<Pattern> computing(Op root) {
    return computations.getOrDefault(root, List.of());
  }

  public List<Pattern> branching(Op comparison) {
    return branches.getOrDefault(comparison, List.of());
  }

  public List<Pattern> links(Op op) {
    return links.getOrDefault(op, List.of());
  }

  /** The branch on a flag as it stands, if there is one. */
  public @Nullable Pattern onFlag(int flag) {
    return onFlags.get(flag);
  }

  /**
   * For a branch that compares by itself, the one on the same operands that is taken when it is
   * not.
   */
  public @Nullable Pattern opposite(Pattern branch) {
    return opposites.computeIfAbsent(
        branch,
        _ -> {
          Node negated = branch.tree().negated();
          return branching(negated.op()).stream()
              .filter(it -> it.condition() < 0)
              .flatMap(
                  it -> it.inputs().size() == 2 ? Stream.of(it, it.exchanged()) : Stream.of(it))
              .filter(it -> it.tree().isSame(negated) && it.operands().equals(branch.operands()))
              .findFirst()
              .orElse(null);
        });
  }

  /** The register that goes above another in a pair that one instruction copies; or none. */
  public int pairAbove(int low) {
    for (Pattern copy : rules.copies()) {
      List<Port> ports = copy.results();
      for (int at = 0;
          ports.size() == 2
              && at < ports.getFirst().choices().length
              && ports.getFirst().group() == ports.getLast().group();
          at++) {
        int one = ports.getFirst().choices()[at];
        int other = ports.getLast().choices()[at];
        boolean isFirst =
            ports.getFirst().part() < ports.getLast().part()
                != (abi().units().get(one).index() > abi().units().get(other).index()
                        != data().bigEndian()
                    && abi().units().get(one).element().register().isFile());
        if ((isFirst ? one : other) == low) {
          return isFirst ? other : one;
        }
      }
    }
    return Abi.NONE;
  }

  /** The rows of so many words among some registers: each one alone, the pairs, or neighbours. */
  public List<List<Integer>> rowsOf(int count, long members) {
    var rows = new LinkedHashSet<List<Integer>>();
    for (int low : Abi.members(members)) {
      List<Integer> row =
          count == 2 && pairAbove(low) != Abi.NONE
              ? List.of(low, pairAbove(low))
              : IntStream.range(low, low + count).boxed().toList();
      boolean isAligned =
          count == 1
              || pairAbove(low) != Abi.NONE
              || rules.copies().stream().noneMatch(it -> it.results().size() == 2);
      if (isAligned && (Abi.maskOf(row) & ~members) == 0) {
        rows.add(row);
      }
    }
    return List.copyOf(rows);
  }

  /**
   * The words of a register, by any name that it has: none if code leaves it alone, null if there
   * is no such name.
   */
  public @Nullable List<Integer> registerNamed(String name) {
    Place place = processor.stateNames().find(name);
    return place == null ? null : abi().wordsOf(place);
  }

  /**
   * How assembly writes a register or a pair; with {@code byView}, a pair by the view that joins
   * it.
   */
  public String nameOf(List<Integer> words, boolean byView) {
    Optional<String> view =
        description.state().views().stream()
            .filter(it -> abi().wordsOf(it).equals(words))
            .map(Place::name)
            .findFirst();
    Optional<String> operand =
        Stream.of(rules.computing(), rules.copies(), rules.links())
            .flatMap(List::stream)
            .flatMap(
                pattern ->
                    pattern.steps().stream()
                        .flatMap(it -> it.slots().stream())
                        .filter(Step.Register.class::isInstance)
                        .map(Step.Register.class::cast)
                        .filter(
                            it ->
                                pattern.ports().stream()
                                        .filter(
                                            port ->
                                                port.group()
                                                    == (it.isResult()
                                                            ? pattern.results()
                                                            : pattern.inputs())
                                                        .get(it.index())
                                                        .group())
                                        .anyMatch(port -> port.part() > 0)
                                    == words.size() > 1))
            .map(it -> it.names().get(words.getFirst()))
            .filter(Objects::nonNull)
            .findFirst();
    return (byView ? view.or(() -> operand) : operand.or(() -> view))
        .orElseGet(() -> abi().units().get(words.getFirst()).element().register().name());
  }

  /** The registers of the kind that a port takes: those for floats, or the general ones. */
  public long bankOf(Port port) {
    return (port.registers() & floats) != 0 ? floats : allocatable;
  }

  /** The registers that hold only floats. */
  public long floats() {
    return floats;
  }

  /** The registers that may hold any value. */
  public long allocatable() {
    return allocatable;
  }

  /** The stack that calls push on, if it is that of the data too. */
  private @Nullable ReturnStack sharedStack() {
    return control().stack() instanceof ReturnStack stack
            && abi().stack().stream()
                .allMatch(
                    it ->
                        it < abi().units().size()
                            && abi().units().get(it).element().equals(stack.pointer().element()))
        ? stack
        : null;
  }

  /** The stack that calls push on, if the data has another. */
  public @Nullable ReturnStack separateStack() {
    return sharedStack() == null ? control().stack() : null;
  }

  /** The bytes by which a call moves the stack pointer of the data. */
  public long pushed() {
    return sharedStack() instanceof ReturnStack stack ? -stack.step() << cellShift() : 0;
  }

  /** The bytes at the stack pointer that a call may overwrite, in whole words. */
  public long stackBias() {
    return sharedStack() instanceof ReturnStack stack
        ? Bits.alignUp(stack.overwritten() << cellShift(), abi().bytes())
        : 0;
  }

  /** The address, in cells, that lies so many bytes above that in some registers. */
  public Node above(List<Integer> registers, long bytes) {
    Node base = Node.register(registers.getFirst());
    boolean isPair = registers.size() > 1 && addressWords(data()) > 1;
    base = isPair ? Node.of(Op.PAIR, base, Node.register(registers.getLast())) : base;
    return bytes == 0
        ? base
        : Node.of(
            isPair ? Op.ADD_WIDE : Op.ADD,
            base,
            Bits.extend(bytes >> cellShift(), isPair ? pointerBits() : bits()));
  }
}
