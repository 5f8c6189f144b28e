package dev.opwright.assembler.dialects.ca65;

import dev.opwright.assembler.directives.Data;
import dev.opwright.assembler.directives.Reservations;
import dev.opwright.assembler.directives.SectionChoice;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.ld65.Configuration;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Regions;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Segments and origins. {@code .org} makes labels constants and moves no bytes, and it goes on
 * counting through a change of segment, until {@code .reloc}.
 */
final class Segments implements Context.State {
  static final Directive ORIGIN =
      Directive.of((statement, context) -> of(context).origin(statement, context), Trait.NEUTRAL);
  static final Directive RELOCATE =
      Directive.of(
          (statement, context) -> of(context).relocate(statement, context),
          Trait.ALONE,
          Trait.NEUTRAL);
  static final Directive ALIGN =
      Directive.of((statement, context) -> of(context).align(statement, context), Trait.NEUTRAL);
  static final Directive RESERVE = Data.of(Segments::reserve);

  static final Directive SEGMENT =
      switching(
          SectionChoice.SEGMENT.doing(
              (statement, context) -> {
                SectionChoice.SEGMENT.run(statement, context);
                if (statement.operands().toString().matches("(?i).*:\\s*(zeropage|zp|direct)")) {
                  of(context).firstPage.add(context.sections.name());
                }
              }));

  /** The segments that ld65's own configurations put before the code, in their order. */
  private static final List<String> BEFORE_CODE = List.of("STARTUP", "LOWCODE", "ONCE");

  private final Set<String> firstPage = new HashSet<>(Set.of(Regions.FIRST_PAGE));

  /** The segments whose labels count from an origin. */
  private final Set<String> absolute = new HashSet<>();

  /** Those whose bytes that origin has placed too. */
  private final Set<String> placed = new HashSet<>();

  /** For the first fragment after each change, whether its labels count from an origin. */
  private final TreeMap<Integer, Boolean> modes = new TreeMap<>(Map.of(0, false));

  /** Whether each segment has an origin of its own. */
  boolean perSegment;

  private @Nullable Configuration configuration;

  static Segments of(Context context) {
    return context.state(Segments.class, Segments::new);
  }

  static void start(@Nullable Configuration configuration, Context context) {
    of(context).configuration = configuration;
    if (configuration != null) {
      // Only the configuration says what a segment holds.
      context.sections.setUsualAttributes(name -> Section.Attributes.of(name, Section.Kind.CODE));
      return;
    }
    context.sections.setUsualAttributes(
        name -> {
          Section.Attributes usual = Section.Attributes.byName(name);
          int early = BEFORE_CODE.indexOf(name);
          return new Section.Attributes(
              usual.kind(),
              usual.permissions(),
              early < 0 ? name : Section.FIRST,
              early < 0 ? 0 : early - BEFORE_CODE.size(),
              false);
        });
    if (context.sections.regions().areas().size() == 1) {
      // The code comes before the segments of other names.
      context.sections.here();
    }
  }

  boolean isAbsolute(Position position) {
    return Objects.requireNonNull(modes.floorEntry(position.fragment())).getValue();
  }

  boolean isShort(Section section) {
    return firstPage.contains(section.name());
  }

  /** A directive that changes the segment, and takes the origin along. */
  static Directive switching(Directive directive) {
    return directive.doing(
        (statement, context) -> {
          Segments state = of(context);
          Position left =
              state.absolute.contains(context.sections.name()) ? context.sections.here() : null;
          directive.run(statement, context);
          String entered = context.sections.name();
          if (left != null && !state.perSegment) {
            context.out.move(statement.body(), Tail.Move.Kind.PHASE, left);
            state.absolute.add(entered);
          } else if (!state.perSegment && state.absolute.contains(entered)) {
            state.relocate(statement.word(), context);
          }
          state.modes.put(context.sections.fragment(), state.absolute.contains(entered));
        });
  }

  /** Without regions or {@code --origin}, nothing else says where the program or a segment lies. */
  private boolean mayPlace(Context context) {
    Section section = context.sections.current();
    boolean follows =
        section.kind() != Section.Kind.CODE
            || section.attributes().group().equals(Section.FIRST)
                && context.sections.regions().hasOrigin();
    return configuration == null && !section.area().declared() && !follows;
  }

  private void origin(Statement statement, Context context) {
    Expression address = new Literal(context.decide(statement.operands(), statement));
    boolean places = context.sections.isEmpty() && mayPlace(context);
    context.out.move(
        statement.body(), places ? Tail.Move.Kind.START : Tail.Move.Kind.PHASE, address);
    if (places) {
      placed.add(context.sections.name());
    }
    absolute.add(context.sections.name());
    modes.put(context.sections.fragment(), true);
  }

  private void relocate(Statement statement, Context context) {
    context.noOperands(statement);
    relocate(statement.word(), context);
  }

  private void relocate(Text place, Context context) {
    if (placed.contains(context.sections.name())) {
      throw place.mistake(
          AsmCode.BAD_SETTING,
          "after `.reloc`, labels count from the address where the program is linked, which is not"
              + " given",
          "give it with --origin, as ld65's configuration would");
    } else if (absolute.remove(context.sections.name())) {
      context.out.move(place, Tail.Move.Kind.END_PHASE, Expression.ZERO);
    }
    modes.put(context.sections.fragment(), false);
  }

  /** What the linker puts where the source gives no value. */
  private static Expression fill(List<Text> operands, Statement statement, Context context) {
    Section section = context.sections.current();
    return new Literal(
        operands.size() > 1
            ? context.decide(operands.getLast(), statement)
            : of(context).configuration instanceof Configuration given
                ? given.fillOf(section.name())
                : section.reservesOnly() ? 0 : section.area().fill().orElse(0));
  }

  private static void reserve(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 1, 2);
    Expression value = fill(operands, statement, context);
    Expression count = Reservations.count(context.parse(operands.getFirst()), context);
    context.requireDefined(operands.getFirst(), count, statement.word());
    context.out.fill(operands.getFirst(), count, value, 1);
  }

  /** It aligns the place within the segment, whatever an origin says. */
  private void align(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 1, 2);
    Text place = statement.body();
    long multiple = context.decide(operands.getFirst(), statement);
    if (multiple < 1 || multiple > 1 << 16) {
      throw operands.getFirst().mistake(AsmCode.OUT_OF_RANGE, "an alignment is from 1 to 65536");
    }
    Expression value = fill(operands, statement, context);
    if (configuration == null && !absolute.contains(context.sections.name())) {
      context.out.align(
          new Tail.Align(
              place, multiple, multiple, new Tail.Padding.Value(((Literal) value).value(), 1)));
      return;
    }
    long offset = context.sections.offset();
    if (offset < 0) {
      throw place.mistake(
          AsmCode.UNSETTLED, "`.align` needs the size of all that is above it in the segment");
    }
    context.sections.alignTo(multiple);
    context.out.fill(place, new Literal(Math.floorMod(-offset, multiple)), value, 1);
  }
}
