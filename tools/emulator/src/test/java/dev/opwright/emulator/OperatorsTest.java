package dev.opwright.emulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Source;
import dev.opwright.emulator.engine.Tuning;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.isa.Processor;
import dev.opwright.readers.Descriptions;
import java.util.EnumMap;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Generated code computes every operator as the evaluator does, at the widths where it differs. */
class OperatorsTest {
  private static final List<String> FORMULAS =
      List.of(
          "a + b",
          "a - b",
          "a * b",
          "-a",
          "~(a + b)",
          "a & b + 1",
          "a | b - 1",
          "a ^ a * b",
          "mulh(a, b)",
          "mulh(signed(a), signed(b))",
          "mulh(signed(a), b)",
          "udiv(a, b)",
          "sdiv(a, b)",
          "urem(a + a, b)",
          "srem(a, b - a)",
          "a << b",
          "a >> b",
          "signed(a) >> b",
          "a + b >> u3(b)",
          "signed(a - b) >> u5(b)",
          "a << u6(b)",
          "a >> u7(b)",
          "rotl(a, b)",
          "rotr(a + b, u7(b))",
          "clz(a + b)",
          "ctz(a)",
          "popcount(-a)",
          "reverse(a - b)",
          "a == b",
          "a + a != b",
          "ult(a, b)",
          "ule(a + 1, b)",
          "slt(a, b)",
          "sle(a, b - 1)",
          "ult(a, b) ? a : b",
          "sle(a, b) ? a : -b",
          "a + b == 0 ? a : ~b",
          "uge(a, b) ? -a : b",
          "sgt(a, b) ? a : b",
          "u64(signed(a + b)) >> 7",
          "u32(signed(-a)) >> 3",
          "u64(a * b) * 3 >> 2",
          "(a + b)[W - 1]",
          "u8(a + b) ++ u30(-b) >> 5");

  @ParameterizedTest
  @ValueSource(ints = {1, 5, 8, 16, 31, 32, 33, 63, 64})
  void enginesAgree(int width) {
    var text = new StringBuilder("isa operators\nmemory mem: u8[u16]\ncounter pc: u16\n");
    text.append(
        "const W = %d\ntype word = u(W)\nregister a, b: word\nregister out: word[64]\n"
            .formatted(width));
    byte[] program = new byte[FORMULAS.size() + 1];
    for (int at = 0; at < FORMULAS.size(); at++) {
      text.append(
          "\"f%d\" 0x%02X { out[%d] = word(%s) }\n".formatted(at, at + 1, at, FORMULAS.get(at)));
      program[at] = (byte) (at + 1);
    }
    Processor processor =
        Descriptions.load(Source.of("operators.isa", text + "\"again\" 0x00 { pc = 0 }\n"));
    var machines = new EnumMap<Engine, Machine>(Engine.class);
    for (Engine engine : Engine.values()) {
      machines.put(engine, Processors.tuned(processor, engine, new Tuning(0, 2, 50, true)));
      machines.get(engine).memory().writeBytes(0, program);
    }
    var random = new SplittableRandom(width);
    for (int round = 0; round < 400; round++) {
      long a = value(random, width);
      long b = value(random, width);
      for (Machine machine : machines.values()) {
        machine.set("a", a);
        machine.set("b", b);
        machine.run(program.length);
        for (int at = 0; at < FORMULAS.size(); at++) {
          assertEquals(
              machines.get(Engine.EVALUATOR).get("out" + at),
              machine.get("out" + at),
              FORMULAS.get(at) + " on " + a + ", " + b);
        }
      }
    }
    assertTrue(
        Internals.of(machines.get(Engine.TRANSLATOR)).translatedSteps() > 390L * program.length);
  }

  private static long value(SplittableRandom random, int width) {
    return switch (random.nextInt(4)) {
      case 0 -> random.nextLong();
      case 1 -> random.nextInt(70);
      case 2 -> random.nextInt(-2, 3);
      default -> (1L << width - 1) + random.nextInt(-1, 2);
    };
  }
}
