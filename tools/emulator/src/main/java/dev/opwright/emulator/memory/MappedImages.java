package dev.opwright.emulator.memory;

import dev.opwright.images.Cells;
import dev.opwright.images.Image;
import dev.opwright.images.Segment;
import dev.opwright.isa.model.AddressMap;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Sorts the segments of an image into a processor's memories, by its address map. */
public final class MappedImages {
  private MappedImages() {}

  /** Each memory's part, at its own addresses. The code's always has an entry, with the symbols. */
  public static Map<Memory, Image> split(Image image, Description description) {
    var map = AddressMap.of(description);
    Image plain = image.withFunctionBits(map.functionBits(), false);
    if (map.bases().isEmpty()) {
      return Map.of(map.code(), plain);
    }
    var segments = new LinkedHashMap<Memory, List<Segment>>();
    segments.put(map.code(), new ArrayList<>());
    for (Segment segment : image.segments()) {
      AddressMap.Base base = map.at(segment.loadAddress() * map.code().cellBytes());
      long address =
          (segment.loadAddress() * map.code().cellBytes() - base.address())
              / base.memory().cellBytes();
      segments
          .computeIfAbsent(base.memory(), _ -> new ArrayList<>())
          .add(base.address() == 0 ? segment : segment.runningAt(address).loadedAt(address));
    }
    var images = new LinkedHashMap<Memory, Image>();
    segments.forEach(
        (memory, own) ->
            images.put(
                memory,
                memory.equals(map.code())
                    ? plain.withSegments(own)
                    : Image.of(new Cells(memory.cellBits(), memory.order()), own)));
    return images;
  }
}
