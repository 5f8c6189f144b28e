package dev.opwright.testing.programs;

import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Operand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Draws operands, mostly like those just used, so that instructions depend on each other. */
final class FieldPicker {
  private static final int RECENT = 4;

  private final SplittableRandom random;
  private final Map<String, List<Long>> recent = new HashMap<>();

  FieldPicker(SplittableRandom random) {
    this.random = random;
  }

  /** Registers of one width are alike; other operands, by their names. */
  private static String kind(Form form, int slot) {
    Operand operand = form.operand(slot);
    return operand.width()
        + (operand.value() == null ? "" : form.variant().slots().get(slot).name());
  }

  long[] pick(Form form, long address) {
    long[] fields = new long[form.operandCount()];
    Arrays.setAll(
        fields,
        slot -> {
          Operand operand = form.operand(slot);
          List<Long> known = recent.getOrDefault(kind(form, slot), List.of());
          if (!known.isEmpty() && random.nextInt(10) < (operand.value() == null ? 6 : 3)) {
            return known.get(random.nextInt(known.size()));
          }
          long value =
              operand.value() == null ? random.nextLong() : number(operand.width(), address);
          return value & Type.mask(operand.width());
        });
    return fields;
  }

  private long number(int width, long address) {
    return switch (random.nextInt(8)) {
      case 0 -> random.nextInt(-2, 3);
      case 1 -> (1L << width - 1) - random.nextInt(2);
      case 2, 3, 4 -> Type.signExtend(random.nextLong(), random.nextInt(1, width + 1));
      case 5 -> address >>> random.nextInt(3);
      default -> random.nextLong();
    };
  }

  void used(Form form, long[] fields) {
    for (int slot = 0; slot < fields.length; slot++) {
      List<Long> known = recent.computeIfAbsent(kind(form, slot), _ -> new ArrayList<>());
      known.add(fields[slot]);
      if (known.size() > RECENT) {
        known.removeFirst();
      }
    }
  }
}
