package dev.opwright.emulator.debug;

import dev.opwright.diagnostics.Code;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.emulator.EmulatorCode;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.Outcome;
import dev.opwright.emulator.engine.MappedRegisters;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.emulator.memory.Fault;
import dev.opwright.emulator.memory.Space;
import dev.opwright.images.Cells;
import dev.opwright.isa.model.AddressMap;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lets one debugger control a machine through GDB's remote protocol, on the loopback interface. */
public final class GdbServer {
  /** The steps between two looks for an interrupt from the debugger. */
  private static final long SLICE = 10_000_000;

  private static final String FAILED = "E01";
  private static final String STOPPED = "T05";
  private static final String READ_TARGET = "qXfer:features:read:target.xml:";
  private static final HexFormat HEX = HexFormat.of();

  /** Runs the machine for at most so many steps. */
  public interface Stepper {
    /** Null if it has taken them all, and the run as a whole may go on. */
    @Nullable Outcome run(long steps);
  }

  private final Machine machine;
  private final Stepper stepper;
  private final AddressMap addresses;
  private final TargetDescription target;
  private final Map<String, Runnable> watches = new HashMap<>();
  private final Set<Long> breakpoints = new HashSet<>();
  private String watched = "";
  private @Nullable Outcome last;
  private boolean done;

  public GdbServer(Machine machine, Stepper stepper) {
    this.machine = machine;
    this.stepper = stepper;
    this.addresses = AddressMap.of(machine.processor().description());
    this.target = new TargetDescription(machine.processor());
  }

  /**
   * Waits for a debugger and serves it. With port 0 the system picks one.
   *
   * @param listening is given the port, once a debugger can connect
   * @return how the run has ended, or null if the debugger has left it to go on
   */
  public @Nullable Outcome serve(int port, IntConsumer listening) {
    try (Socket socket = accept(port, listening)) {
      socket.setTcpNoDelay(true);
      var packets =
          new Packets(new BufferedInputStream(socket.getInputStream()), socket.getOutputStream());
      while (!done) {
        String request = packets.receive();
        if (request == null || request.equals("k")) {
          return killed();
        }
        packets.send(answerOrFail(request, packets));
      }
      // Closing with its last acknowledgement unread would reset the connection under the debugger.
      socket.shutdownOutput();
      socket.getInputStream().read();
      return last;
    } catch (IOException e) {
      throw EmulatorCode.DEBUGGER.refusal(
          "cannot serve a debugger on port " + port + ": " + e.getMessage(), null);
    }
  }

  private static Socket accept(int port, IntConsumer listening) throws IOException {
    try (var server = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      listening.accept(server.getLocalPort());
      return server.accept();
    }
  }

  private Outcome killed() {
    return last != null && last.reason() == Outcome.Reason.FAULT
        ? last
        : new Outcome(Outcome.Reason.PAUSED, 0, machine.steps(), machine.cycles(), null);
  }

  private String answerOrFail(String request, Packets packets) throws IOException {
    try {
      return request.isEmpty() ? "" : answer(request, packets);
    } catch (IllegalArgumentException | IndexOutOfBoundsException | Fault _) {
      return FAILED;
    }
  }

  private String answer(String request, Packets packets) throws IOException {
    String[] parts = request.substring(1).split("[,:=;]", -1);
    return switch (request.charAt(0)) {
      case '?' -> STOPPED;
      case 'g' -> target.registers.stream().map(this::read).collect(Collectors.joining());
      case 'G' -> writeRegisters(parts[0]);
      // With a layout of its own, GDB asks for registers that are not there; `x` says so.
      case 'p' ->
          size(parts[0]) < target.registers.size()
              ? read(target.registers.get(size(parts[0])))
              : "xx";
      case 'P' -> write(target.registers.get(size(parts[0])), parts[1]);
      case 'm' -> readMemory(number(parts[0]), size(parts[1]));
      case 'M' -> writeMemory(number(parts[0]), HEX.parseHex(parts[2]));
      case 'Z', 'z' ->
          point(size(parts[0]), number(parts[1]), number(parts[2]), request.charAt(0) == 'Z');
      case 'c', 's' -> {
        if (!parts[0].isEmpty()) {
          machine.jump(number(parts[0]));
        }
        yield resume(request.charAt(0) == 's', packets);
      }
      case 'C', 'S' -> resumeWithSignal(request.charAt(0) == 'S', packets);
      case 'D' -> detach();
      case 'H', 'T' -> "OK";
      default -> query(request);
    };
  }

  private String query(String request) {
    if (request.startsWith("qSupported")) {
      return "PacketSize="
          + Integer.toHexString(Packets.MAX_SIZE)
          + (target.isSent() ? ";qXfer:features:read+" : "");
    } else if (request.startsWith(READ_TARGET)) {
      String[] range = request.substring(READ_TARGET.length()).split(",", -1);
      String rest = target.xml().substring(size(range[0]));
      return rest.length() > size(range[1]) ? "m" + rest.substring(0, size(range[1])) : "l" + rest;
    } else if (request.equals("qOffsets") && Internals.of(machine).bias() != 0) {
      return "Text=%1$x;Data=%1$x;Bss=%1$x".formatted(Internals.of(machine).bias());
    } else if (request.startsWith("vKill")) {
      done = true;
      last = killed();
      return "OK";
    }
    return request.startsWith("qAttached") ? "0" : "";
  }

  private static long number(String digits) {
    return Long.parseUnsignedLong(digits, 16);
  }

  private static int size(String digits) {
    return Math.clamp(number(digits), 0, Integer.MAX_VALUE);
  }

  /** From the highest byte first to the processor's order, or back. */
  private byte[] ordered(byte[] bytes) {
    byte[] result = new byte[bytes.length];
    for (int at = 0; at < bytes.length; at++) {
      result[at] = bytes[addresses.code().bigEndian() ? at : bytes.length - 1 - at];
    }
    return result;
  }

  private String read(TargetDescription.Entry register) {
    String digits = "00".repeat(register.bytes()) + machine.getWide(register.state()).toString(16);
    return HEX.formatHex(
        ordered(HEX.parseHex(digits, digits.length() - 2 * register.bytes(), digits.length())));
  }

  private String write(TargetDescription.Entry register, String digits) {
    // An unchanged counter must not cancel a delayed jump or a wait.
    if (!read(register).equalsIgnoreCase(digits)) {
      machine.setWide(
          register.state(),
          new BigInteger(1, ordered(HEX.parseHex(digits, 0, 2 * register.bytes()))));
    }
    return "OK";
  }

  private String writeRegisters(String digits) {
    int at = 0;
    for (TargetDescription.Entry register : target.registers) {
      write(register, digits.substring(at, at + 2 * register.bytes()));
      at += 2 * register.bytes();
    }
    return "OK";
  }

  /** The memory that one of GDB's addresses is in. */
  private Space spaceAt(long address) {
    return (Space) machine.memory(addresses.at(address).memory().name());
  }

  private long within(long address) {
    return address - addresses.at(address).address();
  }

  /** How many of so many cells pass a test before the first that does not. */
  private static int reachable(Space memory, long address, int cells, LongPredicate test) {
    int count = 0;
    while (count < cells
        && Long.compareUnsigned(address + count, memory.lastAddress()) <= 0
        && test.test(address + count)) {
      count++;
    }
    return count;
  }

  private String readMemory(long at, int bytes) {
    Space memory = spaceAt(at);
    long address = within(at);
    MappedRegisters registers = Internals.of(machine).registersIn(memory);
    int cells =
        reachable(
            memory,
            address,
            Math.ceilDiv(Math.min(bytes, Packets.MAX_SIZE / 2), memory.memory().cellBytes()),
            cell -> memory.isStorage(cell) || (registers != null && registers.at(cell) != null));
    byte[] read = memory.readBytes(address, cells);
    for (int cell = 0; registers != null && cell < cells; cell++) {
      if (registers.at(address + cell) != null) {
        cellsOf(memory)
            .put(read, cell * memory.memory().cellBytes(), registers.peek(address + cell));
      }
    }
    return cells == 0 ? FAILED : HEX.formatHex(read, 0, Math.min(bytes, read.length));
  }

  /** A device does not see the write, but does not refuse it either: `load` may cover one. */
  private String writeMemory(long at, byte[] bytes) {
    Space memory = spaceAt(at);
    long address = within(at);
    int cells = bytes.length / memory.memory().cellBytes();
    if (reachable(memory, address, cells, memory::isMapped) < cells) {
      return FAILED;
    }
    memory.writeBytes(address, bytes);
    if (Internals.of(machine).registersIn(memory) instanceof MappedRegisters registers) {
      for (int cell = 0; cell < cells; cell++) {
        if (registers.at(address + cell) != null) {
          registers.write(
              address + cell, 1, cellsOf(memory).get(bytes, cell * memory.memory().cellBytes()));
        }
      }
    }
    return "OK";
  }

  private static Cells cellsOf(Space memory) {
    return new Cells(memory.memory().cellBits(), memory.memory().order());
  }

  /** Types 0 and 1 are breakpoints; 2 watches writes, 3 reads and 4 both. */
  private String point(int type, long address, long length, boolean insert) {
    if (type > 4) {
      return "";
    } else if (type < 2 && insert) {
      breakpoints.add(address);
      machine.addBreakpoint(address);
    } else if (type < 2) {
      breakpoints.remove(address);
      machine.removeBreakpoint(address);
    } else {
      String key = type + "," + address + "," + length;
      Optional.ofNullable(watches.remove(key)).ifPresent(Runnable::run);
      Space memory = spaceAt(address);
      long first = within(address);
      if (insert) {
        String kind = List.of("watch:", "rwatch:", "awatch:").get(type - 2);
        long cells = Math.max(1, Math.ceilDiv(length, memory.memory().cellBytes()));
        var watch =
            new Space.Watch(
                first,
                first + cells - 1,
                type != 2,
                type != 3,
                hit -> {
                  watched = kind + Long.toHexString(hit + address - first) + ";";
                  Internals.of(machine).pauseBefore();
                });
        watches.put(key, () -> memory.unwatch(watch));
        memory.watch(watch);
      }
      Internals.of(machine).setUndoable(target.stopsBeforeAccess && !watches.isEmpty());
    }
    return "OK";
  }

  /** A guest has no signal handlers, so going on after a fault ends it. */
  private String resumeWithSignal(boolean oneStep, Packets packets) throws IOException {
    Diagnostic fault = last == null ? null : last.fault();
    if (fault == null) {
      return resume(oneStep, packets);
    }
    done = true;
    return "X" + signal(fault);
  }

  private static String signal(@Nullable Diagnostic fault) {
    Code code = fault == null ? EmulatorCode.UNHANDLED_TRAP : fault.code();
    return code == EmulatorCode.BAD_ACCESS
        ? "0b"
        : code == EmulatorCode.UNHANDLED_TRAP ? "05" : "04";
  }

  private String resume(boolean oneStep, Packets packets) throws IOException {
    watched = "";
    if (oneStep) {
      Internals.of(machine).passBreakpoint();
    }
    Outcome outcome = stepper.run(oneStep ? 1 : SLICE);
    while (outcome == null && !oneStep) {
      if (packets.interrupted()) {
        return "T02";
      }
      outcome = stepper.run(SLICE);
    }
    last = outcome;
    if (outcome == null) {
      return STOPPED;
    }
    return switch (outcome.reason()) {
      case BREAKPOINT, PAUSED -> STOPPED + watched;
      case FAULT -> "T" + signal(outcome.fault());
      case EXITED, WAITING, STEP_LIMIT, CYCLE_LIMIT -> {
        done = true;
        boolean limited =
            outcome.reason() != Outcome.Reason.EXITED && outcome.reason() != Outcome.Reason.WAITING;
        yield limited ? "X18" : "W" + HEX.toHexDigits((byte) outcome.status());
      }
    };
  }

  private String detach() {
    breakpoints.forEach(machine::removeBreakpoint);
    watches.values().forEach(Runnable::run);
    Internals.of(machine).setUndoable(false);
    last = null;
    done = true;
    return "OK";
  }
}
