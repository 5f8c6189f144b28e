package dev.opwright.il.opt;

import dev.opwright.il.Binary;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.BinaryOp;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Replaces multiplications and divisions by positive constants with cheaper operations. */
final class StrengthReduction {
  private final MutableFunction draft;
  private final List<Instruction> code;
  private final Type type;
  private final int pointerBits;

  private StrengthReduction(
      MutableFunction draft, List<Instruction> code, Type type, int pointerBits) {
    this.draft = draft;
    this.code = code;
    this.type = type;
    this.pointerBits = pointerBits;
  }

  static Function reduce(Function function, int pointerBits) {
    var draft = new MutableFunction(function);
    for (int block = 0; block < draft.size(); block++) {
      var code = new ArrayList<Instruction>();
      for (Instruction instruction : draft.node(block).body) {
        if (instruction instanceof BinaryOp(Temp result, var op, var x, Value.Const(long bits))
            && !result.type().isFloat()
            && new StrengthReduction(draft, code, result.type(), pointerBits).reduce(op, x, bits)
                instanceof Value cheaper) {
          draft.replace(result, cheaper);
        } else {
          code.add(instruction);
        }
      }
      draft.node(block).body = code;
    }
    return draft.finishIfChanged();
  }

  private @Nullable Value reduce(Binary op, Value x, long bits) {
    long c = type.normalize(bits);
    if (c < 2) {
      return null;
    }
    if (op == Binary.UREM && Long.bitCount(c) == 1) {
      return emit(Binary.AND, x, Value.of(c - 1));
    }
    return switch (op) {
      case MUL -> product(x, c);
      case DIV, UDIV -> quotient(x, c, op == Binary.DIV);
      case REM, UREM -> {
        if (!(quotient(x, c, op == Binary.REM) instanceof Value quotient)) {
          yield null;
        }
        Value product = product(quotient, c);
        yield emit(
            Binary.SUB, x, product == null ? emit(Binary.MUL, quotient, Value.of(c)) : product);
      }
      default -> null;
    };
  }

  /** Two shifts and a sum beat a multiplication only on the smallest processors. */
  private @Nullable Value product(Value x, long c) {
    long lowest = Long.lowestOneBit(c);
    if (c == lowest) {
      return times(x, c);
    }
    if (pointerBits == 16 && Long.bitCount(c) == 2) {
      return emit(Binary.ADD, times(x, c - lowest), times(x, lowest));
    }
    return pointerBits == 16 && Long.bitCount(c + lowest) == 1
        ? emit(Binary.SUB, times(x, c + lowest), times(x, lowest))
        : null;
  }

  private Value times(Value x, long powerOfTwo) {
    return emit(Binary.SHL, x, Value.of(Long.numberOfTrailingZeros(powerOfTwo)));
  }

  private @Nullable Value quotient(Value x, long c, boolean signed) {
    int log = Long.SIZE - Long.numberOfLeadingZeros(c - 1);
    if (Long.bitCount(c) != 1) {
      return type == Type.W && pointerBits == 64 ? byReciprocal(x, c, log, signed) : null;
    }
    if (!signed) {
      return emit(Binary.SHR, x, Value.of(log));
    }
    // A shift rounds down, so a negative dividend first gains c - 1.
    Value sign = log == 1 ? x : emit(Binary.SAR, x, Value.of(type.bits() - 1));
    Value bias = emit(Binary.SHR, sign, Value.of(type.bits() - log));
    return emit(Binary.SAR, emit(Binary.ADD, x, bias), Value.of(log));
  }

  /** Granlund and Montgomery's division of a word, by one multiplication of longs. */
  private @Nullable Value byReciprocal(Value x, long c, int log, boolean signed) {
    int shift = 31 + log;
    long reciprocal = (1L << shift) / c + 1;
    if (!signed && reciprocal * c - (1L << shift) > 1L << (log - 1)) {
      return null;
    }
    Value wide = draft.unary(code, Unary.extension(4, signed), Type.L, x);
    Value product = draft.binary(code, Binary.MUL, Type.L, wide, Value.of(reciprocal));
    Value high =
        draft.binary(code, signed ? Binary.SAR : Binary.SHR, Type.L, product, Value.of(shift));
    Value floor = draft.unary(code, Unary.COPY, Type.W, high);
    return signed ? emit(Binary.SUB, floor, emit(Binary.SAR, x, Value.of(31))) : floor;
  }

  private Value emit(Binary op, Value left, Value right) {
    return draft.binary(code, op, type, left, right);
  }
}
