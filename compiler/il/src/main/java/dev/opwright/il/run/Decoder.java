package dev.opwright.il.run;

import static dev.opwright.il.run.Bytecode.ZERO;

import dev.opwright.il.AbiType;
import dev.opwright.il.Aggregate;
import dev.opwright.il.Binary;
import dev.opwright.il.Block;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.BinaryOp;
import dev.opwright.il.Instruction.Call;
import dev.opwright.il.Instruction.Compare;
import dev.opwright.il.Instruction.Load;
import dev.opwright.il.Instruction.Store;
import dev.opwright.il.Jump;
import dev.opwright.il.Phi;
import dev.opwright.il.Relation;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decodes one function. An addition joins its access, and a comparison its branch. */
final class Decoder {
  private record Move(int to, int from) {}

  /** The relations that have opcodes, in the order of those. */
  private static final List<Relation> TESTED =
      List.of(Relation.EQ, Relation.NE, Relation.SLT, Relation.SLE, Relation.ULT, Relation.ULE);

  private final Function function;
  private final Image image;
  private final Bytecode out;
  private final Registers registers;
  private final int discarded;
  private final Map<Long, List<Move>> edgeMoves = new HashMap<>();
  private final Map<Call, Integer> resultSlots = new IdentityHashMap<>();
  private final List<Integer> scratch = new ArrayList<>();
  private final List<Integer> jumpsToBlocks = new ArrayList<>();
  private Object origin;

  Decoder(Function function, Image image, Bytecode out) {
    this.function = function;
    this.image = image;
    this.out = out;
    this.registers = new Registers(function);
    this.discarded = registers.fresh();
    this.origin = function;
  }

  Bytecode.Routine decode() {
    int entry = out.here();
    var parameters = new ArrayList<Integer>();
    int environment = discarded;
    for (Function.Parameter parameter : function.parameters()) {
      int register = registers.of(parameter.temp());
      if (parameter.type() == AbiType.Env.ENV) {
        environment = register;
      } else {
        parameters.add(register);
        receive(parameter.type(), register);
      }
    }
    List<Block> blocks = function.blocks();
    for (int index = 0; index < blocks.size(); index++) {
      prepare(blocks.get(index), index);
    }
    int[] starts = new int[blocks.size()];
    for (int index = 0; index < blocks.size(); index++) {
      starts[index] = out.here();
      block(blocks.get(index), index);
    }
    for (int at : jumpsToBlocks) {
      out.code()[at + 1] = starts[out.code()[at + 1]];
    }
    return new Bytecode.Routine(function, entry, registers.size(), ints(parameters), environment);
  }

  private void receive(AbiType type, int register) {
    if (type instanceof AbiType.SubWord subWord) {
      extend(subWord.extension(), register, register);
    } else if (type instanceof Aggregate aggregate) {
      reserve(aggregate, discarded);
      emit(Opcode.BLIT, (int) aggregate.size(), register, discarded);
      emit(Opcode.ADD, register, discarded, ZERO);
    }
  }

  private void reserve(Aggregate type, int register) {
    emit(Opcode.ALLOC, register, out.constant(type.size()), out.constant(type.alignment()));
  }

  /** Turns phis into moves on edges, and reserves a slot for each aggregate result. */
  private void prepare(Block block, int index) {
    for (Phi phi : block.phis()) {
      for (Phi.Input input : phi.inputs()) {
        edgeMoves
            .computeIfAbsent(edge(input.block(), index), _ -> new ArrayList<>())
            .add(new Move(registers.of(phi.result()), operand(input.value())));
      }
    }
    for (Instruction instruction : block.body()) {
      if (instruction instanceof Call call && call.returns() instanceof Aggregate aggregate) {
        int slot = registers.fresh();
        resultSlots.put(call, slot);
        reserve(aggregate, slot);
      }
    }
  }

  private long edge(int from, int to) {
    return (long) from * function.blocks().size() + to;
  }

  private void block(Block block, int index) {
    List<Instruction> body = block.body();
    Compare test = body.isEmpty() ? null : testOf(body.getLast(), block.jump());
    int end = test == null ? body.size() : body.size() - 1;
    for (int i = 0; i < end; i++) {
      Instruction instruction = body.get(i);
      origin = instruction;
      if (i + 1 < end && instruction instanceof BinaryOp sum && isAddressOf(sum, body.get(i + 1))) {
        access(body.get(++i), operand(sum.left()), operand(sum.right()));
      } else {
        instruction(instruction);
      }
    }
    origin = block.jump();
    switch (block.jump()) {
      case Jump.Goto(int target) -> follow(index, target, true);
      case Jump.Branch branch -> branch(index, branch, test);
      case Jump.Table table -> table(index, table);
      case Jump.Return exit ->
          emit(Opcode.RETURN, 0, exit.value() instanceof Value value ? operand(value) : ZERO, ZERO);
      case Jump.Halt _ -> emit(Opcode.HALT, 0, ZERO, ZERO);
    }
  }

  private @Nullable Compare testOf(Instruction last, Jump jump) {
    return last instanceof Compare compare
            && jump instanceof Jump.Branch branch
            && compare.result().equals(branch.condition())
            && registers.isUsedOnce(compare.result())
            && !compare.type().isFloat()
        ? compare
        : null;
  }

  private boolean isAddressOf(BinaryOp sum, Instruction next) {
    return sum.op() == Binary.ADD
        && (next instanceof Load || next instanceof Store)
        && sum.result().equals(next.operands().getLast())
        && registers.isUsedOnce(sum.result());
  }

  private void branch(int from, Jump.Branch branch, @Nullable Compare test) {
    Relation relation = test == null ? Relation.NE : test.relation();
    int x = operand(test == null ? branch.condition() : test.left());
    int y = test == null ? ZERO : operand(test.right());
    int taken = branch.ifTrue();
    int other = branch.ifFalse();
    if (taken == from + 1 || edgeMoves.containsKey(edge(from, taken))) {
      relation = Objects.requireNonNull(relation.negated());
      taken = other;
      other = branch.ifTrue();
    }
    int first = test != null && test.type() == Type.L ? Opcode.IF_EQ_L : Opcode.IF_EQ_W;
    int at =
        TESTED.contains(relation)
            ? emit(first + TESTED.indexOf(relation), taken, x, y)
            : emit(first + TESTED.indexOf(relation.swapped()), taken, y, x);
    if (edgeMoves.containsKey(edge(from, taken))) {
      follow(from, other, false);
      out.code()[at + 1] = out.here();
      follow(from, taken, true);
    } else {
      jumpsToBlocks.add(at);
      follow(from, other, true);
    }
  }

  private void table(int from, Jump.Table table) {
    int first =
        emit(Opcode.TABLE, table.entries().size(), operand(table.index()), ZERO) + Opcode.WIDTH;
    table.entries().forEach(_ -> emit(Opcode.GOTO, 0, ZERO, ZERO));
    var edges = new HashMap<Integer, Integer>();
    for (int target : table.targets()) {
      edges.put(target, out.here());
      follow(from, target, false);
    }
    for (int at = 0; at < table.entries().size(); at++) {
      out.code()[first + at * Opcode.WIDTH + 1] =
          Objects.requireNonNull(edges.get(table.entries().get(at)));
    }
  }

  private void follow(int from, int to, boolean mayFallThrough) {
    List<Move> moves = edgeMoves.getOrDefault(edge(from, to), List.of());
    var written = new HashSet<Integer>();
    var sources = new ArrayList<Integer>();
    for (Move move : moves) {
      int source = move.from;
      if (written.contains(source)) {
        while (scratch.size() <= sources.size()) {
          scratch.add(registers.fresh());
        }
        source = scratch.get(sources.size());
        emit(Opcode.ADD, source, move.from, ZERO);
      }
      written.add(move.to);
      sources.add(source);
    }
    for (int i = 0; i < moves.size(); i++) {
      emit(Opcode.ADD, moves.get(i).to, sources.get(i), ZERO);
    }
    if (!mayFallThrough || to != from + 1) {
      jumpsToBlocks.add(emit(Opcode.GOTO, to, ZERO, ZERO));
    }
  }

  private void instruction(Instruction instruction) {
    int d = instruction.result() instanceof Temp result ? registers.of(result) : discarded;
    List<Value> operands = instruction.operands();
    int x = operands.isEmpty() ? ZERO : operand(operands.get(0));
    int y = operands.size() < 2 ? ZERO : operand(operands.get(1));
    switch (instruction) {
      case Instruction.UnaryOp(_, Unary op, _) -> {
        if (op.keptBits() > 0) {
          extend(op, d, x);
        } else {
          emit(op == Unary.COPY || op == Unary.CAST ? Opcode.ADD : Opcode.GENERAL, d, x, ZERO);
        }
      }
      case BinaryOp binary -> emit(opcode(binary.op(), binary.result().type()), d, x, y);
      case Compare(_, Relation relation, Type type, _, _) -> {
        boolean swaps = !TESTED.contains(relation);
        int opcode = Opcode.EQ_W + TESTED.indexOf(swaps ? relation.swapped() : relation);
        if (type == Type.W && opcode <= Opcode.LE_W) {
          emit(opcode, d, swaps ? y : x, swaps ? x : y);
        } else {
          emit(Opcode.GENERAL, d, x, y);
        }
      }
      case Load _ -> access(instruction, x, ZERO);
      case Store _ -> access(instruction, y, ZERO);
      case Instruction.Alloc alloc -> emit(Opcode.ALLOC, d, x, out.constant(alloc.alignment()));
      case Instruction.Blit blit -> emit(Opcode.BLIT, blit.size(), x, y);
      case Call call -> call(call, d, x);
      case Instruction.VaStart _ -> emit(Opcode.VA_START, d, x, ZERO);
      case Instruction.VaArg next -> {
        emit(Opcode.VA_ARG, d, x, ZERO);
        if (next.type() instanceof AbiType.SubWord subWord) {
          extend(subWord.extension(), d, d);
        }
      }
      case Instruction.SourceLine _ -> {}
    }
  }

  private void extend(Unary op, int d, int x) {
    if (op.extendsSign()) {
      emit(Opcode.EXTEND, d, x, out.constant(64 - op.keptBits()));
    } else {
      emit(Opcode.AND, d, x, out.constant((1L << op.keptBits()) - 1));
    }
  }

  private static int opcode(Binary op, Type type) {
    if (type == Type.S) {
      return Opcode.GENERAL;
    }
    return switch (op) {
      case ADD -> type == Type.D ? Opcode.ADD_D : Opcode.ADD;
      case SUB -> type == Type.D ? Opcode.SUB_D : Opcode.SUB;
      case MUL -> type == Type.D ? Opcode.MUL_D : Opcode.MUL;
      case DIV -> type == Type.D ? Opcode.DIV_D : Opcode.GENERAL;
      case REM, UDIV, UREM -> Opcode.GENERAL;
      case AND -> Opcode.AND;
      case OR -> Opcode.OR;
      case XOR -> Opcode.XOR;
      case SHL -> type == Type.W ? Opcode.SHL_W : Opcode.SHL_L;
      case SHR -> type == Type.W ? Opcode.SHR_W : Opcode.SHR_L;
      case SAR -> type == Type.W ? Opcode.SAR_W : Opcode.SAR_L;
    };
  }

  private void access(Instruction access, int base, int offset) {
    origin = access;
    if (access instanceof Load load) {
      int opcode =
          switch (load.scalar()) {
            case B -> load.signed() ? Opcode.LOAD_SB : Opcode.LOAD_UB;
            case H -> load.signed() ? Opcode.LOAD_SH : Opcode.LOAD_UH;
            case W, S -> load.signed() ? Opcode.LOAD_SW : Opcode.LOAD_UW;
            case L, D -> Opcode.LOAD_L;
          };
      emit(opcode, registers.of(load.result()), base, offset);
    } else if (access instanceof Store store) {
      int opcode = Opcode.STORE_B + Long.numberOfTrailingZeros(store.scalar().size());
      emit(opcode, operand(store.value()), base, offset);
    }
  }

  private void call(Call call, int result, int callee) {
    var arguments = new ArrayList<Integer>();
    int environment = ZERO;
    for (Instruction.Argument argument : call.arguments()) {
      if (argument.type() == AbiType.Env.ENV) {
        environment = operand(argument.value());
      } else {
        arguments.add(operand(argument.value()));
      }
    }
    emit(Opcode.CALL, out.sites.size(), callee, ZERO);
    out.sites.add(new Bytecode.CallSite(ints(arguments), environment, result));
    if (call.returns() instanceof Aggregate aggregate) {
      int slot = Objects.requireNonNull(resultSlots.get(call));
      emit(Opcode.COPY_RESULT, (int) aggregate.size(), result, slot);
      emit(Opcode.ADD, result, slot, ZERO);
    } else if (call.returns() instanceof AbiType.SubWord subWord) {
      extend(subWord.extension(), result, result);
    }
  }

  private int operand(Value value) {
    return switch (value) {
      case Temp temp -> registers.of(temp);
      case Value.Const(long bits) -> out.constant(bits);
      case Value.Global global -> out.constant(image.addressOf(global.name()));
    };
  }

  private int emit(int opcode, int d, int x, int y) {
    return out.emit(origin, opcode, d, x, y);
  }

  private static int[] ints(List<Integer> list) {
    int[] array = new int[list.size()];
    for (int i = 0; i < array.length; i++) {
      array[i] = list.get(i);
    }
    return array;
  }
}
