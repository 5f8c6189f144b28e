package dev.opwright.readers.vadl.typing;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Span;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.wide.Wide;
import dev.opwright.readers.vadl.typing.Namespace.Symbol;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Stands a number in for a function whose strings are too many to list, as those of a register list
 * are: one for each value of its bits.
 */
final class StringFunctions {
  private final Findings findings;
  private final Set<Symbol> tooMany = new HashSet<>();
  private boolean inside;

  StringFunctions(Findings findings) {
    this.findings = findings;
  }

  /** {@code body} writes the function out. */
  Val call(Symbol function, List<Val> arguments, Span span, Supplier<Val> body) {
    if (inside
        || arguments.size() != 1
        || !(arguments.getFirst() instanceof Val.Vec(Wide bits, _))
        || bits.width() > Long.SIZE) {
      return body.get();
    }
    inside = true;
    try {
      if (!tooMany.contains(function)) {
        return body.get();
      }
    } catch (Refusal refusal) {
      if (refusal.findings().getFirst().code() != IsaCode.TOO_COMPLEX) {
        throw refusal;
      }
      tooMany.add(function);
      findings.skip(
          function.span(),
          "`"
              + function.name()
              + "`, which has too many strings; its argument is written as a number");
    } finally {
      inside = false;
    }
    return new Val.Text(new SymbolicString.Digits(span, bits.expr(), false, 16));
  }
}
