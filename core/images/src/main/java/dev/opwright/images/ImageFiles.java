package dev.opwright.images;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.inputs.Inputs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Reads images. Every method throws a {@link Refusal} for a file that it cannot use. */
public final class ImageFiles {
  /** The largest binary file that is read or written. */
  public static final int MAX_BYTES = 128 << 20;

  private ImageFiles() {}

  /**
   * Reads Intel HEX or S-records, known by the file's ending; ELF, known by its first bytes; or
   * else raw bytes, which are placed at {@code origin}.
   */
  public static Image read(Path file, Cells cells, long origin) {
    String name = file.toString();
    String ending = name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    return switch (ending) {
      case "hex", "ihex", "ihx" -> intelHex(Source.read(file), cells);
      case "srec", "s19", "s28", "s37", "mot" -> srecords(Source.read(file), cells);
      default -> {
        byte[] bytes = readBytes(file);
        yield ending.equals("elf") || ElfReader.recognises(bytes)
            ? new ElfReader(name, bytes, cells).read()
            : raw(name, bytes, cells, origin);
      }
    };
  }

  /** The bytes as one segment. */
  public static Image raw(String name, byte[] bytes, Cells cells, long origin) {
    if (bytes.length % cells.bytes() != 0) {
      throw ImageCode.DOES_NOT_FIT.refusal(
          "%s has %s bytes, which is no whole number of %s-bit cells"
              .formatted(name, bytes.length, cells.bits()),
          "each cell takes " + cells.bytes() + " bytes");
    }
    return Image.of(cells, List.of(Segment.of(origin, bytes)));
  }

  public static Image intelHex(Source source, Cells cells) {
    return IntelHex.read(source, cells);
  }

  public static Image srecords(Source source, Cells cells) {
    return Srecords.read(source, cells);
  }

  /** The image takes its cells' width from {@code cells}, and its byte order from the file. */
  public static Image elf(String name, byte[] bytes, Cells cells) {
    return new ElfReader(name, bytes.clone(), cells).read();
  }

  /** A whole binary file, of at most {@link #MAX_BYTES}. */
  public static byte[] readBytes(Path file) {
    try (InputStream in = Inputs.open(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES);
      if (in.read() >= 0) {
        throw new Refusal(
            Diagnostic.ofBuild(
                FileCode.TOO_LARGE, file + " is over " + (MAX_BYTES >> 20) + " MiB"));
      }
      return bytes;
    } catch (IOException e) {
      throw Refusal.cannot("read", file, e);
    }
  }
}
