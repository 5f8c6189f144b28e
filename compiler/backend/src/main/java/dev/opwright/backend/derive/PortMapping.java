package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts one {@link Reading} into the compiler's terms. */
final class PortMapping {
  /** Says why the compiler cannot use an instruction. */
  static final class Unfit extends RuntimeException {
    /** The state that it changes without leave, if that is the reason. */
    final @Nullable String changed;

    Unfit(String reason, @Nullable String changed) {
      super(reason, null, false, false);
      this.changed = changed;
    }
  }

  /** What all readings share: the numbers of units, and by field the units within it. */
  record Context(
      Survey survey,
      StateTable state,
      Proofs proofs,
      Map<Unit, Integer> numbers,
      Map<Integer, List<Unit>> within) {
    static Context of(Survey survey, StateTable state, Proofs proofs) {
      var numbers = new HashMap<Unit, Integer>();
      var within = new HashMap<Integer, List<Unit>>();
      survey.units().forEach(it -> numbers.put(it, numbers.size()));
      Stream.concat(survey.units().stream(), survey.assumed.keySet().stream())
          .distinct()
          .sorted(Comparator.comparingInt(Unit::low))
          .forEach(
              it ->
                  within
                      .computeIfAbsent(state.fieldOf(it.element()), _ -> new ArrayList<>())
                      .add(it));
      return new Context(survey, state, proofs, numbers, within);
    }
  }

  private final Context context;
  private final Survey survey;
  private final Reading reading;
  private final List<Port> ports = new ArrayList<>();
  private final List<List<String>> names = new ArrayList<>();
  private final Map<Integer, Expr> addresses = new TreeMap<>();
  private final Map<Integer, Expr> leaves = new HashMap<>();

  PortMapping(Context context, Reading reading) {
    this.context = context;
    this.survey = context.survey;
    this.reading = reading;
  }

  /**
   * @param ignored fields that it may write, and that are then left out
   * @throws Unfit if it uses a register that the compiler must leave alone
   */
  Opcode opcode(Set<Integer> ignored) {
    Effects mapped =
        reading
            .effects()
            .map(
                it ->
                    it instanceof Expr.Field field
                            && !Fields.isBits(field.slot())
                            && !Fields.isLoaded(field.slot())
                        ? leaf(field)
                        : it);
    var writes = new TreeMap<Integer, Expr>();
    mapped
        .writes()
        .forEach(
            (field, value) -> {
              if (!ignored.contains(field)) {
                write(new Expr.Field(field, value.width()), value, writes);
              }
            });
    Effects effects = withoutIdleAccesses(mapped.with(writes, mapped.loads(), mapped.stores()));
    return new Opcode(reading, effects, List.copyOf(ports), List.copyOf(names), Map.of(), null);
  }

  private Expr leaf(Expr.Field raw) {
    if (!leaves.containsKey(raw.slot())) {
      leaves.put(
          raw.slot(), Fields.isPort(raw.slot()) ? chosen(raw.slot() - Fields.PORT) : fixed(raw));
    }
    return Objects.requireNonNull(leaves.get(raw.slot()));
  }

  private Expr fixed(Expr.Field raw) {
    var parts = new ArrayList<Expr>();
    int done = 0;
    for (Unit unit : context.within.getOrDefault(raw.slot(), List.of())) {
      if (unit.low() > done) {
        parts.add(Exprs.slice(raw, done, unit.low() - done));
      }
      Integer number = context.numbers.get(unit);
      parts.add(
          number == null
              ? Exprs.constant(unit.width(), Objects.requireNonNull(survey.assumed.get(unit)))
              : unit.width() == 1
                  ? new Expr.Field(Fields.FLAG + number, 1)
                  : add(Port.fixed(number), List.of(), unit.width()));
      done = unit.low() + unit.width();
    }
    if (done < raw.width()) {
      parts.add(Exprs.slice(raw, done, raw.width() - done));
    }
    return joined(parts);
  }

  private static Expr joined(List<Expr> lowestFirst) {
    return lowestFirst.stream().reduce((low, high) -> Exprs.concat(high, low)).orElseThrow();
  }

  private Expr chosen(int index) {
    Reading.Chosen own = reading.chosen().get(index);
    List<Reading.Chosen> together =
        reading.chosen().stream().filter(it -> it.slot() == own.slot()).toList();
    int[] kept =
        IntStream.range(0, own.choices().size())
            .filter(at -> together.stream().allMatch(it -> unitsOf(it.choices().get(at)) != null))
            .toArray();
    if (kept.length == 0) {
      throw new Unfit("none of the registers of an operand is free for compiled code", null);
    }
    List<int[]> units =
        IntStream.of(kept)
            .mapToObj(at -> Objects.requireNonNull(unitsOf(own.choices().get(at))))
            .toList();
    List<String> texts = IntStream.of(kept).mapToObj(at -> own.choices().get(at).text()).toList();
    int count = units.getFirst().length;
    var parts = new ArrayList<Expr>();
    for (int word = 0; word < count; word++) {
      int at = word;
      int part = (int) ports.stream().filter(it -> it.group() == own.slot()).count();
      Port port = Port.of(own.slot(), part, units.stream().mapToInt(it -> it[at]).toArray());
      parts.add(add(port, texts, own.width() / count));
    }
    return joined(parts);
  }

  private int @Nullable [] unitsOf(Reading.Choice choice) {
    int[] units =
        choice.pieces().stream()
            .flatMap(
                it ->
                    context.numbers.containsKey(it)
                        ? Stream.of(it)
                        : it.split(survey.bits).stream())
            .mapToInt(it -> it.width() == 1 ? -1 : context.numbers.getOrDefault(it, -1))
            .toArray();
    return IntStream.of(units).allMatch(it -> it >= 0) ? units : null;
  }

  private Expr.Field add(Port port, List<String> texts, int width) {
    if (!Fields.isPort(Fields.PORT + ports.size())) {
      throw new Unfit("it uses too many registers", null);
    }
    ports.add(port);
    names.add(texts);
    return new Expr.Field(Fields.PORT + ports.size() - 1, width);
  }

  private void write(Expr.Field raw, Expr value, Map<Integer, Expr> writes) {
    Expr old = leaf(raw);
    long rest = Bits.mask(raw.width());
    for (int at = 0; at < raw.width(); at++) {
      for (int width : new int[] {raw.width(), survey.bits, 1}) {
        if ((rest >>> at & 1) != 0
            && at + width <= raw.width()
            && Fields.part(old, at, width) instanceof Expr.Field unit
            && unit.slot() < Fields.STATE) {
          Expr part = simplified(Fields.part(value, at, width), unit);
          rest &= ~(Bits.mask(width) << at);
          if (!part.equals(unit)) {
            writes.put(unit.slot(), part);
          }
        }
      }
    }
    long changed = rest == 0 ? 0 : Fields.changed(old, value) & rest;
    if ((changed & ~survey.clobbered.getOrDefault(raw.slot(), 0L)) != 0) {
      String name = context.state.nameOf(raw.slot());
      throw new Unfit("it changes `" + name + "`", name);
    } else if (changed != 0 && old.equals(raw)) {
      writes.put(raw.slot(), value);
    }
  }

  /** With one register as both operands, a result is often that register or a constant. */
  private Expr simplified(Expr value, Expr.Field unit) {
    if (!reading.isDiagonal() || !Formulas.usesField(value)) {
      return value;
    }
    Expr atZero =
        Formulas.substitute(
            value,
            it -> Exprs.constant(it.width(), it instanceof Expr.Const known ? known.value() : 0));
    var source = new Expr.Field(Fields.in(value).nextSetBit(0), unit.width());
    for (Expr plain :
        Fields.isPort(source.slot()) && unit.width() == survey.bits && survey.reloads
            ? List.of(unit, atZero, source)
            : List.of(unit, atZero)) {
      if (context.proofs.equal(value, plain, Exprs.TRUE)) {
        return plain;
      }
    }
    return value;
  }

  /** Some processors read or write on every cycle. Only the accesses that count are kept. */
  private Effects withoutIdleAccesses(Effects effects) {
    var stores = new ArrayList<Effects.Access>();
    for (Effects.Access store : effects.stores()) {
      stores.removeIf(
          it ->
              it.memory() == store.memory()
                  && it.address().equals(store.address())
                  && it.value().width() == store.value().width());
      stores.add(store);
    }
    BitSet used = effects.with(effects.writes(), List.of(), stores).used();
    var loads = new ArrayList<Effects.Access>();
    var idle = new ArrayList<Effects.Access>();
    for (Effects.Access load : effects.loads().reversed()) {
      (used.get(load.field()) ? loads : idle).addFirst(load);
      if (used.get(load.field())) {
        Fields.collect(load.address(), used);
      }
    }
    Effects kept = effects.with(effects.writes(), loads, stores);
    if (!kept.touchesMemory()
        && !idle.stream().allMatch(it -> Formulas.usesAddress(it.address()))) {
      throw new Unfit("it ignores what it loads, which a device would notice", null);
    } else if (!kept.accesses().stream().allMatch(it -> Exprs.is(it.when(), 1))) {
      throw new Unfit("it accesses memory only for some operands", null);
    }
    return kept;
  }

  /**
   * The same opcode with ports for the words at the addresses that it holds; null if it has none.
   */
  @Nullable Opcode inMemory(Opcode opcode) {
    Effects effects = opcode.effects();
    var values = new HashMap<Integer, Expr>();
    var loads = new ArrayList<Effects.Access>();
    for (Effects.Access load : effects.loads()) {
      if (words(load) instanceof List<Expr.Field> words) {
        values.put(load.field(), joined(List.copyOf(words)));
      } else {
        loads.add(load);
      }
    }
    var writes = new TreeMap<>(effects.writes());
    var stores = new ArrayList<Effects.Access>();
    for (Effects.Access store : effects.stores()) {
      if (words(store) instanceof List<Expr.Field> words) {
        for (int at = 0; at < words.size(); at++) {
          writes.put(
              words.get(at).slot(), Fields.part(store.value(), at * survey.bits, survey.bits));
        }
      } else {
        stores.add(store);
      }
    }
    Effects mapped =
        effects
            .with(writes, loads, stores)
            .map(
                it -> it instanceof Expr.Field(int field, _) ? values.getOrDefault(field, it) : it);
    return addresses.isEmpty()
        ? null
        : new Opcode(reading, mapped, List.copyOf(ports), List.copyOf(names), addresses, null);
  }

  /** The ports of an access at an address that one slot gives, least significant first. */
  private @Nullable List<Expr.Field> words(Effects.Access access) {
    BitSet fields = Fields.in(access.address());
    int slot = fields.nextSetBit(0);
    if (access.memory() != survey.data
        || fields.cardinality() != 1
        || !Fields.isBits(slot)
        || Formulas.usesAddress(access.address())
        || access.value().width() % survey.bits != 0) {
      return null;
    }
    Expr base = addresses.computeIfAbsent(slot, _ -> access.address());
    int stride = Math.max(1, survey.bits / survey.data.cellBits());
    int first = base.equals(access.address()) ? 0 : 1;
    Expr next = Proofs.plus(base, stride);
    // The second word of a pointer may be taken from the same page as the first.
    boolean aligned = first == 1 && !context.proofs.equal(access.address(), next, Exprs.TRUE);
    if (aligned
        && !context.proofs.equal(access.address(), next, Proofs.aligned(base, 2L * stride))) {
      return null;
    }
    var words = new ArrayList<Expr.Field>();
    for (int part = first; part < first + access.value().width() / survey.bits; part++) {
      var port = new Port(slot, part, new int[0], 0, 0, aligned);
      int known =
          IntStream.range(0, ports.size())
              .filter(it -> ports.get(it).isSameAs(port))
              .findFirst()
              .orElse(-1);
      words.add(
          known >= 0
              ? new Expr.Field(Fields.PORT + known, survey.bits)
              : add(port, List.of(), survey.bits));
    }
    return survey.data.bigEndian() ? words.reversed() : words;
  }
}
