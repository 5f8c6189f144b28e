package dev.opwright.testing.vectors;

import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonSyntaxException;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.MalformedJsonException;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.inputs.Inputs;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.zip.GZIPInputStream;

/** Reads vectors one by one, from JSON Lines or one JSON array, gzipped if the name says so. */
final class VectorFile {
  private VectorFile() {}

  static boolean isGzipped(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
  }

  /** Gives each vector to an action, with its place: the file, and its line or its position. */
  static void read(Path file, BiConsumer<Vector, String> action) {
    String place = file.toString();
    try (InputStream stored = Inputs.open(file);
        var text =
            new BufferedReader(
                new InputStreamReader(
                    isGzipped(file) ? new GZIPInputStream(stored) : stored,
                    StandardCharsets.UTF_8))) {
      int line = 0;
      int first;
      do {
        text.mark(1);
        first = text.read();
        line += first == '\n' ? 1 : 0;
      } while (first == '\uFEFF' || Character.isWhitespace(first));
      text.reset();
      if (first == '[') {
        var array = new UniqueKeys(text);
        array.beginArray();
        int position = 1;
        for (place = file + ": vector 1";
            array.hasNext();
            place = file + ": vector " + ++position) {
          action.accept(VectorJson.read(JsonParser.parseReader(array)), place);
        }
        array.endArray();
        // This throws if more text follows.
        var _ = array.peek();
        return;
      }
      for (String json = text.readLine(); json != null; json = text.readLine()) {
        place = file + ":" + ++line;
        if (json.indexOf(0) >= 0) {
          throw malformed(
              file + " is UTF-16 or binary",
              "save it as UTF-8, or if it is gzipped, end its name in .gz");
        } else if (!json.isBlank()) {
          var reader = new UniqueKeys(new StringReader(json));
          JsonElement vector = JsonParser.parseReader(reader);
          // This throws if more text follows.
          var _ = reader.peek();
          action.accept(VectorJson.read(vector), place);
        }
      }
    } catch (JsonSyntaxException | MalformedJsonException _) {
      throw malformed(
          place + ": this is not valid JSON",
          "write one whole object a line, or one array of them");
    } catch (JsonParseException e) {
      throw malformed(place + ": " + e.getMessage(), "docs/vectors.md describes the format");
    } catch (EOFException _) {
      throw malformed(place + ": the file ends too early", "it may have been copied in part");
    } catch (IOException e) {
      throw Refusal.cannot("read", file, e);
    }
  }

  /** Gson lets the last of two equal keys win, which would hide an expected value. */
  private static final class UniqueKeys extends JsonReader {
    private final Deque<Set<String>> open = new ArrayDeque<>();

    UniqueKeys(Reader in) {
      super(in);
    }

    @Override
    public void beginObject() throws IOException {
      super.beginObject();
      open.push(new HashSet<>());
    }

    @Override
    public void endObject() throws IOException {
      super.endObject();
      open.pop();
    }

    @Override
    public String nextName() throws IOException {
      String key = super.nextName();
      if (!open.getFirst().add(key)) {
        throw new JsonParseException("`" + key + "` is given twice");
      }
      return key;
    }
  }

  static Refusal malformed(String message, String help) {
    return VectorCode.MALFORMED.refusal(message, help);
  }
}
