package dev.opwright.cli;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Input past a limit is refused at its place, by a process with a heap of 512 MiB. */
class LimitsTest {
  private static final String STATE = "isa t\nmemory m: u8[u16]\nregister a: u8\ncounter pc: u16\n";
  private static final String NESTED = "(".repeat(30_000) + "a" + ")".repeat(30_000);

  @TempDir Path folder;

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(joining("\n", "\n", "\n"));
  }

  static Stream<Arguments> excesses() {
    String calls = lines(60, n -> "fn f%d(x) = f%d(x) + f%<d(x + 1)".formatted(n + 1, n));
    String rules = lines(25, n -> "rule R%d = \"{x: R%d} {y: R%<d}\" x y".formatted(n + 1, n));
    return Stream.of(
        arguments("deep.isa", "check", STATE + "\"x\" 0x00 { a = " + NESTED + " }"),
        arguments(
            "calls.isa", "check", STATE + "fn f0(x) = x" + calls + "\"x\" 0x00 { a = f60(a) }"),
        arguments(
            "rules.isa",
            "check",
            STATE + "rule R0 = \"a\" 0 | \"b\" 1" + rules + "\"x {r: R25}\" r"),
        arguments(
            "deep.mod", "run", "MODULE deep; VAR a: INTEGER; BEGIN a := " + NESTED + " END deep."),
        arguments("long.mod", "run", "MODULE long; BEGIN " + ";".repeat(3_000_000) + " END long."),
        arguments("deep.asm", "run --isa z80", " db " + NESTED),
        arguments("scattered.hex", "dis --isa z80", ":0100000000FF\n".repeat(1_000_001)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("excesses")
  void isRefused(String name, String command, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
    var words = new ArrayList<Object>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java"));
    words.addAll(
        List.of(
            "-Xmx512m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName()));
    words.addAll(List.of(command.split(" ")));
    words.add(name);
    Tools.Result result = Tools.run(folder, words.toArray());
    assertEquals(1, result.status());
    assertTrue(
        result.err().matches("(?s)" + name + ":\\d+:\\d+: error.*( over |limits).*"), result.err());
  }
}
