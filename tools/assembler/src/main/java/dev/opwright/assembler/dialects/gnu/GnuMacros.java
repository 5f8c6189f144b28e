package dev.opwright.assembler.dialects.gnu;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Macro;
import dev.opwright.assembler.gather.MacroRule;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.gather.Substitution;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Arguments may be named, and a parameter is written {@code \name}, also within a string. */
final class GnuMacros implements MacroRule {
  /** Among the arguments: that {@code .altmacro} held at the use. No parameter has this name. */
  private static final String ALTERNATE = "&";

  /** Among those of a repeat: what {@code \@} stands for. */
  private static final String COUNT = "@";

  private static final class Mode implements Context.State {
    boolean alternate;
    int locals;
  }

  static boolean isAlternate(Context context) {
    return context.state(Mode.class, Mode::new).alternate;
  }

  /** {@code .altmacro} and {@code .noaltmacro}. */
  static void setMode(Statement statement, Context context) {
    context.noOperands(statement);
    context.state(Mode.class, Mode::new).alternate = statement.says("altmacro");
  }

  /** The arguments of one round of {@code .irp} or {@code .irpc}, as they are at its start. */
  static Map<String, String> ofRound(String name, String value, Context context) {
    String count = Long.toString(context.macros.uses());
    return isAlternate(context)
        ? Map.of(name, value, COUNT, count, ALTERNATE, "")
        : Map.of(name, value, COUNT, count);
  }

  @Override
  public String key(String name, Substitution substitution) {
    return name.toLowerCase(Locale.ROOT);
  }

  @Override
  public Map<String, String> bind(Macro macro, Statement use, Context context) {
    var values = new HashMap<String, String>();
    var given = MacroArguments.of(use, context);
    List<Macro.Parameter> parameters = macro.parameters();
    boolean named = false;
    for (int position = 0; given.hasMore(); given.separator()) {
      if (given.keyword() instanceof String keyword) {
        String name = context.substitution.key(keyword);
        if (parameters.stream().noneMatch(it -> it.name().equals(name))) {
          throw use.operands()
              .mistake(
                  AsmCode.ARGUMENTS,
                  macro.name().quoted() + " has no parameter `" + name + "`",
                  "put an argument that has `=` in double quotes");
        }
        values.put(name, given.value());
        named = true;
      } else if (named) {
        throw use.operands()
            .mistake(AsmCode.ARGUMENTS, "after a named argument, every argument needs its name");
      } else if (position == parameters.size()) {
        for (; given.hasMore(); given.separator(), position++) {
          given.value();
        }
        throw macro.wrongCount(use.operands(), position);
      } else {
        Macro.Parameter parameter = parameters.get(position++);
        values.put(parameter.name(), parameter.takesRest() ? given.rest() : given.value());
      }
    }
    for (Macro.Parameter parameter : parameters) {
      if (!values.getOrDefault(parameter.name(), "").isEmpty()) {
        continue;
      } else if (parameter.otherwise() instanceof String otherwise) {
        values.put(parameter.name(), otherwise);
      } else {
        throw use.body()
            .mistake(
                AsmCode.ARGUMENTS,
                macro.name().quoted() + " needs a value for `" + parameter.name() + "`");
      }
    }
    if (isAlternate(context)) {
      values.put(ALTERNATE, "");
      macro.lines().forEach(line -> bindLocals(line, values, context));
    }
    return values;
  }

  private static void bindLocals(Text line, Map<String, String> values, Context context) {
    Mode mode = context.state(Mode.class, Mode::new);
    if (locals(line, context.syntax) instanceof Text list) {
      for (var names = new MacroArguments(list, context); names.hasMore(); names.separator()) {
        values.put(context.substitution.key(names.name()), ".LL%04x".formatted(++mode.locals));
      }
    }
  }

  /** The operands of a line that starts with {@code LOCAL}; null for any other. */
  private static @Nullable Text locals(Text line, Syntax syntax) {
    Text word = syntax.firstWord(line.after(line.start()));
    return word.is("local") && line.at(word.end()) <= ' '
        ? line.trimmed(word.end(), syntax.endOfStatement(line, word.end()))
        : null;
  }

  @Override
  public Text expand(Text line, Map<String, String> arguments, long count, Context context) {
    Syntax syntax = context.syntax;
    boolean alternate = arguments.containsKey(ALTERNATE);
    var rewriting = new Rewriting(line);
    int at = line.start();
    if (alternate && count >= 0 && locals(line, syntax) instanceof Text list) {
      rewriting.replace(at, list.end(), "");
      at = list.end();
    }
    for (int stringEnd = 0; at < line.end(); ) {
      char c = line.at(at);
      boolean inString = at < stringEnd;
      int end = at + 1;
      if (c == '\\' && line.at(end) == '@') {
        rewriting.replace(at, ++end, arguments.getOrDefault(COUNT, Long.toString(count)));
      } else if (c == '\\' && line.at(end) == '(') {
        end = line.chars().indexOf(')', end, line.end()) + 1;
        if (end == 0) {
          throw line.part(at, at + 2).mistake(AsmCode.SYNTAX, "expected `)` after this");
        }
        rewriting.replace(at, end, line.chars().substring(at + 2, end - 1));
      } else if (c == '\\' && line.at(end) == '&') {
        end++;
      } else if (c == '\\' || c == '&' || alternate && syntax.startsName(c)) {
        end = replaceName(line, at, inString, arguments, rewriting, context);
      } else if (c == '"' && !inString) {
        stringEnd = syntax.step(line, at);
      } else if (c == '\'' && !inString) {
        end = syntax.step(line, at);
      }
      at = end;
    }
    return rewriting.result();
  }

  /** Replaces {@code \name}, {@code &name} or a bare name, if it is a parameter; where it ends. */
  private static int replaceName(
      Text line,
      int at,
      boolean inString,
      Map<String, String> arguments,
      Rewriting rewriting,
      Context context) {
    char mark = line.at(at);
    boolean joins = mark == '&';
    int from = joins && !inString ? line.skipSpace(at + 1) : joins || mark == '\\' ? at + 1 : at;
    int nameEnd =
        context.syntax.startsName(line.at(from)) ? context.syntax.endOfWord(line, from) : from;
    String name = line.chars().substring(from, nameEnd);
    String value = arguments.get(context.substitution.key(name));
    int dot = name.indexOf('.');
    if (value == null && mark == '\\' && !inString && dot > 0) {
      // GNU as would leave a stray backslash here, which can only be a mistake.
      value = arguments.get(context.substitution.key(name.substring(0, dot)));
      nameEnd = value == null ? nameEnd : from + dot;
    }
    int end =
        line.at(nameEnd) == (joins ? '&' : '\'') && (joins || inString) ? nameEnd + 1 : nameEnd;
    int start = at;
    while (joins && !inString && start > rewriting.position() && line.at(start - 1) <= ' ') {
      start--;
    }
    if (value != null || joins && arguments.containsKey(ALTERNATE)) {
      rewriting.replace(start, end, value != null ? value : name);
      return end;
    }
    return joins ? end : nameEnd;
  }
}
