package dev.opwright.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.il.DataModel;
import dev.opwright.il.Definition;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MembersTest {
  private static final Path LIBRARY =
      Path.of("src/main/resources/dev/opwright/runtime/c").toAbsolutePath();
  private static final Path INDEX = LIBRARY.resolve("members.txt");

  /** It has the limbs of a small machine and the long double of a large one, and so every name. */
  private static final DataModel EVERYTHING =
      new DataModel(32, 16, ByteOrder.LITTLE_ENDIAN, true, 64, 128, 32, 4, false, List.of());

  private static List<List<String>> members() throws IOException {
    return Files.readAllLines(INDEX).stream()
        .map(it -> List.of(it.split(":")[0].split(" ")))
        .toList();
  }

  /** To add a member, add a line with its file and macros, and bless. */
  @Test
  void theIndexListsWhatEachMemberExports() throws IOException {
    String actual =
        members().parallelStream()
            .map(
                member ->
                    CLibrary.translate(
                            member.getFirst(), member.subList(1, member.size()), EVERYTHING)
                        .definitions()
                        .stream()
                        .filter(it -> it.linkage().exported())
                        .map(Definition::name)
                        .sorted()
                        .collect(Collectors.joining(" ", String.join(" ", member) + ": ", "\n")))
            .collect(Collectors.joining());
    if (Boolean.getBoolean("bless")) {
      Files.writeString(INDEX, actual);
    }
    assertEquals(Files.readString(INDEX), actual);
    try (var files = Files.list(LIBRARY.resolve("src"))) {
      assertEquals(
          new TreeSet<>(
              files
                  .map(it -> it.getFileName().toString())
                  .filter(it -> it.endsWith(".c"))
                  .toList()),
          new TreeSet<>(members().stream().map(List::getFirst).toList()));
    }
  }

  @Test
  void gccHasNoWarningWithAllPartsOrWithNone(@TempDir Path folder) throws IOException {
    var byMacros =
        members().stream().collect(Collectors.groupingBy(it -> it.subList(1, it.size())));
    for (boolean all : List.of(false, true)) {
      byMacros.forEach(
          (macros, members) -> {
            var arguments = new ArrayList<Object>(List.of("riscv64-unknown-elf-gcc"));
            arguments.addAll(
                List.of("-march=rv32im", "-mabi=ilp32", "-Wall", "-Wextra", "-fsyntax-only"));
            arguments.addAll(
                List.of("-ffreestanding", "-nostdinc", "-I" + LIBRARY.resolve("include")));
            Stream.concat(
                    macros.stream(), Stream.of(Need.values()).filter(_ -> all).map(Need::macro))
                .forEach(it -> arguments.add("-D" + it));
            members.stream()
                .map(it -> LIBRARY.resolve("src").resolve(it.getFirst()))
                .filter(it -> !all || hasParts(it))
                .forEach(arguments::add);
            if (arguments.getLast() instanceof Path) {
              assertEquals("", Tools.run(folder, arguments.toArray()).err());
            }
          });
    }
  }

  private static boolean hasParts(Path source) {
    return Resources.text(CLibrary.class, "c/src/" + source.getFileName()).contains("NEEDS_");
  }
}
