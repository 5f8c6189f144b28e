package dev.opwright.runtime;

import dev.opwright.il.Function;
import dev.opwright.il.Program;
import dev.opwright.il.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What the IL files of a program define, and what they leave to others. */
public final class OutsideSymbols {
  private final List<Program> modules;
  private final Set<String> defined = new HashSet<>();
  private final Set<String> needed = new HashSet<>();

  OutsideSymbols(List<Program> modules) {
    this.modules = List.copyOf(modules);
    for (Program module : modules) {
      module.definitions().stream()
          .filter(definition -> definition.linkage().exported())
          .forEach(definition -> defined.add(definition.name()));
      needed.addAll(undefinedIn(module));
    }
    needed.removeAll(defined);
  }

  /** The exported symbols. */
  public Set<String> defined() {
    return defined;
  }

  public List<Program> modules() {
    return modules;
  }

  public Set<String> needed() {
    return needed;
  }

  /** Whether a double may reach printf: older IL does not mark which calls are variadic. */
  public boolean passesVariadicReals() {
    return modules.stream()
        .flatMap(module -> module.functions().stream())
        .flatMap(Function::calls)
        .anyMatch(
            call -> call.arguments().stream().anyMatch(argument -> argument.type() == Type.D));
  }

  private static Set<String> undefinedIn(Program module) {
    var symbols = new HashSet<String>();
    module.definitions().forEach(definition -> definition.forEachReference(symbols::add));
    module.definitions().forEach(definition -> symbols.remove(definition.name()));
    return symbols;
  }
}
