package dev.opwright.readers.vadl.translate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.readers.vadl.typing.Graph;
import dev.opwright.readers.vadl.typing.SymbolicString;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes print strings apart into text, words that depend on fields, and numbers. */
final class PrintTokens {
  /** A word's names are listed, so it may depend on this many bits. */
  static final int MAX_BITS = 16;

  private static final int MAX_BRANCHES = 256;

  /** A string without choices between different shapes, and when it applies. */
  record Branch(List<SymbolicString> atoms, List<Expr> conditions) {}

  private final Graph graph;

  PrintTokens(Graph graph) {
    this.graph = graph;
  }

  /** Afterwards no atom is a sequence, and a choice is between single words. */
  List<Branch> branches(SymbolicString phrase, Span span) {
    graph.spend(1);
    return switch (phrase) {
      case SymbolicString.Sequence(var parts, _) -> {
        List<Branch> all = List.of(new Branch(List.of(), List.of()));
        for (SymbolicString part : parts) {
          List<Branch> ends = branches(part, span);
          checkCount(all.size() * ends.size(), span);
          all =
              all.stream().flatMap(start -> ends.stream().map(end -> joined(start, end))).toList();
        }
        yield all;
      }
      case SymbolicString.Choice choice when !isWord(choice) -> {
        var all = new ArrayList<Branch>();
        var failed = new ArrayList<Expr>();
        for (SymbolicString.Case one : choice.cases()) {
          var taken =
              new Branch(
                  List.of(),
                  Stream.concat(failed.stream(), Stream.of(one.condition()))
                      .filter(it -> !Exprs.is(it, 1))
                      .toList());
          branches(one.phrase(), span).forEach(inner -> all.add(joined(taken, inner)));
          checkCount(all.size(), span);
          failed.add(Exprs.not(one.condition()));
        }
        yield all;
      }
      default -> List.of(new Branch(List.of(phrase), List.of()));
    };
  }

  private Branch joined(Branch start, Branch end) {
    graph.spend(start.atoms.size() / 8);
    return new Branch(
        Stream.concat(start.atoms.stream(), end.atoms.stream()).toList(),
        Stream.concat(start.conditions.stream(), end.conditions.stream()).toList());
  }

  private static void checkCount(int count, Span span) {
    if (count > MAX_BRANCHES) {
      throw IsaCode.TOO_COMPLEX.refusal(
          span, "this string has over " + MAX_BRANCHES + " shapes", "split the instruction");
    }
  }

  private boolean isWord(SymbolicString.Choice choice) {
    List<Expr> values = values(choice);
    return spellsWord(choice)
        && bareNumbers(choice).size() <= 1
        && FieldBits.of(graph, values).width() <= MAX_BITS
        && values.stream().noneMatch(it -> graph.usesAddress(it) || graph.readsState(it));
  }

  private static boolean spellsWord(SymbolicString phrase) {
    return switch (phrase) {
      case SymbolicString.Literal(String text) ->
          !text.isEmpty() && text.chars().allMatch(PrintTokens::inWord);
      case SymbolicString.Sequence(var parts, _) ->
          parts.stream().anyMatch(PrintTokens::spellsWord)
              && parts.stream().allMatch(it -> it.size() == 1 || spellsWord(it));
      case SymbolicString.Choice it ->
          it.cases().stream().allMatch(one -> spellsWord(one.phrase()));
      case SymbolicString.Digits _, SymbolicString.RegisterName _ -> true;
    };
  }

  /** The numbers that a word may be all of, without regard to where they are written. */
  static List<SymbolicString.Digits> bareNumbers(SymbolicString phrase) {
    return switch (phrase) {
      case SymbolicString.Digits digits -> List.of(digits);
      case SymbolicString.Choice it ->
          List.copyOf(
              it.cases().stream()
                  .flatMap(one -> bareNumbers(one.phrase()).stream())
                  .collect(
                      Collectors.toMap(
                          own -> List.of(own.value(), own.radix(), own.signed()),
                          own -> own,
                          (first, _) -> first,
                          LinkedHashMap::new))
                  .values());
      default -> List.of();
    };
  }

  /** All that a phrase computes. */
  static List<Expr> values(SymbolicString phrase) {
    return switch (phrase) {
      case SymbolicString.Literal _ -> List.of();
      case SymbolicString.Digits it -> List.of(it.value());
      case SymbolicString.RegisterName it -> List.of(it.index());
      case SymbolicString.Sequence it ->
          it.parts().stream().flatMap(part -> values(part).stream()).toList();
      case SymbolicString.Choice it ->
          it.cases().stream()
              .flatMap(
                  one -> Stream.concat(Stream.of(one.condition()), values(one.phrase()).stream()))
              .toList();
    };
  }

  private static boolean inWord(int c) {
    return Character.isLetterOrDigit(c) || c == '_' || c == '.' || c == '$';
  }

  /**
   * Joins atoms that touch. Afterwards literals and others alternate, with a literal at each end.
   */
  List<SymbolicString> grouped(List<SymbolicString> atoms, Span span) {
    var groups = new ArrayList<SymbolicString>();
    var text = new StringBuilder();
    for (int at = 0; at < atoms.size(); ) {
      if (atoms.get(at) instanceof SymbolicString.Literal(String more)) {
        text.append(more);
        at++;
        continue;
      }
      int start = text.length();
      while (start > 0 && inWord(text.charAt(start - 1))) {
        start--;
      }
      String prefix = text.substring(start);
      var word = new ArrayList<SymbolicString>();
      String rest = "";
      for (; at < atoms.size() && rest.isEmpty(); at++) {
        SymbolicString atom = atoms.get(at);
        if (atom instanceof SymbolicString.Literal(String more)) {
          int end = (int) more.chars().takeWhile(PrintTokens::inWord).count();
          rest = more.substring(end);
          atom = new SymbolicString.Literal(more.substring(0, end));
        }
        if (!atom.equals(new SymbolicString.Literal(""))) {
          word.add(atom);
        }
      }
      if (word.size() == 1
          && word.getFirst() instanceof SymbolicString.Digits digits
          && isNumber(prefix, digits)) {
        // A number brings its own mark.
        text.setLength(prefix.equals("$") && digits.radix() == 10 ? text.length() : start);
      } else {
        text.setLength(start);
        if (!prefix.isEmpty()) {
          word.addFirst(new SymbolicString.Literal(prefix));
        }
      }
      groups.add(new SymbolicString.Literal(text.toString()));
      groups.add(word.size() == 1 ? word.getFirst() : SymbolicString.sequence(word, span));
      text = new StringBuilder(rest);
    }
    groups.add(new SymbolicString.Literal(text.toString()));
    return groups;
  }

  /** After a dollar sign, a narrow decimal number is a register's name. */
  private static boolean isNumber(String prefix, SymbolicString.Digits digits) {
    return prefix.isEmpty()
        || (prefix.equals("$") && (digits.radix() == 16 || digits.value().width() > 6))
        || (digits.radix() != 10 && digits.format(0).startsWith(prefix) && prefix.length() == 2);
  }
}
