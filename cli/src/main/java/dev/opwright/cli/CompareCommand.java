package dev.opwright.cli;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.inputs.Inputs;
import dev.opwright.images.Image;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.state.Memory;
import dev.opwright.testing.lockstep.LockStep;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.TypeConversionException;

final class CompareCommand extends Subcommand {
  final IsaOption isa = new IsaOption();
  Path program = Path.of("");
  Path trace = Path.of("");
  @Nullable Long origin;
  boolean raw;
  final CoverageOption isaCoverage = new CoverageOption();
  final List<String> devices = new ArrayList<>();

  @Override
  public void declare(Options options) {
    super.declare(options);
    options.about(
        "Follows a core's trace of a program, and stops at the first difference.",
        "%nExample:%n  opwright compare --isa rv32im test.bin core.trace");
    options.include(isa);
    options.parameter(
        "PROGRAM", "1", Path.class, it -> program = it, "The image that the core ran.");
    options.parameter(
        "TRACE",
        "1",
        Path.class,
        it -> trace = it,
        "The core's trace: a file, a named pipe, or - for standard input.");
    options.value("--origin N", Long.class, it -> origin = it, "The address of a raw image.");
    options.flag(
        "--raw", it -> raw = it, "Takes the image as plain bytes, whatever it looks like.");
    options.values(
        "--device [MEMORY:]FIRST..LAST",
        String.class,
        devices,
        "Addresses whose loads give what the core has read.");
    isaCoverage.declare(options);
  }

  @Override
  int run(Terminal terminal) {
    Processor processor = isa.load();
    var input = new ImageInput(program, raw, origin);
    Image image = input.readProgram(processor, 0);
    long reset = LockStep.resetAddress(processor);
    if (reset != 0 && !LockStep.holds(image, processor.description().code(), reset)) {
      image = input.readProgram(processor, reset);
    }
    boolean piped = trace.toString().equals("-");
    try (InputStream in = piped ? terminal.in() : Inputs.open(trace)) {
      var comparison = new LockStep(processor, image, in, piped ? "stdin" : trace.toString());
      devices.forEach(range -> addDevice(range, processor.description(), comparison));
      isaCoverage.start(processor).accept(comparison.machine());
      LockStep.Verdict verdict = comparison.run();
      isaCoverage.write();
      String difference =
          verdict.difference() != null ? verdict.difference() : comparison.earlyEnd();
      if (difference != null) {
        terminal.out().print(difference);
        return FINDINGS;
      }
      terminal.out().println(verdict.steps() + " steps agree");
      return SUCCESS;
    } catch (IOException e) {
      throw Refusal.cannot("read", trace, e);
    }
  }

  private static void addDevice(String range, Description description, LockStep comparison) {
    int colon = range.indexOf(':');
    String name = colon < 0 ? description.code().name() : range.substring(0, colon);
    Memory memory =
        description.state().memories().stream()
            .filter(it -> it.name().equalsIgnoreCase(name))
            .findFirst()
            .orElseThrow(() -> new Misuse(description.name() + " has no memory " + name, null));
    String[] ends = range.substring(colon + 1).split("\\.\\.", 2);
    try {
      long first = Numbers.parse(ends[0]);
      long last = Numbers.parse(ends[ends.length - 1]);
      if (Long.compareUnsigned(first, last) > 0 || (last & ~Type.mask(memory.addressBits())) != 0) {
        throw new Misuse("--device " + range + " is no range of addresses in " + name, null);
      }
      comparison.addDevice(memory, first, last);
    } catch (TypeConversionException e) {
      throw new Misuse("--device: " + e.getMessage(), "write it as 0x1000..0x10ff");
    }
  }
}
