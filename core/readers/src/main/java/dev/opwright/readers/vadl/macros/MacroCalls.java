package dev.opwright.readers.vadl.macros;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.diagnostics.scan.Token;
import dev.opwright.diagnostics.scan.Tokens;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.readers.vadl.macros.Fragment.Bindings;
import dev.opwright.readers.vadl.macros.SyntaxType.Core;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Evaluates what stands for other syntax: {@code $name}, {@code match :}, AsId and AsStr. */
final class MacroCalls {
  private static final Set<String> MAKE_NAME = Set.of("AsId", "ExtendId");
  private static final Set<String> MAKE_STRING = Set.of("AsStr", "IdToStr");

  private final Expander expander;

  MacroCalls(Expander expander) {
    this.expander = expander;
  }

  static boolean startsAt(Tokens in) {
    Token first = in.peek();
    return first.is("$")
        || (first.kind() == Token.Kind.WORD
            && (in.at("match", ":")
                || (in.peek(1).is("(")
                    && (MAKE_NAME.contains(first.text()) || MAKE_STRING.contains(first.text())))));
  }

  /** Takes one of them, where {@link #startsAt} holds. */
  Fragment take(Tokens in, Bindings bindings) {
    Token first = in.next();
    return expander.budget.nested(
        first.span(),
        () ->
            first.is("$")
                ? reference(first, in, bindings)
                : first.is("match") ? match(first, in, bindings) : pasted(first, in, bindings));
  }

  /** Writes a fragment out, in brackets where its parts would otherwise mix with their context. */
  void write(Fragment fragment, Token place, List<Token> out) {
    switch (fragment) {
      case Fragment.Delayed(var tokens, var bindings) -> {
        expander.budget.spend(place.span(), tokens.size());
        expander.budget.nested(
            place.span(),
            () -> {
              expander.expand(tokens, bindings, out);
              return out;
            });
      }
      case Fragment.Written(var tokens, Core type) -> {
        expander.budget.spend(place.span(), tokens.size());
        boolean statements = type.fits(Core.STATS);
        boolean enclosed = statements || (type == Core.EX && !holdsTogether(tokens));
        if (enclosed) {
          out.add(symbol(statements ? "{" : "(", tokens.isEmpty() ? place : tokens.getFirst()));
        }
        out.addAll(tokens);
        if (enclosed) {
          out.add(symbol(statements ? "}" : ")", tokens.isEmpty() ? place : tokens.getLast()));
        }
      }
      case Fragment.Tuple _, Fragment.Model _ ->
          throw mistake(
              place.span(),
              "a record or a model cannot stand here",
              "name one of the record's fields, or call the model");
    }
  }

  /** Whether an expression is only names, calls and brackets. */
  private static boolean holdsTogether(List<Token> tokens) {
    int depth = 0;
    boolean afterOperand = false;
    for (Token token : tokens) {
      boolean symbol = token.kind() == Token.Kind.SYMBOL;
      if (depth == 0
          && (symbol ? !(token.is("(") || token.is(".") || token.is("::")) : afterOperand)) {
        return false;
      }
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      afterOperand = !symbol || token.is(")");
    }
    return tokens.size() == 1 || !(tokens.getFirst().is("if") || tokens.getFirst().is("match"));
  }

  private static Token symbol(String text, Token beside) {
    return new Token(Token.Kind.SYMBOL, text, beside.span(), false, true);
  }

  private Fragment reference(Token dollar, Tokens in, Bindings bindings) {
    Token name = in.expect(Token.Kind.WORD, "the name of a model or a parameter");
    Fragment found = bindings.arguments().get(name.text());
    found = found != null ? found : model(name, bindings);
    while (found instanceof Fragment.Tuple(var type, var fields) && in.accept(".")) {
      Token field = in.expect(Token.Kind.WORD, "a field of the record");
      int index = type.names().indexOf(field.text());
      if (index < 0 || index >= fields.size()) {
        throw mistake(
            field.span(),
            "this record has no field `" + field.text() + "`",
            "it is given " + String.join(", ", type.names().subList(0, fields.size())));
      }
      found = fields.get(index);
    }
    Span call = dollar.span().to(in.previous().span());
    if (found instanceof Fragment.Model model && in.at("(")) {
      return call(model, in.enclosed("(", ")"), call, bindings);
    }
    return found instanceof Fragment.Model model && !bindings.arguments().containsKey(name.text())
        ? call(model, List.of(), call, bindings)
        : found;
  }

  private Fragment.Model model(Token name, Bindings bindings) {
    expander.budget.spend(name.span(), expander.current().reach());
    Fragment.Model model = bindings.home().find(it -> it.models, name.text());
    model = model != null ? model : expander.current().find(it -> it.models, name.text());
    if (model == null) {
      var known = new TreeSet<>(expander.current().modelNames());
      known.addAll(bindings.arguments().keySet());
      expander.budget.spend(name.span(), 10L * known.size());
      throw mistake(
          name.span(),
          "there is no model or parameter `" + name.text() + "`",
          Suggestions.didYouMean(name.text(), known, "define a model before it is called"));
    }
    return model;
  }

  private Fragment call(Fragment.Model model, List<Token> given, Span call, Bindings bindings) {
    List<Fragment> values =
        fields(model.parameters(), TokenLists.split(given, ";"), call, bindings);
    var arguments = new HashMap<>(model.around().arguments());
    for (int at = 0; at < values.size(); at++) {
      arguments.put(model.parameters().names().get(at), values.get(at));
    }
    expander.budget.spend(call, model.body().size() + arguments.size());
    var body = new ArrayList<Token>(model.body().size());
    Source view = null;
    for (Token token : model.body()) {
      view = view != null ? view : token.span().source().calledAt(call);
      Span span = view.span(token.span().start(), token.span().end());
      body.add(new Token(token.kind(), token.text(), span, token.startsLine(), token.spaced()));
    }
    return evaluate(body, model.result(), call, new Bindings(arguments, model.around().home()));
  }

  private List<Fragment> fields(
      SyntaxType.Tuple type, List<List<Token>> parts, Span place, Bindings bindings) {
    if (parts.size() != type.types().size()) {
      throw mistake(
          place,
          "this takes %s arguments, not %s".formatted(type.types().size(), parts.size()),
          type.names().isEmpty() ? "give it none" : "give it " + String.join("; ", type.names()));
    }
    var values = new ArrayList<Fragment>();
    for (List<Token> part : parts) {
      values.add(evaluate(part, type.types().get(values.size()), place, bindings));
    }
    return values;
  }

  /** Tokens as syntax of a type. {@code around} is the place to name if there are none. */
  private Fragment evaluate(List<Token> tokens, SyntaxType type, Span around, Bindings bindings) {
    Span span = tokens.isEmpty() ? around : tokens.getFirst().span().to(tokens.getLast().span());
    expander.budget.spend(span, tokens.size());
    if (type instanceof Core core) {
      if (core.fits(Core.ISA_DEFS)) {
        if (!tokens.isEmpty() && !tokens.getFirst().is("$")) {
          check(core, tokens, span);
        }
        return new Fragment.Delayed(tokens, bindings);
      }
      List<Token> written = expanded(tokens, bindings);
      check(core, written, span);
      return new Fragment.Written(written, core);
    }
    var in = TokenLists.cursor(tokens);
    Fragment value = null;
    if (!tokens.isEmpty() && startsAt(in)) {
      value = take(in, bindings);
    } else if (in.at("(") && type instanceof SyntaxType.Tuple tuple) {
      List<List<Token>> inner = TokenLists.split(in.enclosed("(", ")"), ";");
      // A record may leave out its last fields, as long as nothing uses them.
      int count = Math.min(inner.size(), tuple.types().size());
      var given = new SyntaxType.Tuple(tuple.names(), tuple.types().subList(0, count));
      value =
          expander.budget.nested(
              span, () -> new Fragment.Tuple(tuple, fields(given, inner, span, bindings)));
    } else if (tokens.size() == 1 && type instanceof SyntaxType.Signature) {
      value = model(in.expect(Token.Kind.WORD, "a model's name"), bindings);
    }
    if (in.atEnd() && value instanceof Fragment.Tuple given && given.type().fits(type)) {
      return renamed(given, type);
    }
    if (in.atEnd()
        && value instanceof Fragment.Model model
        && new SyntaxType.Signature(model.parameters().types(), model.result()).fits(type)) {
      return model;
    }
    throw type instanceof SyntaxType.Tuple tuple
        ? mistake(
            span,
            "this is not the record that is needed",
            "write (" + String.join("; ", tuple.names()) + ")")
        : mistake(
            span,
            "this is not a model of the type that is needed",
            "compare its parameters and its result with the model-type");
  }

  /** A record with the field names of the type that it is passed as. */
  private static Fragment renamed(Fragment value, SyntaxType type) {
    if (!(value instanceof Fragment.Tuple(var own, var fields))
        || !(type instanceof SyntaxType.Tuple wanted)
        || own.equals(wanted)) {
      return value;
    }
    return new Fragment.Tuple(
        wanted,
        IntStream.range(0, fields.size())
            .mapToObj(at -> renamed(fields.get(at), wanted.types().get(at)))
            .toList());
  }

  /** Tokens without macros. One that is all of them gives its tokens without added brackets. */
  private List<Token> expanded(List<Token> tokens, Bindings bindings) {
    var out = new ArrayList<Token>();
    var in = TokenLists.cursor(tokens);
    if (!tokens.isEmpty() && startsAt(in)) {
      Fragment first = take(in, bindings);
      if (in.atEnd()
          && first instanceof Fragment.Written written
          && !written.type().fits(Core.STATS)) {
        return written.tokens();
      }
      write(first, tokens.getFirst(), out);
    }
    expander.expand(tokens.subList(in.position(), tokens.size()), bindings, out);
    return out;
  }

  static void check(Core type, List<Token> tokens, Span span) {
    if (!type.admits(tokens)) {
      throw mistake(
          span, "this is not of the syntax type `" + type.spelling + "`", "write " + type.meaning);
    }
  }

  private Fragment match(Token first, Tokens in, Bindings bindings) {
    in.expect(":");
    SyntaxType type = expander.type(in, bindings);
    List<Token> body = in.enclosed("(", ")");
    expander.budget.spend(first.span(), body.size());
    List<List<Token>> arms = TokenLists.split(body, ";");
    if (arms.isEmpty() || !TokenLists.cursor(arms.getLast()).at("_", "=>")) {
      throw mistake(first.span(), "this `match` has no default", "end it with `; _ => ...`");
    }
    for (List<Token> arm : arms.subList(0, arms.size() - 1)) {
      int arrow = TokenLists.indexOf(arm, 0, "=>", "=>");
      if (arrow < 1) {
        Span span = (arm.isEmpty() ? first : arm.getFirst()).span();
        throw mistake(span, "this case lacks its condition or its `=>`", "write $a = b => ...");
      }
      for (List<Token> condition : TokenLists.split(arm.subList(0, arrow), ",")) {
        if (holds(condition, arm.getFirst(), bindings)) {
          return evaluate(arm.subList(arrow + 1, arm.size()), type, first.span(), bindings);
        }
      }
    }
    List<Token> last = arms.getLast();
    return evaluate(last.subList(2, last.size()), type, first.span(), bindings);
  }

  private boolean holds(List<Token> condition, Token place, Bindings bindings) {
    int sign = TokenLists.indexOf(condition, 1, "=", "!=");
    if (sign < 0) {
      throw mistake(place.span(), "this condition compares nothing", "use = or !=");
    }
    List<String> left = spellings(condition.subList(0, sign), bindings);
    List<String> right = spellings(condition.subList(sign + 1, condition.size()), bindings);
    return left.equals(right) == condition.get(sign).is("=");
  }

  private List<String> spellings(List<Token> tokens, Bindings bindings) {
    List<Token> written = expanded(tokens, bindings);
    if (!tokens.isEmpty()) {
      expander.budget.spend(tokens.getFirst().span(), written.size());
    }
    return written.stream()
        .map(
            it ->
                it.kind() == Token.Kind.NUMBER
                    ? it.text().replace("'", "")
                    : it.kind() == Token.Kind.STRING ? '"' + it.text() : it.text())
        .toList();
  }

  private Fragment pasted(Token function, Tokens in, Bindings bindings) {
    var text = new StringBuilder();
    for (List<Token> part : TokenLists.split(in.enclosed("(", ")"), ",")) {
      List<Token> piece = expanded(part, bindings);
      if (piece.size() != 1 || piece.getFirst().kind() == Token.Kind.SYMBOL) {
        Span span = (part.isEmpty() ? function : part.getFirst()).span();
        throw mistake(
            span, function.text() + " cannot join this", "give it identifiers and strings");
      }
      expander.budget.spend(function.span(), piece.getFirst().text().length());
      text.append(piece.getFirst().text());
    }
    boolean name = MAKE_NAME.contains(function.text());
    Span span = function.span().to(in.previous().span());
    if (name && (text.isEmpty() || Character.isDigit(text.charAt(0)))) {
      throw mistake(span, "`" + text + "` is no identifier", "start it with a letter");
    }
    Token.Kind kind = name ? Token.Kind.WORD : Token.Kind.STRING;
    var token = new Token(kind, text.toString(), span, false, true);
    return new Fragment.Written(List.of(token), name ? Core.ID : Core.STR);
  }

  private static Refusal mistake(Span span, String message, String help) {
    return IsaCode.MACRO.refusal(span, message, help);
  }
}
