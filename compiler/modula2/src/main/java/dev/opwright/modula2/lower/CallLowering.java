package dev.opwright.modula2.lower;

import dev.opwright.il.AbiType;
import dev.opwright.il.Binary;
import dev.opwright.il.Instruction;
import dev.opwright.il.Value;
import dev.opwright.modula2.tree.DataType;
import dev.opwright.modula2.tree.Procedure;
import dev.opwright.modula2.tree.Signature;
import dev.opwright.modula2.tree.Term;
import java.util.ArrayList;
import java.util.List;

/** Lowers calls. Whatever is not a scalar goes by address, and the callee makes any copy. */
record CallLowering(TermLowering terms, Emitter code) {
  /** The result; for a structured one, its address. */
  Value call(Term.Call call) {
    Signature signature = call.signature();
    var arguments = new ArrayList<Instruction.Argument>();
    Value callee = terms.value(call.callee());
    terms.checks.nonZero(code.pointer.type(), callee, Fault.NIL, call.span());
    if (call.callee() instanceof Term.ProcedureValue(Procedure procedure, _)
        && procedure.parent() != null) {
      arguments.add(pointer(terms.frame.blockOf(procedure.parent())));
    }
    DataType type = signature.result();
    Value result = Value.of(0);
    if (type != null && !type.isScalar()) {
      result = code.slot(type, "");
      arguments.add(pointer(result));
    }
    boolean bundled = terms.lowering.isBundled(call.callee());
    boolean external = signature.foreign() && !bundled;
    int fixed = signature.parameters().size();
    for (int index = 0; index < fixed; index++) {
      Term actual = call.arguments().get(index);
      Signature.Parameter formal = signature.parameters().get(index);
      boolean made = terms.lowering.makesPointers;
      pass(actual, formal, signature.foreign(), arguments);
      // The library takes sizes as addresses.
      if (bundled
          && (actual instanceof Term.Whole || actual instanceof Term.Convert(Term.Use _, _, _))) {
        terms.lowering.makesPointers = made;
      }
      terms.noteMadePointer(
          Pointers.isExposed(actual, formal)
              || external && formal.byReference() && Pointers.isPointer(formal.type()));
    }
    terms.noteMadePointer(external && type != null && Pointers.isPointer(type));
    int variadicFrom = signature.variadic() ? arguments.size() : Instruction.Call.FIXED;
    call.arguments()
        .subList(fixed, call.arguments().size())
        .forEach(extra -> arguments.add(promoted(scalar(extra))));
    if (type != null && type.isScalar()) {
      Shape shape = Shape.of(type);
      Value.Temp given = code.out.call(code.passed(shape), callee, arguments, variadicFrom);
      // C leaves the upper bits of a narrow result to chance.
      result = signature.foreign() ? code.narrowed(shape, given) : code.received(shape, given);
    } else {
      code.out.callVoid(callee, arguments, variadicFrom);
    }
    terms.checks.afterCall();
    return result;
  }

  private void pass(
      Term actual,
      Signature.Parameter formal,
      boolean foreign,
      List<Instruction.Argument> arguments) {
    if (formal.type().isScalar() && !formal.byReference()) {
      arguments.add(scalar(actual));
      return;
    }
    arguments.add(pointer(terms.address(actual)));
    if (foreign) {
      return;
    }
    List<Value> highs = terms.highs(actual);
    DataType given = actual.type();
    for (DataType open = formal.type();
        open instanceof DataType.OpenArray(DataType element);
        open = element) {
      arguments.add(
          new Instruction.Argument(code.passed(terms.lowering.word), high(given, highs, element)));
      highs = highs.isEmpty() ? highs : highs.subList(1, highs.size());
      given = given instanceof DataType.Indexed array ? array.element() : given;
    }
  }

  private Value high(DataType given, List<Value> highs, DataType element) {
    if (element instanceof DataType.Ordinal unit && unit.kind() == DataType.Kind.STORAGE) {
      // As raw bytes, a string includes its terminator.
      Value size =
          given instanceof DataType.StringType
              ? Value.of(given.size() + 1)
              : terms.frame.openSize(given, highs);
      int shift = Long.numberOfTrailingZeros(unit.size());
      if (size instanceof Value.Const(long bytes)) {
        return Value.of(Math.max(0, bytes - 1) >> shift);
      }
      return code.resized(
          code.out.binary(Binary.SHR, code.pointer.type(), code.offset(size, -1), Value.of(shift)),
          code.pointer,
          terms.lowering.word.type());
    }
    if (given instanceof DataType.Array array) {
      return Value.of(array.index().count().longValue() - 1);
    }
    return highs.isEmpty() ? Value.of(given.size() - 1) : highs.getFirst();
  }

  private Instruction.Argument scalar(Term term) {
    return new Instruction.Argument(code.passed(Shape.of(term.type())), terms.value(term));
  }

  /** After {@code ...}, C takes nothing narrower than its {@code int}. */
  private Instruction.Argument promoted(Instruction.Argument argument) {
    return argument.type() == AbiType.SubWord.SB || argument.type() == AbiType.SubWord.UB
        ? new Instruction.Argument(AbiType.SubWord.SH, argument.value())
        : argument;
  }

  private Instruction.Argument pointer(Value address) {
    return new Instruction.Argument(code.passed(code.pointer), address);
  }
}
