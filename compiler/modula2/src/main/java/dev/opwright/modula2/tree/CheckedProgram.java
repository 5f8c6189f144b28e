package dev.opwright.modula2.tree;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * All that lowering reads.
 *
 * @param routines in the order of the text; a foreign procedure has none
 * @param library the procedures of the compiler's own library, by {@code Module.Name}
 * @param initializers the modules' bodies, in the order in which they run
 * @param finalizers their FINALLY parts, in that same order; they run in reverse
 * @param captured for each procedure, its variables that nested procedures use
 * @param addressed the variables that must have an address
 * @param hasProgramModule whether there is a program to start, or only separate modules
 * @param handlesExceptions whether EXCEPT occurs anywhere
 */
public record CheckedProgram(
    Map<Procedure, Routine> routines,
    Map<String, Procedure> library,
    List<Procedure> initializers,
    List<Procedure> finalizers,
    Map<Procedure, Set<Variable>> captured,
    Set<Variable> addressed,
    List<Feature.Use> features,
    boolean hasProgramModule,
    boolean handlesExceptions) {}
