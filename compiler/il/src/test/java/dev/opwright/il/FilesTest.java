package dev.opwright.il;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilesTest {
  /** Writes to the file that its argument names, and prints it back from its second byte. */
  private static final Program ECHO =
      Runs.parse(
          "echo.ssa",
          """
          data $text = { b "hello\\n" }
          export function w $main(w %argc, l %argv) {
          @start
            %buffer =l alloc4 16
            %path =l loadl %argv
            %file =w call $open(l %path, w 578, w 420)
            call $write(w %file, l $text, l 6)
            call $lseek(w %file, l 1, w 0)
            %count =l call $read(w %file, l %buffer, l 16)
            %failed =w csltl %count, 0
            jnz %failed, @end, @show
          @show
            call $write(w 1, l %buffer, l %count)
          @end
            call $_exit(w %failed)
            hlt
          }
          """);

  @TempDir Path root;

  @Test
  void reachesFilesInTheGrantedFolder() throws IOException {
    assertEquals("ello\nexit 0\n", Runs.transcript(ECHO, root, "note.txt"));
    assertEquals("hello\n", Files.readString(root.resolve("note.txt")));
  }

  @Test
  void reachesNothingElse() throws IOException {
    Path granted = Files.createDirectory(root.resolve("granted"));
    Path outside = root.resolve("outside.txt");
    Files.createSymbolicLink(granted.resolve("up"), root);
    Files.createSymbolicLink(granted.resolve("dangling"), outside);
    for (String name :
        List.of("../outside.txt", outside.toString(), "up/outside.txt", "dangling")) {
      assertEquals("exit 1\n", Runs.transcript(ECHO, granted, name), name);
    }
    assertEquals("exit 1\n", Runs.transcript(ECHO, null, outside.toString()));
    assertFalse(Files.exists(outside));
  }
}
