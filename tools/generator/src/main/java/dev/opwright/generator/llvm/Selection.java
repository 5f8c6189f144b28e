package dev.opwright.generator.llvm;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Flags;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.derive.Port;
import dev.opwright.backend.derive.Step;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.isa.behaviour.Expr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One proved pattern in LLVM's terms: the DAG that it matches, and the instructions that it gives.
 * Whatever cannot be translated throws {@link NoCounterpart}.
 */
final class Selection {
  /** What a pattern is for, and the properties that LLVM expects of such an instruction. */
  enum Role {
    VALUE,
    BRANCH("isBranch", "isTerminator"),
    JUMP("isBarrier", "isBranch", "isTerminator"),
    INDIRECT_JUMP("isBarrier", "isBranch", "isIndirectBranch", "isTerminator"),
    CALL("isCall"),
    INDIRECT_CALL("isCall"),
    RETURN("isBarrier", "isReturn", "isTerminator");

    @SuppressWarnings("ImmutableEnumChecker")
    private final Set<String> flags;

    Role(String... flags) {
      this.flags = Set.of(flags);
    }

    private static boolean decides(String flag) {
      return Arrays.stream(values()).anyMatch(it -> it.flags.contains(flag));
    }
  }

  /**
   * What is left open in a pattern.
   *
   * @param type as an operand
   * @param argument how a result DAG passes it on
   */
  private record Leaf(String name, String type, String source, String argument) {
    static Leaf plain(String name, String type) {
      return new Leaf(name, type, type + ":$" + name, type + ":$" + name);
    }
  }

  /** An instruction, and what is in its slots. */
  record Use(LlvmInstruction instruction, List<Step.Filler> slots) {
    static Use of(LlvmTarget target, Step step) {
      return target.instructions().stream()
          .filter(
              it ->
                  it.form().chosen().getFirst().alternative().index() == step.instruction()
                      && it.form().spellings().getFirst().equals(step.spelling())
                      && it.operands().size() == step.slots().size())
          .findFirst()
          .map(it -> new Use(it, step.slots()))
          .orElseThrow(
              () -> new NoCounterpart("it is assembly text, or a rule chooses its operand"));
    }

    Effects effects() {
      return instruction.effects();
    }
  }

  /** Stands for the function in a call, until the kind of its symbol is known. */
  static final String CALLEE = "tglobaladdr:$target";

  private final LlvmTarget target;
  private final PatternLeaves shared;
  private final Abi abi;
  private final Role role;
  private final Pattern pattern;
  private final List<Use> uses = new ArrayList<>();
  private final Map<Integer, Leaf> inputs = new HashMap<>();
  private final Map<Integer, Leaf> immediates = new HashMap<>();

  /** In the order in which the source has them. */
  private final List<Leaf> leaves = new ArrayList<>();

  private final String source;
  private final boolean stores;

  /**
   * An immediate that the tree lacks is zero, and the input of a return is the link register.
   *
   * @param steps the pattern's, and those of the branch that follows it
   */
  Selection(
      LlvmTarget target,
      PatternLeaves shared,
      Abi abi,
      Role role,
      Pattern pattern,
      Node tree,
      List<Step> steps) {
    this.target = target;
    this.shared = shared;
    this.abi = abi;
    this.role = role;
    this.pattern = pattern;
    this.stores = tree.op() == Op.STORE;
    NoCounterpart.unless(pattern.words() <= 1, "it gives several words");
    NoCounterpart.unless(pattern.flags().carryIn() == Flags.NONE, "it takes a carry");
    boolean fillsSlot = false;
    for (Step step : steps) {
      // LLVM fills delay slots itself.
      if (!fillsSlot) {
        uses.add(Use.of(target, step));
      }
      fillsSlot = !fillsSlot && uses.getLast().effects().flags().contains("hasDelaySlot");
    }
    var dag = new SourceDag(abi.bits(), it -> leaf(it).source);
    source =
        switch (role) {
          case VALUE -> dag.ofRoot(tree);
          case BRANCH -> "(brcond " + dag.of(tree) + ", bb:$target)";
          case JUMP -> "(br bb:$target)";
          case INDIRECT_JUMP -> "(brind " + dag.of(tree.left()) + ")";
          case CALL -> "(" + target.name() + "Call " + CALLEE + ")";
          case INDIRECT_CALL -> "(" + target.name() + "Call " + dag.of(tree.left()) + ")";
          case RETURN -> "(" + target.name() + "Return)";
        };
    if (role == Role.BRANCH || role == Role.JUMP) {
      leaves.add(new Leaf("target", "BlockTarget", "", "bb:$target"));
    } else if (role == Role.CALL) {
      leaves.add(new Leaf("target", "CallTarget", "", CALLEE));
    }
    NoCounterpart.unless(
        role == Role.RETURN || inputs.size() == pattern.inputs().size(),
        "it takes a register that its tree lacks");
  }

  String source() {
    return source;
  }

  private Leaf leaf(Node node) {
    int index = node.number();
    Map<Integer, Leaf> known = node.op() == Op.INPUT ? inputs : immediates;
    if (known.get(index) instanceof Leaf leaf) {
      return leaf;
    }
    String name = Character.toString('a' + leaves.size());
    Leaf leaf;
    if (node.op() == Op.INPUT) {
      leaf = Leaf.plain(name, classOf(pattern.inputs().get(index)));
    } else if (operandWith(new Step.Constant(index)::equals) instanceof LlvmOperand operand) {
      PatternLeaves.Match match =
          shared.constant(operand, pattern.immediates().get(index).access());
      String source = match.leaf() + ":$" + name;
      String argument =
          match.transform() == null ? source : "(" + match.transform() + " imm:$" + name + ")";
      leaf = new Leaf(name, operand.record(), source, argument);
    } else {
      throw new NoCounterpart("it needs a literal pool");
    }
    known.put(index, leaf);
    leaves.add(leaf);
    return leaf;
  }

  private String classOf(Port port) {
    LlvmOperand operand =
        operandWith(it -> it instanceof Step.Register register && portOf(register).isSameAs(port));
    NoCounterpart.unless(operand == null || operand.isRegister(), "its operand is no register");
    return shared.classOf(port, operand);
  }

  private Port portOf(Step.Register register) {
    return (register.isResult() ? pattern.results() : pattern.inputs()).get(register.index());
  }

  private @Nullable LlvmOperand operandWith(Predicate<Step.Filler> test) {
    for (Use use : uses) {
      for (int slot = 0; slot < use.slots.size(); slot++) {
        if (test.test(use.slots.get(slot))) {
          return use.instruction.operands().get(slot);
        }
      }
    }
    return null;
  }

  /** The leaf that fills a slot; null for a result, or for what the pattern settles. */
  private @Nullable Leaf leafIn(Step.Filler filler) {
    return switch (filler) {
      case Step.Register(boolean isResult, int index, _) ->
          inputs.get(isResult ? pattern.tied(index) : index);
      case Step.Constant(int index) -> immediates.get(index);
      case Step.Label _ -> leaves.getLast();
      case Step.Text _ -> null;
      case Step.Skip _ -> throw new NoCounterpart("it jumps within itself");
      case Step.Pool _ -> throw new NoCounterpart("it needs a literal pool");
    };
  }

  /** The register or the number in a slot that the pattern settles. */
  private String literal(LlvmOperand operand, Step.Filler filler) {
    String text =
        switch (filler) {
          case Step.Text(String given) -> given;
          case Step.Constant(int index) -> pattern.immediates().get(index).text(0);
          case Step.Register register -> register.names().getOrDefault(abi.link(), "");
          default -> "";
        };
    if (operand.isTarget() || !(operand.bitsOf(text) instanceof Long bits)) {
      throw new NoCounterpart("`" + text + "` is no plain operand");
    }
    return operand.literal(bits, target.registers());
  }

  /** The instructions as one DAG, each around the one before; null if they need a pseudo. */
  @Nullable String nested() {
    boolean gives = role == Role.VALUE && pattern.words() == 1;
    if (pattern.results().size() != (gives ? 1 : 0) || role == Role.CALL) {
      return null;
    }
    var unused = new HashSet<>(leaves);
    String earlier = null;
    for (Use use : uses) {
      boolean isLast = use == uses.getLast();
      LlvmInstruction instruction = use.instruction;
      Set<String> flow =
          use.effects().flags().stream().filter(Role::decides).collect(Collectors.toSet());
      if (!flow.equals(isLast ? role.flags : Set.of())
          || use.effects().flags().contains("mayStore") != (isLast && stores)
          || instruction.outputs().size() != (isLast && !gives ? 0 : 1)
          || uses.size() > 1 && !use.effects().uses().isEmpty()
          || !instruction.outputs().stream().allMatch(it -> takesAll(use, it))) {
        return null;
      }
      var arguments = new ArrayList<String>();
      for (int slot : instruction.inputs()) {
        String argument = argument(use, slot, earlier, unused);
        if (argument == null) {
          return null;
        }
        arguments.add(argument);
      }
      if (earlier != null && !arguments.contains(earlier)) {
        return null;
      }
      earlier = TableGen.dag(instruction.name(), arguments);
    }
    return unused.isEmpty() ? earlier : null;
  }

  /** Whether the pattern holds for every register that an allocator may put into a slot. */
  private boolean takesAll(Use use, int slot) {
    return use.slots.get(slot) instanceof Step.Register register
        && classOf(portOf(register)).equals(use.instruction.operands().get(slot).registerClass());
  }

  private @Nullable String argument(Use use, int slot, @Nullable String earlier, Set<Leaf> unused) {
    Step.Filler filler = use.slots.get(slot);
    LlvmOperand operand = use.instruction.operands().get(slot);
    Leaf leaf = leafIn(filler);
    if (filler instanceof Step.Register register) {
      if (role == Role.RETURN || !takesAll(use, slot)) {
        return null;
      } else if (earlier != null
          && pattern.results().stream().anyMatch(portOf(register)::isSameAs)) {
        return earlier;
      } else if (leaf == null) {
        return null;
      }
    } else if (filler instanceof Step.Label && !operand.isTarget()) {
      return null;
    } else if (leaf == null) {
      boolean isWord =
          !operand.isRegister()
              || operand.registers().firstEntry().getValue().register().declaredWidth()
                  == abi.bits();
      return isWord ? "(i" + abi.bits() + " " + literal(operand, filler) + ")" : null;
    }
    unused.remove(leaf);
    return leaf.argument;
  }

  /** What the pseudo-instruction is named after. */
  String title() {
    return role == Role.VALUE || role == Role.BRANCH
        ? uses.stream().map(it -> it.instruction.name()).collect(Collectors.joining("_"))
        : role.name();
  }

  /** What follows the name of a pseudo-instruction that stands for the instructions. */
  String pseudo() {
    var outs = new ArrayList<String>();
    var constraints = new ArrayList<String>();
    for (int index = 0; index < pattern.results().size(); index++) {
      outs.add(classOf(pattern.results().get(index)) + ":$out" + index);
      if (inputs.get(pattern.tied(index)) instanceof Leaf input) {
        constraints.add("$out" + index + " = $" + input.name);
      } else if (pattern.writesEarly() || uses.size() > 1) {
        constraints.add("@earlyclobber $out" + index);
      }
    }
    List<String> settings = properties();
    if (!constraints.isEmpty()) {
      settings.add("Constraints = \"" + String.join(", ", constraints) + "\"");
    }
    settings.add("Size = " + uses.stream().mapToInt(it -> it.instruction.form().length()).sum());
    return "%sPseudo<%s, %s,\n    %s>%s"
        .formatted(
            target.name(),
            TableGen.dag("outs", outs),
            TableGen.dag("ins", leaves.stream().map(it -> it.type + ":$" + it.name).toList()),
            uses.stream().map(this::expansion).toList(),
            TableGen.body(settings));
  }

  /** The DAG that selects the pseudo-instruction. */
  String selecting(String name) {
    return TableGen.dag(name, leaves.stream().map(Leaf::argument).toList());
  }

  private String expansion(Use use) {
    var arguments = new ArrayList<String>();
    for (int slot : use.instruction.order()) {
      Step.Filler filler = use.slots.get(slot);
      arguments.add(
          leafIn(filler) instanceof Leaf leaf
              ? "$" + leaf.name
              : filler instanceof Step.Register register && register.isResult()
                  ? "$out" + register.index()
                  : literal(use.instruction.operands().get(slot), filler));
    }
    return TableGen.dag(use.instruction.name(), arguments);
  }

  /**
   * Those of the instructions together. A register that one of them sets is not read from outside.
   */
  private List<String> properties() {
    var flags = new TreeSet<>(role.flags);
    var read = new LinkedHashSet<String>();
    var written = new LinkedHashSet<String>();
    for (Use use : uses) {
      use.effects().flags().stream().filter(it -> !Role.decides(it)).forEach(flags::add);
      settled(use, use.effects().uses(), use.effects().read())
          .filter(it -> !written.contains(it))
          .forEach(read::add);
      settled(use, use.effects().defines(), use.effects().written()).forEach(written::add);
    }
    // TableGen lets nothing store unless its pattern does. A call may, as a matter of course.
    if (!stores && flags.remove("mayStore") && !flags.contains("isCall")) {
      flags.add("hasSideEffects");
    }
    if (role == Role.RETURN && !pattern.inputs().isEmpty()) {
      read.add(Objects.requireNonNull(shared.nameOf(abi.link())));
    } else {
      removeOperands(read, pattern.inputs());
    }
    removeOperands(written, pattern.results());
    var settings = new ArrayList<String>();
    flags.forEach(it -> settings.add(it + " = true"));
    TableGen.addList(settings, "Uses", read);
    TableGen.addList(settings, "Defs", written);
    return settings;
  }

  /** The implicit registers, and those that the pattern puts into some slots. */
  private Stream<String> settled(Use use, Set<Expr.Read> implicit, Set<Integer> slots) {
    String zero = shared.nameOf(abi.zero());
    return Stream.concat(
        implicit.stream().map(target.registers()::nameOf),
        slots.stream()
            .filter(it -> use.slots.get(it) instanceof Step.Text)
            .map(it -> literal(use.instruction.operands().get(it), use.slots.get(it)))
            .filter(it -> !it.equals(zero)));
  }

  private void removeOperands(Set<String> registers, List<Port> ports) {
    ports.stream()
        .filter(it -> it.choices().length == 1)
        .forEach(it -> shared.members(it).forEach(registers::remove));
  }
}
