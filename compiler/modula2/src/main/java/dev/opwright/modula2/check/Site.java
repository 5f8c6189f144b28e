package dev.opwright.modula2.check;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Span;
import dev.opwright.modula2.codes.Modula2Code;
import dev.opwright.modula2.resolve.Scope;
import dev.opwright.modula2.syntax.Unit;
import dev.opwright.modula2.tree.DataType;
import dev.opwright.modula2.tree.Procedure;
import dev.opwright.modula2.tree.Term;
import dev.opwright.modula2.tree.Variable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A place in the program, from which names are looked up.
 *
 * @param procedure the code being checked; null within a declaration
 * @param opened the records of the enclosing WITH statements, outermost first
 */
record Site(Meanings meanings, Scope scope, @Nullable Procedure procedure, List<Term> opened) {
  BasicTypes types() {
    return meanings.types;
  }

  Expressions expressions() {
    return new Expressions(this);
  }

  Conversions conversions() {
    return new Conversions(this);
  }

  Site within(Term record) {
    return new Site(
        meanings, scope, procedure, Stream.concat(opened.stream(), Stream.of(record)).toList());
  }

  /** Reports a mistake, and gives what stands in for the wrong expression. */
  Term error(Modula2Code code, Span span, String message) {
    return error(Diagnostic.at(code, span, message));
  }

  Term error(Diagnostic finding) {
    meanings.findings.add(finding);
    return Term.INVALID;
  }

  /** Reports that {@code found} is not {@code expected}, unless it was wrong already. */
  Term mismatch(Span span, String expected, DataType found) {
    return found == DataType.INVALID
        ? Term.INVALID
        : error(Modula2Code.MISMATCH, span, "expected " + expected + ", found " + found.name());
  }

  /** The type as seen from here: a module sees through its own opaque types. */
  DataType visible(DataType type) {
    return type instanceof DataType.Opaque opaque
            && opaque.module() == scope.module()
            && !inDefinition()
        ? visible(opaque.full().get())
        : type;
  }

  private boolean inDefinition() {
    Unit definition = scope.module().definition();
    return definition != null && meanings.resolution.scopeOf(definition.block()) == scope;
  }

  /** A variable that the compiler needs for itself. */
  Variable hidden(String name, DataType type, boolean byReference) {
    return new Variable(name, type, procedure, byReference);
  }

  /** Notes that a designator's address is taken. */
  Term addressed(Term designator) {
    Term root = designator;
    while (true) {
      if (root instanceof Term.Reinterpret view) {
        root = view.of();
      } else if (root instanceof Term.Part part) {
        root = part.of();
      } else if (root instanceof Term.Element element) {
        root = element.of();
      } else {
        break;
      }
    }
    if (root instanceof Term.Use use) {
      meanings.addressed.add(use.variable());
    }
    return designator;
  }
}
