package dev.opwright.testsupport;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A line {@code # bytes: HEX => TEXT /LENGTH} of an {@code .eds} case.
 *
 * @param bytes with zeros after them, unless a leading {@code !} puts them at the end of memory
 */
public record EdsListing(byte[] bytes, String expected) {
  private static final Pattern LINE = Pattern.compile("# bytes: (!?)(\\w+) => (.* /\\d+)");

  public static List<EdsListing> in(Path file) throws IOException {
    return LINE.matcher(Files.readString(file))
        .results()
        .map(
            line -> {
              String hex = line.group(2) + "00".repeat(line.group(1).isEmpty() ? 16 : 0);
              return new EdsListing(HexFormat.of().parseHex(hex), line.group(3));
            })
        .toList();
  }
}
