package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Puts text in the place of parameters and defines. */
final class Substitution {
  /** A define may stand for another, so many deep. */
  private static final int MAX_ROUNDS = 20;

  /** A define with parameters. */
  private record Template(List<String> parameters, Text body) {}

  private final Map<String, Template> templates = new HashMap<>();
  private final Syntax syntax;
  private final boolean ignoreCase;
  private final Map<String, String> defines = new HashMap<>();

  Substitution(Syntax syntax, boolean ignoreCase) {
    this.syntax = syntax;
    this.ignoreCase = ignoreCase;
  }

  String key(String word) {
    return ignoreCase ? word.toLowerCase(Locale.ROOT) : word;
  }

  void define(String word, String text) {
    defines.put(key(word), text);
  }

  void define(String word, List<String> parameters, Text body) {
    templates.put(key(word), new Template(parameters, body));
  }

  void undefine(String word) {
    templates.remove(key(word));
    defines.remove(key(word));
  }

  boolean isDefined(String word) {
    return defines.containsKey(key(word)) || templates.containsKey(key(word));
  }

  boolean hasDefines() {
    return !defines.isEmpty() || !templates.isEmpty();
  }

  Text applyDefines(Text line) {
    Text text = line;
    for (int round = 0; round < MAX_ROUNDS; round++) {
      Text before = text;
      text = words(templates.isEmpty() ? before : applyTemplates(before), defines, false);
      if (text == before) {
        return text;
      }
    }
    throw line.after(line.start())
        .mistake(AsmCode.ENDLESS, "a define in this line stands for itself");
  }

  private Text applyTemplates(Text line) {
    var rewriting = new Rewriting(line);
    for (int at = line.start(); at < line.end() && !syntax.startsComment(line, at); ) {
      int end = syntax.endOfWord(line, at);
      if (end > at
          && line.at(end) == '('
          && templates.get(key(line.part(at, end).toString())) instanceof Template template) {
        Text name = line.part(at, end);
        end = syntax.endOfParentheses(line, end);
        List<Text> given =
            syntax.split(line.trimmed(name.end() + 1, Math.max(name.end() + 1, end - 1)));
        if (line.at(end - 1) != ')' || given.size() != template.parameters.size()) {
          throw line.part(at, end)
              .mistake(
                  AsmCode.ARGUMENTS,
                  "expected `%s(%s)`".formatted(name, String.join(", ", template.parameters)));
        }
        var values = new HashMap<String, String>();
        for (int index = 0; index < given.size(); index++) {
          values.put(key(template.parameters.get(index)), given.get(index).toString());
        }
        rewriting.replace(at, end, words(template.body, values, true).toString().strip());
      }
      at = end > at ? end : syntax.step(line, at);
    }
    return rewriting.result();
  }

  /** Fills in the arguments of a macro; {@code count} numbers its use. */
  Text applyArguments(Text line, Map<String, String> arguments, long count) {
    return syntax.is(Dialect.GNU) ? escapes(line, arguments, count) : words(line, arguments, true);
  }

  /** GNU's way: {@code \name}, also in strings. */
  private Text escapes(Text line, Map<String, String> arguments, long count) {
    var rewriting = new Rewriting(line);
    String chars = line.chars();
    for (int at = chars.indexOf('\\', line.start(), line.end()); at >= 0; ) {
      int end = endOfPart(line, at + 1, true);
      String value = arguments.get(key(chars.substring(at + 1, end)));
      if (value != null) {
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

  private static int endOfPart(Text line, int from, boolean withUnderscores) {
    int at = from;
    while (Character.isLetterOrDigit(line.at(at)) || withUnderscores && line.at(at) == '_') {
      at++;
    }
    return at;
  }

  /** Whole words outside strings and comments. In a macro, {@code ##} and {@code &} join words. */
  private Text words(Text line, Map<String, String> values, boolean joins) {
    var rewriting = new Rewriting(line);
    for (int at = line.start();
        at < line.end() && !(syntax.startsComment(line, at) && !line.hasAt(at, "##")); ) {
      int end = syntax.endOfWord(line, at);
      if (end > at) {
        word(line, at, end, values, rewriting);
      } else if (joins && line.hasAt(line.skipSpace(at), "##")) {
        end = line.skipSpace(line.skipSpace(at) + 2);
        rewriting.replace(at, end, "");
      } else if (joins && line.at(at) == '&' && joinsLabel(line, at, values)) {
        end = at + 1;
        rewriting.replace(at, end, "");
      } else if (line.at(at) == '$' || line.at(at) == '#' && syntax.is(Dialect.SJASMPLUS)) {
        end = endOfPart(line, at + 1, true);
      } else {
        end = syntax.step(line, at);
      }
      at = end;
    }
    return rewriting.result();
  }

  /** In an operand, {@code a&b} is an operator; only a label or first word is joined by it. */
  private boolean joinsLabel(Text line, int at, Map<String, String> values) {
    int first = line.skipSpace(line.start());
    for (int position = first; position < at; position++) {
      if (line.at(position) <= ' ') {
        return false;
      }
    }
    return values.containsKey(key(line.part(at + 1, syntax.endOfWord(line, at + 1)).toString()));
  }

  private void word(Text line, int from, int to, Map<String, String> values, Rewriting rewriting) {
    String word = line.chars().substring(from, to);
    String value = values.get(key(word));
    int dot = word.indexOf('.');
    if (value != null) {
      rewriting.replace(from, to, value);
    } else if (syntax.is(Dialect.SJASMPLUS) && (dot >= 0 || word.indexOf('_') >= 0)) {
      parts(line, from, to, values, rewriting);
    } else if (dot > 0 && values.get(key(word.substring(0, dot))) instanceof String structure) {
      rewriting.replace(from, from + dot, structure);
    }
  }

  /** Sjasmplus also replaces runs of a word's parts between underscores, the longest first. */
  private void parts(Text line, int from, int to, Map<String, String> values, Rewriting rewriting) {
    Text word = line.part(from, Math.min(to, from + 256));
    for (int at = from; at < word.end(); ) {
      int next = Math.max(at + 1, endOfPart(word, at, false));
      for (int end = word.end(); end >= next; end--) {
        if (!Character.isLetterOrDigit(word.at(end))
            && values.get(key(word.part(at, end).toString())) instanceof String value) {
          rewriting.replace(at, end, value);
          next = end;
          break;
        }
      }
      at = next;
    }
  }
}
