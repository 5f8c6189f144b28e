package dev.opwright.backend.platform;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.ReturnStack;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.lower.ProgramContext;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.il.InlineAssembly;
import dev.opwright.il.Linkage;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.model.Section;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A board with a console and a way to stop, by the facts of {@code host bare}. */
public final class BarePlatform implements Platform {
  private static final List<String> DEVICES =
      List.of("console", "stop", "clock", "alarm", "software");

  /** How much of a large address space is taken to be memory, in cells. */
  private static final long USUAL_MEMORY = 1L << 27;

  /** Keeps data away from the null pointer, and from a device at the start of RAM. */
  private static final int CLEARANCE = 16;

  /** By the runtime's name for it, the key of {@code abi} that may give a routine as assembly. */
  private static final Map<String, String> ROUTINES =
      Map.of(
          "reset", "start_code", "console", "put_code", "input", "get_code", "stop", "stop_code");

  private static final String COMPILED = "compiled_";

  private record Device(Memory memory, long address) {}

  /** From {@code start} up to, and without, {@code end}. */
  private record Extent(long start, long end) {
    boolean holds(long address) {
      return start <= address && address < end;
    }
  }

  private final Selector selector;
  private final Target target;
  private final Section section;
  private final Section abi;
  private final BoardMap board;
  private final Extent variables;

  BarePlatform(Selector selector, BoardMap board) {
    this.board = board;
    this.selector = selector;
    this.target = selector.target();
    this.section = target.description().section("host bare");
    this.abi = target.description().section("abi");
    this.variables = variables();
  }

  private Memory memoryOf(BoardMap.Location location) {
    return target.description().state().memories().stream()
        .filter(it -> it.name().equals(location.space()))
        .findFirst()
        .orElse(target.data());
  }

  /** Whether a device is one that only compiled programs get. */
  private boolean isCompiledOnly(String key) {
    return section.facts(key).isEmpty() && !section.facts(COMPILED + key).isEmpty();
  }

  private @Nullable Device device(String key) {
    if ((key.equals("console") ? board.console() : key.equals("stop") ? board.stop() : null)
        instanceof BoardMap.Location given) {
      return new Device(memoryOf(given), given.address());
    }
    return described(isCompiledOnly(key) ? COMPILED + key : key);
  }

  private @Nullable Device described(String key) {
    if (section.number(key).isPresent()) {
      return new Device(target.data(), section.number(key).getAsLong());
    }
    return !section.places(key).isEmpty()
            && section.places(key).getFirst().meaning().reading().body().getFirst()
                instanceof Stmt.Load(_, Memory memory, Expr.Const at)
        ? new Device(memory, at.value())
        : null;
  }

  @Override
  public List<String> lacks() {
    var lacks = new ArrayList<String>();
    for (String key : List.of("console", "stop")) {
      if (routine(ProgramContext.RUNTIME + key) != null) {
        continue;
      } else if (device(key) == null) {
        lacks.add(
            "`host bare` has no `"
                + key
                + "`, as in `host bare { console: 0xFF00; stop: 0xFF02 }`");
      } else if (accessBits(key, Op.STORE) == 0) {
        lacks.add("no way to write to the `" + key + "` of `host bare`");
      }
    }
    if (target.abi().cells() instanceof Abi.Cells cells && cells.near() > 0) {
      long start = cells.address();
      long end = start + (long) cells.near() * target.abi().bytes() / target.data().cellBytes();
      List<Extent> ram = extents(board.ram(), target.data());
      // Regions and scripts name only the RAM that they place sections in.
      if (extents(board.rom(), target.data()).stream()
              .anyMatch(it -> it.start < end && start < it.end)
          || board.origin().isEmpty()
              && !ram.isEmpty()
              && ram.stream().noneMatch(it -> it.start <= start && end <= it.end)) {
        lacks.add(
            "its cells need RAM from %#x to %#x; `abi { cells: ADDRESS, COUNT }` moves them"
                .formatted(start, end - 1));
      }
    }
    return lacks;
  }

  /** The narrowest access that reaches a device and holds its codes, or 0. */
  private int accessBits(String key, Op op) {
    int needed =
        !key.equals("stop") ? 8 : code("failure") != 0 ? 32 : Bits.length(code("success") | 0xFF);
    for (int bits = Integer.highestOneBit(2 * needed - 1); bits <= target.bits(); bits *= 2) {
      if (selector.covers(access(key, op, bits, Node.register(Abi.LIMIT)))) {
        return bits;
      }
    }
    return 0;
  }

  private long code(String key) {
    return section.number(key).orElse(0);
  }

  private Node access(String key, Op op, int bits, Node stored) {
    Device device = Objects.requireNonNull(device(key));
    Node address =
        Node.constant(
            Bits.extend(device.address, target.addressWords(device.memory) * target.bits()));
    int size = device.memory == target.data() ? bits : Node.inSpace(bits, device.memory.index());
    return op == Op.STORE ? Node.store(size, address, stored) : Node.sized(op, size, address);
  }

  /** The board's own address, that of {@code abi}, or else the one that a reset jumps to. */
  @Override
  public long origin() {
    long start = firstMapped();
    boolean startsInRom =
        !extents(board.rom(), target.description().code()).isEmpty()
            && target.description().section("vectors").number("address").isPresent();
    if (target.description().events().hooks().get("reset") instanceof Behaviour reset) {
      for (Stmt stmt : reset.body()) {
        start =
            stmt instanceof Stmt.Jump(Expr to, _)
                ? to instanceof Expr.Const known
                    ? known.value()
                    : startsInRom
                        ? extents(board.rom(), target.description().code()).getLast().start
                        : Math.max(start, target.sharesMemory() ? pastReserved() : 0)
                : start;
      }
    }
    return board.origin().orElse(abi.number("origin").orElse(start));
  }

  /** The first address above the cells and the return addresses that lie low in the data memory. */
  private long pastReserved() {
    long end =
        target.abi().cells() instanceof Abi.Cells cells && cells.near() > 0
            ? cells.address()
                + (long) cells.near() * target.abi().bytes() / target.data().cellBytes()
            : 0;
    if (target.separateStack() instanceof ReturnStack stack
        && stack.memory() == target.data()
        && stack.depth() != ReturnStack.ANY) {
      long last = stack.cells(stack.atReset(), Math.min(stack.depth(), 1 << 12)).max().orElse(0);
      end = last < 1L << target.data().addressBits() - 1 ? Math.max(end, last + 1) : end;
    }
    return end;
  }

  /**
   * The first address from which return addresses lie high in the data memory, or code must not.
   */
  private long firstReserved(long top) {
    long first =
        target.rules().oddAddresses().stream()
            .filter(it -> it > top / 2 && target.sharesMemory())
            .findFirst()
            .orElse(top);
    if (target.separateStack() instanceof ReturnStack stack && stack.memory() == target.data()) {
      long least =
          stack
              .cells(stack.atReset(), Math.min(stack.depth(), ReturnStack.KEPT_FREE))
              .min()
              .orElse(top);
      first = least > top / 2 ? Math.min(first, least) : first;
    }
    return first;
  }

  @Override
  public long callsHeldBy(ReturnStack stack) {
    if (stack.memory() != target.data()) {
      return stack.depth();
    }
    // A stack with a page of its own is kept clear by the map; any other may start anywhere.
    LongPredicate isTaken =
        cell -> isDevice(cell) || stack.depth() == ReturnStack.ANY && !isSpareRam(cell);
    long most = Math.min(stack.depth(), ReturnStack.KEPT_FREE);
    return stack.cells(stack.atReset(), most).takeWhile(isTaken.negate()).count()
        / stack.addresses().size();
  }

  private boolean isDevice(long cell) {
    return DEVICES.stream()
        .anyMatch(
            key ->
                device(key) instanceof Device device
                    && device.memory == target.data()
                    && cell >= device.address
                    && cell - device.address
                        < (key.equals("clock") || key.equals("alarm") ? 8 : 1));
  }

  /** Whether a cell of the data memory can be written, and no part of the program lies there. */
  private boolean isSpareRam(long cell) {
    List<Extent> ram = extents(board.ram(), target.data());
    long table = target.description().section("vectors").number("address").orElse(Long.MAX_VALUE);
    return cell >= limit()
        && !(target.sharesMemory() && (cell >= origin() && cell < codeLimit() || cell >= table))
        && cell < abi.number("ram_end").orElse(Long.MAX_VALUE)
        && (ram.isEmpty() || ram.stream().anyMatch(it -> it.holds(cell)))
        && extents(board.rom(), target.data()).stream().noneMatch(it -> it.holds(cell));
  }

  @Override
  public long codeStart() {
    long origin = origin();
    return target.sharesMemory()
            && target.abi().cells() instanceof Abi.Cells cells
            && (cells.near() > 0 || target.separateStack() != null)
        ? Math.max(origin, pastReserved())
        : origin;
  }

  @Override
  public @Nullable InlineAssembly routine(String name) {
    String key =
        name.startsWith(ProgramContext.RUNTIME)
            ? ROUTINES.get(name.substring(ProgramContext.RUNTIME.length()))
            : null;
    boolean isMoved =
        key != null
            && (key.equals("stop_code")
                    ? board.stop()
                    : key.equals("start_code") ? null : board.console())
                != null;
    return key == null || isMoved || !(abi.entries().get(key) instanceof Section.Entry entry)
        ? null
        : new InlineAssembly(
            name,
            Linkage.LOCAL,
            String.join("\n", abi.texts(key)).replace("%", "%%"),
            List.of(),
            List.of(),
            List.of(),
            entry.span());
  }

  /** 0, unless the map leaves that out. It is then the start of the ROM, or else of the RAM. */
  private long firstMapped() {
    Memory code = target.description().code();
    List<Extent> ram = extents(board.ram(), code);
    List<Extent> mapped = Stream.concat(extents(board.rom(), code).stream(), ram.stream()).toList();
    return ram.isEmpty() || mapped.stream().anyMatch(it -> it.holds(0))
        ? 0
        : mapped.getFirst().start;
  }

  private List<Extent> extents(List<BoardMap.Range> ranges, Memory memory) {
    var joined = new ArrayList<Extent>();
    for (BoardMap.Range range :
        ranges.stream()
            .filter(it -> memoryOf(it.first()).equals(memory))
            .sorted(Comparator.comparingLong(it -> it.first().address()))
            .toList()) {
      var extent = new Extent(range.first().address(), range.last() + 1);
      Extent before =
          !joined.isEmpty() && joined.getLast().end >= extent.start ? joined.removeLast() : extent;
      joined.add(new Extent(before.start, Math.max(before.end, extent.end)));
    }
    return joined;
  }

  /** The RAM of data, heap and stack: that below {@code stack_top}, or else the largest stretch. */
  private Extent variables() {
    long origin =
        target.sharesMemory()
            ? origin()
            : Math.max(
                pastReserved(),
                target.description().section("assembly").number("data_origin").orElse(0));
    long top =
        firstReserved(
            1L
                << Math.min(
                    62,
                    Math.min(
                        target.data().addressBits(), target.pointerBits() - target.cellShift())));
    List<Extent> free = extents(board.ram(), target.data());
    List<Extent> rom = extents(board.rom(), target.data());
    OptionalLong stackTop =
        board.origin().isPresent() ? OptionalLong.empty() : abi.number("stack_top");
    if (free.isEmpty() && rom.isEmpty()) {
      long end = abi.number("ram_end").orElse(top);
      return new Extent(origin, stackTop.orElse(belowDevices(new Extent(origin, end)).end));
    }
    free =
        free.isEmpty()
            ? List.of(
                new Extent(0, Math.min(abi.number("ram_end").orElse(top), origin + USUAL_MEMORY)))
            : free;
    for (Extent hole : rom) {
      free =
          free.stream()
              .flatMap(
                  it ->
                      Stream.of(
                          new Extent(it.start, Math.min(it.end, hole.start)),
                          new Extent(Math.max(it.start, hole.end), it.end)))
              .filter(it -> it.start < it.end)
              .toList();
    }
    return free.stream()
        .map(
            it ->
                belowDevices(
                    new Extent(
                        it.holds(origin) ? origin : Math.max(it.start, pastReserved()),
                        Math.min(it.end, top))))
        .filter(it -> stackTop.isEmpty() || it.holds(stackTop.getAsLong() - 1))
        .map(it -> new Extent(it.start, stackTop.orElse(it.end)))
        .max(Comparator.comparingLong(it -> it.end - it.start))
        .orElse(new Extent(0, 0));
  }

  private Extent belowDevices(Extent extent) {
    long end = Math.min(extent.end, extent.start + USUAL_MEMORY);
    for (String key : DEVICES) {
      if (device(key) instanceof Device device
          && device.memory == target.data()
          && device.address > extent.start) {
        end = Math.min(end, device.address);
      }
    }
    OptionalLong table = target.description().section("vectors").number("address");
    return new Extent(
        extent.start,
        target.sharesMemory() && table.orElse(0) > extent.start
            ? Math.min(end, table.getAsLong())
            : end);
  }

  @Override
  public long limit() {
    return variables.end;
  }

  @Override
  public long codeLimit() {
    if (dataStart().isEmpty()) {
      return limit();
    }
    Memory code = target.description().code();
    long origin = origin();
    long limit = Math.min(origin + (1L << 30), 1L << Math.min(62, code.addressBits()));
    if (!extents(board.ram(), code).isEmpty()) {
      List<BoardMap.Range> mapped =
          Stream.concat(board.rom().stream(), board.ram().stream()).toList();
      limit =
          extents(mapped, code).stream()
              .filter(it -> it.holds(origin))
              .mapToLong(Extent::end)
              .findFirst()
              .orElse(origin);
    }
    return !target.sharesMemory()
        ? limit
        : belowDevices(
                new Extent(
                    origin, variables.start > origin ? Math.min(limit, variables.start) : limit))
            .end;
  }

  @Override
  public OptionalLong dataStart() {
    return target.sharesMemory() && variables.holds(origin())
        ? OptionalLong.empty()
        : OptionalLong.of((variables.start << target.cellShift()) + CLEARANCE);
  }

  @Override
  public OptionalLong stackTop() {
    long bytes = (limit() << target.cellShift()) - Math.max(1, target.stackBias());
    return OptionalLong.of((bytes & -target.abi().alignment()) >> target.cellShift());
  }

  @Override
  public List<String> library() {
    return List.of("board", "bare");
  }

  @Override
  public String mark() {
    return isCompiledOnly("console") || isCompiledOnly("stop")
        ? section.text("compiled_mark", "")
        : "";
  }

  /** A table apart from the code is left out unless the board has memory there. */
  @Override
  public @Nullable VectorTable vectors() {
    VectorTable table = VectorTable.of(target.description().section("vectors"));
    if (table == null || table.address().isEmpty()) {
      return table;
    }
    List<Extent> mapped =
        extents(
            Stream.concat(board.rom().stream(), board.ram().stream()).toList(),
            target.description().code());
    if (mapped.stream().anyMatch(it -> it.holds(table.address().getAsLong()))) {
      return table;
    }
    return board.origin().isPresent() || !board.ram().isEmpty()
        ? null
        : board.rom().isEmpty() ? table.fromZero() : table;
  }

  @Override
  public Map<String, String> facts() {
    int inputBits =
        routine(ProgramContext.RUNTIME + "input") != null
            ? 16
            : device("console") == null || routine(ProgramContext.RUNTIME + "console") != null
                ? 0
                : accessBits("console", Op.LOAD);
    return Map.of(
        "start",
        "start",
        "arguments",
        "",
        "success",
        Long.toString(code("success")),
        "failure",
        Long.toString(code("failure")),
        "has_input",
        inputBits == 0 ? "0" : "1",
        "input_end",
        Long.toString(Bits.mask(Math.min(inputBits, 16))));
  }

  @Override
  public ProgramContext.@Nullable Intrinsic intrinsic(String name) {
    if (routine(name) != null) {
      return null;
    } else if (name.equals(ProgramContext.RUNTIME + "input")) {
      int bits =
          routine(ProgramContext.RUNTIME + "console") != null ? 0 : accessBits("console", Op.LOAD);
      return new ProgramContext.Intrinsic.Input(
          bits == 0 ? Node.constant(0) : access("console", Op.LOAD, bits, Node.constant(0)));
    }
    for (String key : List.of("console", "stop")) {
      if (name.equals(ProgramContext.RUNTIME + key)) {
        return new ProgramContext.Intrinsic.Output(
            value -> access(key, Op.STORE, accessBits(key, Op.STORE), value));
      }
    }
    return null;
  }
}
