package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.program.Expression;
import dev.opwright.assembler.program.Expression.Literal;
import dev.opwright.assembler.program.Name;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.images.ImageFiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The definitions of structures and enumerations. */
final class Structures {
  /** The most members of one structure, with those of the structures in it. */
  private static final int MAX_MEMBERS = 10_000;

  /** The members so far, and their cells. */
  static final class Structure {
    final List<Member> members = new ArrayList<>();
    long size;
  }

  private final Gather gather;
  private final Map<Name, Structure> byName = new HashMap<>();

  /** The definition that is open. */
  private @Nullable Statement opening;

  private String prefix = "";
  private Structure structure = new Structure();
  private long next;
  private long step;

  Structures(Gather gather) {
    this.gather = gather;
  }

  boolean isOpen() {
    return opening != null;
  }

  @Nullable Structure find(Text word) {
    return byName.isEmpty() || word.isEmpty()
        ? null
        : byName.get(gather.names.peek(word.toString()).resolved());
  }

  /** {@code struct NAME[, OFFSET]} or {@code enum NAME [FIRST[, STEP]]}. */
  void open(Statement statement) {
    opening = statement;
    structure = new Structure();
    Text operands = statement.operands();
    Text name = nameOf(statement);
    prefix = "";
    next = 0;
    step = 1;
    prefix =
        name.isEmpty() && statement.directive() == Directive.ENUM ? "" : gather.name(name) + ".";
    Text rest = operands.after(name.end());
    List<Text> numbers =
        gather.syntax.split(rest.first() == ',' ? rest.after(rest.start() + 1) : rest);
    next = numbers.isEmpty() ? 0 : gather.decide(numbers.getFirst(), statement);
    step = numbers.size() < 2 ? 1 : gather.decide(numbers.get(1), statement);
    if (statement.directive() == Directive.STRUCT && next > 0) {
      add(name, "", next, 1, Expression.ZERO);
    }
  }

  private Text nameOf(Statement statement) {
    Text operands = statement.operands();
    return gather.syntax.firstWord(operands);
  }

  /** Reads a statement within the definition. */
  void read(Statement statement) {
    Statement open = Objects.requireNonNull(opening);
    Directive directive = statement.directive();
    boolean isEnum = open.directive() == Directive.ENUM;
    if (directive == Directive.END
        || directive == (isEnum ? Directive.END_ENUM : Directive.END_STRUCT)) {
      opening = null;
      if (!isEnum && !prefix.isEmpty()) {
        gather.definitions.constant(nameOf(open).toString(), nameOf(open), structure.size);
        Name name = gather.names.peek(nameOf(open).toString());
        name.size = new Literal(structure.size);
        byName.put(name, structure);
      }
    } else if (isEnum) {
      gather.syntax.split(statement.whole()).stream()
          .filter(it -> !it.isEmpty())
          .forEach(it -> enumerate(it, open));
    } else if (!statement.whole().isEmpty()) {
      member(statement.whole(), open);
    }
  }

  private void enumerate(Text written, Statement open) {
    Text name = gather.syntax.firstWord(written);
    Text rest = written.after(name.end());
    if (rest.first() == '=') {
      next = gather.decide(rest.after(rest.start() + 1), open);
    } else if (!rest.isEmpty()) {
      throw written.mistake(
          AsmCode.SYNTAX,
          "expected a name, and perhaps `=` and a value",
          "an enumeration ends with `ende`");
    }
    gather.definitions.constant(prefix + gather.name(name), name, next);
    next += step;
  }

  private void member(Text written, Statement open) {
    Text name = gather.syntax.firstWord(written);
    Text rest = written.after(name.end() + (written.at(name.end()) == ':' ? 1 : 0));
    Text type = gather.syntax.firstWord(rest);
    int suffix =
        name.end() - name.start() > 2 && name.at(name.end() - 2) == '.'
            ? "bwd".indexOf(name.at(name.end() - 1) | 0x20)
            : -1;
    if (gather.statements.directive(name) == Directive.ALIGN && !isType(type)) {
      List<Text> given = gather.syntax.split(rest);
      long multiple = Math.max(1, given.isEmpty() ? 4 : gather.decide(given.getFirst(), open));
      add(name, block(name, "", Math.floorMod(-structure.size, multiple), given));
    } else if (type.is("text")) {
      text(name, rest.after(type.end()), open);
    } else if (rest.isEmpty() && suffix >= 0) {
      Directive kind = List.of(Directive.BYTE, Directive.WORD, Directive.FOUR_BYTES).get(suffix);
      add(
          name,
          gather.name(name.part(name.start(), name.end() - 2)),
          1,
          gather.data.width(kind),
          Expression.ZERO);
    } else if (isType(name) && !isType(type)) {
      typed(name, "", name, rest, open);
    } else if (rest.isEmpty() || isType(type)) {
      typed(name, gather.name(name), type, rest.after(type.end()), open);
    } else {
      throw written.mistake(
          AsmCode.SYNTAX,
          "expected a member, such as `x.b`, `x.w` or `x ds 4`",
          "a structure ends with `ends`");
    }
  }

  /** {@code NAME text LENGTH[, { VALUES }]}: the last value fills what the others leave. */
  private void text(Text name, Text arguments, Statement open) {
    List<Text> given = gather.syntax.split(arguments);
    long length = gather.decide(given.isEmpty() ? arguments : given.getFirst(), open);
    Text list = given.getLast();
    List<Expression> values = list.first() == '{' ? new Initialisers(gather).text(list) : List.of();
    if (length < values.size()) {
      throw arguments.mistake(AsmCode.OUT_OF_RANGE, "this text is shorter than its values");
    }
    requireRoom(name, Math.min(length, MAX_MEMBERS) + 1);
    add(name, Member.group(gather.name(name), (int) length, true));
    for (int at = 0; at < length; at++) {
      add(
          name,
          "",
          1,
          0,
          values.isEmpty() ? Expression.ZERO : values.get(Math.min(at, values.size() - 1)));
    }
  }

  private boolean isType(Text word) {
    Directive directive = gather.statements.directive(word);
    return find(word) != null
        || directive == Directive.SPACE
        || directive != null
            && directive.isData()
            && directive.compareTo(Directive.EIGHT_BYTES) <= 0;
  }

  private void typed(Text place, String name, Text type, Text arguments, Statement open) {
    Structure inner = find(type);
    Directive directive = gather.statements.directive(type);
    List<Text> given = gather.syntax.split(arguments);
    if (inner != null || directive == null) {
      List<Member> parts =
          inner == null ? List.of() : new Initialisers(gather).apply(inner.members, arguments);
      requireRoom(place, parts.size() + 1);
      add(place, Member.group(name, parts.size(), false));
      for (Member member : parts) {
        boolean named = !name.isEmpty() && !member.name().isEmpty();
        add(place, member.named(named ? name + "." + member.name() : ""));
      }
    } else if (directive == Directive.SPACE) {
      // Padding may ask for its own offset.
      define(place, name);
      long count = gather.decide(given.isEmpty() ? arguments : given.getFirst(), open);
      append(block(place, name, count, given));
    } else if (gather.syntax.is(Dialect.CA65) && !given.isEmpty()) {
      add(
          place,
          name,
          gather.decide(arguments, open) * gather.data.width(directive),
          0,
          Expression.ZERO);
    } else {
      add(
          place,
          name,
          1,
          gather.data.width(directive),
          given.isEmpty() ? Expression.ZERO : gather.parser.parse(arguments));
    }
  }

  private void requireRoom(Text place, long members) {
    if (members > MAX_MEMBERS - structure.members.size()) {
      throw place.mistake(
          AsmCode.OUT_OF_RANGE, "a structure has up to " + MAX_MEMBERS + " members");
    }
  }

  private void add(Text place, String name, long count, int width, Expression initial) {
    add(place, checked(place, name, count, width, initial));
  }

  /** So many cells, with the value that follows the first operand. */
  private Member block(Text place, String name, long count, List<Text> given) {
    Expression fill = given.size() > 1 ? gather.parser.parse(given.get(1)) : Expression.ZERO;
    return checked(place, name, count, 0, fill);
  }

  private Member checked(Text place, String name, long count, int width, Expression initial) {
    if (count < 0 || count > ImageFiles.MAX_BYTES) {
      throw place.mistake(AsmCode.OUT_OF_RANGE, "a member has 0 to 2^27 cells");
    }
    requireRoom(place, 1);
    return Member.of(name, count, width, initial);
  }

  private void add(Text place, Member member) {
    define(place, member.name());
    append(member);
  }

  /** A name that is at fault is only reported, so that no group is left without its parts. */
  private void define(Text place, String name) {
    try {
      if (!name.isEmpty()) {
        gather.definitions.constant(prefix + name, place, structure.size);
      }
    } catch (Refusal refusal) {
      refusal.findings().forEach(gather::report);
    }
  }

  private void append(Member member) {
    structure.members.add(member);
    structure.size += member.cells();
  }

  void finish() {
    if (opening != null) {
      gather.unclosed(opening.body(), opening.directive() == Directive.ENUM ? "ende" : "ends");
      opening = null;
    }
  }
}
