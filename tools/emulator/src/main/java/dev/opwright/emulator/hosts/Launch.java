package dev.opwright.emulator.hosts;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.emulator.EmulatorCode;
import dev.opwright.emulator.Engine;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.images.ElfTarget;
import dev.opwright.images.Image;
import dev.opwright.images.Segment;
import dev.opwright.images.SourceLine;
import dev.opwright.images.dwarf.LineTable;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Section;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Makes a machine that is ready to run a program on a host. Every setting is optional: by default
 * the guest has no input, no files and no arguments, and its output goes nowhere.
 */
public final class Launch {
  private final Processor processor;
  private final Map<String, Image> otherMemories = new LinkedHashMap<>();
  private Engine engine = Engine.TRANSLATOR;
  private @Nullable HostKind host;
  private InputStream in = InputStream.nullInputStream();
  private OutputStream out = OutputStream.nullOutputStream();
  private OutputStream err = OutputStream.nullOutputStream();
  private Consumer<Diagnostic> warnings = _ -> {};
  private List<String> arguments = List.of("program");
  private BooleanSupplier keyboard = () -> false;
  private @Nullable Path folder;
  private @Nullable Path sysroot;
  private Board board = new Board();
  private List<Segment> banked = List.of();

  public Launch(Processor processor) {
    this.processor = processor;
  }

  public Launch engine(Engine choice) {
    engine = choice;
    return this;
  }

  /** With null, the host follows from the description, the board and the image. */
  public Launch host(@Nullable HostKind choice) {
    host = choice;
    return this;
  }

  public Launch input(InputStream stream) {
    in = stream;
    return this;
  }

  /**
   * Gives what to call when a CP/M program first looks for a key. If the input is a terminal, it
   * turns off that terminal's echo and line editing, and gives true.
   */
  public Launch keyboard(BooleanSupplier takeOver) {
    keyboard = takeOver;
    return this;
  }

  /** The stream is flushed before the guest waits for input. */
  public Launch output(OutputStream stream) {
    out = stream;
    return this;
  }

  public Launch error(OutputStream stream) {
    err = stream;
    return this;
  }

  /** Gives what to tell, while the guest runs, of a likely mistake that does not stop it. */
  public Launch warnings(Consumer<Diagnostic> listener) {
    warnings = listener;
    return this;
  }

  /** The program's name, and then its arguments. */
  public Launch arguments(List<String> words) {
    arguments = List.copyOf(words);
    return this;
  }

  /** Grants the guest the files in and below a folder, which becomes its working folder. */
  public Launch folder(@Nullable Path granted) {
    folder = granted;
    return this;
  }

  /**
   * Gives a Linux guest a folder as its root, to read only. By default a dynamically linked program
   * gets that of its cross compiler.
   */
  public Launch sysroot(@Nullable Path root) {
    sysroot = root;
    return this;
  }

  public Launch board(Board parts) {
    board = parts;
    return this;
  }

  /** Gives the parts of the program that lie in banks, for the board's windows. */
  public Launch banks(List<Segment> parts) {
    banked = List.copyOf(parts);
    return this;
  }

  /** Gives the first contents of a memory other than the code's. */
  public Launch contents(String memory, Image image) {
    otherMemories.put(memory, image);
    return this;
  }

  /**
   * Loads the image and sets up the host.
   *
   * @throws Refusal if the image, the description and the host do not suit each other
   */
  public Machine start(Image image) {
    checkTarget(image);
    var machine = new Machine(processor, engine);
    HostKind kind = hostFor(image);
    var facts = new HostFacts(machine, kind);
    checkSettings(kind, facts, image);
    var console = new Console(new Lookahead(in), out, err, warnings);
    otherMemories.forEach((name, contents) -> facts.space(name).load(contents));
    switch (kind) {
      case LINUX -> {
        Image data = otherMemories.get(facts.data().memory().name());
        Sysroot root = sysrootFor(image, facts);
        var placed = ProcessImage.of(image, facts.data().memory(), root);
        var process = new ProcessMemory(machine, facts, placed, data);
        Internals.of(machine).moved(placed.bias());
        if (placed.bias() != 0 && !image.notes().isEmpty()) {
          LongFunction<Optional<SourceLine>> lines = LineTable.of(image);
          machine.symbols().addLines(address -> lines.apply(address - placed.bias()));
        }
        new LinuxHost(machine, facts, process, new Descriptors(console, folder, root))
            .start(placed.program(), arguments);
      }
      case CPM ->
          new CpmHost(
                  machine, facts, new CpmConsole(machine, console, keyboard), new CpmDisks(folder))
              .start(image, arguments);
      case BARE -> {
        if (Sim65.isUsedBy(image, processor.description()) && board.isEmpty()) {
          new Sim65(machine, new Descriptors(console, folder, null), arguments).start(image);
          break;
        }
        startBoard(machine, facts, console, image);
        Semihosting.attach(
            machine, facts.data(), new Descriptors(console, folder, null), arguments);
      }
    }
    return machine;
  }

  private void startBoard(Machine machine, HostFacts facts, Console console, Image image) {
    Segment rom = image.segments().size() == 1 ? image.segments().getFirst() : null;
    int width = image.cells().bytes();
    long end = board.banks.stream().mapToLong(it -> it.window().last() + 1).max().orElse(0);
    if (!banked.isEmpty()
        || rom == null
        || end <= rom.loadAddress()
        || rom.size() / width <= end - rom.loadAddress()
        || image.entry().isPresent()
        || !image.symbols().isEmpty()) {
      new BareHost(machine, facts, console, image).start(board, banked);
      return;
    }
    // A flat file that reaches past the last window holds the banks one after the other.
    var parts = new ArrayList<Segment>();
    var shown =
        new ArrayList<>(
            List.of(
                Segment.of(
                    rom.loadAddress(),
                    Arrays.copyOf(rom.bytes(), (int) (end - rom.loadAddress()) * width))));
    for (Board.Banks banks : board.banks) {
      long first = banks.window().first().address();
      List<Segment> slices = BankWindow.slices(banks, rom, width);
      parts.addAll(slices);
      shown.add(
          slices.get(
              Math.clamp(
                  (first - rom.loadAddress()) / Math.max(1, banks.window().last() - first + 1),
                  0,
                  slices.size() - 1)));
    }
    new BareHost(machine, facts, console, image.withSegments(shown)).start(board, parts);
  }

  private @Nullable Sysroot sysrootFor(Image image, HostFacts facts) {
    String triplet = facts.section.text("triplet", "");
    if (sysroot == null && isDynamic(image) && triplet.matches("\\w+-linux-\\w+")) {
      Path usual = Path.of("/usr", triplet);
      return Files.isDirectory(usual) ? new Sysroot(usual) : null;
    }
    return sysroot == null ? null : new Sysroot(sysroot);
  }

  private static boolean isDynamic(Image image) {
    return image.elf().filter(it -> it.kind() == ElfTarget.Kind.DYNAMIC).isPresent();
  }

  /**
   * Whether the bare host gives an image files and arguments, through semihosting or as sim65 does.
   */
  public boolean isSemihosted(Image image) {
    Section section = processor.description().section(Semihosting.SECTION);
    return Sim65.isUsedBy(image, processor.description())
        || !section.entries().isEmpty()
            && (section.facts("before").isEmpty()
                || Semihosting.isUsedBy(image, processor.description()));
  }

  /** The host that {@link #start} will give an image. */
  public HostKind hostFor(Image image) {
    return host != null ? host : defaultHost(image);
  }

  private HostKind defaultHost(Image image) {
    Map<String, Section> sections = processor.description().sections();
    String report = processor.description().section(HostKind.BARE.section()).text("report", "");
    if (!board.isEmpty()
        || Semihosting.isUsedBy(image, processor.description())
        || (!report.isEmpty()
            && image.symbols().stream().anyMatch(it -> it.name().equals(report)))) {
      return HostKind.BARE;
    } else if (sections.containsKey(HostKind.LINUX.section())) {
      return HostKind.LINUX;
    }
    boolean transientProgram =
        image.segments().stream().anyMatch(it -> it.address() == CpmHost.ORIGIN)
            && image.segments().stream()
                .allMatch(it -> it.address() >= CpmHost.ORIGIN || it.size() == 0);
    return transientProgram && sections.containsKey(HostKind.CPM.section())
        ? HostKind.CPM
        : HostKind.BARE;
  }

  private void checkSettings(HostKind kind, HostFacts facts, Image image) {
    boolean semihosted = kind == HostKind.BARE && isSemihosted(image);
    String host = "`" + kind.section() + "`";
    boolean takesArguments =
        semihosted || kind == HostKind.CPM || (kind == HostKind.LINUX && facts.has("stack"));
    if (kind != HostKind.LINUX && (sysroot != null || isDynamic(image))) {
      throw EmulatorCode.BAD_HOST.refusal(
          host + " has no sysroot, and runs no dynamically linked program", "use --host linux");
    } else if (folder != null && kind == HostKind.BARE && !semihosted) {
      throw EmulatorCode.BAD_HOST.refusal(
          host + " has no files, so it cannot be granted a folder", "leave out --dir");
    } else if (!board.isEmpty() && kind != HostKind.BARE) {
      throw EmulatorCode.BAD_HOST.refusal(host + " has no board", "use --host bare");
    } else if (arguments.size() > 1 && !takesArguments) {
      throw EmulatorCode.BAD_HOST.refusal(
          host + " cannot pass arguments to the program",
          kind == HostKind.LINUX ? "give the section a `stack`" : "leave them out");
    }
  }

  /** Where a host expects a raw image. */
  public static long origin(@Nullable HostKind host) {
    return host == HostKind.CPM ? CpmHost.ORIGIN : 0;
  }

  private void checkTarget(Image image) {
    Description description = processor.description();
    OptionalLong machine = description.section("elf").number("machine");
    ElfTarget target = image.elf().orElse(null);
    if (target == null || machine.isEmpty()) {
      return;
    }
    if (target.machine() != machine.getAsLong()) {
      throw EmulatorCode.BAD_IMAGE.refusal(
          "the program is for ELF machine %s, and %s is %s"
              .formatted(target.machine(), description.name(), machine.getAsLong()),
          "name its processor with --isa");
    }
    if (description.code().cellBits() == 8
        && !image.cells().order().equals(description.code().order())) {
      throw EmulatorCode.BAD_IMAGE.refusal(
          "the program and " + description.name() + " have different byte orders",
          "name its processor with --isa");
    }
    int width = description.state().counter().width();
    if (target.bits() == 64 != width > 32) {
      throw EmulatorCode.BAD_IMAGE.refusal(
          "the program is a %s-bit ELF file, and %s has %s-bit addresses"
              .formatted(target.bits(), description.name(), width),
          "name its processor with --isa");
    }
  }
}
