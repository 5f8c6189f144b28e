package dev.opwright.backend.emit;

import dev.opwright.backend.derive.Target;
import dev.opwright.backend.lower.Linking;
import dev.opwright.backend.tree.Bits;
import dev.opwright.il.Data;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Writes a program's data as assembly. */
public final class DataText {
  /** The data that starts as zeros lies between these two. */
  public static final String ZEROED = Linking.RUNTIME + "zeroed";

  public static final String END = Linking.RUNTIME + "end";

  public static final String HEAP = Linking.RUNTIME + "heap";

  private static final int TEXT_PER_LINE = 64;

  private final Target target;
  private final Linking linking;
  private final Labels labels;
  private final StringBuilder out;
  private final int wordBytes;

  public DataText(Target target, Linking linking, Labels labels, StringBuilder out) {
    this.target = target;
    this.linking = linking;
    this.labels = labels;
    this.out = out;
    this.wordBytes = target.abi().bytes();
  }

  /** The line that opens a section, with the usual flags unless it has its own. */
  public static String section(List<String> section, String usualFlags) {
    return "\n\t.section "
        + section.getFirst()
        + ", \""
        + (section.size() > 1 ? section.getLast() : usualFlags)
        + "\"\n";
  }

  /**
   * Writes the data into the image, behind the code. A library leaves common data to the linker.
   */
  public void writeContents(List<Data> all, boolean isLibrary) {
    var filled = new ArrayList<Data>();
    var zeroed = new ArrayList<Data>();
    for (Data data : all) {
      if (!data.linkage().section().isEmpty()) {
        out.append(section(data.linkage().section(), "aw"));
        write(data);
      } else if (isLibrary && data.linkage().common()) {
        out.append(
            "\t.comm %s, %s, %s\n"
                .formatted(
                    labels.of(data.name()),
                    Math.ceilDiv(data.size(), 1 << target.cellShift()),
                    Math.max(1, data.alignment() >> target.cellShift())));
      } else {
        (data.items().stream().allMatch(Data.Zeros.class::isInstance) ? zeroed : filled).add(data);
      }
    }
    out.append("\n\t.data\n");
    filled.forEach(this::write);
    out.append("\n\t.bss\n");
    label(ZEROED, wordBytes);
    zeroed.forEach(this::write);
    label(END, wordBytes);
  }

  /** Sets where the heap starts, and symbols that lie so many bytes above that. */
  public void writeHeap(Map<String, Long> above, boolean othersFollow) {
    String start = othersFollow ? "(_end + 15) & -16" : labels.of(END);
    out.append("\t.set ").append(labels.of(HEAP)).append(", ").append(start).append('\n');
    above.forEach(
        (name, bytes) ->
            out.append(
                "\t.set %s, %s + %s\n"
                    .formatted(
                        labels.of(name),
                        labels.of(HEAP),
                        Math.ceilDiv(bytes, 1 << target.cellShift()))));
  }

  /** Only gives the data addresses, in a memory that the image does not fill. */
  public void writeAddresses(List<Data> all, long start) {
    long address = Bits.alignUp(start, wordBytes);
    out.append('\n');
    equate(ZEROED, address);
    for (Data data : all) {
      address = Bits.alignUp(address, data.alignment());
      equate(data.name(), address);
      address = Bits.alignUp(address + data.size(), wordBytes);
    }
    equate(END, address);
  }

  /** The bytes that some data takes, at most. */
  public static long size(List<Data> all, int wordBytes) {
    return all.stream()
        .mapToLong(data -> Math.min(data.size(), 1L << 40) + Math.max(data.alignment(), wordBytes))
        .sum();
  }

  private void equate(String name, long bytes) {
    out.append("\t.set ")
        .append(labels.of(name))
        .append(", ")
        .append(bytes >> target.cellShift())
        .append('\n');
  }

  private void label(String name, int alignment) {
    if (alignment >> target.cellShift() > 1) {
      out.append("\t.balign ").append(alignment >> target.cellShift()).append('\n');
    }
    out.append(labels.of(name)).append(":\n");
  }

  private void write(Data data) {
    label(data.name(), data.alignment());
    if (target.cellShift() == 0) {
      data.items().forEach(item -> write(item, item.size()));
      return;
    }
    long done = 0;
    for (var word : DataWords.of(data, target).entrySet()) {
      write(new Data.Zeros(word.getKey() - done), word.getKey() - done);
      write(word.getValue(), wordBytes);
      done = word.getKey() + wordBytes;
    }
    long rest = Bits.alignUp(data.size(), wordBytes) - done;
    write(new Data.Zeros(rest), rest);
  }

  private void write(Data.Item item, long size) {
    String directive = size == 1 ? "\t.byte " : "\t." + size + "byte ";
    switch (item) {
      case Data.Zeros _ ->
          out.append(size == 0 ? "" : "\t.zero " + (size >> target.cellShift()) + "\n");
      case Data.Constant(_, long bits) ->
          out.append(directive).append(Bits.extend(bits, 8 * (int) size)).append('\n');
      case Data.Address(_, String name, long offset) -> {
        String pointer = labels.expression(linking.symbol(name));
        String base = target.cellShift() == 0 || offset == 0 ? pointer : "(" + pointer + ")";
        out.append(directive)
            .append(base)
            .append(offset == 0 ? "" : (offset < 0 ? "" : "+") + offset)
            .append('\n');
      }
      case Data.Text(String text) -> {
        for (int at = 0; at < text.length(); at += TEXT_PER_LINE) {
          out.append("\t.ascii \"");
          text.substring(at, Math.min(text.length(), at + TEXT_PER_LINE))
              .chars()
              .forEach(this::character);
          out.append("\"\n");
        }
      }
    }
  }

  private void character(int code) {
    if (code >= ' ' && code < 0x7F && code != '"' && code != '\\') {
      out.append((char) code);
    } else {
      out.append(code == '\n' ? "\\n" : "\\" + (code >> 6) + (code >> 3 & 7) + (code & 7));
    }
  }
}
