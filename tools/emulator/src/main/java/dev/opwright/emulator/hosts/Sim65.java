package dev.opwright.emulator.hosts;

import dev.opwright.emulator.AddressSpace;
import dev.opwright.emulator.EmulatorCode;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.engine.Controls;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.images.Image;
import dev.opwright.images.Segment;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Section;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Runs the programs of cc65's simulator: a header, and six calls at the top of memory. */
final class Sim65 {
  private static final String SECTION = "sim65";
  private static final byte[] MAGIC = SECTION.getBytes(StandardCharsets.US_ASCII);
  private static final int VERSION = 2;
  private static final int HEADER = 12;
  private static final int FIRST_CALL = 0xFFF4;

  /** In the order of their addresses. */
  private enum Call {
    OPEN,
    CLOSE,
    READ,
    WRITE,
    ARGUMENTS,
    EXIT
  }

  private final Machine machine;
  private final Controls controls;
  private final AddressSpace memory;
  private final Section section;
  private final Descriptors files;
  private final List<String> words;

  /** Where the pointer of C's stack lies. */
  private int stack;

  Sim65(Machine machine, Descriptors files, List<String> words) {
    this.machine = machine;
    this.controls = Internals.of(machine);
    this.memory = machine.memory();
    this.section = machine.processor().description().section(SECTION);
    this.files = files;
    this.words = words;
  }

  static boolean isUsedBy(Image image, Description description) {
    return !description.section(SECTION).entries().isEmpty()
        && image.segments().size() == 1
        && image.segments().getFirst().bytes() instanceof byte[] bytes
        && bytes.length >= HEADER
        && Arrays.equals(bytes, 0, MAGIC.length, MAGIC, 0, MAGIC.length);
  }

  void start(Image image) {
    byte[] bytes = image.segments().getFirst().bytes();
    int load = bytes[8] & 0xFF | (bytes[9] & 0xFF) << 8;
    if (!section.entries().keySet().containsAll(List.of("cpu", "low", "high", "count", "return"))) {
      throw EmulatorCode.BAD_HOST.refusal(
          "`section sim65` needs `cpu`, `low`, `high`, `count` and `return`", null);
    } else if (bytes[5] != VERSION || load + bytes.length - HEADER > FIRST_CALL) {
      throw EmulatorCode.BAD_IMAGE.refusal(
          "this is no program of sim65's version " + VERSION + " that ends below its calls", null);
    } else if (bytes[6] != 0 && bytes[6] != section.number("cpu").orElseThrow()) {
      throw EmulatorCode.BAD_IMAGE.refusal(
          "the program is for sim65's processor " + bytes[6],
          "name that with --isa: 1 is 65c02, and 2 is 6502x");
    }
    stack = bytes[7] & 0xFF;
    machine.reset();
    machine.load(
        Image.of(
                image.cells(),
                List.of(Segment.of(load, Arrays.copyOfRange(bytes, HEADER, bytes.length))))
            .withEntry(bytes[10] & 0xFF | (bytes[11] & 0xFF) << 8));
    for (Call call : Call.values()) {
      machine.intercept(FIRST_CALL + call.ordinal(), () -> answer(call));
    }
  }

  private int get(String key) {
    return (int) controls.get(section.places(key).getFirst());
  }

  private void answer(Call call) {
    long result;
    try {
      result = perform(call, get("high") << 8 | get("low"));
    } catch (Errno | IOException _) {
      result = -1;
    }
    if (call != Call.EXIT) {
      controls.set(section.places("low").getFirst(), result & 0xFF);
      controls.set(section.places("high").getFirst(), result >> 8 & 0xFF);
      controls.execute(Objects.requireNonNull(section.code("return")), 0);
    }
  }

  /** Moves C's stack pointer, and gives where it was. */
  private int move(int bytes) {
    int old = (int) memory.read(stack, 2);
    memory.write(stack, 2, old + bytes & 0xFFFF);
    return old;
  }

  private int pop() {
    return (int) memory.read(move(2), 2);
  }

  private long perform(Call call, int last) throws Errno, IOException {
    switch (call) {
      case OPEN -> {
        return open();
      }
      case CLOSE -> files.close(last);
      case READ, WRITE -> {
        int buffer = pop();
        OpenFile file = files.get(pop());
        file.require(call == Call.READ);
        byte[] bytes = memory.readBytes(buffer, Math.min(last, 0x10000 - buffer));
        if (call == Call.WRITE) {
          file.write(bytes);
          return bytes.length;
        }
        int count = file.read(bytes);
        memory.writeBytes(buffer, Arrays.copyOf(bytes, count));
        return count;
      }
      case ARGUMENTS -> {
        int size = 2 * (words.size() + 1);
        int list = move(-size) - size;
        memory.write(last, 2, list);
        memory.writeBytes(list, new byte[size]);
        for (int at = 0; at < words.size(); at++) {
          byte[] text = (words.get(at) + "\0").getBytes(StandardCharsets.UTF_8);
          int place = move(-text.length) - text.length;
          if (place < 0) {
            throw Unsupported.feature("memory for such long arguments", null);
          }
          memory.writeBytes(place, text);
          memory.write(list + 2L * at, 2, place);
        }
        return words.size();
      }
      case EXIT -> machine.exit(last & 0xFF);
    }
    return 0;
  }

  /** It is variadic, so all its arguments lie on the stack, and a register counts their bytes. */
  private long open() throws Errno, IOException {
    boolean hasMode = get("count") >= 6;
    long mode = hasMode ? memory.read(move(get("count") - 4), 2) : 3;
    int flags = pop();
    int name = pop();
    int length = 0;
    while (name + length < 0xFFFF && memory.read((long) name + length) != 0) {
      length++;
    }
    int own =
        Math.max(0, (flags & 3) - 1)
            | ((flags & 0x10) != 0 ? Descriptors.CREATE : 0)
            | ((flags & 0x20) != 0 ? Descriptors.TRUNCATE : 0)
            | ((flags & 0x40) != 0 ? OpenFile.APPEND : 0)
            | ((flags & 0x80) != 0 ? Descriptors.EXCLUSIVE : 0);
    return files.open(
        Descriptors.WORKING_FOLDER,
        GrantedFolder.decode(memory.readBytes(name, length)),
        own,
        (mode & 1) * 0400 | (mode & 2) * 0100);
  }
}
