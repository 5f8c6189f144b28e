package dev.opwright.emulator.hosts;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Source;
import dev.opwright.emulator.Device;
import dev.opwright.emulator.EmulatorCode;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.hosts.Board.Location;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.emulator.memory.Fault;
import dev.opwright.emulator.memory.Space;
import dev.opwright.images.Image;
import dev.opwright.images.Segment;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.model.Section.Fact;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/** Attaches the devices of a bare board: those of its options, and those of its section. */
final class BoardDevices {
  /**
   * The cells past a program that are its heap and stack. They are near enough to share its window.
   */
  private static final long HEAP_AND_STACK = 32 << 20;

  private static final long FINISHER_RESET = 0x7777;

  private final Machine machine;
  private final HostFacts facts;
  private final Console console;
  private final Image image;
  private final Board board;
  private final Map<Board.Range, List<BankWindow>> windowsByPort = new HashMap<>();
  private boolean warnedOfStop;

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

  private record Absent(String name, long base) implements Device {
    @Override
    public long read(long address, int cells) {
      throw fault();
    }

    @Override
    public void write(long address, int cells, long value) {
      throw fault();
    }

    private Fault fault() {
      return Unsupported.feature(
          "the %s at %#x".formatted(name, base), "if it is memory, name it with --ram");
    }
  }

  BoardDevices(Machine machine, HostFacts facts, Console console, Image image, Board board) {
    this.machine = machine;
    this.facts = facts;
    this.console = console;
    this.image = image;
    this.board = board;
  }

  /** The options' devices come last, so they cover the section's. */
  void attachAll() {
    Location input = board.console != null ? board.console : facts.location("console");
    Location end = board.stop != null ? board.stop : facts.location("stop");
    // An option may cover the section's other device, but two of one rank would hide each other.
    if (input != null && input.equals(end) && (board.console == null) == (board.stop == null)) {
      throw EmulatorCode.BAD_HOST.refusal(
          "the console and `stop` are both at %#x".formatted(input.address()), "move one of them");
    }
    attachAbsent();
    for (List<Fact> pair : facts.groups("constant", 2, "pairs of an address and a value")) {
      long value = facts.number("constant", pair.getLast());
      attachOwn(
          "constant",
          facts.location("constant", pair.getFirst()),
          1,
          new Port(() -> value, _ -> {}));
    }
    attachTimer();
    attachSoftwareInterrupt();
    attachReport();
    attachConsole();
    attachForCompiled();
    if (facts.location("console_ready") instanceof Location at) {
      attachOwn("console_ready", at, 1, new Port(() -> console.hasInput() ? 1 : 0, _ -> {}));
    }
    long success = facts.section.number("success").orElse(0);
    var stop = new Port(() -> 0, value -> machine.exit(value == success ? 0 : (int) value & 0xFF));
    if (board.stop != null && !board.stop.equals(facts.location("stop"))) {
      attach(board.stop, 1, stop);
    } else if (facts.location("stop") instanceof Location own) {
      Device device = facts.has("failure") ? new Port(() -> 0, this::finish) : stop;
      if (board.stop == null) {
        attachOwn("stop", own, 1, device);
      } else {
        attach(own, 1, device);
      }
    }
  }

  /**
   * Where a processor has no usual board, any address may be some program's memory. Only an image
   * with the compiler's mark gets these devices, which then lie over whatever is there.
   */
  private void attachForCompiled() {
    String mark = new String(Source.bytes(facts.section.text("compiled_mark", "")), ISO_8859_1);
    if (mark.isEmpty()
        || image.segments().stream()
            .noneMatch(it -> new String(it.bytes(), ISO_8859_1).contains(mark))) {
      return;
    }
    if (board.console == null
        && !facts.has("console")
        && facts.location("compiled_console") instanceof Location at) {
      attach(at, 1, new Port(console::read, console::write));
    }
    if (board.stop == null
        && !facts.has("stop")
        && facts.location("compiled_stop") instanceof Location at) {
      attach(at, 1, new Port(() -> 0, value -> machine.exit((int) value & 0xFF)));
    }
  }

  void attachBanks(Board.Banks banks, List<Segment> parts) {
    Location start = banks.window().first();
    Space space =
        facts.spaceOf(
            new Location(
                start.space() == null ? machine.memory().memory().name() : start.space(),
                start.address()),
            banks.window().last());
    var window = new BankWindow(banks, space, space == machine.memory() ? parts : List.of());
    window.startWith(
        image.segments().stream()
            .filter(
                it ->
                    it.address() <= banks.window().last()
                        && it.address() + space.cells(it, true) > start.address())
            .flatMapToInt(it -> it.bank().stream())
            .findFirst()
            .orElse(0));
    Location select = banks.select().first();
    Space selecting = facts.spaceOf(select, banks.select().last());
    if (selecting.memory().ports()) {
      // Several windows may share a port, as fields of one register.
      List<BankWindow> sharing =
          windowsByPort.computeIfAbsent(banks.select(), _ -> new ArrayList<>());
      sharing.add(window);
      attach(
          select,
          banks.select().last() - select.address() + 1,
          new Port(
              () -> sharing.stream().mapToLong(it -> it.read(0, 1)).reduce(0, (a, b) -> a | b),
              value -> sharing.forEach(it -> it.write(0, 1, value))));
    } else {
      // A mapper listens to writes into ROM, which must stay readable.
      selecting.snoop(select.address(), banks.select().last(), value -> window.write(0, 1, value));
    }
  }

  /** These are there before the reset, which may look for a vector table or set up a stack. */
  void attachLayout() {
    if (facts.location("stack_top") instanceof Location at) {
      long top =
          board.ram.stream()
              .map(it -> it.last() + 1)
              .max(Long::compareUnsigned)
              .orElseGet(
                  () ->
                      image.segments().stream()
                              .map(it -> it.address() + ((Space) machine.memory()).cells(it, true))
                              .max(Long::compareUnsigned)
                              .orElse(0L)
                          + HEAP_AND_STACK);
      attachOwn("stack_top", at, 1, new Port(() -> top, _ -> {}));
    }
    if (facts.location("image_start") instanceof Location at) {
      long start =
          image.segments().stream()
              .filter(it -> it.size() > 0)
              .map(Segment::loadAddress)
              .min(Long::compareUnsigned)
              .orElse(0L);
      attachOwn("image_start", at, 1, new Port(() -> start, _ -> {}));
    }
  }

  private void attachConsole() {
    var plain = new Port(console::read, console::write);
    Location own = facts.location("console");
    if (own != null && (board.console == null || board.console.equals(own))) {
      boolean uart = facts.has("uart");
      int cells = uart ? Uart.REGISTERS : 1;
      if (board.console == null && !hasRoom("console", own, cells)) {
        return;
      }
      attach(own, cells, uart ? new Uart(machine, console, own.address()) : plain);
    } else if (board.console != null) {
      attach(board.console, 1, plain);
    }
  }

  /** QEMU's test finisher, which passes over a value that is no command. */
  private void finish(long value) {
    long command = value & 0xFFFF;
    if (command == facts.number("success")) {
      machine.exit(0);
    } else if (command == facts.number("failure")) {
      machine.exit((int) (value >>> 16) & 0xFF);
    } else if (command == FINISHER_RESET) {
      throw Unsupported.feature("a reset through `stop`", null);
    } else if (value > 0 && value <= 0xFF) {
      machine.exit((int) value);
    } else if (!warnedOfStop) {
      warnedOfStop = true;
      String help =
          "store %#x for success, or STATUS << 16 | %#x"
              .formatted(facts.number("success"), facts.number("failure"));
      console
          .warnings()
          .accept(
              Diagnostic.ofBuild(
                      EmulatorCode.IGNORED_STOP,
                      "the board's `stop` passes over the value %#x, so the program runs on"
                          .formatted(value))
                  .withHelp(help));
    }
  }

  private void attachTimer() {
    if (!facts.has("clock") && !facts.has("alarm")) {
      return;
    }
    Location clock = facts.requiredLocation("clock");
    Location alarm = facts.requiredLocation("alarm");
    var timer =
        new CompareTimer(
            machine,
            facts.targets("line").getFirst(),
            facts.has("count") ? facts.targets("count").getFirst() : null,
            facts.section.number("first_alarm").orElse(-1));
    WideRegister count = timer.clockAt(memoryOf(clock), clock.address());
    attachOwn("clock", clock, count.size, count);
    attachOwn("alarm", alarm, count.size, timer.alarmAt(memoryOf(alarm), alarm.address()));
    timer.update();
  }

  private void attachSoftwareInterrupt() {
    if (facts.location("software") instanceof Location at) {
      Place line = facts.targets("software_line").getFirst();
      var register =
          new WideRegister(memoryOf(at), at.address(), 32) {
            @Override
            long get() {
              return Internals.of(machine).get(line);
            }

            @Override
            void set(long value, long written) {
              Internals.of(machine).set(line, value & 1);
            }
          };
      attachOwn("software", at, register.size, register);
    }
  }

  private void attachReport() {
    OptionalLong report = machine.symbols().address(facts.section.text("report", ""));
    if (report.isEmpty()) {
      return;
    }
    var at = new Location(null, report.getAsLong());
    if (!facts.has("reply")) {
      attach(at, 1, new Port(() -> 0, this::report));
      return;
    }
    Space space = facts.data();
    int cells = 64 / space.memory().cellBits();
    OptionalLong reply = machine.symbols().address(facts.section.text("reply", ""));
    // Some programs reserve only one word for it.
    boolean narrow =
        image.symbols().stream().anyMatch(it -> it.value() == at.address() + cells / 2);
    var htif =
        new Htif(
            machine,
            console,
            space.memory(),
            at.address(),
            narrow ? 32 : 64,
            value -> reply.ifPresent(address -> space.write(address, cells, value)));
    attach(at, htif.size, htif);
  }

  /** A test reports an odd value, whose upper bits are the number of the case that failed. */
  private void report(long value) {
    if ((value & 1) != 0) {
      machine.exit(Math.clamp(value >>> 1, 0, 255));
    }
  }

  /** Devices of the real board that this one lacks must not pass for RAM. */
  private void attachAbsent() {
    String expected = "triples of an address, a size and a name";
    for (List<Fact> triple : facts.groups("absent", 3, expected)) {
      Location at = facts.location("absent", triple.getFirst());
      long cells = facts.number("absent", triple.get(1));
      if (!(triple.getLast() instanceof Fact.Text(String name))) {
        throw facts.wrong("absent", expected);
      }

      if (!isCovered(at, cells)
          && board.ram.isEmpty()
          && board.rom.stream()
              .noneMatch(
                  it ->
                      overlap(
                          it.first().address(), it.last() - it.first().address() + 1, at, cells))) {
        attach(at, cells, new Absent(name, at.address()));
      }
    }
  }

  private Memory memoryOf(Location location) {
    return facts.space(location.space()).memory();
  }

  private void attachOwn(String key, Location location, int cells, Device device) {
    if (hasRoom(key, location, cells)) {
      attach(location, cells, device);
    }
  }

  /** A semihosted program can do without the devices that it covers, and any other is refused. */
  private boolean hasRoom(String key, Location location, int cells) {
    boolean covered = isCovered(location, cells);
    if (covered && !Semihosting.isUsedBy(image, machine.processor().description())) {
      boolean option = key.equals("console") || key.equals("stop");
      throw EmulatorCode.BAD_IMAGE.refusal(
          "the program covers the board's `%s` at %#x".formatted(key, location.address()),
          "link it elsewhere, or place the device with "
              + (option ? "--" + key + " ADDRESS" : "`host bare`"));
    }
    return !covered;
  }

  /** Whether the program lies there, as it is loaded or as it runs. */
  private boolean isCovered(Location at, long cells) {
    Space space = facts.space(at.space());
    for (Segment segment : space == machine.memory() ? image.segments() : List.<Segment>of()) {
      if (overlap(segment.loadAddress(), space.cells(segment, false), at, cells)
          || overlap(segment.address(), space.cells(segment, true), at, cells)) {
        return true;
      }
    }
    return false;
  }

  private static boolean overlap(long start, long length, Location at, long cells) {
    return length != 0
        && (Long.compareUnsigned(at.address() - start, length) < 0
            || Long.compareUnsigned(start - at.address(), cells) < 0);
  }

  /** A wider access that starts at a device of one cell reaches it too. */
  private void attach(Location location, long cells, Device device) {
    long last = location.address() + cells - 1;
    Space space = facts.spaceOf(location, last);
    long mask = space.memory().ports() ? facts.section.number("port_mask").orElse(-1) : -1;
    // An address with bits outside the mask asks for full decoding.
    boolean mirrored = cells == 1 && (location.address() & ~mask) == 0;
    machine
        .memory(space.memory().name())
        .attach(location.address(), last, mirrored ? mask : -1, device);
  }
}
