package dev.opwright.emulator;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.diagnostics.Source;
import dev.opwright.emulator.engine.Tuning;
import dev.opwright.isa.Processor;
import dev.opwright.readers.Descriptions;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Float operations in formats that no bundled processor has. */
class FloatFormatsTest {
  private static final List<String> OPERATIONS =
      List.of(
          "fadd(F, a, b, m)",
          "fsub(F, a, b, m)",
          "fmul(F, a, b, m)",
          "fdiv(F, a, b, m)",
          "fsqrt(F, a, m)",
          "fma(F, a, b, c, m)",
          "flt(F, a, b)",
          "feq(F, a, b)",
          "fconvert(F, s12, a, m)",
          "fconvert(F, u64, a, m)",
          "fconvert(s(width(F)), F, a, m)",
          "fconvert(F, float(5, 10), a, m)",
          "fconvert(F, float(11, 52), a, m)",
          "fround(F, a, m)",
          "frem(F, a, b)");

  private static Processor processor(String format) {
    var text =
        new StringBuilder(
            "isa f\nmemory mem: u8[u16]\ncounter pc: u16\nconst F = " + format + "\n");
    text.append(
        "register a, b, c: F\n"
            + "register m: u3\n"
            + "register r: u128\n"
            + "register flags: u5\n"
            + "register tiny: u1\n");
    for (int at = 0; at < OPERATIONS.size(); at++) {
      text.append(
          "\"op%1$sx\" (%1$s):8 { let it = %2$s; r = u128(unsigned(it.value)); flags |= it.flags; %3$s }\n"
              .formatted(at, OPERATIONS.get(at), at == 2 ? "tiny = it.tiny" : ""));
    }
    return Descriptions.load(Source.of("f.isa", text.toString()));
  }

  private static Machine machine(Processor processor, Engine engine) {
    Machine machine = Processors.tuned(processor, engine, Tuning.EAGER);
    for (int at = 0; at < OPERATIONS.size(); at++) {
      machine.memory().write(at, at);
    }
    return machine;
  }

  /** The value and the flags. */
  private static List<Long> run(Machine machine, int operation, int mode, long... operands) {
    for (int at = 0; at < operands.length; at++) {
      machine.set(List.of("a", "b", "c").get(at), operands[at]);
    }
    machine.set("m", mode);
    machine.jump(operation);
    machine.step();
    return List.of(machine.getWide("r").longValue(), machine.get("flags"));
  }

  @ParameterizedTest
  @CsvSource({"4, 3", "5, 2", "2, 1", "5, 10", "8, 7", "8, 23", "11, 51", "11, 52"})
  void generatedCodeAgreesWithTheDefinition(int exponent, int fraction) {
    Processor processor = processor("float(%s, %s)".formatted(exponent, fraction));
    Machine exact = machine(processor, Engine.EVALUATOR);
    Machine quick = machine(processor, Engine.TRANSLATOR);
    var random = new Random(fraction);
    LongSupplier number =
        () -> {
          long upper =
              random.nextInt(3) == 0
                  ? random.nextLong()
                  : (1L << exponent - 1) - 4 + random.nextInt(8) | random.nextLong() << exponent;
          return upper << fraction
              | random.nextLong() << random.nextInt(fraction + 1) & (1L << fraction) - 1;
        };
    for (int round = 0; round < 3000 * Integer.getInteger("seeds", 1); round++) {
      int operation = round % OPERATIONS.size();
      int mode = random.nextInt(8);
      long[] operands = {number.getAsLong(), number.getAsLong(), number.getAsLong()};
      exact.set("flags", round / 16 % 2);
      quick.set("flags", round / 16 % 2);
      assertEquals(
          run(exact, operation, mode, operands),
          run(quick, operation, mode, operands),
          () ->
              OPERATIONS.get(operation) + " in mode " + mode + " of " + Arrays.toString(operands));
    }
  }

  /**
   * A single has over twice a half's precision, so the JVM's two roundings give the exact result.
   */
  @Test
  void halvesAgreeWithTheJvm() {
    Machine machine = machine(processor("float(5, 10)"), Engine.EVALUATOR);
    var random = new Random(1);
    for (int round = 0; round < 4000; round++) {
      short a = (short) random.nextInt();
      short b = (short) random.nextInt();
      float x = Float.float16ToFloat(a);
      float y = Float.float16ToFloat(b);
      float[] results = {x + y, x - y, x * y, x / y, (float) Math.sqrt(x)};
      float result = results[round % results.length];
      assertEquals(
          Float.isNaN(result) ? 0x7E00 : Float.floatToFloat16(result) & 0xFFFF,
          run(machine, round % results.length, 0, a, b).getFirst());
    }
  }

  /** In float(4, 3), 0x08 is the least normal number, 0x38 is 1, and 0x77 is the largest, 240. */
  @ParameterizedTest
  @CsvSource({
    "0x39, 0x39, 0, 0x3A, 1, 0", "0x39, 0x39, 3, 0x3B, 1, 0", "0x39, 0x39, 5, 0x3B, 1, 0",
    "0x77, 0x40, 0, 0x78, 5, 0", "0x77, 0x40, 1, 0x77, 5, 0", "0x01, 0x30, 0, 0x00, 3, 1",
    "0x01, 0x30, 4, 0x01, 3, 1", "0x08, 0x30, 0, 0x04, 0, 1", "0x07, 0x39, 0, 0x08, 1, 1",
    "0x78, 0x00, 0, 0x7C, 16, 0", "0x00, 0x38, 0, 0x00, 0, 0"
  })
  void productsOfEightBitsRound(int a, int b, int mode, long value, long flags, long tiny) {
    Machine machine = machine(processor("float(4, 3)"), Engine.INTERPRETER);
    assertEquals(List.of(value, flags), run(machine, 2, mode, a, b));
    assertEquals(tiny, machine.get("tiny"));
  }

  @Test
  void quadsAreWideValues() {
    Machine machine = machine(processor("float(15, 112)"), Engine.TRANSLATOR);
    machine.setWide("a", BigInteger.valueOf(0x3FFF).shiftLeft(112));
    machine.setWide("b", BigInteger.valueOf(0x40008).shiftLeft(108));
    run(machine, 3, 0);
    assertEquals("3ffd" + "5".repeat(28), machine.getWide("r").toString(16));
  }
}
