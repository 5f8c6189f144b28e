package dev.opwright.assembler.decide;

import dev.opwright.assembler.object.Fixup;
import dev.opwright.assembler.object.Instruction;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.images.Cells;
import dev.opwright.isa.encode.Encoding;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.LongFunction;

/**
 * Finds the 16-bit words that hold relocatable addresses, by assembling at a second address too.
 */
final class Relocations {
  /** Bytes that depend on names. */
  private record Item(Text place, long address, LongFunction<byte[]> bytesWhenMoved) {}

  private final Layout layout;
  private final boolean byPages;
  private final List<Item> items = new ArrayList<>();

  private Relocations(Layout layout) {
    this.layout = layout;
    this.byPages = !layout.requests(Request.PageRelocation.class).isEmpty();
  }

  /** The addresses of those words, or of their upper bytes. Other changes add a warning. */
  static List<Long> find(Layout layout, List<Diagnostic> warnings) {
    return new Relocations(layout).compare(warnings);
  }

  private List<Long> compare(List<Diagnostic> warnings) {
    collect();
    int distance = byPages ? 0x200 : 0x201;
    List<byte[]> here = items.stream().map(item -> item.bytesWhenMoved.apply(0)).toList();
    layout.evaluator.relocate(distance);
    var found = new ArrayList<Long>();
    for (int index = 0; index < items.size(); index++) {
      Item item = items.get(index);
      byte[] before = here.get(index);
      byte[] after = item.bytesWhenMoved.apply(distance);
      int at = Arrays.mismatch(before, after);
      int last = byPages ? at : at + 1;
      if (at >= 0
          && last < Math.min(before.length, after.length)
          && change(before, after, at) == distance) {
        found.add(item.address + at);
      } else if (at >= 0) {
        warnings.add(
            item.place.finding(
                AsmCode.AMBIGUOUS,
                "this changes with the address in a way that the relocation table cannot hold"));
      }
    }
    layout.evaluator.relocate(0);
    Collections.sort(found);
    return found;
  }

  private long change(byte[] before, byte[] after, int at) {
    if (byPages) {
      return (long) (after[at] - before[at] & 0xFF) << 8;
    }
    var words = new Cells(16, layout.description.code().order());
    return words.get(after, at) - words.get(before, at) & 0xFFFF;
  }

  private void collect() {
    for (LinkedObject object : layout.objects) {
      for (Fixup fixup : object.file.fixups()) {
        PlacedFragment fragment = object.fragments.get(fixup.fragment());
        long address = fragment.addressAt(fixup.position());
        if (fragment.relocatable && fixup instanceof Fixup.Code code) {
          add(code.instruction(), address);
        } else if (fragment.relocatable && fixup instanceof Fixup.Data data) {
          items.add(new Item(data.place(), address, _ -> bytesOf(data, fragment.section())));
        }
      }
      for (PlacedFragment fragment : object.fragments) {
        if (fragment.relocatable && fragment.tail() instanceof Tail.Growing growing) {
          add(growing.instruction(), fragment.tailAddress());
        }
      }
    }
  }

  private byte[] bytesOf(Fixup.Data data, Section section) {
    byte[] bytes = new byte[data.cells() * section.cellBytes()];
    section.area().put(bytes, 0, data.cells(), layout.evaluator.evaluate(data.value()));
    return bytes;
  }

  private void add(Instruction instruction, long address) {
    LongFunction<byte[]> encode =
        distance -> {
          long[] values = instruction.values(layout.evaluator);
          Encoding result =
              layout.encodings.encode(
                  instruction, values, address + distance, 0, new ArrayList<>());
          return result instanceof Encoding.Bytes(byte[] bytes) ? bytes : new byte[0];
        };
    items.add(new Item(instruction.place(), address, encode));
  }
}
