package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.images.ImageFormat;
import dev.opwright.images.WriteOptions;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.model.Written;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** AVR and ARMv6-M against GNU's objdump, as, ld and gcc. */
class SmallToolchainsTest {
  private static final Pattern LISTED =
      Pattern.compile(" *(\\p{XDigit}+):\t([\\p{XDigit} ]+)\t([^;@]*).*");

  /** It makes a `bl` after the first half of one, and is a short instruction by itself. */
  private static final short SECOND_WORD = (short) 0xD123;

  /** What work.c prints when the build machine runs it. */
  private static final String WORK = "-5 4660 two one\ndfedde1e 300000 10\n";

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void everyFirstWordIsListedAsByObjdumpAndAssembledAsByGnuAs(SmallProcessor it)
      throws IOException {
    ByteBuffer words = ByteBuffer.allocate(4 << 16).order(ByteOrder.LITTLE_ENDIAN);
    for (int word = 0; word < 1 << 16; word++) {
      // An `it` of ARMv7 would change how objdump lists the next four.
      words
          .putShort(
              (short)
                  (it == SmallProcessor.ARMV6M && word >> 8 == 0xBF && word % 16 != 0
                      ? 0xBF00
                      : word))
          .putShort(SECOND_WORD);
    }
    byte[] bytes = words.array();
    Files.write(folder.resolve("words.bin"), bytes);
    String listing =
        it.gnu(
            folder,
            "objdump",
            "-D -z -b binary words.bin -m "
                + (it == SmallProcessor.AVR ? "avr:5" : "armv6s-m -M force-thumb"));
    var texts = new ArrayList<String>();
    var differences = new ArrayList<String>();
    var lacking = new TreeSet<String>();
    int seen = 0;
    for (String line : listing.lines().toList()) {
      Matcher parts = LISTED.matcher(line);
      int at = parts.matches() ? Integer.parseInt(parts.group(1), 16) : 1;
      if (at % 4 != 0) {
        continue;
      }
      seen++;
      String theirs = parts.group(3).strip().replaceAll("\\s+", " ");
      Instruction ours = it.processor().decoder().decode(bytes, at, bytes.length, at);
      int length =
          ours == null
              ? it.processor().unknownLength(bytes, at, bytes.length)
              : ours.form().length();
      String text = ours == null ? theirs : relative(it, ours.text(), ours, at);
      if (length != parts.group(2).replace(" ", "").length() / 2
          || !text.equals(
              it == SmallProcessor.AVR || ours == null ? theirs : relative(it, theirs, ours, at))) {
        differences.add(line + " is " + text + " in " + length);
      } else if (ours == null && length == 2) {
        lacking.add(theirs.split(" ")[0]);
      } else if (ours != null
          && !text.matches(
              "(bl |e[il]|des|xch|la[sct]|spm Z|sevl|nop \\{|cmp.*pc|blx pc|add pc,"
                  + " pc).*|.*\\{}")) {
        texts.add(text);
      }
    }
    assertEquals(1 << 16, seen);
    assertEquals(List.of(), differences.stream().limit(20).toList());
    assertEquals(
        it == SmallProcessor.AVR
            ? "[.word]"
            : "[, blxns, bx, bxns, cbnz, cbz, cpsid, cpsie, hlt, setend, setpan]",
        lacking.toString());
    // Each part fits an AVR's flash, with room for its branches on both sides.
    for (List<String> part :
        texts.stream()
            .gather(Gatherers.windowFixed(it == SmallProcessor.AVR ? 22_000 : 1 << 16))
            .toList()) {
      String source =
          (it == SmallProcessor.AVR ? "" : ".syntax unified\n.thumb\n")
              + ".space 4096\n"
              + String.join("\n", part)
              + "\n.space 4096\n";
      assertLinksAlike(it, Files.writeString(folder.resolve("part.s"), source), false);
    }
  }

  /** Writes a branch's target as its distance, as AVR's objdump does. */
  private static String relative(SmallProcessor it, String text, Instruction instruction, int at) {
    Form form = instruction.form();
    if (form.operandCount() == 0
        || !Formulas.usesAddress(
            form.operand(0).number() instanceof Written.Number number
                ? number.shown()
                : Exprs.TRUE)) {
      return text;
    }
    int mark = text.lastIndexOf("0x");
    long distance = Long.parseLong(text.substring(mark + 2), 16) - at;
    return text.substring(0, mark)
        + ".%+d".formatted(it == SmallProcessor.AVR ? (short) (distance - 2) : (int) distance);
  }

  @ParameterizedTest
  @EnumSource
  void otherSpellingsAssembleAsByGnuAs(SmallProcessor it) throws IOException {
    assertLinksAlike(it, SmallProcessor.CASES.resolve(it + "-spellings.s"), true);
  }

  private void assertLinksAlike(SmallProcessor it, Path source, boolean alsoWhole)
      throws IOException {
    it.gnu(folder, "as", "-W " + source + " -o theirs.o");
    Files.write(folder.resolve("ours.o"), it.assemble(source, true).object());
    for (String name : List.of("theirs", "ours")) {
      it.gnu(
          folder,
          "ld",
          (it == SmallProcessor.AVR ? "-mavr5 --noinhibit-exec " : "")
              + "-e 0 -Ttext=0 "
              + name
              + ".o -o "
              + name);
    }
    byte[] expected = it.rom(folder, "theirs");
    assertArrayEquals(expected, it.rom(folder, "ours"));
    if (alsoWhole) {
      assertArrayEquals(
          expected,
          ImageFormat.BIN.encode(it.assemble(source, false).image(), WriteOptions.DEFAULT));
      assertArrayEquals(
          expected,
          ImageFormat.BIN.encode(
              it.assemble(folder.resolve("theirs.o"), false).image(), WriteOptions.DEFAULT));
    }
  }

  @ParameterizedTest
  @CsvSource({"AVR, -Os", "AVR, -O0", "ARMV6M, -Os", "ARMV6M, -O2 -ffunction-sections -g"})
  void gccsOutputLinksToTheSameBytesAndRuns(SmallProcessor it, String options) throws IOException {
    it.gnu(
        folder,
        "gcc",
        options
            + " -S "
            + SmallProcessor.CASES.resolve("work.c")
            + " "
            + SmallProcessor.CASES.resolve(it + "-main.c"));
    for (String name : List.of("work", it + "-main")) {
      Files.write(
          folder.resolve(name + ".o"), it.assemble(folder.resolve(name + ".s"), true).object());
    }
    it.link(folder, "work.s " + it + "-main.s", "theirs");
    it.link(folder, "work.o " + it + "-main.o", "ours");
    assertArrayEquals(it.rom(folder, "theirs"), it.rom(folder, "ours"));
    assertEquals(
        new Cli(42, (it == SmallProcessor.AVR ? "100 204 50\n13\nHI" : "100 -(1)ps\n") + WORK, ""),
        Cli.runWithInput("hi", "run", folder.resolve("theirs")));
  }

  @Test
  void theAvrsInterruptsReceiveAtTheBaudRate() {
    SmallProcessor.AVR.link(
        folder, "-Os " + SmallProcessor.CASES.resolve("avr-receive.c"), "program");
    assertEquals(
        new Cli(3, "bcd", ""),
        Cli.runWithInput("abc", "run", folder.resolve("program"), "--max-steps", 100_000));
  }
}
