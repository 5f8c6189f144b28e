package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Scoping;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;

/** {@code .name} is local, {@code @name} global, and {@code .@name} local even in a macro. */
final class SjasmplusScoping implements Scoping {
  @Override
  public Reach reach(String word) {
    char first = word.charAt(0);
    if (first != '.' && first != '@') {
      return Reach.PLAIN;
    }
    return word.startsWith(".@") || word.startsWith("@.")
        ? Reach.OF_LABEL
        : first == '.' ? Reach.LOCAL : word.length() > 1 ? Reach.GLOBAL : Reach.PLAIN;
  }

  @Override
  public String unmarked(String word) {
    return word.replaceFirst("@", "");
  }

  @Override
  public boolean seesOuterModules() {
    return false;
  }

  @Override
  public boolean constantsHoldLocals() {
    return true;
  }

  @Override
  public boolean earlyReadsSeeLastValue() {
    return true;
  }

  /** {@code 1b} is a label only in jumps and calls. */
  @Override
  public boolean meansNumberedLabel(Text written, boolean isNumber, Context context) {
    if (isNumber && !context.instructions.isJumping()) {
      Text number = written.part(written.start(), written.end() - 1);
      context.report(
          written
              .finding(
                  AsmCode.AMBIGUOUS,
                  written.quoted() + " is a binary number here, not the label " + number)
              .withHelp("the label is `" + number + "_b`"));
      return false;
    }
    return true;
  }
}
