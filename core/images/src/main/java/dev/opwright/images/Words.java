package dev.opwright.images;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigInteger;
import java.nio.ByteOrder;

/** An image as the words of a hardware memory, and the text files that initialise one. */
final class Words {
  private static final int MAX_BYTES = 4 << 20;
  private static final int MAX_WORD_BITS = 1024;

  private final Cells cells;
  private final WriteOptions options;
  private final byte[] bytes;
  private final int wordCells;
  private final int width;
  private final int depth;

  Words(Image image, WriteOptions options) {
    this.options = options;
    cells = image.cells();
    int wordBits = options.wordBits().orElse(cells.bits());
    if (wordBits < 1 || wordBits > MAX_WORD_BITS || wordBits % cells.bits() != 0) {
      throw ImageCode.BAD_LAYOUT.refusal(
          "a word cannot have " + wordBits + " bits",
          "give a multiple of the cell's " + cells.bits() + " bits, up to " + MAX_WORD_BITS);
    }
    int lane = options.lane().orElse(0);
    if (lane < 0 || lane > (wordBits - 1) / 8) {
      throw ImageCode.BAD_LAYOUT.refusal(
          "a word of " + wordBits + " bits has no byte lane " + lane,
          "its lanes are 0 to " + (wordBits - 1) / 8);
    }
    width = options.lane().isPresent() ? Math.min(8, wordBits - 8 * lane) : wordBits;
    wordCells = wordBits / cells.bits();
    bytes = Flat.of(image, options, wordCells, MAX_BYTES).bytes();
    int wordBytes = wordCells * cells.bytes();
    // The tools that read these files refuse a memory without words.
    int used = Math.max(1, bytes.length / wordBytes);
    depth = options.depth().orElse(used);
    if (depth < used || depth > MAX_BYTES / wordBytes) {
      throw ImageCode.DOES_NOT_FIT.refusal(
          "the memory cannot have a depth of " + depth + " words",
          "the image takes " + used + ", and the limit is " + MAX_BYTES / wordBytes);
    }
  }

  byte[] readmem(int radix) {
    var text = new StringBuilder();
    for (int word = 0; word < depth; word++) {
      text.append(digits(word, radix)).append('\n');
    }
    return text.toString().getBytes(US_ASCII);
  }

  byte[] mif() {
    var text = new StringBuilder("WIDTH=" + width + ";\nDEPTH=" + depth + ";\n");
    text.append("ADDRESS_RADIX=HEX;\nDATA_RADIX=HEX;\nCONTENT BEGIN\n");
    for (int word = 0; word < depth; word++) {
      text.append(Integer.toHexString(word)).append(" : ").append(digits(word, 16)).append(";\n");
    }
    return text.append("END;\n").toString().getBytes(US_ASCII);
  }

  byte[] coe() {
    var text =
        new StringBuilder("memory_initialization_radix=16;\nmemory_initialization_vector=\n");
    for (int word = 0; word < depth; word++) {
      text.append(digits(word, 16)).append(word == depth - 1 ? ";\n" : ",\n");
    }
    return text.toString().getBytes(US_ASCII);
  }

  byte[] logisim() {
    var text = new StringBuilder("v2.0 raw\n");
    for (int word = 0; word < depth; word++) {
      text.append(digits(word, 16)).append(word % 8 == 7 || word == depth - 1 ? '\n' : ' ');
    }
    return text.toString().getBytes(US_ASCII);
  }

  private String digits(int word, int radix) {
    BigInteger value = BigInteger.ZERO;
    for (int i = 0; i < wordCells; i++) {
      int index = cells.order() == ByteOrder.BIG_ENDIAN ? i : wordCells - 1 - i;
      int offset = (word * wordCells + index) * cells.bytes();
      long cell = offset < bytes.length ? cells.get(bytes, offset) : options.fill();
      value = value.shiftLeft(cells.bits()).or(lowBits(BigInteger.valueOf(cell), cells.bits()));
    }
    String digits = lowBits(value.shiftRight(8 * options.lane().orElse(0)), width).toString(radix);
    return "0".repeat(Math.ceilDiv(width, radix == 2 ? 1 : 4) - digits.length()) + digits;
  }

  private static BigInteger lowBits(BigInteger value, int bits) {
    return value.and(BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE));
  }
}
