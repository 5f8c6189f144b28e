package dev.opwright.c.preprocess;

import dev.opwright.c.options.COptions;
import dev.opwright.c.options.Headers;
import dev.opwright.c.options.Standard;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.inputs.Inputs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds and reads the files that a source includes. */
final class IncludeSearch {
  /** The name in an #include, and whether it stands in angle brackets. */
  record Name(String text, boolean angled, Token at) {
    /** Takes a name from a line; null if there is none. */
    static @Nullable Name parse(LineCursor line) {
      Token first = line.next();
      if (first.is(Kind.STRING) && first.text().startsWith("\"")) {
        return new Name(first.text().substring(1, first.text().length() - 1), false, first);
      }
      var parts = new ArrayList<Token>();
      while (first.is(Kind.LESS) && !line.atEnd()) {
        if (line.accept(Kind.GREATER)) {
          return new Name(
              LineCursor.spell(parts), true, parts.isEmpty() ? first : parts.getFirst());
        }
        parts.add(line.next());
      }
      return null;
    }
  }

  /**
   * A file that is there.
   *
   * @param path null for a bundled header
   * @param identity the same for every name of one file
   * @param next the index of the folder at which #include_next goes on
   */
  record Found(@Nullable Path path, String identity, boolean system, int next) {}

  private final COptions options;
  private final Headers bundled;
  private final Budget budget;
  private final List<Path> folders = new ArrayList<>();
  private final Map<String, SplicedText> texts = new HashMap<>();
  private final Set<Path> included = new LinkedHashSet<>();

  IncludeSearch(COptions options, Headers bundled, Budget budget) {
    this.options = options;
    this.bundled = bundled;
    this.budget = budget;
    folders.addAll(options.quotePath());
    folders.addAll(options.includePath());
    folders.addAll(options.systemPath());
  }

  List<Path> included() {
    return List.copyOf(included);
  }

  /** Where the main file is, as far as its name tells. */
  static Found mainFile(Source source) {
    Path path = resolve(Path.of(""), source.name());
    return new Found(path, path == null ? source.name() : identity(path), false, 0);
  }

  @Nullable Found find(Name name, Found from, boolean next) {
    if (!name.angled() && !next && from.path() instanceof Path beside) {
      Path path = resolve(beside.resolveSibling(""), name.text());
      if (path != null && Inputs.isFile(path)) {
        return new Found(path, identity(path), from.system(), from.next());
      }
    }
    int first = next ? from.next() : name.angled() ? options.quotePath().size() : 0;
    // An absolute name needs no folder, so one more turn is taken for it.
    for (int i = first; i <= folders.size(); i++) {
      Path path = resolve(i < folders.size() ? folders.get(i) : Path.of(""), name.text());
      if (path != null && (i < folders.size() || path.isAbsolute()) && Inputs.isFile(path)) {
        boolean system = i < folders.size() && i >= folders.size() - options.systemPath().size();
        return new Found(path, identity(path), system, i + 1);
      }
    }
    String identity = "<" + name.text() + ">";
    if (first <= folders.size()
        && !texts.containsKey(identity)
        && bundled.find(name.text()) instanceof Source source) {
      keep(identity, source);
    }
    return first <= folders.size() && texts.containsKey(identity)
        ? new Found(null, identity, true, folders.size() + 1)
        : null;
  }

  private static @Nullable Path resolve(Path folder, String name) {
    try {
      return folder.resolve(name);
    } catch (InvalidPathException _) {
      return null;
    }
  }

  private static String identity(Path path) {
    try {
      return path.toRealPath().toString();
    } catch (IOException _) {
      // An editor may hold a file that was never saved.
      return path.toAbsolutePath().normalize().toString();
    }
  }

  SplicedText read(Found file) {
    SplicedText text = texts.get(file.identity());
    if (text == null) {
      Path path = Objects.requireNonNull(file.path());
      text = keep(file.identity(), Source.read(path));
      included.add(path);
    }
    return text;
  }

  SplicedText keep(String identity, Source source) {
    Standard standard = options.standard();
    var text = new SplicedText(source, !standard.gnu() && !standard.isC23());
    texts.put(identity, text);
    budget.earn(source);
    return text;
  }

  /** The first bytes of a file, for #embed. */
  byte[] bytes(Found file, int limit) {
    if (!(file.path() instanceof Path path)) {
      byte[] all = Source.bytes(read(file).source.text());
      return Arrays.copyOf(all, Math.min(all.length, limit));
    }
    included.add(path);
    try (InputStream in = Inputs.open(path)) {
      return in.readNBytes(limit);
    } catch (IOException e) {
      throw Refusal.cannot("read", path, e);
    }
  }
}
