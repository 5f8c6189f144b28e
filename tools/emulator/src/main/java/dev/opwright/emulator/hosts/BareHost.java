package dev.opwright.emulator.hosts;

import dev.opwright.emulator.Device;
import dev.opwright.emulator.EmulatorCode;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.engine.Runner;
import dev.opwright.emulator.hosts.Board.Location;
import dev.opwright.emulator.memory.Loader;
import dev.opwright.emulator.memory.Space;
import dev.opwright.images.Image;
import dev.opwright.images.Segment;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.state.Register;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A board with no system: ROM, RAM, a console, timers and ways to stop. */
final class BareHost {
  private static final List<String> KEYS =
      List.of(
          "memory",
          "console",
          "stop",
          "success",
          "report",
          "constant",
          "port_mask",
          "clock",
          "alarm",
          "line");

  private final Machine machine;
  private final HostFacts facts;
  private final Console console;
  private final Image image;

  private record Port(LongSupplier reader, LongConsumer writer) implements Device {
    @Override
    public long read(long address, int cells) {
      return reader.getAsLong();
    }

    @Override
    public void write(long address, int cells, long value) {
      writer.accept(value);
    }
  }

  BareHost(Machine machine, HostFacts facts, Console console, Image image) {
    this.machine = machine;
    this.facts = facts;
    this.console = console;
    this.image = image;
  }

  void start(Board board) {
    facts.allowOnly(KEYS);
    mapMemory(board);
    machine.load(image);
    Location printing = board.console != null ? board.console : usual("console");
    if (printing != null) {
      attach(printing, new Port(console::read, console::write));
    }
    Location stopping = board.stop != null ? board.stop : usual("stop");
    if (stopping != null) {
      long success = facts.section.number("success").orElse(0);
      attach(
          stopping,
          new Port(() -> 0, value -> machine.exit(value == success ? 0 : (int) value & 0xFF)));
    }
    attachUsualDevices();
    machine.reset();
    // A reset vector is followed, unless the file itself says where to start.
    if (image.entry().isPresent() || machine.pc() == 0) {
      machine.jump(image.start());
    }
    board.timers.forEach(this::startTimer);
  }

  private void mapMemory(Board board) {
    for (Board.Range range : board.ram) {
      Space space = spaceOf(range.first(), range.last());
      space.unmap(0, space.lastAddress());
      space.focus(range.first().address(), range.last());
    }
    for (Board.Range range : board.ram) {
      spaceOf(range.first(), range.last()).ram(range.first().address(), range.last());
    }
    for (Board.Range range : board.rom) {
      Location first = range.first();
      String name = first.space() == null ? machine.memory().memory().name() : first.space();
      spaceOf(new Location(name, first.address()), range.last()).rom(first.address(), range.last());
    }
    var code = (Space) machine.memory();
    for (Segment segment : image.segments()) {
      long cells = Loader.cells(segment, code.memory(), false);
      Loader.requireFit(segment.loadAddress(), cells, code);
      if (!code.allows(segment.loadAddress(), cells, false)) {
        throw EmulatorCode.BAD_IMAGE.refusal(
            "the program's %s cells at %#x are not all in ROM or RAM"
                .formatted(cells, segment.loadAddress()),
            "cover them with --rom or --ram");
      }
    }
  }

  private Space spaceOf(Location first, long last) {
    Space space = facts.space(first.space());
    if (Long.compareUnsigned(first.address(), last) > 0
        || Long.compareUnsigned(last, space.lastAddress()) > 0) {
      String place =
          first.address() == last
              ? "%#x".formatted(last)
              : "%#x to %#x".formatted(first.address(), last);
      throw EmulatorCode.BAD_HOST.refusal(
          "%s is not within %s, which goes from 0 to %#x"
              .formatted(place, space.memory().name(), space.lastAddress()),
          null);
    }
    return space;
  }

  /** A device of the section; it is left out where the program itself lies. */
  private @Nullable Location usual(String key) {
    Location location = facts.location(key);
    return location == null || isTaken(location) ? null : location;
  }

  private boolean isTaken(Location location) {
    Space space = facts.space(location.space());
    return space == machine.memory()
        && image.segments().stream()
            .anyMatch(
                it ->
                    Long.compareUnsigned(
                            location.address() - it.loadAddress(),
                            Loader.cells(it, space.memory(), true))
                        < 0);
  }

  /** A register at one address; a wider access that starts there reaches it too. */
  private void attach(Location location, Device device) {
    Space space = spaceOf(location, location.address());
    long mask = space.memory().ports() ? facts.section.number("port_mask").orElse(-1) : -1;
    // An address with bits outside the mask asks for full decoding.
    space.attach(
        location.address(),
        location.address(),
        (location.address() & ~mask) == 0 ? mask : -1,
        device);
  }

  private void attachUsualDevices() {
    List<Long> constants = facts.numbers("constant", 2, "pairs of an address and a value");
    for (int at = 0; at < constants.size(); at += 2) {
      var location = new Location(null, constants.get(at));
      long value = constants.get(at + 1);
      if (!isTaken(location)) {
        attach(location, new Port(() -> value, _ -> {}));
      }
    }
    OptionalLong report = machine.symbols().address(facts.section.text("report", ""));
    if (report.isPresent()) {
      attach(new Location(null, report.getAsLong()), new Port(() -> 0, this::report));
    }
    Location clock = usual("clock");
    Location alarm = usual("alarm");
    if (clock != null && alarm != null) {
      var timer = new CompareTimer(machine, facts.targets("line").getFirst());
      timer.attach(spaceOf(clock, clock.address()), clock.address(), false);
      timer.attach(spaceOf(alarm, alarm.address()), alarm.address(), true);
    }
  }

  /** A test reports an odd value, whose upper bits are the number of the case that failed. */
  private void report(long value) {
    if ((value & 1) != 0) {
      machine.exit(Math.clamp(value >>> 1, 0, 255));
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
    Runner runner = machine.internals();
    runner.schedule(
        cycle,
        line,
        () -> {
          machine.set(line.name(), 1);
          if (timer.hold() > 0) {
            runner.schedule(cycle + timer.hold(), line, () -> machine.set(line.name(), 0));
          }
          tickAt(timer, line, cycle + timer.period());
        });
  }
}
