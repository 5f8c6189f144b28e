package dev.opwright.c.lower;

import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Shape;
import dev.opwright.c.tree.Symbol;
import dev.opwright.c.tree.Term;
import dev.opwright.c.tree.Traits;
import dev.opwright.il.AbiType;
import dev.opwright.il.Binary;
import dev.opwright.il.FunctionBuilder;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.Argument;
import dev.opwright.il.Intrinsic;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lowers expressions. */
final class TermLowering {
  /** What an expression of type {@code void} gives. */
  private static final Value NO_VALUE = Value.of(0);

  private final FunctionLowering function;
  private final Lowering unit;
  private final Emitter emit;
  private final FunctionBuilder out;
  private final Representation shapes;
  private final Accesses accesses;
  private final Numbers numbers;

  TermLowering(FunctionLowering function, Lowering unit, Emitter emit, Accesses accesses) {
    this.function = function;
    this.unit = unit;
    this.emit = emit;
    this.out = emit.out;
    this.shapes = emit.shapes;
    this.accesses = accesses;
    this.numbers = new Numbers(emit, accesses, unit);
  }

  Value value(Term term) {
    return value(term, true);
  }

  /** With {@code extend} false, the upper bits of a narrow integer may be left as they fall. */
  Value value(Term term, boolean extend) {
    CType type = term.type();
    return switch (term) {
      case Term.Load load -> accesses.load(place(load.object()), type);
      case Term.Whole whole -> Value.of(shapes.carrier(type).normalize(whole.value()));
      case Term.Convert convert -> convert(convert.operand(), type, extend);
      case Term.Arithmetic sum -> {
        boolean exact = !Numbers.isModular(sum.operator());
        Value left = value(sum.left(), exact);
        Value right = value(sum.right(), exact || sum.operator() == Kind.SHIFT_LEFT);
        yield extended(numbers.binary(sum.operator(), type, left, right), type, extend);
      }
      case Term.AddressOf address -> emit.address((Place.InMemory) place(address.object()));
      case Term.Call call -> call(call);
      case Term.Assign assign -> assign(assign, true);
      case Term.Modify modify -> modify(modify, true);
      case Term.Compare compare ->
          numbers.compare(
              compare.operator(),
              compare.left().type(),
              value(compare.left()),
              value(compare.right()));
      case Term.Fraction fraction -> numbers.constant(fraction);
      case Term.Negate negate ->
          extended(numbers.negate(value(negate.operand(), false), type), type, extend);
      case Term.Logical _ ->
          choice(
              type, term, new Term.Whole(type, term.at(), 1), new Term.Whole(type, term.at(), 0));
      case Term.Choice choice -> choice(type, choice.test(), choice.yes(), choice.no());
      case Term.Sequence sequence -> {
        effect(sequence.first());
        yield value(sequence.then(), extend);
      }
      case Term.Braced braced -> {
        function.lower(braced.body());
        Value result = value(braced.value());
        result = type.isVoid() ? result : accesses.snapshot(result, type);
        function.lower(braced.exit());
        yield result;
      }
      case Term.Special special -> special(special);
      case Term.Address address ->
          emit.apply(
              Binary.ADD,
              emit.pointer,
              Value.global(unit.nameOf(address.base())),
              address.offset());
      case Term.Name _,
          Term.Indirect _,
          Term.Member _,
          Term.Text _,
          Term.Literal _,
          Term.Mistake _ ->
          throw new IllegalStateException("not a value: " + term.at().span());
    };
  }

  private Value extended(Value value, CType type, boolean extend) {
    return extend && type.isInteger() ? emit.extend(value, type) : value;
  }

  /** Evaluates a term whose value is not needed. */
  void effect(Term term) {
    if (term instanceof Term.Assign assign) {
      assign(assign, false);
    } else if (term instanceof Term.Modify modify) {
      modify(modify, false);
    } else if (term instanceof Term.Sequence sequence) {
      effect(sequence.first());
      effect(sequence.then());
    } else if (term instanceof Term.Convert convert) {
      effect(convert.operand());
    } else if (term instanceof Term.Load(_, _, Term object) && !object.type().is(CType.VOLATILE)) {
      place(object);
    } else {
      value(term, false);
    }
  }

  private Value convert(Term operand, CType type, boolean extend) {
    CType from = operand.type();
    if (type.isVoid()) {
      effect(operand);
      return NO_VALUE;
    }
    boolean cuts =
        from.isInteger()
            && !type.isFloating()
            && !type.isBool()
            && type.size() <= from.size()
            && !(extend && Numbers.widens(from, type));
    return numbers.convert(value(operand, !cuts), from, type, extend);
  }

  Place place(Term object) {
    boolean isVolatile = object.type().is(CType.VOLATILE);
    if (object instanceof Term.Name name && !name.symbol().isStatic()) {
      return function.frame.place(name.symbol());
    }
    if (object instanceof Term.Literal literal) {
      function.initialize(literal.object(), literal.contents());
      return function.frame.place(literal.object());
    }
    if (object instanceof Term.Member member) {
      return ((Place.InMemory) place(member.base()))
          .plus(member.field().offset(), member.field().bits())
          .volatileIf(isVolatile);
    }
    if (object instanceof Term.Indirect indirect) {
      return Place.InMemory.at(value(indirect.pointer()), alignment(object)).volatileIf(isVolatile);
    }
    if (object instanceof Term.Name || object instanceof Term.Text) {
      return Place.InMemory.at(Value.global(unit.nameOf(object)), alignment(object))
          .volatileIf(isVolatile);
    }
    return Accesses.block(value(object), object.type());
  }

  /** It is less than that of its type for what lies in a packed structure, as in {@code s.a[i]}. */
  private static int alignment(Term object) {
    if (object instanceof Term.Member member) {
      return Place.alignmentAt(alignment(member.base()), member.field().offset());
    }
    int own =
        object instanceof Term.Name name ? name.symbol().alignment() : object.type().alignment();
    Term pointer = object instanceof Term.Indirect indirect ? indirect.pointer() : null;
    while (pointer instanceof Term.Arithmetic sum) {
      pointer = sum.left();
    }
    return pointer instanceof Term.AddressOf address
        ? Math.min(own, alignment(address.object()))
        : pointer instanceof Term.Whole whole ? Place.alignmentAt(own, whole.value()) : own;
  }

  private Value assign(Term.Assign assign, boolean used) {
    Value value = value(assign.value(), used || assign.target() instanceof Term.Name);
    Place place = place(assign.target());
    accesses.store(place, value, assign.type());
    return used ? accesses.stored(place, value, assign.type()) : NO_VALUE;
  }

  /** The operand comes first, so that no call can fall between the load and the store. */
  private Value modify(Term.Modify modify, boolean used) {
    CType type = modify.type();
    CType working = modify.working();
    Value operand = value(modify.operand());
    Place place = place(modify.target());
    Value old = accesses.load(place, type);
    if (used && modify.givesOld()) {
      old = accesses.snapshot(old, type);
    }
    Value first = cut(numbers.convert(old, type, working, true), modify);
    Value result = cut(numbers.binary(modify.operator(), working, first, operand), modify);
    boolean extend = used || place instanceof Place.InTemp;
    result =
        numbers.convert(extended(result, working, extend || type.isBool()), working, type, extend);
    accesses.store(place, result, type);
    return !used ? NO_VALUE : modify.givesOld() ? old : accesses.stored(place, result, type);
  }

  /** Wraps a value to the bits of a wide bit-field that takes part in a compound assignment. */
  private Value cut(Value value, Term.Modify modify) {
    CType type = modify.working();
    if (!type.isInteger() || modify.bits() >= type.bits()) {
      return value;
    }
    Value spare = Value.of(type.bits() - modify.bits());
    return numbers.binary(
        Kind.SHIFT_RIGHT, type, numbers.binary(Kind.SHIFT_LEFT, type, value, spare), spare);
  }

  private Value choice(CType type, Term test, Term yes, Term no) {
    Temp result = type.isVoid() ? null : out.temp(shapes.carrier(type), "");
    FunctionBuilder.Label ifYes = out.label("yes");
    FunctionBuilder.Label ifNo = out.label("no");
    FunctionBuilder.Label join = out.label("join");
    branch(test, ifYes, ifNo);
    arm(ifYes, yes, result, join);
    arm(ifNo, no, result, join);
    out.place(join);
    return result == null ? NO_VALUE : result;
  }

  private void arm(
      FunctionBuilder.Label start, Term term, @Nullable Temp result, FunctionBuilder.Label join) {
    out.place(start);
    if (result == null) {
      effect(term);
    } else {
      out.assign(result, value(term));
    }
    out.jump(join);
  }

  /** Ends the block with a jump that depends on whether a scalar is other than zero. */
  void branch(Term test, FunctionBuilder.Label yes, FunctionBuilder.Label no) {
    CType type = test.type();
    if (test instanceof Term.Whole whole) {
      out.jump(whole.value() != 0 ? yes : no);
    } else if (test instanceof Term.Logical logical) {
      FunctionBuilder.Label second = out.label(logical.isAnd() ? "and" : "or");
      branch(logical.left(), logical.isAnd() ? second : yes, logical.isAnd() ? no : second);
      out.place(second);
      branch(logical.right(), yes, no);
    } else if (test instanceof Term.Compare compare
        && compare.right() instanceof Term.Whole zero
        && zero.value() == 0
        && (compare.operator() == Kind.EQUAL || compare.operator() == Kind.NOT_EQUAL)) {
      boolean inverts = compare.operator() == Kind.EQUAL;
      branch(compare.left(), inverts ? no : yes, inverts ? yes : no);
    } else if (test instanceof Term.Convert(_, _, Term operand)
        && (type.isBool()
            || type.isInteger()
                && operand.type().isInteger()
                && type.size() >= operand.type().size())) {
      branch(operand, yes, no);
    } else if (test instanceof Term.Sequence sequence) {
      effect(sequence.first());
      branch(sequence.then(), yes, no);
    } else {
      Value value = value(test);
      out.branch(
          type.isInteger() && type.size() <= 4 ? value : numbers.truth(value, type), yes, no);
    }
  }

  private Value call(Term.Call call) {
    Symbol named = call.function();
    Value callee =
        named != null ? Value.global(unit.calleeName(named, call.at())) : value(call.callee());
    Shape.Signature signature = call.signature();
    var arguments = new ArrayList<Argument>(call.arguments().size());
    int fixed = 0;
    for (int i = 0; i < call.arguments().size(); i++) {
      Term argument = call.arguments().get(i);
      Value value = value(argument);
      if (shapes.passed(argument.type()) instanceof AbiType passed) {
        arguments.add(new Argument(passed, value));
        fixed += i < signature.parameters().size() ? 1 : 0;
      }
    }
    AbiType returned = shapes.passed(call.type());
    Temp result = returned == null ? null : out.temp(returned.carrier(emit.pointer), "");
    var instruction =
        new Instruction.Call(
            result,
            returned,
            callee,
            arguments,
            signature.variadic() ? fixed : Instruction.Call.FIXED);
    out.add(instruction);
    if (named != null && named.name.startsWith(Intrinsic.PREFIX)) {
      unit.locate(instruction, call.at());
    }
    if (named != null && named.has(Traits.Flag.NORETURN)) {
      out.halt();
    }
    return arrived(result, call.type());
  }

  /** The value of a result or a variadic argument. Nothing arrives for an empty structure. */
  private Value arrived(@Nullable Temp value, CType type) {
    return value != null
        ? extended(value, type, true)
        : type.isVoid() ? NO_VALUE : emit.temporary(type).base();
  }

  private Value special(Term.Special special) {
    CType type = special.type();
    List<Term> operands = special.operands();
    Value first = operands.isEmpty() ? NO_VALUE : value(operands.getFirst());
    switch (special.operation()) {
      case VA_START -> out.add(new Instruction.VaStart(first));
      case VA_ARG -> {
        Temp result = null;
        if (shapes.passed(type) instanceof AbiType passed) {
          result = out.temp(passed.carrier(emit.pointer), "");
          out.add(new Instruction.VaArg(result, passed, first));
        }
        return arrived(result, type);
      }
      case ALLOCA -> {
        return function.frame.take(first, shapes.model.maxAlignment());
      }
      case TRAP -> {
        out.callVoid(Value.global("abort"), List.of());
        out.halt();
      }
      case UNREACHABLE -> out.halt();
      case SIGN_BIT -> {
        return numbers.signBit(first, operands.getFirst().type());
      }
      case COPY_SIGN -> {
        Term sign = operands.getLast();
        return numbers.withSign(
            first,
            type,
            sign instanceof Term.Fraction known
                ? Value.of(known.value().negative() ? 1 : 0)
                : numbers.signBit(value(sign), type));
      }
    }
    return NO_VALUE;
  }
}
