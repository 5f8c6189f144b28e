package dev.opwright.images;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class OutputFileTest {
  @TempDir Path folder;

  @Test
  void writesThroughLinksAndKeepsPermissions() throws IOException {
    Path file = Files.writeString(folder.resolve("file"), "old");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("file"));
    OutputFile.write(link, "new");
    assertTrue(Files.isSymbolicLink(link));
    assertEquals("new", Files.readString(file));
    assertEquals("rw-r-----", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
    assertEquals(2, folder.toFile().list().length);
  }

  @Test
  void writesIntoAPipeWithoutReplacingIt() throws IOException {
    Tools.output(folder, "mkfifo", "pipe");
    Path pipe = folder.resolve("pipe");
    Thread.ofPlatform().daemon().start(() -> OutputFile.write(pipe, "through"));
    assertEquals("through", Tools.output(folder, "cat", pipe));
    assertFalse(Files.isRegularFile(pipe));
  }

  @Test
  void aFailedRenameUndoesTheOthers() throws IOException {
    Path old = Files.writeString(folder.resolve("old"), "old");
    // The last output makes a folder of the one before it.
    var outputs =
        new OutputSet()
            .add(old, "new")
            .add(folder.resolve("fresh"), "new")
            .add(folder.resolve("x"), "")
            .add(folder.resolve("x/y"), "");
    assertThrows(Refusal.class, outputs::write);
    assertEquals("old", Files.readString(old));
    assertEquals(List.of("old"), List.of(folder.toFile().list()));
  }

  @Test
  void failureKeepsTheOldFile() throws IOException {
    Path file = folder.resolve("new/folder/file");
    OutputFile.write(file, "old");
    Image tooHigh = Image.of(Cells.BYTES, List.of(Segment.of(1L << 40, new byte[1])));
    assertThrows(Refusal.class, () -> ImageFormat.HEX.write(tooHigh, WriteOptions.DEFAULT, file));
    assertThrows(Refusal.class, () -> OutputFile.write(file.resolve("below"), "text"));
    assertThrows(Refusal.class, () -> OutputFile.write(folder, "text"));
    assertEquals("old", Files.readString(file));
  }
}
