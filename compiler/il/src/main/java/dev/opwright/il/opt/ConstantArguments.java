package dev.opwright.il.opt;

import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.Call;
import dev.opwright.il.Primitive;
import dev.opwright.il.Program;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Global;
import dev.opwright.il.Value.Temp;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the parameters of local functions to which every call gives the same constant or symbol.
 */
final class ConstantArguments {
  /** By function and position; a temporary stands for "not the same". */
  private final Map<String, Value[]> given = new HashMap<>();

  private static final Value VARIES = new Temp(0, Type.W, "");

  /** The program's functions are in SSA form. */
  ConstantArguments(Program program) {
    Set<String> taken = CallGraph.addressTaken(program);
    var closed = new HashMap<String, Function>();
    for (Function function : program.functions()) {
      // The runtime calls some functions by their names.
      String name = function.name();
      if (!function.linkage().isRoot()
          && !function.variadic()
          && !taken.contains(name)
          && !name.equals("main")
          && !name.startsWith("__")
          && Primitive.named(name) == null) {
        closed.put(name, function);
      }
    }
    program.functions().stream()
        .flatMap(Function::calls)
        .forEach(
            call -> {
              if (call.callee() instanceof Global global
                  && closed.get(global.name()) instanceof Function callee) {
                note(call, callee);
              }
            });
  }

  private void note(Call call, Function callee) {
    int count = callee.parameters().size();
    Value[] known = given.computeIfAbsent(callee.name(), _ -> new Value[count]);
    boolean agrees =
        call.arguments().stream()
            .map(Instruction.Argument::type)
            .toList()
            .equals(callee.parameters().stream().map(Function.Parameter::type).toList());
    for (int index = 0; index < count; index++) {
      Value value =
          agrees && call.arguments().get(index).type() instanceof Type
              ? call.arguments().get(index).value()
              : VARIES;
      known[index] = known[index] == null || known[index].equals(value) ? value : VARIES;
    }
  }

  /** Gives the same object if it has no such parameter. */
  Function apply(Function function) {
    Value[] known = given.getOrDefault(function.name(), new Value[0]);
    if (Stream.of(known).allMatch(Temp.class::isInstance)) {
      return function;
    }
    var draft = new MutableFunction(function);
    for (int index = 0; index < known.length; index++) {
      if (!(known[index] instanceof Temp)) {
        draft.replace(function.parameters().get(index).temp(), known[index]);
      }
    }
    return draft.finish();
  }
}
