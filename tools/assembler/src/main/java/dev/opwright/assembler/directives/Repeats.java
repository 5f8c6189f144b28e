package dev.opwright.assembler.directives;

import dev.opwright.assembler.gather.Bodies;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Macro;
import dev.opwright.assembler.gather.MacroRule;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.text.Abort;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Origin.Trail;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The directives that define macros and repeat lines. */
public final class Repeats {
  public static final Directive MACRO =
      Directive.of(Repeats::macro, Trait.OPENS_BODY, Trait.TAKES_LABEL, Trait.TAKES_NAME);

  /** {@code rept COUNT[, NAME[, FIRST[, STEP]]]}. */
  public static final Directive REPEAT =
      Directive.of(Repeats::repeat, Trait.OPENS_BODY, Trait.NEUTRAL);

  public static final Directive FOR_EACH =
      REPEAT.doing((statement, context) -> forEach(statement, context, false));
  public static final Directive FOR_EACH_LETTER =
      REPEAT.doing((statement, context) -> forEach(statement, context, true));
  public static final Directive WHILE = REPEAT.doing(Repeats::repeatWhile);

  public static final Directive END =
      Directive.of(
          (statement, _) -> {
            throw statement.unopened("macro` or `rept");
          },
          Trait.CLOSES_BODY,
          Trait.ALONE);

  /** Leaves the innermost macro with the repeats in it; outside macros, one repeat. */
  public static final Directive EXIT =
      Directive.of(
          (statement, context) -> exit(statement, context, true), Trait.ALONE, Trait.NEUTRAL);

  /** Leaves one macro or one repeat, whichever is innermost. */
  public static final Directive EXIT_INNERMOST =
      EXIT.doing((statement, context) -> exit(statement, context, false));

  public static final Directive PURGE =
      Directive.of((statement, context) -> context.list(statement).forEach(context.macros::remove));

  private static final Directive PREFIX = Directive.of(Repeats::repeatStatement, Trait.NEUTRAL);
  private static final int MAX_WHILE_ROUNDS = 100_000;

  private Repeats() {}

  /** The directive for a dot and a count, as in {@code .4 nop} and {@code .(n) nop}; else null. */
  public static @Nullable Directive prefix(Text word) {
    boolean counts =
        word.first() == '.'
            && !word.startsLine()
            && (word.is(".")
                ? word.chars().startsWith("(", word.end())
                : Syntax.isDigit(word.at(word.start() + 1)) && word.toString().matches("\\.\\d+"));
    return counts ? PREFIX : null;
  }

  private static void macro(Statement statement, Context context) {
    List<Text> lines = Bodies.capture(statement, "endm", context);
    Text name = statement.label();
    Text list = statement.operands();
    if (name == null) {
      name = context.syntax.firstWord(list);
      list = list.after(name.end());
      list = list.first() == ',' ? list.after(list.start() + 1) : list;
    }
    context.name(name);
    MacroRule rule = context.dialect.macros;
    var parameters = new LinkedHashMap<String, Macro.Parameter>();
    for (Text written : list.is("()") ? List.<Text>of() : rule.split(list, context)) {
      Macro.Parameter parameter = rule.parameter(written, context);
      if (parameters.put(parameter.name(), parameter) != null) {
        throw written.mistake(AsmCode.DUPLICATE, "this parameter is named twice");
      }
    }
    context.macros.define(new Macro(name, List.copyOf(parameters.values()), lines));
  }

  private static void repeat(Statement statement, Context context) {
    List<Text> lines = Bodies.capture(statement, "endr", context);
    List<Text> operands = context.operands(statement, 1, 4);
    long count = count(operands.getFirst(), statement, lines.size(), context);
    String name =
        operands.size() > 1 ? context.substitution.key(context.name(operands.get(1))) : null;
    long first = operands.size() > 2 ? context.decide(operands.get(2), statement) : 0;
    long step = operands.size() > 3 ? context.decide(operands.get(3), statement) : 1;
    play(
        statement,
        lines,
        round ->
            round == count
                ? null
                : name == null
                    ? Map.of()
                    : Map.of(name, numeral(context.dialect.arithmetic.wrap(first + round * step))),
        context);
  }

  private static String numeral(long value) {
    return value < 0 ? "(" + value + ")" : Long.toString(value);
  }

  /** How often lines are repeated, within the limit. */
  public static long count(Text written, Statement statement, int lines, Context context) {
    long count = context.decide(written, statement);
    if (count < 0) {
      throw written.mistake(AsmCode.OUT_OF_RANGE, "a block cannot be repeated " + count + " times");
    }
    context.inputs.require(count, lines, written);
    return count;
  }

  private static void repeatStatement(Statement statement, Context context) {
    Text body = statement.body();
    int end =
        statement.word().is(".")
            ? context.syntax.endOfParentheses(body, statement.wordEnd())
            : statement.wordEnd();
    long count = count(body.part(body.start() + 1, end), statement, 1, context);
    play(statement, List.of(body.after(end)), round -> round == count ? null : Map.of(), context);
  }

  private static void forEach(Statement statement, Context context, boolean ofLetters) {
    List<Text> lines = Bodies.capture(statement, "endr", context);
    MacroRule rule = context.dialect.macros;
    List<Text> operands = rule.split(statement.operands(), context);
    String name =
        context.substitution.key(
            context.name(operands.isEmpty() ? statement.operands() : operands.getFirst()));
    Stream<Text> written = operands.stream().skip(1);
    List<String> values =
        ofLetters
            ? written
                .flatMap(it -> context.strings.plain(it).codePoints().mapToObj(Character::toString))
                .toList()
            : written.map(it -> rule.unwrap(it, context)).toList();
    play(
        statement,
        lines,
        round -> round == values.size() ? null : Map.of(name, values.get((int) round)),
        context);
  }

  /** {@code while CONDITION[, MOST_ROUNDS]}. */
  private static void repeatWhile(Statement statement, Context context) {
    List<Text> lines = Bodies.capture(statement, "endw", context);
    List<Text> operands = context.operands(statement, 1, 2);
    Text condition = operands.getFirst();
    long most =
        operands.size() > 1 ? context.decide(operands.getLast(), statement) : MAX_WHILE_ROUNDS;
    if (lines.isEmpty() && context.decide(condition, statement) != 0) {
      throw condition.mistake(AsmCode.ENDLESS, "nothing in this loop can end it");
    }
    play(
        statement,
        lines,
        round -> {
          if (context.decide(condition, statement) == 0) {
            return null;
          } else if (round >= most) {
            throw new Abort(
                condition
                    .finding(AsmCode.ENDLESS, "this still holds after " + round + " rounds")
                    .withHelp("check that the loop changes it; for more rounds, use `rept`"));
          }
          return Map.of();
        },
        context);
  }

  public static void play(
      Statement statement, List<Text> lines, Bodies.Rounds rounds, Context context) {
    Bodies.play(lines, new Trail(statement.body(), "in this repeat"), -1, rounds, context);
  }

  private static void exit(Statement statement, Context context, boolean wholeMacro) {
    context.noOperands(statement);
    if (!Bodies.exit(wholeMacro, context)) {
      throw statement.unopened("macro");
    }
  }
}
