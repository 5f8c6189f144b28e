package dev.opwright.generator.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** Text with variables written {@code %name%}. */
public record Template(String text) {
  private static final Pattern VARIABLE = Pattern.compile("%(?=(\\w+)%)");

  /** One of the generator's own. */
  public static Template bundled(String name) {
    try (InputStream in = Template.class.getResourceAsStream("/dev/opwright/generator/" + name)) {
      return new Template(new String(Objects.requireNonNull(in, name).readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Unknown variables stay. One that is alone on its line passes its indentation to every line of
   * its value. Values are not searched for variables.
   */
  public String fill(Map<String, String> values) {
    var out = new StringBuilder();
    for (String line : text.lines().toList()) {
      String bare = line.strip();
      String alone = bare.matches("%\\w+%") ? values.get(bare.replace("%", "")) : null;
      if (alone != null) {
        String indent = line.substring(0, line.indexOf('%'));
        alone.lines().forEach(it -> out.append(it.isEmpty() ? "" : indent).append(it).append('\n'));
        continue;
      }
      int done = 0;
      for (var found = VARIABLE.matcher(line); found.find(); ) {
        String value = values.get(found.group(1));
        if (value != null && found.start() >= done) {
          out.append(line, done, found.start()).append(value);
          done = found.end(1) + 1;
        }
      }
      out.append(line, done, line.length()).append('\n');
    }
    return out.toString();
  }
}
