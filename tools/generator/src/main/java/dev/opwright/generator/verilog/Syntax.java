package dev.opwright.generator.verilog;

import dev.opwright.generator.source.Block;
import java.nio.charset.StandardCharsets;
import java.util.Set;

/** Verilog's literals, names and statements. */
final class Syntax {
  private Syntax() {}

  /** The bits that the numbers up to one need; at least one. */
  static int bitsFor(long most) {
    return Math.max(1, Long.SIZE - Long.numberOfLeadingZeros(most));
  }

  static String range(int width) {
    return "[" + (width - 1) + ":0]";
  }

  static String decimal(int width, long value) {
    return width + "'d" + value;
  }

  static String hex(int width, long value) {
    return width + "'h" + Long.toHexString(value);
  }

  static String string(String text) {
    var out = new StringBuilder("\"");
    for (byte one : text.getBytes(StandardCharsets.UTF_8)) {
      boolean plain = one >= ' ' && one <= '~' && "\"\\`".indexOf(one) < 0;
      out.append(plain ? String.valueOf((char) one) : "\\%03o".formatted(one & 0xff));
    }
    return out.append('"').toString();
  }

  /**
   * A user's name as the end of an identifier, so that it may be a keyword. It is numbered if it is
   * among the {@code taken}, and added to them.
   */
  static String suffix(String name, Set<String> taken) {
    String plain = name.replaceAll("[^A-Za-z0-9_]", "_");
    String found = plain;
    for (int number = 2; !taken.add(found); number++) {
      found = plain + "_" + number;
    }
    return found;
  }

  /** A head such as {@code if (a)} or a case's label, and what runs under it. */
  static Block statement(String head, Block body) {
    String text = body.toString();
    return text.isEmpty() || text.contains("\n")
        ? Block.of(head + " begin").indented(body).add("end")
        : Block.of(head + " " + text);
  }
}
