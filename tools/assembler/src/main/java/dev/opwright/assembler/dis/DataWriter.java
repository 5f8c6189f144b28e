package dev.opwright.assembler.dis;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.opwright.images.Cells;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import java.util.StringJoiner;

/** Writes data: as text, filling, pointers, or else numbers. */
final class DataWriter {
  private static final int CELLS_A_LINE = 8;
  private static final int CHARACTERS_A_LINE = 64;
  private static final int MIN_FILLING = 16;
  private static final int MIN_TEXT = 4;

  private final Cells cells;
  private final SourceStyle style;
  private final Labels labels;
  private final SourceText out;

  DataWriter(Cells cells, SourceStyle style, Labels labels, SourceText out) {
    this.cells = cells;
    this.style = style;
    this.labels = labels;
    this.out = out;
  }

  void pointer(Block block, int at, Block.Pointer pointer) {
    String directive = cells.bits() == Byte.SIZE ? style.words(pointer.size()) : ".cell";
    Labels.Term target = labels.term(pointer.target(), block);
    if (directive == null || target == null) {
      numbers(block.bytes, at, pointer.size(), "");
    } else if (pointer.base().isEmpty()) {
      out.statement(directive + " " + target.text());
    } else {
      Labels.Term base = Objects.requireNonNull(labels.term(pointer.base().getAsLong(), block));
      out.statement(directive + " " + target.text() + " - " + base.text());
    }
  }

  /** Bytes with no label and no pointer among them. */
  void write(Block block, int from, int to) {
    for (int at = from; at < to; ) {
      int end = at;
      while (end < to
          && end - at < CELLS_A_LINE * cells.bytes()
          && filling(block, end, Math.min(to, end + MIN_FILLING)) == 0
          && !startsText(block, end, to, end == from)) {
        end += cells.bytes();
      }
      if (end > at) {
        numbers(block.bytes, at, end - at, "");
        at = end;
      } else if (filling(block, at, to) > 0) {
        int count = filling(block, at, to);
        out.statement(style.fill() + " " + count + ", " + style.number(block.bytes[at] & 0xFF, 2));
        at += count;
      } else {
        at = text(block, at, Math.min(to, block.endOfText(at)));
      }
    }
  }

  private int filling(Block block, int at, int to) {
    int count = cells.bits() == Byte.SIZE ? block.repeats(at, to) : 0;
    return count >= MIN_FILLING && style.fill() != null ? count : 0;
  }

  /** Any printable bytes are text at a label. Elsewhere they must read as words, or end in 0. */
  private boolean startsText(Block block, int at, int to, boolean isFirst) {
    int end = at;
    while (end < to && end - at < CHARACTERS_A_LINE && Block.isText(block.bytes[end])) {
      end++;
    }
    boolean closed = end < to && block.bytes[end] == 0;
    return cells.bits() == Byte.SIZE
        && style.hasText
        && (end - at >= MIN_TEXT
            ? isFirst || closed || block.startsProse(at)
            : isFirst && closed && end - at > 1 && end + 1 == to);
  }

  private int text(Block block, int from, int to) {
    for (int at = from; at < to; ) {
      int end = at + 1;
      while (end < to && end - at < CHARACTERS_A_LINE && block.bytes[end - 1] != '\n') {
        end++;
      }
      end += end == to - 1 && block.bytes[end] == 0 ? 1 : 0;
      String chars = new String(block.bytes, at, end - at, US_ASCII);
      out.statement(style.reader == SourceStyle.Reader.GNU ? escaped(chars) : listed(chars));
      at = end;
    }
    return to;
  }

  private static String escaped(String chars) {
    return (chars.endsWith("\0") ? ".asciz \"" : ".ascii \"")
        + chars
            .replace("\0", "")
            .replace("\\", "\\\\")
            .replace("\"", "\\\"")
            .replace("\n", "\\n")
            .replace("\r", "\\r")
            .replace("\t", "\\t")
        + "\"";
  }

  /** Dialects differ on escapes, so what would need one is a number. */
  private String listed(String chars) {
    var items = new StringJoiner(", ", style.bytes() + " ", "");
    for (String part : chars.splitWithDelimiters("[\\p{Cntrl}\"\\\\]", 0)) {
      if (part.matches("[\\p{Cntrl}\"\\\\]")) {
        items.add(style.number(part.charAt(0), 2));
      } else if (!part.isEmpty()) {
        items.add('"' + part + '"');
      }
    }
    return items.toString();
  }

  void numbers(byte[] bytes, int from, int length, String comment) {
    var items = new StringJoiner(", ", cells.bits() == 8 ? style.bytes() + " " : ".cell ", "");
    byte[] stored = new byte[length];
    for (int at = 0; at < length; at += cells.bytes()) {
      long value = cells.get(bytes, from + at);
      items.add(style.number(value, Math.ceilDiv(cells.bits(), 4)));
      cells.put(stored, at, value);
    }
    // Bits that a file has beyond the width of its cells can only be written as stored bytes.
    boolean exact = Arrays.equals(stored, 0, length, bytes, from, from + length);
    out.statement(
        exact
            ? items.toString()
            : ".hex \"" + HexFormat.of().formatHex(bytes, from, from + length) + "\"",
        comment);
  }
}
