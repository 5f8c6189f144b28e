package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.dialects.sjasmplus.Switches.Switch;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Instructions;
import dev.opwright.assembler.gather.Mismatch;
import dev.opwright.assembler.gather.Parentheses;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.isa.encode.Match;
import dev.opwright.isa.model.Alias;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads an instruction, or the several that one mnemonic with many operands stands for. What it
 * knows of mnemonics and registers comes from the description's {@code assembly} section.
 */
final class InstructionLists implements Context.State {
  private static final int MAX_OPERANDS = 256;

  /** The most operands that one instruction of a list takes. */
  private static final int MAX_EACH = 8;

  /** One instruction. {@code looksLikeMemory} says that a number is all in parentheses. */
  private record Item(Text text, Match match, boolean looksLikeMemory) {}

  private final Switches switches;
  private final OperandSpellings spellings;
  private final List<String> wholeBeforeComma;
  private final List<String> commaLists;
  private final List<String> reversedLists;

  InstructionLists(Switches switches, Context context) {
    var facts = context.processor.description().section("assembly");
    this.switches = switches;
    spellings = new OperandSpellings(switches, context);
    wholeBeforeComma = facts.texts("whole_before_comma");
    commaLists = facts.texts("comma_lists");
    reversedLists = facts.texts("reversed_lists");
  }

  static void read(Statement statement, Context context) {
    Switches switches = Switches.of(context);
    context
        .state(InstructionLists.class, () -> new InstructionLists(switches, context))
        .add(statement, context);
  }

  private void add(Statement statement, Context context) {
    Text body = statement.body();
    Text operands = statement.operands();
    for (int at = 0; at < wholeBeforeComma.size(); at += 2) {
      if (statement.word().is(wholeBeforeComma.get(at))
          && operands.chars().indexOf(',', operands.start(), operands.end()) >= 0) {
        // Which register comes first decides, and a shape may not say that.
        context.instructions.plain.passOver();
      }
    }
    if (!spellings.mayChange(operands)
        && !isWholeBeforeComma(statement.word(), operands)
        && context.instructions.match(body) instanceof Match match
        && !isWatchedFake(match)) {
      context.instructions.addLine(context.instructions.parse(body, match, null));
      return;
    }
    context.instructions.plain.passOver();
    // This mark passes over a macro of the instruction's name.
    Text mnemonic = body.part(body.start() + (body.first() == '@' ? 1 : 0), statement.wordEnd());
    List<Item> items = items(mnemonic, context.syntax.split(operands), context);
    if (items.isEmpty()) {
      if (context.instructions.matches(body)) {
        throw operands.mistake(
            AsmCode.NO_SUCH_FORM,
            mnemonic.quoted() + " has no form that takes " + operands.quoted() + " here",
            spellings.help());
      } else if (!context.instructions.read(statement)) {
        throw Mismatch.explain(statement, context);
      }
    }
    boolean reversed =
        switches.has(Switch.REVERSED_LISTS) && reversedLists.stream().anyMatch(mnemonic::is);
    for (Item item : reversed ? items.reversed() : items) {
      check(item, statement, context);
      context.instructions.add(item.text);
    }
  }

  /** Whether the first operand makes a whole instruction, though it might take the next too. */
  private boolean isWholeBeforeComma(Text mnemonic, Text operands) {
    for (int at = 0; at < wholeBeforeComma.size(); at += 2) {
      String operand = wholeBeforeComma.get(at + 1);
      if (mnemonic.is(wholeBeforeComma.get(at)) && operands.hasAt(operands.start(), operand)) {
        int next = operands.skipSpace(operands.start() + operand.length());
        return !switches.has(Switch.DOUBLE_COMMAS) && operands.at(next) == ',';
      }
    }
    return false;
  }

  /** Each instruction takes as many operands as it can. There are none if some are left over. */
  private List<Item> items(Text mnemonic, List<Text> operands, Context context) {
    if (operands.isEmpty()) {
      return item(mnemonic, operands, context) instanceof Item only ? List.of(only) : List.of();
    } else if (operands.size() > MAX_OPERANDS || operands.getLast().isEmpty()) {
      return List.of();
    }
    boolean doubled =
        switches.has(Switch.DOUBLE_COMMAS) || operands.stream().anyMatch(Text::isEmpty);
    boolean commaSeparates = !doubled || commaLists.stream().anyMatch(mnemonic::is);
    var items = new ArrayList<Item>();
    for (int at = 0; at < operands.size(); ) {
      int end = at;
      while (end < operands.size() && end - at < MAX_EACH && !operands.get(end).isEmpty()) {
        end++;
      }
      if (end == at) {
        return List.of();
      } else if (!doubled
          && isWholeBeforeComma(
              mnemonic, mnemonic.part(operands.get(at).start(), operands.getLast().end()))) {
        end = at + 1;
      }
      Item item = item(mnemonic, operands.subList(at, end), context);
      while (item == null && commaSeparates && --end > at) {
        item = item(mnemonic, operands.subList(at, end), context);
      }
      if (item == null) {
        return List.of();
      }
      items.add(item);
      at = end < operands.size() && operands.get(end).isEmpty() ? end + 1 : end;
    }
    return items;
  }

  private @Nullable Item item(Text mnemonic, List<Text> operands, Context context) {
    for (Text text : spellings.readings(mnemonic, operands, context)) {
      if (context.instructions.match(text) instanceof Match match) {
        return new Item(text, match, false);
      }
      var alone =
          new Statement(null, false, text, context.syntax.endOfWord(text, text.start()), null, -1);
      if (!operands.isEmpty()
          && operands.getLast().first() == '('
          && Parentheses.asNumber(alone, context) instanceof Text number
          && context.instructions.match(number) instanceof Match match) {
        return new Item(number, match, true);
      }
    }
    return null;
  }

  /** A fake instruction is an alias that depends on one of the description's switches. */
  private boolean isWatchedFake(Match match) {
    return (switches.has(Switch.WARNS_OF_FAKES) || switches.has(Switch.REFUSES_FAKES))
        && match.candidates().getFirst().alias() instanceof Alias alias
        && alias.spellings().getFirst().option() != null;
  }

  private void check(Item item, Statement statement, Context context) {
    Text body = statement.body();
    if (item.looksLikeMemory) {
      String message = "the parentheses look like memory, but this instruction takes a number";
      if (switches.has(Switch.PARENTHESES_ARE_MEMORY) && !Instructions.jumps(item.match)) {
        throw statement
            .operands()
            .mistake(AsmCode.NO_SUCH_FORM, message, "under `--syntax=b`, write `+(...)`");
      }
      context.report(statement.operands().finding(AsmCode.AMBIGUOUS, message));
    }
    if (!isWatchedFake(item.match)) {
      return;
    }
    String message = body.quoted() + " is a fake instruction";
    if (switches.has(Switch.REFUSES_FAKES)) {
      throw body.mistake(
          AsmCode.NO_SUCH_FORM, message, "`OPT` has turned those off; write the real ones");
    } else if (!commentOf(body, context).contains("fake")) {
      AsmCode code =
          switches.has(Switch.WARNINGS_ARE_ERRORS) ? AsmCode.NO_SUCH_FORM : AsmCode.AMBIGUOUS;
      context.report(
          body.finding(code, message)
              .withHelp("if it is meant, put the word `fake` in a comment on this line"));
    }
  }

  private static String commentOf(Text body, Context context) {
    int end = body.chars().indexOf('\n', body.end());
    Text rest = body.part(body.end(), end < 0 ? body.chars().length() : end);
    int at = rest.start();
    while (at < rest.end() && !context.syntax.startsComment(rest, at)) {
      at = context.syntax.step(rest, at);
    }
    return rest.after(at).toString();
  }
}
