package dev.opwright.assembler;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.regex.Pattern;

/** Compares listings with objdump's, apart from spacing and the notation of numbers. */
final class Objdump {
  private static final Pattern NUMBER = Pattern.compile("\\b0x(\\p{XDigit}+)");

  private Objdump() {}

  static String normal(String text) {
    return NUMBER
        .matcher(text.replaceAll("[#<].*|\\s", " ").strip())
        .replaceAll(found -> new BigInteger(found.group(1), 16).toString())
        .replaceAll(" +", " ")
        .replace(", ", ",");
  }

  /** Ours are the address in hex, a colon and the normal text, so that lengths count too. */
  static void assertAgrees(String listing, List<String> ours) {
    List<String> theirs =
        listing
            .lines()
            .map(line -> line.split("\t", 3))
            .filter(parts -> parts.length == 3)
            .map(parts -> parts[0].strip() + normal(parts[2]))
            .toList();
    var known = new HashSet<>(ours);
    assertEquals(
        List.of(),
        theirs.stream()
            .filter(line -> !known.contains(line))
            .limit(30)
            .map(
                line ->
                    line
                        + " / "
                        + ours.stream()
                            .filter(it -> it.startsWith(line.replaceAll(":.*", ":")))
                            .findFirst()
                            .orElse("")
                        + "\n")
            .toList());
    assertEquals(theirs.size(), ours.size());
  }
}
