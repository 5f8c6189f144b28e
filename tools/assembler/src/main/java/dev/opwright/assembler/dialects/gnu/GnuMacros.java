package dev.opwright.assembler.dialects.gnu;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Macro;
import dev.opwright.assembler.gather.MacroRule;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.gather.Substitution;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Spaces separate arguments too, which may be named, and a parameter is written {@code \name}. */
final class GnuMacros implements MacroRule {
  @Override
  public String key(String name, Substitution substitution) {
    return name.toLowerCase(Locale.ROOT);
  }

  @Override
  public boolean argumentsAreOptional() {
    return true;
  }

  @Override
  public List<Text> split(Text list, Context context) {
    var arguments = new ArrayList<Text>();
    for (Text part : context.syntax.split(list)) {
      int from = part.start();
      int depth = 0;
      for (int at = from; at < part.end(); at = context.syntax.step(part, at)) {
        depth += part.at(at) == '(' ? 1 : part.at(at) == ')' ? -1 : 0;
        if (part.at(at) <= ' '
            && depth == 0
            && at > from
            && !isOperator(part.at(at - 1))
            && !isOperator(part.at(part.skipSpace(at)))) {
          arguments.add(part.trimmed(from, at));
          from = part.skipSpace(at);
        }
      }
      arguments.add(part.after(from));
    }
    return arguments;
  }

  private static boolean isOperator(char c) {
    return c <= ' ' || "+-*/<>=&|^".indexOf(c) >= 0;
  }

  @Override
  public String unwrap(Text argument, Context context) {
    return argument.first() == '"' ? context.strings.plain(argument) : argument.toString();
  }

  @Override
  public Map<String, String> bind(Macro macro, Statement use, Context context) {
    var values = new HashMap<String, String>();
    var positional = new ArrayList<Text>();
    for (Text argument : split(use.operands(), context)) {
      Text name = context.syntax.firstWord(argument);
      Text rest = argument.after(name.end());
      if (name.isEmpty() || rest.first() != '=' || rest.at(rest.start() + 1) == '=') {
        positional.add(argument);
      } else if (macro.parameters().stream().noneMatch(it -> it.name().equals(name.toString()))) {
        throw name.mistake(
            AsmCode.ARGUMENTS, macro.name().quoted() + " has no parameter " + name.quoted());
      } else {
        values.put(name.toString(), unwrap(rest.after(rest.start() + 1), context));
      }
    }
    return bindInOrder(macro, use, positional, values, context);
  }

  @Override
  public Text expand(Text line, Map<String, String> arguments, long count, Context context) {
    var rewriting = new Rewriting(line);
    String chars = line.chars();
    for (int at = chars.indexOf('\\', line.start(), line.end()); at >= 0; ) {
      int end = at + 1;
      while (Character.isLetterOrDigit(line.at(end)) || line.at(end) == '_') {
        end++;
      }
      if (arguments.get(context.substitution.key(chars.substring(at + 1, end)))
          instanceof String value) {
        // What joins an argument to the next word is for this use; the others are for inner ones.
        end += line.hasAt(end, "\\()") ? 3 : 0;
        rewriting.replace(at, end, value);
      } else if (line.at(at + 1) == '@' && count >= 0) {
        end = at + (line.hasAt(at + 2, "\\()") ? 5 : 2);
        rewriting.replace(at, end, Long.toString(count));
      }
      at = chars.indexOf('\\', Math.min(line.end(), Math.max(end, at + 2)), line.end());
    }
    return rewriting.result();
  }
}
