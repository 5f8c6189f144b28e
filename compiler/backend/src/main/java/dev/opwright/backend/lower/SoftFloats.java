package dev.opwright.backend.lower;

import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.BinaryOp;
import dev.opwright.il.Instruction.Compare;
import dev.opwright.il.Instruction.UnaryOp;
import dev.opwright.il.Relation;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import java.util.List;
import java.util.Locale;

/** Lowers floating point to calls of the runtime. A float is held as the integer of its bits. */
record SoftFloats(TreeBuilder trees, ValueWords values, CallLowering calls) {
  // What the runtime's comparison gives.
  private static final int LESS = 1;
  private static final int EQUAL = 2;
  private static final int GREATER = 4;
  private static final int UNORDERED = 8;

  static boolean isFloating(Instruction.Pure pure) {
    return !(pure instanceof UnaryOp(_, Unary op, _) && (op == Unary.COPY || op == Unary.CAST))
        && (pure.result().type().isFloat() || pure.operandType(0, Type.W).isFloat());
  }

  Node[] lower(Instruction.Pure pure) {
    Type type = pure.result().type();
    Type from = pure.operandType(0, Type.W);
    List<Node[]> operands = pure.operands().stream().map(it -> values.of(it, from)).toList();
    return switch (pure) {
      case BinaryOp binary -> calls.runtime(name(binary.op(), type), operands);
      case Compare compare -> {
        Node order = calls.runtime("compare." + lowerCase(from), operands)[0];
        Node holds = trees.of(Op.NE, trees.of(Op.AND, order, outcomes(compare.relation())), 0);
        yield values.extended(new Node[] {holds}, values.count(type), false);
      }
      case UnaryOp unary -> unary(unary.op(), type, from, operands.getFirst());
    };
  }

  private Node[] unary(Unary op, Type type, Type from, Node[] operand) {
    int longCount = values.count(Type.L);
    return switch (op) {
      case NEG -> {
        int top = operand.length - 1;
        operand[top] =
            trees.of(Op.XOR, operand[top], -1L << (Math.min(trees.bits, type.bits()) - 1));
        yield operand;
      }
      case STOSI, STOUI, DTOSI, DTOUI -> {
        Node[] whole = calls.runtime("integer." + lowerCase(from), List.<Node[]>of(operand));
        whole[0] = trees.extend(whole[0], type.bits(), true);
        yield whole;
      }
      case SWTOF, UWTOF, SLTOF, ULTOF -> {
        operand[0] = op == Unary.UWTOF ? trees.extend(operand[0], 32, false) : operand[0];
        Node[] whole = values.extended(operand, longCount, op == Unary.SWTOF);
        String name = name(op == Unary.ULTOF ? op : Unary.SLTOF, type);
        yield calls.runtime(name, List.<Node[]>of(whole));
      }
      default -> calls.runtime(lowerCase(op), List.<Node[]>of(operand));
    };
  }

  private static int outcomes(Relation relation) {
    return switch (relation) {
      case EQ -> EQUAL;
      case NE -> LESS | GREATER | UNORDERED;
      case LT -> LESS;
      case LE -> LESS | EQUAL;
      case GT -> GREATER;
      case GE -> GREATER | EQUAL;
      case O -> LESS | EQUAL | GREATER;
      default -> UNORDERED;
    };
  }

  private static String name(Enum<?> op, Type type) {
    return lowerCase(op) + "." + lowerCase(type);
  }

  private static String lowerCase(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
