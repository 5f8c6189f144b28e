package dev.opwright.assembler.dis;

import dev.opwright.assembler.gather.GatherOptions;
import dev.opwright.assembler.gather.Trial;
import dev.opwright.images.Cells;
import dev.opwright.images.Section;
import dev.opwright.images.Segment;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Spelling;
import dev.opwright.isa.model.Written;
import dev.opwright.isa.state.Memory;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes text that assembles to the same bytes. Each line is assembled on trial, and where it gives
 * other bytes, its encoding is forced: by another spelling, by an option, or else by {@code
 * .encoding}.
 */
public final class SourceWriter {
  private static final String INDENT = "        ";
  private static final int CELLS_A_LINE = 16;

  private final Processor processor;
  private final Memory memory;
  private final Cells cells;
  private final Trial trial;
  private final Consumer<CharSequence> sink;
  private final StringBuilder out = new StringBuilder();
  private final String hex;
  private final String mark;
  private final boolean originMoves;
  private int pages;

  public SourceWriter(Processor processor, GatherOptions options, Consumer<CharSequence> sink) {
    this.processor = processor;
    this.memory = processor.description().code();
    this.cells = new Cells(memory.cellBits(), memory.order());
    this.trial = new Trial(processor, options);
    this.sink = sink;
    this.hex = processor.description().section("assembly").text("hex", "").equals("$") ? "$" : "0x";
    boolean bare = hex.equals("0x") && options.dialect().directives.find("org") != null;
    this.mark =
        bare && Stream.of("org", "db").noneMatch(processor.matcher()::startsStatement) ? "" : ".";
    this.originMoves = options.dialect().originMovesBytes();
  }

  /** Writes one section. They must come in the order of their loads. */
  public void write(Section section, boolean isFirst) {
    Segment segment = section.contents();
    Iterator<Ranges.Range> ranges = Ranges.of(section, cells.bytes()).iterator();
    Ranges.Range range = ranges.next();
    byte[] bytes = segment.bytes();
    long last = -1L >>> (64 - memory.addressBits());
    for (int from = 0; from < bytes.length; ) {
      int offset = from / cells.bytes();
      long address = segment.address() + offset & last;
      long load = segment.loadAddress() + offset;
      long count = ((long) bytes.length - from) / cells.bytes();
      boolean wraps = Long.compareUnsigned(count - 1, last - address) > 0;
      count = wraps ? last - address + 1 : count;
      if (load != address || wraps || pages > 0 || !originMoves && !isFirst) {
        // A file that is larger than the memory, or runs elsewhere than it lies, needs regions.
        line(
            ".region part%d, %s, %s, load = %s"
                .formatted(++pages, number(address, 4), number(count, 4), number(load, 4)));
        line(".section part" + pages);
      } else {
        line(mark + "org " + number(address, 4));
      }
      int to = from + (int) count * cells.bytes();
      for (int at = from; at < to; ) {
        long here = address + (at - from) / cells.bytes();
        range = at < range.to() ? range : ranges.next();
        int limit = Math.min(to, range.to());
        at +=
            range.isData()
                ? data(bytes, at, Math.min(limit - at, CELLS_A_LINE * cells.bytes()), "")
                : instruction(bytes, at, limit, here);
      }
      from = to;
    }
    sink.accept(out);
    out.setLength(0);
  }

  private int instruction(byte[] all, int at, int limit, long address) {
    Form form = processor.decoder().form(all, at, limit);
    if (form == null) {
      return data(all, at, processor.unknownLength(all, at, limit), "");
    }
    byte[] bytes = Arrays.copyOfRange(all, at, at + form.length());
    long[] fields = form.readFields(all, at);
    var printed = new StringBuilder();
    form.print(printed, fields, address);
    String text = printed.toString();
    if (trial.gives(bytes, text, address, null)) {
      line(text);
    } else if (!inOtherWords(bytes, form, fields, address) && !underOption(bytes, text, address)) {
      if (trial.givesWhenForced(bytes, text, address, form)) {
        line(".encoding " + HexFormat.of().formatHex(bytes) + " " + text);
      } else {
        data(bytes, 0, bytes.length, text);
      }
    }
    return bytes.length;
  }

  private boolean inOtherWords(byte[] bytes, Form form, long[] fields, long address) {
    int ways =
        IntStream.range(0, fields.length)
            .map(slot -> form.operand(slot).written().size())
            .max()
            .orElse(1);
    for (Spelling spelling : form.spellings()) {
      for (int way = 0; way < ways && spelling.option() == null; way++) {
        int chosen = way;
        String text =
            spelling
                .render(
                    slot ->
                        operand(form.operand(slot), chosen, fields[slot], address, form.cells()))
                .strip();
        if (trial.gives(bytes, text, address, null)) {
          line(text);
          return true;
        }
      }
    }
    return false;
  }

  /** An operand in one of its ways; a name stays as it is. */
  private static String operand(Operand operand, int way, long bits, long address, int length) {
    String name = operand.nameOf(bits);
    Written.Number number =
        way < operand.written().size()
                && operand.written().get(way) instanceof Written.Number chosen
            ? chosen
            : operand.number();
    if (name != null || number == null) {
      return String.valueOf(name);
    }
    long shown = Formulas.evaluate(number.shown(), bits, address, address + length);
    return number.before() + number.style().format(shown, number.type()) + number.after();
  }

  private boolean underOption(byte[] bytes, String text, long address) {
    for (Description.Option option : processor.description().assembly().options()) {
      if (trial.gives(bytes, text, address, option.name())) {
        line(option.off());
        line(text);
        line(option.on());
        return true;
      }
    }
    return false;
  }

  private int data(byte[] bytes, int from, int length, String comment) {
    var items =
        new StringJoiner(
            ", ", cells.bits() == 8 ? (mark.isEmpty() ? "db " : ".byte ") : ".cell ", "");
    byte[] stored = new byte[length];
    for (int at = 0; at < length; at += cells.bytes()) {
      long value = cells.get(bytes, from + at);
      items.add(number(value, Math.ceilDiv(cells.bits(), 4)));
      cells.put(stored, at, value);
    }
    // Bits that a file has beyond the width of its cells can only be written as stored bytes.
    boolean exact = Arrays.equals(stored, 0, length, bytes, from, from + length);
    String text =
        exact
            ? items.toString()
            : ".hex \"" + HexFormat.of().formatHex(bytes, from, from + length) + "\"";
    line(
        comment.isEmpty()
            ? text
            : text
                + trial
                    .commentMark()
                    .map(it -> "  " + it + " " + comment.replaceAll("\\p{Cntrl}", " "))
                    .orElse(""));
    return length;
  }

  private String number(long value, int digits) {
    String text = Long.toHexString(value);
    return hex + "0".repeat(Math.max(0, digits - text.length())) + text;
  }

  private void line(String text) {
    out.append(INDENT).append(text).append('\n');
    if (out.length() >= Lines.PIECE) {
      sink.accept(out);
      out.setLength(0);
    }
  }
}
