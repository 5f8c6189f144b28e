package dev.opwright.assembler.dialects.acme;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Conditions and loops. */
final class Flow implements Context.State {
  static final Directive IF =
      Directive.of((statement, context) -> of(context).choose(statement, context));
  static final Directive FOR = Directive.of(Flow::count);
  static final Directive DO = Directive.of(Flow::loop, Trait.ALONE);

  /**
   * An {@code !ifdef} or {@code !ifndef} whose name was not defined, and whether that gave bytes.
   */
  private static final class Question {
    final Text word;
    final Symbols.Entry name;
    boolean matters;

    Question(Text word, Symbols.Entry name) {
      this.word = word;
      this.name = name;
    }
  }

  private final List<Question> questions = new ArrayList<>();

  private static Flow of(Context context) {
    return context.state(Flow.class, Flow::new);
  }

  private void choose(Statement statement, Context context) {
    var block = new Braces(statement, context);
    record Branch(Text kind, Text condition, List<Text> lines) {}
    var branches = new ArrayList<Branch>();
    Text kind = statement.word().after(statement.body().start() + 1);
    Text name = context.syntax.firstWord(block.head);
    if (!kind.is("if") && name.end() < block.head.end()) {
      Text guarded = block.head.after(name.end());
      if (block.hasBlock()) {
        throw guarded.mistake(
            AsmCode.SYNTAX,
            "a statement with a block cannot follow the name directly",
            "put braces around it");
      }
      branches.add(new Branch(kind, name, List.of(guarded)));
    } else {
      branches.add(new Branch(kind, block.head, block.lines()));
      for (Text more = block.words(); !more.isEmpty(); more = block.words()) {
        Text word = context.syntax.firstWord(more);
        Text next = context.syntax.firstWord(more.after(word.end()));
        if (!word.is("else")
            || branches.getLast().kind.isEmpty()
            || !(next.is("if")
                || next.is("ifdef")
                || next.is("ifndef")
                || word.end() == more.end())) {
          throw more.mistake(
              AsmCode.SYNTAX, "expected `else`, `else if`, or the end of the statement");
        }
        branches.add(new Branch(next, more.after(next.end()), block.lines()));
      }
    }
    block.end();
    var asked = new ArrayList<Question>();
    for (Branch branch : branches) {
      boolean holds =
          branch.kind.isEmpty()
              || (branch.kind.is("if")
                  ? isTrue(branch.condition, context)
                  : isDefined(branch.condition, asked, context) == branch.kind.is("ifdef"));
      int before = context.out.position();
      Runnable note = () -> asked.forEach(it -> it.matters |= context.out.position() > before);
      if (holds) {
        block.once(branch.lines, note);
        return;
      } else if (branch.lines.getFirst().toString().matches("(?i)\\s*!(eof|endoffile)\\s*")) {
        context.inputs.onLeave(note);
      } else if (!asked.isEmpty()
          && branch.kind.is("ifdef")
          && !branch.lines.stream().allMatch(it -> it.toString().isBlank())) {
        asked.getLast().matters = true;
      }
    }
  }

  private boolean isDefined(Text word, List<Question> asked, Context context) {
    context.name(word);
    Symbols.Entry name = Symbols.of(context).entry(word, context);
    if (!name.isKnown()) {
      asked.add(new Question(word, name));
      questions.add(asked.getLast());
    }
    return name.isKnown();
  }

  private static boolean isTrue(Text condition, Context context) {
    Value value = ValueParser.parse(condition, context);
    return value instanceof Value.Fraction(double fraction)
        ? fraction != 0
        : value.now(condition, context) != 0;
  }

  /**
   * {@code !for NAME, FIRST, LAST}, {@code !for NAME in LIST}, or the old {@code !for NAME, COUNT}.
   */
  private static void count(Statement statement, Context context) {
    var block = new Braces(statement, context);
    List<Text> lines = block.lines();
    block.end();
    Text name = context.syntax.firstWord(block.head);
    Text rest = block.head.after(name.end());
    Symbols symbols = Symbols.of(context);
    if (context.syntax.firstWord(rest).is("in")) {
      Text list = rest.after(rest.start() + 2);
      List<Value> items = new Calculation(list, context).parts(ValueParser.parse(list, context));
      block.repeat(
          lines,
          round -> {
            if (round < items.size()) {
              symbols.assign(name, items.get((int) round), true, context);
            }
            return round < items.size();
          });
      return;
    }
    List<Text> bounds = ValueParser.split(block.head, context);
    if (bounds.size() < 2 || bounds.size() > 3 || bounds.getFirst().end() != name.end()) {
      throw block.head.mistake(AsmCode.SYNTAX, "expected `NAME, FIRST, LAST` or `NAME in LIST`");
    }
    boolean isOld = bounds.size() == 2;
    long first = isOld ? 1 : ValueParser.decide(bounds.get(1), context);
    long last = ValueParser.decide(bounds.getLast(), context);
    if (isOld && last < 0) {
      throw bounds
          .getLast()
          .mistake(AsmCode.OUT_OF_RANGE, "a block cannot be repeated " + last + " times");
    }
    long count = isOld ? last : Math.abs(last - first) + 1;
    context.inputs.require(count < 0 ? Long.MAX_VALUE : count, lines.size(), block.head);
    block.repeat(
        lines,
        round -> {
          // Afterwards the name is one step past the last value, but for the old form.
          symbols.assign(
              name,
              Value.Whole.of(
                  isOld ? Math.min(round + 1, last) : first + (last < first ? -round : round)),
              true,
              context);
          return round < count;
        });
  }

  /** {@code !while CONDITION}, or {@code !do} with {@code while} or {@code until} at either end. */
  private static void loop(Statement statement, Context context) {
    var block = new Braces(statement, context);
    List<Text> lines = block.lines();
    boolean isWhile = statement.says("while");
    BooleanSupplier before =
        isWhile
            ? () -> block.head.isEmpty() || isTrue(block.head, context)
            : condition(block.head, context);
    BooleanSupplier after = isWhile ? () -> true : condition(block.words(), context);
    block.end();
    block.repeat(lines, round -> (round == 0 || after.getAsBoolean()) && before.getAsBoolean());
  }

  private static BooleanSupplier condition(Text words, Context context) {
    Text word = context.syntax.firstWord(words);
    if (!words.isEmpty() && !word.is("while") && !word.is("until")) {
      throw words.mistake(AsmCode.SYNTAX, "expected `while` or `until`");
    }
    return () -> words.isEmpty() || isTrue(words.after(word.end()), context) == word.is("while");
  }

  /** In its further passes, ACME would find such a name defined, and take other lines. */
  @Override
  public void endOfObject(Context context) {
    for (Question question : Symbols.of(context).usesLaterNames ? questions : List.<Question>of()) {
      if (question.matters && question.name.value != null) {
        context.report(
            question
                .word
                .finding(
                    AsmCode.DEFINED_LATER,
                    question.word.quoted()
                        + " is defined further down, so ACME's passes would disagree about this"
                        + " line")
                .withHelp("define it above, or test another name"));
      }
    }
  }
}
