package dev.opwright.generator.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.generator.text.Template;
import java.util.ArrayList;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * C99. Functions are static, and reach the decoder's fields through a first parameter, {@code d}.
 *
 * @param prefix starts every public name
 */
public record CSyntax(String prefix) implements Language {
  @Override
  public String library(String name) {
    return Template.bundled("runtime/c/" + name + ".txt")
        .fill(Map.of("prefix", prefix, "PREFIX", prefix.toUpperCase(Locale.ROOT)));
  }

  @Override
  public String type(Type type) {
    return switch (type) {
      case VOID -> "void ";
      case BOOLEAN -> "bool ";
      case INT -> "int ";
      case LONG -> "uint64_t ";
      case LONGS -> "const uint64_t *";
      case TEXT -> "const char *";
      case PRINTER -> "struct printer *";
    };
  }

  @Override
  public String head(String name, Signature signature) {
    var parameters = new ArrayList<>(parameters(signature));
    if (signature.state() != Signature.State.STATIC) {
      parameters.addFirst(
          (signature.state() == Signature.State.READS ? "const " : "")
              + prefix
              + "_instruction *d");
    }
    return "static %s%s(%s)"
        .formatted(
            type(signature.result()),
            name,
            parameters.isEmpty() ? "void" : String.join(", ", parameters));
  }

  @Override
  public Block unused(Signature signature, String body) {
    String code = body.replaceAll(Routine.SKIPPED, "");
    var marks = new Block();
    Stream.concat(
            Stream.of("d").filter(_ -> signature.state() != Signature.State.STATIC),
            signature.names().stream())
        .filter(name -> !Pattern.compile("(?<!->)\\b" + name + "\\b").matcher(code).find())
        .forEach(name -> marks.add("(void) " + name + ";"));
    return marks;
  }

  @Override
  public String field(String name) {
    return "d->" + name;
  }

  @Override
  public String method(String name, Object... arguments) {
    return Language.call(name, Stream.concat(Stream.of("d"), Stream.of(arguments)).toArray());
  }

  @Override
  public String constant(String group, String name) {
    return (prefix + "_" + group + "_" + name).toUpperCase(Locale.ROOT);
  }

  @Override
  public String number(long value) {
    return (value >= 0 && value < 10 ? value : "0x" + Long.toHexString(value)) + "ULL";
  }

  /** In UTF-8, and with no trigraph. */
  @Override
  public String string(String text) {
    var out = new StringBuilder("\"");
    for (byte one : text.getBytes(UTF_8)) {
      boolean plain = one >= ' ' && one < 0x7f && "\"\\?".indexOf(one) < 0;
      out.append(plain ? (char) one : "\\%03o".formatted(one & 0xff));
    }
    return out.append('"').toString();
  }

  @Override
  public String nullText() {
    return "NULL";
  }

  @Override
  public String shiftRight(String value, int count) {
    return "(" + value + " >> " + count + ")";
  }
}
