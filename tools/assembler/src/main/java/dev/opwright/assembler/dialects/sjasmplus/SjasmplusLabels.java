package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.dialects.sjasmplus.Switches.Switch;
import dev.opwright.assembler.directives.Blocks;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.FirstWord;
import dev.opwright.assembler.gather.LabelRule;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.Symbol;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.encode.Candidate;
import dev.opwright.isa.encode.Match;
import java.util.Locale;

/** Every word in the first column is a label, but for a directive that could not be read as one. */
final class SjasmplusLabels implements LabelRule {
  @Override
  public boolean isLabel(FirstWord word) {
    if (!word.inFirstColumn || word.directive() == null) {
      return word.inFirstColumn;
    } else if (Switches.of(word.context()).has(Switch.DIRECTIVES_IN_FIRST_COLUMN)) {
      return word.word.is("end");
    }
    return word.isAlone() && (word.word.first() == '.' || !closes(word))
        || word.nextIsKnown()
            && (word.nextHasOperands()
                || word.nextIsMnemonic()
                    && !word.has(Trait.TAKES_NAME)
                    && !word.has(Trait.CONDITIONAL));
  }

  /** Whether it ends a block that would otherwise be an error, and so cannot mean a label. */
  private static boolean closes(FirstWord word) {
    if (word.word.is("endlibrary") || word.word.is("endtest")) {
      return Blocks.awaits(word.word.toString().toLowerCase(Locale.ROOT), word.context());
    }
    return word.has(Trait.CLOSES_BODY)
        || word.has(Trait.ALONE) && word.has(Trait.CONDITIONAL)
        || word.word.is("ends")
        || word.word.first() == '!';
  }

  @Override
  public boolean isLabelBeforeColon(FirstWord word) {
    return !word.isStatement()
        && !word.has(Trait.ALONE)
        && !word.has(Trait.CONDITIONAL)
        && word.context().names.directive(word.word) == null;
  }

  /** The colons of {@code ::} and {@code :.:} are read as such labels. */
  @Override
  public boolean hasUnnamedLabels(boolean firstColumn) {
    return true;
  }

  @Override
  public boolean hasIndentationMark() {
    return true;
  }

  /** {@code name+1} labels a byte within the instruction, and {@code !name} holds no locals. */
  @Override
  public int endOfLabel(Text line, int at, Syntax syntax) {
    boolean firstColumn = line.startsLine() && (at == line.start() || line.at(at - 1) == '>');
    boolean marked = firstColumn && line.at(at) == '!' && syntax.startsName(line.at(at + 1));
    int end = syntax.endOfWord(line, marked ? at + 1 : at);
    return line.at(end) == '+'
            && end > at
            && firstColumn
            && (Syntax.isDigit(line.at(end + 1)) || line.at(end + 1) == '*')
        ? end + 2
        : end;
  }

  /** Sjasmplus takes these words for labels, but whoever wrote them there hardly meant that. */
  @Override
  public Statement afterLabel(Statement statement, Context context) {
    return !statement.hasColon()
            && statement.body().isEmpty()
            && statement.label() instanceof Text label
            && endsWhatIsOpen(label, context)
        ? statement.as(
            Directive.of(
                (_, _) -> {
                  throw SjasmplusDirectives.unindented(label);
                }))
        : statement;
  }

  private static boolean endsWhatIsOpen(Text word, Context context) {
    return Character.isLetter(word.first())
        && context.statements.directive(word) instanceof Directive directive
        && SjasmplusDirectives.ENDS.contains(directive);
  }

  static boolean isLocal(Text label) {
    return label.first() == '.' || label.hasAt(label.start(), "@.");
  }

  @Override
  public Binding define(Text label, Context context) {
    if (label.isEmpty() || label.is(".")) {
      return tag(label, context);
    } else if (Syntax.isDigit(label.first())) {
      return context.label(label, context.sections.here());
    }
    boolean hasOffset = label.end() - label.start() > 2 && label.at(label.end() - 2) == '+';
    if (hasOffset) {
      return named(label.part(label.start(), label.end() - 2), withOffset(label, context), context);
    }
    Binding name = named(label, context.sections.here(), context);
    LabelSizes.of(context).start(name, isLocal(label), context);
    return name;
  }

  /** It ends no other label's size. */
  @Override
  public void defineInstance(Text label, long size, Context context) {
    (label.first() == '!'
                ? named(label, context.sections.here(), context)
                : context.label(label, context.sections.here()))
            .size =
        new Literal(size);
  }

  private static Binding named(Text label, Expression address, Context context) {
    boolean marked = label.first() == '!';
    Text word = marked ? label.after(label.start() + 1) : label;
    String text = context.name(word);
    LabelSizes.of(context).boundary(isLocal(word), context);
    Binding name = marked ? context.names.toDefine(text) : context.names.toDefineLabel(text);
    Definitions.requireUnread(name, word);
    context.names.define(name, word, address, Symbol.Kind.LABEL);
    return name;
  }

  private static Position withOffset(Text label, Context context) {
    Position here = context.sections.here();
    char sign = label.at(label.end() - 1);
    return new Position(
        here.object(),
        here.fragment(),
        here.offset() + (sign == '*' ? operandOffset(label, context) : sign - '0'));
  }

  /** Where the last number of the instruction after a label lies, if that is in its last bytes. */
  private static int operandOffset(Text label, Context context) {
    int end = label.chars().indexOf('\n', label.end());
    Text rest = label.part(label.end(), end < 0 ? label.chars().length() : end);
    Statement next =
        context.statements.first(rest.after(rest.start() + (rest.first() == ':' ? 1 : 0)));
    if (context.macros.find(next.word()) == null
        && context.instructions.match(next.body()) instanceof Match match
        && match.candidates().getFirst() instanceof Candidate candidate
        && candidate.form() instanceof Form form
        && candidate.argumentCount() > 0
        && candidate.target(candidate.argumentCount() - 1)
            instanceof Candidate.Target.Slot(int slot, var number)
        && !number.style().signAlways()) {
      int bits = form.operand(slot).width();
      if (bits % 8 == 0) {
        return form.length() - bits / 8;
      }
    }
    throw label.mistake(
        AsmCode.UNSUPPORTED,
        "`+*` needs one instruction with a number of its own on this line",
        "write the offset, as in `name+1`");
  }

  /** {@code ::} ends the counting of sizes, and {@code :.:} that of local labels. */
  private static Binding tag(Text label, Context context) {
    String chars = label.chars();
    if (!label.isEmpty()
        || chars.startsWith("::", label.start())
        || chars.startsWith("::", label.start() - 1)) {
      LabelSizes.of(context).boundary(!label.isEmpty(), context);
    }
    return context.label(label.part(label.start(), label.start()), context.sections.here());
  }

  @Override
  public boolean refusesMarkedWords() {
    return false;
  }
}
