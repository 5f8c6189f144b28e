package dev.opwright.generator.llvm;

import dev.opwright.generator.export.Listed;
import dev.opwright.generator.text.GeneratorCode;
import dev.opwright.generator.text.Identifiers;
import dev.opwright.generator.text.KindNames;
import dev.opwright.isa.Processor;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Slot;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A processor in LLVM's terms, with a name for everything.
 *
 * @param name of its namespace, and the start of its files and classes
 * @param operands those that instructions and aliases use
 * @param instructions in declared order
 * @param decodingOrder of two that match, the earlier wins
 */
record LlvmTarget(
    String name,
    Processor processor,
    Registers registers,
    List<LlvmOperand> operands,
    List<LlvmInstruction> instructions,
    List<Integer> decodingOrder) {
  /** LLVM numbers its opcodes in 16 bits, and has some hundreds of its own. */
  private static final int MAX_INSTRUCTIONS = 60_000;

  static LlvmTarget of(Processor processor, String name) {
    Description description = processor.description();
    requireExpressible(processor);
    var scope = new Identifiers();
    scope.unique(name);
    var registers = new Registers(description, scope);
    var operandNames = new Identifiers();
    var operands = new LinkedHashMap<Operand, LlvmOperand>();
    Stream.concat(
            processor.forms().stream().flatMap(it -> it.variant().slots().stream()),
            description.assembly().aliases().stream().flatMap(it -> it.slots().stream()))
        .map(Slot::operand)
        .distinct()
        .forEach(
            it -> {
              String own = Identifiers.capitalised(Identifiers.snake(it.name(), "op"));
              operands.put(
                  it, LlvmOperand.of(processor, it, operandNames.unique(own), operands.size()));
            });
    List<Form> forms = processor.forms();
    List<String> names = KindNames.of(forms.stream().map(Form::variant).toList());
    var instructions = new ArrayList<LlvmInstruction>();
    var indices = new HashMap<Form, Integer>();
    var flow = new ControlFlow(processor);
    for (Form form : forms) {
      indices.put(form, instructions.size());
      instructions.add(
          LlvmInstruction.of(
              TableGen.unique(scope, names.get(instructions.size())),
              form,
              description.code().bigEndian(),
              form.variant().slots().stream()
                  .map(it -> Objects.requireNonNull(operands.get(it.operand())))
                  .toList(),
              flow));
    }
    List<Integer> order =
        Listed.flat(processor).stream()
            .map(it -> Objects.requireNonNull(indices.get(it.forms().getFirst())))
            .toList();
    return new LlvmTarget(
        name, processor, registers, List.copyOf(operands.values()), instructions, order);
  }

  private static void requireExpressible(Processor processor) {
    Memory code = processor.description().code();
    if (!processor.assembles()) {
      throw GeneratorCode.NOT_FOR_LLVM.refusal(
          "an `.eds` file only prints, and an LLVM target also assembles",
          "describe the processor in an `.isa` file");
    } else if (code.cellBits() != Byte.SIZE) {
      throw GeneratorCode.NOT_FOR_LLVM.refusal(
          "the cells of `%s` have %s bits, and LLVM's addresses count bytes"
              .formatted(code.name(), code.cellBits()),
          "describe the memory in bytes, with `unit` for the width of an instruction word");
    } else if (processor.forms().isEmpty() || processor.forms().size() > MAX_INSTRUCTIONS) {
      throw GeneratorCode.NOT_FOR_LLVM.refusal(
          "with its rules written out it has %s instructions, and LLVM takes 1 to %s"
              .formatted(processor.forms().size(), MAX_INSTRUCTIONS),
          "an operand, unlike a rule, is not written out");
    }
  }

  Description description() {
    return processor.description();
  }

  LlvmOperand operand(Operand operand) {
    return operands.stream().filter(it -> it.operand().equals(operand)).findFirst().orElseThrow();
  }
}
