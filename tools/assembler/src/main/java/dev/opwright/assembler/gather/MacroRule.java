package dev.opwright.assembler.gather;

import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a dialect's macros take arguments. By default, commas separate them, each parameter needs
 * one, and a parameter is replaced wherever it is a whole word.
 */
public interface MacroRule {
  /** The arguments of a use of a define, and where the use ends. */
  record Call(List<Text> arguments, int end) {}

  /** What a macro's name is stored as. */
  default String key(String name, Substitution substitution) {
    return substitution.key(name);
  }

  /** The items of a list of arguments or parameters. */
  default List<Text> split(Text list, Context context) {
    return context.syntax.split(list);
  }

  /** The text that an argument stands for, without the brackets that only group it. */
  default String unwrap(Text argument, Context context) {
    return argument.toString();
  }

  /** Whether a parameter without a default may be left out, and is then empty. */
  default boolean argumentsAreOptional() {
    return false;
  }

  /** Reads {@code NAME}, {@code NAME=DEFAULT}, {@code NAME:req} or {@code NAME:vararg}. */
  default Macro.Parameter parameter(Text written, Context context) {
    Text name = context.syntax.firstWord(written);
    Text rest = written.after(name.end());
    boolean takesRest = rest.is(":vararg");
    if (!rest.isEmpty() && rest.first() != '=' && !rest.is(":req") && !takesRest) {
      throw written.mistake(
          AsmCode.SYNTAX, "expected the name of a parameter, and perhaps `=` and a value");
    }
    String otherwise =
        rest.first() == '='
            ? unwrap(rest.after(rest.start() + 1), context)
            : takesRest || rest.isEmpty() && argumentsAreOptional() ? "" : null;
    return new Macro.Parameter(context.substitution.key(context.name(name)), otherwise, takesRest);
  }

  /** The text of each parameter in one use. */
  default Map<String, String> bind(Macro macro, Statement use, Context context) {
    return bindInOrder(
        macro,
        use,
        split(use.operands(), context),
        HashMap.newHashMap(macro.parameters().size()),
        context);
  }

  /** Adds arguments to {@code values} by their positions, and then the defaults. */
  default Map<String, String> bindInOrder(
      Macro macro, Statement use, List<Text> given, Map<String, String> values, Context context) {
    List<Macro.Parameter> parameters = macro.parameters();
    int count = parameters.size();
    for (int position = 0, end = given.size(); position < end; position++) {
      Text argument = given.get(position);
      if (position == count) {
        throw macro.wrongCount(argument, given.size());
      }
      Macro.Parameter parameter = parameters.get(position);
      if (parameter.takesRest()) {
        values.put(parameter.name(), use.operands().after(argument.start()).toString());
        break;
      } else if (!argument.isEmpty() || parameter.otherwise() == null) {
        values.put(parameter.name(), unwrap(argument, context));
      }
    }
    for (int at = 0; at < count && values.size() < count; at++) {
      Macro.Parameter parameter = parameters.get(at);
      if (parameter.otherwise() instanceof String otherwise) {
        values.putIfAbsent(parameter.name(), otherwise);
      } else if (!values.containsKey(parameter.name())) {
        throw macro.wrongCount(use.body(), given.size());
      }
    }
    return values;
  }

  /** A line of a body with its arguments. {@code count} numbers a macro's use; -1 in a repeat. */
  default Text expand(Text line, Map<String, String> arguments, long count, Context context) {
    return context.substitution.replaceWords(line, arguments, true);
  }

  /** Whether a macro's arguments are {@link Substitution#arguments()} while it is read. */
  default boolean argumentsAreDefines() {
    return false;
  }

  /** Whether each round of a repeat has local labels of its own, as a macro's use has. */
  default boolean repeatsHaveLocals() {
    return true;
  }

  /** Whether {@link #substitute} may change a line even though nothing is defined. */
  default boolean rewrites(Text line) {
    return false;
  }

  /** A line with the defines replaced, at least in its first statement. */
  default Text substitute(Text line, Context context) {
    return DefinedArrays.apply(context.substitution.applyDefines(line), context);
  }

  /** The use of a define that has parameters; null if its name alone is no use. */
  default @Nullable Call callOfDefine(Text line, Text name, int parameters, Syntax syntax) {
    if (line.at(name.end()) != '(') {
      return null;
    }
    int end = syntax.endOfParentheses(line, name.end());
    if (line.at(end - 1) != ')') {
      throw line.after(name.start()).mistake(AsmCode.ARGUMENTS, "expected `)` after the arguments");
    }
    return new Call(syntax.split(line.trimmed(name.end() + 1, end - 1)), end);
  }

  /**
   * Replaces parts of a word that is not itself a parameter or a define: {@code p} in {@code p.x}.
   */
  default void replaceWithin(
      Text word, Function<String, @Nullable String> values, Rewriting rewriting) {
    int dot = word.chars().indexOf('.', word.start(), word.end());
    if (dot > word.start()
        && values.apply(word.chars().substring(word.start(), dot)) instanceof String value) {
      rewriting.replace(word.start(), dot, value);
    }
  }
}
