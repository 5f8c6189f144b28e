package dev.opwright.testing.guest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.assembler.Assembly;
import dev.opwright.assembler.GuestTest;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.Outcome;
import dev.opwright.emulator.hosts.Board;
import dev.opwright.emulator.hosts.HostKind;
import dev.opwright.emulator.hosts.Launch;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.images.Image;
import dev.opwright.images.Symbol;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Place;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs each test of a build on a fresh machine. */
public final class TestRunner {
  /** A test that fails in a loop ends after so many failures. */
  private static final int MAX_FAILURES = 20;

  private static final int MAX_OUTPUT = 1 << 16;
  private static final long STACK_ALIGNMENT = 16;

  private final Assembly assembly;
  private final Description description;
  private final Map<String, Image> memories;
  private final HostKind host;
  private final long maxSteps;
  private final @Nullable Coverage coverage;
  private Board board = new Board();
  private Consumer<Machine> watcher = _ -> {};

  public TestRunner(Assembly assembly, HostKind host, long maxSteps, @Nullable Coverage coverage) {
    this.assembly = assembly;
    this.description = assembly.processor().description();
    this.memories = assembly.memories();
    this.host = host;
    this.maxSteps = maxSteps;
    this.coverage = coverage;
  }

  /** Hands over each test's machine before it runs. */
  public TestRunner watchWith(Consumer<Machine> action) {
    watcher = action;
    return this;
  }

  /** Gives each test's machine these parts of a bare board. */
  public TestRunner board(Board parts) {
    board = parts;
    return this;
  }

  public TestResult run(GuestTest test) {
    long began = System.nanoTime();
    var run = new Run(test);
    Outcome outcome = run.machine.run(maxSteps);
    if (!run.ended) {
      run.failures.add(explain(test, run, outcome));
    }
    String output = run.output.toString(UTF_8);
    return new TestResult(
        test.name(),
        test.span(),
        run.failures,
        outcome.cycles(),
        System.nanoTime() - began,
        output);
  }

  private Diagnostic explain(GuestTest test, Run run, Outcome outcome) {
    String where = run.machine.symbols().describe(run.machine.pc());
    if (outcome.reason() == Outcome.Reason.STEP_LIMIT) {
      return test.findingAt(
              run.lastOwn,
              GuestCode.RUNAWAY,
              "this has not finished after " + maxSteps + " steps; it is at " + where)
          .withHelp("raise --max-steps if the test needs more");
    }
    String message =
        outcome.fault() instanceof Diagnostic fault
            ? fault.message()
            : outcome.reason() == Outcome.Reason.WAITING
                ? "the processor waits for ever at " + where
                : "the program exits with status " + outcome.status() + " before the test's end";
    return test.findingAt(run.lastOwn, GuestCode.STOPPED, message);
  }

  /** One test on its machine. */
  private final class Run {
    final List<Diagnostic> failures = new ArrayList<>();
    final Machine machine;
    boolean ended;

    /** The last of the test's own instructions that was reached. */
    long lastOwn;

    final ByteArrayOutputStream output =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
          }

          @Override
          public synchronized void write(byte[] bytes, int from, int length) {
            super.write(bytes, from, Math.min(length, MAX_OUTPUT - size()));
          }
        };

    Run(GuestTest test) {
      Launch launch =
          new Launch(assembly.processor())
              .host(host)
              .output(output)
              .error(output)
              .board(board)
              .banks(assembly.banks());
      memories.forEach(
          (name, contents) -> {
            if (!name.equals(description.code().name())) {
              launch.contents(name, contents);
            }
          });
      machine = launch.start(imageWith(test));
      giveStack(test);
      machine.jump(test.start());
      var view = new MachineView(machine);
      for (long address : test.instructions()) {
        machine.intercept(address, () -> lastOwn = address);
      }
      test.stops()
          .forEach(stop -> machine.intercept(stop, () -> perform(test.perform(stop, view))));
      watcher.accept(machine);
      if (coverage != null) {
        machine.trace((address, _, _) -> coverage.count(address));
      }
    }

    private void perform(GuestTest.Step step) {
      step.failure().ifPresent(failures::add);
      ended = step.next().isEmpty() || failures.size() == MAX_FAILURES;
      if (ended) {
        machine.exit(0);
      } else {
        machine.jump(step.next().getAsLong());
      }
    }

    /** No start-up code runs, so what it would copy from ROM is put in its place. */
    private Image imageWith(GuestTest test) {
      Image program = Objects.requireNonNull(memories.get(description.code().name()));
      var segments = new ArrayList<>(program.segments());
      program.segments().stream()
          .filter(it -> it.address() != it.loadAddress())
          .forEach(it -> segments.add(it.loadedAt(it.address())));
      segments.removeIf(
          it ->
              description.code().addressBits() < 64
                  && it.loadAddress() >>> description.code().addressBits() != 0);
      segments.addAll(test.code().segments());
      // Otherwise an address in the test would be named after the program's last label.
      var symbols = new ArrayList<>(program.symbols());
      symbols.add(Symbol.label("!test", test.start()));
      return Image.of(program.cells(), segments).withSymbols(symbols).withEntry(test.start());
    }

    /** Where reset leaves the stack pointer at zero, the stack lies below the test's code. */
    private void giveStack(GuestTest test) {
      for (var section : description.sections().values()) {
        for (Place stack : section.places("stack")) {
          if (Internals.of(machine).get(stack) == 0) {
            Internals.of(machine).set(stack, test.start() & -STACK_ALIGNMENT);
          }
        }
      }
    }
  }
}
