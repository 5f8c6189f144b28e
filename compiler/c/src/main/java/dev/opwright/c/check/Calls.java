package dev.opwright.c.check;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.codes.Warning;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.syntax.Expression;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Shape;
import dev.opwright.c.tree.Symbol;
import dev.opwright.c.tree.Term;
import dev.opwright.c.tree.Traits;
import dev.opwright.il.Intrinsic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Checks calls. */
final class Calls {
  final Builtins builtins;
  final Library library;
  private final Context context;
  private final Intrinsic.Table intrinsics;

  Calls(Context context, Intrinsic.Table intrinsics) {
    this.context = context;
    this.intrinsics = intrinsics;
    this.builtins = new Builtins(context);
    this.library = new Library(context);
  }

  Term call(Expression.Call call) {
    Token at = call.at();
    if (call.callee().bare() instanceof Expression.Name(Token name)) {
      boolean declared = context.names.find(name.text()) != null;
      if (!declared && name.text().startsWith(Intrinsic.PREFIX)) {
        return builtin(name, call.arguments());
      }
      if (name.text().equals("alloca") && (!declared || context.linking.isForeign("alloca"))) {
        return builtins.call(name, "alloca", call.arguments());
      }
      if (!declared && (name.text().startsWith("__atomic_") || name.text().startsWith("__sync_"))) {
        return Atomics.has(name.text())
            ? Atomics.call(name, values(call.arguments()), context)
            : context.error(CCode.UNSUPPORTED, name, name.quoted() + " is not supported");
      }
      if (!declared) {
        context.linking.declareImplicitly(name);
      }
    }
    return apply(at, context.expressions.value(call.callee()), values(call.arguments()));
  }

  List<Term> values(List<Expression> arguments) {
    var values = new ArrayList<Term>(arguments.size());
    for (Expression argument : arguments) {
      values.add(context.expressions.value(argument));
    }
    return values;
  }

  private Term builtin(Token name, List<Expression> arguments) {
    String bare = name.text().substring(Intrinsic.PREFIX.length());
    if (Builtins.has(bare)) {
      return builtins.call(name, bare, arguments);
    }
    List<Term> values = values(arguments);
    if (bare.equals("strlen")
        && values.size() == 1
        && Formats.literal(values.getFirst()) instanceof Term.Text text) {
      return Folding.whole(
          context.types.size,
          name,
          Arrays.stream(text.units()).takeWhile(unit -> unit != 0).count());
    }
    // An instruction may be called `abs` or `sqrt`; what gcc means by the name comes first.
    if (library.function(name, bare) instanceof Symbol function) {
      return apply(name, function, values);
    }
    List<Intrinsic> instructions = intrinsics.named(name.text());
    for (Intrinsic instruction : instructions) {
      if (instruction.parameters().size() == values.size()) {
        return intrinsic(name, instruction, values);
      }
    }
    if (!instructions.isEmpty()) {
      return wrongCount(
          name,
          name.quoted(),
          instructions.stream()
              .map(it -> Integer.toString(it.parameters().size()))
              .collect(Collectors.joining(" or ")),
          values.size());
    }
    if (context.names.find(bare) instanceof Binding.Entity entity
        && entity.symbol().type.isFunction()
        && entity.at().isSystem()) {
      return apply(name, entity.symbol(), values);
    }
    return context.error(
        CCode.UNSUPPORTED,
        name,
        name.quoted()
            + " is neither a built-in function that is supported, nor an instruction of this"
            + " processor");
  }

  private Term intrinsic(Token name, Intrinsic instruction, List<Term> values) {
    var parameters = new ArrayList<CType>();
    var arguments = new ArrayList<Term>();
    for (Intrinsic.Parameter parameter : instruction.parameters()) {
      Term value = values.get(arguments.size());
      Term argument = context.conversions.cast(value.at(), typeOf(parameter), value);
      if (parameter.constant()) {
        argument =
            StaticValues.of(argument) instanceof Term constant
                ? constant
                : context.error(
                    CCode.NOT_CONSTANT,
                    value.at(),
                    "this operand is part of the instruction, and so must be constant");
      }
      parameters.add(typeOf(parameter));
      arguments.add(argument);
    }
    CType result = instruction.result() == null ? CType.VOID : typeOf(instruction.result());
    return apply(
        name,
        new Symbol(
            instruction.name(),
            name,
            CType.of(new Shape.Signature(result, parameters, false, true)),
            Symbol.Storage.EXTERNAL),
        arguments);
  }

  private CType typeOf(Intrinsic.Parameter parameter) {
    BasicTypes types = context.types;
    return !parameter.isFloat()
        ? types.ofWidth(parameter.bits(), false)
        : parameter.bits() == 32
            ? types.single
            : types.real.bits() == 64 ? types.real : types.longReal;
  }

  Term wrongCount(Token at, String callee, String expected, int given) {
    return context.error(
        CCode.ARGUMENT_COUNT,
        at,
        callee
            + " takes "
            + expected
            + (expected.matches("(at least )?1") ? " argument" : " arguments")
            + ", not "
            + given);
  }

  Term apply(Token at, Symbol function, List<Term> values) {
    return apply(at, context.conversions.value(new Term.Name(at, function)), values);
  }

  private Term apply(Token at, Term callee, List<Term> values) {
    CType type = callee.type();
    if (!type.isPointer() || !(type.target().shape() instanceof Shape.Signature signature)) {
      return type.isError() || type.isPointer() && type.target().isError()
          ? new Term.Mistake(at)
          : context.error(CCode.MISMATCH, at, type.quoted() + " is not a function");
    }
    var arguments = new ArrayList<Term>(values.size());
    var call = new Term.Call(signature.result().unqualified(), at, callee, arguments);
    Symbol function = call.function();
    String name = function == null ? "the function" : "`" + function.name + "`";
    int fixed = signature.parameters().size();
    if (values.size() < fixed
        || values.size() > fixed && signature.prototyped() && !signature.variadic()) {
      return wrongCount(at, name, (signature.variadic() ? "at least " : "") + fixed, values.size());
    }
    if (!call.type().isComplete() && !call.type().isVoid()) {
      return context.conversions.incomplete(at, call.type());
    }
    for (Term value : values) {
      int index = arguments.size();
      arguments.add(
          index < fixed
              ? context.conversions.assigned(
                  value,
                  signature.parameters().get(index),
                  "parameter " + (index + 1) + " of " + name)
              : context.conversions.promoteArgument(value));
    }
    if (function != null) {
      if (context.function != null
          && (function.has(Traits.Flag.RETURNS_TWICE) || function.name.endsWith("setjmp"))) {
        context.function.returnsTwice = true;
      }
      if (function.traits.format != null && context.reporter.gives(Warning.FORMAT, at)) {
        new Formats(context, function.traits.format, arguments).check(at);
      }
    }
    return call;
  }
}
