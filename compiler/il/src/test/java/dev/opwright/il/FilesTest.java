package dev.opwright.il;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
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

  /** The status is 0 if the file opens. */
  private String open(String name, int flags, int mode) {
    String text =
        "export function w $main(w %%argc, l %%argv) {\n"
            + "@s\n"
            + "%%p =l loadl %%argv\n"
            + "%%f =w call $open(l %%p, w %d, w %d)\n"
            + "%%r =w csltw %%f, 0\n"
            + "ret %%r\n"
            + "}";
    return Runs.transcript(Runs.parse("open.ssa", text.formatted(flags, mode)), root, name);
  }

  @Test
  void obeysTheModeAndTheFlagsOfOpen() throws IOException {
    assertEquals("exit 0\n", open("private", 0x40, 0600));
    assertEquals(
        "rw-------",
        PosixFilePermissions.toString(Files.getPosixFilePermissions(root.resolve("private"))));
    Files.createSymbolicLink(root.resolve("link"), root.resolve("private"));
    assertEquals("exit 0\n", open("link", 0, 0));
    assertEquals("exit 1\n", open("link", 0x20000, 0)); // O_NOFOLLOW
    assertEquals("exit 1\n", open("private", 0x10000, 0)); // O_DIRECTORY
    assertEquals("exit 1\n", open("private", 0xC0, 0600)); // O_CREAT | O_EXCL
  }

  @Test
  void closesAStandardStream() {
    String text =
        "data $t = { b 65 }\n"
            + "export function w $main() {\n"
            + "@s\n"
            + "call $close(w 1)\n"
            + "%r =l call $write(w 1, l $t, l 1)\n"
            + "ret %r\n"
            + "}";
    assertEquals("exit 255\n", Runs.transcript(Runs.parse("close.ssa", text), null));
  }
}
