package dev.opwright.generator.source;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What Java and C write differently. Statements and most operators are the same in both, so the
 * decoder's emitter asks only for these pieces.
 */
public sealed interface Language permits JavaSyntax, CSyntax {
  /** The types of generated code. The sign of a {@code LONG} never matters. */
  enum Type {
    VOID,
    BOOLEAN,
    INT,
    LONG,
    LONGS,
    TEXT,
    /** A place to print to. */
    PRINTER
  }

  /** The text of one of its files of ready-made functions. */
  String library(String name);

  /** A type, ready for a name to follow. */
  String type(Type type);

  /** What comes before a function's body. */
  String head(String name, Signature signature);

  /** The statements that mark parameters as unused. */
  Block unused(Signature signature, String body);

  /** One of the decoder's fields. */
  String field(String name);

  /** A call of a function that uses the decoder's fields. */
  String method(String name, Object... arguments);

  /** A constant of the group {@code Kind} or {@code Key}. */
  String constant(String group, String name);

  /** A literal of type {@code LONG}. */
  String number(long value);

  String string(String text);

  String nullText();

  /** A shift that fills with zeros. */
  String shiftRight(String value, int count);

  default String cast(Type type, String value) {
    return "(" + type(type).strip() + ") " + value;
  }

  /** A call of a function that uses no field. */
  static String call(String name, Object... arguments) {
    return Stream.of(arguments)
        .map(String::valueOf)
        .collect(Collectors.joining(", ", name + "(", ")"));
  }

  /** Some bits of a value. */
  default String slice(String value, int low, int width) {
    String shifted = low == 0 ? value : shiftRight(value, low);
    return low + width == 64 ? shifted : "(" + shifted + " & " + number(-1L >>> 64 - width) + ")";
  }

  default List<String> parameters(Signature signature) {
    return signature.parameters().stream().map(it -> type(it.type()) + it.name()).toList();
  }
}
