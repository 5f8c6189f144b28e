package dev.opwright.assembler.emit;

import dev.opwright.assembler.decide.Layout;
import dev.opwright.assembler.decide.LinkedObject;
import dev.opwright.assembler.decide.PlacedFragment;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Linked;
import dev.opwright.assembler.object.Location;
import dev.opwright.assembler.object.ObjectFile;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.object.Written;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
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
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Tells what each fragment writes into memory, for the files that hold it as it is at some line.
 */
final class Snapshots {
  private final Layout layout;
  private final Resolver resolver;

  /** The fragments of the code's memory in the order of the source, each with its run. */
  private final Map<PlacedFragment, Run> writes =
      new TreeMap<>(Comparator.comparingInt(it -> it.order));

  private final Set<PlacedFragment> untouched = new HashSet<>();

  Snapshots(Layout layout, Resolver resolver, List<Run> runs) {
    this.layout = layout;
    this.resolver = resolver;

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
        run.fragments.forEach(fragment -> writes.put(fragment, run));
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
    int before = object.fragments.get(save.fragment()).order;
    for (PlacedFragment fragment : writes.keySet()) {
      long first = Math.max(start, fragment.place);
      long end = Math.min(start + count, fragment.place + writtenCells(fragment));
      if (fragment.order < before && first < end) {
        System.arraycopy(
            bytes(fragment, fragment.cells()),
            (int) (first - fragment.place) * width,
            bytes,
            (int) (first - start) * width,
            (int) (end - first) * width);
      }
    }
    return Image.of(cells, List.of(Segment.of(start, bytes)));
  }

  private long writtenCells(PlacedFragment fragment) {
    boolean skips =
        fragment.tail() instanceof Tail.Align align && align.padding() instanceof Tail.Padding.Skip;
    return untouched.contains(fragment) ? 0 : fragment.cells() - (skips ? fragment.tailCells : 0);
  }

  private byte[] bytes(PlacedFragment fragment, long cells) {
    if (!(writes.get(fragment) instanceof Run run)) {
      return new byte[0];
    }
    int width = run.section.cellBytes();
    int from = (int) (fragment.place - run.place) * width;
    return Arrays.copyOfRange(run.bytes, from, from + (int) cells * width);
  }

  Linked view(LinkedObject object, Image image) {
    return new Linked() {
      @Override
      public long value(Text place, Expression expression) {
        return resolver.value(place, expression);
      }

      @Override
      public byte[] bytes(int index) {
        PlacedFragment fragment = object.fragments.get(index);
        return Snapshots.this.bytes(fragment, fragment.cells());
      }

      @Override
      public Written written(int index) {
        PlacedFragment fragment = object.fragments.get(index);
        return new Written(
            fragment.place, Snapshots.this.bytes(fragment, writtenCells(fragment)), new BitSet());
      }

      @Override
      public Location location(int index) {
        return object.fragments.get(index);
      }

      @Override
      public ObjectFile object() {
        return object.file;
      }

      @Override
      public Image image() {
        return image;
      }

      @Override
      public void report(Diagnostic finding) {
        layout.findings.add(finding);
      }
    };
  }
}
