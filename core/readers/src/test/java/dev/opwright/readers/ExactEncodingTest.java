package dev.opwright.readers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Source;
import dev.opwright.isa.Processor;
import dev.opwright.isa.encode.Encoding;
import dev.opwright.isa.encode.Match;
import dev.opwright.isa.verify.SelfCheck;
import java.util.HexFormat;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A statement gives the bytes that it means, or a reason. */
class ExactEncodingTest {
  private static final Processor SHADOWS =
      load(
          """
          isa shadows
          register r: u8[4]
          operand Reg(n: u2) = r[n] written "r{n}"
          rule Source = "{r: Reg}" 0 r | "#{n: u2}" 1 n | "flags" 111
          "addi {d: Reg}, {n: u4}"  01 d n
          "halt"                    0x7F
          "inc {n: u4}"             0x2 n
          "inc {n: u4}"             0xF0 0x0 n
          "wait"                    0x2F
          "push {s: Source}"        00000 s
          "out {n: u2}"             0x3 n ??
          "reset"                   0x31
          "skip"                    0x10
          "long"                    0x10 0x7F
          fallback "raw {n: u4}"    0x1 n
          alias "dec {d: Reg}" = "addi {d}, 15"
          alias "both {d: Reg}" = "wait", "dec {d}"
          alias "end" = "skip", "halt"
          """);

  private static final Processor ALIASES =
      load(
          """
          isa aliases
          memory mem: u8[u16] big
          register r: u8[16]
          counter pc: u16
          operand Reg(n: u4) = r[n] written names(zero, one) | "${n}" | "%{n}"
          operand Count(n: u4) = n + 1 written "#{u5(n) + 1}"
          operand Even(n: u4) where n[0] == 0
          fn minus(x) = -x
          "s {n: s8}" 0x01 n
          "u {n: u8}" 0x02 n
          "w {n: i16}" 0x03 n
          "mov {d: Reg}, {s: Reg}" 0x04 d s { d = s }
          "rep {c: Count}" 0x5 c { r[0] = u8(c) }
          "rep {n: u8}" 0x06 n { r[1] = n }
          "mode 0" 0x07 { r[0] = 0 }
          "mode 1" 0x08 { r[0] = 1 }
          "zap {d: Reg}" 0x9 d = "mov {d}, $0"
          "again {c: Count}" 0xA c = "rep {c}"
          "jmp {s: Reg}" 0xC s { pc = u16(s) }
          "ret" 0xC7 { pc = u16(r[7]) }
          "rti" 0xC6 { pc = u16(r[6]); r[0] = 0 }
          "hint" 0x04 0x55 {}
          "fast" 0xB0 = "mode 1"
          alias "neg {n: s8}" = "s {-n}"
          alias "call {n: s8}" = "s {minus(n)}"
          alias "next {n: u8}" = "u {n + 1}"
          alias "prev {n: u8}" = "u {n - 1}"
          alias "twice {n: u8}" = "w {n << 1}"
          alias "area {a: u8}, {b: u8}" = "w {a * b}"
          alias "half {n: u8}" = "u {(n + 1) >> 1}"
          alias "either {n: i8}" = "w {-n}"
          alias "wide {n: s8}" = "w {s16(-n)}"
          alias "cut {n: u8}" = "u {u8(n + 1)}"
          alias "high {n: i16}" = "u {n >> 8}"
          alias "abs {n: s8}" = "s {n < 0 ? -n : n}"
          alias "small {n: u8}" where n + 1 < 8 = "u {n}"
          alias "back {t: u16}" = "w {t - pc - 4}"
          alias "clr {d: Reg}" = "mov {d}, $0"
          alias "loop {c: Count}" = "rep {c}"
          alias "more {c: Count}" = "rep #{c + 1}"
          alias "even {n: Even}" = "u {n}"
          alias "same {n: u8}, {n}" = "u {n}"
          """);

  private static Processor load(String text) {
    return Descriptions.load(Source.of("test.isa", text));
  }

  /** A result that is not hex is a part of the reason. */
  private static void assertGives(Processor processor, String text, String expected) {
    Encoding result = processor.encoder().encode(text, 0, Set.of());
    if (expected.matches("[0-9a-f]+")) {
      byte[] bytes = assertInstanceOf(Encoding.Bytes.class, result).bytes();
      assertEquals(expected, HexFormat.of().formatHex(bytes));
    } else {
      String reason = assertInstanceOf(Encoding.Misfit.class, result).reason().get();
      assertTrue(reason.contains(expected), reason);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          addi r3, 14 | 7e
          addi r3, 15 | `halt`
          dec r2      | 6f
          dec r3      | `halt`
          both r3     | `halt`
          inc 14      | 2e
          inc 15      | f00f
          push #2     | 06
          push #3     | `push flags`
          raw 1       | 11
          raw 0       | `skip`
          end         | `long`
          """)
  void neverWritesAnotherInstruction(String text, String expected) {
    assertGives(SHADOWS, text, expected);
  }

  @ParameterizedTest
  @CsvSource({"jmp $7, c7", "jmp $6, `rti`", "'mov $5, $5', `hint`"})
  void takesOnlyAProvedSynonym(String text, String expected) {
    assertGives(ALIASES, text, expected);
  }

  @Test
  void checksIgnoredBitsThatASampleForces() {
    Match out = SHADOWS.matcher().match("out 0", Set.of());
    long[] zero = {0};
    assertInstanceOf(
        Encoding.Bytes.class, SHADOWS.encoder().encodeLike(new byte[] {0x32}, out, zero, 0));
    assertInstanceOf(
        Encoding.Misfit.class, SHADOWS.encoder().encodeLike(new byte[] {0x31}, out, zero, 0));
  }

  @Test
  void leavesTheLengthOpenWhereTheShortFormMayBeTaken() {
    assertFalse(SHADOWS.matcher().match("inc 1", Set.of()).hasFixedLength());
  }

  @Test
  void seesAStatementJoinTheNext() {
    assertTrue(
        SHADOWS.encoder().mayClashWithNext(SHADOWS.matcher().match("skip", Set.of()).candidates()));
    assertFalse(
        SHADOWS.encoder().mayClashWithNext(SHADOWS.matcher().match("halt", Set.of()).candidates()));
    assertTrue(
        SHADOWS.encoder().clashWithNext(new byte[] {0x10, 0x7F}, 0, 1, 2, 0).contains("`long`"));
    assertNull(SHADOWS.encoder().clashWithNext(new byte[] {0x10, 0x2F}, 0, 1, 2, 0));
  }

  @Test
  void verifySaysWhichFormsGiveWay() {
    var findings = new Diagnostics();
    String report = SelfCheck.report(SHADOWS, findings);
    assertFalse(findings.hasErrors(), report);
    assertTrue(report.contains("6 forms give way to others"), report);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          neg -127      | 017f
          neg -128      | 128 is
          call -128     | 128 is
          abs -128      | 128 is
          abs -5        | 0105
          next 254      | 02ff
          next 255      | 256 is
          prev 0        | -1 is
          twice 255     | 0301fe
          area 200, 200 | 039c40
          half 255      | 0280
          either 5      | 03fffb
          either -5     | 030005
          wide -128     | 030080
          cut 255       | 0200
          high -256     | 02ff
          small 6       | 0206
          small 255     | needs `n + 1 < 8`
          back 0        | 03fffc
          clr $10       | 04a0
          clr %10       | 04a0
          clr one       | 0410
          loop #16      | 5f
          loop #17      | 17 is
          more #3       | 53
          even 3        | 3 is
          same 1, 2     | the same in both places
          """)
  void anAliasPassesOnTheTrueNumber(String text, String expected) {
    assertGives(ALIASES, text, expected);
  }

  @ParameterizedTest
  @CsvSource({"93, 0430", "a2, 52", "b0, 08"})
  void aBorrowedBehaviourIsThatOfTheInstructionNamed(String borrower, String lender) {
    assertEquals(behaviour(lender), behaviour(borrower));
  }

  private static String behaviour(String hex) {
    byte[] bytes = HexFormat.of().parseHex(hex);
    var instruction = ALIASES.decoder().decode(bytes, 0, bytes.length, 0);
    return instruction.form().behaviour().withFields(instruction.fields()).toString();
  }
}
