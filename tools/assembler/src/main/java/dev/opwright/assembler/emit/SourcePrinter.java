package dev.opwright.assembler.emit;

import dev.opwright.assembler.decide.Layout;
import dev.opwright.assembler.decide.LinkedObject;
import dev.opwright.assembler.decide.PlacedFragment;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Fixup;
import dev.opwright.assembler.object.Instruction;
import dev.opwright.assembler.object.Linkage;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.Permissions;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.encode.Candidate;
import dev.opwright.isa.encode.Match;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Prints a compiler's object in the GNU dialect, with the ways that the linker has taken. Its
 * builder must have kept the statements, so that all its plain bytes are strings.
 */
public final class SourcePrinter {
  /** The source name of a fill that only keeps room for its own text, which is printed instead. */
  public static final String VERBATIM = "inline assembly";

  private static final int TEXT_PER_LINE = 64;

  /** Text that stands at a position among the object's bytes; a label's name if it has one. */
  private record Item(int position, int length, String text, String label) {}

  private final Layout layout;
  private final LinkedObject object;
  private final Set<String> used = new HashSet<>();
  private final Map<Integer, List<Item>> items = new HashMap<>();
  private final StringBuilder out = new StringBuilder();

  private SourcePrinter(Layout layout) {
    this.layout = layout;
    this.object = layout.objects.getFirst();
  }

  /** Prints the first object of a layout. */
  public static String print(Layout layout) {
    return new SourcePrinter(layout).print();
  }

  private String print() {
    var head = new StringBuilder();
    var constants = new StringBuilder();
    for (Binding name : object.names) {
      if (name.linkage == Linkage.WEAK || name.isGlobal()) {
        head.append(name.linkage == Linkage.WEAK ? "\t.weak " : "\t.globl ");
        head.append(spelled(name.text())).append('\n');
      }
      var definition = object.file.symbols().get(name.name.index());
      if (definition.linkage() == Linkage.COMMON) {
        constants.append(
            "\t.comm %s, %s, %s\n"
                .formatted(
                    spelled(name.text()),
                    text(Objects.requireNonNull(definition.size())),
                    definition.alignment()));
      } else if (definition.value() instanceof Expression.Position at) {
        PlacedFragment fragment = layout.location(at);
        int position =
            fragment.fragment.from() + (int) at.offset() * fragment.section().cellBytes();
        boolean opensCode = !name.temporary && fragment.section().kind() == Section.Kind.CODE;
        add(
            at.fragment(),
            new Item(
                position,
                0,
                (opensCode ? "\n" : "") + spelled(name.text()) + ":\n",
                name.temporary ? name.text() : ""));
      } else if (definition.value() instanceof Expression value) {
        constants.append("\t.set " + spelled(name.text()) + ", " + text(value) + "\n");
      }
    }
    for (Fixup fixup : object.file.fixups()) {
      add(
          fixup.fragment(),
          switch (fixup) {
            case Fixup.Code code ->
                new Item(code.position(), code.length(), text(code.instruction()), "");
            case Fixup.Field _ -> throw new IllegalArgumentException("no compiler makes " + fixup);
            case Fixup.Data data -> {
              int size = data.cells() * object.fragments.get(data.fragment()).section().cellBytes();
              yield new Item(
                  data.position(),
                  size,
                  (size == 1 ? "\t.byte " : "\t." + size + "byte ") + text(data.value()) + "\n",
                  "");
            }
          });
    }
    object.fragments.forEach(
        it -> add(it.index(), new Item(it.fragment.to(), 0, tailText(it), "")));
    Section section = null;
    for (PlacedFragment fragment : object.fragments) {
      if (section == null || !section.name().equals(fragment.section().name())) {
        out.append(section == null ? "" : "\n")
            .append(opening(fragment.section()))
            .append(section == null ? head : "");
        section = fragment.section();
      }
      write(fragment);
    }
    return out.append(constants).toString();
  }

  private void add(int fragment, Item item) {
    items.computeIfAbsent(fragment, _ -> new ArrayList<>()).add(item);
  }

  private static String opening(Section section) {
    Permissions may = section.attributes().permissions();
    String flags =
        (section.kind() == Section.Kind.DROPPED ? "" : "a")
            + (may.write() ? "w" : "")
            + (may.execute() ? "x" : "");
    return List.of(".text", ".data", ".bss").contains(section.name())
        ? "\t" + section.name() + "\n"
        : "\t.section " + section.name() + ", \"" + flags + "\"\n";
  }

  private void write(PlacedFragment fragment) {
    int at = fragment.fragment.from();
    for (Item item :
        items.getOrDefault(fragment.index(), List.of()).stream()
            .sorted(Comparator.comparingInt(Item::position))
            .toList()) {
      for (; at < item.position; out.append("\"\n")) {
        out.append("\t.ascii \"");
        for (int end = Math.min(item.position, at + TEXT_PER_LINE); at < end; at++) {
          int code = object.bytes[at] & 0xFF;
          boolean plain = code >= ' ' && code < 0x7F && code != '"' && code != '\\';
          out.append(
              plain ? Character.toString(code) : code == '\n' ? "\\n" : "\\%03o".formatted(code));
        }
      }
      out.append(item.label.isEmpty() || used.contains(item.label) ? item.text : "");
      at += item.length;
    }
  }

  private String tailText(PlacedFragment fragment) {
    return switch (fragment.tail()) {
      case null -> "";
      case Tail.Growing growing -> fragment.tailCells == 0 ? "" : text(growing.instruction());
      case Tail.Align align -> "\t.balign " + align.multiple() + "\n";
      case Tail.Fill fill when fill.place().origin().source().name().equals(VERBATIM) ->
          "\t" + fill.place() + "\n";
      case Tail.Fill fill when fill.value().equals(Expression.ZERO) ->
          "\t.zero " + fragment.tailCells + "\n";
      case Tail.Move(_, _, Expression.Literal(long origin)) -> "\t.org %#x\n".formatted(origin);
      default -> throw new IllegalArgumentException("no compiler makes " + fragment.tail());
    };
  }

  /** The statement's own text, with the expressions in the places of its arguments. */
  private String text(Instruction instruction) {
    Text place = instruction.place();
    var line = new StringBuilder(place.toString());
    for (int at = instruction.arguments().length - 1; at >= 0; at--) {
      Match.Argument bounds = instruction.match().arguments().get(at);
      Expression value = instruction.arguments()[at];
      String operand =
          value instanceof Expression.Literal(long number)
              ? styled(number, instruction.match(), at)
              : text(value);
      boolean lacksSign =
          "+-".indexOf(place.at(bounds.start())) >= 0 && "+-".indexOf(operand.charAt(0)) < 0;
      if (bounds.end() > bounds.start()) {
        line.replace(bounds.start(), bounds.end(), (lacksSign ? "+" : "") + operand);
      }
    }
    return "\t" + line.toString().strip() + "\n";
  }

  /** A number in the style of the shortest form that can show it. */
  private static String styled(long number, Match match, int argument) {
    for (Candidate candidate : match.candidates()) {
      if (candidate.target(argument) instanceof Candidate.Target.Slot(_, var written)) {
        long bits = number & Type.mask(written.type().width());
        if (written.type().number(bits) == number) {
          return written.style().format(bits, written.type());
        }
      }
    }
    return Long.toString(number);
  }

  /** No precedence is relied on. */
  private String text(Expression expression) {
    return switch (expression) {
      case Expression.Literal(long value) -> Long.toString(value);
      case Expression.Use use -> {
        used.add(use.name().text());
        yield spelled(use.name().text());
      }
      case Expression.Modified(var modifier, var of, _) -> modifier.name() + "(" + text(of) + ")";
      case Expression.Infix(var operator, var left, var right) ->
          operand(left)
              + switch (operator) {
                case ADD -> "+";
                case SUBTRACT -> "-";
                case DIVIDE -> " / ";
                case AND -> " & ";
                case OR -> " | ";
                case SHIFT_LEFT -> " << ";
                case SHIFT_RIGHT_UNSIGNED -> " >> ";
                default -> throw new IllegalArgumentException("no compiler makes " + operator);
              }
              + operand(right);
      default -> throw new IllegalArgumentException("no compiler makes " + expression);
    };
  }

  private String operand(Expression expression) {
    return expression instanceof Expression.Infix ? "(" + text(expression) + ")" : text(expression);
  }

  /** In quotes, where a template could take a name for a word of its own. */
  private String spelled(String name) {
    return name.contains("$") || layout.processor.matcher().spells(name) ? '"' + name + '"' : name;
  }
}
