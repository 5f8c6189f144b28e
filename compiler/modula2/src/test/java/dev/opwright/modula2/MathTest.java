package dev.opwright.modula2;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.il.Program;
import dev.opwright.il.run.Host;
import dev.opwright.il.run.Interpreter;
import dev.opwright.modula2.options.CompilerOptions;
import dev.opwright.runtime.LinkDriver;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The library's functions are within a few units in the last place, over the whole range. */
class MathTest {
  private static final double[] CORNERS = {
    0,
    0.3,
    0.49999999999999994,
    0.5,
    1,
    1.0000000001,
    2,
    3,
    10,
    308,
    1074,
    1e9,
    1e22,
    Math.PI,
    Math.PI / 2,
    0x1.6ac5b262ca1ffp849,
    Double.MIN_VALUE,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NaN
  };

  private static double expected(String name, double x, double y) {
    return switch (name) {
      case "sin" -> StrictMath.sin(x);
      case "cos" -> StrictMath.cos(x);
      case "tan" -> StrictMath.tan(x);
      case "asin" -> StrictMath.asin(x);
      case "acos" -> StrictMath.acos(x);
      case "atan" -> StrictMath.atan(x);
      case "exp" -> StrictMath.exp(x);
      case "log" -> StrictMath.log(x);
      case "log10" -> StrictMath.log10(x);
      case "sqrt" -> StrictMath.sqrt(x);
      case "floor" -> StrictMath.floor(x);
      case "ceil" -> StrictMath.ceil(x);
      case "trunc" -> x < 0 ? StrictMath.ceil(x) : StrictMath.floor(x);
      case "round" -> Math.abs(x) < 0x1p52 ? Math.copySign((double) Math.round(Math.abs(x)), x) : x;
      case "fmod" -> x % y;
      case "atan2" -> StrictMath.atan2(x, y);
      // C differs from Java in these two cases.
      default -> x == 1 || x == -1 && Double.isInfinite(y) ? 1 : StrictMath.pow(x, y);
    };
  }

  @ParameterizedTest
  @CsvSource({
    "sin, 2",
    "cos, 2",
    "tan, 3",
    "asin, 3",
    "acos, 3",
    "atan, 2",
    "atan2, 2",
    "exp, 1",
    "log, 1",
    "log10, 2",
    "pow, 1",
    "sqrt, 0",
    "floor, 0",
    "ceil, 0",
    "trunc, 0",
    "round, 0",
    "fmod, 0"
  })
  void agreesWithJava(String name, int units, @TempDir Path folder) throws IOException {
    var random = new Random(Long.getLong("seed", 1));
    double[] corners =
        Arrays.stream(CORNERS).flatMap(it -> Arrays.stream(new double[] {it, -it})).toArray();
    var pairs = new ArrayList<double[]>();
    for (double x : corners) {
      Arrays.stream(corners)
          .limit(List.of("pow", "atan2", "fmod").contains(name) ? corners.length : 1)
          .forEach(y -> pairs.add(new double[] {x, y}));
    }
    for (int i = 0; i < 300; i++) {
      pairs.add(
          new double[] {Double.longBitsToDouble(random.nextLong()), random.nextDouble(-1, 1)});
      pairs.add(
          new double[] {
            random.nextGaussian() * Math.pow(10, random.nextInt(-1, 6)), random.nextInt(-60, 60)
          });
      pairs.add(new double[] {random.nextDouble(0.5, 2), random.nextDouble(-1000, 1000)});
    }
    var text = new StringBuilder("data $r = { d 0 }\nexport function w $main() {\n@s\n");
    for (double[] pair : pairs) {
      text.append(
          "%%r =d call $%s(d %d, d %d)\n"
              .formatted(
                  name, Double.doubleToRawLongBits(pair[0]), Double.doubleToRawLongBits(pair[1])));
      text.append("stored %r, $r\ncall $write(w 1, l $r, l 8)\n");
    }
    Path source = Files.writeString(folder.resolve("math.ssa"), text + "ret 0\n}");
    Program program =
        new LinkDriver(new Modula2(CompilerOptions.DEFAULT), new Diagnostics())
            .linkWhole(List.of(source))
            .orElseThrow();
    var out = new ByteArrayOutputStream();
    Interpreter.run(
        program,
        new Host(InputStream.nullInputStream(), out, out, List.of(), null),
        Long.MAX_VALUE);
    ByteBuffer results = ByteBuffer.wrap(out.toByteArray()).order(ByteOrder.LITTLE_ENDIAN);
    for (double[] pair : pairs) {
      double expected = expected(name, pair[0], pair[1]);
      double actual = results.getDouble();
      double allowed = expected == 0 || !Double.isFinite(expected) ? 0 : units * Math.ulp(expected);
      assertTrue(
          Double.compare(expected, actual) == 0
              || allowed > 0 && Math.abs(expected - actual) <= allowed,
          name + Arrays.toString(pair) + " is " + expected + ", not " + actual);
    }
  }
}
