package dev.opwright.assembler.gather;

import dev.opwright.assembler.object.Arithmetic;
import dev.opwright.assembler.object.Instruction;
import dev.opwright.assembler.text.Lexicon;
import dev.opwright.assembler.text.Text;
import dev.opwright.isa.model.Description;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that makes one dialect. A subclass holds no state; {@link Context#state} does. */
public abstract class DialectSpec {
  public final Lexicon lexicon;
  public final Operators operators;
  public final Arithmetic arithmetic;
  public final LabelRule labels;
  public final Scoping scoping;
  public final MacroRule macros;
  public final DirectiveTable directives;

  protected DialectSpec(
      Lexicon lexicon,
      Operators operators,
      Arithmetic arithmetic,
      LabelRule labels,
      Scoping scoping,
      MacroRule macros,
      DirectiveTable directives) {
    this.lexicon = lexicon;
    this.operators = operators;
    this.arithmetic = arithmetic;
    this.labels = labels;
    this.scoping = scoping;
    this.macros = macros;
    this.directives = directives;
  }

  /** Reads a statement that is no directive and no macro. */
  public void instruction(Statement statement, Context context) {
    if (!context.instructions.read(statement)) {
      throw Mismatch.explain(statement, context);
    }
  }

  /**
   * Whether an instruction is read as earlier ones of its shape were, which {@link PlainLines} then
   * does. A dialect that looks at more than the shape says so here, or calls {@link
   * PlainLines#passOver}.
   */
  public boolean readsLikeItsShape(Text statement, int wordEnd, Context context) {
    return true;
  }

  /** Adds an instruction that {@link PlainLines} has matched and parsed. */
  public void add(Instruction instruction, Context context) {
    context.instructions.add(instruction);
  }

  /** The codes of an item of data that is text; null for any other item. */
  public int @Nullable [] text(Text item, Context context) {
    return context.strings.isString(item) ? context.strings.codes(item) : null;
  }

  /** The description's mnemonics that the real tool reads as names, in lower case. */
  public List<String> plainWords(Description description) {
    return List.of();
  }

  /** Runs before the first line of each object. */
  public void start(Context context) {}

  /** Applies {@code -D NAME=VALUE}. */
  public void define(String name, Text value, Context context) {
    context.defineConstant(name, value);
  }

  /** Whether each source is an object of its own, with its own names, macros and options. */
  public boolean separatesSources() {
    return false;
  }

  /**
   * Whether a line that decides what code exists may use a name further down; see {@link
   * Forecasts}.
   */
  public boolean forecastsLaterNames() {
    return false;
  }

  /** Whether later bytes replace earlier ones at one address. */
  public boolean allowsOverlap() {
    return false;
  }

  /** Whether a raw file holds the bytes in the order of the source, with no gaps. */
  public boolean packsRawOutput() {
    return false;
  }

  /** Whether a second {@code org} moves the bytes, and not only the labels. */
  public boolean originMovesBytes() {
    return true;
  }

  /**
   * Completes the debug information that a compiler has put in the source; false if it has none.
   */
  public boolean writeGivenLines(Context context) {
    return false;
  }
}
