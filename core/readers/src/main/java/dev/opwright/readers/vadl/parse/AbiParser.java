package dev.opwright.readers.vadl.parse;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.diagnostics.scan.Token;
import dev.opwright.diagnostics.scan.Token.Kind;
import dev.opwright.diagnostics.scan.Tokens;
import dev.opwright.isa.model.IsaCode;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Parses the lines that only an application binary interface has. */
record AbiParser(Tokens in, ExParser terms, Diagnostics findings) {
  static final String HINTS = "the ABI's hints for a compiler";

  private static final int MAX_NUMBERED = 1024;
  private static final Set<String> ROLES =
      Set.of(
          "stack pointer",
          "return address",
          "global pointer",
          "frame pointer",
          "thread pointer",
          "return value",
          "function argument",
          "caller saved",
          "callee saved");

  /** Reads {@code words = value}. */
  Def line() {
    Token first = in.peek();
    String name = terms.words();
    Span span = in.since(first);
    in.expect("=");
    if (!ROLES.contains(name)) {
      if (!name.startsWith("special ") && !name.matches(".* (type|width|align|instruction)")) {
        findings.add(
            IsaCode.UNKNOWN_NAME.at(
                span,
                "an ABI has no `" + name + "`",
                Suggestions.didYouMean(name, new TreeSet<>(ROLES), "remove it")));
      }
      if (!in.accept("unsigned")) {
        in.accept("signed");
      }
      terms.expression();
      return new Def.Skipped(span, HINTS);
    }
    var registers = new ArrayList<Ex>();
    if (!in.accept("[")) {
      registers.addAll(registers());
    } else if (!in.accept("]")) {
      in.separated(",", this::registers).forEach(registers::addAll);
      in.expect("]");
    }
    return new Def.Role(span, name, registers);
  }

  /** One register, or {@code a{0..7}}. */
  private List<Ex> registers() {
    if (!in.peek(1).is("{")) {
      return List.of(terms.postfix());
    }
    Token stem = in.expect(Kind.WORD, "a register");
    in.next();
    int first = smallNumber();
    in.expect("..");
    int last = smallNumber();
    in.expect("}");
    return IntStream.rangeClosed(0, Math.abs(last - first))
        .map(step -> first < last ? first + step : first - step)
        .<Ex>mapToObj(number -> new Ex.Name(in.since(stem), List.of(stem.text() + number)))
        .toList();
  }

  private int smallNumber() {
    BigInteger value = in.at(Kind.NUMBER) ? ExParser.numeral(in.peek()).value() : null;
    if (value == null || value.compareTo(BigInteger.valueOf(MAX_NUMBERED)) > 0) {
      throw in.expected("a number up to " + MAX_NUMBERED);
    }
    in.next();
    return value.intValue();
  }
}
