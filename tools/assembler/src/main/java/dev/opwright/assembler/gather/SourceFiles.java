package dev.opwright.assembler.gather;

import dev.opwright.assembler.text.Abort;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Origin;
import dev.opwright.assembler.text.Origin.Trail;
import dev.opwright.assembler.text.Strings;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.inputs.Inputs;
import dev.opwright.images.ImageFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds, reads and includes files. */
public final class SourceFiles {
  /** A file may include itself under a condition, but not for ever. */
  private static final int MAX_SELF_INCLUSION = 32;

  /** The lines of a file. */
  static final class FileInput extends InputStack.Input {
    private final boolean again;
    private Origin origin;
    private int position;

    FileInput(Origin origin, @Nullable Trail trail, boolean again) {
      super(trail);
      this.origin = origin;
      this.again = again;
    }

    @Override
    @Nullable Text nextLine(Diagnostic.@Nullable Related scope) {
      String chars = origin.chars();
      if (position >= chars.length()) {
        return null;
      }
      origin = origin.within(trail, scope);
      int end = chars.indexOf('\n', position);
      var line = new Text(origin, position, end < 0 ? chars.length() : end);
      position = line.end() + 1;
      return line;
    }

    @Override
    boolean isExpansion() {
      return again;
    }
  }

  private final Syntax syntax;
  private final Strings strings;
  private final InputStack inputs;
  private final List<Path> includeFolders;
  private final Set<Path> read = new LinkedHashSet<>();
  private final Map<Path, Origin> included = new HashMap<>();
  private final Map<String, Origin> builtIn = new HashMap<>();
  private final Map<Path, byte[]> binaries = new HashMap<>();
  private final Map<String, Path> found = new HashMap<>();

  SourceFiles(Syntax syntax, Strings strings, InputStack inputs, List<Path> includeFolders) {
    this.syntax = syntax;
    this.strings = strings;
    this.inputs = inputs;
    this.includeFolders = includeFolders;
  }

  /** The files that were included. */
  Set<Path> read() {
    return read;
  }

  void open(Source source) {
    inputs.push(new FileInput(prepare(source), null, false));
  }

  /** Applies a change of the lexical rules to the rest of the files that are open. */
  public void blankAgain() {
    included.clear();
    for (InputStack.Input input : inputs.all()) {
      if (input instanceof FileInput file) {
        file.origin = prepare(file.origin.source());
      }
    }
  }

  private Origin prepare(Source source) {
    Origin origin = Origin.of(source);
    var whole = new Text(origin, 0, source.text().length());
    return origin.withChars(syntax.blanked(whole));
  }

  public void include(Text name, Statement statement) {
    Path file = find(name);
    Origin origin = included.get(file);
    boolean again = origin != null;
    if (origin == null) {
      origin = prepare(at(name, () -> Source.read(file)));
      included.put(file, origin);
    }
    int open = 0;
    for (InputStack.Input input : inputs.all()) {
      open += input instanceof FileInput other && other.origin.source() == origin.source() ? 1 : 0;
    }
    if (open == MAX_SELF_INCLUSION) {
      throw new Abort(
          name.finding(AsmCode.ENDLESS, file.getFileName() + " includes itself without end")
              .withHelp("remove this include, or guard the file with `ifndef`"));
    }
    var input = new FileInput(origin, new Trail(statement.body(), "included here"), again);
    // Opening a file costs about as much as several lines, even if it is empty.
    inputs.spend(again ? 4 : 0, input);
    inputs.push(input);
  }

  /** Includes text that is in no file. */
  public void include(Source source, Statement statement) {
    Origin origin = builtIn.computeIfAbsent(source.name(), _ -> prepare(source));
    inputs.push(new FileInput(origin, new Trail(statement.body(), "included here"), true));
  }

  public byte[] binary(Text name) {
    return binaries.computeIfAbsent(find(name), file -> at(name, () -> ImageFiles.readBytes(file)));
  }

  /** Gives a failure to read a file the place of the line that names it. */
  private static <T> T at(Text name, Supplier<T> reading) {
    try {
      return reading.get();
    } catch (Refusal refusal) {
      Diagnostic cause = refusal.findings().getFirst();
      throw name.mistake(cause.code(), cause.message(), cause.help());
    }
  }

  /** Looks beside the naming file, in the include folders, beside the main file, and here. */
  private Path find(Text name) {
    String written = strings.plain(name).replace('\\', '/');
    if (written.isEmpty()) {
      throw name.mistake(AsmCode.SYNTAX, "expected the name of a file");
    }
    return found.computeIfAbsent(
        name.origin().source().name() + "\n" + name, _ -> search(name, written));
  }

  private Path search(Text name, String written) {
    var candidates = new ArrayList<Path>();
    try {
      includeFolders.forEach(it -> candidates.add(it.resolve(written)));
      // A name in angle brackets is looked for in the include folders first.
      candidates.add(
          name.first() == '<' ? candidates.size() : 0,
          Path.of(name.origin().source().name()).resolveSibling(written));
      for (InputStack.Input input : inputs.all()) {
        if (input instanceof FileInput file) {
          candidates.add(Path.of(file.origin.source().name()).resolveSibling(written));
        }
      }
      candidates.add(Path.of(written));
    } catch (InvalidPathException _) {
      throw name.mistake(FileCode.FILE_ACCESS, name.quoted() + " cannot be the name of a file");
    }
    for (Path candidate : candidates) {
      if (Inputs.isFile(candidate)) {
        read.add(candidate.normalize());
        return candidate.normalize();
      }
    }
    Optional<Path> similar =
        candidates.stream()
            .map(SourceFiles::inOtherCase)
            .flatMap(Optional::stream)
            .filter(Files::isRegularFile)
            .findFirst();
    throw name.mistake(
        FileCode.FILE_ACCESS,
        "cannot find the file " + written,
        similar
            .map(it -> "there is " + it + ", which differs in letter case")
            .orElse("it is looked for beside this file, and in the folders given with -I"));
  }

  /** The file that a path would mean where letter case does not count, as under Windows. */
  private static Optional<Path> inOtherCase(Path path) {
    if (path.getFileName() == null || path.toString().isEmpty() || Files.exists(path)) {
      return Optional.of(path);
    }
    return inOtherCase(Objects.requireNonNullElse(path.getParent(), Path.of("")))
        .flatMap(
            folder -> {
              try (Stream<Path> entries = Files.list(folder)) {
                return entries
                    .filter(
                        it ->
                            it.getFileName()
                                .toString()
                                .equalsIgnoreCase(path.getFileName().toString()))
                    .sorted()
                    .findFirst();
              } catch (IOException _) {
                return Optional.empty();
              }
            });
  }
}
