package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.MacroRule;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Angle brackets group arguments, and a parameter is also replaced between underscores. */
final class SjasmplusMacros implements MacroRule {
  private static final int MAX_WORD = 256;

  @Override
  public List<Text> split(Text list, Context context) {
    var arguments = new ArrayList<Text>();
    List<Text> parts = context.syntax.split(list);
    for (int index = 0; index < parts.size(); index++) {
      Text part = parts.get(index);
      int last = index;
      while (part.first() == '<'
          && last < parts.size()
          && parts.get(last).at(parts.get(last).end() - 1) != '>') {
        last++;
      }
      index = last < parts.size() ? last : index;
      arguments.add(part.part(part.start(), parts.get(index).end()));
    }
    return arguments;
  }

  @Override
  public String unwrap(Text argument, Context context) {
    return argument.first() == '<'
        ? context.strings.plain(argument).replaceAll("!([!>])", "$1")
        : argument.toString();
  }

  /** Replaces runs of a word's parts, the longest first. */
  @Override
  public void replaceWithin(
      Text whole, Function<String, @Nullable String> values, Rewriting rewriting) {
    Text word = whole.part(whole.start(), Math.min(whole.end(), whole.start() + MAX_WORD));
    if (word.chars().indexOf('.', word.start(), word.end()) < 0
        && word.chars().indexOf('_', word.start(), word.end()) < 0) {
      return;
    }
    for (int at = word.start(); at < word.end(); ) {
      int next = at + 1;
      while (Character.isLetterOrDigit(word.at(at)) && Character.isLetterOrDigit(word.at(next))) {
        next++;
      }
      for (int end = word.end(); end >= next; end--) {
        if (!Character.isLetterOrDigit(word.at(end))
            && values.apply(word.part(at, end).toString()) instanceof String value) {
          rewriting.replace(at, end, value);
          next = end;
          break;
        }
      }
      at = next;
    }
  }
}
