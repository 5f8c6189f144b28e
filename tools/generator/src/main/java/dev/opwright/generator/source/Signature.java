package dev.opwright.generator.source;

import dev.opwright.generator.source.Language.Type;
import java.util.List;

/** What a function takes and gives. */
public record Signature(State state, Type result, List<Parameter> parameters) {
  public static final Parameter BITS = new Parameter(Type.LONG, "bits");
  public static final Parameter OUT = new Parameter(Type.PRINTER, "out");

  /** How a function uses the decoder's fields. */
  public enum State {
    STATIC,
    READS,
    WRITES
  }

  public record Parameter(Type type, String name) {}

  public Signature(State state, Type result, Parameter... parameters) {
    this(state, result, List.of(parameters));
  }

  public static Parameter integer(String name) {
    return new Parameter(Type.INT, name);
  }

  public Signature giving(Type other) {
    return new Signature(state, other, parameters);
  }

  List<String> names() {
    return parameters.stream().map(Parameter::name).toList();
  }

  /** A call that passes on the parameters of a caller that has the same ones. */
  public String call(Language language, String name) {
    Object[] arguments = names().toArray();
    return state == State.STATIC
        ? Language.call(name, arguments)
        : language.method(name, arguments);
  }
}
