package dev.opwright.c.lower;

import dev.opwright.c.tree.Initializer;
import dev.opwright.c.tree.Term;
import dev.opwright.il.Data;
import dev.opwright.il.Scalar;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The bytes of a static object. Memory is taken only for the pages that are not all zeros. */
final class StaticData {
  private static final int PAGE = 1024;

  /** A shorter run of zeros stays among the bytes around it. */
  private static final int LEAST_ZEROS = 16;

  private final long size;
  private final boolean bigEndian;
  private final TreeMap<Long, byte[]> pages = new TreeMap<>();
  private final TreeMap<Long, Data.Address> addresses = new TreeMap<>();
  private final List<Data.Item> items = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();
  private long zeros;

  /** The page that was used last. */
  private byte @Nullable [] page;

  private long pageNumber = -1;

  private StaticData(long size, ByteOrder order) {
    this.size = size;
    this.bigEndian = order == ByteOrder.BIG_ENDIAN;
  }

  /** Takes parts whose values are constant. */
  static List<Data.Item> items(Initializer contents, Lowering unit) {
    var data = new StaticData(contents.size(), unit.model.order());
    for (Initializer.Part part : contents.parts()) {
      if (contents.overlaps()) {
        data.addresses
            .subMap(part.offset(), part.offset() + (part.bits() == null ? part.size() : 1))
            .clear();
      }
      data.write(part, unit);
    }
    return data.finish();
  }

  private void write(Initializer.Part part, Lowering unit) {
    long offset = part.offset();
    Term value = part.value();
    if (value instanceof Term.Whole whole) {
      if (part.bits() == null) {
        putNumber(offset, (int) part.size(), whole.value());
      } else {
        putBits(offset * 8 + part.bits().skip(), part.bits().width(), whole.value());
      }
    } else if (value instanceof Term.Fraction fraction) {
      BigInteger bits = fraction.value().encode(fraction.type().bits());
      for (int i = 0; i < part.size(); i++) {
        put(offset + (bigEndian ? part.size() - 1 - i : i), bits.shiftRight(8 * i).intValue());
      }
    } else if (value instanceof Term.Text string) {
      int width = (int) string.type().target().size();
      for (int i = 0; i < part.size() / width; i++) {
        putNumber(
            offset + (long) i * width, width, i < string.units().length ? string.units()[i] : 0);
      }
    } else if (value instanceof Term.Address address) {
      addresses.put(
          offset,
          new Data.Address(
              Scalar.integer((int) part.size()), unit.nameOf(address.base()), address.offset()));
    } else {
      clear(offset, offset + part.size());
    }
  }

  private void clear(long from, long to) {
    pages
        .subMap(from / PAGE, true, to / PAGE, true)
        .forEach(
            (number, bytes) ->
                Arrays.fill(
                    bytes,
                    Math.clamp(from - number * PAGE, 0, bytes.length),
                    Math.clamp(to - number * PAGE, 0, bytes.length),
                    (byte) 0));
  }

  private void putNumber(long offset, int bytes, long value) {
    for (int i = 0; i < bytes; i++) {
      put(offset + (bigEndian ? bytes - 1 - i : i), (int) (value >> (8 * i)));
    }
  }

  private void putBits(long first, int width, long value) {
    for (int i = 0; i < width; i++) {
      long position = first + (bigEndian ? width - 1 - i : i);
      int mask = bigEndian ? 0x80 >> (position % 8) : 1 << (position % 8);
      int old = pageOf(position / 8)[(int) (position / 8 % PAGE)];
      put(position / 8, (value >> i & 1) == 0 ? old & ~mask : old | mask);
    }
  }

  private void put(long offset, int value) {
    pageOf(offset)[(int) (offset % PAGE)] = (byte) value;
  }

  private byte[] pageOf(long offset) {
    if (page == null || pageNumber != offset / PAGE) {
      pageNumber = offset / PAGE;
      page = pages.get(pageNumber);
      if (page == null) {
        page = new byte[(int) Math.min(PAGE, size - pageNumber * PAGE)];
        pages.put(pageNumber, page);
      }
    }
    return page;
  }

  private List<Data.Item> finish() {
    long done = 0;
    for (Map.Entry<Long, Data.Address> address : addresses.entrySet()) {
      addBytes(done, address.getKey());
      items.add(address.getValue());
      done = address.getKey() + address.getValue().size();
    }
    addBytes(done, size);
    return items;
  }

  private void addBytes(long from, long to) {
    long done = from;
    for (Map.Entry<Long, byte[]> entry :
        pages.subMap(from / PAGE, true, Math.max(from, to) / PAGE, true).entrySet()) {
      long base = entry.getKey() * PAGE;
      byte[] bytes = entry.getValue();
      for (long at = Math.max(from, base); at < Math.min(to, base + bytes.length); at++) {
        if (bytes[(int) (at - base)] != 0) {
          zeros = at - done;
          flush(false);
          text.append((char) (bytes[(int) (at - base)] & 0xff));
          done = at + 1;
        }
      }
    }
    zeros = Math.max(0, to - done);
    flush(true);
  }

  /** Writes the zeros that are waiting and, at the end or before many of them, the text. */
  private void flush(boolean atEnd) {
    boolean apart = zeros >= LEAST_ZEROS || atEnd && text.isEmpty();
    if (!apart) {
      text.repeat('\0', (int) zeros);
    }
    if ((apart || atEnd) && !text.isEmpty()) {
      items.add(new Data.Text(text.toString()));
      text.setLength(0);
    }
    if (apart && zeros > 0) {
      items.add(new Data.Zeros(zeros));
    }
  }
}
