package dev.opwright.assembler.directives;

import dev.opwright.assembler.gather.Bodies;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.object.Unit;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code !test} blocks, and their statements that act on the running machine. */
public final class Tests {
  public static final Directive TEST = Directive.of(Tests::open);

  private static final String SECTION = "!test";
  private static final Directive CLOSE = Blocks.closing("endtest", "!test");

  public static final Directive END_TEST =
      CLOSE.doing(
          (statement, context) -> {
            if (isOpen(context)) {
              context.sections.enter(SECTION);
              context.out.request(
                  new Request.EndOfTest(statement.body(), reserve(statement.body(), context)));
            }
            CLOSE.run(statement, context);
          });

  private Tests() {}

  static boolean isOpen(Context context) {
    return context.sections.unit() instanceof Unit unit && unit.kind == Unit.Kind.TEST;
  }

  private static void open(Statement statement, Context context) {
    if (!context.settings.withTests()) {
      // The block is open meanwhile, for the dialects in which its end could also be a label.
      Blocks.open(statement, "endtest", () -> {}, context);
      try {
        Bodies.capture(statement, "endtest", context, directive -> directive == END_TEST ? -1 : 0);
      } finally {
        Blocks.close(statement, "endtest", "!test", context);
      }
      return;
    }
    Blocks.openUnit(
        statement,
        Unit.Kind.TEST,
        Blocks.title(statement, context),
        context.names.enterPrivate(),
        context);
    context.sections.enter(
        statement.body(),
        SECTION,
        Section.Attributes.of(SECTION, Section.Kind.CODE),
        context.sections.regions().areas().getFirst());
  }

  static void check(Text condition, @Nullable String message, Context context) {
    Expression parsed = context.parser.parseWithState(condition);
    context.out.request(new Request.Check(condition, reserve(condition, context), parsed, message));
  }

  /** {@code !set TARGET = VALUE, ...} in a test, and another directive outside. */
  public static Directive orElse(Directive outside) {
    return outside.doing(
        (statement, context) -> {
          if (isOpen(context)) {
            set(statement.operands(), context);
          } else {
            outside.run(statement, context);
          }
        });
  }

  private static void set(Text operands, Context context) {
    Function<Text, Expression> parse = context.parser::parseWithState;
    int equals = operands.chars().indexOf('=', operands.start(), operands.end());
    Text written = operands.trimmed(operands.start(), equals < 0 ? operands.end() : equals);
    Expression target = equals < 0 ? null : parse.apply(written);
    boolean isMemory = target instanceof Expression.Contents;
    if (target == null
        || !(isMemory
            || target instanceof Expression.State
            || target instanceof Expression.Cycles)) {
      throw written.mistake(
          AsmCode.SYNTAX,
          "expected a register, a flag, `cycles` or `[address]`, and then `=`",
          Suggestions.didYouMean(written.toString(), context.processor.stateNames().all()));
    }
    var values = new ArrayList<Expression>();
    for (Text item : context.syntax.split(operands.after(equals + 1))) {
      values.addAll(isMemory ? Data.valuesOf(item, parse, context) : List.of(parse.apply(item)));
    }
    if (values.isEmpty() || values.size() > 1 && !isMemory) {
      throw operands.mistake(
          AsmCode.SYNTAX, "expected one value after `=`; only memory takes several");
    }
    context.out.request(
        new Request.Setting(operands, reserve(operands, context), target, List.copyOf(values)));
  }

  private static Position reserve(Text place, Context context) {
    Position position = context.sections.here();
    context.out.bytes(place, new byte[context.processor.layout().unitBytes()]);
    return position;
  }
}
