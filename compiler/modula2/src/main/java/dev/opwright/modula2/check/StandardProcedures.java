package dev.opwright.modula2.check;

import dev.opwright.modula2.codes.Modula2Code;
import dev.opwright.modula2.resolve.Standard;
import dev.opwright.modula2.syntax.Expression;
import dev.opwright.modula2.syntax.Operator;
import dev.opwright.modula2.tree.Action;
import dev.opwright.modula2.tree.DataType;
import dev.opwright.modula2.tree.Term;
import dev.opwright.modula2.tree.Variable;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Checks one call of a standard procedure that returns nothing. */
record StandardProcedures(Site site, Standard name, Expression.Call call) {
  static final Set<Standard> ALL =
      Set.of(
          Standard.INC,
          Standard.DEC,
          Standard.INCL,
          Standard.EXCL,
          Standard.NEW,
          Standard.DISPOSE,
          Standard.HALT,
          Standard.THROW);

  List<Action> check() {
    var calls = new Calls(site);
    switch (name) {
      case INC, DEC -> {
        return calls.takes(call, 1, 2) ? step() : List.of();
      }
      case INCL, EXCL -> {
        return calls.takes(call, 2, 2) ? include() : List.of();
      }
      case NEW, DISPOSE -> {
        return calls.takes(call, 1, Integer.MAX_VALUE) ? allocate() : List.of();
      }
      case HALT -> {
        return calls.takes(call, 0, 1) ? halt() : List.of();
      }
      case THROW -> {
        call.arguments().forEach(site.expressions()::whole);
        return calls.takes(call, 0, 1) ? List.of(new Action.Throw(call.span())) : List.of();
      }
      default -> {
        calls.unusedResult(call);
        return List.of();
      }
    }
  }

  private Expression first() {
    return call.arguments().getFirst();
  }

  private List<Action> halt() {
    DataType integer = site.types().integer;
    return List.of(
        new Action.Halt(
            call.arguments().isEmpty()
                ? new Term.Whole(BigInteger.ONE, integer)
                : site.expressions().value(first(), integer)));
  }

  private List<Action> step() {
    Term target = site.expressions().variable(first());
    Term amount =
        call.arguments().size() == 2
            ? amount(target, call.arguments().getLast())
            : site.types().number(1);
    DataType type = target.type();
    if (!(type instanceof DataType.Ordinal || type instanceof DataType.Pointer)) {
      site.mismatch(first().span(), "a variable of an ordinal type", type);
      return List.of();
    }
    var actions = new ArrayList<Action>();
    if (!(target instanceof Term.Use)) {
      Variable reference = site.hidden("stepped", type, true);
      actions.add(new Action.Bind(reference, site.addressed(target)));
      target = new Term.Use(reference, type);
    }
    DataType sumType =
        type instanceof DataType.Ordinal ordinal
            ? (ordinal.isNumeric() ? ordinal.base() : site.types().integer)
            : site.types().address;
    Term sum =
        new Term.Operation(
            name == Standard.INC ? Operator.ADD : Operator.SUBTRACT,
            Conversions.converted(target, sumType),
            Conversions.converted(amount, sumType),
            sumType,
            call.span());
    actions.add(
        new Action.Assign(
            target,
            type instanceof DataType.Ordinal ordinal
                ? site.conversions().checked(sum, ordinal, call.span())
                : Conversions.converted(sum, type),
            call.span()));
    return actions;
  }

  /** As in gm2, a pointer may also be stepped by a value of its own type. */
  private Term amount(Term target, Expression amount) {
    Term value = site.expressions().value(amount);
    return target.type() instanceof DataType.Pointer && value.type() == target.type()
        ? value
        : site.expressions().whole(value, amount.span());
  }

  private List<Action> include() {
    Term set = site.expressions().variable(first());
    if (!(set.type() instanceof DataType.SetType type)) {
      site.mismatch(first().span(), "a set", set.type());
      return List.of();
    }
    Term element = site.expressions().value(call.arguments().getLast(), type.element());
    return List.of(
        new Action.Include(
            set instanceof Term.Use ? set : site.addressed(set), element, name == Standard.INCL));
  }

  /** NEW and DISPOSE call whichever ALLOCATE and DEALLOCATE are visible. */
  private List<Action> allocate() {
    Term pointer = site.expressions().variable(first());
    if (!(pointer.type() instanceof DataType.Pointer type)) {
      site.mismatch(first().span(), "a pointer", pointer.type());
      return List.of();
    }
    String procedure = name == Standard.NEW ? "ALLOCATE" : "DEALLOCATE";
    if (site.scope().find(procedure) == null) {
      if (site.meanings().firstUndeclared(site.scope(), procedure)) {
        site.error(
            Modula2Code.UNDECLARED.at(
                call.span(),
                name + " needs a procedure " + procedure,
                "add `FROM Storage IMPORT " + procedure + ";`"));
      }
      return List.of();
    }
    Expression size =
        new Expression.WholeLiteral(BigInteger.valueOf(type.target().get().size()), first().span());
    return new Calls(site)
        .statement(
            new Expression.Call(
                new Expression.Identifier(procedure, call.callee().span()),
                List.of(first(), size),
                call.span()));
  }
}
