package dev.opwright.c.preprocess;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parameters of one #embed, and the tokens that it gives. */
final class Embedding {
  static final int MAX_BYTES = 4 << 20;

  private static final List<String> PARAMETERS = List.of("limit", "prefix", "suffix", "if_empty");

  private final Map<String, List<Token>> parameters = new HashMap<>();

  private Embedding() {}

  /** Reads what follows the file's name; null, with the line at the mistake, if it is not known. */
  static @Nullable Embedding parse(LineCursor line) {
    var embedding = new Embedding();
    while (!line.atEnd()) {
      String name = line.peek().text().replaceAll("^__(.+)__$", "$1");
      if (!PARAMETERS.contains(name) || embedding.parameters.containsKey(name)) {
        return null;
      }
      line.next();
      List<Token> value = line.parenthesized();
      if (value == null) {
        return null;
      }
      embedding.parameters.put(name, value);
    }
    return embedding;
  }

  @Nullable List<Token> limit() {
    return parameters.get("limit");
  }

  List<Token> tokens(byte[] bytes, Token at) {
    if (bytes.length == 0) {
      return parameters.getOrDefault("if_empty", List.of());
    }
    var numbers = new Token[256];
    Arrays.setAll(numbers, value -> at.as(Kind.NUMBER, Integer.toString(value)));
    Token comma = at.as(Kind.COMMA, ",");
    var tokens = new ArrayList<>(parameters.getOrDefault("prefix", List.of()));
    for (byte value : bytes) {
      tokens.add(numbers[value & 0xff]);
      tokens.add(comma);
    }
    tokens.removeLast();
    tokens.addAll(parameters.getOrDefault("suffix", List.of()));
    return tokens;
  }
}
