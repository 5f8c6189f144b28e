package dev.opwright.cli;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.Tracer;
import dev.opwright.images.SourceLine;
import dev.opwright.isa.behaviour.Limbs;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes one line for each step of a machine, as text or as JSON. */
final class TraceLog implements Tracer {
  /** What {@code --trace} can write. A core's trace comes from a {@code TraceWriter}. */
  enum Style {
    TEXT,
    JSON,
    CORE
  }

  private final Machine machine;
  private final boolean json;
  private final Consumer<String> lines;
  private final StringBuilder changes = new StringBuilder();
  private JsonArray writes = new JsonArray();
  private JsonArray loads = new JsonArray();

  /** The registers of over 64 bits that this step has written. Each is shown once, whole. */
  private final Map<String, JsonObject> wide = new LinkedHashMap<>();

  TraceLog(Machine machine, Style style, Consumer<String> lines) {
    this.machine = machine;
    this.json = style == Style.JSON;
    this.lines = lines;
  }

  @Override
  public boolean seesWrites() {
    return true;
  }

  @Override
  public void wrote(Register register, int index, long value) {
    String name = machine.processor().stateNames().nameOf(register, index);
    if (register.limb() != null) {
      if (json || register.kind() != Register.Kind.HIDDEN) {
        wide.computeIfAbsent(name, _ -> json ? write("register", name) : new JsonObject());
      }
    } else if (json) {
      write("register", name).addProperty("value", Limbs.unsigned(value));
    } else if (register.kind() != Register.Kind.HIDDEN && register.kind() != Register.Kind.DEVICE) {
      changes.append(" %s=%#x".formatted(name, value));
    }
  }

  @Override
  public void wrote(Memory memory, long address, int cells, long value) {
    if (json) {
      writes.add(access(memory, address, cells, value));
    } else {
      changes.append(" %s[%#x]=%#x".formatted(memory.name(), address, value));
    }
  }

  @Override
  public void loaded(Memory memory, long address, int cells, long value) {
    if (json) {
      loads.add(access(memory, address, cells, value));
    } else {
      changes.append(" %s[%#x]?%#x".formatted(memory.name(), address, value));
    }
  }

  private static JsonObject access(Memory memory, long address, int cells, long value) {
    var access = new JsonObject();
    access.addProperty("memory", memory.name());
    access.addProperty("address", Limbs.unsigned(address));
    access.addProperty("cells", cells);
    access.addProperty("value", Limbs.unsigned(value));
    return access;
  }

  private JsonObject write(String kind, String name) {
    var write = new JsonObject();
    write.addProperty(kind, name);
    writes.add(write);
    return write;
  }

  @Override
  public void executed(long address, @Nullable Instruction instruction, long cycles) {
    if (instruction == null) {
      line(address, "", "unknown", cycles);
    } else {
      byte[] bytes = machine.memory().readBytes(address, instruction.form().cells());
      line(address, HexFormat.of().formatHex(bytes), instruction.text(), cycles);
    }
  }

  @Override
  public void interrupted(long address, String name, long cycles) {
    line(address, "", "interrupt " + name, cycles);
  }

  @Override
  public void waited(long address, long cycles) {
    line(address, "", "wait", cycles);
  }

  @Override
  public void intercepted(long address, long cycles) {
    line(address, "", "host", cycles);
  }

  private void line(long address, String bytes, String text, long cycles) {
    Optional<SourceLine> source = machine.symbols().line(address);
    wide.forEach(
        (name, write) -> {
          if (json) {
            write.addProperty("value", machine.getWide(name));
          } else {
            changes.append(" %s=%#x".formatted(name, machine.getWide(name)));
          }
        });
    wide.clear();
    if (json) {
      var line = new JsonObject();
      line.addProperty("address", Limbs.unsigned(address));
      line.addProperty("bytes", bytes);
      line.addProperty("text", text);
      line.addProperty("cycles", cycles);
      line.add("writes", writes);
      line.add("loads", loads);
      line.addProperty("next", Limbs.unsigned(machine.pc()));
      source.ifPresent(
          it -> {
            line.addProperty("file", it.file());
            line.addProperty("line", it.line());
          });
      lines.accept(line.toString());
      writes = new JsonArray();
      loads = new JsonArray();
    } else {
      if (machine.pc()
          != address + bytes.length() / 2 / machine.processor().description().code().cellBytes()) {
        changes.append(" next=%#x".formatted(machine.pc()));
      }
      source.ifPresent(it -> changes.append(" (").append(it).append(')'));
      String where = machine.symbols().describe(address);
      lines.accept("%-28s %-8s  %-26s%s".formatted(where, bytes, text, changes).stripTrailing());
      changes.setLength(0);
    }
  }
}
