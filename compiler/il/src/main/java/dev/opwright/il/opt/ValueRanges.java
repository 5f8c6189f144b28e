package dev.opwright.il.opt;

import dev.opwright.il.Function;
import dev.opwright.il.Type;
import dev.opwright.il.Value;

/** How many bits the values of a function in SSA form need. */
public final class ValueRanges {
  private final Range[] ranges;

  public ValueRanges(Function function) {
    ranges = ConstantPropagation.rangesOf(function);
  }

  /** Whether a value, read at an integer type, is the extension of its low bits. */
  public boolean fits(Value value, Type type, int bits, boolean signed) {
    if (bits >= type.bits()) {
      return true;
    }
    Range range =
        switch (value) {
          case Value.Temp temp -> temp.type() == type ? ranges[temp.id()] : Range.ALL;
          case Value.Const constant -> Range.exactly(type.normalize(constant.bits()));
          case Value.Global _ -> Range.ALL;
        };
    return !type.isFloat() && range.within(Range.ofBits(bits, signed));
  }
}
