package dev.opwright.assembler.directives;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.images.ImageFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the members of {@code struct NAME[, OFFSET]}. */
public final class Structures implements Context.State {
  public static final Directive STRUCT =
      Directive.of((statement, context) -> open(statement, context, false));

  /**
   * A structure whose members are like lines of data. A word in the first column is a name, room
   * without a value leaves memory as it is, a text takes only values in braces, and {@code $} in a
   * value is the member's address.
   */
  public static final Directive OF_DATA_LINES =
      Directive.of((statement, context) -> open(statement, context, true));

  public static final Directive END =
      Directive.of(
          (statement, _) -> {
            throw statement.unopened("struct");
          },
          Trait.ALONE);

  /** The most members of one structure, with those of the structures in it. */
  private static final int MAX_MEMBERS = 10_000;

  /** The definition that is open. */
  private @Nullable Statement opening;

  private String prefix = "";
  private List<Member> members = new ArrayList<>();
  private long size;
  private boolean likeData;

  private static void open(Statement statement, Context context, boolean likeData) {
    Structures state = context.state(Structures.class, Structures::new);
    state.opening = statement;
    state.members = new ArrayList<>();
    state.size = 0;
    state.likeData = likeData;
    state.prefix = "";
    context.divert(state::read);
    Text name = context.syntax.firstWord(statement.operands());
    state.prefix = context.name(name) + ".";
    for (Text offset : afterName(statement, 1, context)) {
      state.add(
          name,
          state.block(name, "", context.decide(offset, statement), List.of(), context),
          context);
    }
  }

  /** Whether the names that are defined now are those of a structure. */
  public static boolean isDefining(Context context) {
    return context.state(Structures.class, Structures::new).opening != null;
  }

  /** The operands after a name, which a comma need not follow. */
  static List<Text> afterName(Statement statement, int most, Context context) {
    Text rest = statement.operands().after(context.syntax.firstWord(statement.operands()).end());
    return context.operands(
        new Statement(
            null,
            false,
            statement.body(),
            rest.first() == ',' ? rest.start() + 1 : rest.start(),
            null,
            -1),
        0,
        most);
  }

  /** Whether a statement is this end of a block, or one that ends any. */
  static boolean closes(Statement statement, Directive end) {
    return statement.directive() instanceof Directive directive
        && (directive.action() == end.action()
            || statement.says("end") && directive.has(Trait.CLOSES_ANY));
  }

  private void read(Statement statement, Context context) {
    Statement open = Objects.requireNonNull(opening);
    if (!closes(statement, END)) {
      if (!statement.whole().isEmpty()) {
        member(statement.whole(), open, context);
      }
      return;
    }
    context.divert(null);
    try {
      finish(open, context);
    } finally {
      opening = null;
    }
  }

  private void finish(Statement open, Context context) {
    if (!prefix.isEmpty()) {
      Text written = context.syntax.firstWord(open.operands());
      Binding name = Assignments.constant(written.toString(), written, size, context);
      name.size = new Literal(size);
      context.names.setDirective(
          name,
          Directive.of(
              new Structure(List.copyOf(members), size, likeData),
              Trait.TAKES_LABEL,
              Trait.DATA,
              Trait.NEUTRAL));
    }
  }

  private void member(Text written, Statement open, Context context) {
    Text name = context.syntax.firstWord(written);
    Text rest = written.after(name.end() + (written.at(name.end()) == ':' ? 1 : 0));
    Text type = context.syntax.firstWord(rest);
    int suffix =
        name.end() - name.start() > 2 && name.at(name.end() - 2) == '.'
            ? "bwd".indexOf(name.at(name.end() - 1) | 0x20)
            : -1;
    boolean named = likeData && name.startsLine() && !name.isEmpty();
    if (named && rest.isEmpty()) {
      typed(name, context.name(name), type, rest, open, context);
    } else if (likeData && rest.first() == '#' && (named || name.isEmpty())) {
      define(name, name.toString(), context);
      if (rest.hasAt(rest.start(), "##")) {
        align(rest, name.toString(), rest.after(rest.start() + 2), open, context);
      } else {
        room(rest, name.toString(), rest.after(rest.start() + 1), open, context);
      }
    } else if (named && type.is("align")) {
      define(name, name.toString(), context);
      align(name, name.toString(), rest.after(type.end()), open, context);
    } else if ((name.is("align") || name.is(".align")) && !isType(type, context)) {
      align(name, "", rest, open, context);
    } else if (type.is("text")) {
      text(name, rest.after(type.end()), open, context);
    } else if (rest.isEmpty() && suffix >= 0) {
      int cells =
          List.of(Data.Width.BYTE, Data.Width.WORD, new Data.Width(32)).get(suffix).cells(context);
      add(
          name,
          checked(
              name,
              context.name(name.part(name.start(), name.end() - 2)),
              1,
              cells,
              Expression.ZERO),
          context);
    } else if (isType(name, context) && !isType(type, context)) {
      typed(name, "", name, rest, open, context);
    } else if (rest.isEmpty() || isType(type, context)) {
      typed(name, context.name(name), type, rest.after(type.end()), open, context);
    } else {
      throw written.mistake(
          AsmCode.SYNTAX,
          "expected a member, such as `x.b`, `x.w` or `x ds 4`",
          "a structure ends with `ends`");
    }
  }

  private void align(Text place, String name, Text arguments, Statement open, Context context) {
    List<Text> given = context.syntax.split(arguments);
    long multiple = Math.max(1, given.isEmpty() ? 4 : context.decide(given.getFirst(), open));
    append(block(place, name, Math.floorMod(-size, multiple), given, context));
  }

  private void room(Text place, String name, Text arguments, Statement open, Context context) {
    List<Text> given = context.syntax.split(arguments);
    long count = context.decide(given.isEmpty() ? arguments : given.getFirst(), open);
    append(block(place, name, count, given, context));
  }

  /** {@code NAME text LENGTH[, { VALUES }]}: the last value fills what the others leave. */
  private void text(Text name, Text arguments, Statement open, Context context) {
    List<Text> given = context.syntax.split(arguments);
    long length = context.decide(given.isEmpty() ? arguments : given.getFirst(), open);
    Text list = given.getLast();
    if (given.size() > (list.first() == '{' ? 2 : 1)) {
      throw list.mistake(AsmCode.SYNTAX, "expected a length, and perhaps values in braces");
    }
    List<Expression> values = list.first() == '{' ? Initialisers.text(list, context) : List.of();
    if (length < values.size()) {
      throw arguments.mistake(AsmCode.OUT_OF_RANGE, "this text is shorter than its values");
    }
    requireRoom(name, Math.min(length, MAX_MEMBERS) + 1);
    add(name, Member.group(context.name(name), (int) length, true), context);
    for (int at = 0; at < length; at++) {
      append(
          Member.of(
              "",
              1,
              0,
              values.isEmpty() ? Expression.ZERO : values.get(Math.min(at, values.size() - 1))));
    }
  }

  private static @Nullable Structure structure(Text word, Context context) {
    return context.names.directive(word) instanceof Directive directive
            && directive.action() instanceof Structure found
        ? found
        : null;
  }

  private static boolean isSpace(@Nullable Directive directive) {
    return directive != null && directive.action() instanceof Reservations.Space;
  }

  private static boolean isType(Text word, Context context) {
    Directive directive = context.statements.directive(word);
    return structure(word, context) != null
        || isSpace(directive)
        || Data.cellsOf(directive, context) > 0;
  }

  private void typed(
      Text place, String name, Text type, Text arguments, Statement open, Context context) {
    Structure inner = structure(type, context);
    Directive directive = context.statements.directive(type);
    if (inner != null || directive == null) {
      List<Member> parts =
          inner == null ? List.of() : Initialisers.apply(inner, arguments, context);
      requireRoom(place, parts.size() + 1);
      add(place, Member.group(name, parts.size(), false), context);
      for (Member member : parts) {
        add(
            place,
            member.named(
                !name.isEmpty() && !member.name().isEmpty() ? name + "." + member.name() : ""),
            context);
      }
    } else if (isSpace(directive)) {
      // Padding may ask for its own offset.
      define(place, name, context);
      room(place, name, arguments, open, context);
    } else if (open.word().is(".struct")
        && type.first() == '.'
        && !arguments.isEmpty()
        && context.dialect.directives.find("struct") != null) {
      throw arguments.mistake(
          AsmCode.UNSUPPORTED,
          "to ca65 this is a count, and here it would be a first value",
          "use --dialect ca65, or write `struct` and `db` without their dots");
    } else {
      add(
          place,
          checked(
              place,
              name,
              1,
              Data.cellsOf(directive, context),
              arguments.isEmpty() ? Expression.ZERO : context.parse(arguments)),
          context);
    }
  }

  private void requireRoom(Text place, long more) {
    if (more > MAX_MEMBERS - members.size()) {
      throw place.mistake(
          AsmCode.OUT_OF_RANGE, "a structure has up to " + MAX_MEMBERS + " members");
    }
  }

  /** So many cells, with the value that follows the first operand. */
  private Member block(Text place, String name, long count, List<Text> given, Context context) {
    if (given.size() > 2) {
      throw given.get(2).mistake(AsmCode.SYNTAX, "expected only a count and a value");
    }
    Member block =
        checked(
            place,
            name,
            count,
            0,
            given.size() > 1 ? context.parse(given.get(1)) : Expression.ZERO);
    return likeData && given.size() < 2 && count > 0 ? block.asGap() : block;
  }

  private Member checked(Text place, String name, long count, int width, Expression initial) {
    if (count < 0 || count > ImageFiles.MAX_BYTES) {
      throw place.mistake(AsmCode.OUT_OF_RANGE, "a member has 0 to 2^27 cells");
    }
    requireRoom(place, 1);
    return Member.of(name, count, width, initial);
  }

  private void add(Text place, Member member, Context context) {
    define(place, member.name(), context);
    append(member);
  }

  /** A name that is at fault is only reported, so that no group is left without its parts. */
  private void define(Text place, String name, Context context) {
    try {
      if (!name.isEmpty()) {
        Assignments.constant(prefix + name, place, size, context);
      }
    } catch (Refusal refusal) {
      refusal.findings().forEach(context::report);
    }
  }

  private void append(Member member) {
    members.add(member);
    size += member.cells();
  }

  @Override
  public void endOfSource(Context context) {
    if (opening != null) {
      context.report(Statement.neverClosed(opening.body(), "ends"));
      opening = null;
      context.divert(null);
    }
  }
}
