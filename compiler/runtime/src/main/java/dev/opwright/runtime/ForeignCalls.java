package dev.opwright.runtime;

import dev.opwright.il.AbiType;
import dev.opwright.il.DataModel;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction.Call;
import dev.opwright.il.Program;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import java.util.HashMap;
import java.util.function.Predicate;

/**
 * Lets Modula-2 and IL call the C library. To them an {@code int} has 32 bits on every machine, and
 * a {@code long} is Modula-2's {@code LONGINT}.
 */
final class ForeignCalls {
  private ForeignCalls() {}

  /** Renames each function of the library to its version for those types. */
  static Program redirect(Program module, int longBits, DataModel model, Predicate<String> isOwn) {
    var locals = new HashMap<String, String>();
    module.definitions().forEach(it -> locals.put(it.name(), it.name()));
    return module.with(
        module.definitions().stream()
            .map(
                it ->
                    it.rename(
                        name ->
                            locals.computeIfAbsent(
                                name,
                                _ -> isOwn.test(name) ? name : version(name, longBits, model))))
            .toList());
  }

  private static String version(String name, int longBits, DataModel model) {
    return switch (name) {
      case "abs" -> ofWidth(32, model, "abs", "labs", "llabs");
      case "labs" -> ofWidth(longBits, model, "abs", "labs", "llabs");
      case "atoi" -> ofWidth(32, model, "atoi", "atol", "atoll");
      case "atol" -> ofWidth(longBits, model, "atoi", "atol", "atoll");
      default -> {
        String own = name.endsWith("printf") ? "__long" + longBits / 8 + "_" + name : name;
        yield own.equals(name) || CLibrary.defines(own) ? own : name;
      }
    };
  }

  private static String ofWidth(
      int bits, DataModel model, String ofInt, String ofLong, String ofLongLong) {
    return bits <= model.intBits() ? ofInt : bits <= model.longBits() ? ofLong : ofLongLong;
  }

  /** Makes a call that takes a word from a function that gives less extend the result. */
  static Program extendResults(Program program) {
    var results = new HashMap<String, AbiType>();
    for (Function function : program.functions()) {
      if (function.returns() instanceof AbiType.SubWord part) {
        results.put(function.name(), part);
      }
    }
    return results.isEmpty()
        ? program
        : program.mapFunctions(
            function ->
                function.mapCalls(
                    call ->
                        call.returns() == Type.W
                                && call.callee() instanceof Value.Global callee
                                && results.get(callee.name()) instanceof AbiType part
                            ? new Call(
                                call.result(), part, callee, call.arguments(), call.variadicFrom())
                            : call));
  }
}
