package dev.opwright.generator.llvm;

import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.derive.Port;
import dev.opwright.backend.derive.Rules;
import dev.opwright.backend.derive.Step;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.generator.text.Identifiers;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.inverse.Access;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The back end's proved patterns, as TableGen. Those that a selection DAG cannot say are listed in
 * a comment: the ones that need flags, particular registers or several results.
 */
record SelectionPatterns(LlvmTarget target, Rules rules) {
  /** Ends the translation of a pattern that has no counterpart. */
  private static final class NoCounterpart extends RuntimeException {
    NoCounterpart() {
      super(null, null, false, false);
    }
  }

  String tableGen() {
    var written = new LinkedHashSet<String>();
    var others = new LinkedHashSet<String>();
    for (Pattern pattern :
        Stream.concat(rules.computing().stream(), rules.branches().stream()).toList()) {
      try {
        written.add(new Translation(pattern).tableGen());
      } catch (NoCounterpart _) {
        others.add("//   " + Identifiers.comment(pattern.tree() + ": " + pattern) + "\n");
      }
    }
    return String.join("", written)
        + (others.isEmpty() ? "" : "\n// Also proved, and left for custom lowering:\n")
        + String.join("", others);
  }

  private static void require(boolean condition) {
    if (!condition) {
      throw new NoCounterpart();
    }
  }

  private final class Translation {
    private final Pattern pattern;
    private final int bits = rules.abi().bits();

    /** The leaves that the instructions take, and those that the tree has. */
    private final Map<String, String> taken = new HashMap<>();

    private final Set<String> given = new HashSet<>();
    private boolean branches;

    Translation(Pattern pattern) {
      this.pattern = pattern;
    }

    String tableGen() {
      require(pattern.condition() < 0 && pattern.stride() == null && pattern.words() <= 1);
      require(pattern.results().size() <= 1 && !pattern.steps().isEmpty());
      require(pattern.ports().stream().noneMatch(Port::isMemory));
      String result = null;
      for (Step step : pattern.steps()) {
        result = instruction(step, result);
      }
      Node tree = pattern.tree();
      require(tree.op() != Op.INPUT);
      require(pattern.results().isEmpty() == (branches || tree.op() == Op.STORE));
      String source = branches ? "(brcond " + node(tree) + ", bb:$target)" : node(tree);
      require(given.equals(taken.keySet()));
      return renumbered("def : Pat<%s,\n          %s>;\n".formatted(source, result));
    }

    /** Numbers the inputs from left to right, so that patterns that differ only there are equal. */
    private static String renumbered(String text) {
      var numbers = new HashMap<String, Integer>();
      return java.util.regex.Pattern.compile("\\$in\\d+")
          .matcher(text)
          .replaceAll(it -> "\\$in" + numbers.computeIfAbsent(it.group(), _ -> numbers.size()));
    }

    /** One step, around the {@code earlier} ones, whose result it must read. */
    private String instruction(Step step, @Nullable String earlier) {
      LlvmInstruction instruction =
          target.instructions().stream()
              .filter(
                  it ->
                      it.form().chosen().getFirst().alternative().index() == step.instruction()
                          && it.form().spellings().getFirst().equals(step.spelling())
                          && it.operands().size() == step.slots().size())
              .findFirst()
              .orElseThrow(NoCounterpart::new);
      require(instruction.effects().uses().isEmpty());
      require(instruction.form().variant().conditions().isEmpty());
      boolean isLast = step == pattern.steps().getLast();
      require(instruction.outputs().size() == (isLast ? pattern.results().size() : 1));
      require(isLast || instruction.effects().flags().isEmpty());
      for (int slot : instruction.outputs()) {
        require(step.slots().get(slot) instanceof Step.Register);
        require(isWord(instruction.operands().get(slot)));
      }
      var arguments = new ArrayList<String>();
      for (int slot : instruction.inputs()) {
        arguments.add(argument(instruction.operands().get(slot), step.slots().get(slot), earlier));
      }
      require(earlier == null || arguments.contains(earlier));
      return TableGen.dag(instruction.name(), arguments);
    }

    private String argument(LlvmOperand operand, Step.Filler filler, @Nullable String earlier) {
      return switch (filler) {
        case Step.Register(boolean isResult, int index, _) -> {
          require(isWord(operand));
          int tied = pattern.results().isEmpty() ? -1 : pattern.tied(0);
          if (earlier != null && (isResult || index == tied)) {
            yield earlier;
          }
          require(!isResult || tied >= 0);
          yield leaf(operand.registerClass(), "in" + (isResult ? tied : index));
        }
        case Step.Constant(int index) -> {
          require(!operand.isRegister() && !operand.isTarget());
          // The instruction must hold the very number that the tree has.
          Access proved = pattern.immediates().get(index).access();
          Codec held = operand.held();
          Expr own = Exprs.resize(held.decode(), proved.function().width(), held.type().isSigned());
          Expr legal = operand.operand().condition();
          require(proved.width() == operand.operand().width());
          require(Claims.equal(own, proved.function(), legal));
          require(Claims.equal(proved.condition(), Exprs.TRUE, legal));
          yield leaf(operand.record(), "imm" + index);
        }
        case Step.Text(String text) -> {
          if (operand.isTarget() || !(operand.bitsOf(text) instanceof Long field)) {
            throw new NoCounterpart();
          }
          require(!operand.isRegister() || isWord(operand));
          yield typed(operand.literal(field, target.registers()));
        }
        case Step.Label _ -> {
          require(operand.isTarget() && pattern.tree().op().compares());
          branches = true;
          yield "bb:$target";
        }
        case Step.Skip _, Step.Pool _ -> throw new NoCounterpart();
      };
    }

    private boolean isWord(LlvmOperand operand) {
      return operand.isRegister()
          && operand.registers().firstEntry().getValue().register().declaredWidth() == bits;
    }

    private String leaf(String type, String name) {
      String leaf = type + ":$" + name;
      require(taken.computeIfAbsent(name, _ -> leaf).equals(leaf));
      return leaf;
    }

    private String typed(Object dag) {
      return "(i" + bits + " " + dag + ")";
    }

    private String node(Node node) {
      int size = node.number();
      return switch (node.op()) {
        case CONSTANT -> typed(node.value());
        case INPUT, IMMEDIATE -> {
          String name = (node.op() == Op.INPUT ? "in" : "imm") + size;
          require(taken.containsKey(name));
          given.add(name);
          yield typed(Objects.requireNonNull(taken.get(name)));
        }
        case EXTEND -> {
          require(isNarrow(size));
          yield typed("(sext_inreg " + node(node.left()) + ", i" + size + ")");
        }
        case LOAD -> typed(apply(access(size, "load", "zextloadi"), node));
        case LOAD_SIGNED -> typed(apply(access(size, "load", "sextloadi"), node));
        case STORE ->
            TableGen.dag(
                access(size, "store", "truncstorei"),
                List.of(node(node.right()), node(node.left())));
        case ROTATE_LEFT, ROTATE_RIGHT, COUNT_ONES, LEADING_ZEROS, TRAILING_ZEROS, SWAP_BYTES -> {
          require(size == bits);
          yield typed(apply(operator(node.op()), node));
        }
        default -> typed(apply(operator(node.op()), node));
      };
    }

    private boolean isNarrow(int size) {
      return size < bits && size == TableGen.rounded(size);
    }

    private String access(int size, String whole, String narrow) {
      require(size == bits || isNarrow(size));
      return size == bits ? whole : narrow + size;
    }

    private String apply(String operator, Node node) {
      List<Node> children = node.children();
      // LLVM keeps the constant of a commuting operation on the right.
      boolean swaps =
          node.op().commutes() && (node.left().isConstant() || node.left().op() == Op.IMMEDIATE);
      return TableGen.dag(
          operator, (swaps ? children.reversed() : children).stream().map(this::node).toList());
    }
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
      default -> throw new NoCounterpart();
    };
  }
}
