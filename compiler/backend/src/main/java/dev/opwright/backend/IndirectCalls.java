package dev.opwright.backend;

import dev.opwright.backend.lower.ProgramContext;
import dev.opwright.il.AbiType;
import dev.opwright.il.Function;
import dev.opwright.il.FunctionBuilder;
import dev.opwright.il.Instruction.Argument;
import dev.opwright.il.Instruction.Call;
import dev.opwright.il.Linkage;
import dev.opwright.il.Program;
import dev.opwright.il.Relation;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import dev.opwright.il.opt.CallGraph;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes calls through pointers out of a program, for a processor that only calls fixed addresses.
 * Each goes to a function that compares the pointer with those that the program takes.
 */
final class IndirectCalls {
  private record Signature(@Nullable AbiType returns, List<AbiType> arguments, int variadicFrom) {}

  private final Program program;
  private final Set<String> taken;
  private final Map<Signature, String> names = new LinkedHashMap<>();

  private IndirectCalls(Program program) {
    this.program = program;
    this.taken = CallGraph.addressTaken(program);
  }

  static Program callDirectly(Program program) {
    return new IndirectCalls(program).rewritten();
  }

  private Program rewritten() {
    var definitions =
        new ArrayList<>(program.mapFunctions(it -> it.mapCalls(this::rewritten)).definitions());
    names.forEach((signature, name) -> definitions.add(dispatcher(name, signature)));
    return program.with(definitions);
  }

  private Call rewritten(Call call) {
    if (call.callee() instanceof Value.Global) {
      return call;
    }
    List<AbiType> types = call.arguments().stream().map(Argument::type).toList();
    String name =
        names.computeIfAbsent(
            new Signature(call.returns(), types, call.variadicFrom()),
            _ -> ProgramContext.RUNTIME + "dispatch." + names.size());
    var arguments = new ArrayList<>(call.arguments());
    arguments.add(new Argument(pointer(), call.callee()));
    return new Call(call.result(), call.returns(), Value.global(name), arguments, Call.FIXED);
  }

  private AbiType pointer() {
    return program.pointerBits() == 16 ? AbiType.SubWord.UH : program.pointerType();
  }

  private Function dispatcher(String name, Signature signature) {
    var out = new FunctionBuilder(name, Linkage.LOCAL, signature.returns, program.pointerBits());
    List<Argument> arguments =
        signature.arguments.stream().map(it -> new Argument(it, out.parameter(it, ""))).toList();
    Value wanted = out.parameter(pointer(), "");
    if (pointer() instanceof AbiType.SubWord half) {
      wanted = out.unary(half.extension(), Type.W, wanted);
    }
    for (Function candidate : program.functions()) {
      if (taken.contains(candidate.name()) && candidate.parameters().size() <= arguments.size()) {
        Value address = Value.global(candidate.name());
        FunctionBuilder.Label found = out.label("found");
        FunctionBuilder.Label next = out.label("next");
        out.branch(out.compare(Relation.EQ, program.pointerType(), wanted, address), found, next);
        out.place(found);
        if (signature.returns instanceof AbiType returns) {
          out.ret(out.call(returns, address, arguments, signature.variadicFrom));
        } else {
          out.callVoid(address, arguments, signature.variadicFrom);
          out.ret(null);
        }
        out.place(next);
      }
    }
    out.halt();
    return out.build();
  }
}
