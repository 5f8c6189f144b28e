package dev.opwright.assembler.dialects.gnu;

import dev.opwright.assembler.directives.ElfSections;
import dev.opwright.assembler.directives.Reservations;
import dev.opwright.assembler.directives.SectionChoice;
import dev.opwright.assembler.directives.Structures;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.GatherOptions;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Infix;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The directives that choose a section or a subsection, or a place in it. */
final class GnuSections implements Context.State {
  /** Where {@code .struct} counts: its labels are numbers, and it stores nothing. */
  private static final String ABSOLUTE = "*ABS*";

  private static final String LINK_ONCE = ".gnu.linkonce.";

  /** The sections whose address a first {@code .org} has set, and those addresses. */
  private final Map<String, Long> origins = new HashMap<>();

  /** For each group, whether this object has the copy that is kept. */
  private final Map<String, Boolean> groups = new HashMap<>();

  private final Set<String> discarded = new HashSet<>();

  /** Sections that neither flags, nor a usual name, nor a region say anything about. */
  private final Map<String, Text> undescribed = new LinkedHashMap<>();

  private final Map<String, Text> reversed = new LinkedHashMap<>();
  private @Nullable Text firstAbsolute;

  static GnuSections of(Context context) {
    return context.state(GnuSections.class, GnuSections::new);
  }

  /** What {@code .} is. In an operand, some ports of GNU as count from the instruction's end. */
  static Expression dot(Context context) {
    int length = context.instructions.currentLength();
    return length > 0
            && context.processor.description().section("gnu").text("dot", "").equals("next")
        ? new Infix(
            Operator.ADD,
            here(context),
            new Literal(length / context.sections.current().cellBytes()))
        : here(context);
  }

  /** The address of the next byte. */
  static Expression here(Context context) {
    Position here = context.sections.here();
    return context.sections.name().equals(ABSOLUTE) ? Reservations.count(here, context) : here;
  }

  /** {@code .text [SUBSECTION]} and its kin. */
  static Directive standard(String section) {
    return SectionChoice.PUSH.doing(
        (statement, context) -> {
          List<Text> operands = context.operands(statement, 0, 1);
          long number = operands.isEmpty() ? 0 : number(operands.getFirst(), statement, context);
          SectionChoice.enter(statement.body(), section, null, null, context);
          enterSubsection(statement.body(), number, context);
        });
  }

  static void subsection(Statement statement, Context context) {
    long number = number(context.operand(statement), statement, context);
    SectionChoice.enter(
        statement.body(), context.sections.current().wholeName(), null, null, context);
    enterSubsection(statement.body(), number, context);
  }

  private static long number(Text written, Statement statement, Context context) {
    long number = context.decide(written, statement);
    if (number < 0) {
      throw written.mistake(AsmCode.OUT_OF_RANGE, "the number of a subsection cannot be negative");
    }
    return number;
  }

  /** Goes from a section to one of its subsections. */
  static void enterSubsection(Text place, long number, Context context) {
    if (number > 0) {
      Section whole = context.sections.current();

      context.sections.enter(
          place,
          whole.name() + ".subsection." + number,
          whole.attributes().asPart(new Section.Subsection(whole.name(), number)),
          whole.area());
    }
  }

  /** {@code .pushsection NAME[, SUBSECTION][, "FLAGS", ...]}. */
  static void push(Statement statement, Context context) {
    var operands = new ArrayList<>(context.list(statement));
    boolean numbered =
        operands.size() > 1
            && operands.get(1).first() != '"'
            && context.sections.regions().named(operands.get(1).toString()) == null;
    long number = numbered ? number(operands.remove(1), statement, context) : 0;
    SectionChoice.push(context);
    of(context).enter(operands, context);
    enterSubsection(statement.body(), number, context);
  }

  static void section(Statement statement, Context context) {
    of(context).enter(context.list(statement), context);
  }

  private void enter(List<Text> operands, Context context) {
    Text place = operands.getFirst();
    ElfSections.Declaration declared = ElfSections.read(operands, context);
    String name = declared.name();
    Section.Attributes attributes = declared.attributes();
    String signature = name.startsWith(LINK_ONCE) ? name : declared.onlyOnce();
    if (context.settings.debug() != GatherOptions.Debug.NONE
        && name.startsWith(".debug_")
        && (attributes == null || attributes.kind() == Section.Kind.DROPPED)) {
      // The parts in groups are all kept: only local labels lead to them.
      name = context.strings.plain(place);
      attributes = Section.Attributes.of(name, Section.Kind.NOTES);
    } else if (signature != null
        && !groups.computeIfAbsent(signature, context.sections.regions()::claimGroup)) {
      discarded.add(name);
      attributes = Section.Attributes.of(name, Section.Kind.DROPPED);
    } else if (signature != null && attributes != null) {
      attributes = attributes.kept(signature, attributes.retained());
    }
    boolean isNew = context.sections.declared(name) == null;
    SectionChoice.enter(place, name, attributes, declared.area(), context);
    if (isNew
        && attributes == null
        && ElfSections.isUnknown(name)
        && !context.sections.current().area().declared()) {
      undescribed.put(name, place);
    } else if (ElfSections.runsBackwards(name)) {
      reversed.putIfAbsent(name, place);
    }
  }

  /** {@code .struct N}. With a new name, which GNU as refuses, it starts one of our structures. */
  static void struct(Statement statement, Context context) {
    Text word = context.syntax.firstWord(statement.operands());
    if (context.syntax.startsName(word.first())
        && !word.is(".")
        && !context.names.peek(word.toString()).isDefined()) {
      Structures.STRUCT.run(statement, context);
    } else {
      offset(statement, context);
    }
  }

  static void offset(Statement statement, Context context) {
    long start = context.decide(context.operand(statement), statement);
    SectionChoice.enter(
        statement.body(),
        ABSOLUTE,
        Section.Attributes.of(ABSOLUTE, Section.Kind.DROPPED),
        null,
        context);
    context.out.move(statement.body(), Tail.Move.Kind.ORIGIN, new Literal(start));
    GnuSections state = of(context);
    state.firstAbsolute = Objects.requireNonNullElse(state.firstAbsolute, statement.body());
  }

  /**
   * Before a section's first byte, it sets the section's address, and later numbers from there up
   * are addresses too. Any other number counts from this source's part of the section.
   */
  static void origin(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 1, 2);
    Expression target = context.parse(operands.getFirst());
    long value = context.evaluator.decide(target);
    boolean known = context.evaluator.hasValue();
    boolean isNumber = context.evaluator.addresses(target) == 0;
    Map<String, Long> origins = of(context).origins;
    String section = context.sections.name();
    if (section.equals(ABSOLUTE)) {
      context.out.move(statement.body(), Tail.Move.Kind.ORIGIN, target);
    } else if (isNumber && context.sections.current().subsection() > 0) {
      throw statement.lacking("in a subsection, count from a label, as in `.org start + 8`");
    } else if (isNumber && operands.size() == 1 && context.sections.isEmpty()) {
      context.out.move(statement.body(), Tail.Move.Kind.START, target);
      origins.put(section, value);
    } else if (isNumber
        && known
        && operands.size() == 1
        && origins.get(section) instanceof Long start
        && Long.compareUnsigned(value, start) >= 0) {
      context.out.move(statement.body(), Tail.Move.Kind.ORIGIN, target);
    } else {
      boolean isAddress =
          !isNumber
              || known
                  && origins.get(section) instanceof Long start
                  && Long.compareUnsigned(value, start) >= 0;
      Expression goal =
          isAddress ? target : new Infix(Operator.ADD, context.sections.start(), target);
      Expression fill = operands.size() > 1 ? context.parse(operands.getLast()) : Expression.ZERO;
      context.out.fill(
          statement.body(),
          Reservations.count(new Infix(Operator.SUBTRACT, goal, context.sections.here()), context),
          fill,
          1);
    }
  }

  @Override
  public void endOfObject(Context context) {
    if (firstAbsolute != null && !context.out.holdsOnlyZeros(ABSOLUTE)) {
      context.report(
          firstAbsolute
              .finding(
                  AsmCode.BAD_REGION,
                  "the lines after this only count offsets, so their values would be lost")
              .withHelp("go back to a section first, as with `.text` or `.previous`"));
    }
    reversed.forEach(
        (name, place) -> {
          context.sections.enter(name);
          if (!context.out.reverse(name, GnuData.cells(GnuData.addressBits(context), context))) {
            context.report(
                place.finding(AsmCode.BAD_REGION, place.quoted() + " must be a list of addresses"));
          }
        });
    for (Binding name : context.out.names()) {
      if (name.value instanceof Position at
          && (name.isGlobal() || name.used && !undescribed.isEmpty())) {
        String section = context.sections.sectionOf(at).wholeName();
        undescribed.remove(section);
        name.value = name.isGlobal() && discarded.contains(section) ? null : at;
      } else if (!name.isDefined()
          && name.used
          && !name.isGlobal()
          && context.sections.declared(name.text()) != null) {
        undescribed.remove(name.text());
        context.sections.enter(name.text());
        name.value = context.sections.start();
      }
    }
    undescribed.forEach(
        (name, place) -> {
          context.sections.enter(name);
          if (context.sections.offset() != 0
              && context.sections.current().fixedStart().isEmpty()
              && !origins.containsKey(name)) {
            context.report(
                place
                    .finding(
                        AsmCode.BAD_REGION,
                        "this section has no flags and nothing uses it, so GNU ld would not load"
                            + " it")
                    .withHelp(
                        "to load it, add `, \"ax\"`, `, \"a\"` or `, \"aw\"`; to drop it, add `,"
                            + " \"\"`"));
          }
        });
    padCode(context);
  }

  /** Pads each section of code to its alignment, so that a program can run on into the next. */
  private void padCode(Context context) {
    if (context.processor.description().section("assembly").text("padding", "").isEmpty()) {
      return;
    }
    var lastParts = new HashMap<String, Section>();
    List<Section> code =
        context.sections.all().stream()
            .filter(it -> it.kind() == Section.Kind.CODE && it.unit() == null)
            .toList();
    code.forEach(
        it ->
            lastParts.merge(it.wholeName(), it, (a, b) -> a.subsection() > b.subsection() ? a : b));
    long most =
        context
            .processor
            .description()
            .section("gnu")
            .number("end_alignment")
            .orElse(Long.MAX_VALUE);
    for (Section section : code) {
      if (lastParts.get(section.name()) instanceof Section last
          && !origins.containsKey(section.name())) {
        long multiple =
            Math.max(
                Math.min(section.alignment(), most),
                context.processor.layout().unitBytes() / section.cellBytes());
        context.sections.enter(last.name());
        if (context.sections.offset() != 0) {
          context.out.align(
              new Tail.Align(
                  Text.of(section.name(), ""), multiple, multiple, new Tail.Padding.BeforeCode()));
        }
      }
    }
  }
}
