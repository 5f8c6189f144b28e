package dev.opwright.assembler.emit;

import dev.opwright.assembler.decide.FilePlacer;
import dev.opwright.assembler.decide.PlacedSection;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.Segment;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Fills in the files that a {@link FilePlacer} lays out. */
final class PlacedFiles {
  private final Map<FilePlacer.Chunk, byte[]> contents = new LinkedHashMap<>();

  PlacedFiles(FilePlacer placer, List<Run> runs) {
    Map<PlacedSection, List<Run>> byPart =
        runs.stream().collect(Collectors.groupingBy(it -> it.fragments.getFirst().owner));
    for (FilePlacer.Chunk chunk : placer.chunks()) {
      byte[] bytes = chunk.background().clone();
      chunk
          .parts()
          .forEach(
              (part, offset) ->
                  byPart
                      .getOrDefault(part, List.of())
                      .forEach(
                          run ->
                              System.arraycopy(
                                  run.bytes,
                                  0,
                                  bytes,
                                  offset + (int) (run.place - part.start),
                                  run.bytes.length)));
      contents.put(chunk, bytes);
    }
  }

  /** The files beside the main output. */
  Map<String, byte[]> files() {
    var joined = new LinkedHashMap<String, ByteArrayOutputStream>();
    contents.forEach(
        (chunk, bytes) -> {
          if (chunk.file() instanceof String file) {
            joined.computeIfAbsent(file, _ -> new ByteArrayOutputStream()).writeBytes(bytes);
          }
        });
    var files = new LinkedHashMap<String, byte[]>();
    joined.forEach((name, bytes) -> files.put(name, bytes.toByteArray()));
    return files;
  }

  /**
   * The main output. A raw file has its parts one after the other, and any other has them at their
   * addresses. Without a format, a program is to be run, and has those of all files.
   */
  List<Segment> main(@Nullable ImageFormat format) {
    var segments = new ArrayList<Segment>();
    contents.forEach(
        (chunk, bytes) -> {
          if (bytes.length > 0 && (chunk.file() == null || format == null)) {
            Segment segment = Segment.of(chunk.address(), bytes).inBank(chunk.bank());
            segments.add(
                format != ImageFormat.BIN || segments.isEmpty()
                    ? segment
                    : segment.loadedAt(
                        segments.getLast().loadAddress() + segments.getLast().size()));
          }
        });
    return segments;
  }
}
