package dev.opwright.images;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import java.util.Optional;

/** Reads images. Every method throws a {@link Refusal} for a file that it cannot use. */
public final class ImageFiles {
  /** The largest binary file that is read or written. */
  public static final int MAX_BYTES = 128 << 20;

  private ImageFiles() {}

  /**
   * Reads ELF, Intel HEX, S-records, or else raw bytes, which are placed at {@code origin}. Refuses
   * text, archives and the like; {@link #raw} takes any bytes.
   */
  public static Image read(Path file, Cells cells, long origin) {
    byte[] bytes = readBytes(file);
    return structured(file, bytes, cells)
        .orElseGet(() -> raw(file.toString(), bytes, cells, origin));
  }

  /** As {@link #read}, for a file that has addresses of its own. Empty if it is raw. */
  public static Optional<Image> structured(Path file, byte[] bytes, Cells cells) {
    String name = file.toString();
    return switch (FileKind.of(file, bytes)) {
      case ELF -> Optional.of(new ElfReader(name, bytes, cells).read());
      case HEX -> Optional.of(intelHex(Source.of(name, new String(bytes, UTF_8)), cells));
      case SREC -> Optional.of(srecords(Source.of(name, new String(bytes, UTF_8)), cells));
      default -> Optional.empty();
    };
  }

  /** What follows the last dot of a file's name, in lower case; empty if there is none. */
  public static String ending(Path file) {
    String name = String.valueOf(file.getFileName());
    int dot = name.lastIndexOf('.');
    return dot < 0 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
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
