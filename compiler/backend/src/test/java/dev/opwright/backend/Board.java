package dev.opwright.backend;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.backend.platform.BoardMap;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.emulator.Outcome;
import dev.opwright.emulator.hosts.HostKind;
import dev.opwright.emulator.hosts.Launch;
import dev.opwright.il.Program;
import dev.opwright.il.Runs;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.WriteOptions;
import dev.opwright.isa.Processor;
import dev.opwright.modula2.Modula2;
import dev.opwright.modula2.options.CompilerOptions;
import dev.opwright.readers.Descriptions;
import dev.opwright.runtime.LinkDriver;
import dev.opwright.testsupport.Tools;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** A processor with its compiler, and ways to run what that gives. */
record Board(Processor processor, Backend backend) {
  static final String TINY16 = "../../examples/tiny16/tiny16.isa";
  static final String MIPS = "../../examples/processors/mips.isa";
  static final String MSP430 = "../../examples/processors/msp430.isa";
  private static final long MAX_STEPS = 2_000_000_000L;
  private static final Map<String, Board> KNOWN = new HashMap<>();

  /** What a program wrote, with a last line for its exit status. */
  record Run(String transcript, long steps) {}

  static Board named(String isa) {
    return KNOWN.computeIfAbsent(isa, _ -> of(Descriptions.load(isa)));
  }

  static Board of(Processor processor) {
    return new Board(processor, Backend.of(processor, null));
  }

  static Board bare(String isa, BoardMap map) {
    Processor processor = named(isa).processor;
    return new Board(processor, Backend.of(processor, map));
  }

  /** IL for this processor, in which {@code P} stands for the type of pointers. */
  Program parse(String text) {
    int bits = backend.pointerBits();
    String order = backend.byteOrder() == ByteOrder.BIG_ENDIAN ? "big" : "little";
    return Runs.parse(
        "case",
        "# pointer-bits: "
            + bits
            + "\n# byte-order: "
            + order
            + "\n"
            + text.replace("P", bits == 64 ? "l" : "w"));
  }

  /** A program that suits any byte order, marked with this processor's. */
  Program adopt(Program program) {
    return new Program(program.pointerBits(), backend.byteOrder(), program.definitions());
  }

  Program front(Path source) {
    return front(source, false);
  }

  Program front(Path source, boolean lines) {
    var findings = new Diagnostics();
    boolean iso = source.getParent().endsWith("iso");
    // This case counts on a 32-bit INTEGER.
    int intBits = source.endsWith("ForSteps.mod") ? 32 : backend.intBits();
    var options =
        new CompilerOptions(
            intBits, backend.pointerBits(), backend.byteOrder(), iso, true, List.of(), lines);
    return new LinkDriver(new Modula2(options), lines, findings)
        .linkWhole(List.of(source))
        .orElseThrow(() -> new Refusal(findings.sorted()));
  }

  Image image(Program program, boolean optimize) {
    return backend.image(program, optimize, true, backend.usualFormat());
  }

  Run emulate(Image image, Path folder) {
    return emulate(
        image,
        launch -> backend.isForLinux() ? launch.arguments(List.of("case")).folder(folder) : launch,
        MAX_STEPS);
  }

  Run emulate(Image image, UnaryOperator<Launch> setUp, long maxSteps) {
    var out = new ByteArrayOutputStream();
    Outcome outcome =
        setUp
            .apply(new Launch(processor))
            .host(backend.isForLinux() ? HostKind.LINUX : HostKind.BARE)
            .output(out)
            .error(out)
            .start(image)
            .run(maxSteps);
    String end =
        outcome.reason() == Outcome.Reason.EXITED ? "exit " + outcome.status() : outcome.toString();
    return new Run(out.toString(StandardCharsets.UTF_8) + end + "\n", outcome.steps());
  }

  String underQemu(Image image, Path folder) throws IOException {
    Path program =
        Files.write(folder.resolve("program"), ImageFormat.ELF.encode(image, WriteOptions.DEFAULT));
    assertTrue(program.toFile().setExecutable(true));
    String qemu = toString().equals("mips") ? "qemu-mips" : "qemu-riscv" + backend.pointerBits();
    Tools.Result result = Tools.run(folder, qemu, program);
    return result.out() + result.err() + "exit " + result.status() + "\n";
  }

  @Override
  public String toString() {
    return processor.description().name();
  }
}
