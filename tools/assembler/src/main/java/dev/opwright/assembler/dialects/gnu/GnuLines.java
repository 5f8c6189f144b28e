package dev.opwright.assembler.dialects.gnu;

import dev.opwright.assembler.debug.DwarfWriter;
import dev.opwright.assembler.debug.LineRows;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.GatherOptions.Debug;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.Symbol;
import dev.opwright.images.dwarf.Dwarf;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code .file} and {@code .loc}, by which a compiler tells the lines of its own source. */
final class GnuLines implements Context.State {
  static final Directive FILE = directive(GnuLines::file);
  static final Directive LOCATION = directive(GnuLines::location);

  private static final Pattern WORD = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|\\S++");
  private static final int MAX_FILE = 0xFFFF;

  private final Context context;
  private final LineRows rows = new LineRows();
  private @Nullable String folder;
  private @Nullable Position last;
  private boolean isStatement = true;

  /** How many rows before the last one are at its address. */
  private int view;

  private GnuLines(Context context) {
    this.context = context;
  }

  private static Directive directive(BiConsumer<GnuLines, Statement> action) {
    return Directive.of(
        (statement, context) -> {
          if (context.settings.debug() != Debug.NONE) {
            action.accept(context.state(GnuLines.class, () -> new GnuLines(context)), statement);
          }
        },
        Trait.NEUTRAL);
  }

  private static Deque<Text> words(Statement statement) {
    Text all = statement.operands();
    var words = new ArrayDeque<Text>();
    for (Matcher word = WORD.matcher(all.toString()); word.find(); ) {
      words.add(all.part(all.start() + word.start(), all.start() + word.end()));
    }
    return words;
  }

  private static Text next(Deque<Text> words, Statement statement) {
    if (words.isEmpty()) {
      throw statement
          .body()
          .mistake(AsmCode.SYNTAX, statement.word().quoted() + " needs a further operand");
    }
    return words.remove();
  }

  private int number(Deque<Text> words, int most, Statement statement) {
    Text written = next(words, statement);
    long number = context.decide(written, statement);
    if (number < 0 || number > most) {
      throw written.mistake(AsmCode.OUT_OF_RANGE, "expected a number from 0 to " + most);
    }
    return (int) number;
  }

  private String path(Text written) {
    if (!context.strings.isString(written)) {
      throw written.mistake(AsmCode.SYNTAX, "expected the name of a file, in quotes");
    }
    int[] codes = context.strings.codes(written);
    byte[] bytes = new byte[codes.length];
    for (int at = 0; at < codes.length; at++) {
      bytes[at] = (byte) codes[at];
    }
    return new String(bytes, StandardCharsets.UTF_8);
  }

  /** {@code .file NUMBER ["FOLDER"] "NAME" [md5 SUM]}. Without a number, it is not for lines. */
  private void file(Statement statement) {
    Deque<Text> words = words(statement);
    if (words.isEmpty() || words.element().first() == '"') {
      return;
    }
    int number = number(words, MAX_FILE, statement);
    String name = path(next(words, statement));
    if (!words.isEmpty() && !words.element().is("md5")) {
      String within = name;
      name = path(words.remove());
      folder = number == 0 ? within : folder;
      boolean standsAlone = name.startsWith("/") || within.isEmpty() || within.equals(folder);
      name = standsAlone ? name : within + "/" + name;
    }
    if (!words.isEmpty() && (words.size() != 2 || !words.element().is("md5"))) {
      throw words.element().mistake(AsmCode.SYNTAX, "only `md5 SUM` may follow the file's name");
    } else if (rows.file(number) instanceof String earlier && !earlier.equals(name)) {
      throw statement
          .operands()
          .mistake(AsmCode.DUPLICATE, "file " + number + " is `" + earlier + "` already");
    }
    rows.setFile(number, name);
  }

  /** {@code .loc FILE LINE [COLUMN] [OPTION...]}. */
  private void location(Statement statement) {
    Deque<Text> words = words(statement);
    int file = number(words, MAX_FILE, statement);
    if (rows.file(file) == null) {
      throw statement
          .operands()
          .mistake(AsmCode.UNKNOWN_NAME, "no `.file` above has the number " + file);
    }
    int line = number(words, Integer.MAX_VALUE, statement);
    boolean hasColumn = !words.isEmpty() && Character.isDigit(words.element().first());
    int column = hasColumn ? number(words, Integer.MAX_VALUE, statement) : 0;
    Position here = context.sections.here();
    view = here.equals(last) ? view + 1 : 0;
    last = here;
    var marks = new ArrayList<Integer>();
    while (!words.isEmpty()) {
      option(words, marks, statement);
    }
    rows.add(new LineRows.Row(here, file, line, column, isStatement, marks));
  }

  private void option(Deque<Text> words, List<Integer> marks, Statement statement) {
    Text option = words.remove();
    switch (option.toString()) {
      case "is_stmt" -> isStatement = number(words, 1, statement) == 1;
      case "basic_block" -> marks.add(Dwarf.LNS_SET_BASIC_BLOCK);
      case "prologue_end" -> marks.add(Dwarf.LNS_SET_PROLOGUE_END);
      case "epilogue_begin" -> marks.add(Dwarf.LNS_SET_EPILOGUE_BEGIN);
      case "isa" -> marks.addAll(List.of(Dwarf.LNS_SET_ISA, number(words, 0x7F, statement)));
      case "discriminator" -> {
        byte[] groups =
            new Tail.Leb128(option, Expression.ZERO, false)
                .encode(number(words, Integer.MAX_VALUE, statement), 1);
        marks.addAll(List.of(0, 1 + groups.length, Dwarf.LNE_SET_DISCRIMINATOR));
        for (byte group : groups) {
          marks.add((int) group);
        }
      }
      case "view" -> {
        Text name = next(words, statement);
        if (name.is("0") || name.is("-0")) {
          view = 0;
        } else {
          context.names.define(
              context.names.toDefine(context.name(name)),
              name,
              new Literal(view),
              Symbol.Kind.CONSTANT);
        }
      }
      default -> throw option.mistake(AsmCode.SYNTAX, "`.loc` has no option " + option.quoted());
    }
  }

  /** Writes the table, if the source has one. False if its own lines are still to be described. */
  static boolean finish(Context context) {
    GnuLines lines = context.state(GnuLines.class, () -> new GnuLines(context));
    boolean hasUnit = holdsAnything(Dwarf.INFO, context);
    if (lines.rows.files().isEmpty() || lines.rows.isEmpty() && !hasUnit) {
      return hasUnit || holdsAnything(Dwarf.LINE, context);
    } else if (lines.rows.isEmpty() && holdsAnything(Dwarf.LINE, context)) {
      return true;
    }
    var writer = new DwarfWriter(context.out, context.processor.description().code(), lines.rows);
    if (lines.folder != null) {
      writer.setFolder(lines.folder);
    }
    if (hasUnit) {
      writer.writeLines();
    } else {
      writer.writeUnit(true);
    }
    return true;
  }

  private static boolean holdsAnything(String section, Context context) {
    return context.sections.declared(section) != null && !context.out.holdsOnlyZeros(section);
  }
}
