package dev.opwright.assembler.object;

import dev.opwright.assembler.text.Text;
import dev.opwright.isa.decode.Form;
import java.util.List;

/** Bytes of a known number that wait for the values of names. */
public sealed interface Fixup {
  int fragment();

  /** Where the bytes are among the object's. */
  int position();

  /** What its bytes depend on. */
  default List<Expression> expressions() {
    return switch (this) {
      case Code code -> List.of(code.instruction.arguments());
      case Field field -> List.of(field.value);
      case Data data -> List.of(data.value);
    };
  }

  record Code(int fragment, int position, int length, Instruction instruction) implements Fixup {}

  /**
   * One operand of an instruction that is encoded already, as a relocation gives it.
   *
   * @param flip bits that change in the instruction's first word
   */
  record Field(
      int fragment,
      int position,
      Form form,
      int slot,
      Text place,
      Expression value,
      Expression flip)
      implements Fixup {}

  record Data(int fragment, int position, int cells, Text place, Expression value)
      implements Fixup {}
}
