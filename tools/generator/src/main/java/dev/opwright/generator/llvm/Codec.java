package dev.opwright.generator.llvm;

import dev.opwright.generator.text.GeneratorCode;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.inverse.Access;
import dev.opwright.isa.inverse.Inverse;
import dev.opwright.isa.inverse.Site;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Written;
import java.util.List;
import java.util.TreeMap;

/**
 * A number that an operand's bits give, with the way back.
 *
 * @param type how the bits of {@code decode} read as a number, and which numbers are taken
 */
record Codec(Expr decode, Type type, Inverse inverse) {
  /** The number that the text shows. */
  static Codec ofText(Processor processor, Operand operand, Written.Number number) {
    Inverse inverse = processor.inverses().ofText(operand, number);
    if (inverse.method() == Inverse.Method.SAT) {
      throw GeneratorCode.NOT_FOR_LLVM.refusal(
          "the inverse of the operand `%s` needs the solver, which LLVM does not have"
              .formatted(operand.name()),
          "give the operand an `encode(v) = ...` clause");
    }
    return new Codec(number.shown(), number.type(), inverse);
  }

  static Codec of(Operand operand, Expr decode, Type type) {
    var access = new Access(decode, operand.width(), operand.condition(), operand.preference());
    return new Codec(decode, type, new Inverse(access, type, null));
  }

  /** The bits that the inverse chooses, in the order of their numbers' distance from the base. */
  List<Long> table(int width) {
    Expr distance = Exprs.binary(BinaryOp.SUB, decode, inverse.base());
    var byDistance = new TreeMap<Long, Long>(Long::compareUnsigned);
    for (long bits = 0; bits < 1L << width; bits++) {
      inverse
          .encode(type.number(Formulas.evaluate(decode, bits, 0, 0)), Site.NOWHERE)
          .ifPresent(it -> byDistance.put(Formulas.evaluate(distance, it, 0, 0), it));
    }
    return List.copyOf(byDistance.values());
  }
}
