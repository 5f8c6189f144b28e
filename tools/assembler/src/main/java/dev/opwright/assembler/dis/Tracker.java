package dev.opwright.assembler.dis;

import dev.opwright.assembler.dis.Reference.Kind;
import dev.opwright.assembler.dis.Reference.Site;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.SymbolicState;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.model.Written;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Propagates constants through instructions, with the operands that they came from. So it finds
 * where an instruction leads, and which operands spell addresses, also across two instructions.
 */
final class Tracker {
  /** Reads the image, for jumps through a vector. */
  interface Contents {
    OptionalLong read(long address, int cells);
  }

  /**
   * What is known of a register or a cell.
   *
   * @param number null if only its origin is known
   * @param origin the possible address that it was computed from
   */
  record Value(
      Expr.@Nullable Const number,
      List<Site> sites,
      boolean relative,
      @Nullable Reference origin) {}

  /** Values by a register's slot, or by the complement of a cell's address. */
  static final class Knowledge {
    private final Map<Long, Value> values = new HashMap<>();
    private @Nullable Site lastHalf;

    boolean isEmpty() {
      return values.isEmpty();
    }

    /** Forgets all but what may be the first of the two parts of an address. */
    void keepUpperParts() {
      values
          .values()
          .removeIf(
              it ->
                  it.origin != null
                      || it.number == null
                      || it.sites.size() != 1
                      || !Program.isLarge(it.number.value()));
    }

    Knowledge copy() {
      var copy = new Knowledge();
      copy.values.putAll(values);
      return copy;
    }
  }

  /** What one instruction does to the flow of control. */
  static final class Step {
    final List<Reference> references = new ArrayList<>(2);
    Effects.Ending ending = Effects.Ending.NORMAL;

    /** Whether it never simply goes on with the next instruction. */
    boolean leaves;

    boolean calls;
    boolean indirect;
    boolean delayed;
    boolean skips;

    /** The address from which it loads its target. */
    OptionalLong vector = OptionalLong.empty();
  }

  private static final int MAX_KNOWN = 64;

  private final Memory code;
  private final int addressBits;
  private final long mask;
  private final Contents contents;
  private final Set<Long> saved = new HashSet<>();
  private final Map<Form, Effects> effects = new IdentityHashMap<>();
  private final Map<Form, Boolean> starters = new IdentityHashMap<>();

  private final Knowledge nothing = new Knowledge();

  // The instruction in hand.
  private Knowledge known = new Knowledge();
  private @Nullable Form form;
  private long[] fields = {};
  private long address;
  private long place;
  private @Nullable Site[] operands = {};
  private final Map<Expr, Expr> loaded = new HashMap<>();

  // What the formula in hand has read.
  private final List<Site> sites = new ArrayList<>();
  private boolean relative;
  private boolean readsPointer;
  private @Nullable Reference origin;

  Tracker(Description description, Contents contents) {
    this.code = description.code();
    this.addressBits = code.addressBits();
    this.mask = Type.mask(addressBits);
    this.contents = contents;
    for (Place each : description.section("abi").places("saved")) {
      if (each.register() instanceof Expr.Read(var register, Expr.Const index)) {
        saved.add(register.firstSlot() + index.value());
      }
    }
  }

  /** Leaves in {@code state} what is known after the instruction. */
  Step step(Form form, long[] fields, long address, long place, Knowledge state) {
    this.form = form;
    this.fields = fields;
    this.address = address;
    this.place = place;
    operands = new Site[fields.length];
    for (int slot = 0; slot < fields.length; slot++) {
      operands[slot] = site(slot);
    }
    Effects own = effects.computeIfAbsent(form, it -> Effects.of(it.behaviour()));
    Step step = run(own, state);
    for (int slot = 0; slot < fields.length; slot++) {
      if (operands[slot] instanceof Site site && number(slot) instanceof Written.Number number) {
        noteOperand(site, number, step);
      }
    }
    return step;
  }

  /** Whether an instruction can give an address, or a part of one, when nothing is known. */
  boolean mayStartAddress(Form form) {
    Boolean may = starters.get(form);
    if (may == null) {
      Effects own = effects.computeIfAbsent(form, it -> Effects.of(it.behaviour()));
      may =
          IntStream.range(0, form.operandCount())
                  .mapToObj(form::operand)
                  .anyMatch(
                      it ->
                          it.number() instanceof Written.Number number
                              && (isRelative(number) || it.width() >= addressBits))
              || Stream.of(
                      own.writes().stream().map(Stmt.Write::value),
                      own.accesses().stream().map(SymbolicState.Access::address),
                      Stream.ofNullable(own.jump()).map(SymbolicState.Jump::target))
                  .flatMap(it -> it)
                  .anyMatch(Tracker::isOfOperandsAlone);
      starters.put(form, may);
    }
    return may;
  }

  private static boolean isOfOperandsAlone(Expr formula) {
    return Formulas.usesField(formula)
        && !Formulas.contains(formula, it -> it instanceof Expr.Read || it instanceof Expr.Local);
  }

  /** Where a reset or an interrupt leads. */
  Step enter(Behaviour event) {
    form = null;
    return run(Effects.of(event), new Knowledge());
  }

  /** Forgets what a call may change. */
  void afterCall(Knowledge state) {
    state.values.keySet().retainAll(saved);
  }

  private void noteOperand(Site site, Written.Number number, Step step) {
    if (isRelative(number)) {
      if (step.references.stream().noneMatch(it -> it.sites().contains(site))) {
        Kind kind = step.ending == Effects.Ending.UNKNOWN ? Kind.JUMP : Kind.NUMBER;
        step.references.add(new Reference(kind, site.shown() & mask, List.of(site), true));
      }
    } else if (isWide(site)) {
      step.references.add(new Reference(Kind.NUMBER, site.shown() & mask, List.of(site), false));
    } else if (2 * number.shown().width() == addressBits && step.references.isEmpty()) {
      if (known.lastHalf instanceof Site other && address - other.address() <= 2 * cells()) {
        step.references.add(halves(Kind.HALVES, other, site));
        step.references.add(halves(Kind.HALVES, site, other));
      }
      known.lastHalf = site;
    }
  }

  private Reference halves(Kind kind, Site high, Site low) {
    long half = Type.mask(addressBits / 2);
    long target = (high.shown() & half) << addressBits / 2 | low.shown() & half;
    return new Reference(kind, target, List.of(high, low), false);
  }

  static boolean isRelative(Written.Number number) {
    return number.distance() != null || Formulas.usesAddress(number.shown());
  }

  private Step run(Effects own, Knowledge state) {
    known = state;
    loaded.clear();
    var step = new Step();
    step.ending = own.ending();
    step.skips = !Exprs.is(own.skips(), 0);
    boolean links = false;
    Map<Long, Value> changes = new HashMap<>();
    for (SymbolicState.Access access : own.accesses()) {
      links |= own.jump() != null && access.store() && Effects.isLink(access.value());
      if (access.memory().index() == code.index()) {
        access(access, own.jump() != null, step, changes);
      }
    }
    if (own.jump() instanceof SymbolicState.Jump jump) {
      // Both ways of a branch are code, whatever the registers hold on this path.
      Expr when = withoutState(jump.when());
      if (!Exprs.is(when, 0)) {
        step.leaves = Exprs.is(when, 1);
        step.delayed = !Exprs.is(withoutState(jump.delayed()), 0);
        jump(jump.target(), step);
      }
    }
    var forgotten = new ArrayList<Register>();
    for (Stmt.Write write : own.writes()) {
      Register register = write.register();
      if (!(resolve(write.index()) instanceof Expr.Const index)) {
        forgotten.add(register);
      } else if (!register.hardwired().containsKey((int) index.value())) {
        links |= own.jump() != null && Effects.isLink(write.value());
        changes.put(register.firstSlot() + index.value(), written(write.value(), step));
      }
    }
    step.calls = links && step.leaves;
    for (Register register : forgotten) {
      int first = register.firstSlot();
      state.values.keySet().removeIf(key -> key >= first && key < first + register.slots());
    }
    if (own.ending() == Effects.Ending.UNKNOWN || state.values.size() > MAX_KNOWN) {
      state.values.clear();
    }
    changes.forEach(
        (key, value) -> {
          if (value.number == null && value.origin == null) {
            state.values.remove(key);
          } else {
            state.values.put(key, value);
          }
        });
    return step;
  }

  private Expr withoutState(Expr formula) {
    Knowledge state = known;
    known = nothing;
    Expr result = resolve(formula);
    known = state;
    return result;
  }

  private void access(
      SymbolicState.Access access, boolean jumps, Step step, Map<Long, Value> changes) {
    Value at = evaluate(access.address());
    refer(Kind.ACCESS, at, step);
    if (at.number == null) {
      return;
    }
    long cell = at.number.value() & mask;
    int count = access.value().width() / code.cellBits();
    if (!access.store()) {
      if (jumps && contents.read(cell, count) instanceof OptionalLong value && value.isPresent()) {
        loaded.put(access.value(), Exprs.constant(access.value().width(), value.getAsLong()));
        step.vector = OptionalLong.of(Math.min(cell, step.vector.orElse(cell)));
      }
    } else if (2 * access.value().width() == addressBits && count == 1) {
      // A pointer may be stored as two halves.
      Value half = evaluate(access.value());
      changes.put(~cell, half);
      for (long other : new long[] {cell - 1, cell + 1}) {
        if (isPlain(half) && known.values.get(~other) instanceof Value rest && isPlain(rest)) {
          boolean isHigh = other < cell != code.bigEndian();
          Site high = (isHigh ? half : rest).sites.getFirst();
          Site low = (isHigh ? rest : half).sites.getFirst();
          if (!high.equals(low)) {
            step.references.add(halves(Kind.NUMBER, high, low));
          }
        }
      }
    }
  }

  private static boolean isPlain(Value value) {
    return value.number != null
        && value.sites.size() == 1
        && Exprs.is(value.number, value.sites.getFirst().shown());
  }

  private void jump(Expr target, Step step) {
    if (target instanceof Expr.Select(var condition, var then, var otherwise, _)
        && !(withoutState(condition) instanceof Expr.Const)) {
      jump(then, step);
      jump(otherwise, step);
      return;
    }
    Value value = evaluate(target);
    step.indirect |= value.number == null;
    refer(Kind.JUMP, value, step);
  }

  /** Notes that the formula just evaluated is used as an address. */
  private void refer(Kind kind, Value value, Step step) {
    long target = value.number == null ? 0 : value.number.value() & mask;
    for (Site site : value.sites) {
      if (value.number != null && (site.shown() & mask) == target) {
        step.references.add(new Reference(kind, target, List.of(site), value.relative));
        return;
      } else if (site.place() == place && kind == Kind.ACCESS && (!readsPointer || isWide(site))) {
        // An index is added to it.
        Kind sureness = readsPointer ? Kind.BASE : kind;
        step.references.add(new Reference(sureness, site.shown() & mask, List.of(site), false));
        return;
      }
    }
    if (value.origin instanceof Reference base) {
      boolean same = value.number != null && base.target() == target;
      step.references.add(base.as(same ? kind : Kind.BASE));
    }
    if (value.number != null) {
      boolean isPair = value.origin == null && value.sites.size() == 2;
      step.references.add(
          new Reference(kind, target, isPair ? value.sites : List.of(), value.relative));
    }
  }

  private Value written(Expr formula, Step step) {
    Value value = evaluate(formula);
    if (value.number == null || value.origin != null) {
      return value;
    }
    Reference made = null;
    List<Site> from = value.sites;
    if (from.size() == 1 && from.getFirst().place() == place && isWide(from.getFirst())) {
      made = new Reference(Kind.NUMBER, from.getFirst().shown() & mask, from, value.relative);
    } else if (from.size() == 2
        && from.getLast().place() == place
        && from.getFirst().place() != place
        && formula.width() >= addressBits) {
      made = new Reference(Kind.NUMBER, value.number.value() & mask, from, value.relative);
      step.references.add(made);
    }
    return new Value(value.number, from, value.relative, made);
  }

  private Value evaluate(Expr formula) {
    sites.clear();
    relative = false;
    readsPointer = false;
    origin = null;
    Expr result = resolve(formula);
    if (sites.size() == 2 && sites.getFirst().place() == place) {
      sites.add(sites.removeFirst());
    }
    return new Value(
        result instanceof Expr.Const number ? number : null,
        List.copyOf(sites.subList(0, Math.min(3, sites.size()))),
        relative,
        origin);
  }

  /** Puts in what is known, and notes where that came from. */
  private Expr resolve(Expr expr) {
    if (expr instanceof Expr.Const) {
      return expr;
    } else if (expr instanceof Expr.Field(int slot, int width)) {
      if (operands[slot] instanceof Site site && !sites.contains(site)) {
        sites.add(site);
      }
      return Exprs.constant(width, fields[slot]);
    } else if (expr instanceof Expr.Address(int width, boolean next)) {
      relative = true;
      return form == null ? expr : Exprs.constant(width, next ? address + cells() : address);
    } else if (expr instanceof Expr.Local) {
      return loaded.getOrDefault(expr, expr);
    } else if (expr instanceof Expr.Read(var register, var index)) {
      return read(register, aside(index));
    } else if (expr instanceof Expr.Select(var condition, var then, var otherwise, _)) {
      Expr holds = aside(condition);
      return holds instanceof Expr.Const decided
          ? resolve(decided.value() != 0 ? then : otherwise)
          : expr;
    }
    return Formulas.mapChildren(expr, this::resolve);
  }

  /** Resolves what only chooses a value, and so is no source of it. */
  private Expr aside(Expr expr) {
    int count = sites.size();
    boolean wasRelative = relative;
    Reference wasOrigin = origin;
    Expr result = resolve(expr);
    sites.subList(count, sites.size()).clear();
    relative = wasRelative;
    origin = wasOrigin;
    return result;
  }

  private Expr read(Register register, Expr index) {
    Expr read = Exprs.read(register, index);
    if (read instanceof Expr.Const) {
      return read;
    }
    readsPointer |= register.width() >= addressBits;
    if (index instanceof Expr.Const at
        && known.values.get(register.firstSlot() + at.value()) instanceof Value value) {
      origin = origin != null ? origin : value.origin;
      if (value.number != null) {
        for (Site site : value.sites) {
          if (!sites.contains(site)) {
            sites.add(site);
          }
        }
        relative |= value.relative;
        return value.number;
      }
    }
    return read;
  }

  private int cells() {
    return form == null ? 0 : form.cells();
  }

  private Written.@Nullable Number number(int slot) {
    return form == null || form.operand(slot).nameOf(fields[slot]) != null
        ? null
        : form.operand(slot).number();
  }

  private @Nullable Site site(int slot) {
    if (!(number(slot) instanceof Written.Number number) || number.style().isReal()) {
      return null;
    }
    long bits = Formulas.evaluate(number.shown(), fields[slot], address, address + cells());
    long shown =
        number.distance() instanceof Written.Distance(long bias, int shift)
            ? address + bias + (Type.signExtend(bits, number.type().width()) << shift)
            : number.type().number(bits);
    return new Site(place, address, slot, shown);
  }

  /** Whether an operand of this instruction can hold any address. */
  private boolean isWide(Site site) {
    return form != null && form.operand(site.slot()).width() >= addressBits;
  }
}
