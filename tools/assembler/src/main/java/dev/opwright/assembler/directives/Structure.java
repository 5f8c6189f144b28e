package dev.opwright.assembler.directives;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Infix;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Expression.Prefix;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.images.Symbol;
import java.util.ArrayList;
import java.util.List;

/** A structure, as the statement that lays it out in memory, with a label for each member. */
record Structure(List<Member> members, long size, boolean likeData) implements Directive.Action {
  @Override
  public void run(Statement statement, Context context) {
    if (statement.operands().first() == '=') {
      overlay(statement, context);
    } else {
      instantiate(statement, context);
    }
  }

  /** {@code LABEL STRUCTURE VALUES}. */
  private void instantiate(Statement statement, Context context) {
    Text label = statement.label();
    if (label != null) {
      context.dialect.labels.defineInstance(label, size, context);
    }
    Position start = context.statementAddress();
    for (Member member : Initialisers.apply(this, values(statement, context), context)) {
      if (label != null && !member.name().isEmpty()) {
        define(label, member, context.sections.here(), Symbol.Kind.LABEL, context);
      }
      if (member.isGap()) {
        context.out.skip(statement.body(), member.count());
      } else if (member.width() > 0) {
        Expression value = likeData ? moved(member.initial(), start, context) : member.initial();
        context.out.value(statement.body(), value, member.width());
      } else {
        context.out.fill(statement.body(), new Literal(member.count()), member.initial(), 1);
      }
    }
  }

  /** A value with the next byte's address in the place of the statement's. */
  private static Expression moved(Expression value, Position start, Context context) {
    return switch (value) {
      case Position position when position.equals(start) -> context.sections.here();
      case Prefix(var operator, var of) -> new Prefix(operator, moved(of, start, context));
      case Infix(var operator, var left, var right) ->
          new Infix(operator, moved(left, start, context), moved(right, start, context));
      default -> value;
    };
  }

  /** {@code LABEL STRUCTURE = ADDRESS}: only the labels, for memory that is there already. */
  private void overlay(Statement statement, Context context) {
    Text label = statement.label();
    if (label == null) {
      throw statement.body().mistake(AsmCode.SYNTAX, "a structure at an address needs a label");
    }
    Text operands = statement.operands();
    Expression start = context.parse(operands.after(operands.start() + 1));
    if (start instanceof Prefix(var operator, _)
        && operator == Operator.HIGH
        && Relocatable.isOpen(context)) {
      throw operands.mistake(
          AsmCode.UNSUPPORTED,
          "a structure at the high byte of an address cannot be relocated",
          "give a whole address");
    }
    Binding whole = context.names.toDefine(context.name(label));
    context.names.define(whole, label, start, Symbol.Kind.CONSTANT);
    whole.size = new Literal(size);
    long offset = 0;
    for (Member member : members) {
      if (!member.name().isEmpty()) {
        var address = new Infix(Operator.ADD, start, new Literal(offset));
        define(label, member, address, Symbol.Kind.CONSTANT, context);
      }
      offset += member.cells();
    }
  }

  private static void define(
      Text label, Member member, Expression address, Symbol.Kind kind, Context context) {
    Binding name =
        context.names.toDefine(label.toString().replaceFirst("^!", "") + "." + member.name());
    context.names.define(name, label, address, kind);
    name.used = true;
  }

  /** The operands, and the further lines up to the brace that closes them, as one list. */
  private static Text values(Statement statement, Context context) {
    Text first = statement.operands();
    int depth = openBraces(first, context);
    if (depth <= 0) {
      return first;
    }
    var lines = new ArrayList<Text>();
    while (depth > 0) {
      Text line = context.nextLine();
      if (line == null) {
        throw new Refusal(Statement.neverClosed(first, "}"));
      }
      line = context.dialect.macros.substitute(line, context);
      line = line.trimmed(line.start(), context.syntax.endOfStatement(line, line.start()));
      depth += openBraces(line, context);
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

  private static int openBraces(Text text, Context context) {
    int depth = 0;
    for (int at = text.start(); at < text.end(); at = context.syntax.step(text, at)) {
      depth += text.at(at) == '{' ? 1 : text.at(at) == '}' ? -1 : 0;
    }
    return depth;
  }
}
