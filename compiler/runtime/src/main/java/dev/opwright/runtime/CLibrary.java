package dev.opwright.runtime;

import dev.opwright.c.CCompiler;
import dev.opwright.c.options.COptions;
import dev.opwright.c.options.Headers;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.il.DataModel;
import dev.opwright.il.Definition;
import dev.opwright.il.Linkage;
import dev.opwright.il.Program;
import dev.opwright.il.opt.Optimizer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The C library, for one machine and for what one program {@linkplain Need needs}. A member is a
 * source with some macros, such as {@code printf.c WIDE}; {@code members.txt} lists what each
 * exports. It is compiled when a name first leads to it, and its optimised IL is cached.
 */
public final class CLibrary {
  /** The headers that programs may include. */
  public static final Headers HEADERS = name -> source("include/", name);

  /**
   * Some members, and what the wanted part of them uses.
   *
   * @param taken the exported names that are reached in them
   * @param missing the names that they leave to others
   */
  record Selection(List<Program> members, Set<String> taken, Set<String> missing) {}

  private static final Map<String, Program> LOADED = new ConcurrentHashMap<>();

  private static final class Lazy {
    static final String INDEX = Objects.requireNonNull(text("members.txt")).replace("\n", " \n");
  }

  private final DataModel model;
  private final Set<Need> needs;

  CLibrary(DataModel model, Set<Need> needs) {
    this.model = model;
    this.needs = new TreeSet<>(needs);
  }

  private static @Nullable String text(String path) {
    return Resources.text(CLibrary.class, "c/" + path);
  }

  private static @Nullable Source source(String folder, String name) {
    return name.endsWith(".h") && !name.contains("..") && text(folder + name) instanceof String text
        ? Source.of("<library>/" + name, text)
        : null;
  }

  public static boolean defines(String name) {
    return memberOf(name) != null;
  }

  private static @Nullable String memberOf(String name) {
    String index = Lazy.INDEX;
    int at = name.contains(" ") ? -1 : index.indexOf(" " + name + " ");
    if (at < 0) {
      return null;
    }
    int start = index.lastIndexOf('\n', at) + 1;
    int colon = index.indexOf(':', start);
    return colon < at ? index.substring(start, colon) : null;
  }

  /** The members that some names lead to. A name that the program defines leads nowhere. */
  Selection select(Collection<String> wanted, Predicate<String> isDefined) {
    var members = new TreeMap<String, Program>();
    var definitions = new HashMap<String, Map<String, Definition>>();
    var taken = new TreeSet<String>();
    var missing = new TreeSet<String>();
    var reached = new HashSet<List<String>>();
    var seen = new HashSet<String>();
    for (Collection<String> names = wanted; !names.isEmpty(); ) {
      var homes = new TreeMap<String, String>();
      for (String name : names) {
        if (seen.add(name) && !isDefined.test(name) && memberOf(name) instanceof String member) {
          homes.put(name, member);
        } else if (!taken.contains(name) && !homes.containsKey(name)) {
          missing.add(name);
        }
      }
      List<String> fresh =
          homes.values().stream().distinct().filter(it -> !members.containsKey(it)).toList();
      List<Program> loaded = fresh.parallelStream().map(this::load).toList();
      for (int at = 0; at < fresh.size(); at++) {
        var own = new HashMap<String, Definition>();
        loaded.get(at).definitions().forEach(it -> own.put(it.name(), it));
        members.put(fresh.get(at), loaded.get(at));
        definitions.put(fresh.get(at), own);
      }
      var next = new ArrayList<String>();
      homes.forEach(
          (name, member) -> {
            Map<String, Definition> own = Objects.requireNonNull(definitions.get(member));
            (own.containsKey(name) ? taken : missing).add(name);
            var pending = new ArrayDeque<>(List.of(name));
            while (pending.poll() instanceof String user) {
              if (reached.add(List.of(member, user)) && own.get(user) instanceof Definition it) {
                it.forEachReference(
                    used ->
                        (own.get(used) instanceof Definition near && !near.linkage().exported()
                                ? pending
                                : next)
                            .add(used));
              }
            }
          });
      names = next;
    }
    return new Selection(List.copyOf(members.values()), taken, missing);
  }

  private Program load(String member) {
    List<String> words = List.of(member.split(" "));
    String text = Objects.requireNonNull(text("src/" + words.getFirst()));
    var macros = new ArrayList<>(words.subList(1, words.size()));
    needs.stream().map(Need::macro).filter(text::contains).forEach(macros::add);
    String key = words.getFirst() + " " + macros + " " + model;
    if (LOADED.get(key) instanceof Program known) {
      return known;
    }
    List<Definition> definitions =
        StoredIl.of(key, () -> compile(words.getFirst(), macros, model).definitions()).all();
    // It has no places, which would lie in text that no user has.
    return LOADED.computeIfAbsent(
        key, _ -> new Program(model.pointerBits(), model.order(), definitions));
  }

  static Program translate(String file, List<String> macros, DataModel model) {
    var options = new COptions.Builder();
    List.of("-O2", "-ffreestanding").forEach(options::accept);
    macros.forEach(it -> options.accept("-D" + it));
    Headers headers = name -> source("src/", name) instanceof Source own ? own : HEADERS.find(name);
    var findings = new Diagnostics();
    Source source = Source.of("<library>/" + file, Objects.requireNonNull(text("src/" + file)));
    var output = new CCompiler(model, options.build(), headers).compile(source, findings);
    requireNoErrors(findings);
    return output.orElseThrow().result();
  }

  /**
   * All that it exports is weak, so that no call of it is expanded before a program can replace it.
   */
  private static Program compile(String file, List<String> macros, DataModel model) {
    Program program = translate(file, macros, model);
    return Optimizer.optimize(
        program.with(
            program.definitions().stream()
                .map(
                    it ->
                        it.linkage().exported()
                            ? it.withLinkage(it.linkage().with(Linkage.Attribute.WEAK))
                            : it)
                .toList()));
  }

  private static void requireNoErrors(Diagnostics findings) {
    if (findings.hasErrors()) {
      throw new Refusal(findings.sorted());
    }
  }
}
