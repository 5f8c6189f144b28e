package dev.opwright.emulator;

import dev.opwright.emulator.engine.Tuning;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.images.Cells;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFiles;
import dev.opwright.isa.Processor;
import dev.opwright.isa.state.Memory;
import dev.opwright.readers.Descriptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The bundled processors, and those among the test cases. */
final class Processors {
  private static final Map<String, Processor> LOADED = new ConcurrentHashMap<>();

  private Processors() {}

  static Processor named(String name) {
    Path own = Path.of("src/test/cases", name + ".isa");
    return LOADED.computeIfAbsent(
        name, _ -> Descriptions.load(Files.exists(own) ? own.toString() : name));
  }

  /** A machine that generates code at once, with bytes in hexadecimal at the counter. */
  static Machine machine(String name, Engine engine, long origin, String bytes) {
    Machine machine = tuned(named(name), engine, new Tuning(0, 2, 50, true));
    machine.load(image(name, origin, bytes));
    return machine;
  }

  static Machine tuned(Processor processor, Engine engine, Tuning tuning) {
    var machine = new Machine(processor, engine);
    Internals.of(machine).restartWith(tuning);
    return machine;
  }

  static Image image(String name, long origin, String bytes) {
    Memory code = named(name).description().code();
    return ImageFiles.raw(
        name,
        HexFormat.of().parseHex(bytes.replace(" ", "")),
        new Cells(code.cellBits(), code.order()),
        origin);
  }
}
