package dev.opwright.cli;

import dev.opwright.assembler.Project;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.images.Cells;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFiles;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.OutputSet;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.state.Memory;
import dev.opwright.testing.programs.ProgramMaker;
import java.nio.file.Path;
import java.util.ArrayList;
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
  long origin;
  @Nullable Integer cells;
  final List<String> without = new ArrayList<>();

  @Override
  public void declare(Options options) {
    super.declare(options);
    options.about(
        "Writes a random program that is legal and ends, for testing a core.",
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
        "--length N",
        Integer.class,
        it -> length = it,
        "The instructions that it runs; 500 by default.");
    options.value(
        "--origin N",
        Long.class,
        it -> origin = it,
        "The address of the RAM and of the first instruction; 0 by default.");
    options.value(
        "--memory CELLS",
        Integer.class,
        it -> cells = it,
        "The size of the RAM; 0x4000 by default, if there is room.");
    options
        .values("--without MNEMONIC", String.class, without, "Instructions that the core lacks.")
        .splitRegex(",");
  }

  @Override
  int run(Terminal terminal) {
    List<ImageFormat> formats =
        outputs.stream().map(it -> LayoutOptions.formatOf(it, null, ImageFormat.BIN)).toList();
    layout.requireEffect(formats.getFirst(), formats, Project.NONE);
    Processor processor = isa.load();
    Memory code = processor.description().code();
    ProgramMaker.Program program = ProgramMaker.make(processor, settings(processor));
    Image image =
        ImageFiles.raw(
            "the program", program.bytes(), new Cells(code.cellBits(), code.order()), origin);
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
    terminal.out().printf("%s instructions, then a loop at %#x%n", program.steps(), program.end());
    return SUCCESS;
  }

  private ProgramMaker.Settings settings(Processor processor) {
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
    int size = cells == null ? Math.min(USUAL_CELLS, most) : cells;
    return new ProgramMaker.Settings(seed, length, origin, size, leftOut);
  }
}
