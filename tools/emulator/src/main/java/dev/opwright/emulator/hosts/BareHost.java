package dev.opwright.emulator.hosts;

import dev.opwright.emulator.EmulatorCode;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.engine.Controls;
import dev.opwright.emulator.hosts.Board.Location;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.emulator.memory.MappedImages;
import dev.opwright.emulator.memory.Space;
import dev.opwright.images.Image;
import dev.opwright.images.Segment;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Register;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;

/** A board with no system: ROM, RAM, a console, timers and ways to stop. */
final class BareHost {

  private final Machine machine;
  private final HostFacts facts;
  private final Console console;
  private final Image whole;

  /** The part that is in the code's memory. */
  private final Image image;

  BareHost(Machine machine, HostFacts facts, Console console, Image image) {
    this.machine = machine;
    this.facts = facts;
    this.console = console;
    this.whole = image;
    Description description = machine.processor().description();
    this.image =
        Objects.requireNonNull(MappedImages.split(image, description).get(description.code()));
  }

  /** {@code banked} are the parts of the program that lie in banks, whether in view or not. */
  void start(Board board, List<Segment> banked) {

    mapMemory(board);
    machine.load(whole);
    var devices = new BoardDevices(machine, facts, console, image, board);
    devices.attachLayout();
    machine.reset();
    // A reset vector is followed, unless the file says where to start. In ELF, 0 does not.
    // One that the processor has found in the image itself always is.
    boolean hasEntry =
        !facts.has("image_start")
            && image.entry().isPresent()
            && (image.elf().isEmpty() || image.start() != 0);
    if (hasEntry || machine.pc() == 0) {
      machine.jump(image.start());
    }
    devices.attachAll();
    board.banks.forEach(it -> devices.attachBanks(it, banked));
    if (facts.has("halt") || facts.has("exit")) {
      Internals.of(machine).onDeadLoop(this::halt);
    }
    board.timers.forEach(this::startTimer);
  }

  /** Ends the run at a jump to itself, with the status that the description names. */
  private void halt() {
    boolean exits =
        machine
            .symbols()
            .address(facts.section.text("exit", ""))
            .equals(OptionalLong.of(machine.pc()));
    if (exits || facts.has("halt")) {
      List<Place> status = facts.section.places(exits ? "exit" : "halt");
      machine.exit(
          (int)
                  (status.isEmpty()
                      ? facts.number("halt")
                      : Internals.of(machine).get(status.getFirst()))
              & 0xFF);
    }
  }

  private void mapMemory(Board board) {
    for (Board.Range range : board.ram) {
      Space space = facts.spaceOf(range.first(), range.last());
      space.unmap(0, space.lastAddress());
      space.focus(range.first().address(), range.last());
    }
    for (Board.Range range : board.ram) {
      facts.spaceOf(range.first(), range.last()).ram(range.first().address(), range.last());
    }
    // Below the variables, a microcontroller has its own peripherals.
    long peripherals =
        machine.processor().description().section("assembly").number("data_origin").orElse(0);
    if (peripherals > 0 && facts.data() != machine.memory()) {
      facts.data().ram(0, peripherals - 1);
    }
    for (Board.Range range : board.rom) {
      Location first = range.first();
      String name = first.space() == null ? machine.memory().memory().name() : first.space();
      facts
          .spaceOf(new Location(name, first.address()), range.last())
          .rom(first.address(), range.last());
    }
    var code = (Space) machine.memory();
    for (Segment segment : image.segments()) {
      long cells = code.cells(segment, false);
      code.requireFit(segment.loadAddress(), cells);
      if (!code.allows(segment.loadAddress(), cells, false)) {
        throw EmulatorCode.BAD_IMAGE.refusal(
            "the program's %s cells at %#x are not all in ROM or RAM"
                .formatted(cells, segment.loadAddress()),
            "cover them with --rom or --ram");
      }
    }
  }

  private void startTimer(Board.Timer timer) {
    Register line = inputLine(timer.line());
    if (timer.period() < 1 || timer.hold() < 0) {
      throw EmulatorCode.BAD_HOST.refusal("a timer's period must be at least one cycle", null);
    }
    if (timer.hold() == 0) {
      List<String> own =
          machine.processor().description().events().interrupts().stream()
              .filter(interrupt -> reads(interrupt.condition(), line))
              .map(Description.Interrupt::name)
              .toList();
      // A line that no condition reads is latched somewhere, so any interrupt may be its own.
      machine.onInterrupt(
          name -> {
            if (own.isEmpty() || own.contains(name)) {
              machine.set(line.name(), 0);
            }
          });
    }
    tickAt(timer, line, machine.cycles() + timer.period());
  }

  private Register inputLine(String name) {
    Description description = machine.processor().description();
    List<Register> lines =
        description.state().registers().stream()
            .filter(register -> register.kind() == Register.Kind.INPUT)
            .toList();
    for (Register line : lines) {
      if (line.name().equalsIgnoreCase(name)) {
        return line;
      }
    }
    throw EmulatorCode.BAD_HOST.refusal(
        description.name() + " has no input line `" + name + "`",
        lines.isEmpty()
            ? "declare one with `input`"
            : "it has " + String.join(", ", lines.stream().map(Register::name).toList()));
  }

  private static boolean reads(Expr expr, Register line) {
    return (expr instanceof Expr.Read read && read.register().equals(line))
        || expr.children().stream().anyMatch(it -> reads(it, line));
  }

  private void tickAt(Board.Timer timer, Register line, long cycle) {
    Controls controls = Internals.of(machine);
    controls.schedule(
        cycle,
        line,
        () -> {
          machine.set(line.name(), 1);
          if (timer.hold() > 0) {
            controls.schedule(cycle + timer.hold(), line, () -> machine.set(line.name(), 0));
          }
          tickAt(timer, line, cycle + timer.period());
        });
  }
}
