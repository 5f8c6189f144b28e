package dev.opwright.c.preprocess;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The macros whose value depends on where or when they are used. */
final class DynamicMacros {
  static final Set<String> NAMES =
      Set.of(
          "__LINE__",
          "__FILE__",
          "__FILE_NAME__",
          "__BASE_FILE__",
          "__INCLUDE_LEVEL__",
          "__COUNTER__",
          "__DATE__",
          "__TIME__",
          "__TIMESTAMP__");

  private int counter;
  private @Nullable LocalDateTime now;

  /** The token itself if it names none of them. */
  Token expand(Token name) {
    return switch (name.text()) {
      case "__LINE__" -> number(name, name.line());
      case "__COUNTER__" -> number(name, counter++);
      case "__INCLUDE_LEVEL__" -> number(name, includes(name).size() - 1);
      case "__FILE__" -> string(name, name.fileName());
      case "__FILE_NAME__" ->
          string(name, name.fileName().substring(name.fileName().lastIndexOf('/') + 1));
      case "__BASE_FILE__" -> string(name, includes(name).getLast().fileName());
      case "__DATE__" -> time(name, "MMM ppd yyyy");
      case "__TIME__" -> time(name, "HH:mm:ss");
      case "__TIMESTAMP__" -> time(name, "EEE MMM ppd HH:mm:ss yyyy");
      default -> name;
    };
  }

  private static List<Token> includes(Token name) {
    var chain = new ArrayList<Token>();
    for (Token place = name.outermost(); place != null; place = place.file.includedAt) {
      chain.add(place);
    }
    return chain;
  }

  private static Token number(Token name, int value) {
    return name.as(Kind.NUMBER, Integer.toString(value));
  }

  private static Token string(Token name, String text) {
    return name.as(Kind.STRING, LineCursor.quote(text));
  }

  /** Reproducible builds fix the time with SOURCE_DATE_EPOCH. */
  private Token time(Token name, String pattern) {
    if (now == null) {
      String epoch = System.getenv("SOURCE_DATE_EPOCH");
      now =
          epoch != null && epoch.matches("[0-9]{1,11}")
              ? LocalDateTime.ofEpochSecond(Long.parseLong(epoch), 0, ZoneOffset.UTC)
              : LocalDateTime.now(ZoneOffset.systemDefault());
    }
    return string(name, now.format(DateTimeFormatter.ofPattern(pattern, Locale.ROOT)));
  }
}
