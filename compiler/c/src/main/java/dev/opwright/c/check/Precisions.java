package dev.opwright.c.check;

import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Structure;
import dev.opwright.c.tree.Term;
import java.util.IdentityHashMap;
import java.util.Map;

/**
 * As in gcc, a bit-field wider than {@code int} acts as an integer of just its width: with {@code
 * unsigned long long f : 40}, {@code s.f << 8} has 40 bits, and {@code s.f + 1ULL} has 64.
 */
final class Precisions {
  private final Context context;

  /** The results of operators that have fewer bits than their type. */
  private final Map<Term, Integer> narrow = new IdentityHashMap<>();

  Precisions(Context context) {
    this.context = context;
  }

  /** The bits of a promoted integer. */
  int of(Term term) {
    if (Conversions.bitField(term) instanceof Structure.Bits bits) {
      return Math.max(bits.width(), context.model.intBits());
    }
    return narrow.getOrDefault(term, context.conversions.promotedType(term).bits());
  }

  boolean isNarrow(Term term) {
    return term.type().isInteger() && of(term) < context.conversions.promotedType(term).bits();
  }

  /** A value of a promoted type, wrapped to so many bits. */
  Term wrap(Term term, int bits) {
    CType type = term.type();
    if (!type.isInteger() || bits >= type.bits()) {
      return term;
    }
    Token at = term.at();
    Term spare = context.integer(at, type.bits() - bits);
    Term raised = Folding.arithmetic(type, at, Kind.SHIFT_LEFT, term, spare);
    Term wrapped = Folding.arithmetic(type, at, Kind.SHIFT_RIGHT, raised, spare);
    narrow.put(wrapped, bits);
    return wrapped;
  }
}
