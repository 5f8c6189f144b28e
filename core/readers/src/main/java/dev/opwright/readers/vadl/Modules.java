package dev.opwright.readers.vadl;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.diagnostics.inputs.Inputs;
import dev.opwright.diagnostics.scan.Token;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.readers.vadl.macros.Budget;
import dev.opwright.readers.vadl.macros.Expander;
import dev.opwright.readers.vadl.macros.Import;
import dev.opwright.readers.vadl.macros.Models;
import dev.opwright.readers.vadl.parse.Def;
import dev.opwright.readers.vadl.parse.Ex;
import dev.opwright.readers.vadl.parse.VadlParser;
import dev.opwright.readers.vadl.typing.Findings;
import dev.opwright.readers.vadl.typing.Namespace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/** Loads files: each once for one setting of its models. */
final class Modules {
  private static final int MAX_STEPS = 12_000_000;
  private static final int MAX_MACRO_DEPTH = 200;
  private static final int MAX_IMPORT_DEPTH = 64;
  private static final int MAX_FILES = 1000;

  /**
   * A loaded file.
   *
   * @param settable the models that it and its imports define
   */
  private record Loaded(Namespace names, Models models, Set<String> settable) {}

  private final Findings findings;
  private final Budget budget = new Budget("macros", MAX_STEPS, MAX_MACRO_DEPTH);
  private final Map<List<Object>, Loaded> loaded = new HashMap<>();
  private final Set<Path> underWay = new HashSet<>();

  Modules(Findings findings) {
    this.findings = findings;
  }

  Namespace load(Source source) {
    return load(source, Map.of()).names;
  }

  private Loaded load(Source source, Map<String, Token> overrides) {
    var imports = new ArrayList<Map.Entry<Import, Loaded>>();
    var own = new Diagnostics();
    Function<Import, Models> importer =
        wanted -> {
          imports.add(Map.entry(wanted, imported(wanted, source, overrides)));
          return imports.getLast().getValue().models;
        };
    Expander.Expanded expanded = new Expander(overrides, importer, budget, own).expand(source);
    List<Def.Item> items = own.hasErrors() ? List.of() : VadlParser.parse(expanded.tokens(), own);
    own.sorted().forEach(findings::add);
    if (own.hasErrors()) {
      throw new Findings.AlreadyReported();
    }
    var names = new Namespace(items, findings);
    var settable = new TreeSet<>(expanded.defined());
    for (var entry : imports) {
      findings.attempt(() -> adopt(entry.getKey(), entry.getValue(), names));
      settable.addAll(entry.getValue().settable);
    }
    if (!findings.hasErrors()) {
      names.link(findings);
    }
    return new Loaded(names, expanded.models(), settable);
  }

  private Loaded imported(Import wanted, Source importer, Map<String, Token> inherited) {
    var overrides = new TreeMap<>(inherited);
    overrides.putAll(wanted.overrides());
    Loaded[] result = new Loaded[1];
    findings.attempt(() -> result[0] = once(locate(wanted, importer), overrides, wanted.span()));
    if (result[0] == null) {
      throw new Findings.AlreadyReported();
    }
    for (var override : wanted.overrides().entrySet()) {
      String model = override.getKey();
      if (!result[0].settable.contains(model)) {
        findings.add(
            IsaCode.MACRO.refusal(
                override.getValue().span(),
                "`" + wanted.file() + "` has no model `" + model + "`",
                Suggestions.didYouMean(model, result[0].settable, "name one that it defines")));
      }
    }
    return result[0];
  }

  private Loaded once(Path file, Map<String, Token> overrides, Span use) {
    Path identity = file.toAbsolutePath().normalize();
    var key = new ArrayList<Object>(List.of(identity));
    overrides.forEach((model, value) -> key.add(model + "=" + value.text()));
    Loaded known = loaded.get(key);
    if (known != null) {
      return known;
    }
    if (underWay.size() == MAX_IMPORT_DEPTH
        || loaded.size() == MAX_FILES
        || !underWay.add(identity)) {
      throw IsaCode.RECURSION.refusal(
          use,
          "files import each other in a circle, over %s deep, or over %s times"
              .formatted(MAX_IMPORT_DEPTH, MAX_FILES),
          "break the chain here");
    }
    Loaded fresh = load(Source.read(file), overrides);
    underWay.remove(identity);
    loaded.put(key, fresh);
    return fresh;
  }

  private static Path locate(Import wanted, Source importer) {
    String name = wanted.file().endsWith(".vadl") ? wanted.file() : wanted.file() + ".vadl";
    try {
      Path file = Path.of(importer.name()).resolveSibling(name);
      if (Inputs.isFile(file)) {
        return file;
      }
    } catch (java.nio.file.InvalidPathException _) {
      // No file has such a name.
    }
    throw IsaCode.UNKNOWN_DESCRIPTION.refusal(
        wanted.span(),
        "there is no file `" + name + "` beside this one",
        "put it there, or give its path in quotes");
  }

  private static void adopt(Import wanted, Loaded other, Namespace into) {
    if (wanted.paths().isEmpty()) {
      other.names.offered().forEach(into::adopt);
    }
    for (List<Token> path : wanted.paths()) {
      List<String> words = path.stream().map(Token::text).toList();
      Namespace.Symbol symbol = other.names.find(words);
      if (symbol != null) {
        into.adopt(symbol);
      } else if (!other.models.defines(words.getLast())
          && !other.settable.contains(words.getLast())) {
        throw other.names.unknown(
            new Ex.Name(path.getLast().span(), words), "definition", List.of());
      }
    }
  }
}
