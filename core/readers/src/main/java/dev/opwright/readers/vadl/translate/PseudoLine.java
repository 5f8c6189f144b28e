package dev.opwright.readers.vadl.translate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.readers.vadl.typing.Graph;
import java.util.Map;

/**
 * An instruction within a pseudo-instruction. Values are formulas of the latter's parameters.
 *
 * @param offset the cells before it
 * @param fields the values of its fields, as far as they are known
 * @param accesses for an access function's formula, the value that it is to have
 */
record PseudoLine(
    Span span,
    Instructions.Written target,
    int offset,
    Map<Integer, Expr> fields,
    Map<Expr, Expr> accesses) {
  /** A formula of the instruction's fields, as one of the parameters. */
  Expr given(Graph graph, Expr formula) {
    return graph.substitute(
        formula,
        leaf ->
            switch (leaf) {
              case Expr.Field field -> field(field.slot());
              case Expr.Address(int width, boolean next) ->
                  Exprs.binary(
                      BinaryOp.ADD,
                      new Expr.Address(width, false),
                      Exprs.constant(width, offset + (next ? target.machine().cells() : 0)));
              default -> leaf;
            });
  }

  Expr field(int index) {
    Expr value = fields.get(index);
    if (value == null) {
      String name = target.machine().format().fields().get(index).name().text();
      throw IsaCode.MISSING.refusal(
          span,
          "this gives no value for `" + name + "`",
          accesses.isEmpty()
              ? "add `" + name + " = ...`"
              : "add one, or write an encoder for it in its format: `" + name + " := ...`");
    }
    return value;
  }

  boolean knows(FieldBits bits) {
    return fields.keySet().containsAll(bits.masks().keySet());
  }
}
