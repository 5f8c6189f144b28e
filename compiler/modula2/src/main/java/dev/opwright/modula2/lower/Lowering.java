package dev.opwright.modula2.lower;

import dev.opwright.il.Aggregate;
import dev.opwright.il.Definition;
import dev.opwright.il.Linkage;
import dev.opwright.il.Primitive;
import dev.opwright.il.Program;
import dev.opwright.il.Value;
import dev.opwright.modula2.options.CompilerOptions;
import dev.opwright.modula2.tree.CheckedProgram;
import dev.opwright.modula2.tree.Procedure;
import dev.opwright.modula2.tree.Routine;
import dev.opwright.modula2.tree.Term;
import dev.opwright.modula2.tree.Variable;
import dev.opwright.runtime.CLibrary;
import dev.opwright.runtime.OutsideSymbols;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Lowers a whole program: all of the user's procedures, and those of the library that they reach.
 * It reads nothing but the checked tree.
 */
public final class Lowering {
  final CheckedProgram program;
  final CompilerOptions options;
  final StaticData statics = new StaticData(this);
  final Shape pointer;
  final Shape word;

  /** The procedures that have others nested in them. */
  final Set<Procedure> enclosing = new HashSet<>();

  /** Whether every access through a pointer or a VAR parameter is volatile. */
  final boolean reachesDevices;

  /** Whether the user's code has been seen to make a pointer that may lead to a device. */
  boolean makesPointers;

  private final OutsideSymbols outside;
  private final Set<Procedure> reached = new HashSet<>();
  private final Deque<Routine> waiting = new ArrayDeque<>();
  private final Map<Procedure, Map<Variable, Long>> frameLayouts = new HashMap<>();

  private Lowering(
      CheckedProgram program,
      CompilerOptions options,
      OutsideSymbols outside,
      boolean reachesDevices) {
    this.reachesDevices = reachesDevices;
    this.program = program;
    this.options = options;
    this.outside = outside;
    pointer = new Shape(options.pointerBits() / 8, false, false);
    word = new Shape(options.wordBits() / 8, false, false);
  }

  /** The program as one module of IL, which exports what the code outside it needs. */
  public static Program lower(
      CheckedProgram program, CompilerOptions options, OutsideSymbols outside) {
    Set<String> wanted = outside.needed();
    // Code that is not at hand may pass in any pointer.
    boolean open =
        !program.hasProgramModule()
            || program.routines().values().stream()
                .anyMatch(it -> !it.bundled() && wanted.contains(it.procedure().symbol()));
    var first = new Lowering(program, options, outside, open);
    Program lowered = first.lowerAll(wanted);
    return open || !first.makesPointers
        ? lowered
        : new Lowering(program, options, outside, true).lowerAll(wanted);
  }

  private Program lowerAll(Set<String> wanted) {
    for (Routine routine : program.routines().values()) {
      Procedure procedure = routine.procedure();
      if (procedure.parent() != null) {
        enclosing.add(procedure.parent());
      }
      if (!routine.bundled() || wanted.contains(procedure.symbol())) {
        reference(procedure);
      }
    }
    var definitions = new ArrayList<Definition>();
    if (program.hasProgramModule()) {
      definitions.addAll(new EntryPoint(this).functions());
    }
    while (!waiting.isEmpty()) {
      Routine routine = waiting.remove();
      Procedure procedure = routine.procedure();
      boolean exported =
          wanted.contains(procedure.symbol())
              || (!program.hasProgramModule() && !routine.bundled() && procedure.parent() == null);
      definitions.add(
          new RoutineLowering(this, routine, exported ? Linkage.EXPORTED : Linkage.LOCAL)
              .function());
    }
    definitions.addAll(statics.all());
    return new Program(options.pointerBits(), options.order(), definitions);
  }

  /** The address of a procedure, which is then lowered too. */
  Value.Global reference(Procedure procedure) {
    Routine routine = program.routines().get(procedure);
    if (routine != null && reached.add(procedure)) {
      waiting.add(routine);
    }
    return Value.global(procedure.symbol());
  }

  /** Whether a callee is one of the library's, or of the host's. */
  boolean isBundled(Term callee) {
    return callee instanceof Term.ProcedureValue(Procedure named, _)
        && (program.routines().get(named) instanceof Routine routine
            ? routine.bundled()
            : Primitive.named(named.symbol()) != null
                || !outside.defined().contains(named.symbol()) && CLibrary.defines(named.symbol()));
  }

  /** A procedure of the library module that compiled code relies on. */
  Procedure runtime(String name) {
    return Objects.requireNonNull(program.library().get("Runtime." + name), name);
  }

  /** The room for one address or one bound in a frame. */
  int cellSize() {
    return Math.max(pointer.size(), word.size());
  }

  /** Where a procedure keeps the variables that nested ones use. Its own link comes first. */
  Map<Variable, Long> frameLayout(Procedure procedure) {
    return frameLayouts.computeIfAbsent(
        procedure,
        _ -> {
          var offsets = new LinkedHashMap<Variable, Long>();
          long end = cellSize();
          for (Variable variable : program.captured().getOrDefault(procedure, Set.of())) {
            long offset = Aggregate.alignUp(end, Math.max(cellSize(), variable.type().alignment()));
            offsets.put(variable, offset);
            end = offset + roomInFrame(variable);
          }
          return offsets;
        });
  }

  long roomInFrame(Variable variable) {
    return Frame.isIndirect(variable)
        ? (long) cellSize() * (1 + Frame.openDimensions(variable.type()))
        : variable.type().size();
  }
}
