package dev.opwright.cli;

import dev.opwright.assembler.Project;
import dev.opwright.cli.Subcommand.Misuse;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.OutputSet;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.testing.lockstep.LockStep;
import dev.opwright.testing.programs.ProgramCode;
import dev.opwright.testing.programs.ProgramMaker;
import dev.opwright.testing.programs.ProgramMaker.Feature;
import dev.opwright.testing.programs.ProgramMaker.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

final class RandomCommand extends Subcommand {
  private static final int USUAL_CELLS = 0x4000;
  private static final int MAX_CELLS = 1 << 24;
  final IsaOption isa = new IsaOption();
  final LayoutOptions layout = new LayoutOptions();
  final List<Path> outputs = new ArrayList<>();
  long seed;
  int length = 500;
  @Nullable Long chosenOrigin;
  @Nullable Integer cells;
  final List<String> without = new ArrayList<>();
  final Set<Feature> features = EnumSet.of(Feature.SIGNATURE);
  final List<String> command = new ArrayList<>();
  boolean shrinks;

  @Override
  public void declare(Options options) {
    super.declare(options);
    options.about(
        "Writes a random program that is legal, ends and checks itself, for testing a core.",
        "%nExample:%n  opwright random --isa rv32im --seed 7 -o test.bin");
    options.include(isa);
    options.include(layout);
    options
        .values(
            "-o --output FILE",
            Path.class,
            outputs,
            "An image; its ending picks the format. It may be repeated.")
        .required(true);
    options.value("--seed N", Long.class, it -> seed = it, "Picks the program; 0 by default.");
    options.value(
        "--length N", Integer.class, it -> length = it, "Its random instructions; 500 by default.");
    options.value(
        "--origin N",
        Long.class,
        it -> chosenOrigin = it,
        "The address of the RAM; by default 0, or where the reset jumps beyond it.");
    options.value(
        "--memory CELLS",
        Integer.class,
        it -> cells = it,
        "The size of the RAM; by default 0x4000, or 0x10000 with --interrupts.");
    options
        .values("--without MNEMONIC", String.class, without, "Instructions that the core lacks.")
        .splitRegex(",");
    options.flag(
        "--no-signature",
        _ -> features.remove(Feature.SIGNATURE),
        "Leaves out the code with which it checks itself.");
    options.flag(
        "--interrupts",
        _ -> features.add(Feature.INTERRUPTS),
        "Enables interrupts, with handlers that return.");
    options.flag(
        "--illegal",
        _ -> features.add(Feature.ILLEGAL),
        "Adds illegal instructions, and goes on where they trap.");
    options.flag(
        "--shrink",
        it -> shrinks = it,
        "Cuts the program down as far as COMMAND still fails on it.");
    options.parameters(
        "COMMAND",
        "0..*",
        String.class,
        command,
        "With --shrink, after --: a command that tests the output.");
  }

  @Override
  int run(Terminal terminal) {
    List<ImageFormat> formats =
        outputs.stream().map(it -> LayoutOptions.formatOf(it, null, ImageFormat.BIN)).toList();
    layout.requireEffect(formats.getFirst(), formats, Project.NONE);
    if (shrinks == command.isEmpty()) {
      throw new Misuse(
          shrinks ? "--shrink needs a command" : "unexpected argument `" + command.getFirst() + "`",
          "write --shrink -- COMMAND");
    }
    Processor processor = isa.load();
    var maker = new ProgramMaker(processor, settings(processor));
    Program program = maker.make();
    write(program.image(), formats);
    if (shrinks) {
      if (!fails(program)) {
        throw ProgramCode.NO_FAILURE.refusal(
            "`" + command.getFirst() + "` ends with status 0 on the whole program",
            "give the seed and the options of a program that fails");
      }
      program =
          maker.shrink(
              program,
              smaller -> {
                write(smaller.image(), formats);
                return fails(smaller);
              });
      write(program.image(), formats);
      if (program.isEmpty()) {
        throw ProgramCode.NO_FAILURE.refusal(
            "`" + command.getFirst() + "` fails even on a program that only ends",
            "run it by hand to see why");
      }
      terminal.out().print(program.listing());
    }
    if (!program.interrupts().isEmpty()) {
      terminal.out().println("interrupts: " + String.join(", ", program.interrupts()));
    }
    terminal
        .out()
        .printf(
            "%s steps, %s of them random; it %s at %#x%n",
            program.steps(),
            program.length(),
            program.checksItself() ? "passes in the loop" : "ends in the loop",
            program.end());
    return SUCCESS;
  }

  private boolean fails(Program program) {
    var builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD);
    builder.environment().put("OPWRIGHT_PASS", Long.toHexString(program.end()));
    try {
      Process process = builder.start();
      process.getOutputStream().close();
      return process.onExit().join().exitValue() != 0;
    } catch (IOException e) {
      throw Refusal.cannot("run", Path.of(command.getFirst()), e);
    }
  }

  private void write(Image image, List<ImageFormat> formats) {
    var files = new OutputSet();
    for (int at = 0; at < outputs.size(); at++) {
      Path file = outputs.get(at);
      ImageFormat format = formats.get(at);
      if (format == ImageFormat.ELF) {
        throw new Misuse("a random program cannot be written as ELF", "end it in .bin or .hex");
      }
      format.addTo(files, image, layout.forFile(file, format, Project.NONE, true), file);
    }
    files.write();
  }

  private ProgramMaker.Settings settings(Processor processor) {
    // The vectors and the stack of a small processor may be at the top of its memory.
    int usual = features.contains(Feature.INTERRUPTS) ? 4 * USUAL_CELLS : USUAL_CELLS;
    long reset = LockStep.resetAddress(processor);
    boolean resetsBeyond = Long.compareUnsigned(reset, cells == null ? usual : cells) >= 0;
    long origin = chosenOrigin != null ? chosenOrigin : resetsBeyond ? reset : 0;
    Numbers.requireAddress("--origin", origin, processor);
    long beyond = Type.mask(processor.description().code().addressBits()) - origin;
    int most = Long.compareUnsigned(beyond, MAX_CELLS) < 0 ? (int) beyond + 1 : MAX_CELLS;
    long alignment = processor.description().section("emulator").number("alignment").orElse(1);
    if (length < 1) {
      throw new Misuse("--length must be at least 1", null);
    } else if (cells != null && (cells < 1 || cells > most)) {
      throw new Misuse("--memory must be from 1 to %#x".formatted(most), null);
    } else if (origin % alignment != 0) {
      throw new Misuse("--origin must be a multiple of " + alignment, null);
    }
    Set<String> known = ProgramMaker.byMnemonic(processor).keySet();
    var leftOut = new HashSet<String>();
    for (String name : without) {
      if (!known.contains(name.toLowerCase(Locale.ROOT))) {
        throw new Misuse(
            processor.description().name() + " has no instruction `" + name + "`",
            Suggestions.didYouMean(name, known, "name a mnemonic, not an alias"));
      }
      leftOut.add(name.toLowerCase(Locale.ROOT));
    }
    int size = cells == null ? Math.min(usual, most) : cells;
    return new ProgramMaker.Settings(seed, length, origin, size, leftOut, features);
  }
}
