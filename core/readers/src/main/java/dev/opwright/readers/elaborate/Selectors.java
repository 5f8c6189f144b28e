package dev.opwright.readers.elaborate;

import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Rule;
import dev.opwright.isa.model.SlotType;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import dev.opwright.readers.elaborate.Value.Bits;
import dev.opwright.readers.elaborate.Value.Place;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.Term;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.Map;

/** Evaluates what selects a part: indices, ranges of bits, and members. */
record Selectors(Terms terms) {
  Value index(Term.Index term, Scope scope, Code code) {
    Value of = Conversions.asPlace(terms.evaluate(term.of(), scope, code));
    if (of instanceof Value.Space space) {
      return memory(space, term, scope, code);
    }
    if (term.size() != null && !(of instanceof Place || of instanceof Bits)) {
      throw Conversions.notA("a memory or a value with lanes", of, term.of().span());
    }
    return switch (of) {
      case Value.File file -> element(file, terms.side(term.index(), scope, code), code);
      case Value.Declared(Declaration.Accessors file) ->
          terms.statements.accessors(
              file, Terms.kept(terms.side(term.index(), scope, code), code), term.index().span());
      case Value.Items(var items) -> {
        Value.Deferred item =
            items.get(terms.within(term.index(), scope, 0, items.size() - 1, "index"));
        yield terms.evaluate(item.term(), item.scope(), code);
      }
      case Place place -> bitsOf(place, term, scope, code);
      default -> {
        Bits bits =
            of instanceof Value.Int
                ? new Bits(
                    Conversions.fit(of, Type.unsigned(64), term.of().span(), code),
                    Type.unsigned(64))
                : Conversions.bits(of, term.of().span(), code);
        yield Conversions.read(
            bitsOf(new Place(bits.type(), _ -> bits.expr(), null), term, scope, code), code);
      }
    };
  }

  private Value memory(Value.Space space, Term.Index term, Scope scope, Code code) {
    Memory memory = space.memory();
    Value at = terms.evaluate(term.index(), scope, code);
    Expr address =
        code.keep(Conversions.fitUnsigned(at, memory.addressBits(), term.index().span(), code));
    Term size = term.size();
    Type type = space.cell();
    if (size != null) {
      Value given = terms.callee(size, scope, code);
      type =
          Value.typeOf(given) instanceof Type own
              ? own
              : Type.unsigned(
                  memory.cellBits()
                      * Conversions.within(
                          given,
                          1,
                          Type.MAX_WIDTH / memory.cellBits(),
                          "count of cells",
                          size.span()));
      if (type.width() % memory.cellBits() != 0) {
        throw IsaCode.WIDTH.refusal(
            size.span(),
            "%s is not a whole number of %s cells".formatted(type, space.cell()),
            "access whole cells, and take bits from the value");
      }
    }
    return Places.memory(memory, address, type);
  }

  static Place element(Value.File file, Operators.Side index, Code code) {
    Register register = file.register();
    if (index.value() instanceof Value.Int || index.value() instanceof Bits(Expr.Const _, _)) {
      int at =
          Conversions.within(
              index.value(),
              0,
              register.count() - 1,
              "index of " + register.declaredName(),
              index.span());
      return Places.register(file.limbs(), Exprs.constant(register.indexBits(), at), file.type());
    }
    Expr at = Conversions.fitUnsigned(index.value(), register.indexBits(), index.span(), code);
    return Places.register(file.limbs(), code.keep(at), file.type());
  }

  /** One of the equal parts of a value, counted from the lowest. */
  private Place lane(Place whole, Term number, Term size, Scope scope, Code code) {
    Type type = terms.valueType(size, scope);
    int lanes = whole.type().width() / type.width();
    if (lanes * type.width() != whole.type().width()) {
      throw IsaCode.WIDTH.refusal(
          size.span(),
          "%s is not a whole number of %s lanes".formatted(whole.type(), type),
          "use a type whose width divides " + whole.type().width());
    }
    Operators.Side index = terms.side(number, scope, code);
    if (index.value() instanceof Value.Int) {
      int at = Conversions.within(index.value(), 0, lanes - 1, "lane", index.span());
      return Places.retyped(Places.slice(whole, at * type.width(), type.width()), type);
    }
    Expr at = Operators.amount(index, code);
    int room = Math.max(Short.SIZE, at.width() + Short.SIZE);
    Expr position =
        Exprs.binary(
            BinaryOp.MUL,
            Exprs.resize(at, room, false),
            Exprs.number(room, BigInteger.valueOf(type.width())));
    return Places.retyped(Places.bitsAt(whole, code.keep(position), type.width()), type);
  }

  private Place bitsOf(Place whole, Term.Index term, Scope scope, Code code) {
    if (term.size() instanceof Term size) {
      return lane(whole, term.index(), size, scope, code);
    }
    int top = whole.type().width() - 1;
    String what = "bit of a " + whole.type();
    if (term.index() instanceof Term.Range range) {
      int high = terms.within(range.first(), scope, 0, top, what);
      int low = terms.within(range.last(), scope, 0, top, what);
      if (low > high) {
        throw IsaCode.MISUSE.refusal(
            range.span(), "a range of bits runs from high to low", "write " + low + ".." + high);
      }
      return Places.slice(whole, low, high - low + 1);
    }
    Operators.Side position = terms.side(term.index(), scope, code);
    return position.value() instanceof Value.Int
        ? Places.slice(
            whole, Conversions.within(position.value(), 0, top, what, position.span()), 1)
        : Places.bitsAt(whole, code.keep(Operators.amount(position, code)), 1);
  }

  Value member(Term.Member term, Scope scope, Code code) {
    Value of = terms.evaluate(term.of(), scope, code);
    Map<String, Value> members =
        switch (of) {
          case Value.ProgramCounter(var counter) ->
              Map.of(
                  "next",
                  new Bits(
                      new Expr.Address(counter.width(), true), Type.unsigned(counter.width())));
          case Value.Slot slot -> members(slot.index(), slot.type());
          case Value.FloatResult result -> result.members();
          default -> Map.of();
        };
    Value member = members.get(term.member().text());
    if (member == null) {
      Span span = term.member().span();
      throw IsaCode.UNKNOWN_NAME.refusal(
          span,
          "`%s` has no member `%s` that can be used here"
              .formatted(term.of().span().text(), span.text()),
          Suggestions.didYouMean(
              span.text(),
              members.keySet(),
              members.isEmpty()
                  ? "take bits with [high..low]"
                  : "it has " + String.join(", ", members.keySet())));
    }
    return member;
  }

  /** A slot's fields or fixed groups, and all its raw bits as {@code bits}. */
  static Map<String, Value> members(int slot, SlotType type) {
    var members = new LinkedHashMap<String, Value>();
    if (type.width() == 0) {
      return members;
    }
    var raw = new Expr.Field(slot, type.width());
    switch (type) {
      case Operand operand ->
          operand.fields().forEach(it -> members.put(it.name(), fieldOf(raw, it)));
      case Rule rule -> {
        int low = rule.width();
        for (Rule.Group group : rule.groups()) {
          low -= group.width();
          if (group.width() > 0 && !group.name().isEmpty()) {
            members.put(
                group.name(),
                new Bits(Exprs.slice(raw, low, group.width()), Type.unsigned(group.width())));
          }
        }
      }
    }
    members.putIfAbsent("bits", rawBits(slot, type));
    return members;
  }

  static Bits fieldOf(Expr raw, Operand.Field field) {
    return new Bits(Exprs.slice(raw, field.low(), field.type().width()), field.type());
  }

  /** What a slot's name means in conditions and among bits. */
  static Value rawBits(int slot, SlotType type) {
    if (type.width() == 0) {
      return new Value.Nothing();
    }
    boolean single = type instanceof Operand operand && operand.fields().size() == 1;
    return new Bits(
        new Expr.Field(slot, type.width()),
        single ? ((Operand) type).fields().getFirst().type() : Type.unsigned(type.width()));
  }

  /** Whether reading a slot has no effect, so that it need not be guarded. */
  boolean isPlainRead(Stmt.Use use, Scope scope) {
    for (String name : scope.names()) {
      if (scope.find(name) instanceof Value.Slot slot && slot.index() == use.slot()) {
        return slot.type() instanceof Operand operand
            && Places.onlySetsLocals(operand.meaning().read())
            && operand.meaning().limbs().stream().allMatch(it -> Places.onlySetsLocals(it.read()));
      }
    }
    return false;
  }
}
