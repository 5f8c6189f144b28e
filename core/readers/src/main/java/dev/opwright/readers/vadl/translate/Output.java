package dev.opwright.readers.vadl.translate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.Statement;
import dev.opwright.readers.syntax.Term;
import dev.opwright.readers.vadl.parse.Ex;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The declarations that are being written, and the names that they have taken. */
final class Output {
  final List<Declaration> declarations = new ArrayList<>();
  private final Set<String> taken = new HashSet<>();

  /** Adds a definition, unless its name is taken. */
  void offer(Declaration.Named declaration) {
    if (taken.add(declaration.name().text())) {
      declarations.add(declaration);
    }
  }

  /** Puts a definition in the place of the one of its name. */
  void revise(Declaration.Named declaration) {
    declarations.replaceAll(
        it ->
            it instanceof Declaration.Named old
                    && old.name().text().equals(declaration.name().text())
                ? declaration
                : it);
  }

  boolean has(String name) {
    return taken.contains(name);
  }

  /** The name, with a number after it if it is taken. */
  String fresh(String wanted) {
    String name = wanted;
    for (int number = 2; taken.contains(name); number++) {
      name = wanted + "_" + number;
    }
    return name;
  }

  static Term.Name name(Ex.Name name) {
    return new Term.Name(name.span(), name.text());
  }

  static Term number(Span span, long value) {
    return new Term.Number(
        span, new BigInteger(Long.toUnsignedString(value)), Long.toUnsignedString(value));
  }

  static Term unsigned(Span span, int width) {
    return new Term.Typed(span, Type.unsigned(width));
  }

  static Statement.Block returning(Term value) {
    return new Statement.Block(value.span(), List.of(new Statement.Return(value.span(), value)));
  }

  static Declaration.Entry entry(Span span, String key, List<Term> values) {
    return new Declaration.Entry(new Term.Name(span, key), values, null);
  }
}
