package dev.opwright.il;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Static memory: items packed one after another, with no padding. */
public record Data(String name, Linkage linkage, int alignment, List<Item> items)
    implements Definition {
  /** The alignment where the text gives none. */
  public static final int DEFAULT_ALIGNMENT = 8;

  /** A part of the first contents. */
  public sealed interface Item {
    long size();
  }

  /** An integer, or the bits of a float. */
  public record Constant(Scalar scalar, long bits) implements Item {
    @Override
    public long size() {
      return scalar.size();
    }
  }

  /** The address of a symbol, plus an offset. */
  public record Address(Scalar scalar, String symbol, long offset) implements Item {
    @Override
    public long size() {
      return scalar.size();
    }
  }

  /** Bytes, one in each character. No terminator is added. */
  public record Text(String latin1) implements Item {
    public static Text of(byte[] bytes) {
      return new Text(new String(bytes, ISO_8859_1));
    }

    public byte[] bytes() {
      return latin1.getBytes(ISO_8859_1);
    }

    @Override
    public long size() {
      return latin1.length();
    }
  }

  /** A run of zero bytes. */
  public record Zeros(long size) implements Item {}

  public Data {
    items = List.copyOf(items);
  }

  public boolean isZeros() {
    return items.stream()
        .allMatch(it -> it instanceof Zeros || it instanceof Constant(_, long bits) && bits == 0);
  }

  public long size() {
    long size = 0;
    for (Item item : items) {
      size += item.size();
    }
    return size;
  }

  @Override
  public void forEachReference(Consumer<String> visitor) {
    for (Item item : items) {
      if (item instanceof Address address) {
        visitor.accept(address.symbol());
      }
    }
  }

  @Override
  public Data rename(UnaryOperator<String> symbols) {
    var renamed = new ArrayList<Item>(items.size());
    for (Item item : items) {
      renamed.add(
          item instanceof Address(Scalar scalar, String symbol, long offset)
              ? new Address(scalar, symbols.apply(symbol), offset)
              : item);
    }
    return new Data(symbols.apply(name), linkage, alignment, renamed);
  }

  @Override
  public Data withLinkage(Linkage other) {
    return new Data(name, other, alignment, items);
  }
}
