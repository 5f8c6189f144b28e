package dev.opwright.images;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.diagnostics.Refusal;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Tells what a file is, so that text or an archive is never taken for machine code. */
final class FileKind {
  private static final int HEAD_BYTES = 4096;

  /** A file's first bytes, and what they make it. */
  private record Magic(String start, String what) {}

  private static final List<Magic> FOREIGN =
      List.of(
          new Magic("!<arch>\n", "an archive"),
          new Magic("!<thin>\n", "an archive"),
          new Magic("PK\3\4", "a zip archive"),
          new Magic("7z\u00BC\u00AF'\34", "a 7-Zip archive"),
          new Magic("\37\u008B\b", "compressed with gzip"),
          new Magic("\u00FD7zXZ\0", "compressed with xz"),
          new Magic("(\u00B5/\u00FD", "compressed with zstd"),
          new Magic("BZh91AY", "compressed with bzip2"),
          new Magic("MZ\u0090\0", "a Windows program"),
          new Magic("MZx\0", "a Windows program"),
          new Magic("\u00CE\u00FA\u00ED\u00FE", "a Mach-O file"),
          new Magic("\u00CF\u00FA\u00ED\u00FE", "a Mach-O file"),
          new Magic("\u00CA\u00FE\u00BA\u00BE", "a Java class or a Mach-O file"),
          new Magic("\0asm", "a WebAssembly module"),
          new Magic("BC\u00C0\u00DE", "LLVM bitcode"),
          new Magic("Uzna", "a cc65 object"),
          new Magic("UF2\nWQ]\u009E", "a UF2 file"),
          new Magic("ZXTape!\32", "a tape file"),
          new Magic("\u0089PNG", "a picture"),
          new Magic("%PDF-", "a PDF document"));

  private static final int TAR_MAGIC_AT = 257;

  /** After any byte-order mark, blank lines and comments, the start of a first record. */
  private static final Pattern RECORD =
      Pattern.compile(
          "(?:\u00EF\u00BB\u00BF)?(?:\\s++|[;#][^\r\n"
              + "]*+)*+(?:(:)\\p{XDigit}{10}|[Ss]\\d\\p{XDigit}{8})");

  private FileKind() {}

  /**
   * ELF, HEX, SREC or BIN: by the contents, and failing that by the ending.
   *
   * @throws Refusal if it is none of them
   */
  static ImageFormat of(Path file, byte[] bytes) {
    if (ElfReader.recognises(bytes)) {
      return ImageFormat.ELF;
    }
    String head = new String(bytes, 0, Math.min(bytes.length, HEAD_BYTES), ISO_8859_1);
    for (Magic magic : FOREIGN) {
      if (head.startsWith(magic.start)) {
        throw refusal(file, magic.what);
      }
    }
    if (head.startsWith("ustar", TAR_MAGIC_AT)) {
      throw refusal(file, "a tar archive");
    } else if (isUtf16(head)) {
      throw refusal(file, "UTF-16 text");
    }
    var record = RECORD.matcher(head);
    if (record.lookingAt()) {
      return record.group(1) != null ? ImageFormat.HEX : ImageFormat.SREC;
    }
    ImageFormat named = ImageFormat.ofFile(file).orElse(null);
    if (named == ImageFormat.ELF || named == ImageFormat.HEX || named == ImageFormat.SREC) {
      return named;
    } else if (named == ImageFormat.TAP) {
      throw refusal(file, "a tape file");
    }
    // A few instructions may all be printable, so a name such as .bin is believed for longer.
    boolean longEnough =
        named == ImageFormat.BIN
            ? head.lines().count() > 2 || (head.length() >= 16 && head.contains("\n"))
            : head.length() >= 4;
    if (longEnough && isText(bytes)) {
      throw refusal(file, "text");
    }
    return ImageFormat.BIN;
  }

  private static boolean isUtf16(String head) {
    return head.startsWith("\u00FF\u00FE") && head.matches("(?s)..([\t-~]\0){4}.*")
        || head.startsWith("\u00FE\u00FF") && head.matches("(?s)..(\0[\t-~]){4}.*");
  }

  /** No control characters but those of layout, and either UTF-8 or mostly ASCII. */
  private static boolean isText(byte[] bytes) {
    int high = 0;
    for (byte value : bytes) {
      if (value >= 0 && value < ' ' && "\t\n\f\r\32".indexOf(value) < 0) {
        return false;
      }
      high += value < 0 ? 1 : 0;
    }
    boolean wholeLines = bytes[bytes.length - 1] == '\n';
    return high <= bytes.length / (wholeLines ? 2 : 10)
        || new String(bytes, UTF_8).indexOf('\uFFFD') < 0;
  }

  private static Refusal refusal(Path file, String what) {
    return ImageCode.WRONG_KIND.refusal(
        file + " is " + what + ", not an ELF, Intel HEX, S-record or raw image",
        "--raw takes its bytes as machine code all the same");
  }
}
