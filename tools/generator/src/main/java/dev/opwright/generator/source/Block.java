package dev.opwright.generator.source;

import dev.opwright.generator.text.Identifiers;
import java.util.ArrayList;
import java.util.List;

/** Lines of statements. */
public final class Block {
  /**
   * The most characters of code in one function. A character makes well under a byte of bytecode,
   * and HotSpot compiles no method of over 8000 bytes.
   */
  public static final int MAX_WEIGHT = 14_000;

  private final List<String> lines = new ArrayList<>();
  private int weight;
  private boolean returns;

  /** A block of one statement. */
  public static Block of(String line) {
    return new Block().add(line);
  }

  public Block add(String line) {
    lines.add(line);
    weight += line.length();
    returns = line.startsWith("return");
    return this;
  }

  public Block comment(String text) {
    lines.add("// " + Identifiers.comment(text));
    return this;
  }

  public Block add(Block more) {
    lines.addAll(more.lines);
    weight += more.weight;
    returns = more.lines.isEmpty() ? returns : more.returns;
    return this;
  }

  public Block indented(Block inner) {
    inner.lines.forEach(line -> lines.add("  " + line));
    weight += inner.weight;
    return this;
  }

  /** Adds {@code head { inner }}. */
  public Block braced(String head, Block inner) {
    return add(head.isEmpty() ? "{" : head + " {").indented(inner).add("}");
  }

  /** Adds an {@code if} for all of some conditions, over several lines if they are long. */
  public Block when(List<String> conditions, Block then) {
    String joined = String.join(" && ", conditions);
    if (conditions.isEmpty()) {
      return add(then);
    } else if (joined.length() < 76) {
      return braced("if (" + joined + ")", then);
    }
    for (int at = 0; at < conditions.size(); at++) {
      String end = at == conditions.size() - 1 ? ") {" : "";
      add((at == 0 ? "if (" : "    && ") + conditions.get(at) + end);
    }
    return indented(then).add("}");
  }

  /** Adds a case of a switch: its labels, a few to a line, and its statements. */
  public Block arm(List<String> labels, Block body) {
    var line = new StringBuilder();
    for (String label : labels) {
      if (line.length() + label.length() > 76 && !line.isEmpty()) {
        add(line.toString().strip());
        line.setLength(0);
      }
      line.append(label).append(' ');
    }
    add(line.toString().strip()).indented(body);
    return body.returns ? this : indented(Block.of("break;"));
  }

  /** Notes that every path through the last statement returns. */
  public Block returning() {
    returns = true;
    return this;
  }

  /** Whether its end cannot be reached. Java refuses statements after such a block. */
  public boolean returns() {
    return returns;
  }

  public int weight() {
    return weight;
  }

  @Override
  public String toString() {
    return String.join("\n", lines);
  }
}
