package dev.opwright.assembler.gather;

import dev.opwright.assembler.object.Instruction;
import dev.opwright.assembler.object.ObjectBuilder;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import dev.opwright.isa.encode.Match;
import dev.opwright.isa.encode.Shape;
import dev.opwright.isa.encode.ShapeMatcher;
import dev.opwright.isa.encode.Tokens;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A short cut for the usual line: {@code label: instruction ; comment}, of which any part may be
 * missing. It knows no dialect. Once the reader and the dialect have taken a line of some {@link
 * Shape} for one instruction, just as it is written, further lines of that shape are read here, in
 * one pass over their characters. If their operands are plain numbers, they go straight to bytes.
 */
public final class PlainLines {
  // Where a line's instruction stands. The dialect is asked about each.
  private static final int INDENTED = 0;
  private static final int FIRST_COLUMN = 1;
  private static final int AFTER_LABEL = 2;
  private static final int POSITIONS = 3;

  /** In {@link #verdicts}: a label and nothing more. */
  private static final int ONLY_LABEL = 0;

  private static final int MAX_OPERANDS = 8;

  private final Context context;
  private final Syntax syntax;
  private final ObjectBuilder out;
  private final ShapeMatcher shapes;
  private final Tokens tokens;
  private final PlainNumbers numbers;
  private final byte[] classes;

  /** A comment that starts within a word would cut a token in two. */
  private final boolean marksAreSigns;

  private final long[] values = new long[MAX_OPERANDS];

  /**
   * For each shape and position, the last {@link #generation} in which its lines were found to be
   * plain. It is negated if they need more than their bytes, and so a match.
   */
  private int[] verdicts = new int[1 << 10];

  private int generation = 1;

  /** The line that the reader has been left with, if its verdict is open. */
  private @Nullable Question question;

  private record Question(int verdict, @Nullable Shape shape, int labelEnd, Text body) {}

  PlainLines(Context context, ShapeMatcher shapes, PlainNumbers numbers) {
    this.context = context;
    this.syntax = context.syntax;
    this.out = context.out;
    this.shapes = shapes;
    this.tokens = shapes.tokens();
    this.numbers = numbers;
    String marks = syntax.statementMarks();
    this.classes = Tokens.classes(marks + ":");
    boolean signs = true;
    for (char mark : marks.toCharArray()) {
      signs &= !Character.isLetterOrDigit(mark) && mark != '_' && mark != '.';
    }
    this.marksAreSigns = signs;
  }

  /** Reads a line; false if it is left to the reader. */
  boolean read(Text line) {
    question = null;
    if (!marksAreSigns || !line.startsLine()) {
      return false;
    }
    int start = line.start();
    char[] chars = tokens.load(line.chars(), start, line.end());
    int labelLength = chars[0] <= ' ' ? 0 : labelLength(chars, line.end() - start);
    int stop = tokens.read(labelLength == 0 ? start : start + labelLength + 1, classes);
    if (stop < 0 || stop < line.end() && !syntax.startsComment(line, stop)) {
      return false;
    }
    int count = tokens.count();
    if (count == 0) {
      return labelLength == 0 || readLabel(line, start + labelLength, stop);
    }
    Shape shape = shapes.known(context.options.off());
    if (shape == null || count > 1 && mayBeDefinition(count)) {
      return false;
    }
    int position =
        labelLength > 0 ? AFTER_LABEL : tokens.start(0) == start ? FIRST_COLUMN : INDENTED;
    int index = 1 + POSITIONS * shape.index() + position;
    int verdict = index < verdicts.length ? verdicts[index] : 0;
    Text body = line.part(tokens.start(0), tokens.end(count - 1));
    if (verdict != generation && verdict != -generation) {
      question =
          tokens.isOneOfMany(0) ? null : new Question(index, shape, start + labelLength, body);
      return false;
    } else if (!context.dialect.readsLikeItsShape(body, tokens.end(0), context)) {
      return false;
    }
    // A literal pool may come before the instruction, and so move it.
    boolean packs = verdict > 0 && !context.pools.areInUse() && readNumbers(line, shape);
    int length = packs ? out.pack(shape, tokens, values) : 0;
    Match match = length == 0 ? shape.apply(tokens) : null;
    if (length == 0 && match == null) {
      return false;
    } else if (labelLength > 0) {
      context.defineLabel(line.part(start, start + labelLength));
    }
    if (match == null) {
      out.addPacked(body, length);
    } else {
      context.pools.before(body);
      context.dialect.add(context.instructions.parse(body, match, null), context);
      context.pools.after(body);
    }
    return true;
  }

  /** The characters before a colon that make a label; 0 if the line starts with no such name. */
  private int labelLength(char[] chars, int length) {
    int at = syntax.startsName(chars[0]) ? 1 : length;
    while (at < length && syntax.isWord(chars[at])) {
      at++;
    }
    return chars[at] == ':' && chars[at + 1] != '=' ? at : 0;
  }

  private boolean readLabel(Text line, int end, int stop) {
    if (verdicts[ONLY_LABEL] != generation) {
      question = new Question(ONLY_LABEL, null, end, line.part(stop, stop));
      return false;
    }
    context.defineLabel(line.part(line.start(), end));
    return true;
  }

  /**
   * Whether the first word may be a name, for all that the shape says. It is in {@code sub equ
   * (5)}, and in {@code sub$1}.
   */
  private boolean mayBeDefinition(int count) {
    return tokens.start(1) == tokens.end(0)
        || count > 2 && tokens.start(2) > tokens.end(1) && tokens.isOneOfMany(1);
  }

  private boolean readNumbers(Text line, Shape shape) {
    for (int at = 0; at < shape.argumentCount(); at++) {
      int from = shape.start(at, tokens);
      int to = shape.end(at, tokens);
      values[at] = from == to ? 0 : numbers.read(line.chars(), from, to);
      if (values[at] == PlainNumbers.NONE) {
        return false;
      }
    }
    return true;
  }

  /** Is told how the reader has cut the line that it was left with. */
  void wasCut(Statement statement) {
    if (!(question instanceof Question asked)) {
      return;
    }
    int labelEnd =
        statement.label() instanceof Text label && statement.hasColon() ? label.end() : -1;
    boolean hasLabel =
        asked.verdict == ONLY_LABEL || (asked.verdict - 1) % POSITIONS == AFTER_LABEL;
    if ((hasLabel ? labelEnd != asked.labelEnd : statement.label() != null)
        || statement.next() >= 0
        || statement.directive() != null
        || context.isShadowed(statement.word())) {
      question = null;
    } else if (asked.verdict == ONLY_LABEL && statement.body().isEmpty()) {
      verdicts[ONLY_LABEL] = generation;
    }
  }

  /** Is told of an instruction that is all that its statement gives. */
  void wasRead(Instruction instruction) {
    Text place = instruction.place();
    if (question instanceof Question asked
        && asked.shape instanceof Shape shape
        && place.origin() == asked.body.origin()
        && place.start() == asked.body.start()
        && place.end() == asked.body.end()) {
      if (asked.verdict >= verdicts.length) {
        verdicts = Arrays.copyOf(verdicts, 2 * asked.verdict);
      }
      verdicts[asked.verdict] = needsOnlyBytes(shape.model()) ? generation : -generation;
    }
    question = null;
  }

  private boolean needsOnlyBytes(Match model) {
    for (Match.Argument argument : model.arguments()) {
      if (argument.isFloat()) {
        return false;
      }
    }
    return model.arguments().size() <= MAX_OPERANDS
        && !context.processor.encoder().mayClashWithNext(model.candidates());
  }

  /** Says that the line at hand tells nothing about others of its shape. */
  public void passOver() {
    question = null;
  }

  /** Says that a line may mean something else from now on. */
  void forget() {
    question = null;
    generation++;
  }
}
