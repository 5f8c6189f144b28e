package dev.opwright.modula2.syntax;

import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.scan.Token;
import dev.opwright.diagnostics.scan.Tokens;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses types and procedure headings. */
final class TypeParser {
  private final Tokens tokens;
  private final ExpressionParser expressions;

  TypeParser(Tokens tokens, ExpressionParser expressions) {
    this.tokens = tokens;
    this.expressions = expressions;
  }

  TypeExpression type() {
    tokens.enter();
    TypeExpression type = nestedType(tokens.peek());
    tokens.leave();
    return type;
  }

  private TypeExpression nestedType(Token first) {
    if (tokens.accept("ARRAY")) {
      return array(first);
    }
    if (tokens.accept("RECORD")) {
      List<TypeExpression.Member> members = members();
      tokens.expect("END");
      return new TypeExpression.RecordOf(members, first.span());
    }
    if (tokens.at("SET") || (tokens.at("PACKEDSET") && tokens.peek(1).is("OF"))) {
      tokens.next();
      tokens.expect("OF");
      return new TypeExpression.SetOf(type(), first.is("PACKEDSET"), tokens.since(first));
    }
    if (tokens.accept("POINTER")) {
      tokens.expect("TO");
      return new TypeExpression.PointerTo(type(), tokens.since(first));
    }
    if (tokens.accept("PROCEDURE")) {
      return heading(false, first.span());
    }
    if (tokens.accept("(")) {
      List<Name> literals = expressions.names();
      tokens.expect(")");
      return new TypeExpression.Enumeration(literals, tokens.since(first));
    }
    if (tokens.at("[")) {
      return subrange(null, first);
    }
    TypeExpression.Named named = named();
    return tokens.at("[") ? subrange(named.name(), first) : named;
  }

  private TypeExpression.Named named() {
    if (!expressions.atName()) {
      throw tokens.expected("the name of a type");
    }
    Expression name = expressions.qualifiedName();
    return new TypeExpression.Named(name, name.span());
  }

  private TypeExpression subrange(@Nullable Expression base, Token first) {
    tokens.expect("[");
    Expression low = expressions.expression();
    tokens.expect("..");
    Expression high = expressions.expression();
    tokens.expect("]");
    return new TypeExpression.Subrange(base, low, high, tokens.since(first));
  }

  private TypeExpression array(Token first) {
    tokens.enter();
    TypeExpression index = type();
    TypeExpression element;
    if (tokens.accept(",")) {
      element = array(first);
    } else {
      tokens.expect("OF");
      element = type();
    }
    tokens.leave();
    return new TypeExpression.ArrayOf(index, element, tokens.since(first));
  }

  private List<TypeExpression.Member> members() {
    var members = new ArrayList<TypeExpression.Member>();
    do {
      if (tokens.accept("CASE")) {
        members.add(variants());
      } else if (expressions.atName()) {
        List<Name> names = expressions.names();
        tokens.expect(":");
        members.add(new TypeExpression.Fields(names, type()));
      }
    } while (tokens.accept(";"));
    return members;
  }

  private TypeExpression.Variants variants() {
    tokens.enter();
    Name tag = tokens.peek(1).is(":") ? expressions.name() : null;
    tokens.accept(":");
    TypeExpression tagType = named();
    tokens.expect("OF");
    var variants = new ArrayList<TypeExpression.Variant>();
    do {
      if (!expressions.atEndOfAlternative()) {
        variants.add(new TypeExpression.Variant(expressions.labels(), members()));
      }
    } while (expressions.acceptBar());
    if (tokens.accept("ELSE")) {
      variants.add(new TypeExpression.Variant(List.of(), members()));
    }
    tokens.expect("END");
    tokens.leave();
    return new TypeExpression.Variants(tag, tagType, variants);
  }

  /** The parameters and the result; those of a procedure type are not {@code named}. */
  TypeExpression.Heading heading(boolean named, Span span) {
    var formals = new ArrayList<TypeExpression.Formal>();
    boolean variadic = false;
    if (tokens.accept("(")) {
      if (!tokens.at(")")) {
        do {
          variadic = tokens.accept("...");
          if (!variadic) {
            formals(named, formals);
          }
        } while (!variadic && tokens.accept(named ? ";" : ","));
      }
      tokens.expect(")");
    }
    if (!tokens.accept(":")) {
      return new TypeExpression.Heading(formals, variadic, null, false, span);
    }
    boolean optional = tokens.accept("[");
    TypeExpression result = named();
    if (optional) {
      tokens.expect("]");
    }
    return new TypeExpression.Heading(formals, variadic, result, optional, span);
  }

  private void formals(boolean named, List<TypeExpression.Formal> formals) {
    boolean byReference = tokens.accept("VAR");
    List<Name> names = named ? expressions.names() : List.of(new Name("", tokens.peek().span()));
    if (named) {
      tokens.expect(":");
    }
    TypeExpression type = formalType();
    for (Name name : names) {
      formals.add(new TypeExpression.Formal(name, byReference, type));
    }
  }

  private TypeExpression formalType() {
    Token first = tokens.peek();
    if (!tokens.accept("ARRAY")) {
      return named();
    }
    tokens.expect("OF");
    tokens.enter();
    TypeExpression element = formalType();
    tokens.leave();
    return new TypeExpression.OpenArrayOf(element, tokens.since(first));
  }
}
