package dev.opwright.il.opt;

import dev.opwright.il.AbiType;
import dev.opwright.il.Aggregate;
import dev.opwright.il.Binary;
import dev.opwright.il.Block;
import dev.opwright.il.Builtin;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.Alloc;
import dev.opwright.il.Instruction.Call;
import dev.opwright.il.Jump;
import dev.opwright.il.Linkage;
import dev.opwright.il.Phi;
import dev.opwright.il.Program;
import dev.opwright.il.Scalar;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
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

  /** What a call and a return take, besides the arguments. */
  private static final int CALL_SIZE = 3;

  private static final int MAX_SINGLE = 400;
  private static final int MAX_SINGLE_SLOT_BYTES = 128;

  /** A caller may grow by its own size and this much more. */
  private static final int SPARE_GROWTH = 300;

  private static final Set<Linkage.Attribute> NEVER =
      Set.of(
          Linkage.Attribute.NOINLINE,
          Linkage.Attribute.WEAK,
          Linkage.Attribute.NAKED,
          Linkage.Attribute.INTERRUPT);

  private final int maxSize;
  private final boolean forSize;
  private final Type pointer;
  private final Map<String, Function> small = new HashMap<>();

  /** The local functions that one place mentions. Expanding that call makes no copy. */
  private final Set<String> single = new HashSet<>();

  Inliner(Program program, Optimizer.Goals goals) {
    pointer = program.pointerType();
    forSize = goals.forSize();
    maxSize = program.pointerBits() == 16 ? MAX_SIZE_IN_64K : MAX_SIZE;
    var mentions = new HashMap<String, Integer>();
    program
        .definitions()
        .forEach(it -> it.forEachReference(name -> mentions.merge(name, 1, Integer::sum)));
    for (Function function :
        program.pointerBits() == 16 ? List.<Function>of() : program.functions()) {
      if (!function.linkage().isRoot() && mentions.getOrDefault(function.name(), 0) == 1) {
        single.add(function.name());
      }
    }
  }

  /** The size up to which a body may take the place of each call. */
  private int limit(Function callee) {
    if (single.contains(callee.name())) {
      return MAX_SINGLE;
    }
    return forSize ? Math.min(maxSize, callee.parameters().size() + CALL_SIZE) : maxSize;
  }

  private boolean isLarge(@Nullable AbiType type) {
    return type instanceof Aggregate whole
        && (whole.size() > 4L * whole.alignment()
            || whole.size() > MAX_SLOT_BYTES
            || maxSize == MAX_SIZE_IN_64K);
  }

  /** Makes a function available to later callers, if it is small and plain enough. */
  void offer(Function function) {
    Linkage linkage = function.linkage();
    boolean always = linkage.is(Linkage.Attribute.INLINE);
    if (function.size() > limit(function) && !always
        || !Collections.disjoint(linkage.attributes(), NEVER)
        || Builtin.SETJMP.isCalledBy(function)
        || !function.linkage().section().isEmpty()
        || function.variadic()
        || isLarge(function.returns())
        || function.parameters().stream().anyMatch(each -> isLarge(each.type()))) {
      return;
    }
    long room =
        always
            ? Long.MAX_VALUE
            : single.contains(function.name()) ? MAX_SINGLE_SLOT_BYTES : MAX_SLOT_BYTES;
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
    int singleRoom = 2 * MAX_SINGLE - caller.size();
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
            && (callee.size() <= (callee.size() > maxSize ? singleRoom : room)
                || callee.linkage().is(Linkage.Attribute.INLINE))) {
          room -= callee.size() > maxSize ? 0 : callee.size();
          singleRoom -= callee.size();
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
  private int expand(
      MutableFunction draft, int block, Call call, Function callee, List<Instruction> slots) {
    var temps = new HashMap<Temp, Temp>();
    UnaryOperator<Temp> own =
        temp -> temps.computeIfAbsent(temp, _ -> draft.temp(temp.type(), temp.name()));
    UnaryOperator<Value> use = value -> value instanceof Temp temp ? own.apply(temp) : value;
    for (int i = 0; i < call.arguments().size(); i++) {
      Function.Parameter parameter = callee.parameters().get(i);
      Value argument = call.arguments().get(i).value();
      pass(
          draft,
          own.apply(parameter.temp()),
          parameter.type(),
          argument,
          draft.node(block).body,
          slots);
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
          pass(
              draft, result, exit.value() == null ? null : call.returns(), value, node.body, slots);
        }
      }
    }
    return draft.add("returned", new Jump.Halt());
  }

  private void pass(
      MutableFunction draft,
      Temp target,
      @Nullable AbiType type,
      Value value,
      List<Instruction> code,
      List<Instruction> slots) {
    Unary op = type instanceof AbiType.SubWord subWord ? subWord.extension() : Unary.COPY;
    code.add(
        new Instruction.UnaryOp(
            target,
            op,
            type instanceof Aggregate whole ? copyOf(draft, whole, value, code, slots) : value));
  }

  /** Copies by loads and stores, so that the fields can become temporaries. */
  private Temp copyOf(
      MutableFunction draft,
      Aggregate whole,
      Value source,
      List<Instruction> code,
      List<Instruction> slots) {
    Temp slot = draft.temp(pointer, "");
    slots.add(new Alloc(slot, whole.alignment(), Value.of(whole.size())));
    Scalar part =
        Scalar.integer((int) Math.min(8, Long.lowestOneBit(whole.alignment() | whole.size())));
    for (long at = 0; at < whole.size(); at += part.size()) {
      Temp value = draft.temp(part.carrier(), "");
      code.add(
          new Instruction.Load(
              value,
              part,
              true,
              draft.binary(code, Binary.ADD, pointer, source, Value.of(at)),
              false));
      code.add(
          new Instruction.Store(
              part, value, draft.binary(code, Binary.ADD, pointer, slot, Value.of(at)), false));
    }
    return slot;
  }
}
