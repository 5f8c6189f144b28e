package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.emulator.Machine;
import dev.opwright.emulator.Outcome;
import dev.opwright.emulator.hosts.Launch;
import dev.opwright.images.Cells;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFiles;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.WriteOptions;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random programs against simavr and qemu-user. {@code -Dseeds=N} runs more of them. */
class SmallEmulatorsTest {
  private static final int SEEDS = Integer.getInteger("seeds", 3);
  private static final int FIRST_SEED = Integer.getInteger("seed", 0);
  private static final int BLOCKS = 600;

  @TempDir Path folder;

  /**
   * The text of a random instruction whose text passes a test. Each form is as likely as any other.
   */
  private static String instruction(SmallProcessor it, SplittableRandom random, String wanted) {
    List<Form> forms = it.processor().forms();
    while (true) {
      Form form = forms.get(random.nextInt(forms.size()));
      long[] fields =
          IntStream.range(0, form.operandCount())
              .mapToLong(slot -> random.nextLong(1L << form.operand(slot).width()))
              .toArray();
      if (form.allows(fields)
          && new Instruction(form, fields, 0).text() instanceof String text
          && text.matches(wanted)) {
        return text;
      }
    }
  }

  private static String avrBlock(SplittableRandom random) {
    String plain =
        instruction(
            SmallProcessor.AVR,
            random,
            "(?!.*[XYZ]|.*(jmp|call|ret|pm)|br|s[bt]i[cs]? |[cs]bi |cpse|sbr[cs]|lds|sts|in"
                + " |out|push|pop|sleep|wdr|des|sei).*");
    String pointers =
        "ldi r27, %d\nldi r29, %d\nldi r31, %d\n"
            .formatted(2 + random.nextInt(4), 2 + random.nextInt(4), 2 + random.nextInt(4));
    int register = random.nextInt(26);
    return switch (random.nextInt(12)) {
      case 0 ->
          pointers + instruction(SmallProcessor.AVR, random, "(ld|st)d? (?!.*r(2[6-9]|3[01])).*");
      // simavr takes some `adiw` and `sbiw` for two words when it skips them.
      case 1 ->
          instruction(SmallProcessor.AVR, random, "(cpse|sbr[cs]) .*")
              + "\n"
              + (random.nextBoolean() && !plain.contains("iw ") ? plain : "lds r1, 0x200");
      case 2 ->
          instruction(SmallProcessor.AVR, random, "br.. .*").split(" ")[0]
              + " 1f\n"
              + plain
              + "\n1:";
      case 3 ->
          "push r%d\n%s 1f\nrjmp 2f\n1: %s\nret\n2: pop r%d"
              .formatted(
                  register, random.nextBoolean() ? "call" : "rcall", plain, random.nextInt(32));
      case 4 ->
          "ldi r30, lo8(gs(1f))\nldi r31, hi8(gs(1f))\nicall\njmp 2f\n1: lpm r%d, Z+\nret\n2:"
              .formatted(register);
      case 5 ->
          "sts %d, r%d\nlds r%d, %d"
              .formatted(
                  random.nextInt(32),
                  register,
                  random.nextInt(32),
                  random.nextBoolean() ? 0x5D + random.nextInt(3) : random.nextInt(32));
      case 6 ->
          "ldi r26, %d\nldi r27, 0\nld r%d, X+\nst X, r%d"
              .formatted(random.nextInt(24), register, random.nextInt(26));
      case 7 ->
          "out 0x1E, r%d\n%s 0x1E, %d\nsbi%s 0x1E, %d\nin r%d, 0x1E"
              .formatted(
                  register,
                  random.nextBoolean() ? "sbi" : "cbi",
                  random.nextInt(8),
                  random.nextBoolean() ? "c" : "s",
                  random.nextInt(8),
                  random.nextInt(32));
      case 8 -> "ldi r%d, %d".formatted(16 + random.nextInt(16), random.nextInt(256));
      default -> plain;
    };
  }

  @Test
  void avrAgreesWithSimavrOnStateAndCyclesAfterEachInstruction() throws IOException {
    Tools.requireFile(Path.of("/usr/include/simavr/sim_avr.h"));
    Tools.output(
        folder,
        "gcc",
        "-Wall",
        "-Wextra",
        "-isystem",
        "/usr/include/simavr",
        SmallProcessor.CASES.resolve("simavr-steps.c"),
        "-lsimavr",
        "-o",
        "steps");
    for (int seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
      var random = new SplittableRandom(seed);
      String source =
          Stream.generate(() -> avrBlock(random) + "\n").limit(BLOCKS).collect(Collectors.joining())
              + "cli\nsleep\n";
      Image image =
          SmallProcessor.AVR
              .assemble(Files.writeString(folder.resolve("random.s"), source), false)
              .image();
      Files.write(
          folder.resolve("random.bin"), ImageFormat.BIN.encode(image, WriteOptions.DEFAULT));
      List<String> states =
          Tools.output(folder, folder.resolve("steps"), "random.bin")
              .lines()
              .filter(it -> it.startsWith("="))
              .toList();
      assertTrue(states.size() > BLOCKS);
      Machine machine = new Launch(SmallProcessor.AVR.processor()).start(image);
      for (String expected : states.subList(0, states.size() - 1)) {
        String text = machine.instructionAt(machine.pc()).text();
        machine.step();
        String registers =
            IntStream.range(0, 32)
                .mapToObj(n -> HexFormat.of().toHexDigits((byte) machine.get("r" + n)))
                .collect(Collectors.joining());
        assertEquals(
            expected,
            "= %s %x %x %x %d"
                .formatted(
                    registers,
                    machine.get("sreg"),
                    machine.get("sp"),
                    machine.pc(),
                    machine.cycles()),
            "seed " + seed + ": " + text);
      }
      assertEquals(
          states.getLast(),
          "= " + HexFormat.of().formatHex(machine.memory("data").readBytes(0x100, 0x800)));
    }
  }

  private static String thumbBlock(SplittableRandom random) {
    String plain =
        instruction(
            SmallProcessor.ARMV6M,
            random,
            "(?!.*(sp|pc|\\[|\\{)|b[^i]|bic?\\.|svc|udf|m[rs][rs] |cps|wf|sev|yield).*");
    String memory =
        instruction(
            SmallProcessor.ARMV6M,
            random,
            "(ld|st)(?!.*(sp|pc|\\{}|\\[(r.), \\3)|mia (r.)!.*\\4).*");
    Matcher address = Pattern.compile("\\[(r.)(?:, (r.))?|ia (r.)").matcher(memory);
    assertTrue(address.find());
    long[] edges = {
      0, 1, -1, 31, 32, 33, 0x80000000L, 0x7FFFFFFF, random.nextInt(), random.nextInt()
    };
    return switch (random.nextInt(9)) {
      case 0 ->
          "ldr %s, =buffer + %d\n%s%s"
              .formatted(
                  address.group(address.group(1) != null ? 1 : 3),
                  4 * random.nextInt(16),
                  address.group(2) == null
                      ? ""
                      : "movs " + address.group(2) + ", #" + 4 * random.nextInt(16) + "\n",
                  memory);
      case 1 ->
          instruction(SmallProcessor.ARMV6M, random, "b..\\.n .*").split(" ")[0]
              + " 1f\n"
              + plain
              + "\n1:";
      case 2 -> "bl 1f\nb 2f\n1: push {r4-r7, lr}\n%s\npop {r1-r4, pc}\n2:".formatted(plain);
      case 3, 4 -> "ldr r%d, =%d".formatted(random.nextInt(8), edges[random.nextInt(edges.length)]);
      default -> plain;
    };
  }

  /**
   * After each block the program logs its registers and flags, and at the end writes the log out.
   */
  @Test
  void thumbAgreesWithQemuOnStateAfterEachBlock() throws IOException {
    for (int seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
      var random = new SplittableRandom(seed);
      String source =
          Files.readString(SmallProcessor.CASES.resolve("thumb-log.s"))
              .replace(
                  "@ The blocks",
                  Stream.generate(() -> thumbBlock(random) + "\nbl log\n")
                      .limit(BLOCKS)
                      .collect(Collectors.joining()));
      Path program = folder.resolve("random.elf");
      assertEquals(
          new Cli(0, "", ""),
          Cli.run(
              "asm",
              "--isa",
              "armv6m",
              "--origin",
              0x10000,
              Files.writeString(folder.resolve("random.s"), source),
              "-o",
              program));
      assertTrue(program.toFile().setExecutable(true));
      Tools.require("qemu-arm");
      Tools.output(folder, "sh", "-c", "qemu-arm random.elf > log.bin");
      Machine machine =
          new Launch(SmallProcessor.ARMV6M.processor())
              .start(ImageFiles.elf("random.elf", Files.readAllBytes(program), Cells.BYTES));
      machine.onTrap("supervisor_call", machine::pause);
      assertEquals(Outcome.Reason.PAUSED, machine.run().reason());
      assertTrue(machine.get("r2") > 52 * BLOCKS);
      assertArrayEquals(
          Files.readAllBytes(folder.resolve("log.bin")),
          machine.memory().readBytes(machine.get("r1"), (int) machine.get("r2")),
          "seed " + seed);
    }
  }
}
