package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.text.Origin.Trail;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Macros, repeats and defines. */
final class Macros {
  private static final int MAX_WHILE_ROUNDS = 100_000;

  /**
   * @param otherwise its value if none is given; null if one is needed
   * @param takesRest whether it takes all further arguments
   */
  private record Parameter(String name, @Nullable String otherwise, boolean takesRest) {}

  record Macro(Text name, List<Parameter> parameters, List<Text> lines, String explanation) {}

  private final Gather gather;
  private final Syntax syntax;
  private final Map<String, Macro> byName = new HashMap<>();
  private long uses;

  Macros(Gather gather, Syntax syntax) {
    this.gather = gather;
    this.syntax = syntax;
  }

  private String key(Text word) {
    return syntax.is(Dialect.GNU)
        ? word.toString().toLowerCase(Locale.ROOT)
        : gather.substitution.key(word.toString());
  }

  @Nullable Macro find(Text word) {
    return byName.isEmpty() ? null : byName.get(key(word));
  }

  Set<String> names() {
    return byName.keySet();
  }

  boolean isExpanding() {
    return gather.inputs.top() instanceof Bodies.BodyInput;
  }

  void define(Statement statement) {
    List<Text> lines = gather.bodies.capture(statement, "endm");
    Text name = statement.label();
    Text list = statement.operands();
    if (name == null) {
      name = syntax.firstWord(list);
      list = list.after(name.end());
      list = list.first() == ',' ? list.after(list.start() + 1) : list;
    }
    gather.name(name);
    var parameters = new ArrayList<Parameter>();
    for (Text written : list.is("()") ? List.<Text>of() : arguments(list)) {
      parameters.add(parameter(written));
    }
    var macro = new Macro(name, parameters, lines, "in this use of " + name.quoted());
    Macro earlier = byName.put(key(name), macro);
    if (earlier != null && !earlier.name.span().equals(name.span())) {
      throw new Refusal(
          name.finding(AsmCode.DUPLICATE, "macro " + name.quoted() + " is defined twice")
              .with(earlier.name.span(), "first defined here"));
    }
  }

  private Parameter parameter(Text written) {
    Text name = syntax.firstWord(written);
    String rest = written.after(name.end()).toString();
    boolean optional =
        !syntax.is(Dialect.OPWRIGHT) && !syntax.is(Dialect.SJASMPLUS) && !rest.equals(":req");
    if (!rest.isEmpty()
        && !rest.startsWith("=")
        && !rest.equals(":req")
        && !rest.equals(":vararg")) {
      throw written.mistake(
          AsmCode.SYNTAX, "expected the name of a parameter, and perhaps `=` and a value");
    }
    String otherwise =
        rest.startsWith("=")
            ? rest.substring(1).strip()
            : optional || rest.equals(":vararg") ? "" : null;
    return new Parameter(
        gather.substitution.key(gather.name(name)), otherwise, rest.equals(":vararg"));
  }

  /** Split at commas; in GNU's dialect also at spaces, and in sjasmplus's not within {@code <>}. */
  private List<Text> arguments(Text list) {
    var arguments = new ArrayList<Text>();
    List<Text> parts = syntax.split(list);
    for (int index = 0; index < parts.size(); index++) {
      Text part = parts.get(index);
      if (syntax.is(Dialect.GNU)) {
        splitAtSpaces(part, arguments);
        continue;
      }
      int last = index;
      while (part.first() == '<'
          && syntax.is(Dialect.SJASMPLUS)
          && last < parts.size()
          && parts.get(last).at(parts.get(last).end() - 1) != '>') {
        last++;
      }
      index = last < parts.size() ? last : index;
      arguments.add(part.part(part.start(), parts.get(index).end()));
    }
    return arguments;
  }

  /** The items of a list, read as a macro's arguments are. */
  List<String> values(Text list) {
    return arguments(list).stream().map(this::unwrapped).toList();
  }

  private void splitAtSpaces(Text part, List<Text> arguments) {
    int from = part.start();
    int depth = 0;
    for (int at = from; at < part.end(); at = syntax.step(part, at)) {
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

  private static boolean isOperator(char c) {
    return c <= ' ' || "+-*/<>=&|^".indexOf(c) >= 0;
  }

  void use(Macro macro, Statement statement) {
    Text list = statement.operands();
    List<Text> given = arguments(list);
    var values = new HashMap<String, String>();
    int position = 0;
    for (Text argument : given) {
      int wordEnd = syntax.endOfWord(argument, argument.start());
      if (syntax.is(Dialect.GNU)
          && argument.at(wordEnd) == '='
          && argument.at(wordEnd + 1) != '=') {
        values.put(
            argument.part(argument.start(), wordEnd).toString(),
            unwrapped(argument.after(wordEnd + 1)));
      } else if (position == macro.parameters.size()) {
        throw wrongCount(macro, argument, given.size());
      } else if (macro.parameters.get(position).takesRest) {
        values.put(macro.parameters.get(position).name, list.after(argument.start()).toString());
        break;
      } else {
        Parameter parameter = macro.parameters.get(position++);
        values.put(
            parameter.name,
            argument.isEmpty() && parameter.otherwise != null
                ? parameter.otherwise
                : unwrapped(argument));
      }
    }
    for (Parameter parameter : macro.parameters) {
      if (parameter.otherwise != null) {
        values.putIfAbsent(parameter.name, parameter.otherwise);
      } else if (!values.containsKey(parameter.name)) {
        throw wrongCount(macro, statement.body(), given.size());
      }
    }
    gather.bodies.play(
        macro.lines,
        new Trail(statement.body(), macro.explanation),
        uses++,
        round -> round == 0 ? values : null);
  }

  private String unwrapped(Text argument) {
    char first = argument.first();
    if (first == '{' && argument.at(argument.end() - 1) == '}' && syntax.is(Dialect.CA65)) {
      return argument.trimmed(argument.start() + 1, argument.end() - 1).toString();
    }
    boolean wrapped =
        syntax.is(Dialect.GNU) ? first == '"' : first == '<' && syntax.is(Dialect.SJASMPLUS);
    String value = wrapped ? gather.strings.plain(argument) : argument.toString();
    return wrapped && first == '<' ? value.replaceAll("!([!>])", "$1") : value;
  }

  private static Refusal wrongCount(Macro macro, Text place, int given) {
    String message =
        "%s takes %d argument%s, not %d"
            .formatted(
                macro.name.quoted(),
                macro.parameters.size(),
                macro.parameters.size() == 1 ? "" : "s",
                given);
    return new Refusal(
        place.finding(AsmCode.ARGUMENTS, message).with(macro.name.span(), "it is defined here"));
  }

  void purge(Statement statement) {
    gather.operands(statement, 1, Integer.MAX_VALUE).forEach(name -> byName.remove(key(name)));
  }

  /** {@code rept COUNT[, NAME[, FIRST[, STEP]]]}. */
  void repeat(Statement statement) {
    List<Text> lines = gather.bodies.capture(statement, "endr");
    List<Text> operands = gather.operands(statement, 1, 4);
    long count = count(operands.getFirst(), statement, lines.size());
    String name =
        operands.size() > 1 ? gather.substitution.key(gather.name(operands.get(1))) : null;
    long first = operands.size() > 2 ? gather.decide(operands.get(2), statement) : 0;
    long step = operands.size() > 3 ? gather.decide(operands.get(3), statement) : 1;
    play(
        statement,
        lines,
        round ->
            round == count
                ? null
                : name == null ? Map.of() : Map.of(name, numeral(first + round * step)));
  }

  private static String numeral(long value) {
    return value < 0 ? "(" + value + ")" : Long.toString(value);
  }

  private long count(Text written, Statement statement, int lines) {
    long count = gather.decide(written, statement);
    if (count < 0) {
      throw written.mistake(AsmCode.OUT_OF_RANGE, "a block cannot be repeated " + count + " times");
    }
    gather.inputs.require(count, lines, written);
    return count;
  }

  /** Whether a word is a dot and a count, as in {@code .4 nop}, or the dot of {@code .(n) nop}. */
  static boolean isRepeatPrefix(Text word) {
    return word.first() == '.'
        && !word.startsLine()
        && (word.is(".")
            ? word.chars().startsWith("(", word.end())
            : Syntax.isDigit(word.at(word.start() + 1)) && word.toString().matches("\\.\\d+"));
  }

  void repeatStatement(Statement statement) {
    Text body = statement.body();
    int end =
        statement.word().is(".")
            ? syntax.endOfParentheses(body, statement.wordEnd())
            : statement.wordEnd();
    long count = count(body.part(body.start() + 1, end), statement, 1);
    play(statement, List.of(body.after(end)), round -> round == count ? null : Map.of());
  }

  void forEach(Statement statement, boolean ofLetters) {
    List<Text> lines = gather.bodies.capture(statement, "endr");
    List<Text> operands = arguments(statement.operands());
    String name =
        gather.substitution.key(
            gather.name(operands.isEmpty() ? statement.operands() : operands.getFirst()));
    Stream<Text> written = operands.stream().skip(1);
    List<String> values =
        ofLetters
            ? written
                .flatMap(it -> gather.strings.plain(it).chars().mapToObj(Character::toString))
                .toList()
            : written.map(this::unwrapped).toList();
    play(
        statement,
        lines,
        round -> round == values.size() ? null : Map.of(name, values.get((int) round)));
  }

  void repeatWhile(Statement statement) {
    List<Text> lines = gather.bodies.capture(statement, "endw");
    Text condition = gather.operands(statement, 1, 2).getFirst();
    if (lines.isEmpty() && gather.decide(condition, statement) != 0) {
      throw condition.mistake(AsmCode.ENDLESS, "nothing in this loop can end it");
    }
    play(
        statement,
        lines,
        round -> {
          if (round == MAX_WHILE_ROUNDS) {
            throw new Inputs.GiveUp(
                condition
                    .finding(AsmCode.ENDLESS, "this still holds after " + round + " rounds")
                    .withHelp("check that the loop changes it; for more rounds, use `rept`"));
          }
          return gather.decide(condition, statement) != 0 ? Map.of() : null;
        });
  }

  private void play(Statement statement, List<Text> lines, Bodies.Rounds rounds) {
    gather.bodies.play(lines, new Trail(statement.body(), "in this repeat"), -1, rounds);
  }

  /** Leaves the innermost macro with its repeats; outside macros, and in pasmo, one repeat. */
  void exit(Statement statement) {
    var left = new ArrayList<Inputs.Input>();
    for (Inputs.Input input : gather.inputs.all()) {
      if (!(input instanceof Bodies.BodyInput body)) {
        break;
      }
      left.add(input);
      if (body.isMacro() || syntax.is(Dialect.PASMO)) {
        left.forEach(it -> it.ended = true);
        return;
      }
    }
    if (left.isEmpty()) {
      throw Gather.unopened(statement, "macro");
    }
    left.getFirst().ended = true;
  }

  void defineText(Statement statement) {
    Text operands = statement.operands();
    operands = operands.first() == '+' ? operands.after(operands.start() + 1) : operands;
    Text name = syntax.firstWord(operands);
    if (operands.at(name.end()) != '(') {
      gather.substitution.define(gather.name(name), operands.after(name.end()).toString());
      return;
    }
    int end = syntax.endOfParentheses(operands, name.end());
    if (operands.at(end - 1) != ')') {
      throw operands.after(name.end()).mistake(AsmCode.SYNTAX, "expected `)` after the parameters");
    }
    List<String> parameters =
        syntax.split(operands.trimmed(name.end() + 1, end - 1)).stream().map(gather::name).toList();
    gather.substitution.define(gather.name(name), parameters, operands.after(end));
  }
}
