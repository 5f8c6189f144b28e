package dev.opwright.cli;

import dev.opwright.images.Cells;
import dev.opwright.isa.model.Layout;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads an instruction that is typed in hex: as one word, as cells, or as stored bytes. */
final class HexInstruction {
  private final Layout layout;
  private final Cells cells;

  HexInstruction(Layout layout) {
    this.layout = layout;
    this.cells = new Cells(layout.code().cellBits(), layout.code().order());
  }

  /** The stored bytes; null if the text is none of the three. */
  byte @Nullable [] read(String text, boolean mayBeCells) {
    if (text.matches("0[xX]\\p{XDigit}+")) {
      return word(text.substring(2));
    }
    List<String> groups = List.of(text.replaceAll("0[xX]", "").split("[\\s,]+", -1));
    String digits = String.join("", groups);
    if (!digits.matches("\\p{XDigit}+")) {
      return null;
    }
    int cellDigits = Math.ceilDiv(cells.bits(), 4);
    if (mayBeCells && groups.stream().allMatch(group -> group.length() == cellDigits)) {
      return stored(groups.stream().map(group -> new BigInteger(group, 16)).toList());
    }
    return digits.length() % 2 == 0 ? HexFormat.of().parseHex(digits) : null;
  }

  private byte @Nullable [] word(String digits) {
    var word = new BigInteger(digits, 16);
    // Leading zeros count, but not the spare bits of the first digit.
    int bits = Math.max(word.bitLength(), 4 * digits.length() - 3);
    int count = Math.ceilDiv(bits, layout.unitBits()) * layout.unitBits() / cells.bits();
    BigInteger cellValues = BigInteger.ONE.shiftLeft(cells.bits());
    List<BigInteger> lowestFirst =
        IntStream.range(0, count)
            .mapToObj(index -> word.shiftRight(index * cells.bits()).mod(cellValues))
            .toList();
    return stored(layout.code().bigEndian() ? lowestFirst.reversed() : lowestFirst);
  }

  private byte @Nullable [] stored(List<BigInteger> values) {
    byte[] bytes = new byte[values.size() * cells.bytes()];
    for (int index = 0; index < values.size(); index++) {
      if (values.get(index).bitLength() > cells.bits()) {
        return null;
      }
      cells.put(bytes, index * cells.bytes(), values.get(index).longValue());
    }
    return bytes;
  }
}
