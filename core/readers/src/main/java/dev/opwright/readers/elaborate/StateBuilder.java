package dev.opwright.readers.elaborate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Limbs;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.model.Mapping;
import dev.opwright.isa.model.Modes;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Counter;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.Statement;
import dev.opwright.readers.syntax.Term;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds memories, registers, views and the counter. */
final class StateBuilder {
  private static final int MAX_FILE = 65_536;
  private static final int MAX_SLOTS = 1 << 20;

  private final Terms terms;
  private final List<Memory> memories = new ArrayList<>();
  private final List<Register> registers = new ArrayList<>();
  private @Nullable Counter counter;
  private int slots;
  private @Nullable Value cycleCount;

  /** The names of the memories that a {@code map} puts registers into. */
  final Set<String> mapped = new HashSet<>();

  StateBuilder(Terms terms) {
    this.terms = terms;
  }

  Value memory(Declaration.Memory declared) {
    Type cell = terms.type(declared.cell(), Scope.EMPTY);
    int addressBits = terms.type(declared.address(), Scope.EMPTY).width();
    var memory =
        new Memory(
            declared.name().text(),
            memories.size(),
            cell.width(),
            addressBits,
            declared.order(),
            declared.ports(),
            mapped.contains(declared.name().text()));
    memories.add(memory);
    return new Value.Space(memory, cell);
  }

  Value register(Declaration.State declared) {
    Type type = terms.valueType(declared.type(), Scope.EMPTY);
    Term size = declared.count();
    int count =
        size == null ? 1 : terms.within(size, Scope.EMPTY, 1, MAX_FILE, "number of registers");
    Map<Integer, BigInteger> hardwired = hardwired(declared, type, count);
    String name = declared.name().text();
    boolean wide = type.width() > Limbs.BITS;
    var limbs = new ArrayList<Register>();
    for (int at = 0; at < Limbs.count(type.width()); at++) {
      int width = Limbs.width(type.width(), at);
      var wired = new HashMap<Integer, Long>();
      for (var entry : hardwired.entrySet()) {
        wired.put(entry.getKey(), Limbs.of(entry.getValue(), at) & Type.mask(width));
      }
      var limb = new Register.Limb(name, type.width(), at);
      var register =
          new Register(
              wide ? limb.name() : name,
              width,
              count,
              size != null,
              slots,
              Map.copyOf(wired),
              declared.kind(),
              wide ? limb : null);
      if (slots + register.slots() > MAX_SLOTS) {
        throw IsaCode.TOO_COMPLEX.refusal(
            declared.name().span(),
            "there are over " + MAX_SLOTS + " registers",
            "describe large files as memories");
      }
      slots += register.slots();
      limbs.add(register);
    }
    registers.addAll(limbs);
    return size != null ? new Value.File(limbs, type) : Places.register(limbs, Exprs.FALSE, type);
  }

  Value cycleCount() {
    if (cycleCount == null) {
      var register =
          new Register("cycle_count", Long.SIZE, 1, false, slots++, Map.of(), Register.Kind.CYCLES);
      registers.add(register);
      Type type = Type.unsigned(register.width());
      cycleCount = new Value.Place(type, Places.register(register, Exprs.FALSE, type).read(), null);
    }
    return cycleCount;
  }

  private Map<Integer, BigInteger> hardwired(Declaration.State declared, Type type, int count) {
    var values = new HashMap<Integer, BigInteger>();
    String name = declared.name().text();
    for (Statement statement : declared.hardwired()) {
      if (!(statement
              instanceof Statement.Assign(Term target, var operator, Term value, boolean delayed))
          || operator != null
          || delayed
          || !((declared.count() != null && target instanceof Term.Index it ? it.of() : target)
                  instanceof Term.Name fixed
              && fixed.text().equals(name))) {
        throw IsaCode.MISUSE.refusal(
            declared.name().span(),
            "this block may only fix elements of `" + name + "`",
            "write " + name + "[0] = 0");
      }
      int index =
          target instanceof Term.Index it
              ? terms.within(it.index(), Scope.EMPTY, 0, count - 1, "index")
              : 0;
      terms.globals.claim("the value of `" + name + "[" + index + "]`", target.span());
      var number = Conversions.integer(terms.constant(value, Scope.EMPTY), value.span());
      Conversions.constant(number, type.width(), value.span());
      values.put(index, number);
    }
    return Map.copyOf(values);
  }

  Value counter(Declaration.Counter declared) {
    Term.Name name = declared.name();
    if (counter != null) {
      throw IsaCode.DUPLICATE.refusal(
          name.span(), "there is a counter already, `" + counter.name() + "`", "keep one");
    }
    Memory code = firstMemory();
    if (declared.memory() != null) {
      Value space = terms.constant(declared.memory(), Scope.EMPTY);
      if (!(space instanceof Value.Space it)) {
        throw Conversions.notA("a memory", space, declared.memory().span());
      }
      code = it.memory();
    }
    int width = terms.type(declared.type(), Scope.EMPTY).width();
    counter = new Counter(name.text(), width, code != null ? code : implicitMemory(width));
    return new Value.ProgramCounter(counter);
  }

  private @Nullable Memory firstMemory() {
    for (Declaration.Named declared : terms.globals.declarations()) {
      if (declared instanceof Declaration.Memory memory && !memory.ports()) {
        return ((Value.Space) terms.constant(memory.name(), Scope.EMPTY)).memory();
      }
    }
    return null;
  }

  /** A description that only gives syntax and bits need not declare a memory: it has bytes. */
  private Memory implicitMemory(int addressBits) {
    var memory =
        new Memory("memory", memories.size(), 8, addressBits, ByteOrder.LITTLE_ENDIAN, false);
    memories.add(memory);
    return memory;
  }

  /** The counter; if none is declared, one as wide as the first memory's addresses. */
  Counter counter() {
    for (Declaration.Named declared : terms.globals.declarations()) {
      if (counter == null && declared instanceof Declaration.Counter) {
        terms.constant(declared.name(), Scope.EMPTY);
      }
    }
    if (counter == null) {
      Memory first = firstMemory();
      Memory code = first != null ? first : implicitMemory(32);
      counter = new Counter("pc", code.addressBits(), code);
    }
    return counter;
  }

  /** A view is evaluated at each use, because it may select by the state of that moment. */
  Value view(Declaration.View view) {
    Span span = view.place().span();
    var trial = new Code();
    Value sample = Conversions.asPlace(terms.evaluate(view.place(), Scope.EMPTY, trial));
    boolean assignable = sample instanceof Value.Place place && place.write() != null;
    Type type =
        view.type() != null
            ? terms.valueType(view.type(), Scope.EMPTY)
            : Conversions.bits(sample, span, trial).type();
    Conversions.fit(sample, type, span, trial);
    return new Value.Place(
        type,
        code -> terms.fit(view.place(), type, Scope.EMPTY, code),
        assignable
            ? (code, value) ->
                Conversions.write(
                    Conversions.place(terms.evaluate(view.place(), Scope.EMPTY, code), span),
                    value,
                    code)
            : null);
  }

  Value mode(Declaration.Mode mode) {
    Expr condition = conditionOf(mode);
    return new Value.Place(Type.BIT, code -> code.copy(condition), null);
  }

  private Expr conditionOf(Declaration.Mode mode) {
    if (!terms.globals.modeNames().contains(mode.name().text())) {
      throw IsaCode.TOO_COMPLEX.refusal(
          mode.name().span(),
          "there are over " + Modes.MAX + " modes",
          "make those an `option` that no decoding depends on");
    }
    return mode.condition() instanceof Term test
        ? terms.formula(test.span(), true, code -> terms.fit(test, Type.BIT, Scope.EMPTY, code))
        : Exprs.TRUE;
  }

  Description.State build(List<Mapping> mappings) {
    var modes = new ArrayList<Modes.Mode>();
    for (Declaration.Named declared : terms.globals.declarations()) {
      if (declared instanceof Declaration.Mode mode
          && terms.globals.find(mode.name()) instanceof Value.Place) {
        modes.add(new Modes.Mode(mode.name().text(), conditionOf(mode)));
      }
    }
    var views = new ArrayList<Place>();
    for (Declaration.Named declared : terms.globals.declarations()) {
      if ((declared instanceof Declaration.View || declared instanceof Declaration.Accessors)
          && terms.globals.find(declared.name()) instanceof Value.Place place) {
        terms.mistakes.succeeds(
            () ->
                views.add(
                    named(declared.name().text(), place, declared.name().span(), new Code())));
      }
    }
    Counter own = counter();
    return new Description.State(
        List.copyOf(memories),
        List.copyOf(registers),
        views,
        own,
        mappings,
        new Modes(List.copyOf(modes)));
  }

  static Place named(String name, Value.Place place, Span span, Code code) {
    return new Place(name, place.type().width(), Places.meaning(place, place.type(), span, code));
  }
}
