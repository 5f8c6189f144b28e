package dev.opwright.readers.vadl.parse;

import dev.opwright.diagnostics.Span;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression. */
public sealed interface Ex {
  /** The name that stands for every index of a file, in {@code X(*)}. */
  String WILDCARD = "*";

  Span span();

  /**
   * A number.
   *
   * @param digitBits the bits that its binary or hexadecimal digits spell; 0 if it is decimal
   */
  record Numeral(Span span, BigInteger value, int digitBits) implements Ex {}

  record Quoted(Span span, String text) implements Ex {}

  /** A name, after those of the namespaces that hold it. */
  record Name(Span span, List<String> path) implements Ex {
    public String text() {
      return path.size() == 1 ? path.getFirst() : String.join("::", path);
    }
  }

  record Unary(Span span, String operator, Ex of) implements Ex {}

  record Binary(Span span, String operator, Ex left, Ex right) implements Ex {}

  record Cast(Span span, Ex of, TypeName type) implements Ex {}

  /**
   * A call, an index, a slice or a memory access: only types tell them apart.
   *
   * @param cells what stands in angle brackets
   */
  record Apply(Span span, Ex callee, @Nullable Ex cells, List<Ex> arguments) implements Ex {}

  /** Both ends are included. */
  record Range(Span span, Ex first, Ex last) implements Ex {}

  record Member(Span span, Ex of, Name member) implements Ex {}

  /** Two or more items in parentheses. */
  record Tuple(Span span, List<Ex> items) implements Ex {}

  record If(Span span, Ex condition, Ex then, Ex otherwise) implements Ex {}

  record Let(Span span, List<Name> names, Ex value, Ex body) implements Ex {}

  record Match(Span span, Ex subject, List<Arm<Ex>> arms) implements Ex {}

  /** Without an operator to {@code fold} with, it builds a tensor. */
  record Forall(Span span, List<Index> indices, @Nullable String fold, Ex body) implements Ex {}

  /** A case of a {@code match}. The default has no candidates. */
  record Arm<T>(List<Ex> candidates, T result) {}

  /** A variable of a {@code forall}. */
  record Index(Name name, @Nullable TypeName type, Range range) {}

  /** A type as written, with its sizes in angle brackets. */
  record TypeName(Span span, Name name, List<Ex> sizes) {}

  /** A name that is given a value. */
  record Binding(Name name, Ex value) {}
}
