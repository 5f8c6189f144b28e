package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.model.Section;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts a processor's state, by what its instructions do with it: the registers that compute, the
 * flags, what may be changed in passing, and the modes that code takes for granted. Whatever {@code
 * abi} says of these comes first.
 */
final class Survey {
  /** So many registers in one operand make a machine one of general registers. */
  private static final int GENERAL = 6;

  /** The width of a word. */
  final int bits;

  final Memory data;

  /** The bits that are set in every pointer to code. */
  final long codeTag;

  final List<Unit> words = new ArrayList<>();
  final List<Unit> flags = new ArrayList<>();

  /** By the field of some state, the bits that compiled code may change. */
  final Map<Integer, Long> clobbered;

  final Map<Integer, Long> reserved;

  /** The state whose value compiled code takes for granted. */
  final Map<Unit, Long> assumed = new LinkedHashMap<>();

  /** Whether values are kept at home in memory or in registers, and moved for each instruction. */
  final boolean reloads;

  private final Description description;
  private final Section abi;
  private final Readings readings;
  private final StateTable state;

  /** What each step writes by itself, and what interrupts depend on or write. */
  private final Map<Integer, Expr> stepped;

  private final Map<Integer, Long> watched = new HashMap<>();

  Survey(Description description, Readings readings) {
    this.description = description;
    this.abi = description.section("abi");
    this.readings = readings;
    this.state = readings.state;
    stepped = effectsOf(description.events().hooks().get("step"));
    description
        .events()
        .interrupts()
        .forEach(
            it ->
                Fields.noteReads(readings.reader().valueAfter(List.of(), it.condition()), watched));
    data = mostStoredTo();
    codeTag = description.section("elf").number("function_bits").orElse(0);
    reserved = bitsOf(abi.places("reserved"));
    clobbered = bitsOf(abi.places("clobbers"));
    bits = wordBits();
    if (bits != 8 && bits != 16 && bits != 32 && bits != 64) {
      throw new Rules.Unsuited(
          bits == 0
              ? "no instruction computes anything in a register"
              : "its registers have " + bits + " bits, not 8, 16, 32 or 64");
    } else if (data.cellBits() != 8 && data.cellBits() != bits) {
      throw new Rules.Unsuited(
          "a cell of `" + data.name() + "` is neither a byte nor a register's " + bits + " bits");
    } else if (description.state().counter().width() > Math.max(16, bits)) {
      throw new Rules.Unsuited("a register cannot hold the address of an instruction");
    }
    List<Unit> listed = AbiKeys.listed(abi, bits);
    int widest = widestChoice();
    reloads = bits == 8 || widest < GENERAL && listed.size() < GENERAL;
    findWords(listed, widest);
    Set<Integer> wordFields =
        words.stream().map(it -> state.fieldOf(it.element())).collect(Collectors.toSet());
    var conditionFlags =
        new ConditionFlags(readings, it -> it < Fields.STATE || wordFields.contains(it));
    Map<Integer, Long> found = conditionFlags.find(isDerived());
    if (!isDerived() && !clobbered.isEmpty()) {
      // A carry that no branch tests is a flag too, once `clobbers` gives it away.
      conditionFlags
          .find(true)
          .forEach(
              (field, mask) -> Fields.note(found, field, mask & clobbered.getOrDefault(field, 0L)));
    }
    found.forEach(this::addFlags);
    List<Section.Fact> facts = abi.facts("assumes");
    for (int at = 0; at + 1 < facts.size(); at += 2) {
      if (facts.get(at) instanceof Section.Fact.State(Place place)
          && facts.get(at + 1) instanceof Section.Fact.Number(long value)) {
        for (Unit piece : AbiKeys.pieces(abi, "assumes", place)) {
          assumed.put(piece, value & Bits.mask(piece.width()));
        }
      }
    }
    if (isDerived()) {
      findSideEffects(wordFields);
      findModes(wordFields);
    }
  }

  /** Whether the description leaves the calling convention to the compiler. */
  boolean isDerived() {
    return abi.facts("arguments").isEmpty() && abi.facts("clobbers").isEmpty();
  }

  private Map<Integer, Expr> effectsOf(@Nullable Behaviour hook) {
    return hook != null && readings.reader().read(hook.body()) instanceof Effects effects
        ? effects.writes()
        : Map.of();
  }

  /** The value that an element always has: it is hardwired, or set again before each step. */
  @Nullable Long wired(Unit unit) {
    return stepped.get(state.fieldOf(unit.element())) instanceof Expr.Const known
        ? Long.valueOf(known.value())
        : unit.element().register().hardwired().get(unit.index());
  }

  /** What a reset leaves in some state. */
  long atReset(Unit unit) {
    Behaviour reset = description.events().hooks().get("reset");
    Expr value = reset == null ? null : readings.reader().valueAfter(reset.body(), unit.element());
    return value == null || Formulas.usesAddress(value)
        ? 0
        : Formulas.evaluate(value, new long[state.count()], 0, 0) >>> unit.low()
            & Bits.mask(unit.width());
  }

  private Memory mostStoredTo() {
    var counts = new TreeMap<Memory, Integer>(Comparator.comparingInt(Memory::index));
    for (Reading reading : readings.all()) {
      // What a call stores may lie in a memory of its own.
      for (Effects.Access store : reading.effects().stores()) {
        if (!store.memory().ports() && reading.effects().jump() == null) {
          counts.merge(store.memory(), 1, Integer::sum);
        }
      }
    }
    return counts.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(description.code());
  }

  /** That of the registers on which most logic is done, or else most arithmetic. */
  private int wordBits() {
    if (!abi.places("arguments").isEmpty()
        && abi.places("arguments").getFirst().register() instanceof Expr.Read first
        && first.register().isFile()) {
      return first.width();
    }
    var votes = new TreeMap<Integer, Long>();
    for (Reading reading : readings.all()) {
      reading
          .effects()
          .writes()
          .forEach(
              (field, value) -> {
                if (value.width() >= 4 && value.width() <= 64 && isVisible(reading, field)) {
                  votes.merge(
                      value.width(),
                      computes(value, true) ? 1L << 40 : computes(value, false) ? 1L << 20 : 1,
                      Long::sum);
                }
              });
    }
    return votes.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(0);
  }

  private boolean isVisible(Reading reading, int field) {
    return !isStepped(field)
        && reading.piecesOf(field, state).stream()
            .anyMatch(it -> it.element().register().kind() == Register.Kind.VISIBLE);
  }

  /** Whether the last step of a formula is logic, or a sum, on two values that are not constant. */
  private static boolean computes(Expr value, boolean logic) {
    return switch (value) {
      case Expr.Slice slice -> computes(slice.of(), logic);
      case Expr.Unary unary -> computes(unary.of(), logic);
      case Expr.Select select ->
          computes(select.then(), logic) || computes(select.otherwise(), logic);
      case Expr.Binary(var op, var left, var right, _) when logic ->
          (op == BinaryOp.AND || op == BinaryOp.OR || op == BinaryOp.XOR)
              && left instanceof Expr.Field
              && right instanceof Expr.Field;
      case Expr.Binary(var op, var left, var right, _) ->
          (op == BinaryOp.ADD || op == BinaryOp.SUB)
              && (!(right instanceof Expr.Const) || computes(left, false));
      default -> false;
    };
  }

  private int widestChoice() {
    return readings.all().stream()
        .flatMap(it -> it.chosen().stream())
        .filter(it -> it.width() == bits)
        .mapToInt(it -> it.choices().size())
        .max()
        .orElse(0);
  }

  private void findWords(List<Unit> listed, int widest) {
    var found = new LinkedHashSet<>(listed);
    var files = new LinkedHashSet<Register>();
    listed.forEach(it -> files.add(it.element().register()));
    if (reloads || abi.facts("arguments").isEmpty()) {
      for (Unit piece : working(reloads ? 0 : Math.min(widest, GENERAL))) {
        files.add(piece.element().register());
      }
    }
    for (Register file :
        files.stream().sorted(Comparator.comparingInt(Register::firstSlot)).toList()) {
      for (int index = 0; index < file.count(); index++) {
        Unit element = Unit.whole(file, index);
        int field = state.fieldOf(element.element());
        boolean isFree = abi.facts("temporaries").isEmpty() || reloads || wired(element) != null;
        if (isFree && !reserved.containsKey(field) && !clobbered.containsKey(field)) {
          found.addAll(element.split(bits));
        }
      }
    }
    // Numbers must be left for flags, and for the first cells of memory.
    found.stream().limit(reloads ? 40 : Math.max(listed.size(), 56)).forEach(words::add);
  }

  /** The registers that arithmetic or addresses use, in operands with so many choices. */
  private Set<Unit> working(int choices) {
    var found = new LinkedHashSet<Unit>();
    for (Reading reading : readings.all()) {
      Effects effects = reading.effects();
      var fields = new BitSet();
      effects.accesses().forEach(it -> Fields.collect(it.address(), fields));
      effects
          .writes()
          .forEach(
              (field, value) -> {
                if (value.width() >= bits && isVisible(reading, field) && isOperation(value)) {
                  Fields.collect(value, fields);
                  fields.set(field);
                }
              });
      if (effects.jump() instanceof Effects.Transfer jump) {
        Fields.collect(jump.target(), fields);
      }
      for (int field : fields.stream().toArray()) {
        boolean isWide =
            Fields.isPort(field)
                && reading.chosen().get(field - Fields.PORT).choices().size() >= choices;
        if ((choices == 0 || isWide) && isVisible(reading, field)) {
          found.addAll(reading.piecesOf(field, state));
        }
      }
    }
    found.removeIf(
        it ->
            it.element().width() != bits && (it.element().width() != 2 * bits || bits > 8)
                || it.element().register().kind() != Register.Kind.VISIBLE
                || it.element().register().count() > 256
                || watched.containsKey(state.fieldOf(it.element()))
                || isStatus(it));
    return found;
  }

  private static boolean isOperation(Expr value) {
    return Formulas.contains(value, it -> it instanceof Expr.Binary || it instanceof Expr.Unary);
  }

  /** Whether branches test its single bits, and it is mostly written beside another result. */
  private boolean isStatus(Unit unit) {
    int field = state.fieldOf(unit.element());
    var tested = new HashMap<Integer, Long>();
    int balance = 0;
    for (Reading reading : readings.all()) {
      Effects effects = reading.effects();
      ConditionFlags.noteTests(effects, tested);
      if (effects.writes().get(field) instanceof Expr value) {
        long results =
            effects.writes().entrySet().stream()
                .filter(it -> it.getValue().width() >= bits && isVisible(reading, it.getKey()))
                .count();
        boolean isPartial =
            Fields.changed(new Expr.Field(field, value.width()), value) != Bits.mask(value.width());
        balance += results > 1 || isPartial || !effects.stores().isEmpty() ? 1 : -1;
      }
    }
    long mask = tested.getOrDefault(field, 0L);
    return !unit.element().register().isFile() && mask != 0 && mask != unit.mask() && balance > 0;
  }

  private void addFlags(int field, long mask) {
    long free = mask & ~watched.getOrDefault(field, 0L);
    Fields.note(clobbered, field, free);
    for (long rest = free;
        rest != 0 && words.size() + flags.size() < (reloads ? 48 : 63);
        rest &= rest - 1) {
      flags.add(new Unit(state.element(field), Long.numberOfTrailingZeros(rest), 1));
    }
  }

  /** What arithmetic changes in passing may be changed, unless an interrupt or a trap minds. */
  private void findSideEffects(Set<Integer> wordFields) {
    var minded = new HashMap<>(watched);
    readings.all().forEach(it -> Fields.noteReads(it.effects().trapIf(), minded));
    minded.forEach(
        (field, mask) -> Fields.note(reserved, wordFields.contains(field) ? 0 : field, mask));
    for (Reading reading : readings.all()) {
      Effects effects = reading.effects();
      boolean isArithmetic =
          effects.goesStraightOn()
              && effects.writes().entrySet().stream()
                  .anyMatch(
                      it ->
                          (Fields.isPort(it.getKey()) || wordFields.contains(it.getKey()))
                              && computes(it.getValue(), false));
      for (var write : effects.writes().entrySet()) {
        int field = write.getKey();
        if (field < Fields.STATE || wordFields.contains(field) || state.isAny(field)) {
          continue;
        }
        Expr value = write.getValue();
        long changed = Fields.changed(new Expr.Field(field, value.width()), value);
        boolean isLatch =
            state.element(field).register().kind() == Register.Kind.HIDDEN && value.width() >= bits;
        boolean isProduct =
            Formulas.contains(
                value,
                it ->
                    it instanceof Expr.Binary binary
                        && binary.op().compareTo(BinaryOp.MUL) >= 0
                        && binary.op().compareTo(BinaryOp.REM_SIGNED) <= 0);
        if (isStepped(field)
            || isArithmetic && (Long.bitCount(changed) < 8 || isLatch)
            || effects.goesStraightOn() && isProduct) {
          Fields.note(clobbered, field, changed & ~minded.getOrDefault(field, 0L));
        }
      }
    }
  }

  /** A bit that changes what sums give, and that no arithmetic sets, stays as a reset leaves it. */
  private void findModes(Set<Integer> wordFields) {
    var reads = new TreeMap<Integer, Long>();
    for (Reading reading : readings.all()) {
      reading.effects().writes().values().stream()
          .filter(it -> it.width() >= bits && computes(it, false))
          .forEach(it -> Fields.noteReads(it, reads));
    }
    reads.forEach(
        (field, mask) -> {
          long modes = mask & ~clobbered.getOrDefault(field, 0L) & ~watched.getOrDefault(field, 0L);
          if (!wordFields.contains(field) && !state.isAny(field) && Long.bitCount(modes) == 1) {
            var mode = new Unit(state.element(field), Long.numberOfTrailingZeros(modes), 1);
            assumed.putIfAbsent(mode, atReset(mode));
          }
        });
  }

  private Map<Integer, Long> bitsOf(List<Place> places) {
    var found = new HashMap<Integer, Long>();
    for (Place place : places) {
      Fields.noteReads(
          readings
              .reader()
              .valueAfter(place.meaning().reading().body(), new Expr.Local(0, place.width())),
          found);
    }
    return found;
  }

  boolean isStepped(int field) {
    return stepped.containsKey(field);
  }

  /** Those for whose handlers the description gives no return. */
  List<Description.Interrupt> interrupts() {
    return abi.facts("interrupt_return").isEmpty() && abi.facts("plain_handlers").isEmpty()
        ? description.events().interrupts()
        : List.of();
  }

  Memory code() {
    return description.code();
  }

  /**
   * Where code starts; past the end of memory if a vector says that, so that it can be anywhere.
   */
  long origin() {
    Effects reset =
        description.events().hooks().get("reset") instanceof Behaviour hook
            ? readings.reader().read(hook.body())
            : null;
    Expr start =
        reset != null && reset.jump() instanceof Effects.Transfer jump
            ? jump.target()
            : Exprs.FALSE;
    return abi.number("origin")
        .orElse(start instanceof Expr.Const known ? known.value() : Long.MAX_VALUE);
  }

  /** What is taken for granted of other state than words and flags, as lines of an {@code abi}. */
  List<String> asKeys() {
    var lines = new ArrayList<String>();
    Map.of("clobbers", clobbered, "reserved", reserved)
        .forEach(
            (key, fields) -> {
              var names = new ArrayList<String>();
              new TreeMap<>(fields)
                  .forEach(
                      (field, mask) -> {
                        Expr.Read element = state.element(field);
                        if (mask == Bits.mask(element.width())) {
                          names.add(state.nameOf(field));
                        } else {
                          Abi.members(mask)
                              .forEach(bit -> names.add(new Unit(element, bit, 1).name()));
                        }
                      });
              lines.addAll(
                  names.isEmpty() ? List.of() : List.of(key + ": " + String.join(", ", names)));
            });
    if (!assumed.isEmpty()) {
      lines.add(
          assumed.entrySet().stream()
              .map(it -> it.getKey().name() + ", " + it.getValue())
              .collect(Collectors.joining(", ", "assumes: ", "")));
    }
    return lines.stream().sorted().toList();
  }

  /** The words, and then the flags. */
  List<Unit> units() {
    return Stream.concat(words.stream(), flags.stream()).toList();
  }
}
