package dev.opwright.c.syntax;

import dev.opwright.c.preprocess.Token;
import java.util.List;

/** One attribute, in either syntax. {@code _Alignas} and {@code _Noreturn} are kept as such too. */
public record Attribute(Token at, List<Expression> arguments) {
  public String name() {
    return plain(at.text());
  }

  /** {@code packed} for {@code __packed__}. */
  public static String plain(String name) {
    boolean wrapped = name.length() > 4 && name.startsWith("__") && name.endsWith("__");
    return wrapped ? name.substring(2, name.length() - 2) : name;
  }
}
