package dev.opwright.generator.source;

import java.util.Arrays;
import java.util.List;

/**
 * What a function takes and gives.
 *
 * @param parameters as in {@code int start, int key}
 */
public record Signature(State state, String result, String parameters) {
  /** How a function uses the decoder's fields, which it writes as {@code this.name}. */
  public enum State {
    STATIC,
    READS,
    WRITES
  }

  public Signature giving(String other) {
    return new Signature(state, other, parameters);
  }

  public List<String> parameterNames() {
    return parameters.isEmpty()
        ? List.of()
        : Arrays.stream(parameters.split(", ")).map(it -> it.replaceAll(".* ", "")).toList();
  }

  /** A call that passes on the parameters of a caller that has the same ones. */
  public String call(String name) {
    return name + "(" + String.join(", ", parameterNames()) + ")";
  }

  /** The statement that says that nothing was found. */
  public String failure() {
    return switch (result) {
      case "void" -> "return;";
      case "boolean" -> "return false;";
      case "String" -> "return null;";
      default -> "return 0;";
    };
  }
}
