package dev.opwright.c.preprocess;

import dev.opwright.c.codes.CCode;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Expands macros in a stream of tokens. */
final class Expander {
  private static final int MAX_DEPTH = 1000;

  /** Tokens to read before the rest of the stream. */
  private static final class Context {
    final List<Token> tokens;

    /** The macro that they come from. */
    final @Nullable Macro macro;

    /** What is read after them, if the stream must not go on. */
    final @Nullable Token end;

    int at;

    Context(List<Token> tokens, @Nullable Macro macro, @Nullable Token end) {
      this.tokens = tokens;
      this.macro = macro;
      this.end = end;
    }
  }

  final Map<String, Macro> macros = new HashMap<>(2048);
  final Reporter reporter;
  final Spellings spellings;
  final Budget budget;

  /** Whether the text is assembly, whose tokens are not C's. */
  final boolean assembly;

  private final Supplier<Token> text;
  private final DynamicMacros dynamic = new DynamicMacros();
  private final List<Context> contexts = new ArrayList<>();
  private int depth;

  /** The last token that began a line of the text, outside the arguments of macros. */
  @Nullable Token lineStart;

  /** Whether a macro that followed a blank has just given nothing. */
  private boolean spacePending;

  Expander(
      Supplier<Token> text,
      Spellings spellings,
      Budget budget,
      Reporter reporter,
      boolean assembly) {
    this.assembly = assembly;
    this.text = text;
    this.spellings = spellings;
    this.budget = budget;
    this.reporter = reporter;
  }

  boolean isDefined(String name) {
    return macros.containsKey(name)
        || DynamicMacros.NAMES.contains(name)
        || Condition.OPERATORS.contains(name);
  }

  /** The next token that is no macro's call. */
  Token next() {
    while (true) {
      Token token = nextUnexpanded();
      if (depth == 0 && token.has(Token.STARTS_LINE) && token.call == null) {
        lineStart = token;
      }
      if (spacePending) {
        token = token.spaced(true);
        spacePending = false;
      }
      if (!token.kind().isWord() || token.has(Token.PAINTED)) {
        return token;
      }
      Macro macro = macros.get(token.text());
      if (macro == null) {
        return token.text().startsWith("__") ? dynamic.expand(token) : token;
      }
      if (!enter(macro, token)) {
        return token;
      }
    }
  }

  Token nextUnexpanded() {
    while (!contexts.isEmpty()) {
      Context context = contexts.getLast();
      if (context.at < context.tokens.size()) {
        Token token = context.tokens.get(context.at++);
        boolean paint =
            token.kind().isWord()
                && macros.get(token.text()) instanceof Macro macro
                && macro.active;
        return paint ? token.withFlags(token.flags | Token.PAINTED) : token;
      }
      if (context.end != null) {
        return context.end;
      }
      contexts.removeLast();
      if (context.macro != null) {
        context.macro.active = false;
      }
    }
    return text.get();
  }

  /** Makes a token the next to be read. */
  void pushBack(Token token) {
    if (!token.is(Kind.END)) {
      contexts.add(new Context(List.of(token), null, null));
    }
  }

  /** Expands tokens apart from what follows them. */
  List<Token> expandAll(List<Token> tokens, Token at) {
    return within(tokens, at, this::next);
  }

  /** Collects what {@code reader} gives while this expander sees only {@code tokens}. */
  List<Token> within(List<Token> tokens, Token at, Supplier<Token> reader) {
    if (++depth > MAX_DEPTH) {
      throw tooDeep(at);
    }
    boolean outerSpace = spacePending;
    spacePending = false;
    contexts.add(new Context(tokens, null, at.as(Kind.END, "the end of the line")));
    var expanded = new ArrayList<Token>(tokens.size());
    for (Token token = reader.get(); !token.is(Kind.END); token = reader.get()) {
      expanded.add(token);
    }
    contexts.removeLast();
    spacePending = outerSpace;
    depth--;
    return expanded;
  }

  private Refusal tooDeep(Token at) {
    return reporter.fatal(
        FileCode.TOO_DEEP, at.outermost(), "macros are nested over " + MAX_DEPTH + " deep", null);
  }

  /** Starts to read a macro's expansion; false if its name is no call. */
  private boolean enter(Macro macro, Token name) {
    List<List<Token>> arguments = List.of();
    if (macro.parameters != null) {
      Token next = nextUnexpanded();
      if (!next.is(Kind.LEFT_PAREN)) {
        pushBack(next);
        return false;
      }
      arguments = arguments(macro, macro.parameters.size(), name);
    }
    List<Token> expansion = new Substitution(this, macro, name, arguments).result();
    budget.spend(expansion.size() + 1, name);
    if (expansion.isEmpty()) {
      spacePending = name.has(Token.AFTER_SPACE);
      return true;
    }
    if (contexts.size() > 10 * MAX_DEPTH) {
      throw tooDeep(name);
    }
    expansion.set(0, expansion.getFirst().spaced(name.has(Token.AFTER_SPACE)));
    macro.active = true;
    contexts.add(new Context(expansion, macro, null));
    return true;
  }

  /** Reads up to the closing parenthesis. A variadic argument that is left out has no list. */
  private List<List<Token>> arguments(Macro macro, int count, Token name) {
    var arguments = new ArrayList<List<Token>>(count);
    arguments.add(new ArrayList<>());
    int nesting = 0;
    for (Token token = nextUnexpanded();
        nesting > 0 || !token.is(Kind.RIGHT_PAREN);
        token = nextUnexpanded()) {
      if (token.is(Kind.END)) {
        throw reporter.fatal(
            CCode.BAD_MACRO,
            name,
            "the arguments of " + name.quoted() + " are never closed",
            "add `)`");
      }
      nesting += token.is(Kind.LEFT_PAREN) ? 1 : token.is(Kind.RIGHT_PAREN) ? -1 : 0;
      if (nesting == 0 && token.is(Kind.COMMA) && !(macro.variadic && arguments.size() == count)) {
        arguments.add(new ArrayList<>());
      } else {
        arguments.getLast().add(token.withFlags(token.flags & ~Token.STARTS_LINE));
      }
      budget.spend(1, name);
    }
    int least = macro.variadic ? count - 1 : count;
    if (least == 0 && arguments.size() == 1 && arguments.getFirst().isEmpty()) {
      arguments.clear();
    }
    if (arguments.size() < least || arguments.size() > count) {
      reporter.explained(
          CCode.BAD_MACRO,
          name,
          "the macro %s takes %s%d argument%s, not %d"
              .formatted(
                  name.quoted(),
                  macro.variadic ? "at least " : "",
                  least,
                  least == 1 ? "" : "s",
                  arguments.size()),
          macro.name,
          "it is defined here");
    }
    return arguments;
  }
}
