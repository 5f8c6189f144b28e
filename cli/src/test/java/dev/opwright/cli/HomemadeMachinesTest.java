package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** 8-bit processors of many kinds, none with an {@code abi}. */
class HomemadeMachinesTest {
  private static final int SEEDS = Integer.getInteger("seeds", 3);
  private static final int FIRST_SEED = Integer.getInteger("first", 0);
  private static final Path CASES = Path.of("src/test/cases/homemade");
  private static final Path ACC8 = Path.of("../examples/processors/acc8.isa");

  /** What `mixed.c` and `small.c` give. */
  private static final Cli MIXED = new Cli(7, "67290 21 1400 1256 431 ", "");

  private static final Cli SMALL = new Cli(5, "918", "");

  @TempDir Path folder;

  static List<Path> machines() throws IOException {
    try (Stream<Path> files = Files.list(CASES)) {
      return Stream.concat(
              Stream.of(ACC8), files.filter(it -> it.toString().endsWith(".isa")).sorted())
          .toList();
    }
  }

  /** A larger program does not fit in the memory of two of them. */
  private void assertRuns(Path isa, String context) throws IOException {
    boolean isSmall = Files.readString(isa).matches("(?s).*isa (harvard|narrow)\n.*");
    Path program = CASES.resolve(isSmall ? "small.c" : "mixed.c");
    assertEquals(
        isSmall ? SMALL : MIXED,
        Cli.runLine(folder, "run --max-steps 9000000 --isa " + isa + " " + program),
        context);
  }

  /** The devices leave the return addresses room for 7 calls, or 1, or all that a board keeps. */
  @ParameterizedTest
  @ValueSource(
      strings = {"", " --console 0xFFFC", " --console 0xFE00 --stop 0xFE01", " --ram 0+32K"})
  void returnAddressesStayClearOfDevicesAndData(String board) throws IOException {
    Files.writeString(
        folder.resolve("deep.c"),
        """
        #include <stdio.h>
        volatile int one = 1;
        int sum(int n) { volatile int kept = n; return n == 0 ? 0 : sum(n - one) * one + kept; }
        int main(void) { puts(sum(200) == 20100 ? "right" : "wrong"); return 3; }
        """);
    assertEquals(
        new Cli(3, "right\n", ""),
        Cli.runLine(
            folder,
            "run --max-steps 9000000 --isa "
                + CASES.resolve("blindstack.isa")
                + " @deep.c"
                + board));
  }

  /** It stores through a pointer that turns out to be a constant, with no indexed addressing. */
  @Test
  void anOffsetFromAKnownPointerIsAPlainAddress() {
    Path program = CASES.resolve("Known.mod");
    assertEquals(
        new Cli(0, " -200 -100    0\n", ""),
        Cli.runLine(folder, "run --isa " + CASES.resolve("blindstack.isa") + " " + program));
  }

  @Test
  void recursionPastTheReturnStackIsReported() {
    assertEquals(
        new Cli(1, "run-time error: stack overflow\n", ""),
        Cli.runLine(
            folder,
            "run --max-steps 999999 --isa "
                + CASES.resolve("stacky.isa")
                + " "
                + CASES.resolve("deep.c")));
  }

  @ParameterizedTest
  @MethodSource("machines")
  void runC(Path isa) throws IOException {
    assertRuns(isa, "");
  }

  static IntStream seeds() {
    return IntStream.range(FIRST_SEED, FIRST_SEED + SEEDS);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aVariationRunsOrIsToldWhatItLacks(int seed) throws IOException {
    var random = new Random(seed * 7919L);
    Path base = machines().get(seed % machines().size());
    var lines = new ArrayList<>(Files.readAllLines(base));
    var changes = new StringBuilder(base.getFileName().toString());
    int[] instructions =
        IntStream.range(0, lines.size()).filter(it -> lines.get(it).startsWith("\"")).toArray();
    for (int count = 0; count < 4; count++) {
      int at = instructions[random.nextInt(instructions.length)];
      String line = lines.get(at);
      changes.append("\n").append(line);
      String changed =
          switch (count) {
            case 0 -> line.replaceFirst("^\"", "\"q");
            case 1 ->
                line.replaceFirst(
                    "(cycles \\d+ +)?\\{ ", "cycles " + random.nextInt(1, 30) + " { ");
            case 2 ->
                line.contains("{n: i8}")
                    ? line.replaceFirst(" (cycles \\d+ +)?\\{ ", " where n[7] == 0$0")
                    : random.nextBoolean() ? "" : line;
            default -> "";
          };
      changes.append("\n  -> ").append(changed);
      lines.set(at, changed);
    }
    Path isa = Files.write(folder.resolve("varied.isa"), lines);
    Cli check = Cli.runLine(folder, "check " + isa);
    if (check.out().contains("compiler: ready")) {
      assertRuns(isa, changes.toString());
    } else {
      assertTrue(check.out().contains("compiler: not ready\n  no "), changes + "\n" + check);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "../examples/processors/acc8.isa",
        "src/test/cases/homemade/bigend.isa",
        "../examples/tiny16/tiny16.isa"
      })
  void thePrintedConventionCanBePasted(String isa) throws IOException {
    String text = Files.readString(Path.of(isa)).replaceAll("(?m)^abi .*", "");
    Files.writeString(folder.resolve("derived.isa"), text);
    String report = Cli.runLine(folder, "check --compiler @derived.isa").out();
    Files.writeString(
        folder.resolve("pasted.isa"), text + report.substring(report.indexOf("\nabi {")));
    String again = Cli.runLine(folder, "check --compiler @pasted.isa").out();
    assertEquals(
        report.substring(report.indexOf("\nabi {")), again.substring(again.indexOf("\nabi {")));
    assertTrue(again.contains("compiler: ready"), again);
  }

  @Test
  void theReportNamesUsesReasonsAndCosts() {
    String report = Cli.runLine(folder, "check --compiler " + ACC8).out().replaceAll(" +", " ");
    for (String row :
        List.of(
            " adc #{n} A + N in a carry chain",
            " halt not used: ",
            " add a constant, 8 bits 2 cycles 2 bytes add #5")) {
      assertTrue(report.contains("\n" + row), row + " in " + report);
    }
  }
}
