package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What other assemblers make of a statement that matches no template as it stands. */
final class Habits {
  private static final int MAX_SEVERAL = 256;

  private final Gather gather;
  private final Syntax syntax;
  private final Instructions instructions;

  Habits(Gather gather) {
    this.gather = gather;
    this.syntax = gather.syntax;
    this.instructions = gather.instructions;
  }

  /** The instructions that the dialect takes it for; none if it is a mistake there too. */
  List<Text> reread(Statement statement) {
    Text text = statement.body();
    if (syntax.is(Dialect.GNU) || syntax.is(Dialect.CA65)) {
      return List.of();
    }
    // In sjasmplus, this mark passes over a macro of the instruction's name.
    boolean marked = text.first() == '@' && syntax.is(Dialect.SJASMPLUS);
    Text plain = withParentheses(marked ? text.after(text.start() + 1) : text);
    if (instructions.matches(plain)) {
      return List.of(plain);
    }
    Text number = syntax.is(Dialect.OPWRIGHT) ? null : asNumber(text, statement.operands());
    if (number != null) {
      gather.report(
          statement
              .operands()
              .finding(
                  AsmCode.AMBIGUOUS,
                  "the parentheses look like memory, but this instruction takes a number"));
      return List.of(number);
    }
    return syntax.is(Dialect.SJASMPLUS) ? several(statement) : List.of();
  }

  /** Brackets for memory. */
  private Text withParentheses(Text text) {
    var rewriting = new Rewriting(text);
    for (int at = text.start(); at < text.end(); at = syntax.step(text, at)) {
      if ((text.at(at) == '[' || text.at(at) == ']')
          && !gather.program.processor.matcher().uses('[')) {
        rewriting.replace(at, at + 1, text.at(at) == '[' ? "(" : ")");
      }
    }
    return rewriting.result();
  }

  /** The statement with its last operand's parentheses taken as grouping; null if that is none. */
  @Nullable Text asNumber(Text text, Text operands) {
    Text last = operands.isEmpty() ? operands : syntax.split(operands).getLast();
    if (last.first() != '('
        || Stream.of(last.toString().split("[^\\w$#.]+")).anyMatch(this::isRegister)) {
      return null;
    }
    var rewriting = new Rewriting(text);
    rewriting.replace(last.start(), last.start(), " 0+");
    Text rewritten = rewriting.result();
    return instructions.matches(rewritten) ? rewritten : null;
  }

  private boolean isRegister(String word) {
    var matcher = gather.program.processor.matcher();
    return !word.isEmpty()
        && !Syntax.isDigit(word.charAt(0))
        && matcher.spells(word)
        && !matcher.startsStatement(word);
  }

  /** One instruction for each group between {@code ,,}; else for each two operands, or each one. */
  private List<Text> several(Statement statement) {
    List<Text> operands = syntax.split(statement.operands());
    if (operands.size() > MAX_SEVERAL) {
      return List.of();
    }
    boolean doubled = operands.stream().anyMatch(Text::isEmpty);
    for (int each : doubled ? List.of(operands.size()) : List.of(2, 1)) {
      var lines = new ArrayList<Text>();
      for (int at = 0; at < operands.size(); ) {
        int last = at;
        while (last + 1 < Math.min(at + each, operands.size())
            && !operands.get(last + 1).isEmpty()) {
          last++;
        }
        Text body = statement.body();
        var rewriting = new Rewriting(body.part(body.start(), operands.get(last).end()));
        rewriting.replace(statement.wordEnd(), operands.get(at).start(), " ");
        lines.add(withParentheses(rewriting.result()));
        at = last + (doubled ? 2 : 1);
      }
      if ((doubled || operands.size() % each == 0)
          && lines.stream().allMatch(instructions::matches)) {
        return lines;
      }
    }
    return List.of();
  }
}
