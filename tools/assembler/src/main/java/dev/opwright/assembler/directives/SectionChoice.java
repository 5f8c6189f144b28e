package dev.opwright.assembler.directives;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Area;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The directives that choose the section. */
public final class SectionChoice {
  /** {@code section NAME[, REGION]}. */
  public static final Directive SECTION = Directive.of(SectionChoice::section, Trait.NEUTRAL);

  /** {@code .segment "NAME"}, in which {@code CODE} and its kin are the standard sections. */
  public static final Directive SEGMENT = SECTION.doing(SectionChoice::segment);

  public static final Directive PUSH =
      Directive.of(
          (statement, context) -> {
            context.noOperands(statement);
            push(context);
          },
          Trait.ALONE,
          Trait.NEUTRAL);

  public static final Directive POP = PUSH.doing(SectionChoice::pop);

  public static final Directive PREVIOUS =
      PUSH.doing(
          (statement, context) -> {
            context.noOperands(statement);
            enter(statement.body(), history(context).previous, null, null, context);
          });

  private record Pushed(String current, String previous) {}

  private static final class History implements Context.State {
    final Deque<Pushed> pushed = new ArrayDeque<>();
    String previous = Section.FIRST;
  }

  private SectionChoice() {}

  private static History history(Context context) {
    return context.state(History.class, History::new);
  }

  /** A directive without operands that enters one section. */
  public static Directive named(String section) {
    return PUSH.doing(
        (statement, context) -> {
          context.noOperands(statement);
          enter(statement.body(), section, null, null, context);
        });
  }

  private static void section(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 1, 2);
    String name = context.strings.plain(operands.getFirst());
    enter(
        operands.getFirst(),
        name,
        null,
        operands.size() > 1 ? region(operands.getLast(), name, context) : null,
        context);
  }

  private static void segment(Statement statement, Context context) {
    Text written = context.operand(statement);
    int end = context.syntax.endOfString(written.chars(), written.start(), written.end());
    // The size of its addresses may follow, which the addresses themselves show.
    if (end < 0
        || !written
            .after(end)
            .toString()
            .matches("(?i)(:\\s*(zeropage|zp|direct|absolute|abs))?")) {
      throw written.mistake(
          AsmCode.SYNTAX, "expected a name in quotes, and perhaps `: zeropage` or `: absolute`");
    }
    String name = context.strings.plain(written.part(written.start(), end));
    enter(written, name.equals("CODE") ? Section.FIRST : name, null, null, context);
  }

  /** The region that an operand names for a section. */
  public static Area region(Text written, String section, Context context) {
    Area area = context.sections.regions().named(written.toString());
    Section earlier = context.sections.declared(section);
    if (area == null) {
      throw written.mistake(
          AsmCode.BAD_REGION,
          "there is no region " + written.quoted(),
          "declare it above, with `region`");
    } else if (earlier != null && !earlier.area().equals(area)) {
      throw written.mistake(
          AsmCode.BAD_REGION,
          "section `" + section + "` is already in `" + earlier.area().name() + "`");
    }
    return area;
  }

  public static void enter(
      Text place,
      String name,
      Section.@Nullable Attributes attributes,
      @Nullable Area area,
      Context context) {
    String left = context.sections.name();
    context.sections.enter(place, name, attributes, area);
    history(context).previous = left;
  }

  /** Remembers the section, for {@link #POP}. */
  public static void push(Context context) {
    history(context).pushed.push(new Pushed(context.sections.name(), history(context).previous));
  }

  private static void pop(Statement statement, Context context) {
    context.noOperands(statement);
    Pushed back = history(context).pushed.poll();
    if (back == null) {
      throw statement.body().mistake(AsmCode.UNBALANCED, "no section has been pushed");
    }
    context.sections.enter(back.current);
    history(context).previous = back.previous;
  }
}
