package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.program.Area;
import dev.opwright.assembler.program.Evaluator;
import dev.opwright.assembler.program.Expression;
import dev.opwright.assembler.program.Fragment;
import dev.opwright.assembler.program.Section;
import dev.opwright.assembler.program.Tail;
import dev.opwright.assembler.program.Tail.Move;
import dev.opwright.assembler.text.Text;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The directives that say where bytes go. */
final class Placement {
  private static final long MAX_ALIGNMENT = 1L << 30;

  private final Gather gather;
  private final Sections sections;
  private final Deque<String> pushed = new ArrayDeque<>();
  private String previous = Sections.FIRST;
  private @Nullable Text phase;
  private @Nullable Fragment beforePhase;
  private @Nullable Text relocation;

  Placement(Gather gather, Sections sections) {
    this.gather = gather;
    this.sections = sections;
  }

  void origin(Text place, Text address) {
    Move.Kind later =
        switch (gather.syntax.dialect()) {
          case GNU -> Move.Kind.ORIGIN_OR_OFFSET;
          case CA65 -> Move.Kind.PHASE;
          case OPWRIGHT, PASMO, SJASMPLUS -> phase != null ? Move.Kind.PHASE : Move.Kind.ORIGIN;
        };
    refuseBank(address);
    move(
        place,
        sections.isEmpty(sections.section()) ? Move.Kind.START : later,
        gather.parser.parse(address));
  }

  private void refuseBank(Text address) {
    List<Text> operands = gather.syntax.split(address);
    if (operands.size() == 2 && gather.syntax.is(Dialect.SJASMPLUS)) {
      throw operands
          .getLast()
          .mistake(
              AsmCode.UNSUPPORTED, "memory pages are not supported", "use a region for each bank");
    }
  }

  void phase(Statement statement) {
    refuseBank(statement.operands());
    beforePhase = phase == null ? sections.fragment() : beforePhase;
    move(statement.body(), Move.Kind.PHASE, gather.parser.parse(statement.operands()));
    phase = statement.body();
  }

  void endPhase(Statement statement) {
    if (phase == null) {
      throw Gather.unopened(statement, "phase");
    }
    phase = null;
    boolean known = isPlaceKnown();
    move(statement.body(), Move.Kind.END_PHASE, Expression.ZERO);
    if (known) {
      Fragment next = sections.fragment();
      next.address = next.place;
      next.settled = true;
    }
  }

  /** Where a phase's bytes lie does not depend on its address, unless one of its sizes does. */
  private boolean isPlaceKnown() {
    for (Fragment fragment : sections.section().fragments.reversed()) {
      if (fragment == beforePhase) {
        return fragment.settled;
      } else if (!(fragment.tail == null
          || fragment.tail instanceof Move move && move.kind == Move.Kind.PHASE
          || fragment.tail instanceof Tail.Fill fill && fill.count instanceof Expression.Literal)) {
        break;
      }
    }
    return false;
  }

  private void move(Text place, Move.Kind kind, Expression target) {
    Evaluator evaluator = gather.evaluator;
    long value = evaluator.decide(target);
    boolean known = evaluator.hasValue();
    boolean absolute = kind == Move.Kind.ORIGIN || kind == Move.Kind.START;
    boolean wasSettled = sections.fragment().settled;
    var move = new Move(place, kind, known ? new Expression.Literal(value) : target);
    Fragment next = sections.end(move);
    if (known && (absolute || wasSettled)) {
      move.apply(value, next);
      next.settled = true;
    }
  }

  void align(Statement statement, boolean isPower) {
    List<Text> operands = gather.syntax.split(statement.operands());
    Text place = statement.body();
    long given =
        operands.isEmpty() ? (isPower ? 2 : 4) : gather.decide(operands.getFirst(), statement);
    long multiple = isPower ? 1L << Math.clamp(given, 0, 62) : Math.max(1, given);
    if (given < 0 || multiple > MAX_ALIGNMENT) {
      throw operands.getFirst().mistake(AsmCode.OUT_OF_RANGE, "an alignment is from 1 to 2^30");
    }
    Long value =
        operands.size() > 1 && !operands.get(1).isEmpty()
            ? gather.decide(operands.get(1), statement)
            : null;
    long most = operands.size() > 2 ? gather.decide(operands.get(2), statement) : multiple;
    if (value != null) {
      gather.data.warnIfCut(operands.get(1), value, sections.section().area.memory().cellBits());
    }
    align(new Tail.Align(place, multiple, most, value));
  }

  void align(Tail.Align align) {
    Fragment fragment = sections.fragment();
    fragment.section.alignment = Math.max(fragment.section.alignment, align.multiple);
    align.cells = fragment.settled ? align.cellsAt(fragment.addressAt(fragment.to)) : 0;
    if (align.multiple > 1 && (align.cells > 0 || !fragment.settled)) {
      sections.end(align).settled = fragment.settled;
    }
  }

  /** {@code section NAME[, REGION]}, or with the flags and type that GNU as takes. */
  void section(Statement statement) {
    List<Text> operands = gather.operands(statement, 1, 8);
    // In ca65, the size of its addresses may follow the name.
    Text written = operands.getFirst();
    int end = gather.syntax.endOfString(written.chars(), written.start(), written.end());
    String name = gather.strings.plain(end < 0 ? written : written.part(written.start(), end));
    Section.Kind kind = null;
    Area area = null;
    if (operands.size() > 1 && operands.get(1).first() == '"') {
      kind = kindOf(name, operands.get(1).toString(), statement.operands().toString());
    } else if (operands.size() > 1) {
      Text region = operands.get(1);
      area = gather.regions.named(region.toString());
      Section earlier = sections.declared(name);
      if (area == null) {
        throw region.mistake(
            AsmCode.BAD_REGION,
            "there is no region " + region.quoted(),
            "declare it above, with `region`");
      } else if (earlier != null && !earlier.area.equals(area)) {
        throw region.mistake(
            AsmCode.BAD_REGION,
            "section `" + name + "` is already in `" + earlier.area.region().name() + "`");
      }
    }
    if (statement.directive() == Directive.PUSH_SECTION) {
      pushed.push(sections.name());
    }
    enter(statement.says("segment") && name.equals("CODE") ? Sections.FIRST : name, kind, area);
  }

  private static Section.Kind kindOf(String name, String flags, String all) {
    if (!flags.contains("a") || Sections.kindOf(name) == Section.Kind.DROPPED) {
      return Section.Kind.DROPPED;
    } else if (all.contains("nobits")) {
      return Section.Kind.ZEROS;
    }
    return flags.contains("x")
        ? Section.Kind.CODE
        : flags.contains("w") ? Section.Kind.VARIABLES : Section.Kind.CONSTANTS;
  }

  void namedSection(Statement statement) {
    String name = "." + statement.word().toString().substring(1).toLowerCase(Locale.ROOT);
    if (statement.operands().first() == '"') {
      // Some assemblers write text with `.text`.
      gather.data.list(statement, Directive.BYTE);
    } else if (!statement.operands().isEmpty() && !statement.operands().is("0")) {
      throw statement
          .operands()
          .mistake(AsmCode.UNSUPPORTED, "subsections are not supported", "use `.section`");
    } else {
      enter(
          name.equals(".code")
              ? Sections.FIRST
              : name.equals(".zeropage") ? Regions.FIRST_PAGE : name,
          null,
          null);
    }
  }

  void popSection(Statement statement) {
    if (pushed.isEmpty()) {
      throw Gather.unopened(statement, ".pushsection");
    }
    enter(pushed.pop(), null, null);
  }

  void previousSection() {
    enter(previous, null, null);
  }

  private void enter(String name, Section.@Nullable Kind kind, @Nullable Area area) {
    previous = sections.name();
    sections.enter(name, kind, area);
  }

  void startRelocation(Statement statement) {
    relocation = statement.body();
    gather.program.relocatesPages = statement.operands().is("high");
    sections.setRelocatable(true);
  }

  void endRelocation(Statement statement) {
    if (relocation == null) {
      throw Gather.unopened(statement, "relocate_start");
    }
    relocation = null;
    sections.setRelocatable(false);
  }

  void relocationTable(Statement statement) {
    Text base = statement.operands();
    sections.end(
        new Tail.RelocationTable(
            statement.body(), base.isEmpty() ? Expression.ZERO : gather.parser.parse(base)));
  }

  void finish() {
    if (relocation != null) {
      gather.unclosed(relocation, "relocate_end");
    }
    if (phase != null && !gather.syntax.is(Dialect.SJASMPLUS)) {
      gather.unclosed(phase, "dephase");
    }
  }
}
