package dev.opwright.assembler.emit;

import dev.opwright.assembler.decide.Layout;
import dev.opwright.assembler.decide.LinkedObject;
import dev.opwright.assembler.decide.PlacedFragment;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.images.Cells;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFiles;
import dev.opwright.images.Segment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes the files that hold a range of memory as it is at some line. */
final class Snapshots {
  private final Layout layout;
  private final Resolver resolver;

  /** The fragments of the code's memory in the order of the source, each with its run. */
  private final Map<PlacedFragment, Run> writes =
      new TreeMap<>(Comparator.comparingInt(it -> it.order));

  Snapshots(Layout layout, Resolver resolver, List<Run> runs) {
    this.layout = layout;
    this.resolver = resolver;
    var untouched = new HashSet<PlacedFragment>();
    for (LinkedObject object : layout.objects) {
      for (Request request : object.file.requests()) {
        if (request instanceof Request.Untouched(_, int fragment)) {
          untouched.add(object.fragments.get(fragment));
        }
      }
    }
    for (Run run : runs) {
      if (run.bytes.length > 0
          && !run.section.isTest()
          && run.section.area().memory().equals(layout.description.code())) {
        run.fragments.stream()
            .filter(it -> !untouched.contains(it))
            .forEach(fragment -> writes.put(fragment, run));
      }
    }
  }

  /** Null after a finding. */
  @Nullable Image take(Request.Save save, LinkedObject object) {
    Cells cells = layout.regions.areas().getFirst().cells();
    int width = cells.bytes();
    long start = resolver.value(save.place(), save.start());
    long room = layout.lastAddress() + 1 - start;
    long count = save.length() == null ? room : resolver.value(save.place(), save.length());
    if (start < 0 || count < 0 || count > Math.min(room, ImageFiles.MAX_BYTES / width)) {
      layout.findings.add(
          save.place().finding(AsmCode.OUT_OF_RANGE, "this range is not within the memory"));
      return null;
    }
    byte[] bytes = new byte[(int) count * width];
    var unknown = new BitSet();
    String help = null;
    for (Request.Preset preset : save.ram().presets()) {
      int from = Math.clamp(preset.from() - start, 0, (int) count);
      int to = Math.clamp(preset.to() - start, from, (int) count);
      Arrays.fill(bytes, from * width, to * width, preset.value());
      if (preset.refusal() != null) {
        unknown.set(from, to);
        help = preset.refusal();
      }
    }
    var elsewhere = new HashSet<PlacedFragment>();
    for (int index = 0; index < save.fragment(); index++) {
      if (!save.ram().fragments().test(index)) {
        elsewhere.add(object.fragments.get(index));
      }
    }
    int before = object.fragments.get(save.fragment()).order;
    writes.forEach(
        (fragment, run) -> {
          boolean skips =
              fragment.tail() instanceof Tail.Align align
                  && align.padding() instanceof Tail.Padding.Skip;
          long first = Math.max(start, fragment.place);
          long end =
              Math.min(
                  start + count,
                  fragment.place + fragment.cells() - (skips ? fragment.tailCells : 0));
          if (fragment.order < before && first < end && !elsewhere.contains(fragment)) {
            unknown.clear((int) (first - start), (int) (end - start));
            System.arraycopy(
                run.bytes,
                (int) (first - run.place) * width,
                bytes,
                (int) (first - start) * width,
                (int) (end - first) * width);
          }
        });
    if (!unknown.isEmpty()) {
      String message =
          "this saves the device's own data at %#x, which is not supported"
              .formatted(start + unknown.nextSetBit(0));
      layout.findings.add(save.place().finding(AsmCode.UNSUPPORTED, message).withHelp(help));
      return null;
    }
    return Image.of(cells, List.of(Segment.of(start, bytes)));
  }
}
