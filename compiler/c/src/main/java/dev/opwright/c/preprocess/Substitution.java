package dev.opwright.c.preprocess;

import dev.opwright.c.codes.CCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Fills the arguments of one call into a macro's body, and applies {@code #} and {@code ##}. */
final class Substitution {
  private final Expander expander;
  private final Macro macro;
  private final Token call;
  private final List<List<Token>> arguments;

  /** The arguments that have been expanded so far. */
  private final List<@Nullable List<Token>> expanded;

  Substitution(Expander expander, Macro macro, Token call, List<List<Token>> arguments) {
    this.expander = expander;
    this.macro = macro;
    this.call = call;
    this.arguments = arguments;
    this.expanded = new ArrayList<>(Collections.nCopies(arguments.size(), null));
  }

  List<Token> result() {
    return substitute(0, macro.body.size());
  }

  private List<Token> substitute(int from, int to) {
    List<Token> body = macro.body;
    var out = new ArrayList<Token>(to - from);
    boolean pasting = false;
    // Whether the left operand of a `##` gave no token.
    boolean leftEmpty = true;
    boolean space = false;
    for (int at = from; at < to; at++) {
      Token token = body.get(at);
      if (token.is(Kind.PASTE)) {
        pasting = true;
        continue;
      }
      space |= !pasting && token.has(Token.AFTER_SPACE);
      boolean quoted = macro.quotes(at);
      int first = quoted ? at + 1 : at;
      at = macro.isOptional(first) ? macro.closing(first + 1) : first;
      boolean raw = quoted || pasting || at + 1 < to && body.get(at + 1).is(Kind.PASTE);
      List<Token> operand = operand(first, at, raw);
      if (quoted) {
        operand = List.of(token.calledAt(call).as(Kind.STRING, stringize(operand)));
      }
      if (pasting && !leftEmpty && !quoted && isVariadic(first) && out.getLast().is(Kind.COMMA)) {
        // GNU C: the comma of `, ## __VA_ARGS__` goes if the variadic arguments are left out.
        if (macro.parameterAt(first) >= arguments.size()) {
          out.removeLast();
          leftEmpty = true;
        }
        out.addAll(operand);
      } else if (operand.isEmpty()) {
        leftEmpty |= !pasting;
      } else {
        if (pasting && !leftEmpty) {
          paste(out, operand.getFirst(), token);
        } else {
          out.add(operand.getFirst().spaced(space));
        }
        for (int i = 1; i < operand.size(); i++) {
          out.add(operand.get(i));
        }
        expander.budget.spend(operand.size() - 1, call);
        leftEmpty = false;
        space = false;
      }
      pasting = false;
    }
    return out;
  }

  private boolean isVariadic(int index) {
    return macro.variadic
        && macro.parameterAt(index) == Objects.requireNonNull(macro.parameters).size() - 1;
  }

  /** What one token of the body, or one {@code __VA_OPT__(...)}, stands for. */
  private List<Token> operand(int first, int last, boolean raw) {
    if (first != last) {
      boolean given =
          !argument(Objects.requireNonNull(macro.parameters).size() - 1, false).isEmpty();
      return given ? substitute(first + 2, last) : List.of();
    }
    int parameter = macro.parameterAt(first);
    return parameter < 0 ? List.of(macro.body.get(first).calledAt(call)) : argument(parameter, raw);
  }

  private List<Token> argument(int index, boolean raw) {
    if (index >= arguments.size()) {
      return List.of();
    }
    List<Token> tokens = raw ? arguments.get(index) : expanded.get(index);
    if (tokens == null) {
      tokens = expander.expandAll(arguments.get(index), call);
      expanded.set(index, tokens);
    }
    return tokens;
  }

  private String stringize(List<Token> tokens) {
    var text = new StringBuilder("\"");
    for (Token token : tokens) {
      boolean literal = token.is(Kind.STRING) || token.is(Kind.CHARACTER) || token.is("\"");
      text.append(text.length() > 1 && token.has(Token.AFTER_SPACE) ? " " : "");
      text.append(
          literal ? token.text().replace("\\", "\\\\").replace("\"", "\\\"") : token.text());
      expander.budget.spend(token.text().length() / 4, call);
    }
    int backslashes = 0;
    while (text.charAt(text.length() - 1 - backslashes) == '\\') {
      backslashes++;
    }
    // A last backslash would escape the closing quote.
    text.setLength(text.length() - backslashes % 2);
    return text.append('"').toString();
  }

  private void paste(List<Token> out, Token right, Token place) {
    Token left = out.getLast();
    String text = left.text() + right.text();
    expander.budget.spend(text.length() / 4, call);
    List<Token> joined =
        text.equals("/*")
            ? List.of()
            : Lexer.tokensAt(call, text, expander.spellings, expander.reporter);
    if (joined.size() == 1) {
      out.set(out.size() - 1, left.as(joined.getFirst().kind(), joined.getFirst().text()));
      return;
    }
    if (!expander.assembly) {
      expander.reporter.error(
          CCode.BAD_MACRO,
          place.calledAt(call),
          "pasting " + left.quoted() + " and " + right.quoted() + " does not give one token",
          "leave out the `##`");
    }
    out.add(right.spaced(false));
  }
}
