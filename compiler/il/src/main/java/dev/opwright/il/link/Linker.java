package dev.opwright.il.link;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Span;
import dev.opwright.il.Alias;
import dev.opwright.il.Builtin;
import dev.opwright.il.Data;
import dev.opwright.il.Definition;
import dev.opwright.il.IlCode;
import dev.opwright.il.Intrinsic;
import dev.opwright.il.Linkage;
import dev.opwright.il.Names;
import dev.opwright.il.Program;
import dev.opwright.il.SourceMap;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Merges modules into one program. All of a module is kept, but of a library only the definitions
 * that are reached. A module's export wins over a library's, and an earlier library's over a later
 * one's. Local symbols that clash are renamed.
 */
public final class Linker {
  private record Unit(Program program, Map<String, Definition> locals, Set<String> weak) {}

  private record Entry(Unit unit, Definition definition) {}

  private final Diagnostics findings;
  private final Predicate<String> supplied;
  private final List<Unit> units = new ArrayList<>();
  private final Map<String, Entry> exports = new HashMap<>();
  private final Set<String> unresolved = new HashSet<>();
  private final Set<String> weakReferences = new TreeSet<>();
  private final Set<Definition> reached = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Deque<Entry> pending = new ArrayDeque<>();

  private Linker(Predicate<String> supplied, Diagnostics findings) {
    this.supplied = supplied;
    this.findings = findings;
  }

  /**
   * Links at least one module.
   *
   * @param roots symbols to take from the libraries even if nothing mentions them
   * @param supplied the symbols that may stay undefined
   */
  public static Program link(
      List<Program> modules,
      List<Program> libraries,
      Collection<String> roots,
      Predicate<String> supplied,
      Diagnostics findings) {
    var linker = new Linker(supplied, findings);
    Program first = modules.getFirst();
    var all = new ArrayList<>(modules);
    all.addAll(libraries);
    for (int i = 0; i < all.size(); i++) {
      linker.add(all.get(i), i >= modules.size(), first);
    }
    for (Unit unit : linker.units.subList(0, modules.size())) {
      for (Definition definition : unit.program.definitions()) {
        if (!unit.weak.contains(definition.name())) {
          linker.reach(unit, definition.name());
        }
      }
    }
    for (String root : roots) {
      if (linker.exports.get(root) instanceof Entry entry) {
        linker.reach(entry);
      }
    }
    while (linker.pending.poll() instanceof Entry(Unit unit, Definition definition)) {
      definition.forEachReference(symbol -> linker.reach(unit, symbol));
    }
    return new Program(first.pointerBits(), first.order(), linker.merged(), SourceMap.merge(all));
  }

  private static boolean isShared(Definition definition) {
    return definition.linkage().exported() || definition.linkage().common();
  }

  private void add(Program program, boolean isLibrary, Program model) {
    if (!machine(program).equals(machine(model)) && !program.definitions().isEmpty()) {
      Definition first = program.definitions().getFirst();
      findings.add(
          SourceMap.finding(
              IlCode.POINTER_WIDTH,
              program.places().of(first),
              "the module of `$%s` has %s, but the first module has %s"
                  .formatted(first.name(), machine(program), machine(model))));
    }
    var unit = new Unit(program, new HashMap<>(), new HashSet<>());
    units.add(unit);
    for (Definition definition : program.definitions()) {
      if (definition instanceof Alias alias && alias.target() == null) {
        unit.weak.add(alias.name());
        continue;
      }
      if (!isShared(definition)) {
        unit.locals.put(definition.name(), definition);
        continue;
      }
      var entry = new Entry(unit, definition);
      Entry earlier = exports.putIfAbsent(definition.name(), entry);
      if (earlier != null && !isLibrary) {
        exports.put(definition.name(), choose(earlier, entry));
      }
    }
  }

  private static String machine(Program program) {
    return program.pointerBits()
        + "-bit "
        + (program.order() == ByteOrder.BIG_ENDIAN ? "big-endian " : "")
        + "pointers";
  }

  /**
   * What is weak gives way to anything else. Common data gives way to a real definition, or to
   * larger common data.
   */
  private Entry choose(Entry earlier, Entry later) {
    Definition old = earlier.definition;
    Definition added = later.definition;
    if (added.linkage().is(Linkage.Attribute.WEAK) || old.linkage().is(Linkage.Attribute.WEAK)) {
      return added.linkage().is(Linkage.Attribute.WEAK) ? earlier : later;
    }
    if (added.linkage().common()) {
      boolean larger = old instanceof Data a && added instanceof Data b && b.size() > a.size();
      return old.linkage().common() && larger ? later : earlier;
    }
    if (!old.linkage().common()) {
      Diagnostic finding =
          SourceMap.finding(
              IlCode.DUPLICATE,
              later.unit.program.places().of(added),
              "`$" + added.name() + "` is exported by two modules");
      Span other = earlier.unit.program.places().of(old);
      findings.add(
          other != null && finding instanceof Diagnostic.AtPlace placed
              ? placed.with(other, "the other definition")
              : finding);
    }
    return later;
  }

  private void reach(Unit from, String symbol) {
    if (from.locals.get(symbol) instanceof Definition local) {
      reach(new Entry(from, local));
    } else if (from.weak.contains(symbol)) {
      weakReferences.add(symbol);
    } else if (exports.get(symbol) instanceof Entry entry) {
      reach(entry);
    } else if (unresolved.add(symbol)
        && !supplied.test(symbol)
        && Builtin.named(symbol) == null
        && !symbol.startsWith(Intrinsic.PREFIX)) {
      boolean hidden = units.stream().anyMatch(unit -> unit.locals.containsKey(symbol));
      findings.add(
          SourceMap.finding(
                  IlCode.UNDEFINED_SYMBOL,
                  from.program.places().firstUseOf(symbol),
                  "`$" + symbol + "` is not defined")
              .withHelp(hidden ? "another module has it: mark it `export` there" : null));
    }
  }

  private void reach(Entry entry) {
    if (reached.add(entry.definition)) {
      pending.add(entry);
    }
  }

  private List<Definition> merged() {
    var names = new Names();
    exports.keySet().forEach(names::claim);
    unresolved.forEach(names::claim);
    weakReferences.stream()
        .filter(it -> !exports.containsKey(it) && !unresolved.contains(it))
        .forEach(names::claim);
    var merged = new ArrayList<Definition>();
    for (Unit unit : units) {
      List<Definition> kept =
          unit.program.definitions().stream().filter(reached::contains).toList();
      var renamed = new HashMap<String, String>();
      for (Definition definition : kept) {
        String name = isShared(definition) ? definition.name() : names.claim(definition.name());
        if (!name.equals(definition.name())) {
          renamed.put(definition.name(), name);
        }
      }
      for (Definition definition : kept) {
        merged.add(
            renamed.isEmpty()
                ? definition
                : definition.rename(symbol -> renamed.getOrDefault(symbol, symbol)));
      }
    }
    for (String name : weakReferences) {
      if (!unresolved.contains(name)
          && !(exports.get(name) instanceof Entry entry && reached.contains(entry.definition))) {
        merged.add(Alias.weakReference(name));
      }
    }
    return Aliases.resolved(merged);
  }
}
