package dev.opwright.generator.verilog;

import dev.opwright.generator.source.Block;
import dev.opwright.generator.verilog.CoreState.Variable;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The module that writes a trace for {@code compare}, with a task for each item of a line. */
final class TraceModule {
  private TraceModule() {}

  /** The variables of its template. */
  static Map<String, String> of(Processor processor, CoreState state) {
    List<Variable> variables =
        state.variables().stream().filter(it -> it.width() <= Long.SIZE).toList();
    var tasks = new Block();
    var names = new HashSet<String>();
    for (Description.Interrupt interrupt : processor.description().events().interrupts()) {
      Block body = Block.of("start_step;").add(write("interrupt " + escaped(interrupt.name()), ""));
      tasks.add(task("interrupt_" + Syntax.suffix(interrupt.name(), names), body));
    }
    variables.forEach(variable -> tasks.add(register("reg_", variable, '=')));
    Stream.concat(variables.stream().filter(it -> !it.listed()), state.outside().stream())
        .filter(it -> it.width() <= Long.SIZE)
        .forEach(variable -> tasks.add(register("found_", variable, '?')));
    state
        .memories()
        .forEach(
            (memory, id) ->
                tasks
                    .add(access("load_" + id, memory, '?'))
                    .add(access("store_" + id, memory, '=')));
    String listed =
        variables.stream()
            .filter(Variable::listed)
            .map(Variable::name)
            .collect(Collectors.joining(" "));
    return Map.of("listed", Syntax.string(listed), "tasks", tasks.toString());
  }

  private static Block register(String prefix, Variable variable, char mark) {
    String value = "input " + Syntax.range(variable.width()) + " value)";
    String head = prefix + variable.id() + "(";
    String name = " " + escaped(variable.name());
    if (!(variable.file() instanceof Register file)) {
      return task(head + value, Block.of(write(name + mark + "%0h", ", value")));
    }
    String unwired =
        file.hardwired().keySet().stream()
            .sorted()
            .map(index -> "if (index != " + Syntax.decimal(file.indexBits(), index) + ") ")
            .collect(Collectors.joining());
    return task(
        head + "input " + Syntax.range(file.indexBits()) + " index, " + value,
        Block.of(unwired + write(name + "%0d" + mark + "%0h", ", index, value")));
  }

  private static Block access(String task, Memory memory, char mark) {
    String item = " " + escaped(memory.name()) + "[%0h,%0h]" + mark + "%0h";
    return task(
        "%s(input %s address, input integer cells, input [63:0] value)"
            .formatted(task, Syntax.range(memory.addressBits())),
        Block.of(
            "if (cells > 0) "
                + write(
                    item, ", address, cells, lowest(value, cells * " + memory.cellBits() + ")")));
  }

  private static Block task(String head, Block body) {
    return new Block().add("").add(Syntax.statement("task " + head + ";", body)).add("endtask");
  }

  private static String write(String format, String arguments) {
    return "$fwrite(file, " + Syntax.string(format) + arguments + ");";
  }

  private static String escaped(String name) {
    return name.replace("%", "%%");
  }
}
