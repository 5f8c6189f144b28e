package dev.opwright.generator.llvm;

import dev.opwright.generator.text.GeneratorCode;
import dev.opwright.generator.text.Identifiers;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.BitField;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A form, as an LLVM instruction. Its <i>word</i> is all its bytes as one number, in the memory's
 * order.
 *
 * @param operands by slot
 * @param slotNames what TableGen calls the slots
 */
record LlvmInstruction(
    String name,
    Form form,
    boolean bigEndian,
    List<LlvmOperand> operands,
    List<String> slotNames,
    Effects effects) {

  /** Neighbouring bits of an operand, and where they start in it and in the word. */
  record Run(int low, int wordLow, int width) {}

  static LlvmInstruction of(
      String name, Form form, boolean bigEndian, List<LlvmOperand> operands, ControlFlow flow) {
    if (form.length() > Long.BYTES) {
      throw GeneratorCode.NOT_FOR_LLVM.refusal(
          "`%s` has %s bytes, and `gen llvm` takes at most 8".formatted(form, form.length()),
          "`remove` it in an extension");
    }
    var scope = new Identifiers(TableGen.KEYWORDS);
    List<String> names =
        form.variant().slots().stream()
            .map(it -> scope.unique(Identifiers.snake(it.name(), "op")))
            .toList();
    return new LlvmInstruction(
        name, form, bigEndian, operands, names, Effects.of(form, operands, flow));
  }

  /** The slots that it writes. They are an {@code MCInst}'s first operands. */
  List<Integer> outputs() {
    return List.copyOf(effects.written());
  }

  /** The slots of the operands that follow. One that is also an output is tied to that. */
  List<Integer> inputs() {
    return IntStream.range(0, operands.size())
        .filter(it -> effects.read().contains(it) || !effects.written().contains(it))
        .boxed()
        .toList();
  }

  /** The slot of each of an {@code MCInst}'s operands. */
  List<Integer> order() {
    return Stream.concat(outputs().stream(), inputs().stream()).toList();
  }

  long word(byte[] bytes) {
    long word = 0;
    for (int at = 0; at < bytes.length; at++) {
      word |= (bytes[at] & 0xFFL) << wordBit(at * Byte.SIZE + 7);
    }
    return word;
  }

  byte[] bytes(long word) {
    byte[] bytes = new byte[form.length()];
    for (int at = 0; at < bytes.length; at++) {
      bytes[at] = (byte) (word >>> wordBit(at * Byte.SIZE + 7));
    }
    return bytes;
  }

  /** The bit of the word for a position among the stored bits. */
  int wordBit(int position) {
    int index = position / Byte.SIZE;
    return (bigEndian ? form.length() - 1 - index : index) * Byte.SIZE + 7 - position % Byte.SIZE;
  }

  /** The highest first. */
  List<Run> runs(int slot) {
    BitField field = form.field(slot);
    var runs = new ArrayList<Run>();
    for (int at = 0; at < field.width(); at++) {
      int bit = wordBit(field.position(at));
      boolean continues = !runs.isEmpty() && runs.getLast().wordLow == bit + 1;
      runs.add(new Run(field.width() - 1 - at, bit, continues ? runs.removeLast().width + 1 : 1));
    }
    return runs;
  }
}
