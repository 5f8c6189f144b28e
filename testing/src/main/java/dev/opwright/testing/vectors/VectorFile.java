package dev.opwright.testing.vectors;

import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonSyntaxException;
import com.google.gson.stream.JsonReader;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.zip.GZIPInputStream;

/** Reads vectors one by one, from JSON Lines or one JSON array, gzipped if the name says so. */
final class VectorFile {
  private VectorFile() {}

  static boolean isGzipped(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
  }

  /** Gives each vector to an action, with its line, or its position in an array. */
  static void read(Path file, BiConsumer<Vector, Integer> action) {
    int position = 0;
    try (InputStream stored = Files.newInputStream(file);
        var text =
            new BufferedReader(
                new InputStreamReader(
                    isGzipped(file) ? new GZIPInputStream(stored) : stored,
                    StandardCharsets.UTF_8))) {
      int first;
      do {
        text.mark(1);
        first = text.read();
        position += first == '\n' ? 1 : 0;
      } while (first == '\uFEFF' || Character.isWhitespace(first));
      text.reset();
      if (first == '[') {
        var array = new JsonReader(text);
        array.beginArray();
        for (position = 1; array.hasNext(); position++) {
          action.accept(VectorJson.read(JsonParser.parseReader(array)), position);
        }
        return;
      }
      for (String line = text.readLine(); line != null; line = text.readLine()) {
        position++;
        if (!line.isBlank()) {
          action.accept(VectorJson.read(JsonParser.parseString(line)), position);
        }
      }
    } catch (JsonParseException e) {
      String cause =
          e instanceof JsonSyntaxException || e.getCause() != null
              ? "this is not valid JSON"
              : e.getMessage();
      throw new Refusal(
          Diagnostic.ofBuild(VectorCode.MALFORMED, file + ":" + position + ": " + cause)
              .withHelp("docs/emulator.md describes the format"));
    } catch (IOException e) {
      throw Refusal.cannot("read", file, e);
    }
  }
}
