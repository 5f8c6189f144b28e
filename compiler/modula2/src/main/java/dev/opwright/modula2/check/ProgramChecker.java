package dev.opwright.modula2.check;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.modula2.options.CompilerOptions;
import dev.opwright.modula2.resolve.LoadedModule;
import dev.opwright.modula2.resolve.Resolution;
import dev.opwright.modula2.resolve.Scope;
import dev.opwright.modula2.syntax.Declaration;
import dev.opwright.modula2.syntax.Unit;
import dev.opwright.modula2.tree.Action;
import dev.opwright.modula2.tree.CheckedProgram;
import dev.opwright.modula2.tree.DataType;
import dev.opwright.modula2.tree.Feature;
import dev.opwright.modula2.tree.Procedure;
import dev.opwright.modula2.tree.Routine;
import dev.opwright.modula2.tree.Signature;
import dev.opwright.modula2.tree.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks every declaration and every body of a resolved program. */
public final class ProgramChecker {
  private static final Signature NO_PARAMETERS =
      new Signature(List.of(), false, null, false, false);

  private final Meanings meanings;
  private final Resolution resolution;
  private final Map<Procedure, Routine> routines = new LinkedHashMap<>();
  private final Map<String, Procedure> library = new HashMap<>();
  private final List<Procedure> initializers = new ArrayList<>();
  private final List<Procedure> finalizers = new ArrayList<>();
  private boolean handlesExceptions;

  private ProgramChecker(Meanings meanings) {
    this.meanings = meanings;
    resolution = meanings.resolution;
  }

  /** The checked tree. It may be lowered only if no errors were found. */
  public static CheckedProgram check(
      Resolution resolution, CompilerOptions options, Diagnostics findings) {
    var meanings = new Meanings(resolution, options, findings);
    var checker = new ProgramChecker(meanings);
    resolution.modules().forEach(checker::module);
    meanings.settle();
    boolean hasProgramModule =
        resolution.modules().stream().anyMatch(module -> module.definition() == null);
    return new CheckedProgram(
        checker.routines,
        checker.library,
        checker.initializers,
        checker.finalizers,
        meanings.captured,
        meanings.addressed,
        meanings.features,
        hasProgramModule,
        checker.handlesExceptions);
  }

  private void module(LoadedModule module) {
    Unit definition = module.definition();
    if (definition != null) {
      declarations(definition.block());
    }
    Unit unit = module.implementation();
    if (unit == null) {
      return;
    }
    Declaration.Block block = unit.block();
    declarations(block);
    String path = resolution.scopeOf(block).path();
    var begin = new Procedure(path + ".BEGIN", NO_PARAMETERS, null, unit.name().span());
    var end = new Procedure(path + ".FINALLY", NO_PARAMETERS, null, unit.name().span());
    addBody(
        new Routine(begin, List.of(), start(block, begin, null), module.bundled(), block.end()),
        initializers);
    addBody(
        new Routine(end, List.of(), finish(block, end), module.bundled(), block.end()), finalizers);
  }

  private void addBody(Routine routine, List<Procedure> order) {
    if (!routine.body().isEmpty()) {
      routines.put(routine.procedure(), routine);
      order.add(routine.procedure());
    }
  }

  private void declarations(Declaration.Block block) {
    Scope scope = resolution.scopeOf(block);
    for (Declaration declaration : block.declarations()) {
      Meaning meaning = meanings.of(resolution.symbolOf(declaration), declaration.name().span());
      if (declaration instanceof Declaration.LocalModule module) {
        declarations(module.block());
        if (scope.owner() != null && !module.block().finalization().isEmpty()) {
          meanings.features.add(new Feature.Use(Feature.DYNAMIC_FINALLY, module.name().span()));
        }
      } else if (declaration instanceof Declaration.Subroutine text
          && text.block() != null
          && meaning instanceof Meaning.OfValue(Term.ProcedureValue(Procedure procedure, _))) {
        Declaration.Block inner = text.block();
        declarations(inner);
        boolean bundled = scope.module().bundled();
        routines.put(
            procedure,
            new Routine(
                procedure,
                meanings.parametersOf(procedure),
                start(inner, procedure, procedure.signature().result()),
                bundled,
                inner.end()));
        if (bundled && scope.owner() == null) {
          library.put(scope.module().name() + "." + text.name().text(), procedure);
        }
      }
    }
  }

  /** The bodies of a block's local modules, then its own. */
  private List<Action> start(
      Declaration.Block block, Procedure procedure, @Nullable DataType result) {
    var actions = new ArrayList<Action>();
    for (Declaration.Block local : localModules(block)) {
      enclose(start(local, procedure, null), actions);
    }
    actions.addAll(body(block, block.body(), procedure, result));
    return actions;
  }

  /** A module's FINALLY part, then those of its local modules, last first. */
  private List<Action> finish(Declaration.Block block, Procedure procedure) {
    var actions = new ArrayList<Action>();
    enclose(body(block, block.finalization(), procedure, null), actions);
    for (Declaration.Block local : localModules(block).reversed()) {
      actions.addAll(finish(local, procedure));
    }
    return actions;
  }

  private static void enclose(List<Action> body, List<Action> actions) {
    if (!body.isEmpty()) {
      actions.add(new Action.ModuleBody(body));
    }
  }

  private static List<Declaration.Block> localModules(Declaration.Block block) {
    var blocks = new ArrayList<Declaration.Block>();
    for (Declaration declaration : block.declarations()) {
      if (declaration instanceof Declaration.LocalModule module) {
        blocks.add(module.block());
      }
    }
    return blocks;
  }

  private List<Action> body(
      Declaration.Block block,
      Declaration.Body body,
      Procedure procedure,
      @Nullable DataType result) {
    handlesExceptions |= body.handler() != null;
    return new Statements(
            new Site(meanings, resolution.scopeOf(block), procedure, List.of()),
            result,
            false,
            false)
        .body(body);
  }
}
