package dev.opwright.modula2.tree;

import dev.opwright.diagnostics.Span;
import java.util.List;

/**
 * The checked code of a procedure.
 *
 * @param bundled whether it belongs to the compiler's own library, which runs without checks
 */
public record Routine(
    Procedure procedure, List<Variable> parameters, List<Action> body, boolean bundled, Span end) {}
