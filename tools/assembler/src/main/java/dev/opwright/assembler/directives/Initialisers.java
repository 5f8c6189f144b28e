package dev.opwright.assembler.directives;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Gives the members of a structure the values of an instance, as in {@code 1, {"AB"}, , {2, 3}}.
 */
final class Initialisers {
  private Initialisers() {}

  /** The members, with the arguments in the place of their initial values. */
  static List<Member> apply(Structure type, Text arguments, Context context) {
    var members = new ArrayList<>(type.members());
    Deque<Text> given = items(arguments, context);
    boolean enclosed = given.size() == 1 && given.element().first() == '{';
    assignAll(
        members,
        enclosed ? items(within(given.element()), context) : given,
        type.likeData(),
        context);
    return members;
  }

  /** The values between braces, with each string as its codes. */
  static List<Expression> text(Text braces, Context context) {
    return Data.valuesOf(context.syntax.split(within(braces)), context);
  }

  private static void assignAll(
      List<Member> members, Deque<Text> given, boolean textNeedsBraces, Context context) {
    // Among lines of data, braces pass over the plain members before a group.
    int lastGroup =
        IntStream.range(0, members.size())
            .filter(it -> members.get(it).parts() > 0)
            .max()
            .orElse(-1);
    for (int at = 0; at < members.size() && !given.isEmpty(); at++) {
      Member member = members.get(at);
      List<Member> parts = members.subList(at + 1, at + 1 + member.parts());
      boolean braces = given.element().first() == '{';
      if (member.isText() && textNeedsBraces && !braces && !given.element().isEmpty()) {
        at += parts.size();
      } else if (member.isText()) {
        Text item = given.pop();
        if (!item.isEmpty()) {
          assignText(
              parts,
              item,
              braces ? text(item, context) : Data.valuesOf(item, context::parse, context));
        }
        at += parts.size();
      } else if (braces && !parts.isEmpty()) {
        assignAll(parts, items(within(given.pop()), context), textNeedsBraces, context);
        at += parts.size();
      } else if (member.width() > 0 && !(braces && textNeedsBraces && at < lastGroup)) {
        Text item = given.pop();
        members.set(
            at,
            item.isEmpty() ? member : member.holding(context.parse(braces ? within(item) : item)));
      }
    }
    if (!given.stream().allMatch(Text::isEmpty)) {
      throw given
          .element()
          .mistake(AsmCode.ARGUMENTS, "the structure has no member left for this value");
    }
  }

  private static void assignText(List<Member> cells, Text place, List<Expression> values) {
    if (values.size() > cells.size()) {
      throw place.mistake(AsmCode.ARGUMENTS, "this text has room for " + cells.size() + " values");
    }
    for (int at = 0; at < values.size(); at++) {
      cells.set(at, cells.get(at).holding(values.get(at)));
    }
  }

  private static Text within(Text braces) {
    if (braces.end() - braces.start() < 2 || braces.at(braces.end() - 1) != '}') {
      throw braces.mistake(AsmCode.SYNTAX, "expected `}`");
    }
    return braces.trimmed(braces.start() + 1, braces.end() - 1);
  }

  /** Before and after braces, the comma may be left out. */
  private static Deque<Text> items(Text list, Context context) {
    var items = new ArrayDeque<Text>();
    for (Text item : context.syntax.split(list)) {
      int from = item.start();
      int depth = 0;
      for (int at = from; at < item.end(); at = context.syntax.step(item, at)) {
        boolean opens = item.at(at) == '{' && depth++ == 0;
        boolean closes = item.at(at) == '}' && --depth == 0;
        int end = closes ? at + 1 : at;
        if ((opens || closes) && !item.trimmed(from, end).isEmpty()) {
          items.add(item.trimmed(from, end));
          from = end;
        }
      }
      if (from == item.start() || from < item.end()) {
        items.add(item.after(from));
      }
    }
    return items;
  }
}
