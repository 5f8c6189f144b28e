package dev.opwright.assembler.elf;

import dev.opwright.isa.Processor;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Description;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one number in a relocation table means.
 *
 * @param bits of a value in data; 0 for a LEB128 number
 * @param fields for {@link Action#OPERANDS}, one in each instruction from the place on
 * @param perThread whether the target counts from the start of a thread's variables
 * @param throughTable whether the target is a word that holds the value
 * @param modifier for a value in data, what is applied to the target
 */
public record RelocationKind(
    int number,
    String name,
    Action action,
    int bits,
    List<Field> fields,
    boolean perThread,
    long minus,
    boolean throughTable,
    Description.@Nullable Modifier modifier) {
  /** Whether it stores the plain target, or a modifier's result, in so many bits. */
  boolean sets(int width, Description.@Nullable Modifier written) {
    return action == Action.SET
        && bits == width
        && !perThread
        && !throughTable
        && (written == null ? modifier == null : ModifierChains.agree(modifier, written));
  }

  /** What is done with the target. */
  public enum Action {
    NONE,
    /** The statement here may be shortened. */
    RELAX,
    /** The padding here may be shortened. */
    ALIGN,
    /** Stores it, if it fits. */
    SET,
    /** Stores its low bits. */
    LOW,
    ADD,
    SUBTRACT,
    /** Stores its distance from here. */
    RELATIVE,
    OPERANDS
  }

  /**
   * An operand, and the modifier whose result it gets.
   *
   * @param mask its bits in the first word, where an operand lies in several places; otherwise 0
   * @param flip the bits that make the instruction count from 0, for a target that is out of reach
   * @param below if not 0, the target must lie in the 4 GiB below this
   */
  public record Field(
      Description.@Nullable Modifier modifier, String operand, long mask, long flip, long below) {
    /** Its slot in a form; -1 if there is none. */
    int slotIn(Form form, Processor processor) {
      for (int slot = 0; slot < form.operandCount(); slot++) {
        if (form.operand(slot).name().equals(operand)
            && form.operand(slot).number() != null
            && (mask == 0 || mask == maskOf(form, slot, processor))) {
          return slot;
        }
      }
      return -1;
    }

    private static long maskOf(Form form, int slot, Processor processor) {
      byte[] bytes = new byte[form.length()];
      form.field(slot).write(bytes, 0, -1);
      return processor.layout().wordAt(bytes, 0, Math.min(bytes.length, Long.BYTES));
    }
  }
}
