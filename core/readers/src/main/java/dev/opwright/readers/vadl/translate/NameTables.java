package dev.opwright.readers.vadl.translate;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.readers.vadl.typing.Findings;
import dev.opwright.readers.vadl.typing.Graph;
import dev.opwright.readers.vadl.typing.SymbolicString;
import dev.opwright.readers.vadl.typing.Val;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;

/** Prints a word for every value of its bits. Words that are alike share one table. */
final class NameTables {
  private static final int MAX_SPELLINGS = 16;

  private final Graph graph;
  private final RegisterNames registers;
  private final Map<List<Object>, List<SortedMap<Long, String>>> tables = new HashMap<>();
  private final Map<Expr, LongUnaryOperator> evaluators = new HashMap<>();

  /** A word without its places in the text, over its bits packed into field 0. */
  private sealed interface Word {}

  private record Text(String text) implements Word {}

  private record Digits(Expr number, boolean signed, int radix) implements Word {}

  private record Register(Val.Bank file, Expr index) implements Word {}

  private record Choice(List<Expr> conditions, List<Word> words) implements Word {}

  private record Sequence(List<Word> parts) implements Word {}

  NameTables(Graph graph, RegisterNames registers) {
    this.graph = graph;
    this.registers = registers;
  }

  /** The first table has the names that are printed, and the others further spellings. */
  List<SortedMap<Long, String>> ways(SymbolicString phrase, FieldBits bits, SyntaxOwner subject) {
    Word word = word(phrase, bits, subject);
    return tables.computeIfAbsent(List.of(word, bits.width()), _ -> list(word, bits.width()));
  }

  private Word word(SymbolicString phrase, FieldBits bits, SyntaxOwner subject) {
    return switch (phrase) {
      case SymbolicString.Literal(String text) -> new Text(text);
      case SymbolicString.Digits it ->
          new Digits(packed(it.value(), bits, subject), it.signed(), it.radix());
      case SymbolicString.RegisterName it ->
          new Register(registers.fileOf(it, subject), packed(it.index(), bits, subject));
      case SymbolicString.Choice it ->
          new Choice(
              it.cases().stream().map(one -> packed(one.condition(), bits, subject)).toList(),
              it.cases().stream().map(one -> word(one.phrase(), bits, subject)).toList());
      case SymbolicString.Sequence it ->
          new Sequence(it.parts().stream().map(part -> word(part, bits, subject)).toList());
    };
  }

  private Expr packed(Expr formula, FieldBits bits, SyntaxOwner subject) {
    if (graph.readsState(formula) || graph.usesAddress(formula)) {
      throw Findings.unsupported(
          subject.span(), "a name that depends on the state", "use fields and constants only");
    }
    return bits.overPacked(graph, formula);
  }

  private List<SortedMap<Long, String>> list(Word word, int width) {
    var ways = new ArrayList<SortedMap<Long, String>>(List.of(new TreeMap<>()));
    for (long value = 0; value < 1L << width; value++) {
      List<String> names = names(word, value, true);
      for (int way = 0; way < names.size(); way++) {
        if (way == ways.size()) {
          ways.add(new TreeMap<>());
        }
        graph.spend(2 + names.get(way).length() / 8);
        ways.get(way).put(value, names.get(way));
      }
    }
    return ways;
  }

  /** None for a number that is {@code alone}, since that is no name. */
  private List<String> names(Word word, long value, boolean alone) {
    return switch (word) {
      case Text(String text) -> List.of(text);
      case Digits(Expr number, boolean signed, int radix) -> {
        if (alone) {
          yield List.of();
        }
        long bits = evaluate(number, value);
        yield List.of(
            SymbolicString.Digits.format(
                signed ? Type.signExtend(bits, number.width()) : bits, signed, radix, ""));
      }
      case Register(Val.Bank file, Expr index) -> registers.of(file, evaluate(index, value));
      case Choice(var conditions, var words) -> {
        int chosen = 0;
        while (chosen < words.size() - 1 && evaluate(conditions.get(chosen), value) == 0) {
          chosen++;
        }
        yield names(words.get(chosen), value, alone);
      }
      case Sequence(var parts) -> {
        List<String> all = List.of("");
        for (Word part : parts) {
          List<String> ends = names(part, value, false);
          all =
              all.stream()
                  .flatMap(start -> ends.stream().map(start::concat))
                  .limit(MAX_SPELLINGS)
                  .toList();
        }
        yield all;
      }
    };
  }

  private long evaluate(Expr formula, long value) {
    return evaluators.computeIfAbsent(formula, graph::evaluator).applyAsLong(value);
  }
}
