package dev.opwright.emulator.hosts;

import dev.opwright.emulator.AddressSpace;
import dev.opwright.emulator.EmulatorCode;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.engine.Controls;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.emulator.memory.Fault;
import dev.opwright.images.Image;
import dev.opwright.images.Segment;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.Place;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** CP/M's page zero, its BDOS, and the character calls of its BIOS. */
final class CpmHost {
  static final long ORIGIN = 0x100;

  private static final int BDOS_CALL = 5;
  private static final int FIRST_FCB = 0x5C;
  private static final int SECOND_FCB = 0x6C;
  private static final int COMMAND_TAIL = 0x80;
  private static final int BDOS = 0xFE06;
  private static final int BIOS = 0xFF00;
  private static final int BIOS_ENTRIES = 17;
  private static final int IO_BYTE = 3;
  private static final int VERSION = 0x22;
  private static final int LAST_FUNCTION = 40;
  private static final int END_OF_TAPE = 0x1A;

  private final Machine machine;
  private final Controls controls;
  private final HostFacts facts;
  private final AddressSpace memory;
  private final CpmConsole console;
  private final CpmFiles files;
  private final Place function;
  private final Place character;
  private final Place address;
  private final List<Place> results;
  private final @Nullable Place resultHigh;
  private final Behaviour back;

  private long user;

  /** As in CP/M 3, where 0xFF00 and up is a failure. */
  private long returnCode;

  CpmHost(Machine machine, HostFacts facts, CpmConsole console, CpmDisks disks) {
    this.files = new CpmFiles(machine.memory(), disks);
    this.machine = machine;
    this.controls = Internals.of(machine);
    this.facts = facts;
    this.memory = machine.memory();
    this.console = console;
    this.function = facts.place("function");
    this.character = facts.place("byte");
    this.address = facts.place("address");
    this.results = facts.targets("result");
    this.resultHigh = facts.has("result_high") ? facts.targets("result_high").getFirst() : null;
    Behaviour code = facts.section.code("return");
    if (code == null) {
      throw facts.wrong("return", "a block that returns from a call");
    }
    this.back = code;
  }

  void start(Image image, List<String> arguments) {
    for (Segment segment : image.segments()) {
      if (segment.size() > 0 && segment.loadAddress() + segment.size() > BDOS - 2) {
        throw EmulatorCode.BAD_IMAGE.refusal(
            "the program reaches past %#x, where CP/M itself starts".formatted(BDOS),
            "use --host bare");
      }
    }
    machine.reset();
    jumpAt(0, BIOS + 3, () -> leave());
    jumpAt(BDOS_CALL, BDOS, this::bdos);
    intercept(BDOS, this::bdos);
    for (int entry = 0; entry < BIOS_ENTRIES; entry++) {
      int number = entry;
      jumpAt(BIOS + 3 * entry, BIOS + 3 * entry, () -> bios(number));
    }
    passArguments(arguments.stream().skip(1).map(it -> it.toUpperCase(Locale.ROOT)).toList());
    machine.load(image);
    // The word at the top of the stack is zero, so a return ends the program.
    controls.set(facts.targets("stack").getFirst(), BDOS - 2);
  }

  /** Programs read these jumps to find the system; the host acts before they would run. */
  private void jumpAt(int at, int target, Runnable action) {
    long opcode = facts.section.number("jump").orElse(0);
    if ((opcode & ~Type.mask(memory.memory().cellBits())) != 0) {
      throw facts.wrong("jump", "an opcode of one cell");
    }
    memory.write(at, opcode);
    memory.write(at + 1, 2, target);
    intercept(at, action);
  }

  private void intercept(int at, Runnable action) {
    machine.intercept(
        at,
        () -> {
          try {
            action.run();
          } catch (CpmConsole.Ended _) {
            leave();
          }
        });
  }

  private void passArguments(List<String> words) {
    fileName(FIRST_FCB, words.isEmpty() ? "" : words.getFirst());
    fileName(SECOND_FCB, words.size() < 2 ? "" : words.get(1));
    byte[] tail =
        (words.isEmpty() ? "" : " " + String.join(" ", words)).getBytes(StandardCharsets.UTF_8);
    if (tail.length >= ORIGIN - COMMAND_TAIL) {
      throw EmulatorCode.BAD_IMAGE.refusal("CP/M takes at most 127 bytes of arguments", null);
    }
    memory.write(COMMAND_TAIL, tail.length);
    memory.writeBytes(COMMAND_TAIL + 1, tail);
  }

  private void fileName(int at, String word) {
    boolean hasDrive = word.length() > 1 && word.charAt(1) == ':';
    String[] parts = (word.substring(hasDrive ? 2 : 0) + ".").split("\\.", -1);
    memory.write(at, hasDrive ? word.charAt(0) - 'A' + 1 : 0);
    String name = padded(parts[0], 8) + padded(parts[1], 3);
    memory.writeBytes(at + 1, name.getBytes(StandardCharsets.US_ASCII));
  }

  private static String padded(String part, int length) {
    return (part.replace("*", "?".repeat(length)) + " ".repeat(length)).substring(0, length);
  }

  private void bdos() {
    int number = (int) controls.get(function);
    int argument = (int) controls.get(character);
    long result = 0;
    switch (number) {
      case 0 -> leave();
      case 1 -> result = console.echoedKey();
      case 2 -> console.print(argument);
      case 3 -> result = END_OF_TAPE;
      case 4, 5 -> console.list(argument);
      case 6 -> result = directly(argument);
      case 7 -> result = memory.read(IO_BYTE);
      case 8 -> memory.write(IO_BYTE, argument);
      case 9 -> printString();
      case 10 -> readLine();
      case 11 -> result = status();
      case 12 -> result = VERSION;
      case 32 -> {
        result = argument == 0xFF ? user : 0;
        user = argument == 0xFF ? user : argument & 0x1F;
      }
      case 108 -> {
        long code = controls.get(address);
        result = code == 0xFFFF ? returnCode : 0;
        returnCode = code == 0xFFFF ? returnCode : code;
      }
      default ->
          result =
              number > LAST_FUNCTION ? 0 : files.call(number, controls.get(address), (int) user);
    }
    answer(result);
  }

  private void leave() {
    machine.exit(returnCode < 0xFF00 ? 0 : returnCode == 0xFF00 ? 0xFF : (int) returnCode & 0xFF);
  }

  private void bios(int entry) {
    long result = 0;
    switch (entry) {
      case 0, 1 -> leave();
      case 2 -> result = status();
      case 3 -> result = console.key();
      case 4 -> console.put((int) controls.get(function));
      case 5, 6 -> console.list((int) controls.get(function));
      case 7 -> result = END_OF_TAPE;
      case 15 -> result = 0xFF;
      default ->
          throw Unsupported.feature("BIOS entry " + entry, "a folder has no tracks or sectors");
    }
    controls.set(results.getFirst(), result);
    controls.execute(back, 0);
  }

  private void answer(long result) {
    for (Place place : results) {
      controls.set(place, result);
    }
    if (resultHigh != null) {
      controls.set(resultHigh, result >>> 8);
    }
    controls.execute(back, 0);
  }

  private int status() {
    return console.hasKey() ? 0xFF : 0;
  }

  private long directly(int request) {
    if (request == 0xFF) {
      return console.hasKey() ? console.key() : 0;
    } else if (request == 0xFE) {
      return status();
    }
    console.putDirectly(request);
    return 0;
  }

  private void printString() {
    long start = controls.get(address);
    int length = 0;
    while (memory.read(start + length) != '$') {
      if (++length > 0xFFFF) {
        throw new Fault(
            Fault.Kind.UNSUPPORTED_CALL,
            "the string at %#x has no `$` to end it".formatted(start),
            null);
      }
    }
    for (int at = 0; at < length; at++) {
      console.print((int) memory.read(start + at));
    }
  }

  private void readLine() {
    long buffer = controls.get(address);
    String line = console.line((int) memory.read(buffer));
    if (line == null) {
      leave();
    } else {
      memory.write(buffer + 1, line.length());
      memory.writeBytes(buffer + 2, line.getBytes(StandardCharsets.ISO_8859_1));
    }
  }
}
