package dev.opwright.readers.elaborate;

import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Limbs;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.readers.elaborate.Operators.Side;
import dev.opwright.readers.elaborate.Value.Bits;
import dev.opwright.readers.elaborate.Value.Place;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Evaluates terms: constants at once, and anything else by emitting code, left to right. */
final class Terms {
  /** The most nodes of a formula, written out. */
  private static final int MAX_FORMULA = 20_000;

  /** The deepest nesting of terms, through the functions and definitions that they use. */
  private static final int MAX_DEPTH = 1000;

  final Globals globals;
  final Mistakes mistakes;
  final Statements statements = new Statements(this);
  private final Selectors selectors = new Selectors(this);
  private int depth;

  /** Whether any term has had over 64 bits. Until then none needs to be searched for such parts. */
  private boolean sawWide;

  /** Gives {@code cycle_count}, which is a register only in descriptions that read it. */
  Supplier<Value> cycleCount = Value.Nothing::new;

  Terms(Globals globals, Mistakes mistakes) {
    this.globals = globals;
    this.mistakes = mistakes;
  }

  Value evaluate(Term term, Scope scope, Code code) {
    mistakes.spend(term.span(), 1);
    if (depth == MAX_DEPTH) {
      throw IsaCode.TOO_COMPLEX.refusal(
          term.span(),
          "terms, calls and definitions nest over " + MAX_DEPTH + " deep",
          "shorten the chain");
    }
    depth++;
    try {
      return narrowed(dispatch(term, scope, code), term.span(), code);
    } finally {
      depth--;
    }
  }

  /** Lowers a narrow value's wide parts at once, so that constants are seen to be such. */
  private Value narrowed(Value value, Span span, Code code) {
    if (!(value instanceof Bits(Expr expr, Type type))) {
      return value;
    }
    if (WideLowering.isWide(expr)) {
      sawWide = true;
      Operators.checkedWidth(type.width(), code.exact == null ? Type.MAX_WIDTH : Limbs.BITS, span);
      return value;
    }
    return sawWide && WideLowering.isNeeded(expr) ? new Bits(code.narrow(expr), type) : value;
  }

  private Value dispatch(Term term, Scope scope, Code code) {
    return switch (term) {
      case Term.Name name -> name(name, scope, code);
      case Term.Number number -> number(number);
      case Term.Binary binary -> binary(binary, scope, code);
      case Term.Call call -> call(call, scope, code);
      case Term.Index index -> selectors.index(index, scope, code);
      case Term.Member member -> selectors.member(member, scope, code);
      case Term.Text text -> new Value.Text(text.text());
      case Term.Unary unary ->
          Operators.unary(unary.operator(), side(unary.of(), scope, code), code);
      case Term.Conditional it -> conditional(it, scope, code);
      case Term.Let let ->
          evaluate(
              let.body(),
              scope.with(let.name().text(), kept(side(let.value(), scope, code), code)),
              code);
      case Term.Items items ->
          new Value.Items(items.items().stream().map(it -> new Value.Deferred(it, scope)).toList());
      case Term.Range range -> range(range, scope);
      case Term.Typed typed -> new Value.OfType(typed.type());
      case Term.Computed computed -> computed(computed, scope, code);
    };
  }

  private Value computed(Term.Computed term, Scope scope, Code code) {
    List<Value> inputs = term.inputs().stream().map(it -> side(it, scope, code).value()).toList();
    mistakes.spend(term.span(), Formulas.size(term.formula(), MAX_FORMULA));
    Expr formula =
        Formulas.substitute(
            term.formula(),
            leaf ->
                leaf instanceof Expr.Field(int input, int width)
                    ? Conversions.fit(inputs.get(input), Type.unsigned(width), term.span(), code)
                    : leaf);
    return new Bits(formula, term.type());
  }

  /** Evaluates and reads. */
  Side side(Term term, Scope scope, Code code) {
    return new Side(Conversions.read(evaluate(term, scope, code), code), term.span());
  }

  Expr fit(Term term, Type type, Scope scope, Code code) {
    return Conversions.fit(evaluate(term, scope, code), type, term.span(), code);
  }

  /** A read value that is cheap to use several times. */
  static Value kept(Side side, Code code) {
    if (side.value() instanceof Bits || side.value() instanceof Value.Unsized) {
      Bits bits = Conversions.bits(side.value(), side.span(), code);
      var kept = new Bits(code.keep(bits.expr()), bits.type());
      if (code.exact != null) {
        code.exact.copied(bits, kept);
      }
      return kept;
    }
    return side.value();
  }

  /** Evaluates a term that needs no code. */
  Value constant(Term term, Scope scope) {
    return evaluate(term, scope, new Code());
  }

  int within(Term term, Scope scope, int least, int most, String what) {
    return Conversions.within(constant(term, scope), least, most, what, term.span());
  }

  /** A type of at most 64 bits, as for an address or a field. */
  Type type(Term term, Scope scope) {
    Type type = valueType(term, scope);
    Operators.checkedWidth(type.width(), Limbs.BITS, term.span());
    return type;
  }

  Type valueType(Term term, Scope scope) {
    Value value = callee(term, scope, new Code());
    if (Value.typeOf(value) instanceof Type type) {
      return type;
    }
    throw Conversions.notA("a type", value, term.span());
  }

  /** As {@link #evaluate}, but a value's name does not hide a type or a built-in function. */
  Value callee(Term term, Scope scope, Code code) {
    if (term instanceof Term.Name name) {
      Value builtin = Builtins.find(name.text());
      Value local = scope.find(name.text());
      boolean hidden =
          local != null
              ? local instanceof Value.Deferred
                  || local instanceof Value.Builtin
                  || local instanceof Value.Declared
                  || local instanceof Value.OfType
              : globals.declaresCallable(name.text());
      if (builtin != null && !hidden) {
        return builtin;
      }
    }
    return evaluate(term, scope, code);
  }

  /** What {@code work} gives, as one expression that reads no state unless {@code mayRead}. */
  Expr formula(Span span, boolean mayRead, Function<Code, Expr> work) {
    var code = new Code();
    Expr result = work.apply(code);
    Operators.checkedWidth(result.width(), Limbs.BITS, span);
    Expr formula = asFormula(code, result, mayRead);
    if (formula == null) {
      throw IsaCode.MISUSE.refusal(
          span,
          "this must be a formula: no effects, "
              + (mayRead ? "no memory" : "no state, no floats")
              + ", and at most "
              + MAX_FORMULA
              + " operations",
          mayRead ? "use registers and constants only" : "use fields and constants only");
    }
    return formula;
  }

  static @Nullable Expr asFormula(Code code, Expr result, boolean mayRead) {
    if (WideLowering.isWide(result)) {
      return null;
    }
    Expr narrow = code.narrow(result);
    Expr formula = Formulas.after(code.statements(), narrow, MAX_FORMULA);
    return formula == null
            || (!mayRead
                && Formulas.contains(
                    formula, it -> it instanceof Expr.Read || it instanceof Expr.Call))
        ? null
        : formula;
  }

  /** The scopes of a loop's rounds. */
  List<Scope> rounds(List<Term.Name> names, Term over, Scope scope) {
    var rounds = new ArrayList<Scope>();
    for (Value.Deferred item : items(over, scope)) {
      List<Value.Deferred> parts =
          names.size() == 1 ? List.of(item) : items(item.term(), item.scope());
      if (parts.size() != names.size()) {
        throw IsaCode.MISUSE.refusal(
            item.term().span(),
            "this has %s items, but the loop names %s".formatted(parts.size(), names.size()),
            "give every entry one item for each name");
      }
      Scope round = scope;
      for (int at = 0; at < parts.size(); at++) {
        round = round.with(names.get(at).text(), parts.get(at));
      }
      rounds.add(round);
    }
    return rounds;
  }

  private List<Value.Deferred> items(Term term, Scope scope) {
    return switch (constant(term, scope)) {
      case Value.Items(var items) -> items;
      case Value other -> throw Conversions.notA("a list", other, term.span());
    };
  }

  /** What a loop's variable was written as, however often it was passed on. */
  static Value.Deferred origin(Term term, Scope scope) {
    return term instanceof Term.Name name
            && scope.find(name.text()) instanceof Value.Deferred passed
        ? origin(passed.term(), passed.scope())
        : new Value.Deferred(term, scope);
  }

  private Value range(Term.Range range, Scope scope) {
    int first = within(range.first(), scope, -65_536, 65_536, "end of a range");
    int last = within(range.last(), scope, -65_536, 65_536, "end of a range");
    mistakes.spend(range.span(), Math.abs(last - first));
    var items = new ArrayList<Value.Deferred>();
    for (int step = 0; step <= Math.abs(last - first); step++) {
      int value = first < last ? first + step : first - step;
      var number = new Term.Number(range.span(), java.math.BigInteger.valueOf(value), "+" + value);
      items.add(new Value.Deferred(number, scope));
    }
    return new Value.Items(items);
  }

  private static Value number(Term.Number number) {
    String digits = number.spelling();
    if (digits.length() > 1
        && digits.charAt(0) == '0'
        && Character.isDigit(digits.charAt(1))
        && number.value().bitLength() > 1) {
      throw IsaCode.MISUSE.refusal(
          number.span(),
          digits + " would be decimal here; only among a variant's bits is it binary",
          "write 0b" + digits + ", or leave out the leading zeros");
    }
    return new Value.Int(number.value());
  }

  private Value name(Term.Name name, Scope scope, Code code) {
    Value value = scope.find(name.text());
    value = value != null ? value : globals.find(name);
    value = value != null ? value : Builtins.find(name.text());
    value = value == null && name.text().equals("cycle_count") ? cycleCount.get() : value;
    if (value == null) {
      List<String> known = scope.names();
      known.addAll(globals.names());
      known.addAll(Builtins.names());
      String remedy =
          Builtins.widthIn(name.text()) > Type.MAX_WIDTH
              ? "values have at most " + Type.MAX_WIDTH + " bits"
              : Suggestions.didYouMean(
                  name.text(), known, "define it, or declare it in the template");
      throw globals.unknown(name, remedy);
    }
    return switch (value) {
      case Value.Broken _ -> throw new Mistakes.AlreadyReported();
      case Value.Deferred(Term term, Scope own) -> evaluate(term, own, code);
      default -> value;
    };
  }

  private Value binary(Term.Binary binary, Scope scope, Code code) {
    String operator = binary.operator();
    if (operator.equals("&&") || operator.equals("||")) {
      return logical(binary, scope, code);
    }
    Value left = Conversions.asPlace(evaluate(binary.left(), scope, code));
    if (operator.equals("++")) {
      return concat(left, binary, scope, code);
    }
    var first = new Side(Conversions.read(left, code), binary.left().span());
    return Operators.binary(operator, first, side(binary.right(), scope, code), code);
  }

  /** Places and constants join into a place, unless the right side has effects to keep in order. */
  private Value concat(Value left, Term.Binary binary, Scope scope, Code code) {
    Value[] right = new Value[1];
    List<Stmt> between =
        code.nested(() -> right[0] = Conversions.asPlace(evaluate(binary.right(), scope, code)));
    Value high = left instanceof Bits(Expr.Const _, _) ? Places.constant((Bits) left) : left;
    Value low =
        right[0] instanceof Bits(Expr.Const _, _) ? Places.constant((Bits) right[0]) : right[0];
    if (high instanceof Place a
        && low instanceof Place b
        && (left instanceof Place || right[0] instanceof Place)
        && Places.onlySetsLocals(between)) {
      between.forEach(code::emit);
      Operators.checkedWidth(a.type().width() + b.type().width(), Type.MAX_WIDTH, binary.span());
      return Places.concat(a, b);
    }
    var first = new Side(Conversions.read(left, code), binary.left().span());
    between.forEach(code::emit);
    return Operators.binary(
        "++", first, new Side(Conversions.read(right[0], code), binary.right().span()), code);
  }

  private Value logical(Term.Binary binary, Scope scope, Code code) {
    boolean isAnd = binary.operator().equals("&&");
    Expr left = fit(binary.left(), Type.BIT, scope, code);
    if (Exprs.is(left, isAnd ? 0 : 1)) {
      return new Bits(left, Type.BIT);
    }
    Expr[] right = new Expr[1];
    List<Stmt> block = code.nested(() -> right[0] = fit(binary.right(), Type.BIT, scope, code));
    boolean harmless =
        block.stream()
            .allMatch(
                it ->
                    it instanceof Stmt.Set
                        || it instanceof Stmt.Use use
                            && use.phase() == Stmt.Use.Phase.READ
                            && selectors.isPlainRead(use, scope));
    if (harmless) {
      block.forEach(code::emit);
      return new Bits(Exprs.binary(isAnd ? BinaryOp.AND : BinaryOp.OR, left, right[0]), Type.BIT);
    }
    Expr needed = isAnd ? left : Exprs.not(left);
    return new Bits(
        Places.choose(needed, block, right[0], List.of(), isAnd ? Exprs.FALSE : Exprs.TRUE, code),
        Type.BIT);
  }

  private Value conditional(Term.Conditional term, Scope scope, Code code) {
    Expr test = fit(term.condition(), Type.BIT, scope, code);
    if (test instanceof Expr.Const known) {
      return evaluate(known.value() != 0 ? term.then() : term.otherwise(), scope, code);
    }
    Expr condition = code.keep(test);
    Value[] values = new Value[2];
    List<Stmt> first =
        code.nested(() -> values[0] = Conversions.asPlace(evaluate(term.then(), scope, code)));
    List<Stmt> second =
        code.nested(() -> values[1] = Conversions.asPlace(evaluate(term.otherwise(), scope, code)));
    boolean plain = Places.onlySetsLocals(first) && Places.onlySetsLocals(second);
    if (plain
        && values[0] instanceof Place a
        && values[1] instanceof Place b
        && a.type().equals(b.type())) {
      first.forEach(code::emit);
      second.forEach(code::emit);
      return Places.either(condition, a, b);
    }
    first.addAll(code.nested(() -> values[0] = Conversions.read(values[0], code)));
    second.addAll(code.nested(() -> values[1] = Conversions.read(values[1], code)));
    var then = new Side(values[0], term.then().span());
    var otherwise = new Side(values[1], term.otherwise().span());
    Function<Type, Expr> thenIn = type -> Conversions.fit(then.value(), type, then.span(), code);
    Function<Type, Expr> otherwiseIn =
        type -> Conversions.fit(otherwise.value(), type, otherwise.span(), code);
    if (plain && !(then.value() instanceof Bits) && !(otherwise.value() instanceof Bits)) {
      first.forEach(code::emit);
      second.forEach(code::emit);
      return new Value.Unsized(
          type -> Exprs.select(condition, thenIn.apply(type), otherwiseIn.apply(type)));
    }
    Type type = Operators.common("?", then, otherwise, code);
    var result =
        new Bits(
            Places.choose(
                condition, first, thenIn.apply(type), second, otherwiseIn.apply(type), code),
            type);
    return code.exact == null
        ? result
        : code.exact.conditional(condition, then.value(), otherwise.value(), result, code);
  }

  private Value call(Term.Call call, Scope scope, Code code) {
    Value callee = callee(call.callee(), scope, code);
    if (callee instanceof Value.Declared(Declaration.Function function)) {
      Builtins.checkCount(function.parameters().size(), call.arguments().size(), call.span());
      var arguments = new ArrayList<Side>();
      for (Declaration.Parameter parameter : function.parameters()) {
        Term argument = call.arguments().get(arguments.size());
        Value value = evaluate(argument, scope, code);
        arguments.add(
            new Side(
                parameter.byReference() ? value : Conversions.read(value, code), argument.span()));
      }
      return statements.invoke(function, arguments, call.span(), code);
    }
    var arguments = new ArrayList<Side>();
    call.arguments().forEach(argument -> arguments.add(side(argument, scope, code)));
    return switch (callee) {
      case Value.Builtin(String name) -> Builtins.call(name, arguments, call.span(), code);
      case Value.OfType(Type type) -> {
        Builtins.checkCount(1, arguments.size(), call.span());
        yield Builtins.cast(type, arguments.getFirst(), code);
      }
      default -> throw Conversions.notA("a function", callee, call.callee().span());
    };
  }
}
