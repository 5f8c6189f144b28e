package dev.opwright.emulator.hosts;

import dev.opwright.emulator.Machine;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.state.Memory;
import java.util.function.LongConsumer;

/**
 * Spike's host interface. The guest writes a device, a command and a payload as 8, 8 and 48 bits.
 */
final class Htif extends WideRegister {
  private static final int PAYLOAD_BITS = 48;
  private static final long SYSTEM = 0x0000;
  private static final long PUT_CHARACTER = 0x0101;

  /** A request of which only a part is written is taken after so many cycles. */
  private static final long PATIENCE = 100;

  private final Machine machine;
  private final Console console;
  private final LongConsumer reply;
  private final long all;
  private long request;
  private long writtenBits;
  private long requests;

  Htif(Machine machine, Console console, Memory memory, long base, int bits, LongConsumer reply) {
    super(memory, base, bits);
    this.machine = machine;
    this.console = console;
    this.reply = reply;
    this.all = Type.mask(bits);
  }

  @Override
  long get() {
    return request;
  }

  @Override
  void set(long value, long written) {
    boolean first = writtenBits == 0;
    request = value;
    writtenBits = value == 0 ? 0 : writtenBits | written;
    if (value == 0) {
      requests++;
    } else if (writtenBits == all) {
      perform();
    } else if (first) {
      long number = requests;
      machine.schedule(
          machine.cycles() + PATIENCE,
          () -> {
            if (requests == number) {
              perform();
            }
          });
    }
  }

  private void perform() {
    long command = request >>> PAYLOAD_BITS;
    long payload = request & Type.mask(PAYLOAD_BITS);
    request = 0;
    writtenBits = 0;
    requests++;
    if (command == PUT_CHARACTER) {
      console.write(payload);
      reply.accept(command << PAYLOAD_BITS | 0x100 | payload & 0xFF);
    } else if (command == SYSTEM && (payload & 1) != 0) {
      machine.exit(Math.clamp(payload >>> 1, 0, 255));
    } else {
      throw Unsupported.feature(
          command == SYSTEM
              ? "HTIF's proxy for system calls"
              : "command %s of HTIF's device %s".formatted(command & 0xFF, command >>> 8),
          "the board's HTIF can print a character and end the run");
    }
  }
}
