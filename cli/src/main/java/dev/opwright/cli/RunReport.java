package dev.opwright.cli;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.emulator.EmulatorCode;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.Outcome;
import dev.opwright.emulator.debug.Profile;
import dev.opwright.emulator.engine.ListedState;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.images.ElfTarget;
import dev.opwright.images.Image;
import dev.opwright.isa.Processor;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.model.Description;
import dev.opwright.readers.Catalog;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What {@code run} says on standard error once a machine has stopped. */
record RunReport(Machine machine, Image image, Outcome outcome, Terminal terminal) {
  private static final int LINE_WIDTH = 100;
  private static final int PROFILE_ROWS = 30;

  /** No bundled processor has an instruction of more cells. */
  private static final int LONGEST = 8;

  /** Reports any failure, with the registers, and gives the exit status. */
  int status(boolean hasGoal) {
    Diagnostic finding = finding(hasGoal);
    if (finding != null) {
      terminal.diagnostics().add(finding);
    }
    terminal.showFindings();
    if (finding != null && !terminal.showsJson()) {
      registers();
    }
    return finding == null ? outcome.status() : Subcommand.FINDINGS;
  }

  /** Says where Ctrl-C has found the guest. */
  int interrupted() {
    terminal.err().println("interrupted at " + where());
    registers();
    return Subcommand.FINDINGS;
  }

  private @Nullable Diagnostic finding(boolean hasGoal) {
    return switch (outcome.reason()) {
      case EXITED, PAUSED, BREAKPOINT -> null;
      case FAULT -> withExtension(Objects.requireNonNull(outcome.fault()));
      case WAITING ->
          hasGoal
              ? Diagnostic.ofBuild(EmulatorCode.STUCK, "the processor waits for ever at " + where())
              : null;
      case STEP_LIMIT -> limit(outcome.steps(), "steps");
      case CYCLE_LIMIT -> limit(outcome.cycles(), "cycles");
    };
  }

  /** For an illegal instruction, names what the processor lacks, and a bundled one that has it. */
  private Diagnostic withExtension(Diagnostic fault) {
    if (fault.code() != EmulatorCode.ILLEGAL || machine.instructionAt(machine.pc()) != null) {
      return fault;
    }
    Description own = machine.processor().description();
    byte[] bytes = machine.memory().readBytes(machine.pc(), LONGEST);
    Function<Processor, @Nullable Instruction> decode =
        it -> it.decoder().decode(bytes, 0, bytes.length, machine.pc());
    var hints = new ArrayList<String>();
    List<String> missing =
        Catalog.missing(
            machine.processor(), image.elf().map(ElfTarget::attributes).orElse(Map.of()));
    if (!missing.isEmpty()) {
      hints.add(
          "the file needs the extension%s `%s`, which %s lacks"
              .formatted(missing.size() == 1 ? "" : "s", String.join("`, `", missing), own.name()));
    }
    Catalog.adding(own.name(), it -> decode.apply(it) != null)
        .ifPresent(
            name ->
                hints.add(
                    "with --isa %s it is `%s`"
                        .formatted(
                            name,
                            Objects.requireNonNull(decode.apply(Catalog.load(name))).text())));
    return hints.isEmpty() ? fault : fault.withHelp(String.join("; ", hints));
  }

  private String where() {
    return machine.symbols().locate(machine.pc());
  }

  private Diagnostic limit(long count, String unit) {
    return Diagnostic.ofBuild(
            EmulatorCode.LIMIT, "stopped after " + count + " " + unit + ", at " + where())
        .withHelp("raise --max-" + unit + " if the program needs more");
  }

  private void registers() {
    var line = new StringBuilder();
    var names =
        new ArrayList<>(List.of(machine.processor().description().state().counter().name()));
    ListedState.of(machine.processor()).forEach(place -> names.add(place.name()));
    for (String name : names) {
      String entry = "  " + name + "=0x" + machine.getWide(name).toString(16);
      if (line.length() + entry.length() > LINE_WIDTH) {
        terminal.err().println(line);
        line.setLength(0);
      }
      line.append(entry);
    }
    terminal.err().println(line);
  }

  void statistics(long nanos) {
    print("%d steps%n%d cycles%n", outcome.steps(), outcome.cycles());
    print("%.3f s, %.1f million steps a second%n", nanos / 1e9, outcome.steps() * 1e3 / nanos);
    double translated =
        100.0 * Internals.of(machine).translatedSteps() / Math.max(1, outcome.steps());
    print(
        "%.1f%% of the steps in %d translated regions%n",
        translated, Internals.of(machine).regions());
  }

  void profile(Profile profile) {
    table("symbol", profile.bySymbol(), Profile.Row::cycles);
    List<Profile.Row> lines = profile.byLine();
    if (!lines.isEmpty()) {
      table("line", lines, Profile.Row::cycles);
    }
    table("instruction", profile.byMnemonic(), Profile.Row::steps);
  }

  private void table(String title, List<Profile.Row> rows, ToLongFunction<Profile.Row> weight) {
    double total = Math.max(1, rows.stream().mapToLong(weight).sum());
    print("%n%7s %14s %14s  %s%n", "share", "cycles", "steps", title);
    for (Profile.Row row : rows.subList(0, Math.min(rows.size(), PROFILE_ROWS))) {
      print(
          "%6.1f%% %14d %14d  %s%n",
          100 * weight.applyAsLong(row) / total, row.cycles(), row.steps(), row.name());
    }
    if (rows.size() > PROFILE_ROWS) {
      print("and %d more%n", rows.size() - PROFILE_ROWS);
    }
  }

  private void print(String format, Object... values) {
    terminal.err().printf(Locale.ROOT, format, values);
  }
}
