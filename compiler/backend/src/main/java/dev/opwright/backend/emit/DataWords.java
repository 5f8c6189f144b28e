package dev.opwright.backend.emit;

import dev.opwright.backend.derive.Target;
import dev.opwright.il.Data;
import dev.opwright.il.Scalar;
import java.util.SortedMap;
import java.util.TreeMap;

/** Data as whole words, for memories that cannot be filled byte by byte. */
public final class DataWords {
  private DataWords() {}

  /** The words that are not zero, by their offsets in bytes. Each is a constant or an address. */
  public static SortedMap<Long, Data.Item> of(Data data, Target target) {
    var words = new TreeMap<Long, Data.Item>();
    int wordBytes = target.abi().bytes();
    boolean bigEndian = target.data().bigEndian();
    long offset = 0;
    for (Data.Item item : data.items()) {
      int size = item instanceof Data.Zeros ? 0 : (int) item.size();
      if (item instanceof Data.Address address) {
        words.put(offset + (bigEndian ? size - target.pointerBits() / 8 : 0), address);
        size = 0;
      }
      for (int at = 0; at < size; at++) {
        long value =
            item instanceof Data.Constant constant
                ? constant.bits() >>> 8 * (bigEndian ? size - 1 - at : at) & 0xFF
                : ((Data.Text) item).latin1().charAt(at);
        int lane = (int) ((offset + at) % wordBytes);
        long start = offset + at - lane;
        long known = words.get(start) instanceof Data.Constant constant ? constant.bits() : 0;
        if (value != 0) {
          long bits = known | value << 8 * (bigEndian ? wordBytes - 1 - lane : lane);
          words.put(start, new Data.Constant(Scalar.integer(wordBytes), bits));
        }
      }
      offset += item.size();
    }
    return words;
  }
}
