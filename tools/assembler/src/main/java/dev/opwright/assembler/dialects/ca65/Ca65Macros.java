package dev.opwright.assembler.dialects.ca65;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Macro;
import dev.opwright.assembler.gather.MacroRule;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Only braces group arguments, and a define takes its arguments without parentheses. */
final class Ca65Macros implements MacroRule {
  @Override
  public boolean argumentsAreOptional() {
    return true;
  }

  @Override
  public List<Text> split(Text list, Context context) {
    var arguments = new ArrayList<Text>();
    for (int from = list.start(); from <= list.end() && !list.isEmpty(); ) {
      int end = endOfArgument(list, from, context.syntax);
      arguments.add(list.trimmed(from, end));
      from = list.skipSpace(end) + 1;
      if (from <= list.end() && list.at(from - 1) != ',') {
        throw list.after(end).mistake(AsmCode.SYNTAX, "expected `,` after the braces");
      }
    }
    return arguments;
  }

  /** At the brace that closes its first one, or else at a comma or a comment. */
  private static int endOfArgument(Text line, int from, Syntax syntax) {
    int at = line.skipSpace(from);
    boolean braced = line.at(at) == '{';
    for (int depth = 0;
        at < line.end() && !syntax.startsComment(line, at) && (braced || line.at(at) != ',');
        at = syntax.step(line, at)) {
      depth += line.at(at) == '{' ? 1 : line.at(at) == '}' ? -1 : 0;
      if (braced && depth == 0) {
        return at + 1;
      }
    }
    return at;
  }

  @Override
  public String unwrap(Text argument, Context context) {
    return withoutBraces(argument).toString();
  }

  static Text withoutBraces(Text text) {
    return text.first() == '{' && text.at(text.end() - 1) == '}'
        ? text.trimmed(text.start() + 1, text.end() - 1)
        : text;
  }

  @Override
  public Map<String, String> bind(Macro macro, Statement use, Context context) {
    Map<String, String> values = MacroRule.super.bind(macro, use, context);
    String count = Integer.toString(split(use.operands(), context).size());
    List.of(".paramcount", ".PARAMCOUNT", ".ParamCount").forEach(word -> values.put(word, count));
    return values;
  }

  @Override
  public Text expand(Text line, Map<String, String> arguments, long count, Context context) {
    return context.substitution.replaceWords(line, arguments, false);
  }

  @Override
  public Call callOfDefine(Text line, Text name, int parameters, Syntax syntax) {
    var arguments = new ArrayList<Text>();
    int end = name.end();
    do {
      int from = arguments.isEmpty() ? end : line.skipSpace(end) + 1;
      end = endOfArgument(line, from, syntax);
      arguments.add(withoutBraces(line.trimmed(from, end)));
    } while (arguments.size() < parameters && line.at(line.skipSpace(end)) == ',');
    return new Call(arguments, end);
  }

  @Override
  public boolean rewrites(Text line) {
    return TokenFunctions.mayBeIn(line);
  }

  @Override
  public Text substitute(Text line, Context context) {
    return TokenFunctions.apply(MacroRule.super.substitute(line, context), context);
  }
}
