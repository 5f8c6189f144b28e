package dev.opwright.readers.vadl.translate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.readers.vadl.parse.Ex;
import dev.opwright.readers.vadl.typing.DataType;
import dev.opwright.readers.vadl.typing.Graph;
import dev.opwright.readers.vadl.typing.SymbolicString;
import dev.opwright.readers.vadl.typing.Val;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An instruction or a pseudo-instruction, as far as its syntax needs to know it.
 *
 * @param owner the name of its format, or its own
 * @param inputs its fields or its parameters
 * @param used the bits that its meaning depends on
 * @param takesNegative whether a number that is printed unsigned may be written as a negative one
 * @param files the register file that a value chooses from; null if there is none
 * @param targets the addresses that it jumps to
 * @param accesses the values of the access functions that its behaviour uses; null for a
 *     pseudo-instruction
 * @param predicates conditions on its inputs
 * @param encoders for a value that is printed and its bits, an encoder that is written by hand
 */
record SyntaxOwner(
    Span span,
    String owner,
    List<Input> inputs,
    FieldBits used,
    Predicate<SymbolicString.Digits> takesNegative,
    Function<Expr, Val.@Nullable Bank> files,
    List<Expr> targets,
    @Nullable List<Val.Vec> accesses,
    List<Expr> predicates,
    BiFunction<Expr, FieldBits, @Nullable Expr> encoders) {
  /** A field or a parameter. */
  record Input(Ex.Name name, DataType type) {}

  Expr input(int index) {
    return new Expr.Field(index, inputs.get(index).type.width());
  }

  /** The file of the index that is this value, or else of one that shares bits with it. */
  static Val.@Nullable Bank fileOf(Graph graph, Expr value, Map<Expr, Val.Bank> indexed) {
    FieldBits bits = FieldBits.of(graph, List.of(value));
    return indexed.containsKey(value)
        ? indexed.get(value)
        : indexed.entrySet().stream()
            .filter(
                it ->
                    !graph.readsState(it.getKey())
                        && FieldBits.of(graph, List.of(it.getKey())).meets(bits))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(null);
  }
}
