package dev.opwright.backend.lower;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.select.WordFunction.Block;
import dev.opwright.backend.select.WordFunction.Statement;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.DoubleWords;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.il.Instruction;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Builds the trees and statements of one function, folding constants as it goes. */
final class TreeBuilder {
  static final Node ZERO = Node.constant(0);

  private record Base(Node register, BooleanSupplier isInScope) {}

  final int bits;
  final int pointerBits;
  final String function;
  final boolean movesStack;
  final Set<String> symbols = new LinkedHashSet<>();
  private final ProgramContext linking;
  private final Target target;
  private final Set<Node> defined = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<Block> blocks = new ArrayList<>();
  private final Map<String, Base> bases = new HashMap<>();
  private final Set<Node> anchors = new HashSet<>();
  private int registers = Abi.LIMIT;
  private Instruction.@Nullable SourceLine line;

  TreeBuilder(Target target, ProgramContext linking, String function, boolean movesStack) {
    this.function = function;
    this.movesStack = movesStack;
    this.pointerBits = target.pointerBits();
    this.target = target;
    this.linking = linking;
    this.bits = target.bits();
  }

  List<Block> blocks() {
    return blocks;
  }

  Block current() {
    return blocks.getLast();
  }

  void enter(Block block) {
    blocks.add(block);
    locate(line);
  }

  /** The source line of the code so far. */
  Instruction.@Nullable SourceLine line() {
    return line;
  }

  /** Sets the line of the code that follows, in this block and those that it is split into. */
  void locate(Instruction.@Nullable SourceLine next) {
    if (next != null && !next.file().isEmpty() && next.line() > 0 && linking.wantsLines()) {
      line = next;
      add(new Statement.Ready(new Code.Source(next)));
    }
  }

  void add(Statement statement) {
    current().body().add(statement);
  }

  int newRegister() {
    return registers++;
  }

  int registerCount() {
    return registers;
  }

  /** The value that a tree has now, whatever happens to its registers later. */
  Node snapshot(Node value) {
    int register = newRegister();
    add(new Statement.Assign(register, value));
    return Node.register(register);
  }

  /** The value of a volatile load. */
  Node read(Node load) {
    int register = newRegister();
    add(new Statement.Read(register, load));
    return Node.register(register);
  }

  /** Fixes where a tree is computed, so that it may be used more than once. */
  Node define(Node value) {
    if (!isCheap(value) && defined.add(value)) {
      add(new Statement.Define(value));
    }
    return value;
  }

  boolean isDefined(Node value) {
    return defined.contains(value);
  }

  /** Whether it is better built at each use: a leaf, or an address in the frame or in data. */
  boolean isCheap(Node value) {
    return value.arity() == 0
        || isAnchor(value)
        || (value.op() == Op.ADD || value.op() == Op.ADD_WIDE)
            && value.right().isLiteral()
            && isAnchor(value.left());
  }

  private boolean isAnchor(Node value) {
    Node base = target.cellShift() > 0 && value.hasConstant(Op.SHL) ? value.left() : value;
    return anchors.contains(base)
        || base.op() == Op.PAIR
            && base.left().op() == Op.REGISTER
            && base.left().number() < Abi.LIMIT
        || base.op() == Op.SYMBOL && base == value
        || base.op() == Op.REGISTER && base.number() < Abi.LIMIT;
  }

  Node constant(long value) {
    return Node.constant(Bits.extend(value, bits));
  }

  Node symbol(String name) {
    symbols.add(name);
    return Node.of(linking.symbol(name));
  }

  /** Keeps the address of a group of variables in a register, for as long as a test holds. */
  void keepBase(String base, BooleanSupplier isInScope) {
    Node register = snapshot(symbol(base));
    anchors.add(register);
    bases.put(base, new Base(register, isInScope));
  }

  /** The address of a function or of data, from a kept base if there is one. */
  Node global(String name) {
    Node plain = symbol(name);
    return linking.positionOf(name) instanceof ProgramContext.Position(String base, long offset)
            && bases.get(base) instanceof Base kept
            && kept.isInScope.getAsBoolean()
        ? plus(kept.register, offset)
        : plain;
  }

  /** A label that no other has. */
  String newLabel() {
    return ".L" + newRegister() + "." + function;
  }

  /** The pointer to a label of this function. */
  Node label(String name) {
    return Node.of(linking.label(name));
  }

  /** A pointer as the address of an access: its one word, a literal, or a pair. */
  Node address(Node[] words) {
    return words.length == 1 || pointerBits == bits ? words[0] : DoubleWords.of(words[0], words[1]);
  }

  /** The same for a memory whose addresses may have fewer words than a pointer. */
  Node address(Node[] words, Memory memory) {
    return target.addressWords(memory) == 1 ? words[0] : address(words);
  }

  Node addressOf(long constant) {
    return Node.constant(Bits.extend(constant, pointerBits));
  }

  /** The pointer to so many bytes above the address in some real registers. */
  Node pointer(List<Integer> registers, long offset) {
    Node address = address(registers.stream().map(Node::register).toArray(Node[]::new));
    return plus(
        target.cellShift() == 0 ? address : of(Op.SHL, address, target.cellShift()), offset);
  }

  /** An address plus an offset, merged with the offset that it has. */
  Node plus(Node address, long offset) {
    if (pointerBits > bits
        || address.op() == Op.ADD
            && address.right().op() == Op.SYMBOL
            && address.right().symbol().name().startsWith(".L")) {
      return offset == 0
          ? address
          : address.isConstant()
              ? addressOf(address.value() + offset)
              : address.op() == Op.SYMBOL && address.symbol().cuts().isEmpty()
                  ? Node.of(address.symbol().plus(Bits.extend(offset, pointerBits)))
                  : address.op() == Op.SYMBOL
                      ? Node.of(
                          Op.ADD_WIDE,
                          Node.of(
                              Op.PAIR, DoubleWords.word(address, 0), DoubleWords.word(address, 1)),
                          addressOf(offset))
                      : address.op() == Op.PAIR
                          ? Node.of(Op.ADD_WIDE, address, addressOf(offset))
                          : address.right().is(-offset)
                              ? address.left()
                              : address.with(address.left(), plusLiteral(address.right(), offset));
    }
    return offset != 0 && address.hasConstant(Op.ADD)
        ? of(Op.ADD, address.left(), address.right().value() + offset)
        : of(Op.ADD, address, offset);
  }

  private Node plusLiteral(Node literal, long offset) {
    return literal.isConstant()
        ? addressOf(literal.value() + offset)
        : Node.of(literal.symbol().plus(offset));
  }

  Node extend(Node value, int width, boolean signed) {
    if (width >= bits) {
      return value;
    }
    if (value.isConstant()) {
      return Node.constant(Bits.low(value.value(), width, signed));
    }
    return signed ? Node.sized(Op.EXTEND, width, value) : of(Op.AND, value, Bits.mask(width));
  }

  Node of(Op op, Node left, long right) {
    return of(op, left, constant(right));
  }

  Node of(Op op, Node left, Node right) {
    if (left.isConstant()
        && right.isConstant()
        && op.isDefined(left.value(), right.value(), bits)) {
      return Node.constant(op.apply(left.value(), right.value(), bits));
    }
    if (op.commutes()
        && left.isLiteral()
        && !right.isConstant()
        && (left.isConstant() || !right.isLiteral())) {
      return of(op, right, left);
    }
    Node simpler = right.isConstant() ? withConstant(op, left, right.value()) : null;
    if (simpler != null) {
      return simpler;
    }
    if (left == right && op.compares()) {
      return Node.constant(op.apply(0, 0, bits));
    }
    return left.is(0) && op.shifts() ? left : Node.of(op, left, right);
  }

  private @Nullable Node withConstant(Op op, Node left, long right) {
    return switch (op) {
      case ADD -> {
        if (left.op() == Op.SYMBOL
            && left.symbol().cuts().isEmpty()
            && pointerBits == bits
            && Math.abs(right) < 1 << 20) {
          yield Node.of(left.symbol().plus(right));
        }
        yield right == 0
            ? left
            : left.hasConstant(Op.ADD) && isCheap(left) ? plus(left, right) : null;
      }
      case SUB -> of(Op.ADD, left, -right);
      case XOR, SHL, SHR, SAR -> right == 0 ? left : null;
      case OR -> right == 0 ? left : right == -1 ? Node.constant(-1) : null;
      case AND -> right == 0 ? ZERO : right == -1 ? left : null;
      case MUL -> right == 0 ? ZERO : right == 1 ? left : null;
      case MUL_HIGH_UNSIGNED -> right == 0 || right == 1 ? ZERO : null;
      case ULT -> right == 0 ? ZERO : null;
      default -> null;
    };
  }
}
