package dev.opwright.emulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.opwright.diagnostics.Source;
import dev.opwright.emulator.engine.Tuning;
import dev.opwright.readers.Descriptions;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values of over 64 bits mean what the same operations on plain numbers do. */
class WideValuesTest {
  private static final BigInteger ONE = BigInteger.ONE;

  private static BigInteger signed(BigInteger bits, int width) {
    return bits.testBit(width - 1) ? bits.subtract(ONE.shiftLeft(width)) : bits;
  }

  private static BigInteger truth(boolean holds) {
    return holds ? ONE : BigInteger.ZERO;
  }

  private static Map<String, BinaryOperator<BigInteger>> operations(int width) {
    BigInteger size = BigInteger.valueOf(width);
    UnaryOperator<BigInteger> s = it -> signed(it, width);
    ToIntFunction<BigInteger> amount = it -> it.min(size).intValue();
    var all = new LinkedHashMap<String, BinaryOperator<BigInteger>>();
    all.put("a + b", BigInteger::add);
    all.put("a - b", BigInteger::subtract);
    all.put("a * b", BigInteger::multiply);
    all.put("mulh(signed(a), b)", (a, b) -> s.apply(a).multiply(b).shiftRight(width));
    all.put("a / b", (a, b) -> b.signum() == 0 ? ONE.negate() : a.divide(b));
    all.put("srem(a, b)", (a, b) -> b.signum() == 0 ? a : s.apply(a).remainder(s.apply(b)));
    all.put(
        "-a ^ ~b & (1 << 64 | 5)",
        (a, b) -> a.negate().xor(b.not().and(ONE.shiftLeft(64).or(BigInteger.valueOf(5)))));
    all.put("a << b", (a, b) -> a.shiftLeft(amount.applyAsInt(b)));
    all.put("signed(a) >> b", (a, b) -> s.apply(a).shiftRight(amount.applyAsInt(b)));
    all.put("a >> u8(b)", (a, b) -> a.shiftRight(b.intValue() & 0xFF));
    all.put("a << 33 | b >> 64", (a, b) -> a.shiftLeft(33).or(b.shiftRight(64)));
    all.put(
        "rotl(a, b)",
        (a, b) ->
            a.shiftLeft(b.mod(size).intValue()).or(a.shiftRight(width - b.mod(size).intValue())));
    all.put("T(slt(a, b))", (a, b) -> truth(s.apply(a).compareTo(s.apply(b)) < 0));
    all.put("a >= b ? a : b", BigInteger::max);
    all.put("T(a != b)", (a, b) -> truth(!a.equals(b)));
    all.put(
        "clz(a) + popcount(b)", (a, b) -> BigInteger.valueOf(width - a.bitLength() + b.bitCount()));
    all.put("ctz(reverse(a))", (a, _) -> BigInteger.valueOf(width - a.bitLength()));
    all.put(
        "T(s8(a)) + T(a[64..1])",
        (a, _) -> BigInteger.valueOf(a.byteValue()).add(a.shiftRight(1).mod(ONE.shiftLeft(64))));
    all.put("T(a[b])", (a, b) -> truth(a.testBit(amount.applyAsInt(b))));
    return all;
  }

  private static BigInteger number(Random random, int width) {
    return switch (random.nextInt(5)) {
      case 0 -> BigInteger.valueOf(random.nextInt(width + 3));
      case 1 -> ONE.shiftLeft(random.nextInt(width + 1)).subtract(ONE);
      case 2 -> ONE.shiftLeft(random.nextInt(width));
      default -> new BigInteger(width, random);
    };
  }

  private static Machine machine(String text, Engine engine) {
    return Processors.tuned(
        Descriptions.load(Source.of("wide.isa", "isa wide\ncounter pc: u16\n" + text)),
        engine,
        Tuning.EAGER);
  }

  private static void run(Machine machine, int opcode) {
    machine.memory().write(opcode, opcode);
    machine.jump(opcode);
    assertEquals(null, machine.step().fault());
  }

  @ParameterizedTest
  @ValueSource(ints = {65, 128, 200, 1024})
  void operatorsAgreeWithBigIntegers(int width) {
    var operations = new ArrayList<>(operations(width).entrySet());
    var text =
        new StringBuilder(
            "memory mem: u8[u16]\ntype T = u%s\nregister a, b, r: T\n".formatted(width));
    for (int at = 0; at < operations.size(); at++) {
      text.append("\"op%1$sx\" (%1$s):8 { r = %2$s }\n".formatted(at, operations.get(at).getKey()));
    }
    Machine machine = machine(text.toString(), Engine.TRANSLATOR);
    var random = new Random(width);
    for (int round = 0; round < 40 * Integer.getInteger("seeds", 1); round++) {
      BigInteger a = number(random, width);
      BigInteger b = number(random, width);
      machine.setWide("a", a);
      machine.setWide("b", b);
      for (int at = 0; at < operations.size(); at++) {
        run(machine, at);
        assertEquals(
            operations.get(at).getValue().apply(a, b).mod(ONE.shiftLeft(width)),
            machine.getWide("r"),
            "%s of %#x and %#x".formatted(operations.get(at).getKey(), a, b));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void everyKindOfPlaceCanBeWide(Engine engine) {
    Machine machine =
        machine(
            """
            memory mem: u8[u16] big
            register v: u128[4] { v[3] = 1 << 100 | 7 }
            register n, gets, sets: u8
            register h, l: u64
            register x, y: u64
            register c: u1
            view counted: u128 { get { gets += 1; return h ++ l }; set(w) { sets += 1; h ++ l = w } }
            operand V(i: u2) = v[i] written "v{i}"
            rule Any = "v0" 00 => v[0] | "m" 01 => mem[0x1000, u128] | "view" 10 => counted | "v3" 11 => v[3]
            "mov {d: Any}, {s: Any}" 0000 d s { d = s }
            "lane {d: Any}" 000100 d { d[5, u16] = 0xABCD }
            "pick {d: V}" 000101 d { d[n, u8] = 0xEE; n = d[n - 1, u8] }
            "adds" 0x20 { let sum = u65(x) + u65(y); c = sum[64]; x = u64(sum) }
            "time" 0x21 cycles 3 { y = cycle_count }
            """,
            engine);
    var bytes = new BigInteger("000102030405060708090a0b0c0d0e0f", 16);
    machine
        .memory()
        .writeBytes(0x1000, HexFormat.of().parseHex("000102030405060708090a0b0c0d0e0f"));
    run(machine, 0b10_01);
    run(machine, 0b00_10);
    assertEquals(bytes, machine.getWide("v0"));
    run(machine, 0b1_00_10);
    assertEquals(
        List.of(0x00010203abcd0607L, 2L, 2L),
        List.of(machine.get("h"), machine.get("gets"), machine.get("sets")));
    machine.set("n", 9);
    run(machine, 0b1_01_00);
    assertEquals(new BigInteger("000102030405ee0708090a0b0c0d0e0f", 16), machine.getWide("v0"));
    assertEquals(7, machine.get("n"));
    run(machine, 0b11_00);
    run(machine, 0b01_11);
    assertEquals(
        "00000010000000000000000000000007",
        HexFormat.of().formatHex(machine.memory().readBytes(0x1000, 16)));
    machine.set("x", -1);
    machine.set("y", 2);
    run(machine, 0x20);
    assertEquals(List.of(1L, 1L), List.of(machine.get("x"), machine.get("c")));
    run(machine, 0x21);
    run(machine, 0x21);
    assertEquals(machine.cycles() - 3, machine.get("y"));
    assertThrows(IllegalArgumentException.class, () -> machine.get("v0"));
  }
}
