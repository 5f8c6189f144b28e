package dev.opwright.backend.lower;

import dev.opwright.il.AbiType;
import dev.opwright.il.Block;
import dev.opwright.il.Function;
import dev.opwright.il.Function.Parameter;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.Argument;
import dev.opwright.il.Instruction.Call;
import dev.opwright.il.Primitive;
import dev.opwright.il.Program;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * On a 16-bit processor, a word of IL takes two registers. Where only its low half is used and all
 * calls of a function are known, a parameter or a result becomes a half.
 */
public final class SignatureNarrowing {
  private static final int HALF = 16;

  private final Map<String, Function> known = new HashMap<>();
  private final Map<String, DemandedBits> demands = new HashMap<>();
  private final Set<String> wideResults = new HashSet<>();

  private SignatureNarrowing(Program program) {
    for (Function function : program.functions()) {
      known.put(function.name(), function);
      demands.put(function.name(), new DemandedBits(function, HALF));
    }
    // The runtime calls these itself.
    known.keySet().removeIf(name -> name.equals("main") || Primitive.named(name) != null);
    known.values().removeIf(it -> it.linkage().isRoot());
    program.data().forEach(data -> data.forEachReference(known::remove));
    program.functions().forEach(this::inspect);
  }

  public static Program narrow(Program program) {
    if (program.pointerBits() != HALF) {
      return program;
    }
    var signatures = new SignatureNarrowing(program);
    return program.mapFunctions(signatures::narrowed);
  }

  private void inspect(Function caller) {
    var mentions = new HashMap<String, Integer>();
    caller.forEachReference(name -> mentions.merge(name, 1, Integer::sum));
    for (Block block : caller.blocks()) {
      for (Instruction instruction : block.body()) {
        if (instruction instanceof Call call
            && calleeOf(call) instanceof Function callee
            && agree(call, callee)) {
          mentions.merge(callee.name(), -1, Integer::sum);
          if (call.result() instanceof Value.Temp result && demandOf(caller, result) > HALF) {
            wideResults.add(callee.name());
          }
        }
      }
    }
    known
        .keySet()
        .removeAll(
            mentions.keySet().stream().filter(name -> mentions.getOrDefault(name, 0) > 0).toList());
  }

  private static boolean agree(Call call, Function callee) {
    List<AbiType> declared = callee.parameters().stream().map(Parameter::type).toList();
    return call.arguments().stream()
            .limit(declared.size())
            .map(Argument::type)
            .toList()
            .equals(declared)
        && (call.returns() == null || call.returns() == callee.returns());
  }

  private @Nullable Function calleeOf(Call call) {
    return call.callee() instanceof Value.Global global ? known.get(global.name()) : null;
  }

  private int demandOf(Function function, Value.Temp temp) {
    return Objects.requireNonNull(demands.get(function.name())).of(temp);
  }

  private AbiType typeOf(Function function, Parameter parameter) {
    return parameter.type() == Type.W
            && known.containsKey(function.name())
            && demandOf(function, parameter.temp()) <= HALF
        ? AbiType.SubWord.UH
        : parameter.type();
  }

  private @Nullable AbiType resultOf(Function function) {
    return function.returns() == Type.W
            && known.containsKey(function.name())
            && !wideResults.contains(function.name())
        ? AbiType.SubWord.UH
        : function.returns();
  }

  private Function narrowed(Function function) {
    return new Function(
        function.name(),
        function.linkage(),
        resultOf(function),
        function.parameters().stream()
            .map(it -> new Parameter(typeOf(function, it), it.temp()))
            .toList(),
        function.variadic(),
        function.mapCalls(this::narrowed).blocks(),
        function.tempCount());
  }

  private Call narrowed(Call call) {
    if (!(calleeOf(call) instanceof Function callee)) {
      return call;
    }
    var arguments = new ArrayList<>(call.arguments());
    for (int index = 0; index < callee.parameters().size(); index++) {
      arguments.set(
          index,
          new Argument(
              typeOf(callee, callee.parameters().get(index)), arguments.get(index).value()));
    }
    AbiType returns = call.returns() == null ? null : resultOf(callee);
    return new Call(call.result(), returns, call.callee(), arguments, call.variadicFrom());
  }
}
