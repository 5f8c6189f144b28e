package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Mismatch;
import dev.opwright.assembler.gather.Parentheses;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Text;
import java.util.ArrayList;
import java.util.List;

/** Reads an instruction, or the several that one mnemonic with many operands stands for. */
final class MultiInstructions {
  private static final int MAX_OPERANDS = 256;

  private MultiInstructions() {}

  static void read(Statement statement, Context context) {
    if (context.instructions.read(statement)) {
      return;
    }
    // This mark passes over a macro of the instruction's name.
    Text body = statement.body();
    Text plain = body.first() == '@' ? body.after(body.start() + 1) : body;
    if (context.instructions.add(Parentheses.forBrackets(plain, context))
        || Parentheses.addAsNumber(statement, context)) {
      return;
    }
    List<Text> lines = several(statement, context);
    if (lines.isEmpty()) {
      throw Mismatch.explain(statement, context);
    }
    lines.forEach(context.instructions::add);
  }

  /** One instruction for each group between {@code ,,}; else for each two operands, or each one. */
  private static List<Text> several(Statement statement, Context context) {
    List<Text> operands = context.syntax.split(statement.operands());
    if (operands.size() > MAX_OPERANDS) {
      return List.of();
    }
    boolean doubled = operands.stream().anyMatch(Text::isEmpty);
    for (int each : doubled ? List.of(operands.size()) : List.of(2, 1)) {
      var lines = new ArrayList<Text>();
      for (int at = 0; at < operands.size(); ) {
        int last = at;
        while (last + 1 < Math.min(at + each, operands.size())
            && !operands.get(last + 1).isEmpty()) {
          last++;
        }
        Text body = statement.body();
        var rewriting = new Rewriting(body.part(body.start(), operands.get(last).end()));
        rewriting.replace(statement.wordEnd(), operands.get(at).start(), " ");
        lines.add(Parentheses.forBrackets(rewriting.result(), context));
        at = last + (doubled ? 2 : 1);
      }
      if ((doubled || operands.size() % each == 0)
          && lines.stream().allMatch(context.instructions::matches)) {
        return lines;
      }
    }
    return List.of();
  }
}
