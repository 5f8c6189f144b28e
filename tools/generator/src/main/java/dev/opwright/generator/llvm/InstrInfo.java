package dev.opwright.generator.llvm;

import dev.opwright.generator.text.Identifiers;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.decode.Form;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The TableGen for operands, formats, instructions and aliases.
 *
 * @param wordBits the width of the integer type that immediates have in selection patterns
 */
record InstrInfo(LlvmTarget target, int wordBits) {
  String operands() {
    var out = new StringBuilder();
    for (LlvmOperand operand : target.operands()) {
      String id = target.name() + "::" + operand.constant();
      String parent;
      String kind;
      if (operand.isRegister()) {
        parent = "RegisterOperand<" + operand.registerClass() + ">";
        kind = "REGISTER";
      } else if (operand.isTarget()) {
        parent = "Operand<OtherVT>";
        kind = "PCREL";
      } else {
        parent =
            "Operand<i%1$s>,\n    ImmLeaf<i%1$s, [{ return %2$s::Operands[%3$s].holds(Imm); }]>"
                .formatted(wordBits, target.name(), id);
        kind = "IMMEDIATE";
      }
      out.append(
          """
          def %1$s : %2$s {
            let OperandType = "OPERAND_%3$s";
            let PrintMethod = "printOperand<%4$s>";
            let EncoderMethod = "encodeOperand<%4$s>";
          }

          """
              .formatted(operand.record(), parent, kind, id));
    }
    return out.toString();
  }

  /** Each distinct placement of operands, with its class, which is named after its first user. */
  private Map<String, String> formatNames() {
    var names = new LinkedHashMap<String, String>();
    target.instructions().forEach(it -> names.putIfAbsent(format(it), it.name() + "_Format"));
    return names;
  }

  String formats() {
    var out = new StringBuilder();
    formatNames().forEach((body, name) -> out.append("class ").append(name).append(body));
    return out.toString();
  }

  private String format(LlvmInstruction instruction) {
    int length = instruction.form().length();
    var out =
        new StringBuilder(
            """
            <bits<%1$s> opcode, dag outs, dag ins, string asm>
                : %2$sInst<outs, ins, asm, %3$s> {
              field bits<%1$s> Inst = opcode;
            """
                .formatted(length * Byte.SIZE, target.name(), length));
    for (int slot = 0; slot < instruction.operands().size(); slot++) {
      String name = instruction.slotNames().get(slot);
      out.append("  bits<%s> %s;\n".formatted(instruction.form().operand(slot).width(), name));
      for (LlvmInstruction.Run run : instruction.runs(slot)) {
        out.append(
            "  let Inst%s = %s%s;\n"
                .formatted(range(run.wordLow(), run.width()), name, range(run.low(), run.width())));
      }
    }
    return out.append("}\n\n").toString();
  }

  private static String range(int low, int width) {
    return "{" + (width == 1 ? "" : (low + width - 1) + "...") + low + "}";
  }

  String instructions() {
    Map<String, String> formats = formatNames();
    var out = new StringBuilder();
    for (LlvmInstruction instruction : target.instructions()) {
      Form form = instruction.form();
      if (!form.variant().origin().doc().isBlank()) {
        out.append("// ").append(Identifiers.comment(form.variant().origin().doc())).append('\n');
      }
      List<Integer> outputs = instruction.outputs();
      List<String> outs = outputs.stream().map(it -> named(instruction, it, "")).toList();
      List<String> ins =
          instruction.inputs().stream()
              .map(it -> named(instruction, it, outputs.contains(it) ? "In" : ""))
              .toList();
      List<String> settings = settings(instruction);
      out.append(
          "def %s : %s<%#x, %s, %s,\n    %s>%s\n\n"
              .formatted(
                  instruction.name(),
                  formats.get(format(instruction)),
                  instruction.word(form.pattern()),
                  TableGen.dag("outs", outs),
                  TableGen.dag("ins", ins),
                  TableGen.asmString(form.spellings().getFirst(), instruction.slotNames()::get),
                  TableGen.body(settings)));
    }
    return out.toString();
  }

  private static String named(LlvmInstruction instruction, int slot, String suffix) {
    return instruction.operands().get(slot).record()
        + ":$"
        + instruction.slotNames().get(slot)
        + suffix;
  }

  private List<String> settings(LlvmInstruction instruction) {
    Effects effects = instruction.effects();
    var settings = new ArrayList<String>();
    effects.flags().forEach(it -> settings.add(it + " = true"));
    addRegisters(settings, "Uses", effects.uses());
    addRegisters(settings, "Defs", effects.defines());
    Stream<String> early =
        effects.early().stream().map(it -> "@earlyclobber $" + instruction.slotNames().get(it));
    Stream<String> ties =
        instruction.outputs().stream()
            .filter(effects.read()::contains)
            .map(it -> "$%1$s = $%1$sIn".formatted(instruction.slotNames().get(it)));
    String constraints = Stream.concat(early, ties).collect(Collectors.joining(", "));
    if (!constraints.isEmpty()) {
      settings.add("Constraints = \"" + constraints + "\"");
    }
    return settings;
  }

  private void addRegisters(List<String> settings, String key, Set<Expr.Read> registers) {
    TableGen.addList(
        settings, key, registers.stream().map(target.registers()::nameOf).distinct().toList());
  }
}
