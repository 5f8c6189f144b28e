package dev.opwright.backend;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.il.Binary;
import dev.opwright.il.Program;
import dev.opwright.il.Relation;
import dev.opwright.il.Runs;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every operation of the IL gives what the interpreter gives, on the values that are hardest. */
class OperationsTest {
  private static final long[] INTEGERS = {
    0,
    1,
    -1,
    2,
    7,
    15,
    16,
    31,
    32,
    63,
    -128,
    255,
    0x7FFF,
    0x8000,
    -0x8000,
    0xFFFF,
    0x10000,
    0x7FFFFFFF,
    -0x80000000,
    0xFFFFFFFFL,
    0x100000001L,
    Long.MAX_VALUE,
    Long.MIN_VALUE + 1,
    0x123456789ABCDEFL,
    0x20000020000001L,
    0x8000008000000001L
  };
  private static final double[] REALS = {
    0.0,
    -0.0,
    1,
    -1,
    0.1,
    1.5,
    3,
    1 + 0x1p-52,
    1 - 0x1p-53,
    0x1p-53,
    1 + 0x1p-24,
    12345.678,
    -2e9,
    0x1p-149,
    0x1.8p-149,
    0x1p-126,
    0x1p-150,
    Float.MAX_VALUE,
    0x1.ffffffp127,
    Double.MIN_VALUE,
    3 * Double.MIN_VALUE,
    Double.MIN_NORMAL,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.NaN
  };

  /** A loop over all pairs, whose body sets {@code %r} and may go to {@code @next} instead. */
  private static final String LOOP =
      """
      function $CASE() {
      @start
        %i =w copy 0
      @outer
        %j =w copy 0
      @inner
        %at =P WIDEN %i
        %at =P add $TABLE, %at
        %a =T loadT %at
        %at =P WIDEN %j
        %at =P add $TABLE, %at
        %b =T loadT %at
      BODY
      @next
        %j =w add %j, 8
        %more =w cnew %j, 208
        jnz %more, @inner, @row
      @row
        %i =w add %i, 8
        %more =w cnew %i, 208
        jnz %more, @outer, @done
      @done
        call $report()
        ret
      }
      """;

  private static final String SUPPORT =
      """
      data $sum = { l 0 }
      function $mix(l %value) {
      @start
        %old =l loadl $sum
        %up =l shl %old, 3
        %down =l shr %old, 61
        %new =l or %up, %down
        %new =l add %new, %value
        storel %new, $sum
        ret
      }
      function $report() {
      @start
        %digit =P alloc4 1
        %left =w copy 16
      @next
        %value =l loadl $sum
        %letter =w and %value, 15
        %letter =w add %letter, 97
        storeb %letter, %digit
        %value =l shr %value, 4
        storel %value, $sum
        call $write(w 1, P %digit, P 1)
        %left =w sub %left, 1
        jnz %left, @next, @done
      @done
        storeb 10, %digit
        call $write(w 1, P %digit, P 1)
        ret
      }
      """;

  /** Float routines are the same IL everywhere: these have each word size and order, or a unit. */
  private static final List<String> WITH_FLOATS =
      List.of(
          "rv64imc", "rv32gc+zbb+zicond", "rv64gc+zba+zbb+zbs+zicond", Board.TINY16, Board.MIPS);

  private static final Map<List<Object>, String> TRANSCRIPTS = new HashMap<>();

  private static Stream<Type> types(String isa) {
    return Stream.of(Type.values())
        .filter(it -> !it.isFloat() || WITH_FLOATS.contains(isa) || RandomProgramsTest.AT_LENGTH);
  }

  static Stream<Arguments> cases() {
    return Stream.concat(
        RandomProgramsTest.processors()
            .flatMap(isa -> types(isa).map(type -> Arguments.of(isa, type))),
        RandomProgramsTest.frugal().map(isa -> Arguments.of(isa, Type.W)));
  }

  private static String letter(Object constant) {
    return constant.toString().toLowerCase(Locale.ROOT);
  }

  /** Adds a result to the sum. No NaN's bits count. */
  private static String mix(Type type) {
    String skip =
        "%nan =w cuoT %r, %r\njnz %nan, @next, @number\n@number\n".replace("T", letter(type));
    return switch (type) {
          case W -> "%x =l extsw %r\n";
          case L -> "%x =l copy %r\n";
          case S -> skip + "%y =w cast %r\n%x =l extuw %y\n";
          case D -> skip + "%x =l cast %r\n";
        }
        + "call $mix(l %x)";
  }

  private static List<String> bodies(Type type) {
    String t = letter(type);
    var bodies = new ArrayList<String>();
    for (Binary op : Binary.values()) {
      String guard =
          op.isDivision() && !type.isFloat()
              ? "%less =T add %b, 1\n%odd =w culeT %less, 1\njnz %odd, @next, @defined\n@defined\n"
              : "";
      if (op.appliesTo(type)) {
        bodies.add(guard + "%r =T " + letter(op) + " %a, %b\n" + mix(type));
      }
    }
    for (Relation relation : Relation.values()) {
      if (relation.appliesTo(type)) {
        String compare = "%r =w c" + letter(relation) + t + " %a, %b\n";
        bodies.add(compare + mix(Type.W));
        bodies.add(compare + "jnz %r, @yes, @next\n@yes\n%x =l extsw %j\ncall $mix(l %x)");
      }
    }
    for (Unary op : Unary.values()) {
      for (Type result : Type.values()) {
        if (op.operandType(result) == type) {
          boolean truncates = type.isFloat() && !result.isFloat() && op != Unary.CAST;
          String guard =
              "%low =w cgtT %a, T_LEAST\n%high =w cltT %a, T_2100000000\n%in =w and %low, %high\njnz %in, @in, @next\n@in\n"
                  .replace("LEAST", op == Unary.STOUI || op == Unary.DTOUI ? "-1" : "-2100000000");
          bodies.add(
              (truncates ? guard : "")
                  + "%r ="
                  + letter(result)
                  + " "
                  + letter(op)
                  + " %a\n"
                  + mix(result));
        }
      }
    }
    return bodies;
  }

  private static Program program(Type type, int bits) {
    var text = new StringBuilder("# pointer-bits: " + bits + "\n" + SUPPORT + "data $table = { ");
    for (int index = 0; index < INTEGERS.length; index++) {
      long value =
          switch (type) {
            case S -> Float.floatToRawIntBits((float) REALS[index]);
            case D -> Double.doubleToRawLongBits(REALS[index]);
            default -> INTEGERS[index];
          };
      text.append(type.bits() == 64 ? "l " + value + ", " : "w " + (int) value + " 0, ");
    }
    text.append("}\n");
    var main = new StringBuilder("export function w $main() {\n@start\n");
    List<String> bodies = bodies(type);
    for (int index = 0; index < bodies.size(); index++) {
      text.append(
          LOOP.replace("CASE", "case" + index)
              .replace("TABLE", "table")
              .replace("BODY", bodies.get(index)));
      main.append("call $case").append(index).append("()\n");
    }
    return Runs.parse(
        "operations",
        (text + main.toString() + "ret 0\n}\n")
            .replace("WIDEN", bits == 64 ? "extsw" : "copy")
            .replace("P", bits == 64 ? "l" : "w")
            .replace("T", letter(type)));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void agreeWithTheInterpreter(String isa, Type type) {
    Board board = Board.named(isa);
    Program program = board.adopt(program(type, board.backend().pointerBits()));
    assertEquals(
        TRANSCRIPTS.computeIfAbsent(
            List.of(type, program.pointerBits(), program.order()),
            _ -> Runs.transcript(program, null)),
        board.emulate(board.image(program, false), null).transcript());
  }
}
