package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.directives.Blocks;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.FirstWord;
import dev.opwright.assembler.gather.LabelRule;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import java.util.Locale;

/** Every word in the first column is a label, but for a directive that could not be read as one. */
final class SjasmplusLabels implements LabelRule {
  @Override
  public boolean isLabel(FirstWord word) {
    return word.inFirstColumn
        && (word.directive() == null
            || word.isAlone() && (word.word.first() == '.' || !closesOrOpens(word))
            || word.nextIsKnown()
                && (word.nextHasOperands()
                    || word.nextIsMnemonic()
                        && !word.has(Trait.TAKES_NAME)
                        && !word.has(Trait.CONDITIONAL)));
  }

  /** Whether sources may have it alone in the first column, and not mean a label. */
  private static boolean closesOrOpens(FirstWord word) {
    if (word.word.is("end") || word.word.is("endlibrary") || word.word.is("endtest")) {
      return Blocks.awaits(word.word.toString().toLowerCase(Locale.ROOT), word.context());
    }
    return word.has(Trait.ALONE) && !word.has(Trait.LACKING) && !word.word.is("align");
  }

  @Override
  public boolean isLabelBeforeColon(FirstWord word) {
    return !word.isStatement();
  }

  /** {@code name+1:} labels a byte within the instruction. */
  @Override
  public int endOfLabel(Text line, int at, Syntax syntax) {
    int end = syntax.endOfWord(line, at);
    return line.at(end) == '+'
            && end > at
            && at == line.start()
            && line.startsLine()
            && Syntax.isDigit(line.at(end + 1))
        ? end + 2
        : end;
  }

  @Override
  public Binding define(Text label, Context context) {
    Position here = context.sections.here();
    int plus = label.end() - 2;
    return plus > label.start() && label.at(plus) == '+'
        ? context.label(
            label.part(label.start(), plus),
            new Position(here.object(), here.fragment(), here.offset() + label.at(plus + 1) - '0'))
        : context.label(label, here);
  }

  @Override
  public boolean refusesMarkedWords() {
    return false;
  }
}
