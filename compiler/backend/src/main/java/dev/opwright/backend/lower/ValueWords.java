package dev.opwright.backend.lower;

import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.il.Block;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Jump;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import dev.opwright.il.opt.ValueRanges;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The words of each IL value, lowest first. Only those are computed that matter and that do not
 * follow from the lower ones. In a 64-bit register, a 32-bit value is extended by its sign.
 */
final class ValueWords {
  private final TreeBuilder trees;
  private final WideArithmetic wide;
  private final int bits;
  private final Type pointer;
  private final ValueRanges extents;
  private final DemandedBits demands;
  private final Node[][] words;
  final FloatRegisters floats;

  /** The temporaries that lie in a float register, and so have no words. */
  private final @Nullable Node[] held;

  /** Where pointers have two words, those that are kept as the address of an access. */
  private final @Nullable Node[] addresses;

  /** The temporaries that are used as anything but such an address. */
  private final BitSet asValues = new BitSet();

  /** The comparisons that only the branch of their own block uses. */
  private final BitSet branchedOn = new BitSet();

  ValueWords(Function function, TreeBuilder trees, WideArithmetic wide, FloatRegisters floats) {
    this.floats = floats;
    this.held = new Node[function.tempCount()];
    this.trees = trees;
    this.wide = wide;
    this.bits = trees.bits;
    this.pointer = Type.pointer(trees.pointerBits);
    this.extents = new ValueRanges(function);
    this.demands = new DemandedBits(function, trees.pointerBits);
    this.words = new Node[function.tempCount()][];
    this.addresses = new Node[function.tempCount()];
    int[] uses = useCounts(function);
    for (Block block : function.blocks()) {
      if (block.jump() instanceof Jump.Branch branch
          && branch.condition() instanceof Temp temp
          && uses[temp.id()] == 1
          && block.body().stream()
              .anyMatch(
                  it ->
                      it instanceof Instruction.Compare compare
                          && compare.result().equals(temp)
                          && !compare.type().isFloat())) {
        branchedOn.set(temp.id());
      }
    }
    if (bits == 8) {
      function
          .instructions()
          .filter(it -> it instanceof Instruction.Load || it instanceof Instruction.Store)
          .forEach(it -> count(it.operands().getLast(), uses, -1));
      IntStream.range(0, uses.length).filter(it -> uses[it] > 0).forEach(asValues::set);
    }
  }

  /** By its number, how often each temporary is read. */
  static int[] useCounts(Function function) {
    int[] uses = new int[function.tempCount()];
    function.forEachOperand(it -> count(it, uses, 1));
    return uses;
  }

  private static void count(Value value, int[] uses, int change) {
    if (value instanceof Temp temp) {
      uses[temp.id()] += change;
    }
  }

  TreeBuilder trees() {
    return trees;
  }

  /** The registers that a type fills. */
  int count(Type type) {
    return Math.max(1, type.bits() / bits);
  }

  /** Whether a value is the extension of its low bits. */
  boolean fits(Value value, Type type, int width, boolean signed) {
    return value instanceof Value.Global && !signed && width >= trees.pointerBits
        || extents.fits(value, type, width, signed);
  }

  /** The fewest words whose extension a value is. */
  int span(Value value, Type type, boolean signed) {
    int span = 1;
    while (span < count(type) && !fits(value, type, span * bits, signed)) {
      span++;
    }
    return span;
  }

  /** How many of a temporary's words are to be computed; none if it is not used. */
  int needed(Temp temp) {
    if (branchedOn.get(temp.id())) {
      return 0;
    }
    int span = Math.min(span(temp, temp.type(), true), span(temp, temp.type(), false));
    return Math.min(span, Math.ceilDiv(demands.of(temp), bits));
  }

  /** Whether a temporary is only ever the address of a load or a store. */
  boolean isOnlyAddress(Temp temp) {
    return !asValues.get(temp.id());
  }

  /** Gives a temporary the first of some words, as many as it needs. */
  void define(Temp temp, Node... low) {
    Node[] kept = Arrays.copyOf(low, Math.min(low.length, needed(temp)));
    for (Node word : kept) {
      trees.define(word);
    }
    words[temp.id()] = kept;
  }

  /** Gives a temporary an address, whose words are computed wherever they are used. */
  void defineAddress(Temp temp, Node address) {
    if (bits == 8 && address.op() != Op.PAIR) {
      addresses[temp.id()] = address;
    } else {
      define(temp, wide.words(address));
    }
  }

  /** Gives a float the value of one register, of whichever kind holds its type. */
  void defineFloat(Temp temp, Type type, Node value) {
    if (!floats.hold(type)) {
      define(temp, value);
    } else if (temp.type() == type) {
      held[temp.id()] = trees.define(value);
    } else {
      define(temp, floats.words(value, type));
    }
  }

  /** Gives a register to an address that would be built at each use. */
  void pin(Temp temp) {
    Node[] own = words[temp.id()];
    if (own != null && own.length == 1 && own[0].arity() > 0 && trees.isCheap(own[0])) {
      own[0] = trees.snapshot(own[0]);
    }
  }

  boolean isInFloatRegister(Value value) {
    return value instanceof Temp temp && held[temp.id()] != null;
  }

  /** A float as the operand of an instruction. */
  Node floating(Value value, Type type) {
    if (!floats.hold(type)) {
      return of(value, type)[0];
    } else if (value instanceof Temp temp
        && temp.type() == type
        && held[temp.id()] instanceof Node own) {
      return own;
    }
    return trees.define(
        value instanceof Value.Const(long constant)
            ? floats.constant(constant, type)
            : floats.of(of(value, type), type));
  }

  /** All the words of a value, read at a type. Those that do not matter may be anything. */
  Node[] of(Value value, Type type) {
    return low(value, type, count(type));
  }

  Node[] low(Value value, Type type, int count) {
    return switch (value) {
      case Value.Const(long constant) -> {
        var parts = new Node[count];
        Arrays.setAll(
            parts, index -> trees.constant(type.normalize(constant) >> Math.min(63, index * bits)));
        yield parts;
      }
      case Value.Global global -> extended(wide.words(trees.global(global.name())), count, false);
      case Temp temp when held[temp.id()] instanceof Node own ->
          extended(floats.words(own, temp.type()), count, false);
      case Temp temp when addresses[temp.id()] instanceof Node address ->
          extended(wide.words(address), count, false);
      case Temp temp -> {
        Node[] own = words[temp.id()];
        if (own == null || own.length == 0) {
          yield extended(new Node[] {TreeBuilder.ZERO}, count, false);
        }
        if (temp.type().bits() > type.bits()
            && type.bits() < bits
            && !fits(temp, temp.type(), 32, true)) {
          yield new Node[] {trees.define(trees.extend(own[0], 32, true))};
        }
        int width = own.length * bits;
        boolean signed =
            fits(temp, temp.type(), width, true) && !fits(temp, temp.type(), width, false);
        yield extended(own, count, signed);
      }
    };
  }

  /** The words of a value that is read as a pointer. */
  Node[] pointer(Value value) {
    return low(value, pointer, trees.pointerBits / bits);
  }

  /** The same as the address of an access. */
  Node address(Value value) {
    return value instanceof Temp temp && addresses[temp.id()] instanceof Node address
        ? address
        : trees.address(pointer(value));
  }

  /** Whether a value is an address that needs no register: a literal, or one in the frame. */
  boolean isFixedAddress(Value value) {
    return value instanceof Value.Global
        || value instanceof Temp temp
            && addresses[temp.id()] instanceof Node address
            && trees.isCheap(address);
  }

  /** Some words cut or extended to a count. */
  Node[] extended(Node[] low, int count, boolean signed) {
    Node[] all = Arrays.copyOf(low, count);
    if (count > low.length) {
      Arrays.fill(
          all,
          low.length,
          count,
          signed ? wide.sign(trees.define(low[low.length - 1])) : TreeBuilder.ZERO);
    }
    return all;
  }
}
