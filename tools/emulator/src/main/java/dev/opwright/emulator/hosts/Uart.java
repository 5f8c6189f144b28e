package dev.opwright.emulator.hosts;

import dev.opwright.emulator.Device;
import dev.opwright.emulator.Machine;

/** The registers of a 16550 that sends at once, and whose interrupt line leads nowhere. */
final class Uart implements Device {
  static final int REGISTERS = 8;

  private static final int DATA = 0;
  private static final int INTERRUPT_ENABLE = 1;
  private static final int FIFO_CONTROL = 2;
  private static final int LINE_CONTROL = 3;
  private static final int MODEM_CONTROL = 4;
  private static final int LINE_STATUS = 5;
  private static final int MODEM_STATUS = 6;
  private static final int SCRATCH = 7;

  private static final int DIVISOR_LATCH = 0x80;
  private static final int LOOPBACK = 0x10;
  private static final int TRANSMITTER_EMPTY = 0x60;
  private static final int MODEM_READY = 0xB0;
  private static final int ON_RECEIVED = 1;
  private static final int ON_EMPTY = 2;

  /** Drivers read the status for each byte that they send, and a look at the input is slow. */
  private static final long CYCLES_BETWEEN_LOOKS = 50_000;

  private final Machine machine;
  private final Console console;
  private final long base;
  private final int[] divisor = {0x0C, 0};
  private int enabled;
  private int lineControl;
  private int modemControl = 0x08;
  private int scratch;
  private boolean fifo;
  private boolean emptyPending;
  private boolean configured;
  private boolean ready;
  private long nextLook;

  Uart(Machine machine, Console console, long base) {
    this.machine = machine;
    this.console = console;
    this.base = base;
  }

  private boolean hasData() {
    if (!ready && machine.cycles() >= nextLook) {
      ready = console.hasInput();
      nextLook = ready ? 0 : machine.cycles() + CYCLES_BETWEEN_LOOKS;
    }
    return ready;
  }

  private boolean isDivisor(int register) {
    return register < divisor.length && (lineControl & DIVISOR_LATCH) != 0;
  }

  @Override
  public long read(long address, int cells) {
    int register = (int) (address - base);
    if (isDivisor(register)) {
      return divisor[register];
    }
    return switch (register) {
      case DATA -> receive();
      case INTERRUPT_ENABLE -> enabled;
      case FIFO_CONTROL -> (fifo ? 0xC0 : 0) | interruptCause();
      case LINE_CONTROL -> lineControl;
      case MODEM_CONTROL -> modemControl;
      case LINE_STATUS -> TRANSMITTER_EMPTY | (hasData() ? 1 : 0);
      case MODEM_STATUS -> MODEM_READY;
      default -> scratch;
    };
  }

  /** Until a driver configures it, it is a plain console, whose reads wait. */
  private int receive() {
    int value = !configured || hasData() ? console.read() : 0;
    ready = false;
    return value;
  }

  private int interruptCause() {
    if ((enabled & ON_RECEIVED) != 0 && hasData()) {
      return 4;
    } else if ((enabled & ON_EMPTY) != 0 && emptyPending) {
      emptyPending = false;
      return 2;
    }
    return 1;
  }

  @Override
  public void write(long address, int cells, long written) {
    int register = (int) (address - base);
    int value = (int) written & 0xFF;
    configured |= register != DATA;
    if (isDivisor(register)) {
      divisor[register] = value;
      return;
    }
    switch (register) {
      case DATA -> {
        console.write(value);
        emptyPending = true;
      }
      case INTERRUPT_ENABLE -> {
        emptyPending |= (value & ~enabled & ON_EMPTY) != 0;
        enabled = value & 0x0F;
      }
      case FIFO_CONTROL -> {
        emptyPending |= (value & 4) != 0 || fifo != ((value & 1) != 0);
        fifo = (value & 1) != 0;
      }
      case LINE_CONTROL -> lineControl = value;
      case MODEM_CONTROL -> {
        if ((value & LOOPBACK) != 0) {
          throw Unsupported.feature("the UART's loopback mode", null);
        }
        modemControl = value & 0x1F;
      }
      case SCRATCH -> scratch = value;
      default -> {} // The two status registers are read-only.
    }
  }
}
