package dev.opwright.generator.llvm;

import dev.opwright.backend.tree.FloatOp;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * Writes the back end's trees with the nodes of LLVM's selection DAG.
 *
 * @param bits the width of a word
 * @param leaves gives each input and immediate; it is asked from left to right
 */
record SourceDag(int bits, Function<Node, String> leaves) {
  /** A word, or a store. */
  String of(Node node) {
    return of(node, "i" + bits);
  }

  /** A whole tree, which may give a float. */
  String ofRoot(Node node) {
    int size =
        switch (node.op()) {
          case LOAD -> floatSize(node);
          case FLOAT -> givesFloat(FloatOp.of(node)) ? FloatOp.bitsOf(node) : 0;
          default -> 0;
        };
    return size == 0 ? of(node) : of(node, "f" + size);
  }

  private String of(Node node, String type) {
    String dag = untyped(node);
    return node.op() == Op.STORE ? dag : "(" + type + " " + dag + ")";
  }

  private String untyped(Node node) {
    int size = node.number();
    return switch (node.op()) {
      case CONSTANT -> Long.toString(node.value());
      case INPUT, IMMEDIATE -> leaves.apply(node);
      case EXTEND -> extended(of(node.left()), size);
      case LOAD -> apply(access(node, "load", "zextloadi"), node.children());
      case LOAD_SIGNED -> apply(access(node, "load", "sextloadi"), node.children());
      case STORE -> {
        String type = floatSize(node) == 0 ? "i" + bits : "f" + floatSize(node);
        yield TableGen.dag(
            access(node, "store", "truncstorei"), List.of(of(node.right(), type), of(node.left())));
      }
      case SELECT ->
          apply("select", List.of(node.left(), node.right().left(), node.right().right()));
      case FLOAT -> floating(node);
      case ROTATE_LEFT, ROTATE_RIGHT, COUNT_ONES, LEADING_ZEROS, TRAILING_ZEROS, SWAP_BYTES -> {
        NoCounterpart.unless(size == bits, "it works on part of a word");
        yield apply(operator(node.op()), node.children());
      }
      default -> {
        String operator = operator(node.op());
        // LLVM keeps a constant on the right.
        boolean swaps =
            (node.op().commutes() || node.op().compares())
                && (node.left().isConstant() || node.left().op() == Op.IMMEDIATE);
        yield swaps
            ? apply(operator.replaceFirst("^(setu?)l", "$1g"), node.children().reversed())
            : apply(operator, node.children());
      }
    };
  }

  private String apply(String operator, List<Node> operands) {
    return TableGen.dag(operator, operands.stream().map(this::of).toList());
  }

  private String extended(String word, int size) {
    NoCounterpart.unless(isNarrow(size), "LLVM has no type of " + size + " bits");
    return "(sext_inreg " + word + ", i" + size + ")";
  }

  private boolean isNarrow(int size) {
    return size < bits && size == TableGen.rounded(size);
  }

  /** The bits of the float that a load or a store moves; 0 for an integer. */
  private static int floatSize(Node access) {
    return access.number() == Node.inFloats(32)
        ? 32
        : access.number() == Node.inFloats(64) ? 64 : 0;
  }

  private String access(Node node, String whole, String narrow) {
    int size = node.number();
    if (size == bits || floatSize(node) != 0) {
      return whole;
    }
    NoCounterpart.unless(isNarrow(size), "it uses another memory, or several words");
    return narrow + size;
  }

  private static boolean givesFloat(FloatOp op) {
    return switch (op) {
      case EQ, LT, LE, TO_BITS, TO_S32, TO_U32, TO_S64, TO_U64 -> false;
      default -> true;
    };
  }

  private String floating(Node node) {
    FloatOp op = FloatOp.of(node);
    int size = FloatOp.bitsOf(node);
    String name = op.name().toLowerCase(Locale.ROOT);
    int integerBits = name.endsWith("32") ? 32 : name.endsWith("64") ? 64 : size;
    if (name.startsWith("to_") || op == FloatOp.FROM_BITS) {
      NoCounterpart.unless(integerBits == bits, "it works on part of a word");
    }
    return switch (op) {
      case ADD, SUB, MUL, DIV, SQRT, NEG, ABS -> onFloats("f" + name, node, size);
      case EQ, LT, LE -> onFloats("seto" + name, node, size);
      case RESIZE -> size == 32 ? onFloats("fpround", node, 64) : onFloats("fpextend", node, 32);
      case TO_BITS -> onFloats("bitconvert", node, size);
      case TO_S32, TO_S64 -> onFloats("fp_to_sint", node, size);
      case TO_U32, TO_U64 -> onFloats("fp_to_uint", node, size);
      case FROM_BITS -> apply("bitconvert", node.children());
      case FROM_S32, FROM_S64 ->
          apply(
              "sint_to_fp",
              List.of(integerBits == bits ? node.left() : Node.sized(Op.EXTEND, 32, node.left())));
      case FROM_U32, FROM_U64 ->
          apply(
              "uint_to_fp",
              List.of(
                  integerBits == bits ? node.left() : Node.of(Op.AND, node.left(), 0xFFFFFFFFL)));
    };
  }

  private String onFloats(String operator, Node node, int size) {
    return TableGen.dag(operator, node.children().stream().map(it -> of(it, "f" + size)).toList());
  }

  private static String operator(Op op) {
    return switch (op) {
      case ADD, SUB, MUL, UDIV, UREM, AND, OR, XOR, SHL -> op.name().toLowerCase(Locale.ROOT);
      case EQ, NE, LT, LE, ULT, ULE -> "set" + op.name().toLowerCase(Locale.ROOT);
      case MUL_HIGH -> "mulhs";
      case MUL_HIGH_UNSIGNED -> "mulhu";
      case DIV -> "sdiv";
      case REM -> "srem";
      case SHR -> "srl";
      case SAR -> "sra";
      case ROTATE_LEFT -> "rotl";
      case ROTATE_RIGHT -> "rotr";
      case COUNT_ONES -> "ctpop";
      case LEADING_ZEROS -> "ctlz";
      case TRAILING_ZEROS -> "cttz";
      case SWAP_BYTES -> "bswap";
      default -> throw new NoCounterpart("no node is `" + op.name().toLowerCase(Locale.ROOT) + "`");
    };
  }
}
