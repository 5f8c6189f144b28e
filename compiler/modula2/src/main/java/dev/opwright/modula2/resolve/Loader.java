package dev.opwright.modula2.resolve;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.inputs.Inputs;
import dev.opwright.modula2.codes.Modula2Code;
import dev.opwright.modula2.options.CompilerOptions;
import dev.opwright.modula2.syntax.Declaration;
import dev.opwright.modula2.syntax.Name;
import dev.opwright.modula2.syntax.Unit;
import dev.opwright.modula2.syntax.UnitParser;
import dev.opwright.runtime.Resources;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds and parses the given files and every module that they import. */
public final class Loader {
  private static final String LIBRARY = "/dev/opwright/modula2/library/";
  private static final List<String> DEFINITION_ENDINGS = List.of(".def", ".DEF", ".md");
  private static final List<String> IMPLEMENTATION_ENDINGS = List.of(".mod", ".MOD", ".mi");

  private final CompilerOptions options;
  private final Diagnostics findings;
  private final Set<Path> folders = new LinkedHashSet<>();
  private final Map<String, Unit> givenDefinitions = new HashMap<>();
  private final Map<String, Unit> givenImplementations = new HashMap<>();
  private final Map<String, LoadedModule> users = new HashMap<>();
  private final Map<String, LoadedModule> bundled = new HashMap<>();
  private final List<LoadedModule> ordered = new ArrayList<>();

  public Loader(CompilerOptions options, Diagnostics findings) {
    this.options = options;
    this.findings = findings;
  }

  /** All that was loaded, each module after those it imports: the order of initialisation. */
  public List<LoadedModule> modules() {
    return List.copyOf(ordered);
  }

  /** Loads the files of one program: at most one program module, and any separate modules. */
  public void loadFiles(List<Path> files) {
    var separate = new ArrayList<Name>();
    Unit program = null;
    for (Path file : files) {
      folders.add(file.resolveSibling(""));
      Unit unit = read(file);
      if (unit == null) {
        continue;
      }
      if (unit.kind() != Unit.Kind.PROGRAM) {
        (unit.kind() == Unit.Kind.DEFINITION ? givenDefinitions : givenImplementations)
            .put(unit.name().text(), unit);
        separate.add(unit.name());
      } else if (program == null) {
        program = unit;
      } else {
        findings.add(
            Diagnostic.at(
                    Modula2Code.BAD_PROGRAM,
                    unit.name().span(),
                    "a program has one program module, and this is a second")
                .with(program.name().span(), "the first"));
      }
    }
    folders.addAll(options.importPath());
    LoadedModule main =
        program == null ? null : new LoadedModule(program.name().text(), false, null, program);
    if (main != null) {
      loadImports(main);
    }
    for (Name name : separate) {
      if (user(name) == null) {
        missing(name);
      }
    }
    if (main != null) {
      ordered.add(main);
    }
  }

  /** Loads a module of the compiler's own library; null if there is none of that name. */
  public @Nullable LoadedModule library(String name) {
    LoadedModule known = bundled.get(name);
    if (known != null) {
      return known;
    }
    Unit definition = resource(name + ".def");
    return definition == null
        ? null
        : enter(new LoadedModule(name, true, definition, resource(name + ".mod")), bundled);
  }

  private LoadedModule enter(LoadedModule module, Map<String, LoadedModule> table) {
    table.put(module.name(), module);
    loadImports(module);
    ordered.add(module);
    return module;
  }

  private @Nullable LoadedModule user(Name name) {
    LoadedModule known = users.get(name.text());
    if (known != null) {
      return known;
    }
    int errors = findings.errorCount();
    Unit definition = find(name, Unit.Kind.DEFINITION);
    Unit implementation = definition == null ? null : find(name, Unit.Kind.IMPLEMENTATION);
    if (findings.errorCount() > errors) {
      return enter(new LoadedModule(name.text(), false, definition, implementation), users);
    }
    if (definition == null
        || (implementation == null && !definition.foreign() && needsImplementation(definition))) {
      // A stray copy of a library's definition module leaves the library in force.
      LoadedModule library = library(name.text());
      if (library != null || definition == null) {
        return library;
      }
      findings.add(
          Diagnostic.at(
                  Modula2Code.MISSING_MODULE,
                  name.span(),
                  "cannot find the implementation of `" + name.text() + "`")
              .with(definition.name().span(), "its definition")
              .withHelp(whereToPut(name.text() + ".mod")));
    }
    return enter(new LoadedModule(name.text(), false, definition, implementation), users);
  }

  private static boolean needsImplementation(Unit definition) {
    return definition.block().declarations().stream()
        .anyMatch(declaration -> declaration instanceof Declaration.Subroutine);
  }

  private void loadImports(LoadedModule module) {
    for (Unit unit : module.units()) {
      var needed = new ArrayList<Name>();
      for (Declaration.Import clause : unit.imports()) {
        needed.addAll(clause.from() == null ? clause.names() : List.of(clause.from()));
      }
      var inner = new ArrayList<Name>();
      var local = new HashSet<String>();
      gatherLocalImports(unit.block(), inner, local);
      inner.stream().filter(name -> !local.contains(name.text())).forEach(needed::add);
      for (Name name : needed) {
        if (name.text().equals("SYSTEM")) {
          continue;
        }
        LoadedModule imported = module.bundled() ? library(name.text()) : user(name);
        if (imported == null) {
          missing(name);
        } else {
          module.imports.put(name.text(), imported);
        }
      }
    }
  }

  /** A local module may import straight from a separate one. */
  private static void gatherLocalImports(
      Declaration.Block block, List<Name> sources, Set<String> local) {
    for (Declaration declaration : block.declarations()) {
      if (declaration instanceof Declaration.LocalModule module) {
        local.add(module.name().text());
        module.imports().stream()
            .flatMap(clause -> Stream.ofNullable(clause.from()))
            .forEach(sources::add);
        gatherLocalImports(module.block(), sources, local);
      } else if (declaration instanceof Declaration.Subroutine procedure
          && procedure.block() != null) {
        gatherLocalImports(procedure.block(), sources, local);
      }
    }
  }

  private void missing(Name name) {
    if (name.text().equals("COROUTINES")) {
      findings.add(
          Diagnostic.at(Modula2Code.UNSUPPORTED, name.span(), "coroutines are not supported"));
    } else {
      findings.add(
          Modula2Code.MISSING_MODULE.at(
              name.span(),
              "cannot find the definition of module `" + name.text() + "`",
              whereToPut(name.text() + ".def")));
    }
  }

  private static String whereToPut(String file) {
    return "put " + file + " beside the source, or name its folder with -I";
  }

  private @Nullable Unit find(Name name, Unit.Kind kind) {
    boolean definition = kind == Unit.Kind.DEFINITION;
    Unit given = (definition ? givenDefinitions : givenImplementations).get(name.text());
    if (given != null) {
      return given;
    }
    String text = name.text();
    for (Path folder : folders) {
      for (String stem :
          List.of(text, text.toLowerCase(Locale.ROOT), text.toUpperCase(Locale.ROOT))) {
        for (String ending : definition ? DEFINITION_ENDINGS : IMPLEMENTATION_ENDINGS) {
          Path file = folder.resolve(stem + ending);
          // Mocka's .md is a definition module only beside its .mi; otherwise it is Markdown.
          if (!Inputs.isFile(file)
              || (ending.equals(".md") && !Files.exists(folder.resolve(stem + ".mi")))) {
            continue;
          }
          Unit unit = read(file);
          if (unit == null || (unit.kind() == kind && unit.name().text().equals(text))) {
            return unit;
          }
          if (stem.equals(text)) {
            findings.add(
                Diagnostic.at(
                        Modula2Code.WRONG_MODULE,
                        unit.name().span(),
                        "this file should hold " + kind + " MODULE " + text)
                    .with(name.span(), "imported here"));
            return null;
          }
        }
      }
    }
    return null;
  }

  private @Nullable Unit read(Path file) {
    try {
      return UnitParser.parse(Source.read(file), options.iso(), findings);
    } catch (Refusal refusal) {
      findings.addAll(refusal.findings());
      return null;
    }
  }

  /** Where the dialects differ, the library holds PIM's version in a folder of its own. */
  private @Nullable Unit resource(String file) {
    for (String path : options.iso() ? List.of(file) : List.of("pim/" + file, file)) {
      if (Resources.text(Loader.class, LIBRARY + path) instanceof String text) {
        return UnitParser.parse(Source.of("<library>/" + path, text), true, findings);
      }
    }
    return null;
  }
}
