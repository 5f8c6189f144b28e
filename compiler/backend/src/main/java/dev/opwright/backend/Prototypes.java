package dev.opwright.backend;

import dev.opwright.backend.tree.Bits;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.il.AbiType;
import dev.opwright.il.Aggregate;
import dev.opwright.il.Function;
import dev.opwright.il.IlCode;
import dev.opwright.il.Instruction.Argument;
import dev.opwright.il.Instruction.Call;
import dev.opwright.il.Program;
import dev.opwright.il.SourceMap;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Makes each direct call agree with its callee. The interpreter passes every value whole, but on a
 * processor the types decide which registers it takes.
 */
final class Prototypes {
  private final Program program;
  private final Map<String, Function> functions = new HashMap<>();
  private final List<Diagnostic> mistakes = new ArrayList<>();

  /** {@code primitives} gives the definitions of the functions that the host supplies. */
  private Prototypes(Program program, List<Function> primitives) {
    this.program = program;
    Stream.concat(primitives.stream(), program.functions().stream())
        .forEach(it -> functions.put(it.name(), it));
  }

  /**
   * @throws Refusal where a value cannot be read at its receiver's type
   */
  static Program apply(Program program, List<Function> primitives) {
    var prototypes = new Prototypes(program, primitives);
    Program result = program.mapFunctions(it -> it.mapCalls(prototypes::conformed));
    if (!prototypes.mistakes.isEmpty()) {
      throw new Refusal(prototypes.mistakes);
    }
    return result;
  }

  private Call conformed(Call call) {
    if (!(call.callee() instanceof Value.Global name
        && functions.get(name.name()) instanceof Function callee)) {
      return call;
    }
    var declared = new ArrayDeque<AbiType>();
    callee.parameters().stream()
        .map(Function.Parameter::type)
        .filter(it -> it != AbiType.Env.ENV)
        .forEach(declared::add);
    var arguments = new ArrayList<Argument>();
    int variadicFrom = call.variadicFrom();
    for (Argument argument : call.arguments()) {
      if (argument.type() == AbiType.Env.ENV || declared.isEmpty()) {
        arguments.add(argument);
        continue;
      }
      AbiType wanted = declared.remove();
      boolean differs = bits(wanted) != bits(argument.type());
      if (differs
          && !(argument.value() instanceof Value.Const)
          && !narrows(argument.type(), wanted)) {
        refuse(call, "argument " + (arguments.size() + 1), argument.type(), wanted);
      }
      arguments.add(differs ? new Argument(wanted, argument.value()) : argument);
      variadicFrom = callee.variadic() ? arguments.size() : Call.FIXED;
    }
    if (call.returns() == Type.W && callee.returns() instanceof AbiType.SubWord part) {
      return new Call(call.result(), part, call.callee(), arguments, variadicFrom);
    } else if (call.returns() instanceof AbiType wanted
        && callee.returns() instanceof AbiType given
        && bits(given) != bits(wanted)
        && !narrows(given, wanted)) {
      refuse(call, "the result", given, wanted);
    }
    return new Call(call.result(), call.returns(), call.callee(), arguments, variadicFrom);
  }

  /** Whether the low bits of one integer make the other. */
  private static boolean narrows(AbiType given, AbiType wanted) {
    return !(given instanceof Aggregate)
        && !(wanted instanceof Aggregate)
        && (given instanceof Type plain && plain.bits() == 64 || wanted instanceof AbiType.SubWord);
  }

  /** The room that a value takes: whole registers. A large aggregate goes by address. */
  private long bits(AbiType type) {
    int word = program.pointerBits();
    long bits =
        type instanceof Aggregate whole
            ? whole.size() * 8
            : type instanceof Type plain ? plain.bits() : word;
    return type instanceof Aggregate && bits > 2L * word ? word : Bits.alignUp(bits, word);
  }

  private void refuse(Call call, String what, AbiType given, AbiType wanted) {
    mistakes.add(
        SourceMap.finding(
                IlCode.BAD_SIGNATURE,
                program.places().of(call),
                "%s of `$%s` is given in %s bits, and taken in %s"
                    .formatted(
                        what, ((Value.Global) call.callee()).name(), bits(given), bits(wanted)))
            .withHelp("use the types of its definition"));
  }
}
