package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.program.Expression;
import dev.opwright.assembler.program.Expression.Literal;
import dev.opwright.assembler.program.Expression.Position;
import dev.opwright.assembler.program.Fragment;
import dev.opwright.assembler.program.Name;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.ImageFiles;
import dev.opwright.images.Symbol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Structures and enumerations: their definitions, and instances of structures. */
final class Structures {
  /** The most members of one structure, with those of the structures in it. */
  private static final int MAX_MEMBERS = 10_000;

  /** So many values of {@code width} cells each. Only a single value takes an argument. */
  private record Member(String name, long offset, long count, int width, Expression initial) {}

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
      long multiple =
          Math.max(
              1, rest.isEmpty() ? 4 : gather.decide(gather.syntax.split(rest).getFirst(), open));
      add(name, "", Math.floorMod(-structure.size, multiple), 0, Expression.ZERO);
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
    var values = new ArrayList<Expression>();
    Text list = given.getLast();
    for (Text item :
        list.first() == '{'
            ? gather.syntax.split(
                list.trimmed(list.start() + 1, Math.max(list.start() + 1, list.end() - 1)))
            : List.<Text>of()) {
      values.addAll(gather.data.valuesOf(item, gather.parser::parse));
    }
    add(name, gather.name(name), 0, 0, Expression.ZERO);
    values.forEach(value -> add(name, "", 1, 0, value));
    add(name, "", length - values.size(), 0, values.isEmpty() ? Expression.ZERO : values.getLast());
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
      add(place, name, 0, 1, Expression.ZERO);
      for (Member member : inner == null ? List.<Member>of() : initialised(inner, arguments)) {
        boolean named = !name.isEmpty() && !member.name.isEmpty();
        add(
            place,
            named ? name + "." + member.name : "",
            member.count,
            member.width,
            member.initial);
      }
    } else if (directive == Directive.SPACE) {
      long count = gather.decide(given.isEmpty() ? arguments : given.getFirst(), open);
      add(
          place,
          name,
          count,
          0,
          given.size() > 1 ? gather.parser.parse(given.get(1)) : Expression.ZERO);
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

  /** A width of 0 marks a block of cells, which takes no argument. */
  private void add(Text place, String name, long count, int width, Expression initial) {
    if (count < 0 || count > ImageFiles.MAX_BYTES || structure.members.size() == MAX_MEMBERS) {
      throw place.mistake(
          AsmCode.OUT_OF_RANGE,
          "a structure has up to " + MAX_MEMBERS + " members, each of 0 to 2^27 cells");
    }
    long offset = structure.size;
    structure.members.add(new Member(name, offset, count, count == 1 ? width : 0, initial));
    structure.size += count * Math.max(1, width);
    if (!name.isEmpty()) {
      gather.definitions.constant(prefix + name, place, offset);
    }
  }

  /** The members, with the arguments in the place of their initial values. */
  private List<Member> initialised(Structure type, Text arguments) {

    var rewriting = new Rewriting(arguments);
    for (int at = arguments.start(); at < arguments.end(); at = gather.syntax.step(arguments, at)) {
      if (arguments.at(at) == '{' || arguments.at(at) == '}') {
        rewriting.replace(at, at + 1, " ");
      }
    }
    Text list = rewriting.result();
    Iterator<Text> given = gather.syntax.split(list.after(list.start())).iterator();
    var members = new ArrayList<Member>();
    for (Member member : type.members) {
      Text value = member.width > 0 && given.hasNext() ? given.next() : null;
      members.add(
          value == null || value.isEmpty()
              ? member
              : new Member(
                  member.name, member.offset, 1, member.width, gather.parser.parse(value)));
    }
    if (given.hasNext()) {
      throw given
          .next()
          .mistake(AsmCode.ARGUMENTS, "the structure has no member left for this value");
    }
    return members;
  }

  void instantiate(Structure type, Statement statement) {
    Text label = statement.label();
    gather.sections.pinned = gather.sections.here();
    for (Member member : initialised(type, statement.operands())) {
      Fragment fragment = gather.sections.fragment();
      if (label != null && !member.name.isEmpty()) {
        Name name = gather.names.toDefine(label + "." + member.name);
        gather.names.define(
            name, label, new Position(fragment, fragment.cells()), Symbol.Kind.LABEL);
        name.used = true;
      }
      if (member.width > 0) {
        gather.data.value(statement.body(), member.initial, member.width);
      } else {
        gather.reservations.run(statement.body(), member.count, member.initial, 1);
      }
    }
  }

  void finish() {
    if (opening != null) {
      gather.unclosed(opening.body(), opening.directive() == Directive.ENUM ? "ende" : "ends");
      opening = null;
    }
  }
}
