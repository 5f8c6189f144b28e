import dev.opwright.emulator.AddressSpace;
import dev.opwright.emulator.Device;
import dev.opwright.emulator.Machine;
import dev.opwright.readers.Descriptions;
import java.util.HexFormat;

/**
 * A small Z80 computer: ROM, RAM, a screen in memory, a keyboard at a port, and an interrupt for
 * each frame. After a first {@code ./opwright}, run it with
 *
 * <pre>java -cp target/launcher/opwright.jar examples/emulator/Computer.java</pre>
 */
public class Computer {
  static final int SCREEN = 0x4000;
  static final int COLUMNS = 8;
  static final int CYCLES_PER_FRAME = 70_000;

  // ld sp,0; ld hl,SCREEN; im 1; wait: ei; halt; jr wait
  static final byte[] START = HexFormat.of().parseHex("310000210040ed56fb7618fc");

  // in a,(0xFE); ld (hl),a; inc hl; ret
  static final byte[] EACH_FRAME = HexFormat.of().parseHex("dbfe7723c9");

  public static void main(String[] arguments) {
    var machine = new Machine(Descriptions.load("z80"));
    AddressSpace memory = machine.memory();
    memory.writeBytes(0, START);
    memory.writeBytes(0x38, EACH_FRAME);
    memory.rom(0, 0x3FFF);
    var screen = new Screen();
    memory.attach(SCREEN, SCREEN + COLUMNS - 1, screen);
    machine.memory("io").attach(0xFE, 0xFE, 0xFF, new Keyboard("Opwright"));
    machine.onInterrupt(_ -> machine.set("irq", 0));
    machine.reset();

    for (int frame = 0; frame < COLUMNS; frame++) {
      machine.set("irq", 1);
      machine.runCycles(CYCLES_PER_FRAME);
      System.out.println("|" + new String(screen.cells) + "|");
    }
    System.out.printf("hl = %04x%n", machine.get("hl"));
  }

  static final class Screen implements Device {
    final char[] cells = " ".repeat(COLUMNS).toCharArray();

    @Override
    public long read(long address, int count) {
      return cells[(int) address - SCREEN];
    }

    @Override
    public void write(long address, int count, long value) {
      cells[(int) address - SCREEN] = (char) value;
    }
  }

  static final class Keyboard implements Device {
    private final String typed;
    private int next;

    Keyboard(String typed) {
      this.typed = typed;
    }

    @Override
    public long read(long address, int count) {
      return next < typed.length() ? typed.charAt(next++) : 0;
    }

    @Override
    public void write(long address, int count, long value) {}
  }
}
