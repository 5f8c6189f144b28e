package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Macro;
import dev.opwright.assembler.gather.MacroRule;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Arguments are defines while a macro is read. They may be named, and angle brackets group them.
 */
final class SjasmplusMacros implements MacroRule {
  @Override
  public List<Text> split(Text list, Context context) {
    var arguments = new ArrayList<Text>();
    List<Text> parts = context.syntax.split(list);
    for (int index = 0; index < parts.size(); index++) {
      Text part = parts.get(index);
      int last = index;
      while (valueOf(part, context).first() == '<'
          && last < parts.size()
          && parts.get(last).at(parts.get(last).end() - 1) != '>') {
        last++;
      }
      index = last < parts.size() ? last : index;
      arguments.add(part.part(part.start(), parts.get(index).end()));
    }
    return arguments;
  }

  /** What follows {@code NAME =}; all of an argument that has no name. */
  private static Text valueOf(Text argument, Context context) {
    int sign = argument.skipSpace(context.syntax.endOfWord(argument, argument.start()));
    return context.syntax.startsName(argument.first())
            && argument.at(sign) == '='
            && argument.at(sign + 1) != '='
        ? argument.after(sign + 1)
        : argument;
  }

  @Override
  public String unwrap(Text argument, Context context) {
    return argument.first() == '<'
        ? context.strings.plain(argument).replaceAll("!([!>])", "$1")
        : argument.toString();
  }

  /** A macro also sees the arguments of those that use it. */
  @Override
  public Map<String, String> bind(Macro macro, Statement use, Context context) {
    var values = new HashMap<String, String>();
    var inOrder = new ArrayList<Text>();
    for (Text argument : split(use.operands(), context)) {
      Text value = valueOf(argument, context);
      if (value.start() == argument.start()) {
        inOrder.add(argument);
        continue;
      }
      Text name = context.syntax.firstWord(argument);
      String key = context.substitution.key(name.toString());
      if (macro.parameters().stream().noneMatch(it -> it.name().equals(key))
          || values.put(key, unwrap(value, context)) != null) {
        throw name.mistake(
            AsmCode.ARGUMENTS,
            name.quoted()
                + " is no parameter of "
                + macro.name().quoted()
                + " that still needs a value",
            "for a comparison, write `==`");
      }
    }
    if (!values.isEmpty() && !inOrder.isEmpty()) {
      throw inOrder.getFirst().mistake(AsmCode.ARGUMENTS, "name all arguments, or none");
    }
    bindInOrder(macro, use, inOrder, values, context);
    context.substitution.arguments().forEach(values::putIfAbsent);
    return values;
  }

  @Override
  public Text expand(Text line, Map<String, String> arguments, long count, Context context) {
    return count >= 0 ? line : MacroRule.super.expand(line, arguments, count, context);
  }

  @Override
  public boolean argumentsAreDefines() {
    return true;
  }

  @Override
  public boolean repeatsHaveLocals() {
    return false;
  }

  @Override
  public Text substitute(Text line, Context context) {
    return Replacements.apply(line, context);
  }
}
