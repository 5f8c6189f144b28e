package dev.opwright.runtime;

import dev.opwright.il.AbiType;
import dev.opwright.il.Block;
import dev.opwright.il.DataModel;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.Call;
import dev.opwright.il.Program;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Lets Modula-2 and IL call the C library. To them an {@code int} has 32 bits on every machine, and
 * a {@code long} is Modula-2's {@code LONGINT}.
 */
final class ForeignCalls {
  private static final String VERSION = "__long";

  private ForeignCalls() {}

  /** Renames each function of the library to its version for those types. */
  static Program redirect(Program module, int longBits, DataModel model, Predicate<String> isOwn) {
    var locals = new HashMap<String, String>();
    module.definitions().forEach(it -> locals.put(it.name(), it.name()));
    Program renamed =
        module.with(
            module.definitions().stream()
                .map(
                    it ->
                        it.rename(
                            name ->
                                locals.computeIfAbsent(
                                    name,
                                    _ -> isOwn.test(name) ? name : version(name, longBits, model))))
                .toList());
    return renamed.mapFunctions(it -> it.mapCalls(ForeignCalls::withWords));
  }

  /** Those versions of {@code printf} take a word for each narrow argument. */
  private static Call withWords(Call call) {
    if (!(call.callee() instanceof Value.Global name && name.name().startsWith(VERSION))
        || call.variadicFrom() == Call.FIXED) {
      return call;
    }
    var arguments = new ArrayList<>(call.arguments());
    arguments
        .subList(call.variadicFrom(), arguments.size())
        .replaceAll(
            it ->
                it.type() instanceof AbiType.SubWord
                    ? new Instruction.Argument(Type.W, it.value())
                    : it);
    return new Call(call.result(), call.returns(), name, arguments, call.variadicFrom());
  }

  private static String version(String name, int longBits, DataModel model) {
    return switch (name) {
      case "abs" -> ofWidth(32, model, "abs", "labs", "llabs");
      case "labs" -> ofWidth(longBits, model, "abs", "labs", "llabs");
      case "atoi" -> ofWidth(32, model, "atoi", "atol", "atoll");
      case "atol" -> ofWidth(longBits, model, "atoi", "atol", "atoll");
      default -> {
        String own = name.endsWith("printf") ? VERSION + longBits / 8 + "_" + name : name;
        yield own.equals(name) || CLibrary.defines(own) ? own : name;
      }
    };
  }

  private static String ofWidth(
      int bits, DataModel model, String ofInt, String ofLong, String ofLongLong) {
    return bits <= model.intBits() ? ofInt : bits <= model.longBits() ? ofLong : ofLongLong;
  }

  /**
   * C passes and returns a narrow {@code int} as a half, where the other languages have a word.
   * This extends such a value on its way to them.
   */
  static Program extend(Program program) {
    var functions = new HashMap<String, Function>();
    program.functions().forEach(it -> functions.put(it.name(), it));
    return program.mapFunctions(it -> extend(it, functions));
  }

  private static Function extend(Function caller, Map<String, Function> functions) {
    int temps = caller.tempCount();
    var blocks = new ArrayList<Block>();
    for (Block block : caller.blocks()) {
      var body = new ArrayList<Instruction>();
      for (Instruction instruction : block.body()) {
        if (instruction instanceof Call call
            && call.callee() instanceof Value.Global name
            && functions.get(name.name()) instanceof Function callee) {
          var arguments = new ArrayList<>(call.arguments());
          for (int at = 0; at < Math.min(arguments.size(), callee.parameters().size()); at++) {
            if (arguments.get(at).type() instanceof AbiType.SubWord part
                && callee.parameters().get(at).type() == Type.W) {
              var word = new Value.Temp(temps++, Type.W, "");
              body.add(new Instruction.UnaryOp(word, part.extension(), arguments.get(at).value()));
              arguments.set(at, new Instruction.Argument(Type.W, word));
            }
          }
          AbiType returns =
              call.returns() == Type.W && callee.returns() instanceof AbiType.SubWord part
                  ? part
                  : call.returns();
          boolean isSame = returns == call.returns() && arguments.equals(call.arguments());
          body.add(
              isSame
                  ? call
                  : new Call(call.result(), returns, name, arguments, call.variadicFrom()));
        } else {
          body.add(instruction);
        }
      }
      blocks.add(new Block(block.label(), block.phis(), body, block.jump()));
    }
    return caller.withBody(blocks, temps);
  }
}
