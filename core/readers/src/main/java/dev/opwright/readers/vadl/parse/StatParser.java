package dev.opwright.readers.vadl.parse;

import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.scan.Token;
import dev.opwright.diagnostics.scan.Tokens;
import java.util.ArrayList;
import java.util.List;

/**
 * Parses statements.
 *
 * @param pseudo whether they are the lines of a pseudo-instruction
 */
record StatParser(Tokens in, ExParser terms, boolean pseudo) {
  Stat statement() {
    in.enter();
    Stat statement = dispatch(in.peek());
    in.leave();
    return statement;
  }

  private Stat dispatch(Token first) {
    Span span = first.span();
    if (in.accept("{")) {
      var statements = new ArrayList<Stat>();
      while (!in.accept("}")) {
        statements.add(statement());
      }
      return new Stat.Block(since(first), statements);
    }
    if (in.accept("let")) {
      List<Ex.Name> names = in.separated(",", terms::identifier);
      Ex value = terms.bound();
      Stat body = statement();
      return new Stat.Let(since(first), names, value, body);
    }
    if (in.accept("if")) {
      Ex condition = terms.expression();
      in.expect("then");
      Stat then = statement();
      Stat otherwise = in.accept("else") ? statement() : new Stat.Block(span, List.of());
      return new Stat.If(since(first), condition, then, otherwise);
    }
    if (in.accept("match")) {
      return new Stat.Match(span, terms.expression(), terms.arms(this::statement));
    }
    if (in.accept("forall")) {
      List<Ex.Index> indices = in.separated(",", terms::index);
      in.expect("do");
      return new Stat.Forall(span, indices, statement());
    }
    if (in.accept("raise")) {
      return new Stat.Raise(span, statement());
    }
    if (!in.at(Token.Kind.WORD)) {
      throw in.expected("a statement");
    }
    if (in.peek(1).kind() == Token.Kind.WORD && in.accept("lock")) {
      Ex place = terms.postfix();
      in.expect("in");
      return new Stat.Lock(span, place, statement());
    }
    if (pseudo) {
      Ex.Name instruction = terms.name();
      List<Ex.Binding> fields = terms.bindings();
      return new Stat.Emit(since(first), instruction, fields);
    }
    Ex target = terms.postfix();
    if (in.at("=")) {
      throw in.expected("`:=`");
    }
    if (!in.accept(":=")) {
      return new Stat.Invoke(target.span(), target);
    }
    Ex value = terms.expression();
    return new Stat.Assign(since(first), target, value);
  }

  /**
   * A statement that ends in a macro's argument is taken to end with its last line in the macro.
   */
  private Span since(Token first) {
    Source source = first.span().source();
    int back = 1;
    while (in.peek(-back).span().source() != source) {
      back++;
    }
    Span last = in.peek(-back).span();
    int line = last.line();
    return first
        .span()
        .to(
            back == 1
                ? last
                : source.span(last.start(), source.startOfLine(line) + source.line(line).length()));
  }
}
