package dev.opwright.modula2.check;

import dev.opwright.modula2.resolve.Standard;
import dev.opwright.modula2.resolve.Symbol;
import dev.opwright.modula2.tree.DataType;
import dev.opwright.modula2.tree.Term;

/** What a name, or a name with selectors, turns out to be. */
sealed interface Meaning {
  Meaning INVALID = new OfValue(Term.INVALID);

  record OfValue(Term term) implements Meaning {}

  record OfType(DataType type) implements Meaning {}

  record OfModule(Symbol.Namespace module) implements Meaning {}

  record OfStandard(Standard procedure) implements Meaning {}

  default boolean isInvalid() {
    return this instanceof OfValue(Term term) && term.type() == DataType.INVALID;
  }

  default String describe() {
    return switch (this) {
      case OfValue _ -> "a value";
      case OfType _ -> "a type";
      case OfModule _ -> "a module";
      case OfStandard _ -> "a standard procedure";
    };
  }
}
