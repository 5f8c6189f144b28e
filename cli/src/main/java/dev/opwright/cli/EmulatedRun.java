package dev.opwright.cli;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.emulator.EmulatorCode;
import dev.opwright.emulator.Engine;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.Outcome;
import dev.opwright.emulator.hosts.Board;
import dev.opwright.emulator.hosts.HostKind;
import dev.opwright.emulator.hosts.Launch;
import dev.opwright.images.Cells;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFiles;
import dev.opwright.isa.Processor;
import dev.opwright.isa.state.Memory;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** What {@code run} does with a processor: starts a machine, runs it and reports how it ended. */
record EmulatedRun(
    Processor processor, EmulatorOptions options, List<String> argv, long maxSteps, boolean stats) {
  private static final int LINE_WIDTH = 100;

  /** Runs a raw, HEX, S-record or ELF file. */
  int runFile(Path file, Terminal terminal) {
    boolean transientProgram =
        options.host == null
            && file.toString().toLowerCase(Locale.ROOT).endsWith(".com")
            && processor.description().sections().containsKey(HostKind.CPM.section());
    HostKind host = transientProgram ? HostKind.CPM : options.host;
    Memory code = processor.description().code();
    long origin = options.origin != null ? options.origin : Launch.origin(host);
    Image image = ImageFiles.read(file, new Cells(code.cellBits(), code.order()), origin);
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
        .arguments(argv)
        .folder(options.folder);
  }

  /** Gives the exit status. */
  int run(Launch launch, Image image, Terminal terminal) {
    Board board = options.board.board(image);
    if (!board.isEmpty() && options.host != null && options.host != HostKind.BARE) {
      throw new Subcommand.Misuse(
          "--rom, --ram, --console, --stop and --timer need --host bare", null);
    } else if (options.maxCycles < 0) {
      throw new Subcommand.Misuse("--max-cycles cannot be negative", null);
    } else if (image.segments().stream().allMatch(segment -> segment.size() == 0)) {
      throw EmulatorCode.BAD_IMAGE.refusal(argv.getFirst() + " holds no code", null);
    }
    Machine machine = launch.board(board).start(image);
    if (options.entry != null) {
      machine.jump(BoardOptions.address(options.entry, image));
    }
    if (options.until != null) {
      machine.intercept(BoardOptions.address(options.until, image), () -> machine.exit(0));
    }
    terminal.showFindings();
    long start = System.nanoTime();
    Outcome outcome = machine.run(maxSteps, options.maxCycles);
    long nanos = System.nanoTime() - start;
    int status = report(machine, outcome, terminal);
    if (stats) {
      terminal
          .err()
          .printf(
              Locale.ROOT,
              "%d steps, %d cycles, %.3f s, %.1f million steps a second%n",
              outcome.steps(),
              outcome.cycles(),
              nanos / 1e9,
              outcome.steps() * 1e3 / nanos);
    }
    return status;
  }

  private int report(Machine machine, Outcome outcome, Terminal terminal) {
    String where = machine.symbols().describe(machine.pc());
    Diagnostic finding =
        switch (outcome.reason()) {
          case EXITED, PAUSED, BREAKPOINT -> null;
          case FAULT -> outcome.fault();
          case WAITING ->
              options.until == null
                  ? null
                  : Diagnostic.ofBuild(
                      EmulatorCode.STUCK, "the processor waits for ever at " + where);
          case STEP_LIMIT ->
              Diagnostic.ofBuild(
                      EmulatorCode.LIMIT,
                      "stopped after " + outcome.steps() + " steps, at " + where)
                  .withHelp("raise --max-steps if the program needs more");
          case CYCLE_LIMIT ->
              Diagnostic.ofBuild(
                      EmulatorCode.LIMIT,
                      "stopped after " + outcome.cycles() + " cycles, at " + where)
                  .withHelp("raise --max-cycles if the program needs more");
        };
    if (finding != null) {
      terminal.diagnostics().add(finding);
    }
    terminal.showFindings();
    if (finding != null && !terminal.showsJson()) {
      terminal.err().print(registers(machine));
    }
    return finding == null ? outcome.status() : Subcommand.FINDINGS;
  }

  private static String registers(Machine machine) {
    var text = new StringBuilder();
    var line = new StringBuilder();
    machine
        .registers()
        .forEach(
            (name, value) -> {
              String entry = "  " + name + "=0x" + Long.toHexString(value);
              if (line.length() + entry.length() > LINE_WIDTH) {
                text.append(line).append('\n');
                line.setLength(0);
              }
              line.append(entry);
            });
    return text.append(line).append('\n').toString();
  }
}
