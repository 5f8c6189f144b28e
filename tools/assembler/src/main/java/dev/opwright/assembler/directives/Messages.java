package dev.opwright.assembler.directives;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The directives that check something or say something. */
public final class Messages {
  /** {@code assert CONDITION[, TEXT]}, with the final addresses or, in a test, on the machine. */
  public static final Directive ASSERT = Directive.of(Messages::assertion, Trait.NEUTRAL);

  /** The same, where all that follows the first comma is the text. */
  public static final Directive ASSERT_WITH_ANY_TEXT =
      ASSERT.doing(
          (statement, context) -> {
            List<Text> operands = context.list(statement);
            String text =
                operands.size() > 1
                    ? context.strings.plain(statement.operands().after(operands.get(1).start()))
                    : null;
            check(operands.getFirst(), AsmCode.ASSERTION, text, context);
          });

  public static final Directive ERROR = saying(AsmCode.ASSERTION);
  public static final Directive WARNING = saying(AsmCode.RAISED);
  public static final Directive MESSAGE = saying(AsmCode.MESSAGE);

  /**
   * A message whose first item need not be a string. An item such as {@code /D} names a notation.
   */
  public static final Directive DISPLAY =
      Directive.of(
          (statement, context) -> sayItems(statement, context, AsmCode.MESSAGE), Trait.NEUTRAL);

  private Messages() {}

  private static void assertion(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 1, 3);
    // Ca65 says before the text whether to warn or to stop.
    String action = operands.size() > 1 ? operands.get(1).toString().toLowerCase(Locale.ROOT) : "";
    int text = action.matches("(ld)?(warning|error)") ? 2 : 1;
    context.operands(statement, 1, text + 1);
    AsmCode code = text == 2 && action.endsWith("warning") ? AsmCode.RAISED : AsmCode.ASSERTION;
    check(
        operands.getFirst(),
        code,
        operands.size() > text ? context.strings.plain(operands.getLast()) : null,
        context);
  }

  /** Reports a finding of this code unless the condition holds. */
  private static void check(
      Text condition, AsmCode code, @Nullable String message, Context context) {
    if (Tests.isOpen(context)) {
      Tests.check(condition, message, context);
    } else {
      context.out.request(
          new Request.Assertion(
              condition, context.sections.fragment(), context.parse(condition), code, message));
    }
  }

  /** Strings and values; or, without a string first, the words as they are written. */
  private static Directive saying(AsmCode code) {
    return Directive.of(
        (statement, context) -> {
          Text operands = statement.operands();
          if (operands.first() == '"' || operands.first() == '\'') {
            sayItems(statement, context, code);
          } else {
            context.report(
                statement
                    .body()
                    .finding(
                        code, operands.isEmpty() ? "the source stops here" : operands.toString()));
          }
        },
        Trait.NEUTRAL);
  }

  private static void sayItems(Statement statement, Context context, AsmCode code) {
    var parts = new ArrayList<Object>();
    for (Text item : context.syntax.split(statement.operands())) {
      if (context.strings.isString(item)) {
        parts.add(context.strings.plain(item));
      } else if (item.first() != '/') {
        parts.add(context.parse(item));
      }
    }
    if (parts.stream().allMatch(String.class::isInstance)) {
      context.report(
          statement
              .body()
              .finding(code, parts.stream().map(Object::toString).collect(Collectors.joining())));
    } else {
      context.out.request(
          new Request.Message(
              statement.body(), context.sections.fragment(), code, List.copyOf(parts)));
    }
  }
}
