package dev.opwright.generator.verilog;

import dev.opwright.generator.source.Block;
import dev.opwright.generator.verilog.CoreState.Variable;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Counter;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The module that reads a file of vectors, and compares a core's results with them. Its template
 * works on numbered registers and memories; this gives them the description's names.
 */
final class VectorBench {
  private static final Pattern CAPITAL = Pattern.compile("[A-Z]");

  private final Processor processor;
  private final Block declarations = new Block();
  private final Block spread = new Block();
  private final Block gather = new Block();
  private final Block tables = new Block();

  /** The number of the register that each key stands for. */
  private final Map<String, Integer> keys = new LinkedHashMap<>();

  private final Map<Register, Integer> files = new LinkedHashMap<>();
  private int registers;

  private VectorBench(Processor processor) {
    this.processor = processor;
  }

  /** The variables of its template. */
  static Map<String, String> of(Processor processor, CoreState state) {
    Counter counter = processor.description().state().counter();
    var variables = new ArrayList<>(state.variables());
    variables.addFirst(new Variable(counter.name(), counter.name(), counter.width(), null, true));
    var bench = new VectorBench(processor);
    variables.forEach(bench::add);
    int ownRegisters = bench.registers;
    state.outside().forEach(bench::add);
    variables.addAll(state.outside());
    bench.addOtherNames();
    int at = 0;
    for (Map.Entry<String, Integer> key : bench.keys.entrySet()) {
      bench.tables.add(
          "name_register(%s, %s, %s);".formatted(at++, key(key.getKey()), key.getValue()));
    }
    var access = new Block();
    state.memories().forEach((memory, id) -> access.add(bench.memory(memory, id)));
    int longestName =
        Stream.concat(bench.keys.keySet().stream(), state.memories().values().stream())
            .mapToInt(it -> it.getBytes(StandardCharsets.UTF_8).length)
            .reduce(0, Math::max);
    var values = new HashMap<String, String>();
    values.put("registers", Integer.toString(bench.registers));
    values.put("own_registers", Integer.toString(ownRegisters));
    values.put("keys", Integer.toString(bench.keys.size()));
    values.put("memories", Integer.toString(state.memories().size()));
    values.put("code", Integer.toString(processor.description().code().index()));
    values.put("text_bytes", Integer.toString(Math.max(64, longestName + 1)));
    values.put(
        "value_bits",
        Integer.toString(
            variables.stream().mapToInt(Variable::width).reduce(Long.SIZE, Math::max)));
    values.put("declarations", bench.declarations.toString());
    values.put("access", access.toString());
    values.put("tables", bench.tables.toString());
    values.put("spread", bench.spread.toString());
    values.put("gather", bench.gather.toString());
    return values;
  }

  private void add(Variable variable) {
    String name = "reg_" + variable.id();
    String range = Syntax.range(variable.width());
    int first = registers;
    registers += variable.count();
    if (variable.file() instanceof Register file) {
      String loop = "for (at = 0; at < " + file.count() + "; at = at + 1) ";
      declarations.add("reg %s %s[0:%s];".formatted(range, name, file.count() - 1));
      spread.add(loop + "%s[at] = state[%s + at]%s;".formatted(name, first, range));
      gather.add(loop + "state[%s + at] = %s[at];".formatted(first, name));
      tables.add(loop + "widths[%s + at] = %s;".formatted(first, variable.width()));
      files.put(file, first);
      for (int index = 0; index < file.count(); index++) {
        addKey(processor.stateNames().nameOf(file, index), first + index);
      }
    } else {
      declarations.add("reg %s %s;".formatted(range, name));
      spread.add("%s = state[%s]%s;".formatted(name, first, range));
      gather.add("state[%s] = %s;".formatted(first, name));
      tables.add("widths[%s] = %s;".formatted(first, variable.width()));
      addKey(variable.name(), first);
    }
  }

  /** Such as {@code x2} beside {@code sp}. */
  private void addOtherNames() {
    files.forEach(
        (file, first) ->
            file.hardwired().keySet().stream()
                .sorted()
                .forEach(index -> addKey(file.declaredName() + index, first + index)));
    for (String name : processor.stateNames().all()) {
      Place place = Objects.requireNonNull(processor.stateNames().find(name));
      if (CoreState.plainWrite(place) instanceof Stmt.Write(var register, Expr.Const index, _)
          && files.get(register) instanceof Integer first) {
        addKey(name, first + (int) index.value());
      }
    }
  }

  private void addKey(String name, int register) {
    keys.putIfAbsent(lowerCase(name), register);
  }

  /** As the bench does it: only for ASCII. */
  private static String lowerCase(String name) {
    return CAPITAL.matcher(name).replaceAll(it -> it.group().toLowerCase(Locale.ROOT));
  }

  /** Icarus Verilog gives a string the wrong value if it has a byte over 127. */
  private static String key(String name) {
    byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
    return bytes.length == name.length()
        ? Syntax.string(name)
        : 8 * bytes.length + "'h" + HexFormat.of().formatHex(bytes);
  }

  private Block memory(Memory memory, String id) {
    String address = "input " + Syntax.range(memory.addressBits()) + " address";
    String cell = Syntax.range(memory.cellBits());
    String place = memory.ports() ? "port(" : "cell(" + memory.index() + ", ";
    if (!memory.ports()) {
      tables.add(
          "name_memory(%s, %s, %s, %s);"
              .formatted(
                  memory.index(),
                  key(lowerCase(memory.name())),
                  memory.addressBits(),
                  memory.cellBits()));
    }
    return Block.of("function %s read_%s(%s);".formatted(cell, id, address))
        .add("  read_%s = get_%saddress);".formatted(id, place))
        .add("endfunction")
        .add("task write_%s(%s, input %s value);".formatted(id, address, cell))
        .add("  put_%saddress, value);".formatted(place))
        .add("endtask");
  }
}
