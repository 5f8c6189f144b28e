package dev.opwright.il.opt;

import dev.opwright.il.AbiType;
import dev.opwright.il.Aggregate;
import dev.opwright.il.Block;
import dev.opwright.il.Builtin;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.Alloc;
import dev.opwright.il.Instruction.Call;
import dev.opwright.il.Jump;
import dev.opwright.il.Linkage;
import dev.opwright.il.Phi;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Puts the bodies of small functions in place of calls to them. The output is not SSA. */
final class Inliner {
  private static final int MAX_SIZE = 48;
  private static final int MAX_SIZE_IN_64K = 8;
  private static final int MAX_SLOT_BYTES = 32;

  /** A caller may grow by its own size and this much more. */
  private static final int SPARE_GROWTH = 300;

  private static final Set<Linkage.Attribute> NEVER =
      Set.of(
          Linkage.Attribute.NOINLINE,
          Linkage.Attribute.WEAK,
          Linkage.Attribute.NAKED,
          Linkage.Attribute.INTERRUPT);

  private final int maxSize;
  private final Map<String, Function> small = new HashMap<>();

  Inliner(int pointerBits) {
    maxSize = pointerBits == 16 ? MAX_SIZE_IN_64K : MAX_SIZE;
  }

  /** Makes a function available to later callers, if it is small and plain enough. */
  void offer(Function function) {
    Linkage linkage = function.linkage();
    boolean always = linkage.is(Linkage.Attribute.INLINE);
    if (function.size() > maxSize && !always
        || !Collections.disjoint(linkage.attributes(), NEVER)
        || Builtin.SETJMP.isCalledBy(function)
        || !function.linkage().section().isEmpty()
        || function.variadic()
        || function.returns() instanceof Aggregate
        || function.parameters().stream().anyMatch(each -> each.type() instanceof Aggregate)) {
      return;
    }
    long room = always ? Long.MAX_VALUE : MAX_SLOT_BYTES;
    for (Block block : function.blocks()) {
      for (Instruction instruction : block.body()) {
        if (instruction instanceof Alloc alloc) {
          if (block != function.blocks().getFirst()
              || !(alloc.size() instanceof Value.Const(long size))
              || size > room) {
            return;
          }
          room -= size;
        } else if (instruction.operands().contains(Value.global(function.name()))) {
          return;
        }
      }
    }
    small.put(function.name(), function);
  }

  /** Gives the same object if there is nothing to inline. */
  Function expandCalls(Function caller) {
    var draft = new MutableFunction(caller);
    var slots = new ArrayList<Instruction>();
    int room = caller.size() + SPARE_GROWTH;
    for (int index = 0; index < caller.blocks().size(); index++) {
      Block block = caller.blocks().get(index);
      if (block.jump() instanceof Jump.Halt) {
        continue;
      }
      int current = index;
      draft.node(index).body.clear();
      Instruction line = null;
      for (Instruction instruction : block.body()) {
        line = instruction instanceof Instruction.SourceLine ? instruction : line;
        if (instruction instanceof Call call
            && calleeOf(call) instanceof Function callee
            && (callee.size() <= room || callee.linkage().is(Linkage.Attribute.INLINE))) {
          room -= callee.size();
          current = expand(draft, current, call, callee, slots);
          if (line != null) {
            draft.node(current).body.add(line);
          }
        } else {
          draft.node(current).body.add(instruction);
        }
      }
      draft.node(current).jump = block.jump();
      draft.inheritEdges(current, index);
    }
    draft.node(0).body.addAll(0, slots);
    return draft.size() == caller.blocks().size() ? caller : draft.finish();
  }

  private @Nullable Function calleeOf(Call call) {
    if (!(call.callee() instanceof Value.Global symbol)
        || !(small.get(symbol.name()) instanceof Function callee)
        || callee.parameters().size() != call.arguments().size()
        || (call.returns() != null && call.returns() != callee.returns())) {
      return null;
    }
    for (int i = 0; i < call.arguments().size(); i++) {
      if (call.arguments().get(i).type() != callee.parameters().get(i).type()) {
        return null;
      }
    }
    return callee;
  }

  /** Ends a block with the callee's body, and gives the block that goes on after it. */
  private static int expand(
      MutableFunction draft, int block, Call call, Function callee, List<Instruction> slots) {
    var temps = new HashMap<Temp, Temp>();
    UnaryOperator<Temp> own =
        temp -> temps.computeIfAbsent(temp, _ -> draft.temp(temp.type(), temp.name()));
    UnaryOperator<Value> use = value -> value instanceof Temp temp ? own.apply(temp) : value;
    for (int i = 0; i < call.arguments().size(); i++) {
      Function.Parameter parameter = callee.parameters().get(i);
      Value argument = call.arguments().get(i).value();
      draft.node(block).body.add(pass(own.apply(parameter.temp()), parameter.type(), argument));
    }
    int first = draft.size();
    int after = first + callee.blocks().size();
    draft.node(block).jump = new Jump.Goto(first);
    for (Block original : callee.blocks()) {
      Block copy = original.map(use, own);
      MutableFunction.Node node =
          draft.node(draft.add(copy.label(), copy.jump().mapTargets(to -> to + first)));
      for (Phi phi : copy.phis()) {
        var inputs = new HashMap<Integer, Value>();
        phi.inputs().forEach(input -> inputs.put(input.block() + first, input.value()));
        node.phis.add(new MutableFunction.Merge(phi.result(), inputs));
      }
      copy.body().forEach(step -> (step instanceof Alloc ? slots : node.body).add(step));
      if (copy.jump() instanceof Jump.Return exit) {
        node.jump = new Jump.Goto(after);
        if (call.result() instanceof Temp result) {
          Value value = exit.value() instanceof Value given ? given : Value.of(0);
          node.body.add(pass(result, call.returns(), value));
        }
      }
    }
    return draft.add("returned", new Jump.Halt());
  }

  private static Instruction pass(Temp target, @Nullable AbiType type, Value value) {
    Unary op = type instanceof AbiType.SubWord subWord ? subWord.extension() : Unary.COPY;
    return new Instruction.UnaryOp(target, op, value);
  }
}
