package dev.opwright.readers.vadl.typing;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.wide.Wide;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Bits of the state.
 *
 * @param part the same bits, if they are all of one piece of one store
 */
public record Location(int width, Reader reader, Writer writer, Store.@Nullable Part part) {
  /** Reads some of the bits. */
  interface Reader {
    Wide read(EffectTrace trace, int low, int width);
  }

  /** Writes some of the bits. */
  interface Writer {
    void write(EffectTrace trace, Span span, int low, Wide value);
  }

  static Location of(Store.Part part) {
    return new Location(
        part.width(),
        (trace, low, width) -> trace.read(part).slice(low, width),
        (trace, span, low, value) ->
            trace.write(span, part.slice(low, value.width()), value.expr()),
        part);
  }

  /** One that ignores what is written to it. */
  static Location fixed(Wide value) {
    return new Location(
        value.width(), (_, low, width) -> value.slice(low, width), (_, _, _, _) -> {}, null);
  }

  static Location either(Wide condition, Location then, Location otherwise) {
    if (condition.expr() instanceof Expr.Const known) {
      return known.value() != 0 ? then : otherwise;
    }
    return new Location(
        then.width,
        (trace, low, width) ->
            condition.select(
                then.reader.read(trace, low, width), otherwise.reader.read(trace, low, width)),
        (trace, span, low, value) ->
            trace.branch(
                span,
                condition,
                () -> then.writer.write(trace, span, low, value),
                () -> otherwise.writer.write(trace, span, low, value)),
        null);
  }

  /** Several as one, the first highest. */
  static Location join(List<Location> parts) {
    if (parts.size() == 1) {
      return parts.getFirst();
    }
    Location high = join(parts.subList(0, parts.size() / 2));
    Location rest = join(parts.subList(parts.size() / 2, parts.size()));
    int seam = rest.width;
    return new Location(
        high.width + seam,
        (trace, low, width) ->
            low >= seam
                ? high.reader.read(trace, low - seam, width)
                : low + width <= seam
                    ? rest.reader.read(trace, low, width)
                    : high.reader
                        .read(trace, 0, low + width - seam)
                        .above(rest.reader.read(trace, low, seam - low)),
        (trace, span, low, value) -> {
          int below = Math.clamp((long) seam - low, 0, value.width());
          if (below > 0) {
            rest.writer.write(trace, span, low, value.slice(0, below));
          }
          if (below < value.width()) {
            high.writer.write(
                trace, span, low + below - seam, value.slice(below, value.width() - below));
          }
        },
        null);
  }

  Location slice(int from, int bits) {
    return new Location(
        bits,
        (trace, low, size) -> reader.read(trace, from + low, size),
        (trace, span, low, value) -> writer.write(trace, span, from + low, value),
        part == null ? null : part.slice(from, bits));
  }

  /** The same bits, but a write to them is extended to fill {@code source}. */
  Location overwriting(Location source, boolean signed) {
    return new Location(
        width,
        reader,
        (trace, span, low, value) -> {
          int top = low + value.width();
          Wide all = low > 0 ? value.above(reader.read(trace, 0, low)) : value;
          all = top < width ? reader.read(trace, top, width - top).above(all) : all;
          source.writer.write(trace, span, 0, all.resize(source.width, signed));
        },
        null);
  }

  /** The piece of some size that an index chooses, counted from the lowest. */
  Location piece(Wide index, int bits) {
    if (index.value(false) instanceof BigInteger known) {
      return slice(known.intValue() * bits, bits);
    }
    Location chosen =
        pieces(
            index,
            bits,
            0,
            index.width() < 31 ? Math.min(width / bits, 1 << index.width()) : width / bits);
    if (width > 64) {
      return chosen;
    }
    Wide offset = index.resize(16, false).multiply(index.resize(16, false).like(bits));
    return new Location(
        bits,
        (trace, low, size) ->
            read(trace).shift(BinaryOp.SHIFT_RIGHT_UNSIGNED, offset).slice(low, size),
        chosen.writer,
        null);
  }

  private Location pieces(Wide index, int bits, int first, int end) {
    int middle = (first + end) / 2;
    return end - first == 1
        ? slice(first * bits, bits)
        : either(
            index.less(index.like(middle), false),
            pieces(index, bits, first, middle),
            pieces(index, bits, middle, end));
  }

  Wide read(EffectTrace trace) {
    return reader.read(trace, 0, width);
  }
}
