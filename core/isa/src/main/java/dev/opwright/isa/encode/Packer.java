package dev.opwright.isa.encode;

import dev.opwright.isa.decode.Decoder;
import dev.opwright.isa.decode.Form;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Encodes the usual statement, one instruction of up to eight bytes, and makes no object for it.
 * What it gives is what the {@link Encoder} gives. It leaves all else to that: aliases with
 * numbers, long instructions, and the reasons why values do not fit. It is for one thread.
 */
public final class Packer {
  /** In the place of a length: the encoder must be asked. */
  public static final int UNSURE = 0;

  static final int MAX_SLOTS = 32;

  private static final int MISFIT = -1;
  private static final long[] NO_VALUES = {};

  private final Encoder encoder;
  private final long[] fields = new long[MAX_SLOTS];
  private final byte[] stored = new byte[Long.BYTES];
  private @Nullable Set<String> decoderOptions;
  private @Nullable Decoder decoder;
  private long bits;
  private boolean usedAddress;

  Packer(Encoder encoder) {
    this.encoder = encoder;
  }

  /** Whether the last result might be another at another address. */
  public boolean usedAddress() {
    return usedAddress;
  }

  /** Writes the first bytes of the last result. */
  public void copyTo(byte[] bytes, int position, int length) {
    copy(bits, bytes, position, length);
  }

  static void copy(long bits, byte[] bytes, int position, int length) {
    long rest = bits;
    for (int at = position; at < position + length; at++, rest >>>= 8) {
      bytes[at] = (byte) rest;
    }
  }

  static long bitsOf(byte[] bytes) {
    long bits = 0;
    for (int at = bytes.length - 1; at >= 0; at--) {
      bits = bits << 8 | bytes[at] & 0xFF;
    }
    return bits;
  }

  /** The length of what {@link Encoder#encode} gives, or {@link #UNSURE}. */
  public int pack(
      Candidates candidates, Set<String> optionsOff, long[] values, long address, int atLeast) {
    usedAddress = false;
    for (Candidate candidate : candidates.all) {
      Packing packing = encoder.packingOf(candidate);
      if (packing == Packing.NONE) {
        return atLeast == 0 && candidate.argumentCount() == 0
            ? packConstant(candidates, optionsOff)
            : UNSURE;
      } else if (packing.length >= atLeast) {
        long[] named = candidate.named;
        for (int slot = 0; slot < named.length; slot++) {
          fields[slot] = named[slot];
        }
        int length = pack(packing, values, address, optionsOff);
        if (length != MISFIT) {
          return length;
        }
      }
    }
    return UNSURE;
  }

  /** The same for the statement at hand, whose names need not be put into a match first. */
  public int pack(Shape shape, Tokens tokens, long[] values, long address) {
    usedAddress = false;
    if (shape.constantLength != UNSURE) {
      bits = shape.constantBits;
      return shape.constantLength;
    }
    int length = packReadings(shape, tokens, values, address);
    if (shape.isOneStatement()) {
      shape.constantBits = bits;
      shape.constantLength = length;
    }
    return length;
  }

  private int packReadings(Shape shape, Tokens tokens, long[] values, long address) {
    for (Shape.Reading reading : shape.readings) {
      Packing packing = encoder.packingOf(reading.model());
      if (packing == Packing.NONE) {
        return shape.argumentCount() == 0 && shape.apply(tokens) instanceof Match match
            ? packConstant(match.candidates(), shape.optionsOff)
            : UNSURE;
      } else if (reading.fill(fields, tokens)) {
        int length = pack(packing, values, address, shape.optionsOff);
        if (length != MISFIT) {
          return length;
        }
      }
    }
    return UNSURE;
  }

  private int pack(Packing packing, long[] values, long address, Set<String> optionsOff) {
    usedAddress |= packing.isRelative;
    if (!packing.fill(fields, values, address)) {
      return MISFIT;
    }
    bits = packing.bits(fields);
    return packing.shadowed == null || decodesAs(packing.shadowed, optionsOff)
        ? packing.length
        : UNSURE;
  }

  @SuppressWarnings("ReferenceEquality") // An equal set only costs a look-up.
  private boolean decodesAs(Form form, Set<String> optionsOff) {
    if (decoder == null || optionsOff != decoderOptions) {
      decoder = encoder.decoder(optionsOff);
      decoderOptions = optionsOff;
    }
    copyTo(stored, 0, form.length());
    return decoder.form(stored, 0, form.length()) == form;
  }

  private int packConstant(Candidates candidates, Set<String> optionsOff) {
    Encoding encoding = candidates.constant;
    if (encoding == null) {
      encoding = encoder.encodeAnywhere(new Match(candidates, List.of(), optionsOff), NO_VALUES);
      candidates.constant = encoding;
    }
    if (encoding instanceof Encoding.Bytes(byte[] bytes) && bytes.length <= Long.BYTES) {
      bits = bitsOf(bytes);
      return bytes.length;
    }
    return UNSURE;
  }
}
