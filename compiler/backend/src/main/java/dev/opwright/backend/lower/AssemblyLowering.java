package dev.opwright.backend.lower;

import dev.opwright.backend.codes.BackendCode;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Cost;
import dev.opwright.backend.derive.Flags;
import dev.opwright.backend.derive.Immediate;
import dev.opwright.backend.derive.Intrinsics;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.derive.Port;
import dev.opwright.backend.derive.Step;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.select.WordFunction.Statement;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.il.AbiType;
import dev.opwright.il.Builtin;
import dev.opwright.il.InlineAssembly;
import dev.opwright.il.Instruction;
import dev.opwright.il.Intrinsic;
import dev.opwright.il.SourceMap;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.model.Section;
import dev.opwright.isa.model.Spelling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lowers inline assembly and intrinsics: each becomes a pattern, whose operands are allocated as
 * any others.
 */
final class AssemblyLowering {
  /** The letters that stand for a constant; the assembler checks its range. */
  private static final String CONSTANTS = "insIJKLMNOP";

  private static final String MEMORY = "moQAV";
  private static final java.util.regex.Pattern HOLE =
      java.util.regex.Pattern.compile("%(?:([%={}|])|([a-zA-Z]?)(\\d+))");

  /** An operand in some ports of the pattern, or else a constant. */
  private record Operand(
      boolean isResult, int first, int words, @Nullable Node literal, boolean isMemory) {}

  private final Target target;
  private final Abi abi;
  private final ProgramContext linking;
  private final ValueWords values;
  private final TreeBuilder trees;
  private final Section section;

  AssemblyLowering(Target target, ProgramContext linking, ValueWords values) {
    this.target = target;
    this.abi = target.abi();
    this.linking = linking;
    this.values = values;
    this.trees = values.trees();
    this.section = target.description().section("constraints");
  }

  /**
   * Lowers the first of some instructions, if it calls assembly or an intrinsic or takes an output.
   */
  boolean lower(String name, List<Instruction> rest) {
    var call = (Instruction.Call) rest.getFirst();
    if (linking.assembly(name) instanceof InlineAssembly code) {
      List<Instruction.Call> outputs =
          rest.stream()
              .filter(Instruction.Call.class::isInstance)
              .map(Instruction.Call.class::cast)
              .limit(code.outputs().size())
              .toList();
      trees.symbols.add(name);
      new Expansion(code).lower(call, outputs);
    } else if (name.startsWith(Intrinsic.PREFIX)) {
      intrinsic(name, call);
    }
    return linking.assembly(name) != null
        || name.startsWith(Intrinsic.PREFIX)
        || name.equals(Builtin.NEXT_OUTPUT.symbol());
  }

  private void intrinsic(String name, Instruction.Call call) {
    for (Intrinsics.Overload overload : linking.intrinsics().overloads(name)) {
      Pattern pattern = overload.pattern();
      var inputs = new ArrayList<Node>();
      var immediates = new ArrayList<Node>();
      boolean fits = overload.parameters().size() == call.arguments().size();
      for (int index = 0; fits && index < call.arguments().size(); index++) {
        Instruction.Argument argument = call.arguments().get(index);
        Type type = argument.type().carrier(Type.pointer(abi.pointerBits()));
        int words = overload.parameters().get(index);
        if (words > 0) {
          inputs.addAll(List.of(values.low(argument.value(), type, words)));
          continue;
        }
        Immediate immediate = pattern.immediates().get(immediates.size());
        Node literal =
            argument.value() instanceof Value.Const(long bits)
                ? Node.constant(Bits.extend(bits, immediate.bits()))
                : values.address(argument.value());
        fits = literal.isLiteral() && immediate.holds(literal);
        immediates.add(literal);
      }
      if (fits) {
        Node[] results = given(pattern, inputs, immediates);
        if (call.result() instanceof Temp result) {
          values.define(
              result,
              values.extended(
                  Arrays.copyOf(results, Math.max(1, pattern.words())),
                  values.needed(result),
                  false));
        }
        return;
      }
    }
    throw new Refusal(
        SourceMap.finding(
                BackendCode.BAD_ASSEMBLY,
                linking.placeOf(name),
                "`"
                    + name
                    + "` in `"
                    + trees.function
                    + "` has an operand that its instruction cannot hold")
            .withHelp(
                "an operand that is part of the instruction must be a constant within its range"));
  }

  private Node[] given(Pattern pattern, List<Node> inputs, List<Node> immediates) {
    int[] results =
        IntStream.generate(trees::newRegister).limit(pattern.results().size()).toArray();
    trees.add(
        new Statement.Given(
            pattern, results, inputs.toArray(new Node[0]), immediates.toArray(new Node[0])));
    return results.length == 0
        ? new Node[] {TreeBuilder.ZERO}
        : IntStream.of(results).mapToObj(Node::register).toArray(Node[]::new);
  }

  /** One use of inline assembly. */
  private final class Expansion {
    private final InlineAssembly code;
    private final List<Operand> operands = new ArrayList<>();
    private final List<Port> results = new ArrayList<>();
    private final List<Port> inputs = new ArrayList<>();
    private final List<Node> words = new ArrayList<>();
    private final List<Node> immediates = new ArrayList<>();
    private long clobbers;

    /** The registers that belong to one operand each, and are no choice for another. */
    private long fixed;

    Expansion(InlineAssembly code) {
      this.code = code;
    }

    private Refusal refusal(String message) {
      return new Refusal(SourceMap.finding(BackendCode.BAD_ASSEMBLY, code.place(), message));
    }

    void lower(Instruction.Call call, List<Instruction.Call> outputs) {
      for (int unit = 0; unit < abi.units().size(); unit++) {
        clobbers |= abi.units().get(unit).width() == 1 ? 1L << unit : 0;
      }
      for (String name : code.clobbers()) {
        List<Integer> units = name.equals("cc") || name.equals("memory") ? List.of() : named(name);
        if (!Collections.disjoint(units, abi.stack())) {
          throw refusal("assembly must leave `" + name + "` as it found it");
        }
        clobbers |= Abi.maskOf(units);
      }
      for (String constraint :
          Stream.concat(code.outputs().stream(), code.inputs().stream()).toList()) {
        if (constraint.endsWith("}")) {
          String name = constraint.replaceAll(".*\\{|}", "");
          if ((Abi.maskOf(named(name)) & clobbers) != 0) {
            throw refusal("`" + name + "` holds an operand, and so cannot be among the clobbers");
          }
          fixed |= Abi.maskOf(named(name));
        }
      }
      for (int index = 0; index < outputs.size(); index++) {
        AbiType type = Objects.requireNonNull(outputs.get(index).returns());
        String constraint = code.outputs().get(index).replaceAll("[=+&]", "");
        List<Port> ports = ports(constraint, type);
        operands.add(new Operand(true, results.size(), ports.size(), null, false));
        results.addAll(ports);
      }
      for (int index = 0; index < code.inputs().size(); index++) {
        input(code.inputs().get(index).replace("%", ""), call.arguments().get(index));
      }
      boolean early = code.outputs().stream().anyMatch(it -> it.contains("&"));
      var pattern =
          new Pattern(
              Node.constant(0),
              List.of(step()),
              inputs,
              results,
              results.size(),
              Collections.nCopies(immediates.size(), Immediate.any(64)),
              clobbers,
              early,
              Flags.UNKNOWN,
              null,
              -1,
              Cost.NOTHING);
      Node[] given = given(pattern, words, immediates);
      for (int index = 0; index < outputs.size(); index++) {
        Operand own = operands.get(index);
        Temp result = Objects.requireNonNull(outputs.get(index).result());
        if (isFloat(results.get(own.first))) {
          values.defineFloat(result, result.type(), given[own.first]);
          continue;
        }
        Node[] value = Arrays.copyOfRange(given, own.first, own.first + own.words);
        value[0] = trees.extend(value[0], result.type().bits(), true);
        values.define(result, values.extended(value, values.needed(result), false));
      }
    }

    private void input(String constraint, Instruction.Argument argument) {
      Type type = argument.type().carrier(Type.pointer(abi.pointerBits()));
      Node literal =
          argument.value() instanceof Value.Const(long bits)
              ? Node.constant(type.normalize(bits))
              : null;
      boolean takesConstant =
          !constraint.startsWith("{")
              && constraint
                  .chars()
                  .anyMatch(
                      it ->
                          it == 'g'
                              || it == 'X'
                              || CONSTANTS.indexOf(it) >= 0
                                  && section.facts(Character.toString(it)).isEmpty());
      if (takesConstant && literal == null && values.address(argument.value()).op() == Op.SYMBOL) {
        literal = values.address(argument.value());
      }
      // J is zero alone, where a register may be given instead.
      if (takesConstant
          && literal != null
          && (!constraint.matches(".*r.*J.*|.*J.*r.*") || literal.is(0))) {
        operands.add(new Operand(false, 0, 0, literal, false));
        return;
      }
      boolean isMemory =
          !constraint.startsWith("{")
              && constraint.chars().anyMatch(it -> MEMORY.indexOf(it) >= 0)
              && !constraint.contains("r");
      int count = isMemory ? abi.pointerWords() : Convention.wordCount(abi, argument.type(), 0);
      if (sharer(constraint) instanceof Operand output) {
        count = output.words;
        inputs.addAll(results.subList(output.first, output.first + count));
        operands.add(output);
      } else {
        List<Port> ports =
            isMemory
                ? ports(section.facts("m").isEmpty() ? "r" : "m", count)
                : ports(constraint, argument.type());
        count = ports.size();
        operands.add(new Operand(false, inputs.size(), count, null, isMemory));
        inputs.addAll(ports);
      }
      if (count > 0 && isFloat(inputs.getLast())) {
        if (!values.floats.hold(type)) {
          throw refusal("an input that shares a float register must be a float");
        }
        words.add(values.floating(argument.value(), type));
      } else {
        words.addAll(List.of(values.low(argument.value(), type, count)));
      }
    }

    private boolean isFloat(Port port) {
      return (port.registers() & target.floats()) != 0;
    }

    /** The ports of a value, which takes one float register if the constraint allows that. */
    private List<Port> ports(String constraint, AbiType type) {
      long named =
          constraint.startsWith("{")
              ? Abi.maskOf(named(constraint.substring(1, constraint.length() - 1)))
              : Abi.maskOf(
                  constraint
                      .chars()
                      .mapToObj(it -> section.places(Character.toString(it)))
                      .flatMap(List::stream)
                      .flatMap(it -> abi.wordsOf(it).stream())
                      .toList());
      int[] choices =
          Abi.members(named & target.floats() & ~clobbers).stream().mapToInt(it -> it).toArray();
      if (choices.length > 0 && values.floats.hold(type)) {
        return List.of(Port.of(operands.size(), 0, choices));
      } else if (choices.length > 0 && constraint.startsWith("{")) {
        throw refusal(
            "only a float can lie in `" + constraint.substring(1, constraint.length() - 1) + "`");
      }
      return ports(constraint, Convention.wordCount(abi, type, 0));
    }

    /** The output whose place an input has: by its number, or by naming the same register. */
    private @Nullable Operand sharer(String constraint) {
      for (int index = 0; index < code.outputs().size(); index++) {
        if (constraint.equals(Integer.toString(index))
            || constraint.startsWith("{") && code.outputs().get(index).endsWith(constraint)) {
          return operands.get(index);
        }
      }
      return null;
    }

    private List<Integer> named(String name) {
      List<Integer> units = target.registerNamed(name.replaceFirst("^[%$]", ""));
      if (units == null) {
        throw refusal("`" + name + "` is no register of " + target.description().name());
      }
      return units;
    }

    /** The ports of an operand of some words. Those of several lie in neighbours. */
    private List<Port> ports(String constraint, int count) {
      long usable =
          (target.allocatable() | abi.scratch() & Bits.mask(abi.units().size()))
              & ~clobbers
              & ~fixed
              & ~Abi.maskOf(List.of(abi.keptZero()));
      var choices = new ArrayList<List<Integer>>();
      if (constraint.startsWith("{")) {
        List<Integer> units = named(constraint.substring(1, constraint.length() - 1));
        if (units.isEmpty()) {
          throw refusal(
              "compiled code cannot hold a value in `"
                  + constraint.substring(1, constraint.length() - 1)
                  + "`, which `abi` reserves");
        }
        choices.add(
            units.size() == 1 && count > 1
                ? IntStream.range(units.getFirst(), units.getFirst() + count).boxed().toList()
                : units);
      } else {
        long members = 0;
        for (char letter : constraint.toCharArray()) {
          List<Place> places = section.places(Character.toString(letter));
          members |=
              places.isEmpty() && "rgX".indexOf(letter) >= 0
                  ? usable
                  : Abi.maskOf(places.stream().flatMap(it -> abi.wordsOf(it).stream()).toList())
                      & usable;
        }
        if (members == 0) {
          throw refusal(
              constraint.chars().allMatch(it -> CONSTANTS.indexOf(it) >= 0)
                  ? "the constraint `" + constraint + "` needs a constant"
                  : "`"
                      + constraint
                      + "` is no constraint of "
                      + target.description().name()
                      + " that leaves a register free");
        }
        choices.addAll(target.rowsOf(count, members));
      }
      choices.removeIf(it -> it.size() != count);
      if (choices.isEmpty()) {
        throw refusal(
            "an operand of "
                + count * abi.bytes()
                + " bytes does not fit the constraint `"
                + constraint
                + "`");
      }
      if (count > 1 && !abi.reloads()) {
        // This allocator places each word by itself, so the neighbours are chosen here.
        List<Integer> row =
            choices.stream()
                .min(Comparator.comparing(it -> !Collections.disjoint(it, abi.saved())))
                .orElseThrow();
        choices.retainAll(List.of(row));
        fixed |= Abi.maskOf(row);
      }
      int group = operands.size();
      return IntStream.range(0, count)
          .mapToObj(
              part -> Port.of(group, part, choices.stream().mapToInt(it -> it.get(part)).toArray()))
          .toList();
    }

    private Step step() {
      var pieces = new ArrayList<Spelling.Piece>();
      var slots = new ArrayList<Step.Filler>();
      section.texts("prologue").forEach(it -> pieces.add(new Spelling.Text(it + "\n")));
      Matcher hole = HOLE.matcher(code.template());
      int done = 0;
      while (hole.find()) {
        pieces.add(new Spelling.Text(code.template().substring(done, hole.start())));
        done = hole.end();
        if (hole.group(1) != null) {
          // The number for `%=` is chosen as the text is written.
          pieces.add(new Spelling.Text(hole.group(1).equals("=") ? Step.UNIQUE : hole.group(1)));
          continue;
        } else if (hole.group(3).length() > 2
            || Integer.parseInt(hole.group(3)) >= operands.size()) {
          throw refusal("there is no operand `" + hole.group() + "`");
        }
        Operand operand = operands.get(Integer.parseInt(hole.group(3)));
        String modifier = hole.group(2);
        String[] around =
            (operand.isMemory && !modifier.equals("i")
                    ? section.text("memory", "(%)")
                    : operand.literal != null && modifier.isEmpty()
                        ? section.text("constant", "%")
                        : "%")
                .split("%", -1);
        pieces.addAll(
            List.of(
                new Spelling.Text(around[0]),
                new Spelling.Hole(slots.size()),
                new Spelling.Text(around[around.length - 1])));
        slots.add(filler(operand, operand.isMemory && operand.words > 1 ? "a" : modifier));
      }
      pieces.add(new Spelling.Text(code.template().substring(done)));
      return Step.ofText(pieces, slots, code.place());
    }

    private Step.Filler filler(Operand operand, String modifier) {
      if (modifier.equals("i")) {
        // As in `add%i2`, which is `addi` if the operand is a constant.
        return new Step.Text(operand.literal == null ? "" : modifier);
      } else if (modifier.equals("n") && operand.literal != null && operand.literal.isConstant()) {
        return new Step.Text(Long.toString(-operand.literal.value()));
      } else if (operand.words == 2 && modifier.matches("[QRH]")) {
        return filler(operand, modifier.equals("Q") ? "A" : "B");
      } else if (operand.words > 1 && modifier.isEmpty() && !abi.reloads()) {
        return filler(operand, "A");
      }
      if (operand.literal instanceof Node literal
          && (modifier.isEmpty() || "czx".contains(modifier))) {
        if (modifier.equals("z") && literal.is(0) && abi.zero() != Abi.NONE) {
          return new Step.Text(target.nameOf(List.of(abi.zero()), false));
        }
        immediates.add(literal);
        return new Step.Constant(immediates.size() - 1);
      }
      int word = modifier.matches("[A-H]") ? modifier.charAt(0) - 'A' : 0;
      if (operand.literal != null || word >= operand.words || !modifier.matches("[A-Hza]?")) {
        throw refusal("`%" + modifier + "` does not apply to this operand");
      }
      List<Port> ports =
          (operand.isResult ? results : inputs)
              .subList(operand.first, operand.first + operand.words);
      var names = new TreeMap<Integer, String>();
      for (int at = 0; at < ports.getFirst().choices().length; at++) {
        int choice = at;
        List<Integer> units = ports.stream().map(it -> it.choices()[choice]).toList();
        names.put(
            units.get(word),
            target.nameOf(
                modifier.matches("[A-H]") ? List.of(units.get(word)) : units,
                modifier.equals("a")));
      }
      return new Step.Register(operand.isResult, operand.first + word, names);
    }
  }
}
