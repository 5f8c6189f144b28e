package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.text.Text;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Map;

/** The defines that every source has. The text of one that changes is its own name. */
final class Predefined implements Context.State {
  private static final Map<String, String> FIXED =
      Map.of(
          "_SJASMPLUS", "1",
          "__SJASMPLUS__", "0x011701",
          "__VERSION__", "\"1.23.1\"",
          "_VERSION", "\"1.23.1\"",
          "_RELEASE", "0",
          // After an error there is no output.
          "__ERRORS__", "0",
          "_ERRORS", "0");

  private static final String CHANGING =
      "__LINE__ __COUNTER__ __INCLUDE_LEVEL__ __PASS__ __WARNINGS__ _WARNINGS __DATE__ __TIME__"
          + " __FILE__ __BASE_FILE__";

  private int counter;
  private final LocalDateTime started = LocalDateTime.now(ZoneId.systemDefault());

  static void defineAll(Context context) {
    FIXED.forEach(context.substitution::predefine);
    for (String name : CHANGING.split(" ")) {
      context.substitution.predefine(name, name);
    }
  }

  /** What a define stands for at one use. */
  static String now(String text, Text use, Context context) {
    return switch (text) {
      case "__LINE__" -> Integer.toString(use.span().line());
      case "__COUNTER__" ->
          Integer.toString(context.state(Predefined.class, Predefined::new).counter++);
      case "__INCLUDE_LEVEL__" -> Integer.toString(context.inputs.openFiles() - 1);
      // Only the last pass gives output.
      case "__PASS__" -> "3";
      case "__WARNINGS__", "_WARNINGS" -> Long.toString(context.warningCount());
      case "__DATE__" ->
          "\"%tF\"".formatted(context.state(Predefined.class, Predefined::new).started);
      case "__TIME__" ->
          "\"%tT\"".formatted(context.state(Predefined.class, Predefined::new).started);
      case "__FILE__" -> use.origin().source().name();
      case "__BASE_FILE__" -> context.out.fileName();
      default -> text;
    };
  }
}
