package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class WatchTest {
  @TempDir Path folder;
  private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
  private final AtomicInteger status = new AtomicInteger(-1);
  private InputStream input = InputStream.nullInputStream();
  private Thread job;

  private void start(Object... arguments) {
    var terminal = new Terminal(input, screen, screen, false);
    List<String> words = Stream.of(arguments).map(Object::toString).toList();
    job =
        Thread.ofPlatform()
            .daemon()
            .start(() -> status.set(new Dispatcher(Commands.ALL, terminal).run(words)));
  }

  private void await(String text) throws InterruptedException {
    while (!screen.toString(StandardCharsets.UTF_8).contains(text)) {
      Thread.sleep(20);
    }
    screen.reset();
  }

  @AfterEach
  void stop() throws InterruptedException {
    job.interrupt();
    job.join();
    assertEquals(0, status.get());
  }

  @Test
  void followsIncludesAndTheDescriptionPastMistakes() throws Exception {
    Path isa = Files.writeString(folder.resolve("toy.isa"), "isa toy\n\"go\" 0x01\n");
    Path part = Files.writeString(folder.resolve("part.asm"), " go\n");
    Path output = folder.resolve("out.bin");
    start(
        "asm",
        "--watch",
        "--isa",
        isa,
        Files.writeString(folder.resolve("a.asm"), " include \"part.asm\"\n"),
        "-o",
        output);
    await("exit status 0; watching 3 files");
    Files.writeString(part, " go\n stay a,\n");
    await("exit status 1");
    Files.writeString(isa, "isa toy\n\"go\" 0x07\n\"stay a,\" 0x02\n");
    await("exit status 0");
    assertArrayEquals(new byte[] {7, 2}, Files.readAllBytes(output));
  }

  @Test
  void noticesFilesThatAreCreatedLater() throws Exception {
    Path source = Files.writeString(folder.resolve("a.asm"), " db VALUE\n");
    Path output = folder.resolve("out.bin");
    start("asm", "--watch", "--isa", "z80", source, "-o", output);
    await("exit status 1");
    Files.writeString(folder.resolve("opwright.toml"), "defines.VALUE = 7\n");
    await("exit status 0");
    assertArrayEquals(new byte[] {7}, Files.readAllBytes(output));
  }

  @Test
  void noticesAnIncludeThatIsCreatedLater() throws Exception {
    Path source = Files.writeString(folder.resolve("a.asm"), " include \"part.inc\"\n");
    Path output = folder.resolve("out.bin");
    start("asm", "--watch", "--isa", "z80", source, "-o", output);
    await("exit status 1");
    Files.writeString(folder.resolve("part.inc"), " db 7\n");
    await("exit status 0");
    assertArrayEquals(new byte[] {7}, Files.readAllBytes(output));
  }

  @Test
  void aChangeEndsAGuestThatWaitsForAKey() throws Exception {
    Pipe keys = Pipe.open();
    input = Channels.newInputStream(keys.source());
    String program = " org 0x100\n ld e, '%s'\n ld c, 2\n call 5\n ld c, 1\n call 5\n jp 0\n";
    Path source = Files.writeString(folder.resolve("a.asm"), program.formatted("?"));
    start("run", "--watch", "--isa", "z80", source);
    await("?");
    Files.writeString(source, program.formatted("!") + "\n");
    await("!");
    keys.sink().write(ByteBuffer.wrap(new byte[] {'k'}));
    await("exit status 0");
  }

  @Test
  void aChangeEndsAGuestThatIsStillRunning() throws Exception {
    String program =
        "MODULE T; FROM InOut IMPORT WriteString, WriteLn; BEGIN WriteString('%s'); WriteLn; %s END"
            + " T.";
    Path source =
        Files.writeString(folder.resolve("T.mod"), program.formatted("first", "LOOP END"));
    start("run", "--watch", "--isa", "rv32i", source);
    await("first");
    Files.writeString(source, program.formatted("second", ""));
    await("second\n-- exit status 0");
  }
}
