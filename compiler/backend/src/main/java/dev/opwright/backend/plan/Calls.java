package dev.opwright.backend.plan;

import dev.opwright.il.Alias;
import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.InlineAssembly;
import dev.opwright.il.Instruction;
import dev.opwright.il.Linkage;
import dev.opwright.il.Program;
import dev.opwright.il.Value;
import dev.opwright.il.opt.CallGraph;
import dev.opwright.passes.dataflow.Graph;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which functions of a program may call which, also through pointers and through other objects. */
public final class Calls {
  /** Stands for the callee of every call through a pointer. */
  static final String ANY = "";

  /** Stands for all code that is not compiled with the program. */
  private static final String OUTSIDE = " ";

  private final Map<String, Set<String>> callees = new LinkedHashMap<>();
  private final Set<String> taken = new LinkedHashSet<>();
  private final Set<String> entries = new LinkedHashSet<>();
  private final Set<String> handlers = new LinkedHashSet<>();
  private final Set<String> cyclic = new HashSet<>();
  private final List<List<String>> components = new ArrayList<>();

  /**
   * @param main the function that the start-up code calls, if that is compiled with it
   * @param isOwn whether the compiler supplies a name that the program does not define
   */
  public Calls(Program program, @Nullable String main, Predicate<String> isOwn) {
    program.functions().forEach(it -> callees.put(it.name(), new LinkedHashSet<>()));
    Map<String, Definition> byName = new HashMap<>();
    program.definitions().forEach(it -> byName.put(it.name(), it));
    boolean isOpen = main == null;
    for (String name : CallGraph.addressTaken(program)) {
      taken.addAll(callees.containsKey(name) ? List.of(name) : List.of());
      isOpen |=
          byName.get(name) instanceof Alias || !byName.containsKey(name) && !name.startsWith("__");
    }
    for (Function function : program.functions()) {
      if (function.linkage().is(Linkage.Attribute.INTERRUPT)) {
        handlers.add(function.name());
      } else if ((function.linkage().exported() || function.linkage().is(Linkage.Attribute.USED))
          && !function.name().equals(main)) {
        entries.add(function.name());
      }
      for (Instruction.Call call : function.calls().toList()) {
        String name = call.callee() instanceof Value.Global callee ? callee.name() : ANY;
        if (name.equals(ANY) || byName.get(name) instanceof Function) {
          of(function.name()).add(name);
        } else if (!(byName.get(name) instanceof InlineAssembly) && !isOwn.test(name)) {
          of(function.name()).add(OUTSIDE);
          isOpen = true;
        }
      }
    }
    taken.removeAll(handlers);
    callees.put(ANY, new LinkedHashSet<>(taken));
    if (isOpen || !entries.isEmpty()) {
      of(ANY).add(OUTSIDE);
      callees.put(
          OUTSIDE,
          Stream.concat(taken.stream(), entries.stream())
              .collect(Collectors.toCollection(LinkedHashSet::new)));
    }
    findComponents();
  }

  /** Kosaraju's two walks. */
  private void findComponents() {
    var callers = new HashMap<String, List<String>>();
    callees.forEach(
        (from, all) ->
            all.forEach(to -> callers.computeIfAbsent(to, _ -> new ArrayList<>()).add(from)));
    var done = new HashSet<String>();
    for (String root :
        Graph.<String>postorder(List.copyOf(callees.keySet()), this::of).reversed()) {
      if (!done.contains(root)) {
        List<String> members =
            Graph.<String>postorder(
                List.of(root),
                it ->
                    callers.getOrDefault(it, List.of()).stream()
                        .filter(caller -> !done.contains(caller))
                        .toList());
        done.addAll(members);
        components.add(members);
        cyclic.addAll(members.size() > 1 || of(root).contains(root) ? members : List.of());
      }
    }
  }

  Set<String> of(String caller) {
    return callees.getOrDefault(caller, Set.of());
  }

  /** Groups of functions that call each other, each after those that it calls. */
  List<List<String>> calleesFirst() {
    return components.reversed();
  }

  boolean isCyclic(String function) {
    return cyclic.contains(function);
  }

  /** Whether all calls of the program's functions are its own. */
  public boolean isClosed() {
    return !callees.containsKey(OUTSIDE);
  }

  /** The functions that a pointer may lead to. */
  public Set<String> taken() {
    return taken;
  }

  /** The functions that other objects and assembly may call by name. */
  Set<String> entries() {
    return entries;
  }

  Set<String> handlers() {
    return handlers;
  }

  /** The handlers of interrupts, with all that they may call. */
  Set<String> interrupting() {
    return new HashSet<>(Graph.<String>postorder(List.copyOf(handlers), this::of));
  }

  /**
   * The greatest of some measure over all that a group's functions call; 0 for those without one.
   */
  long mostOfCallees(List<String> group, Map<String, Long> measure) {
    return group.stream()
        .flatMap(it -> of(it).stream())
        .mapToLong(it -> measure.getOrDefault(it, 0L))
        .max()
        .orElse(0);
  }
}
