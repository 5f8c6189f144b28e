package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Linked;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.images.ImageFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** One run through the lines that write files: the memories and the files as they are at a line. */
final class Session {
  /** A file that is being written. */
  static final class File {
    private byte[] bytes;
    int size;
    int position;

    File(byte[] start) {
      bytes = start;
      size = start.length;
      position = size;
    }

    /** Its bytes, to be changed in place. */
    ByteBuffer contents() {
      return ByteBuffer.wrap(bytes, 0, size).order(ByteOrder.LITTLE_ENDIAN);
    }

    void write(byte[] more) {
      if (position + more.length > bytes.length) {
        bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, position + more.length));
      }
      System.arraycopy(more, 0, bytes, position, more.length);
      position += more.length;
      size = more.length == 0 ? size : Math.max(size, position);
    }
  }

  /** What takes the bytes of the lines until it is closed. */
  interface Sink {
    void take(long address, byte[] bytes);

    void close();
  }

  final Linked linked;
  Statement statement;
  Devices.Mapping mapping;

  /** The open ones, by their kinds. */
  private final Map<Class<?>, Sink> sinks = new LinkedHashMap<>();

  private final Memories memories;
  private final Map<String, File> files = new LinkedHashMap<>();
  private int next;

  Session(Linked linked, Devices devices, Statement first) {
    this.linked = linked;
    memories = new Memories(devices, linked::written);
    statement = first;
    mapping = devices.current();
  }

  void advanceTo(int fragment, Statement line, Devices.Mapping there) {
    statement = line;
    mapping = there;
    memories.advanceTo(fragment);
    feed(fragment);
  }

  private void feed(int fragment) {
    for (; next < fragment; next++) {
      for (Sink sink : sinks.values()) {
        sink.take(linked.location(next).place, linked.bytes(next));
      }
    }
  }

  /** Opens a sink, and closes the earlier one of its kind. */
  void open(Sink sink) {
    close(sink.getClass());
    sinks.put(sink.getClass(), sink);
  }

  <S extends Sink> @Nullable S sink(Class<S> kind) {
    return kind.cast(sinks.get(kind));
  }

  void close(Class<?> kind) {
    if (sinks.remove(kind) instanceof Sink open) {
      open.close();
    }
  }

  byte[] read(int address, int length) {
    return memories.read(mapping, address, length);
  }

  /** All the device's pages in a row. */
  byte[] memory() {
    return memories.of(mapping.device());
  }

  /** So many bytes from an offset into a page, which may run on through the next pages. */
  byte[] readPages(int page, int offset, int length) {
    long from = (long) page * mapping.device().model.slotSize() + offset;
    if (from < 0 || from + length > memory().length) {
      throw mistake("this range is not within the device's memory");
    }
    return Arrays.copyOfRange(memory(), (int) from, (int) from + length);
  }

  /** The address that an argument or else {@code END} gives. */
  OptionalInt start(Arguments arguments, int index) {
    return arguments.has(index)
        ? OptionalInt.of(arguments.address(index, this))
        : linked.image().entry().stream().mapToInt(it -> (int) it & 0xFFFF).findFirst();
  }

  File create(String name, byte[] bytes) {
    var file = new File(bytes);
    files.put(name, file);
    return file;
  }

  /** A file at its end, with what this build or else the disk has in it. */
  File reopen(String name) {
    if (files.get(name) instanceof File known) {
      known.position = known.size;
      return known;
    }
    // The file is an output, so it must not count as one of the job's inputs.
    Path path = Path.of(name);
    try {
      if (Files.isRegularFile(path) && Files.size(path) > ImageFiles.MAX_BYTES) {
        throw mistake(name + " is too large to add to");
      }
      return create(name, Files.isRegularFile(path) ? Files.readAllBytes(path) : new byte[0]);
    } catch (IOException _) {
      throw statement
          .body()
          .mistake(FileCode.FILE_ACCESS, "cannot read " + name + ", which this line adds to");
    }
  }

  Refusal mistake(String message) {
    return statement.body().mistake(AsmCode.OUT_OF_RANGE, message);
  }

  Map<String, byte[]> finish() {
    feed(linked.object().fragments().size());
    List.copyOf(sinks.keySet()).forEach(this::close);
    var result = new LinkedHashMap<String, byte[]>();
    files.forEach((name, file) -> result.put(name, Arrays.copyOf(file.bytes, file.size)));
    return result;
  }
}
