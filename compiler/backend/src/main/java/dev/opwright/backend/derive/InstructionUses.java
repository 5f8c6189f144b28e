package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What the rules use each instruction for, in words. */
public final class InstructionUses {
  private static final Map<Op, String> OPERATORS =
      Map.ofEntries(
          Map.entry(Op.ADD, "+"),
          Map.entry(Op.ADD_WIDE, "+"),
          Map.entry(Op.SUB, "-"),
          Map.entry(Op.MUL, "*"),
          Map.entry(Op.AND, "&"),
          Map.entry(Op.OR, "|"),
          Map.entry(Op.XOR, "^"),
          Map.entry(Op.SHL, "<<"),
          Map.entry(Op.SHR, ">>"),
          Map.entry(Op.EQ, "=="),
          Map.entry(Op.NE, "!="),
          Map.entry(Op.ULT, "<"),
          Map.entry(Op.ULE, "<="),
          Map.entry(Op.UDIV, "/"),
          Map.entry(Op.UREM, "%"),
          Map.entry(Op.SAR, "s>>"),
          Map.entry(Op.LT, "s<"),
          Map.entry(Op.LE, "s<="),
          Map.entry(Op.DIV, "s/"),
          Map.entry(Op.REM, "s%"));

  private final Map<Integer, Set<String>> uses = new TreeMap<>();

  private InstructionUses() {}

  /** By the position of an instruction; one that is not used has no entry. */
  public static Map<Integer, Set<String>> of(Rules rules) {
    var all = new InstructionUses();
    Control control = rules.control();
    rules.computing().forEach(it -> all.note(it, text(it.tree(), false)));
    rules.copies().forEach(it -> all.note(it, "copy"));
    rules.branches().forEach(it -> all.note(it, "if " + text(it.tree(), false)));
    rules.links().forEach(it -> all.note(it, text(it.tree(), false) + " in a carry chain"));
    control.jumps().forEach(it -> all.note(it, "jump"));
    control.calls().forEach(it -> all.note(it, "call"));
    control
        .conditions()
        .forEach(it -> it.branches().forEach(own -> all.note(own, "branch on flags")));
    control.preamble().forEach(it -> all.note(it, "start-up"));
    control.traps().forEach((event, it) -> all.note(it, "trap " + event));
    Optional.ofNullable(control.poppingReturn()).ifPresent(it -> all.note(it, "return"));
    Optional.ofNullable(control.handler())
        .ifPresent(it -> all.note(it.leave(), "return from an interrupt"));
    for (StackMove move : rules.stackMoves()) {
      all.note(move.push(), "save registers");
      all.note(move.pop(), "restore registers");
    }
    return all.uses;
  }

  private void note(Pattern pattern, String use) {
    for (Step step : pattern.steps()) {
      uses.computeIfAbsent(step.instruction(), _ -> new LinkedHashSet<>())
          .add(pattern.steps().size() > 1 ? "part of " + use : use);
    }
  }

  /** With letters for operands, and {@code s} before an operator that reads them as signed. */
  private static String text(Node tree, boolean isInner) {
    if (OPERATORS.get(tree.op()) instanceof String operator) {
      String text = text(tree.left(), true) + " " + operator + " " + text(tree.right(), true);
      return isInner ? "(" + text + ")" : text;
    }
    return switch (tree.op()) {
      case CONSTANT -> Long.toString(tree.value());
      case INPUT -> Character.toString('A' + tree.number());
      case IMMEDIATE -> "N" + (tree.number() == 0 ? "" : tree.number() + 1);
      case COPY -> tree.left().op() == Op.INPUT ? "copy" : text(tree.left(), isInner);
      case PAIR ->
          tree.right().is(0)
              ? text(tree.left(), isInner)
              : text(tree.right(), true) + ":" + text(tree.left(), true);
      case LOAD, LOAD_SIGNED -> (tree.op() == Op.LOAD ? "u" : "s") + access(tree);
      case STORE -> "u" + access(tree) + " = " + text(tree.right(), false);
      default ->
          tree.children().stream()
              .map(it -> text(it, false))
              .collect(
                  Collectors.joining(", ", tree.op().name().toLowerCase(Locale.ROOT) + "(", ")"));
    };
  }

  private static String access(Node tree) {
    return tree.number() % 128 + "[" + text(tree.left(), false) + "]";
  }

  /**
   * Why each instruction is of no use, should it be in no rule.
   *
   * @param found all patterns, before the best were chosen
   */
  static Map<Integer, String> reasons(
      Readings readings, Opcodes opcodes, List<List<Pattern>> found) {
    var reasons = new TreeMap<Integer, String>();
    readings
        .all()
        .forEach(
            it -> reasons.put(it.instruction(), "what it does is no operation that programs have"));
    for (Opcode opcode : opcodes.all) {
      Effects effects = opcode.effects();
      var reads = new BitSet();
      effects.results().forEach(it -> Fields.collect(effects.written(it), reads));
      int state = reads.nextSetBit(Fields.STATE);
      String reason =
          effects.doesNothing()
              ? "it does nothing that compiled code can see"
              : effects.loads().size() > 1
                  ? "it loads more than once"
                  : effects.stores().size() > 1
                      ? "it stores more than once"
                      : effects.jump() != null
                          ? "its target, its link or what else it changes fits no jump, call or"
                              + " return"
                          : state >= 0
                              ? "it reads `"
                                  + readings.state.nameOf(state)
                                  + "`, which compiled code does not set"
                              : null;
      if (reason != null) {
        reasons.put(opcode.reading().instruction(), reason);
      }
    }
    reasons.putAll(opcodes.reasons);
    found.stream()
        .flatMap(List::stream)
        .flatMap(it -> it.steps().stream())
        .forEach(
            it ->
                reasons.put(
                    it.instruction(),
                    "another instruction does the same at no more cost, or with any registers"));
    return reasons;
  }
}
