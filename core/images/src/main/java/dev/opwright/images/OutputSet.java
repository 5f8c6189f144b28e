package dev.opwright.images;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.inputs.Inputs;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The files that a job writes, and the guard before every write: no output replaces an input of the
 * job or another output, and all are replaced together or none is. Links are followed, missing
 * folders are made, and devices and pipes are written in place. A failure is a {@link Refusal}.
 */
public final class OutputSet {
  private static final Set<String> STREAMS = Set.of("/dev/null", "/dev/stdout", "/dev/stderr");

  /** A generated file says so within this many bytes. */
  private static final int HEAD_BYTES = 4096;

  private record Output(Path file, byte[] contents, boolean executable) {}

  private final List<Output> outputs = new ArrayList<>();

  public OutputSet add(Path file, byte[] contents, boolean executable) {
    outputs.add(new Output(file, contents, executable));
    return this;
  }

  /** Adds text as UTF-8. */
  public OutputSet add(Path file, String text) {
    return add(file, text.getBytes(UTF_8), false);
  }

  /**
   * Adds text that may replace only an earlier generated file. A file that already has the text is
   * left alone, so that a build does not compile it again.
   *
   * @param isGenerated is asked about the start of an existing file
   */
  public OutputSet addGenerated(Path file, String text, Predicate<String> isGenerated) {
    byte[] contents = text.getBytes(UTF_8);
    if (Files.isRegularFile(file)) {
      try (InputStream in = Files.newInputStream(file)) {
        byte[] old = in.readNBytes(Math.max(HEAD_BYTES, contents.length + 1));
        if (Arrays.equals(old, contents)) {
          return this;
        } else if (old.length > 0
            && !isGenerated.test(
                new String(old, 0, Math.min(old.length, HEAD_BYTES), ISO_8859_1))) {
          throw ImageCode.OUTPUT_FORBIDDEN.refusal(
              "the output would replace " + file + ", which Opwright did not generate",
              "choose another folder or name, or delete the file");
        }
      } catch (IOException e) {
        throw Refusal.cannot("write", file, e);
      }
    }
    return add(file, contents, false);
  }

  /**
   * Gives back the name of an output that a source or a project file has chosen, if it stays within
   * a folder and out of hidden places. Building someone's project must not write all over the disk.
   */
  public static Path confined(Path file, Path folder) {
    if (STREAMS.contains(file.toString())) {
      return file;
    }
    String remedy = "only an option on the command line, such as -o, can name such a file";
    try {
      Path root = folder.toRealPath();
      Path target = Destination.of(file).path();
      if (!target.startsWith(root)) {
        throw ImageCode.OUTPUT_FORBIDDEN.refusal(
            "the output %s is %s, outside the project's folder, %s".formatted(file, target, root),
            remedy);
      }
      for (Path part : root.relativize(target)) {
        if (part.toString().startsWith(".")) {
          throw ImageCode.OUTPUT_FORBIDDEN.refusal(
              "the output %s would go into %s, which is hidden".formatted(file, part), remedy);
        }
      }
      return file;
    } catch (IOException e) {
      throw Refusal.cannot("write", file, e);
    }
  }

  /** Whether two names lead to one file, which need not exist. */
  public static boolean isSame(Path one, Path other) {
    try {
      return Destination.identity(Destination.of(one).path())
          .equals(Destination.identity(Destination.of(other).path()));
    } catch (IOException e) {
      throw Refusal.cannot("write", one, e);
    }
  }

  /** Each file with its size in bytes, in the order they were added. */
  public List<Map.Entry<Path, Integer>> sizes() {
    return outputs.stream().map(it -> Map.entry(it.file, it.contents.length)).toList();
  }

  public void write() {
    List<Destination> places = guard();
    Path current = Path.of("");
    try (var replacement = new Replacement()) {
      // What a device has got cannot be taken back, so it gets nothing until the drafts are made.
      for (boolean inPlace : new boolean[] {false, true}) {
        for (int index = 0; index < outputs.size(); index++) {
          Output output = outputs.get(index);
          Destination place = places.get(index);
          current = output.file;
          if (place.inPlace() && inPlace) {
            Files.write(place.path(), output.contents, StandardOpenOption.APPEND);
          } else if (!place.inPlace() && !inPlace) {
            replacement.draft(place.path(), output.contents, output.executable);
          }
        }
      }
      try {
        replacement.commit();
      } catch (FileSystemException e) {
        current = e.getFile() == null ? current : Path.of(e.getFile());
        throw e;
      }
    } catch (IOException e) {
      throw Refusal.cannot("write", current, e);
    }
  }

  /** Refuses a file that is among the inputs so far, before any work is spent on its contents. */
  public static void check(Path file) {
    new OutputSet().add(file, "").guard();
  }

  /** Empties a file and opens it as a log, which others may read while it grows. */
  public static OutputStream openLog(Path file) throws IOException {
    check(file);
    Destination place = Destination.of(file);
    if (!place.inPlace()) {
      new OutputSet().add(file, "").write();
    }
    return Files.newOutputStream(place.path(), StandardOpenOption.APPEND);
  }

  private List<Destination> guard() {
    var inputs = new HashMap<Object, Path>();
    for (Path input : Inputs.noted()) {
      try {
        if (Files.isRegularFile(input)) {
          inputs.put(Destination.identity(input), input);
        }
      } catch (IOException e) {
        throw Refusal.cannot("read", input, e);
      }
    }
    var places = new ArrayList<Destination>();
    var taken = new HashMap<Object, Destination>();
    for (Output output : outputs) {
      try {
        Destination place = Destination.of(output.file);
        Object identity = Destination.identity(place.path());
        Destination other = taken.put(identity, place);
        if (inputs.get(identity) instanceof Path input) {
          throw ImageCode.OUTPUT_CLASH.refusal(
              "the output would replace the source " + input, "name another file");
        } else if (other != null && !(other.inPlace() && place.inPlace())) {
          throw ImageCode.OUTPUT_CLASH.refusal(
              "two outputs would go to " + output.file, "name another file");
        }
        places.add(place);
      } catch (IOException e) {
        throw Refusal.cannot("write", output.file, e);
      }
    }
    return places;
  }
}
