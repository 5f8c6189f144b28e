package dev.opwright.c.check;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.codes.Warning;
import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.syntax.Expression;
import dev.opwright.c.syntax.Initial;
import dev.opwright.c.syntax.TypeName;
import dev.opwright.c.syntax.TypeOrExpression;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Initializer;
import dev.opwright.c.tree.Structure;
import dev.opwright.c.tree.Symbol;
import dev.opwright.c.tree.Term;
import dev.opwright.diagnostics.Source;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks expressions. */
final class Expressions {
  private final Context context;
  private final Conversions conversions;
  private final Operators operators;

  /** Names that have been reported as undeclared. */
  private final Set<String> undeclared = new HashSet<>();

  Expressions(Context context) {
    this.context = context;
    this.conversions = context.conversions;
    this.operators = context.operators;
  }

  Term value(Expression expression) {
    return conversions.value(check(expression));
  }

  /** A value that is compared with zero. */
  Term test(Expression expression) {
    Lints.checkCondition(expression, context.reporter);
    return conversions.test(value(expression));
  }

  /** A value that is dropped. */
  Term effect(Expression expression) {
    Term term = value(expression);
    Lints.checkDropped(expression, term, context.reporter);
    return term;
  }

  /** An integer constant; null after an error. {@code what} says what it is for. */
  Term.@Nullable Whole constant(Expression expression, String what) {
    Term term = value(expression);
    if (term.type().isInteger() && StaticValues.of(term) instanceof Term.Whole whole) {
      return whole;
    }
    if (!term.type().isError()) {
      context.reporter.error(
          CCode.NOT_CONSTANT, expression.at(), what + " must be an integer constant");
    }
    return null;
  }

  Term unevaluated(Expression expression) {
    context.unevaluated++;
    Term term = check(expression);
    context.unevaluated--;
    return term;
  }

  /** The value of a branch that a constant test may rule out, and then gets fewer warnings. */
  private Term branch(Expression expression, Term test, boolean takenIf) {
    return conversions.value(
        test.isConstant() && Folding.truth(test) != takenIf
            ? unevaluated(expression)
            : check(expression));
  }

  /** The term may name an object or a function. */
  Term check(Expression expression) {
    Token at = expression.at();
    return switch (expression) {
      case Expression.Name _ -> name(at);
      case Expression.Literal _ -> Constants.literal(at, context);
      case Expression.Infix infix -> infix(infix);
      case Expression.Parenthesized parenthesized -> check(parenthesized.inner());
      case Expression.Member member -> member(member);
      case Expression.Call call -> context.calls.call(call);
      case Expression.Cast cast -> {
        int mark = context.lengthMark();
        CType type = context.typeBuilder.typeName(cast.type());
        yield context.afterLengths(mark, conversions.cast(at, type, value(cast.operand())));
      }
      case Expression.Prefix prefix -> prefix(at, prefix.operand());
      case Expression.Assignment assignment -> assignment(assignment);
      case Expression.Postfix postfix -> step(at, postfix.operand(), true);
      case Expression.Conditional conditional -> conditional(conditional);
      case Expression.Strings strings -> Constants.string(strings.parts(), context);
      case Expression.Measure measure -> measure(measure);
      case Expression.CompoundLiteral literal -> compoundLiteral(literal);
      case Expression.Braced braced ->
          context.function == null
              ? outsideFunction(at, "a statement expression")
              : context.function.braced(braced);
      case Expression.LabelAddress _ ->
          context.function == null
              ? outsideFunction(at, "a label's address")
              : new Term.Whole(context.types.voidPointer, at, context.function.jumps.address(at));
      case Expression.Generic generic -> generic(generic);
      case Expression.VaArg next -> context.calls.builtins.nextArgument(next);
      case Expression.OffsetOf offset -> offsetOf(offset);
      case Expression.TypesCompatible pair ->
          context.integer(
              at,
              context.compatibility.sameUnqualified(
                      context.typeBuilder.unevaluated(pair.left()),
                      context.typeBuilder.unevaluated(pair.right()))
                  ? 1
                  : 0);
    };
  }

  private Term outsideFunction(Token at, String what) {
    return context.error(CCode.MISPLACED, at, what + " must be inside a function");
  }

  private Term name(Token at) {
    return switch (context.names.find(at.text())) {
      case Binding.Entity entity -> {
        context.usage.named(entity.symbol(), at);
        yield new Term.Name(at, entity.symbol());
      }
      case Binding.Constant constant ->
          Folding.convert(constant.value().type(), at, constant.value());
      case Binding.Typedef _ ->
          context.error(CCode.MISMATCH, at, at.quoted() + " is a type, not a value");
      case null -> predeclared(at);
    };
  }

  private Term predeclared(Token at) {
    switch (at.text()) {
      case "true", "false" -> {
        return new Term.Whole(context.types.bool, at, at.text().equals("true") ? 1 : 0);
      }
      case "nullptr" -> {
        return new Term.Whole(context.types.nullPointer, at, 0);
      }
      case "__func__", "__FUNCTION__", "__PRETTY_FUNCTION__" -> {
        byte[] name = Source.bytes(context.function == null ? "" : context.function.symbol.name);
        var units = new int[name.length];
        Arrays.setAll(units, i -> name[i] & 0xff);
        return new Term.Text(
            CType.array(context.types.character.with(CType.CONST), name.length + 1L, null),
            at,
            units);
      }
      default -> {
        if (undeclared.add(at.text())) {
          context.reporter.error(
              CCode.UNDECLARED,
              at,
              at.quoted() + " is not declared",
              context.reporter.remedy(at.text(), context.names.names()));
        }
        return new Term.Mistake(at);
      }
    }
  }

  private Term prefix(Token at, Expression operand) {
    return switch (at.kind()) {
      case INCREMENT, DECREMENT -> step(at, operand, false);
      case STAR -> operators.indirect(at, value(operand));
      case AMPERSAND -> address(at, check(operand));
      default -> operators.unary(at, value(operand));
    };
  }

  private Term step(Token at, Expression operand, boolean givesOld) {
    return operators.modify(
        at,
        at.is(Kind.INCREMENT) ? Kind.PLUS : Kind.MINUS,
        check(operand),
        context.integer(at, 1),
        givesOld);
  }

  Term address(Token at, Term object) {
    if (object.type().isError()) {
      return object;
    }
    if (!object.isLvalue() && !object.type().isFunction()) {
      return context.error(
          CCode.NOT_ASSIGNABLE, at, "only a variable, another object or a function has an address");
    }
    if (Conversions.bitField(object) != null) {
      return context.error(CCode.NOT_ASSIGNABLE, at, "a bit-field has no address");
    }
    if (Conversions.root(object) instanceof Term.Name name && name.symbol().register) {
      return context.error(
          CCode.NOT_ASSIGNABLE,
          at,
          name.at().quoted() + " is declared `register`, and so has no address");
    }
    return conversions.address(at, object, object.type());
  }

  private Term infix(Expression.Infix infix) {
    Token at = infix.at();
    Lints.checkGrouping(infix, context.reporter);
    if (at.is(Kind.COMMA)) {
      Term first = effect(infix.left());
      Term then = value(infix.right());
      return new Term.Sequence(then.type(), at, first, then);
    }
    Term left = value(infix.left());
    if (at.is(Kind.AND) || at.is(Kind.OR)) {
      left = conversions.test(left);
      Term right = conversions.test(branch(infix.right(), left, at.is(Kind.AND)));
      return left.type().isError() || right.type().isError()
          ? new Term.Mistake(at)
          : Folding.logical(context.types.integer, at, at.is(Kind.AND), left, right);
    }
    Term right = value(infix.right());
    return at.is(Kind.LEFT_BRACKET)
        ? operators.index(at, left, right)
        : operators.binary(at, at.kind(), left, right);
  }

  private Term assignment(Expression.Assignment assignment) {
    Term target = check(assignment.target());
    Term value = value(assignment.value());
    Token at = assignment.at();
    return at.kind().compounded() instanceof Kind operator
        ? operators.modify(at, operator, target, value, false)
        : operators.assign(at, target, value);
  }

  private Term conditional(Expression.Conditional conditional) {
    Token at = conditional.at();
    Term test = conversions.test(value(conditional.test()));
    Term yes = conditional.yes() == null ? test : branch(conditional.yes(), test, true);
    if (conditional.yes() == null && !test.isConstant() && !test.type().isError()) {
      Term promoted = conversions.promote(test);
      Term.Name kept = context.temporary(at, promoted.type());
      yes = operators.likeOriginal(new Term.Load(kept.type(), at, kept), test);
      test = new Term.Assign(kept.type(), at, kept, promoted);
    }
    return operators.choice(at, test, yes, branch(conditional.no(), test, false));
  }

  private Term member(Expression.Member member) {
    Token at = member.at();
    Term base = at.is(Kind.DOT) ? check(member.base()) : value(member.base());
    CType type = base.type();
    if (at.is(Kind.ARROW) ? type.isStructure() : type.isPointer() && type.target().isStructure()) {
      return context.error(
          CCode.MISMATCH,
          at,
          at.quoted() + " does not take " + type.quoted(),
          at.is(Kind.DOT) ? "use `->`" : "use `.`");
    }
    return select(at.is(Kind.DOT) ? base : operators.indirect(at, base), member.name());
  }

  private Term select(Term base, Token name) {
    if (!(base.type().shape() instanceof Structure structure)) {
      return base.type().isError()
          ? base
          : context.error(CCode.MISMATCH, name, base.type().quoted() + " has no members");
    }
    int index = structure.indexOf(name.text());
    if (index < 0) {
      return noMember(base.type(), structure, name);
    }
    Structure.Field field = structure.fields().get(index);
    var member =
        new Term.Member(
            field.type().with(base.type().qualifiers() & (CType.CONST | CType.VOLATILE)),
            name,
            base,
            field);
    return field.name() == null ? select(member, name) : member;
  }

  Term noMember(CType type, Structure structure, Token name) {
    return structure.isComplete()
        ? context.error(
            CCode.UNDECLARED,
            name,
            type.quoted() + " has no member " + name.quoted(),
            context.reporter.suggestion(name.text(), structure.names()))
        : conversions.incomplete(name, type);
  }

  private Term measure(Expression.Measure measure) {
    Token at = measure.at();
    int mark = context.lengthMark();
    Term operand =
        measure.operand() instanceof TypeOrExpression.Of of ? unevaluated(of.expression()) : null;
    CType type =
        operand == null
            ? context.typeBuilder.typeName((TypeName) measure.operand())
            : operand.type();
    List<Term> lengths = context.takeLengths(mark);
    if (type.isError()) {
      return new Term.Mistake(at);
    }
    if (operand instanceof Term.Member member && member.field().bits() != null) {
      return context.error(CCode.MISMATCH, at, at.quoted() + " does not take a bit-field");
    }
    if (!type.isComplete()
        && !type.isVoid()
        && !type.isFunction()
        && (at.is(Kind.SIZEOF) || !type.isArray())) {
      return conversions.incomplete(at, type);
    }
    if (!at.is(Kind.SIZEOF)) {
      return Folding.whole(
          context.types.size,
          at,
          operand instanceof Term.Name name
              ? name.symbol().alignment()
              : operand instanceof Term.Member member
                  ? member.field().alignment()
                  : type.alignment());
    }
    if (operand instanceof Term.Name name && name.symbol().writtenAsArray) {
      context.reporter.warn(
          Warning.SIZEOF_ARRAY_ARGUMENT,
          name.at(),
          "the parameter "
              + name.at().quoted()
              + " is a pointer, so this is the size of a pointer");
    }
    Term size = operators.sizeOf(at, type);
    return type.isVariableLength()
        ? Context.after(operand == null ? lengths : List.of(conversions.value(operand)), size)
        : size;
  }

  private Term compoundLiteral(Expression.CompoundLiteral literal) {
    Token at = literal.at();
    int mark = context.lengthMark();
    CType type = context.typeBuilder.typeName(literal.type());
    if (type.isVariableLength() || !type.isComplete() && !type.isArray()) {
      return context.error(
          CCode.BAD_TYPE, at, "a compound literal cannot have type " + type.quoted());
    }
    boolean inFile = context.function == null && context.unevaluated == 0;
    var object = new Symbol("", at, type, inFile ? Symbol.Storage.LOCAL : Symbol.Storage.AUTOMATIC);
    Initializer contents = Initializers.check(object, literal.contents(), context);
    if (inFile) {
      object.initializer = contents;
      object.defined = true;
      context.statics.add(object);
      return new Term.Name(at, object);
    }
    var term = new Term.Literal(object.type, at, object, contents);
    return type.isVariablyModified()
        ? new Term.Indirect(
            object.type, at, context.afterLengths(mark, conversions.address(at, term, object.type)))
        : term;
  }

  private Term generic(Expression.Generic generic) {
    context.unevaluated++;
    CType type =
        generic.control() instanceof TypeOrExpression.Of of
            ? value(of.expression()).type()
            : context.typeBuilder.unevaluated((TypeName) generic.control());
    context.unevaluated--;
    var seen = new ArrayList<CType>();
    Expression.Association chosen = null;
    Expression.Association fallback = null;
    for (Expression.Association choice : generic.choices()) {
      CType candidate =
          choice.type() == null ? null : context.typeBuilder.unevaluated(choice.type());
      if (candidate == null
          ? fallback != null
          : seen.stream().anyMatch(it -> context.compatibility.same(it, candidate))) {
        context.reporter.error(
            CCode.DUPLICATE, choice.at(), "this _Generic already has such a choice");
      } else if (candidate == null) {
        fallback = choice;
      } else if (!candidate.isError()) {
        seen.add(candidate);
        chosen = context.compatibility.same(type, candidate) ? choice : chosen;
      }
    }
    chosen = chosen == null ? fallback : chosen;
    for (Expression.Association choice : generic.choices()) {
      if (choice != chosen) {
        unevaluated(choice.value());
      }
    }
    if (type.isError()) {
      return new Term.Mistake(generic.at());
    }
    return chosen == null
        ? context.error(
            CCode.MISMATCH, generic.at(), "this _Generic has no choice for " + type.quoted())
        : check(chosen.value());
  }

  private Term offsetOf(Expression.OffsetOf offset) {
    Token at = offset.at();
    CType type = context.typeBuilder.unevaluated(offset.type());
    Term object = new Term.Indirect(type, at, new Term.Whole(context.types.pointerTo(type), at, 0));
    for (Initial.Designator step : offset.path()) {
      if (step.first() != null && !object.type().isArray() && !object.type().isError()) {
        return context.error(CCode.MISMATCH, step.at(), object.type().quoted() + " is no array");
      }
      object =
          step.first() == null
              ? select(object, step.at())
              : operators.index(step.at(), conversions.value(object), value(step.first()));
    }
    return conversions.convert(address(at, object), context.types.size);
  }
}
