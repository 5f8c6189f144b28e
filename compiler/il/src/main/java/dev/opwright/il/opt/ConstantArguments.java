package dev.opwright.il.opt;

import dev.opwright.il.Builtin;
import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.InlineAssembly;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.Alloc;
import dev.opwright.il.Instruction.Call;
import dev.opwright.il.Linkage;
import dev.opwright.il.Primitive;
import dev.opwright.il.Program;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Global;
import dev.opwright.il.Value.Temp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
    var taken = new HashSet<>(CallGraph.addressTaken(program));
    for (Definition definition : program.definitions()) {
      if (definition instanceof InlineAssembly text) {
        taken.addAll(List.of(text.template().split("[^\\w.$]+")));
      }
    }
    var closed = new HashMap<String, Function>();
    for (Function function : program.functions()) {
      // The runtime calls some functions by their names.
      String name = function.name();
      if (!function.linkage().isRoot()
          && !function.variadic()
          && !taken.contains(name)
          && !name.equals("main")
          && !name.startsWith("__")
          && Primitive.named(name) == null
          && !Builtin.SETJMP.isCalledBy(function)
          && !growsFrame(function)
          && !function.linkage().is(Linkage.Attribute.NAKED)) {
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
    given.values().removeIf(it -> Stream.of(it).allMatch(Temp.class::isInstance));
  }

  /** A size that became constant would turn a stack overflow as it runs into a refusal. */
  static boolean growsFrame(Function function) {
    return function.blocks().getFirst().body().stream()
        .anyMatch(it -> it instanceof Alloc alloc && alloc.size() instanceof Temp);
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

  /** Passes zero for each of them, so that what was passed may be found unused. */
  Function withoutThem(Function caller) {
    return caller.calls().noneMatch(this::passesOne)
        ? caller
        : caller.mapCalls(
            call -> {
              if (!passesOne(call)) {
                return call;
              }
              Value[] known = Objects.requireNonNull(given.get(((Global) call.callee()).name()));
              var arguments = new ArrayList<>(call.arguments());
              for (int index = 0; index < known.length; index++) {
                if (!(known[index] instanceof Temp)) {
                  arguments.set(
                      index, new Instruction.Argument(arguments.get(index).type(), Value.of(0)));
                }
              }
              return new Call(
                  call.result(), call.returns(), call.callee(), arguments, call.variadicFrom());
            });
  }

  private boolean passesOne(Call call) {
    return call.callee() instanceof Global global && given.containsKey(global.name());
  }

  /** Gives the same object if it has no such parameter. */
  Function apply(Function function) {
    Value[] known = given.get(function.name());
    if (known == null) {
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
