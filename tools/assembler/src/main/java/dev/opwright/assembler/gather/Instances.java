package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.program.Expression;
import dev.opwright.assembler.program.Name;
import dev.opwright.assembler.program.Operator;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.images.Symbol;
import java.util.ArrayList;

/** Lays a structure out in memory, with a label for each member. */
final class Instances {
  private final Gather gather;

  Instances(Gather gather) {
    this.gather = gather;
  }

  /** {@code LABEL STRUCTURE VALUES}. */
  void instantiate(Structures.Structure type, Statement statement) {
    Text label = statement.label();
    gather.sections.pinned = gather.sections.here();
    for (Member member : new Initialisers(gather).apply(type.members, values(statement))) {
      if (label != null && !member.name().isEmpty()) {
        define(label, member, gather.sections.next(), Symbol.Kind.LABEL);
      }
      if (member.width() > 0) {
        gather.data.value(statement.body(), member.initial(), member.width());
      } else {
        gather.reservations.run(statement.body(), member.count(), member.initial(), 1);
      }
    }
  }

  /** {@code LABEL STRUCTURE = ADDRESS}: only the labels, for memory that is there already. */
  void overlay(Structures.Structure type, Statement statement) {
    Text label = statement.label();
    if (label == null) {
      throw statement.body().mistake(AsmCode.SYNTAX, "a structure at an address needs a label");
    }
    Text operands = statement.operands();
    Expression start = gather.parser.parse(operands.after(operands.start() + 1));
    Name whole = gather.names.toDefine(gather.name(label));
    gather.names.define(whole, label, start, Symbol.Kind.CONSTANT);
    whole.size = new Expression.Literal(type.size);
    long offset = 0;
    for (Member member : type.members) {
      if (!member.name().isEmpty()) {
        var address = new Expression.Infix(Operator.ADD, start, new Expression.Literal(offset));
        define(label, member, address, Symbol.Kind.CONSTANT);
      }
      offset += member.cells();
    }
  }

  private void define(Text label, Member member, Expression address, Symbol.Kind kind) {
    Name name = gather.names.toDefine(label + "." + member.name());
    gather.names.define(name, label, address, kind);
    name.used = true;
  }

  /** The operands, and the further lines up to the brace that closes them, as one list. */
  private Text values(Statement statement) {
    Text first = statement.operands();
    int depth = openBraces(first);
    if (depth <= 0) {
      return first;
    }
    var lines = new ArrayList<Text>();
    while (depth > 0) {
      Text line = gather.nextLine();
      if (line == null) {
        throw new Refusal(Gather.neverClosed(first, "}"));
      }
      line = gather.substitution.applyDefines(line);
      line = line.trimmed(line.start(), gather.syntax.endOfStatement(line, line.start()));
      depth += openBraces(line);
      lines.add(line);
    }
    var rest = new StringBuilder();
    char last = first.at(first.end() - 1);
    for (Text line : lines) {
      if (!line.isEmpty()) {
        // The end of a line separates two values, as a comma does.
        rest.append(last == '{' || last == ',' || ",}".indexOf(line.first()) >= 0 ? "" : ",");
        rest.append(line);
        last = line.at(line.end() - 1);
      }
    }
    var joined = new Rewriting(first);
    joined.replace(first.end(), first.end(), rest.toString());
    return joined.result();
  }

  private int openBraces(Text text) {
    int depth = 0;
    for (int at = text.start(); at < text.end(); at = gather.syntax.step(text, at)) {
      depth += text.at(at) == '{' ? 1 : text.at(at) == '}' ? -1 : 0;
    }
    return depth;
  }
}
