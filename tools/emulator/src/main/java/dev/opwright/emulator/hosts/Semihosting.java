package dev.opwright.emulator.hosts;

import dev.opwright.emulator.AddressSpace;
import dev.opwright.emulator.EmulatorCode;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.engine.Controls;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.emulator.memory.Space;
import dev.opwright.images.Image;
import dev.opwright.images.Segment;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.model.Section;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;

/** ARM's semihosting calls, which RISC-V shares: a console, files, clocks and a way to exit. */
final class Semihosting implements BooleanSupplier {
  static final String SECTION = "semihosting";

  private static final int OPEN = 0x01;
  private static final int CLOSE = 0x02;
  private static final int WRITEC = 0x03;
  private static final int WRITE0 = 0x04;
  private static final int WRITE = 0x05;
  private static final int READ = 0x06;
  private static final int READC = 0x07;
  private static final int ISERROR = 0x08;
  private static final int ISTTY = 0x09;
  private static final int SEEK = 0x0A;
  private static final int FLEN = 0x0C;
  private static final int TMPNAM = 0x0D;
  private static final int REMOVE = 0x0E;
  private static final int RENAME = 0x0F;
  private static final int CLOCK = 0x10;
  private static final int TIME = 0x11;
  private static final int ERRNO = 0x13;
  private static final int GET_CMDLINE = 0x15;
  private static final int HEAPINFO = 0x16;
  private static final int EXIT = 0x18;
  private static final int EXIT_EXTENDED = 0x20;
  private static final int ELAPSED = 0x30;
  private static final int TICKFREQ = 0x31;

  private static final long APPLICATION_EXIT = 0x20026;
  private static final int MAX_TRANSFER = 1 << 24;

  /** The extended exit, and a standard error that is apart from the output. */
  private static final byte[] FEATURES = {'S', 'H', 'F', 'B', 3};

  /** The flags for C's modes r, r+, w, w+, a and a+. */
  private static final int[] MODES = {
    OpenFile.READ_ONLY,
    OpenFile.READ_WRITE,
    OpenFile.WRITE_ONLY | Descriptors.CREATE | Descriptors.TRUNCATE,
    OpenFile.READ_WRITE | Descriptors.CREATE | Descriptors.TRUNCATE,
    OpenFile.WRITE_ONLY | Descriptors.CREATE | OpenFile.APPEND,
    OpenFile.READ_WRITE | Descriptors.CREATE | OpenFile.APPEND
  };

  private final Machine machine;
  private final Controls controls;
  private final Section section;
  private final Space space;
  private final Descriptors files;
  private final List<String> words;
  private final Place parameter;
  private final int wordCells;
  private final long started = System.nanoTime();
  private int lastError;

  private Semihosting(Machine machine, Space space, Descriptors files, List<String> words) {
    this.machine = machine;
    this.controls = Internals.of(machine);
    this.section = machine.processor().description().section(SECTION);
    this.space = space;
    this.files = files;
    this.words = words;
    this.parameter = section.places("parameter").getFirst();
    this.wordCells = parameter.width() / Byte.SIZE;
  }

  /** Answers the calls, if the description says how they are made. */
  static void attach(Machine machine, Space space, Descriptors files, List<String> words) {
    Description description = machine.processor().description();
    Section section = description.section(SECTION);
    if (section.entries().isEmpty()) {
      return;
    } else if (!section
            .entries()
            .keySet()
            .containsAll(List.of("trap", "operation", "parameter", "result"))
        || space.memory().cellBits() != Byte.SIZE
        || section.places("parameter").getFirst().width() < Integer.SIZE) {
      throw EmulatorCode.BAD_HOST.refusal(
          "`section semihosting` of " + description.name() + " cannot be used",
          "it needs `trap`, `operation`, `result`, a `parameter` of at least 32 bits, and a memory"
              + " of bytes");
    }
    Internals.of(machine)
        .offerTrap(section.text("trap", ""), new Semihosting(machine, space, files, words));
  }

  /** Whether a program shows that it makes such calls, by a symbol or by the bytes around one. */
  static boolean isUsedBy(Image image, Description description) {
    Section section = description.section(SECTION);
    String symbol = section.text("symbol", "");
    if (!symbol.isEmpty() && image.symbols().stream().anyMatch(it -> it.name().equals(symbol))) {
      return true;
    }
    String before = latin1(bytes(section, "before"));
    String after = latin1(bytes(section, "after"));
    for (Segment segment : before.isEmpty() ? List.<Segment>of() : image.segments()) {
      String code = segment.permissions().execute() ? latin1(segment.bytes()) : "";
      for (int at = code.indexOf(before); at >= 0; at = code.indexOf(before, at + 1)) {
        int from = at + before.length();
        if (code.indexOf(after, from, Math.min(code.length(), from + Long.BYTES + after.length()))
            >= 0) {
          return true;
        }
      }
    }
    return false;
  }

  private static String latin1(byte[] bytes) {
    return new String(bytes, StandardCharsets.ISO_8859_1);
  }

  private static byte[] bytes(Section section, String key) {
    List<Section.Fact> facts = section.facts(key);
    byte[] bytes = new byte[facts.size()];
    for (int at = 0; at < bytes.length; at++) {
      bytes[at] = (byte) ((Section.Fact.Number) facts.get(at)).value();
    }
    return bytes;
  }

  /** Takes the trap if it is a call. */
  @Override
  public boolean getAsBoolean() {
    byte[] before = bytes(section, "before");
    byte[] after = bytes(section, "after");
    Instruction trap = machine.instructionAt(machine.pc());
    AddressSpace code = machine.memory();
    if (trap == null
        || !Arrays.equals(before, code.readBytes(machine.pc() - before.length, before.length))
        || !Arrays.equals(
            after, code.readBytes(machine.pc() + trap.form().cells(), after.length))) {
      return false;
    }
    long result;
    int operation = (int) controls.get(section.places("operation").getFirst());
    try {
      result = perform(operation, controls.get(parameter));
    } catch (Errno | IOException e) {
      lastError = Errno.causeOf(e);
      // These two give the count of bytes that are left over.
      result = operation == READ || operation == WRITE ? field(2) : -1;
    }
    controls.set(section.places("result").getFirst(), result);
    return true;
  }

  private long perform(int operation, long argument) throws IOException, Errno {
    switch (operation) {
      case WRITEC -> files.console.write(space.read(argument, 1));
      case WRITE0 -> {
        for (long at = argument; read(at, 1)[0] != 0; at++) {
          files.console.write(space.read(at, 1));
        }
      }
      case CLOSE -> files.close((int) field(0));
      case SEEK -> file().seek(field(1), OpenFile.SEEK_SET);
      case REMOVE -> files.changing(name(0)).delete(name(0), false);
      case RENAME -> files.rename(name(0), name(2), 0);
      case TMPNAM -> putText("tmp" + (field(1) & 0xFF), field(0), field(2));
      case GET_CMDLINE ->
          space.write(
              argument + wordCells,
              wordCells,
              putText(String.join(" ", words), field(0), field(1)));
      // Zeros leave the choice to the program, but newlib for ARM then takes 0 for its stack.
      case HEAPINFO -> {
        write(field(0), new byte[4 * wordCells]);
        for (Place stack : section.places("stack")) {
          space.write(field(0) + 2L * wordCells, wordCells, controls.get(stack) & -Long.BYTES);
        }
      }
      case ELAPSED -> {
        long ticks = System.nanoTime() - started;
        space.write(argument, wordCells, ticks);
        if (wordCells < Long.BYTES) {
          space.write(argument + wordCells, wordCells, ticks >>> 32);
        }
      }
      case EXIT, EXIT_EXTENDED -> {
        boolean hasBlock = operation == EXIT_EXTENDED || wordCells == Long.BYTES;
        long reason = hasBlock ? field(0) : argument;
        machine.exit(reason != APPLICATION_EXIT ? 1 : hasBlock ? (int) field(1) & 0xFF : 0);
        files.closeAll();
      }
      default -> {
        return query(operation);
      }
    }
    return 0;
  }

  private long query(int operation) throws IOException, Errno {
    return switch (operation) {
      case OPEN -> open();
      case WRITE -> {
        file().require(false);
        file().write(read(field(1), field(2)));
        yield 0;
      }
      case READ -> {
        file().require(true);
        byte[] buffer = new byte[(int) Math.min(field(2) & Long.MAX_VALUE, MAX_TRANSFER)];
        int count = file().read(buffer);
        write(field(1), Arrays.copyOf(buffer, count));
        yield field(2) - count;
      }
      case READC -> files.console.read();
      case ISERROR -> Type.signExtend(field(0), parameter.width()) < 0 ? 1 : 0;
      case ISTTY -> file() instanceof OpenFile.Standard ? 1 : 0;
      case FLEN -> file().status().number("size");
      case CLOCK -> (System.nanoTime() - started) / 10_000_000;
      case TIME -> Instant.now().getEpochSecond();
      case ERRNO -> lastError;
      case TICKFREQ -> 1_000_000_000;
      default ->
          throw Unsupported.feature("the semihosting operation %#x".formatted(operation), null);
    };
  }

  private long open() throws IOException, Errno {
    String text = GrantedFolder.decode(read(field(0), field(2)));
    long mode = field(1) >>> 1;
    Errno.require(mode < MODES.length, Errno.INVALID);
    if (text.equals(":tt")) {
      return files.add(new OpenFile.Standard(files.console, (int) mode / 2), 1, false);
    } else if (text.equals(":semihosting-features")) {
      Errno.require(mode == 0, Errno.ACCESS);
      return files.add(new OpenFile.Fixed(FEATURES), 1, false);
    }
    return files.open(Descriptors.WORKING_FOLDER, text, MODES[(int) mode], 0666);
  }

  /** One word of the block that the parameter points to. */
  private long field(int index) {
    return space.read(controls.get(parameter) + (long) index * wordCells, wordCells);
  }

  private OpenFile file() throws Errno {
    return files.get((int) field(0));
  }

  private GrantedFolder.Name name(int index) throws IOException, Errno {
    return files.name(
        Descriptors.WORKING_FOLDER, GrantedFolder.decode(read(field(index), field(index + 1))));
  }

  /** Gives its length. */
  private int putText(String text, long address, long room) throws Errno {
    byte[] bytes = (text + "\0").getBytes(StandardCharsets.UTF_8);
    Errno.require(bytes.length <= room, Errno.RANGE);
    write(address, bytes);
    return bytes.length - 1;
  }

  private byte[] read(long address, long count) throws Errno {
    Errno.require(
        count <= Integer.MAX_VALUE / 2 && space.allows(address, count, false), Errno.FAULT);
    return space.readBytes(address, (int) count);
  }

  private void write(long address, byte[] bytes) throws Errno {
    Errno.require(space.allows(address, bytes.length, true), Errno.FAULT);
    space.writeBytes(address, bytes);
  }
}
