package dev.opwright.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.TypeConversionException;

class MainTest {
  static final class Failing extends Subcommand {
    String how;

    @Override
    public void declare(Options options) {
      options.parameter("HOW", "1", String.class, it -> how = it, "");
    }

    @Override
    int run(Terminal terminal) {
      while (how.equals("endless")) {
        terminal.out().println("more");
      }
      if (how.equals("file")) {
        throw new UncheckedIOException(new NoSuchFileException("gone"));
      }
      throw new IllegalStateException("fault");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "endless, Broken pipe, 0, ''",
    "endless, No space left, 1, 'error[E0001]: cannot write to standard output: No space left'",
    "file, '', 1, 'error[E0001]: cannot use gone: no such file or folder'",
    "fault, '', 1, 'error[E9003]: internal error: java.lang.IllegalStateException: fault'"
  })
  void failuresBecomeFindings(String how, String outputFault, int status, String firstLine) {
    var out =
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            throw new IOException(outputFault);
          }
        };
    var err = new ByteArrayOutputStream();
    var commands = List.of(new Commands.Entry("try", Failing::new));
    var terminal = new Terminal(InputStream.nullInputStream(), out, err, false);
    assertEquals(status, Main.run(commands, List.of("try", how), terminal));
    assertEquals(firstLine, err.toString(UTF_8).lines().findFirst().orElse(""));
  }

  @Test
  void misuseHasItsOwnStatusAndARemedy() {
    assertEquals(
        new Cli(2, "", "error[E9001]: unknown command `hlep`\n  help: did you mean `help`?\n"),
        Cli.run("hlep"));
    assertEquals(2, Cli.run().status());
    assertTrue(
        Cli.run("help", "--diagnostics", "json", "--x")
            .err()
            .startsWith("{\"severity\":\"error\""));
    assertTrue(Cli.run("help", "--color", "always", "--x").err().startsWith("\u001b["));
    assertFalse(Terminal.allowsColour(Map.of("NO_COLOR", "1")));
  }

  @Test
  void everyCommandIsListedAndHasAnExample() {
    assertTrue(Cli.run("--version").out().matches("opwright \\d+\\.\\d+\\.\\d+\n"));
    for (Commands.Entry entry : Commands.ALL) {
      assertTrue(Cli.run("--help").out().contains("\n  " + entry.name() + " "));
      assertTrue(Cli.run(entry.name(), "--help").out().contains("Example"), entry.name());
    }
  }

  @Test
  void numbersTakeAssemblersForms() {
    for (String text : List.of("177", "0xB1", "$b1", "0b1H", "0b1011_0001", "%10110001")) {
      assertEquals(177, Numbers.parse(text), text);
    }
    assertEquals(-1, Numbers.parse("0xFFFFFFFFFFFFFFFF"));
    for (String text : List.of("", "0x", "12z", "--1", "0x10000000000000000")) {
      assertThrows(TypeConversionException.class, () -> Numbers.parse(text));
    }
  }
}
