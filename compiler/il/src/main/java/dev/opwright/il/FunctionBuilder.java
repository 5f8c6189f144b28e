package dev.opwright.il;

import dev.opwright.il.Instruction.Argument;
import dev.opwright.il.Value.Temp;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes one function from top to bottom. A block without a jump falls into the next one placed,
 * and code after a jump opens a block that nothing reaches.
 */
public final class FunctionBuilder {
  /** A block that can be jumped to before it is placed. */
  public record Label(int id, String name) {}

  private final String name;
  private final Linkage linkage;
  private final @Nullable AbiType returns;
  private final Type pointer;
  private final List<Function.Parameter> parameters = new ArrayList<>();
  private final List<Instruction> slots = new ArrayList<>();
  private final List<Block> blocks = new ArrayList<>();
  private final List<Integer> indexOfLabel = new ArrayList<>();
  private final List<Phi> phis = new ArrayList<>();
  private final List<Instruction> body = new ArrayList<>();
  private @Nullable Label open;
  private boolean variadic;
  private int tempCount;

  public FunctionBuilder(String name, Linkage linkage, @Nullable AbiType returns, int pointerBits) {
    this.name = name;
    this.linkage = linkage;
    this.returns = returns;
    this.pointer = Type.pointer(pointerBits);
    place(label("start"));
  }

  /** Adds a parameter after the earlier ones. */
  public Temp parameter(AbiType type, String hint) {
    Temp temp = temp(type.carrier(pointer), hint);
    parameters.add(new Function.Parameter(type, temp));
    return temp;
  }

  public void makeVariadic() {
    variadic = true;
  }

  /** A new temporary, to {@link #assign} any number of times. */
  public Temp temp(Type type, String hint) {
    return new Temp(tempCount++, type, hint);
  }

  public Label label(String hint) {
    indexOfLabel.add(-1);
    return new Label(indexOfLabel.size() - 1, hint);
  }

  /** Starts a block here. */
  public void place(Label label) {
    if (open != null) {
      jump(label);
    }
    indexOfLabel.set(label.id(), blocks.size());
    open = label;
  }

  /** Whether a block is being written, that is, the last thing added was not a jump. */
  public boolean isOpen() {
    return open != null;
  }

  /** The block that is being written. */
  public Label current() {
    if (open == null) {
      place(label("dead"));
    }
    return Objects.requireNonNull(open);
  }

  public void add(Instruction instruction) {
    current();
    body.add(instruction);
  }

  /** The address of space in the frame, which is taken once, on entry. */
  public Temp slot(long size, int alignment, String hint) {
    Temp address = temp(pointer, hint);
    slots.add(new Instruction.Alloc(address, alignment, Value.of(size)));
    return address;
  }

  /** The address of stack space that is taken here, each time. */
  public Temp alloc(Value size, int alignment) {
    return define(new Instruction.Alloc(temp(pointer, ""), alignment, size));
  }

  public void assign(Temp target, Value value) {
    add(new Instruction.UnaryOp(target, Unary.COPY, value));
  }

  public Temp unary(Unary op, Type result, Value operand) {
    return define(new Instruction.UnaryOp(temp(result, ""), op, operand));
  }

  public Temp binary(Binary op, Type type, Value left, Value right) {
    return define(new Instruction.BinaryOp(temp(type, ""), op, left, right));
  }

  /** Compares two operands of {@code type}, giving a word. */
  public Temp compare(Relation relation, Type type, Value left, Value right) {
    return define(new Instruction.Compare(temp(Type.W, ""), relation, type, left, right));
  }

  public Temp load(Type result, Scalar scalar, boolean signed, Value address) {
    return define(new Instruction.Load(temp(result, ""), scalar, signed, address, false));
  }

  public void store(Scalar scalar, Value value, Value address) {
    add(new Instruction.Store(scalar, value, address, false));
  }

  public void blit(Value source, Value target, int size) {
    add(new Instruction.Blit(source, target, size));
  }

  public Temp call(AbiType result, Value callee, List<Argument> arguments) {
    return call(result, callee, arguments, Instruction.Call.FIXED);
  }

  public Temp call(AbiType result, Value callee, List<Argument> arguments, int variadicFrom) {
    Temp temp = temp(result.carrier(pointer), "");
    return define(new Instruction.Call(temp, result, callee, arguments, variadicFrom));
  }

  public void callVoid(Value callee, List<Argument> arguments) {
    callVoid(callee, arguments, Instruction.Call.FIXED);
  }

  public void callVoid(Value callee, List<Argument> arguments, int variadicFrom) {
    add(new Instruction.Call(null, null, callee, arguments, variadicFrom));
  }

  /** Runs inline assembly, which the module must define, and gives its outputs. */
  public List<Temp> assembly(InlineAssembly code, List<AbiType> outputs, List<Argument> inputs) {
    var results = new ArrayList<Temp>();
    for (AbiType type : outputs) {
      results.add(
          results.isEmpty()
              ? call(type, Value.global(code.name()), inputs)
              : call(type, Value.global(Builtin.NEXT_OUTPUT.symbol()), List.of()));
    }
    if (outputs.isEmpty()) {
      callVoid(Value.global(code.name()), inputs);
    }
    return results;
  }

  /** Adds a phi to the current block: each value comes from the label at the same index. */
  public void phi(Temp result, List<Label> from, List<? extends Value> values) {
    current();
    var inputs = new ArrayList<Phi.Input>();
    for (int i = 0; i < from.size(); i++) {
      inputs.add(new Phi.Input(from.get(i).id(), values.get(i)));
    }
    phis.add(new Phi(result, inputs));
  }

  public void jump(Label target) {
    end(new Jump.Goto(target.id()));
  }

  public void branch(Value condition, Label ifTrue, Label ifFalse) {
    end(new Jump.Branch(condition, ifTrue.id(), ifFalse.id()));
  }

  /** Goes to the entry that a word picks. {@link Switch} writes these where they pay. */
  public void table(Value index, List<Label> entries) {
    end(new Jump.Table(index, entries.stream().map(Label::id).toList()));
  }

  public void ret(@Nullable Value value) {
    end(new Jump.Return(value));
  }

  public void halt() {
    end(new Jump.Halt());
  }

  /** The function. A last block without a jump returns, or halts if a result is due. */
  public Function build() {
    if (open != null) {
      end(returns == null ? new Jump.Return(null) : new Jump.Halt());
    }
    var resolved = new ArrayList<Block>(blocks.size());
    for (Block block : blocks) {
      var code = new ArrayList<Instruction>(resolved.isEmpty() ? slots : List.of());
      code.addAll(block.body());
      var merges = new ArrayList<Phi>();
      for (Phi phi : block.phis()) {
        var inputs = new ArrayList<Phi.Input>();
        for (Phi.Input input : phi.inputs()) {
          inputs.add(new Phi.Input(indexOf(input.block()), input.value()));
        }
        merges.add(new Phi(phi.result(), inputs));
      }
      resolved.add(new Block(block.label(), merges, code, block.jump().mapTargets(this::indexOf)));
    }
    return new Function(name, linkage, returns, parameters, variadic, resolved, tempCount);
  }

  private Temp define(Instruction instruction) {
    add(instruction);
    return Objects.requireNonNull(instruction.result());
  }

  private void end(Jump jump) {
    blocks.add(new Block(current().name(), phis, body, jump));
    phis.clear();
    body.clear();
    open = null;
  }

  private int indexOf(int label) {
    int index = indexOfLabel.get(label);
    if (index < 0) {
      throw new IllegalStateException("a label of " + name + " is used but never placed");
    }
    return index;
  }
}
