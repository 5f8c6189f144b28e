package dev.opwright.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.assembler.Assembly;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.emulator.EmulatorCode;
import dev.opwright.emulator.Engine;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.Outcome;
import dev.opwright.emulator.debug.GdbServer;
import dev.opwright.emulator.debug.Profile;
import dev.opwright.emulator.hosts.Board;
import dev.opwright.emulator.hosts.HostKind;
import dev.opwright.emulator.hosts.Launch;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFiles;
import dev.opwright.images.OutputSet;
import dev.opwright.images.Symbol;
import dev.opwright.images.SymbolFile;
import dev.opwright.isa.Processor;
import dev.opwright.testing.lockstep.TraceWriter;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What {@code run} does with a processor: starts a machine, runs it and reports how it ended. */
record EmulatedRun(
    Processor processor, EmulatorOptions options, List<String> argv, long maxSteps, boolean stats) {
  /** After each slice of steps the guest's output is shown, and Ctrl-C is noticed. */
  private static final long SLICE = 20_000_000;

  private static final long WATCHED_SLICE = 20_000;

  private static final int MAX_PORT = 0xFFFF;

  /** Runs a raw, HEX, S-record or ELF file. */
  int runFile(ImageInput input, Terminal terminal) {
    boolean transientProgram =
        options.host == null
            && ImageFiles.ending(input.file()).equals("com")
            && processor.description().sections().containsKey(HostKind.CPM.section());
    HostKind host = transientProgram ? HostKind.CPM : options.host;
    Image image = input.readProgram(processor, Launch.origin(host));
    return run(launch(terminal).host(host), image, terminal);
  }

  /** A launch as the options ask; a caller that has built the program may change it further. */
  Launch launch(Terminal terminal) {
    return new Launch(processor)
        .engine(options.interpret ? Engine.INTERPRETER : Engine.TRANSLATOR)
        .host(options.host)
        .input(terminal.in())
        .output(terminal.out())
        .error(terminal.err())
        .warnings(
            finding -> {
              terminal.diagnostics().add(finding);
              terminal.showFindings();
            })
        .arguments(argv)
        .folder(options.folder)
        .sysroot(options.sysroot);
  }

  /** Gives the exit status. */
  int run(Launch launch, Image image, Terminal terminal) {
    return run(launch, image, null, terminal);
  }

  /** The same for a program that has just been assembled, and so has lines without a table. */
  int run(Launch launch, Image image, @Nullable Assembly built, Terminal terminal) {
    var keyboard = new Keyboard(terminal.in());
    Machine machine = start(launch.keyboard(keyboard::takeOver), withSymbolFiles(image));
    if (built != null) {
      machine.symbols().addLines(built.sourceLines());
    }
    terminal.showFindings();
    try (var stop = new StopRequest();
        keyboard) {
      return runAndReport(machine, image, stop, terminal);
    }
  }

  private Image withSymbolFiles(Image image) {
    var symbols = new ArrayList<Symbol>();
    options.symbolFiles.forEach(file -> symbols.addAll(SymbolFile.read(Source.read(file))));
    symbols.addAll(image.symbols());
    return image.withSymbols(symbols);
  }

  private int runAndReport(Machine machine, Image image, StopRequest stop, Terminal terminal) {
    var profile = new Profile(machine.symbols());
    if (options.profile) {
      machine.trace(profile);
    }
    options.isaCoverage.start(processor).accept(machine);
    long start = System.nanoTime();
    Outcome outcome =
        options.trace == null && options.traceFile == null
            ? drive(machine, stop, terminal)
            : traced(machine, image, stop, terminal);
    long nanos = System.nanoTime() - start;
    var report = new RunReport(machine, image, outcome, terminal);
    int status = stop.isMade() ? report.interrupted() : report.status(options.until != null);
    if (stats) {
      report.statistics(nanos);
    }
    if (options.profile) {
      report.profile(profile);
    }
    options.isaCoverage.write();
    return status;
  }

  private Machine start(Launch launch, Image image) {
    Board board = options.board.board(image);
    HostKind host = launch.board(board).hostFor(image);
    boolean semihosted = host == HostKind.BARE && launch.isSemihosted(image);
    if (!board.isEmpty() && host != HostKind.BARE) {
      throw new Subcommand.Misuse(
          "--rom, --ram, --console, --stop, --timer and --banks need --host bare", null);
    } else if (options.sysroot != null && host != HostKind.LINUX) {
      throw Subcommand.Misuse.noEffect("--sysroot", "on `" + host.section() + "`");
    } else if (options.sysroot != null && !Files.isDirectory(options.sysroot)) {
      throw new Subcommand.Misuse(
          "--sysroot names " + options.sysroot + ", which is no folder", null);
    } else if (options.folder != null && host == HostKind.BARE && !semihosted) {
      throw Subcommand.Misuse.noEffect("--dir", "on `" + host.section() + "`, which has no files");
    } else if (argv.size() > 1 && host == HostKind.BARE && !semihosted) {
      throw new Subcommand.Misuse(
          "`host bare` cannot pass arguments to the program", "leave them out");
    } else if (options.maxCycles < 0) {
      throw new Subcommand.Misuse("--max-cycles cannot be negative", null);
    } else if (options.profile && (options.trace != null || options.traceFile != null)) {
      throw new Subcommand.Misuse("--profile and --trace cannot go together", null);
    } else if (options.gdbPort != null && (options.gdbPort < 0 || options.gdbPort > MAX_PORT)) {
      throw new Subcommand.Misuse("--gdb takes a port from 0 to " + MAX_PORT, null);
    } else if (image.segments().stream().allMatch(segment -> segment.size() == 0)) {
      throw EmulatorCode.BAD_IMAGE.refusal(argv.getFirst() + " holds no code", null);
    }
    Machine machine = launch.start(image);
    if (options.entry != null) {
      machine.jump(codeAddress(options.entry, image) + Internals.of(machine).bias());
    }
    if (options.until != null) {
      machine.intercept(
          codeAddress(options.until, image) + Internals.of(machine).bias(), () -> machine.exit(0));
    }
    return machine;
  }

  private long codeAddress(String text, Image image) {
    long address = BoardOptions.address(text, image.symbols());
    int width = processor.description().state().counter().width();
    if (Long.SIZE - Long.numberOfLeadingZeros(address) > width) {
      throw new Subcommand.Misuse(
          "`%s` does not fit in the %s bits of an address".formatted(text, width), null);
    }
    return address;
  }

  private Outcome traced(
      Machine machine, Image image, Supplier<Outcome> run, Consumer<String> lines) {
    if (options.trace != TraceLog.Style.CORE) {
      machine.trace(
          new TraceLog(
              machine, Objects.requireNonNullElse(options.trace, TraceLog.Style.TEXT), lines));
      return run.get();
    }
    var writer = new TraceWriter(machine, image, lines);
    machine.trace(writer);
    Outcome outcome = run.get();
    writer.finish(
        outcome.reason() != Outcome.Reason.FAULT && outcome.reason() != Outcome.Reason.WAITING);
    return outcome;
  }

  private Outcome traced(Machine machine, Image image, StopRequest stop, Terminal terminal) {
    Path file = options.traceFile;
    if (file == null) {
      return traced(
          machine,
          image,
          () -> drive(machine, stop, terminal),
          line -> {
            terminal.out().flush();
            terminal.err().println(line);
            if (terminal.err().checkError()) {
              machine.pause();
            }
          });
    }
    try (Writer out = new BufferedWriter(new OutputStreamWriter(OutputSet.openLog(file), UTF_8))) {
      return traced(
          machine, image, () -> drive(machine, stop, terminal), line -> writeLine(out, line, file));
    } catch (IOException e) {
      throw Refusal.cannot("write", file, e);
    }
  }

  private static void writeLine(Writer out, String line, Path file) {
    try {
      out.append(line).append('\n');
    } catch (IOException e) {
      throw Refusal.cannot("write", file, e);
    }
  }

  private Outcome drive(Machine machine, StopRequest stop, Terminal terminal) {
    Outcome outcome = null;
    if (options.gdbPort != null) {
      outcome =
          new GdbServer(machine, steps -> slice(machine, steps, terminal))
              .serve(
                  options.gdbPort,
                  port ->
                      terminal.err().println("waiting for GDB: target remote localhost:" + port));
    }
    boolean watched =
        options.profile
            || options.isaCoverage.isGiven()
            || options.trace != null
            || options.traceFile != null;
    while (outcome == null) {
      if (stop.isMade()) {
        machine.pause();
      }
      outcome = slice(machine, watched ? WATCHED_SLICE : SLICE, terminal);
    }
    return outcome;
  }

  /** Runs some steps and shows their output. Gives null if the run is not over. */
  private @Nullable Outcome slice(Machine machine, long steps, Terminal terminal) {
    Outcome outcome =
        machine.run(
            Math.min(steps, maxSteps - machine.steps()), options.maxCycles - machine.cycles());
    terminal.out().flush();
    return outcome.reason() == Outcome.Reason.STEP_LIMIT && outcome.steps() < maxSteps
        ? null
        : outcome;
  }
}
