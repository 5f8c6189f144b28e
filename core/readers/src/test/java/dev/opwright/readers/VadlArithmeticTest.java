package dev.opwright.readers;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.diagnostics.Source;
import dev.opwright.isa.Processor;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares VADL's built-in functions with BigInteger, at widths on both sides of 64 bits. */
class VadlArithmeticTest {
  private final Map<String, BigInteger> expected = new LinkedHashMap<>();
  private int width;

  @ParameterizedTest
  @ValueSource(ints = {2, 7, 32, 64, 65, 128, 150})
  void agreesWithBigInteger(int bits) {
    width = bits;
    var random = new Random(bits);
    for (int round = 0; round < 8; round++) {
      BigInteger a = sample(random);
      BigInteger b = sample(random);
      sums(a, b, random.nextBoolean());
      others(a, b);
      shifts(a, random.nextInt(1 << Math.min(8, bits)));
    }
    var text =
        new StringBuilder(
            "instruction set architecture A = { format F : Bits<16> = { op : Bits<16> }\n");
    List<String> terms = List.copyOf(expected.keySet());
    for (int at = 0; at < terms.size(); at++) {
      text.append(
          """
          instruction i%1$d : F = {} encoding i%1$d = { op = %1$d }
          assembly i%1$d = let v = (%2$s) as UInt as Bits<320> in
              forall n in 319..0 fold + with if v(n) then "i" else "o"
          """
              .formatted(at, terms.get(at)));
    }
    Processor processor = Descriptions.load(Source.of("a.vadl", text + "}"));
    for (int at = 0; at < terms.size(); at++) {
      String digits =
          processor.decoder().decode(new byte[] {(byte) at, (byte) (at >> 8)}, 0, 2, 0).toString();
      assertEquals(
          expected.get(terms.get(at)),
          new BigInteger(digits.replace('i', '1').replace('o', '0'), 2),
          terms.get(at));
    }
  }

  private BigInteger sample(Random random) {
    BigInteger least = ONE.shiftLeft(width - 1);
    return List.of(
            ZERO,
            cut(ONE.negate()),
            least,
            least.subtract(ONE),
            new BigInteger(width, random),
            new BigInteger(width, random))
        .get(random.nextInt(6));
  }

  private void sums(BigInteger a, BigInteger b, boolean flag) {
    BigInteger in = flag ? ONE : ZERO;
    BigInteger borrow = ONE.subtract(in);
    status("adds", a.add(b), signed(a).add(signed(b)), false, a, b);
    status("addc", a.add(b).add(in), signed(a).add(signed(b)).add(in), false, a, b, flag);
    status("subsb", a.subtract(b), signed(a).subtract(signed(b)), false, a, b);
    status("subsc", a.subtract(b), signed(a).subtract(signed(b)), true, a, b);
    status(
        "subb",
        a.subtract(b).subtract(in),
        signed(a).subtract(signed(b)).subtract(in),
        false,
        a,
        b,
        flag);
    status(
        "subc",
        a.subtract(b).subtract(borrow),
        signed(a).subtract(signed(b)).subtract(borrow),
        true,
        a,
        b,
        flag);
    status("muls", a.multiply(b), signed(a).multiply(signed(b)), false, a, b);
    BigInteger limit = ONE.shiftLeft(width - 1);
    put("usatadd", a.add(b).min(cut(ONE.negate())), a, b);
    put("usatsub", a.subtract(b).max(ZERO), a, b);
    put(
        "ssatadd",
        cut(signed(a).add(signed(b)).max(limit.negate()).min(limit.subtract(ONE))),
        a,
        b);
    put(
        "ssatsub",
        cut(signed(a).subtract(signed(b)).max(limit.negate()).min(limit.subtract(ONE))),
        a,
        b);
  }

  private void others(BigInteger a, BigInteger b) {
    BigInteger twice = ONE.shiftLeft(2 * width);
    put("umull", a.multiply(b), a, b);
    put("smull", signed(a).multiply(signed(b)).mod(twice), a, b);
    put("sumull", signed(a).multiply(b).mod(twice), a, b);
    put("slth", signed(a).compareTo(signed(b)) < 0 ? ONE : ZERO, a, b);
    put("ugeq", a.compareTo(b) >= 0 ? ONE : ZERO, a, b);
    put("neg", cut(a.negate()), a);
    put("cob", BigInteger.valueOf(a.bitCount()), a);
    put("clz", BigInteger.valueOf(width - a.bitLength()), a);
    put("cls", BigInteger.valueOf(width - 1 - signed(a).bitLength()), a);
    put("cto", BigInteger.valueOf(a.not().getLowestSetBit()), a);
    put("rrx", a.setBit(width).shiftRight(1), a, true);
    if (b.signum() != 0) {
      put("smod", cut(signed(a).remainder(signed(b))), a, b);
      put("sdiv", cut(signed(a).divide(signed(b))), a, b);
      put("umod", a.remainder(b), a, b);
    }
  }

  private void shifts(BigInteger a, int count) {
    int by = count % width;
    var amount = BigInteger.valueOf(count);
    put("lsl", cut(a.shiftLeft(by)), a, amount);
    put("asr", cut(signed(a).shiftRight(by)), a, amount);
    put("ror", cut(a.shiftRight(by).or(a.shiftLeft(width - by))), a, amount);
    expected.put(
        "let r, s = " + call("lsrc", a, amount, true) + " in (r, s.carry)",
        a.shiftRight(by).shiftLeft(1).or(by == 0 || a.testBit(by - 1) ? ONE : ZERO));
  }

  /** Takes the exact results for unsigned and for signed operands. */
  private void status(
      String name, BigInteger exact, BigInteger signed, boolean inverted, Object... arguments) {
    BigInteger result = cut(exact);
    int flags =
        (result.testBit(width - 1) ? 8 : 0)
            | (result.signum() == 0 ? 4 : 0)
            | (result.equals(exact) == inverted ? 2 : 0)
            | (signed(result).equals(signed) ? 0 : 1);
    expected.put(
        "let r, s = " + call(name, arguments) + " in (r, s.negative, s.zero, s.carry, s.overflow)",
        result.shiftLeft(4).or(BigInteger.valueOf(flags)));
  }

  private void put(String name, BigInteger value, Object... arguments) {
    expected.put(call(name, arguments), value);
  }

  private String call(String name, Object... arguments) {
    return Arrays.stream(arguments)
        .map(it -> it instanceof Boolean ? it.toString() : it + " as Bits<" + width + ">")
        .collect(Collectors.joining(", ", "VADL::" + name + "(", ")"));
  }

  private BigInteger cut(BigInteger value) {
    return value.mod(ONE.shiftLeft(width));
  }

  private BigInteger signed(BigInteger value) {
    return value.testBit(width - 1) ? value.subtract(ONE.shiftLeft(width)) : value;
  }
}
