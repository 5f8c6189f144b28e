package dev.opwright.generator.source;

import dev.opwright.generator.source.Language.Type;
import dev.opwright.generator.text.Identifiers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** The private functions of one generated file: its own, and those it needs from libraries. */
public final class Unit {
  /** What libraries and frames call without defining it; a description's names keep clear. */
  private static final String[] FIXED_NAMES = {
    "print", "printKnown", "matchInstruction", "matchRoots", "nameOfKind", "textOfKind"
  };

  public final Language language;
  private final Map<String, Routine> library = new LinkedHashMap<>();
  private final Map<String, Routine> own = new LinkedHashMap<>();
  private final Identifiers names = new Identifiers(FIXED_NAMES);
  private final Map<Object, String> defined = new HashMap<>();

  /** Takes the names of files under {@code runtime/}; a later one's functions replace others. */
  public Unit(Language language, String... libraries) {
    this.language = language;
    for (String file : libraries) {
      Routine.allIn(language.library(file))
          .forEach(routine -> library.put(routine.name(), routine));
    }
    library.keySet().forEach(names::unique);
  }

  /** A name for a function that is yet to be defined. */
  public String name(String wanted) {
    return names.unique(wanted);
  }

  /** The name of the one function for {@code key}, which {@code define} writes on first use. */
  public String once(Object key, String wanted, Consumer<String> define) {
    String name = defined.get(key);
    if (name == null) {
      name = name(wanted);
      defined.put(key, name);
      define.accept(name);
    }
    return name;
  }

  /** Defines a function; if the body can end without a result, it gives "nothing found". */
  public void define(String name, Signature signature, Block body) {
    Block whole = language.unused(signature, body.toString()).add(body);
    Type result = signature.result();
    if (!body.returns() && result != Type.VOID) {
      whole.add(
          "return "
              + (result == Type.TEXT ? language.nullText() : result == Type.BOOLEAN ? "false" : "0")
              + ";");
    }
    own.put(
        name,
        new Routine(
            name, "", language.head(name, signature), new Block().indented(whole).toString()));
  }

  /**
   * Defines a function that switches on an {@code int}, in parts if it is large.
   *
   * @param label how a case's number is written
   */
  public void defineSwitch(
      String name,
      Signature signature,
      String selector,
      SortedMap<Integer, Block> cases,
      IntFunction<String> label) {
    var parts = new ArrayList<SortedMap<Integer, Block>>(List.of(new TreeMap<>()));
    int weight = 0;
    for (var entry : cases.entrySet()) {
      if (weight > Block.MAX_WEIGHT / 2) {
        parts.add(new TreeMap<>());
        weight = 0;
      }
      parts.getLast().put(entry.getKey(), entry.getValue());
      weight += entry.getValue().weight() + 20;
    }
    if (parts.size() == 1) {
      define(name, signature, switchOver(selector, cases, label));
      return;
    }
    var body = new Block();
    for (var part : parts) {
      String partName = name(name + "Part");
      define(partName, signature, switchOver(selector, part, label));
      String call = signature.call(language, partName) + ";";
      Block delegate =
          signature.result() == Type.VOID
              ? Block.of(call).add("return;")
              : Block.of("return " + call);
      body.braced("if (" + selector + " <= " + label.apply(part.lastKey()) + ")", delegate);
    }
    define(name, signature, body);
  }

  private static Block switchOver(
      String selector, SortedMap<Integer, Block> cases, IntFunction<String> label) {
    var alike = new LinkedHashMap<String, List<Integer>>();
    cases.forEach(
        (number, body) ->
            alike.computeIfAbsent(body.toString(), _ -> new ArrayList<>()).add(number));
    var arms = new Block();
    for (List<Integer> numbers : alike.values()) {
      List<String> labels = numbers.stream().map(it -> "case " + label.apply(it) + ":").toList();
      arms.arm(labels, Objects.requireNonNull(cases.get(numbers.getFirst())));
    }
    arms.arm(List.of("default:"), new Block());
    return cases.isEmpty() ? new Block() : new Block().braced("switch (" + selector + ")", arms);
  }

  /** The functions that some code calls, directly or not: the file's own first, callers first. */
  public List<Routine> reachedFrom(String code) {
    var reached = new LinkedHashMap<String, Routine>();
    var pending = new ArrayDeque<>(Routine.callsIn(code));
    while (!pending.isEmpty()) {
      String name = pending.pop();
      Routine routine = own.getOrDefault(name, library.get(name));
      if (routine != null && reached.putIfAbsent(name, routine) == null) {
        Routine.callsIn(routine.body()).reversed().forEach(pending::push);
      }
    }
    var ordered = new ArrayList<>(reached.values());
    ordered.sort(Comparator.comparing(routine -> !own.containsKey(routine.name())));
    return ordered;
  }
}
