package dev.opwright.isa.encode;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.UnaryOp;
import dev.opwright.isa.model.Alias;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Written;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A statement that a description puts together: a line of an alias, or the name of a borrowed
 * behaviour. Its holes are never printed. The matcher takes each as a whole operand, so one that is
 * written {@code #{n}} fills an operand that is written so, and its number stays a formula.
 */
public final class Statement implements ExpressionScanner {
  /** Takes up a hole's position among the characters. */
  static final char HOLE = '\ufffc';

  /**
   * @param ways how its value may be written; none for a bare number
   */
  private record Hole(Expr value, List<Written> ways) {}

  private final StringBuilder text = new StringBuilder();
  private final Map<Integer, Hole> holes = new HashMap<>();

  /** A line of an alias. {@code names} gives the name in a slot, or null where a number is. */
  public static Statement of(Alias alias, Alias.Line line, IntFunction<@Nullable String> names) {
    var statement = new Statement();
    for (Alias.Part part : line.parts()) {
      if (part instanceof Alias.Part.Text(String literal)) {
        statement.text(literal);
      } else if (part instanceof Alias.Part.Number(Expr formula)) {
        statement.hole(formula, List.of());
      } else if (part instanceof Alias.Part.Name(int slot)) {
        if (names.apply(slot) instanceof String name) {
          statement.text(name);
        } else {
          Written number = alias.slots().get(slot).operand().number();
          statement.hole(new Expr.Field(slot, 64), number == null ? List.of() : List.of(number));
        }
      }
    }
    return statement;
  }

  public void text(String literal) {
    text.append(literal);
  }

  /** Adds a hole for any value of an operand, and gives its position. */
  public int operand(Expr value, Operand operand) {
    return hole(value, operand.written());
  }

  /** Adds a hole for a bare number. */
  public void number(Expr value) {
    hole(value, List.of());
  }

  /** Its text, with a mark for each hole. */
  @Override
  public String toString() {
    return text.toString();
  }

  private int hole(Expr value, List<Written> ways) {
    holes.put(text.length(), new Hole(value, ways));
    text.append(HOLE);
    return text.length() - 1;
  }

  public @Nullable Match match(Matcher matcher, Set<String> optionsOff) {
    return matcher.match(text.toString(), 0, text.length(), this, optionsOff);
  }

  /** How an operand reads the hole at a position as a whole; null if it does not. */
  SyntaxTrie.@Nullable Leaf fill(int position, Operand target) {
    Hole hole = holes.get(position);
    for (Written own : hole == null ? List.<Written>of() : hole.ways) {
      for (Written way : target.written()) {
        if (own instanceof Written.Number a && way instanceof Written.Number b) {
          if (!(a.before() + a.after()).isBlank()
              && a.before().equalsIgnoreCase(b.before())
              && a.after().equalsIgnoreCase(b.after())) {
            return new SyntaxTrie.Leaf.Number(b);
          }
        } else if (own instanceof Written.Members && way instanceof Written.Members) {
          return new SyntaxTrie.Leaf.Name(target, 0);
        } else if (own instanceof Written.Names(var a)
            && way instanceof Written.Names(var b)
            && a.values().stream().anyMatch(b::containsValue)) {
          return new SyntaxTrie.Leaf.Name(target, 0);
        }
      }
    }
    return null;
  }

  @Override
  public int endOfExpression(String chars, int start, int limit) {
    int at = afterSign(start, limit);
    Hole hole = at < limit ? holes.get(at) : null;
    if (hole == null) {
      return Literals.SCANNER.endOfExpression(chars, start, limit);
    }
    boolean isNumber = hole.ways.isEmpty();
    for (Written way : hole.ways) {
      isNumber |= way instanceof Written.Number;
    }
    return isNumber ? at + 1 : -1;
  }

  private int afterSign(int start, int limit) {
    int at = start;
    if (at < limit && (text.charAt(at) == '+' || text.charAt(at) == '-')) {
      do {
        at++;
      } while (at < limit && text.charAt(at) == ' ');
    }
    return at;
  }

  /** The value of an argument of its match. */
  public Expr value(Match.Argument argument) {
    Hole hole = argument.end() > argument.start() ? holes.get(argument.end() - 1) : null;
    if (hole == null) {
      return Exprs.constant(64, Literals.value(text.toString(), argument));
    }
    boolean negated = text.charAt(argument.start()) == '-';
    return negated ? Exprs.unary(UnaryOp.NEGATE, hole.value) : hole.value;
  }
}
