package dev.opwright.generator.llvm;

import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.inverse.Inverse;
import dev.opwright.isa.inverse.Site;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Written;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An operand, as an {@code MCInst} holds it.
 *
 * @param name the start of its TableGen and C++ names
 * @param index its place in the generated table of operands
 * @param registers for a register operand, the element that each legal field chooses
 * @param texts one for each way to write it as a number
 * @param held what an immediate holds: the value, if the bits can be found from that again
 */
record LlvmOperand(
    String name,
    int index,
    Operand operand,
    SortedMap<Long, Expr.Read> registers,
    Map<Written.Number, Codec> texts,
    Codec held) {
  private static final int MAX_REGISTER_BITS = 10;

  static LlvmOperand of(Processor processor, Operand operand, String name, int index) {
    var texts = new LinkedHashMap<Written.Number, Codec>();
    for (Written way : operand.written()) {
      if (way instanceof Written.Number number) {
        texts.put(number, Codec.ofText(processor, operand, number));
      }
    }
    return new LlvmOperand(name, index, operand, registers(operand), texts, held(operand, texts));
  }

  /** None if two fields choose one element, since the register would not tell the bits. */
  private static SortedMap<Long, Expr.Read> registers(Operand operand) {
    var registers = new TreeMap<Long, Expr.Read>();
    if (operand.element() instanceof Expr.Read(var file, var index)
        && operand.width() <= MAX_REGISTER_BITS) {
      for (long bits = 0; bits < 1L << operand.width(); bits++) {
        if (Formulas.evaluate(operand.condition(), bits, 0, 0) != 0) {
          long number = Formulas.evaluate(index, bits, 0, 0);
          Expr.Read element = Registers.element(file, number);
          if (number >= file.count() || registers.containsValue(element)) {
            return new TreeMap<>();
          }
          registers.put(bits, element);
        }
      }
    }
    return registers;
  }

  private static Codec held(Operand operand, Map<Written.Number, Codec> texts) {
    Codec text = operand.written().size() == 1 ? texts.get(operand.number()) : null;
    Expr value = operand.value();
    if (value != null && value.width() <= Long.SIZE) {
      boolean signed =
          operand.valueType().isSigned()
              || Formulas.usesAddress(value)
              || text != null && text.type().isSigned();
      var type = new Type(value.width(), signed ? Type.Sign.SIGNED : Type.Sign.UNSIGNED);
      if (text != null && text.decode().equals(value)) {
        return new Codec(value, type, text.inverse());
      } else if (Claims.isOneToOne(operand, value)) {
        Codec codec = Codec.of(operand, value, type);
        if (codec.inverse().method() != Inverse.Method.SAT) {
          return codec;
        }
      }
    }
    return text != null
        ? text
        : Codec.of(operand, new Expr.Field(0, operand.width()), Type.unsigned(operand.width()));
  }

  boolean isRegister() {
    return !registers.isEmpty();
  }

  /** Whether it is written as an address, which its bits give from that of the instruction. */
  boolean isRelative() {
    return operand.number() instanceof Written.Number number
        && Formulas.usesAddress(number.shown());
  }

  /** Whether it is a basic block in selection patterns, and not an integer. */
  boolean isTarget() {
    return isRelative()
        || Formulas.usesAddress(held.decode())
        || operand.number() instanceof Written.Number number && number.distance() != null;
  }

  /** Its TableGen record. */
  String record() {
    return name + "Op";
  }

  String registerClass() {
    return name + "Regs";
  }

  /** Its index, in C++. */
  String constant() {
    return "Op_" + name;
  }

  /** The bits that a name or a number stands for; null if it is neither. */
  @Nullable Long bitsOf(String text) {
    for (Written way : operand.written()) {
      if (way instanceof Written.Names(var names)) {
        for (var entry : names.entrySet()) {
          if (entry.getValue().equalsIgnoreCase(text)) {
            return entry.getKey();
          }
        }
      }
    }
    if (!(operand.number() instanceof Written.Number number)
        || text.length() < number.before().length() + number.after().length()
        || !text.startsWith(number.before())
        || !text.endsWith(number.after())) {
      return null;
    }
    String digits =
        text.substring(number.before().length(), text.length() - number.after().length());
    return digits.matches("[-+]?(0|[1-9]\\d{0,14}|0x\\p{XDigit}{1,15})")
        ? bitsOf(number, Long.decode(digits))
        : null;
  }

  @Nullable Long bitsOf(Written.Number way, long number) {
    Inverse inverse = Objects.requireNonNull(texts.get(way)).inverse();
    OptionalLong bits = inverse.encode(number, Site.NOWHERE);
    return bits.isPresent() && !inverse.isRelative() ? bits.getAsLong() : null;
  }

  /** The register or the number that some bits are in TableGen. */
  String literal(long bits, Registers names) {
    return isRegister()
        ? names.nameOf(Objects.requireNonNull(registers.get(bits)))
        : Long.toString(held.type().number(Formulas.evaluate(held.decode(), bits, 0, 0)));
  }
}
