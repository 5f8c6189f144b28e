package dev.opwright.backend.emit;

import dev.opwright.assembler.directives.ElfSections;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Linkage;
import dev.opwright.assembler.object.ObjectBuilder;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.object.Regions;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.Text;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.lower.ProgramContext;
import dev.opwright.backend.tree.Bits;
import dev.opwright.il.Alias;
import dev.opwright.il.Data;
import dev.opwright.il.Linkage.Attribute;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Adds a program's data to an object. */
public final class DataWriter {
  /** The data that starts as zeros lies between these two. */
  public static final String ZEROED = ProgramContext.RUNTIME + "zeroed";

  public static final String END = ProgramContext.RUNTIME + "end";
  public static final String HEAP = ProgramContext.RUNTIME + "heap";

  /** The place of all that has no text. */
  public static final Text NOWHERE = Text.of("compiled code", "");

  private final Target target;
  private final ProgramContext linking;
  private final ObjectBuilder out;
  private final Symbols symbols;
  private final int wordBytes;

  /** Whether our own linker gives the bounds of memory, which it can under any script. */
  private final boolean asksLinker;

  /** Whether the object has start-up code, which needs the bounds of the zeros. */
  private final boolean starts;

  public DataWriter(
      Target target,
      ProgramContext linking,
      ObjectBuilder out,
      Symbols symbols,
      boolean asksLinker,
      boolean starts) {
    this.starts = starts;
    this.asksLinker = asksLinker;
    this.target = target;
    this.linking = linking;
    this.out = out;
    this.symbols = symbols;
    this.wordBytes = target.abi().bytes();
  }

  /** Goes on in a section, which has the usual flags unless it gives its own. */
  private void enter(List<String> section, String usualFlags) {
    enter(section, usualFlags, false);
  }

  /** With {@code first}, it comes before the parts that other objects have of it. */
  public void enter(List<String> section, String usualFlags, boolean first) {
    String flags = section.size() > 1 ? section.getLast() : usualFlags;
    Section.Attributes it = ElfSections.attributes(section.getFirst(), flags, false);
    out.sections()
        .enter(
            NOWHERE,
            section.getFirst(),
            first
                ? new Section.Attributes(it.kind(), it.permissions(), it.group(), -1, it.leads())
                : it,
            // The assembler would take any other memory, such as one of return addresses, for that
            // of variables.
            target.sharesMemory() && !Regions.dataMemory(target.description()).equals(target.data())
                ? out.sections().regions().areaFor(".text", Section.Kind.CODE)
                : null);
  }

  public void align(long cells) {
    out.align(new Tail.Align(NOWHERE, cells, cells, new Tail.Padding.Usual()));
  }

  /**
   * Writes the data into the image, behind the code. A library leaves common data to the linker.
   */
  public void writeContents(List<Data> all, boolean isLibrary) {
    var constants = new ArrayList<Data>();
    var filled = new ArrayList<Data>();
    var zeroed = new ArrayList<Data>();
    for (Data data : all) {
      if (!data.linkage().section().isEmpty()) {
        enter(data.linkage().section(), isConstant(data) ? "a" : "aw");
        write(data);
      } else if (isLibrary && data.linkage().common()) {
        Binding name = symbols.of(data.name());
        name.linkage = Linkage.COMMON;
        name.setPlace(NOWHERE);
        name.size = new Expression.Literal(cells(data.size()));
        name.alignment = cells(data.alignment());
      } else {
        (isConstant(data) ? constants : isZeroed(data) ? zeroed : filled).add(data);
      }
    }
    if (!constants.isEmpty()) {
      enter(List.of(".rodata"), "");
      constants.forEach(this::write);
    }
    enter(List.of(".data"), "");
    filled.forEach(this::write);
    enter(List.of(".bss"), "");
    writeZeros(zeroed);
  }

  private static boolean isConstant(Data data) {
    return data.linkage().is(Attribute.CONSTANT);
  }

  private static boolean isZeroed(Data data) {
    return data.items().stream().allMatch(Data.Zeros.class::isInstance);
  }

  public static String usualSection(Data data) {
    return isConstant(data) ? ".rodata" : isZeroed(data) ? ".bss" : ".data";
  }

  public void writeAlias(Alias alias) {
    if (alias.target() instanceof String other) {
      symbols.constant(alias.name(), symbols.use(other));
    } else {
      symbols.offer(alias.name());
    }
  }

  /** Only reserves room, for an object whose start-up code fills that, or which has only zeros. */
  public void reserve(List<Data> all, OptionalLong start) {
    enter(List.of(".bss"), "", start.isPresent());
    start.ifPresent(
        it ->
            out.move(
                NOWHERE,
                Tail.Move.Kind.START,
                new Expression.Literal(cells(Bits.alignUp(it, wordBytes)))));
    writeZeros(
        all.stream()
            .map(
                it ->
                    new Data(
                        it.name(),
                        it.linkage(),
                        it.alignment(),
                        List.of(new Data.Zeros(it.size()))))
            .toList());
  }

  /** Start-up code clears the zeros of the other objects too. */
  private void writeZeros(List<Data> zeroed) {
    if (asksLinker || !starts) {
      zeroed.forEach(this::write);
      return;
    } else if (out.sections().regions().isFloating()) {
      zeroed.forEach(this::write);
      align(cells(wordBytes));
      symbols.constant(ZEROED, symbols.use("__bss_start"));
      symbols.constant(
          END,
          Symbols.apply(
              Operator.AND,
              Symbols.plus(symbols.use("_end"), cells(wordBytes) - 1),
              -cells(wordBytes)));
      out.sections().alignTo(cells(wordBytes));
      return;
    }
    label(ZEROED, wordBytes);
    zeroed.forEach(this::write);
    label(END, wordBytes);
  }

  /** Only gives the data addresses, in a memory that the image does not fill. */
  public void writeAddresses(List<Data> all, long start) {
    long address = Bits.alignUp(start, wordBytes);
    symbols.constant(ZEROED, new Expression.Literal(cells(address)));
    for (Data data : all) {
      address = Bits.alignUp(address, data.alignment());
      symbols.constant(data.name(), new Expression.Literal(cells(address)));
      address = Bits.alignUp(address + data.size(), wordBytes);
    }
    symbols.constant(END, new Expression.Literal(cells(address)));
  }

  /** Sets where the heap starts, and symbols that lie so many bytes above that. */
  public void writeHeap(Map<String, Long> above, boolean othersFollow) {
    symbols.constant(
        HEAP,
        asksLinker
            ? symbols.use(ProgramContext.RUNTIME + "free")
            : othersFollow
                ? Symbols.apply(Operator.AND, Symbols.plus(symbols.use("_end"), 15), -16)
                : symbols.use(END));
    above.forEach(
        (name, bytes) -> symbols.constant(name, Symbols.plus(symbols.use(HEAP), cells(bytes))));
  }

  /** The bytes that some data takes, at most. */
  public static long size(List<Data> all, int wordBytes) {
    return all.stream()
        .mapToLong(data -> Math.min(data.size(), 1L << 40) + Math.max(data.alignment(), wordBytes))
        .sum();
  }

  private long cells(long bytes) {
    return Math.ceilDiv(bytes, 1 << target.cellShift());
  }

  private void label(String name, int alignment) {
    align(cells(alignment));
    symbols.label(name);
  }

  public void write(Data data) {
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
    switch (item) {
      case Data.Zeros _ when size == 0 -> {}
      case Data.Zeros _ ->
          out.fill(NOWHERE, new Expression.Literal(cells(size)), Expression.ZERO, 1);
      case Data.Constant(_, long bits) ->
          out.value(
              NOWHERE,
              new Expression.Literal(Bits.extend(bits, 8 * (int) size)),
              (int) cells(size));
      case Data.Address(_, String name, long offset) ->
          out.value(
              NOWHERE,
              Symbols.plus(symbols.expression(linking.symbol(name), name), offset),
              (int) cells(size));
      case Data.Text text -> out.bytes(NOWHERE, text.bytes());
    }
  }
}
