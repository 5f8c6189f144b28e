package dev.opwright.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.c.options.COptions;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.il.DataModel;
import dev.opwright.il.Intrinsic;
import dev.opwright.il.Program;
import dev.opwright.il.run.Host;
import dev.opwright.il.run.Interpreter;
import dev.opwright.testsupport.Cases;
import dev.opwright.testsupport.Tools;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The C library on the IL interpreter, with glibc as its oracle. */
class LibraryTest {
  private static final DataModel LARGE = DataModel.of(32, 64, ByteOrder.LITTLE_ENDIAN);
  private static final DataModel SMALL = DataModel.of(16, 16, ByteOrder.BIG_ENDIAN);
  private static final DataModel NARROW_DOUBLE =
      new DataModel(16, 16, ByteOrder.LITTLE_ENDIAN, true, 32, 32, 16, 1, false, List.of());
  private static final int SEEDS = Integer.getInteger("seeds", 1);

  @TempDir Path folder;

  private String run(Path source, DataModel model, List<String> macros, String... arguments) {
    var c = new COptions.Builder();
    macros.forEach(c::accept);
    var options =
        new BuildOptions(
            List.of(), false, true, true, false, null, null, null, c.build(), Set.of());
    var findings = new Diagnostics();
    Program program =
        new IlBuild(options, model, Intrinsic.Table.NONE, findings)
            .whole(List.of(source))
            .orElseThrow(() -> new Refusal(findings.sorted()));
    var out = new ByteArrayOutputStream();
    List<String> argv = Stream.concat(Stream.of("test"), Stream.of(arguments)).toList();
    var host = new Host(InputStream.nullInputStream(), out, out, argv, folder);
    assertEquals(0, Interpreter.run(program, host, Long.MAX_VALUE).status());
    return out.toString(UTF_8);
  }

  static List<Path> programs() {
    return Cases.in("library", ".c");
  }

  @ParameterizedTest
  @MethodSource("programs")
  void printsWhatItPrintsWithGlibc(Path source) throws IOException {
    String expected = Files.readString(Path.of(source.toString().replace(".c", ".expected")));
    assertEquals(expected, run(source, LARGE, List.of()));
    assertEquals(expected, run(source, SMALL, List.of()));
    Tools.output(folder, "gcc", "-w", "-fno-builtin", source.toAbsolutePath(), "-o", "native");
    assertEquals(expected, Tools.output(folder, "sh", "-c", "./native < /dev/null"));
  }

  static Stream<Arguments> types() {
    var quick =
        Stream.of(Arguments.of("double", "", LARGE), Arguments.of("double", "", NARROW_DOUBLE));
    return SEEDS == 1
        ? quick
        : Stream.concat(
            quick,
            Stream.of(
                Arguments.of("float", "f", LARGE),
                Arguments.of("long double", "l", LARGE),
                Arguments.of("double", "", SMALL)));
  }

  @ParameterizedTest
  @MethodSource("types")
  void mathIsWithinOneUlp(String type, String suffix, DataModel model) throws IOException {
    Path cases = Path.of("src/test/cases/math").toAbsolutePath();
    Tools.output(folder, "gcc", "-w", cases.resolve("oracle.c"), "-o", "oracle", "-lm");
    String results =
        run(
            cases.resolve("results.c"),
            model,
            List.of("-DREAL=" + type, "-DSUFFIX=" + suffix),
            Integer.toString(12 * SEEDS),
            Integer.toString(SEEDS));
    Files.writeString(folder.resolve("results"), results);
    assertEquals(
        results.lines().count() - 1 + "\n", Tools.output(folder, "sh", "-c", "./oracle < results"));
  }
}
