package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.dialects.sjasmplus.Switches.Switch;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Parentheses;
import dev.opwright.assembler.text.Numerals;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Rewrites operands from sjasmplus's spelling into that of the description's templates. */
final class OperandSpellings {
  /** No longer word is looked at for its letter case. */
  private static final int LONGEST_REGISTER = 3;

  private final Switches switches;
  private final Map<String, String> synonyms = new HashMap<>();
  private final List<String> memoryName;
  private final List<String> ports;

  OperandSpellings(Switches switches, Context context) {
    var facts = context.processor.description().section("assembly");
    this.switches = switches;
    memoryName = facts.texts("memory_name");
    ports = facts.texts("ports");
    List<String> pairs = facts.texts("synonyms");
    for (int at = 0; at < pairs.size(); at += 2) {
      synonyms.put(pairs.get(at).toLowerCase(Locale.ROOT), pairs.get(at + 1));
    }
  }

  /** A quick test that spares most lines the rewriting: for two words, or one in mixed case. */
  boolean mayChange(Text operands) {
    return switches.has(Switch.ONLY_BRACKETS_ARE_MEMORY)
        || switches.has(Switch.MEMORY_NAME)
        || hasOtherSpelling(operands);
  }

  static boolean hasOtherSpelling(Text operands) {
    for (int at = operands.start(); at < operands.end(); at++) {
      int from = at;
      while (Numerals.digit(operands.at(at)) != Integer.MAX_VALUE) {
        at++;
      }
      if (at > from
          && (isMixed(operands, from, at)
              || operands.at(at) <= ' '
                  && Character.isLetter(operands.at(operands.skipSpace(at))))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isMixed(Text text, int from, int to) {
    boolean small = false;
    boolean capital = false;
    for (int at = from; at < to && to - from <= LONGEST_REGISTER; at++) {
      small |= text.at(at) >= 'a';
      capital |= text.at(at) >= 'A' && text.at(at) <= 'Z';
    }
    return small && capital;
  }

  /** Why operands that fit a template as they are written may fit none after the rewriting. */
  String help() {
    return switches.has(Switch.ONLY_BRACKETS_ARE_MEMORY)
        ? "under `--syntax=B`, memory is written in `[...]`"
        : "write a register all in small letters or all in capitals, or use `OPT --syntax=i`";
  }

  /** What one instruction may be, the likeliest first. */
  List<Text> readings(Text mnemonic, List<Text> operands, Context context) {
    Text plain = rewrite(mnemonic, operands, false, context);
    return switches.has(Switch.MEMORY_NAME) && !memoryName.isEmpty()
        ? List.of(rewrite(mnemonic, operands, true, context), plain)
        : List.of(plain);
  }

  private Text rewrite(
      Text mnemonic, List<Text> operands, boolean withMemoryName, Context context) {
    if (operands.isEmpty()) {
      return mnemonic;
    }
    var rewriting = new Rewriting(mnemonic.part(mnemonic.start(), operands.getLast().end()));
    rewriting.replace(mnemonic.end(), operands.getFirst().start(), " ");
    boolean parenthesesGroup =
        switches.has(Switch.ONLY_BRACKETS_ARE_MEMORY) && ports.stream().noneMatch(mnemonic::is);
    for (Text operand : operands) {
      Text word = context.syntax.firstWord(operand);
      String synonym =
          withMemoryName && operand.is(memoryName.getFirst())
              ? memoryName.getLast()
              : synonyms.get((word + " " + operand.after(word.end())).toLowerCase(Locale.ROOT));
      if (synonym != null) {
        rewriting.replace(operand.start(), operand.end(), synonym);
        continue;
      } else if (parenthesesGroup && operand.first() == '(') {
        rewriting.replace(operand.start(), operand.start(), "+");
      }
      if (!switches.has(Switch.ANY_CASE)) {
        markNames(operand, rewriting, context);
      }
    }
    Text text = Parentheses.forBrackets(rewriting.result(), context);
    return text.after(text.start());
  }

  /**
   * A word in mixed case is no register. A plus sign keeps the templates from taking it for one.
   */
  private static void markNames(Text operand, Rewriting rewriting, Context context) {
    for (int at = operand.start(); at < operand.end(); ) {
      int end =
          context.syntax.marksHex(operand.at(at))
              ? context.syntax.endOfWord(operand.chars(), at + 1, operand.end())
              : context.syntax.endOfWord(operand, at);
      if (isMixed(operand, at, end)
          && context.processor.matcher().spells(operand.part(at, end).toString())) {
        rewriting.replace(at, at, "+");
      }
      at = end > at ? end : context.syntax.step(operand, at);
    }
  }
}
