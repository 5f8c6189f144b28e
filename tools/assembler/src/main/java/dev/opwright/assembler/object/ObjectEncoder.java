package dev.opwright.assembler.object;

import dev.opwright.assembler.object.Expression.Choice;
import dev.opwright.assembler.object.Expression.Infix;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Modified;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Expression.Prefix;
import dev.opwright.assembler.object.Expression.SizeOf;
import dev.opwright.assembler.object.Expression.Use;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Span;
import dev.opwright.images.Symbol;
import dev.opwright.isa.Processor;
import dev.opwright.isa.encode.Match;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stores an object's whole form, which {@link ObjectDecoder} reads. Numbers are LEB128 with the
 * sign in the lowest bit, and the kinds of things are stored by name. An instruction is stored as
 * its text and the bounds of its operands, and is matched again.
 */
public final class ObjectEncoder {
  /** Rises with each change of the format. Every earlier one must stay readable. */
  static final int VERSION = 1;

  private static final int MAX_NUMBER_BYTES = 10;

  private final ObjectFile object;
  private final Processor processor;
  private final Map<String, Integer> strings = new LinkedHashMap<>();
  private final PlaceTable places = new PlaceTable();
  private final List<Unit> units;

  /** For each section, its labels by fragment and offset. */
  private final Map<Integer, NavigableMap<Long, String>> labels = new HashMap<>();

  /** By the key of their candidates, the forms and options of statements that match again. */
  private final Map<Object, StoredMatch> matches = new HashMap<>();

  private byte[] out = new byte[1 << 12];
  private int size;
  private String function = "";

  // The function that was last looked up, and for which keys of which section that holds.
  private String latestFunction = "";
  private int functionSection = -1;
  private long functionStart;
  private long functionEnd;

  private @Nullable Text current;

  private ObjectEncoder(ObjectFile object, Processor processor) {
    this.object = object;
    this.processor = processor;
    this.units = List.copyOf(object.units().keySet());
    for (Definition it : object.symbols()) {
      if (it.value() instanceof Position at
          && it.kind() != Symbol.Kind.CONSTANT
          && !it.usage().hidden()
          && !it.usage().temporary()) {
        labels
            .computeIfAbsent(object.fragments().get(at.fragment()).section(), _ -> new TreeMap<>())
            .put(((long) at.fragment() << 32) + at.offset(), it.name().text());
      }
    }
  }

  /** Refuses what only has a meaning in a whole program. */
  public static byte[] encode(ObjectFile object, Processor processor) {
    return new ObjectEncoder(object, processor).encode();
  }

  private byte[] encode() {
    Arithmetic arithmetic = object.arithmetic();
    numbers(
        arithmetic.bits(),
        flags(arithmetic.signed()),
        arithmetic.truth(),
        arithmetic.logicalTruth());
    string(arithmetic.overflow().name());
    byte[] bytes = new byte[object.bytes().limit()];
    object.bytes().get(0, bytes);
    bytes(bytes);
    list(object.symbols(), it -> string(it.name().text()));
    list(units, this::unit);
    list(object.sections(), this::section);
    number(object.fragments().size());
    for (int index = 0; index < object.fragments().size(); index++) {
      fragment(index);
    }
    object.symbols().forEach(this::definition);
    list(object.fixups(), this::fixup);
    function = "";
    // Our own linker merges nothing.
    list(
        object.requests().stream().filter(it -> !(it instanceof Request.Merge)).toList(),
        this::request);
    pieces();
    byte[] body = take();
    number(places.count());
    for (int at = 0; at < PlaceTable.FIELDS * places.count(); at++) {
      number(places.field(at));
    }
    byte[] table = take();
    number(VERSION);
    chars(processor.description().name());
    list(List.copyOf(strings.keySet()), this::chars);
    return ByteBuffer.allocate(size + table.length + body.length)
        .put(out, 0, size)
        .put(table)
        .put(body)
        .array();
  }

  /** What has been written, which is then gone. */
  private byte[] take() {
    byte[] written = Arrays.copyOf(out, size);
    size = 0;
    return written;
  }

  private void unit(Unit unit) {
    string(unit.kind.name());
    string(unit.name);
    place(unit.opening, false);
    reference(unit.outer);
    list(Objects.requireNonNull(object.units().get(unit)), it -> number(it.index()));
  }

  private void reference(@Nullable Unit unit) {
    number(unit == null ? -1 : units.indexOf(unit));
  }

  private void section(Section section) {
    Section.Attributes it = section.attributes();
    Stream.of(
            section.name(),
            it.kind().name(),
            it.group(),
            Objects.requireNonNullElse(it.onlyOnce(), ""),
            section.title())
        .forEach(this::string);
    numbers(
        flags(
            it.permissions().read(),
            it.permissions().write(),
            it.permissions().execute(),
            it.leads(),
            it.retained()),
        it.priority(),
        section.subsection(),
        section.alignment());
    reference(section.unit());
    Area area = section.area();
    if (area.bank().isPresent()) {
      throw new Refusal(
          Diagnostic.ofBuild(
                  AsmCode.UNSUPPORTED,
                  "the bank of region `" + area.name() + "` cannot be kept in an object")
              .withHelp("declare the region in the project file of the link"));
    }
    string(area.memory().name());
    number(area.size());
    if (area.declared()) {
      string(area.name());
      number(area.address());
      list(area.fill().stream().boxed().toList(), this::number);
      list(area.load().stream().boxed().toList(), this::number);
      list(area.file().stream().toList(), this::string);
      list(area.sections(), this::string);
    }
  }

  private void fragment(int index) {
    Fragment fragment = object.fragments().get(index);
    if ((fragment.output() != null || fragment.relocatable()) && fragment.to() > fragment.from()) {
      throw onlyWhole(
          object.pieces().placeOf(fragment.from()),
          fragment.relocatable()
              ? "code with a table of relocations"
              : "code for a file of its own");
    }
    within(index, fragment.to());
    numbers(fragment.section(), fragment.to() - fragment.from());
    switch (fragment.tail()) {
      case null -> string("");
      case Tail.Growing it -> {
        string("growing");
        instruction(it.instruction());
        numbers(
            it.least(),
            it.most(),
            it.way() == null ? -1 : 2L * it.way().index() + flags(it.way().isLast()));
      }
      case Tail.Fill it -> {
        start("fill", it.place(), it.count(), it.value());
        number(it.width());
      }
      case Tail.Align it -> {
        start("align", it.place());
        numbers(it.multiple(), it.most());
        switch (it.padding()) {
          case Tail.Padding.Value(long value, int width) -> numbers(width, value);
          case Tail.Padding.Usual _ -> number(0);
          case Tail.Padding.Skip _ -> number(-1);
          case Tail.Padding.BeforeCode _ -> number(-2);
        }
      }
      case Tail.Move it -> {
        start("move", it.place(), it.target());
        string(it.kind().name());
      }
      case Tail.Leb128 it -> {
        start("leb128", it.place(), it.value());
        number(flags(it.signed()));
      }
      case Tail.RelocationTable it -> throw onlyWhole(it.place(), "a table of relocations");
    }
  }

  /** Notes the function that the next places are in. */
  private void within(int index, int position) {
    Fragment fragment = object.fragments().get(index);
    Section section = object.sections().get(fragment.section());
    long key = ((long) index << 32) + (position - fragment.from()) / section.cellBytes();
    if (fragment.section() == functionSection && key >= functionStart && key < functionEnd) {
      function = latestFunction;
      return;
    }
    NavigableMap<Long, String> own =
        labels.getOrDefault(fragment.section(), Collections.emptyNavigableMap());
    Map.Entry<Long, String> label = own.floorEntry(key);
    function =
        label == null
            ? ""
            : (section.kind() == Section.Kind.CODE ? "function `" : "`") + label.getValue() + "`";
    latestFunction = function;
    functionSection = fragment.section();
    functionStart = key;
    functionEnd = Objects.requireNonNullElse(own.higherKey(key), Long.MAX_VALUE);
  }

  private void definition(Definition it) {
    Definition.Usage usage = it.usage();
    function = "";
    string(it.kind().name());
    string(it.linkage().name());
    numbers(
        flags(usage.hidden(), usage.temporary(), usage.used(), usage.root(), it.place() != null),
        usage.addressUses(),
        usage.addresses(),
        it.alignment(),
        it.outer() == null ? -1 : it.outer().index());
    reference(it.unit());
    if (it.place() != null) {
      place(it.place(), false);
    }
    expression(it.value());
    expression(it.size());
    expression(it.modifierArgument());
  }

  private void fixup(Fixup fixup) {
    within(fixup.fragment(), fixup.position());
    numbers(fixup.fragment(), fixup.position());
    switch (fixup) {
      case Fixup.Code it -> {
        string("code");
        number(it.length());
        instruction(it.instruction());
      }
      case Fixup.Data it -> {
        start("data", it.place(), it.value());
        number(it.cells());
      }
      case Fixup.Field _ ->
          throw new IllegalArgumentException("only reading an object makes a field");
    }
  }

  private void request(Request request) {
    switch (request) {
      case Request.Assertion it -> {
        start("assertion", it.place(), it.condition());
        number(it.fragment());
        string(it.code().id());
        list(it.message() == null ? List.<String>of() : List.of(it.message()), this::string);
      }
      case Request.Message it -> {
        start("message", it.place());
        number(it.fragment());
        string(it.code().id());
        list(
            it.parts(),
            part -> {
              expression(part instanceof Expression value ? value : null);
              string(part instanceof Expression ? "" : part.toString());
            });
      }
      case Request.Keep it -> {
        start("keep", it.place());
        numbers(it.name().index(), flags(it.exported()));
      }
      case Request.Boundary it -> start("boundary", it.place(), it.start(), it.end());
      case Request.Entry it -> start("entry", it.place(), it.address());
      default -> throw onlyWhole(request.place(), "this");
    }
  }

  /** Neighbours of one kind are joined, since an object has no listing. */
  private void pieces() {
    Pieces pieces = object.pieces();
    int[] firsts = new int[pieces.count() + 1];
    int count = 0;
    for (int index = 0; index < pieces.count(); index++) {
      if (index == 0
          || pieces.fragmentOf(index) != pieces.fragmentOf(index - 1)
          || pieces.isCode(index) != pieces.isCode(index - 1)
          || pieces.isTail(index)) {
        firsts[count++] = index;
      }
    }
    firsts[count] = pieces.count();
    number(count);
    for (int at = 0; at < count; at++) {
      Pieces.Piece first = pieces.get(firsts[at]);
      place(first.place(), false);
      numbers(
          first.fragment(),
          pieces.endOf(firsts[at + 1] - 1) - first.from(),
          flags(first.isTail(), first.isCode()));
    }
  }

  private void instruction(Instruction instruction) {
    Text place = instruction.place();
    Match match = instruction.match();
    StoredMatch stored = matches.get(match.candidates().key());
    if (stored == null) {
      stored = StoredMatch.of(match, place.start());
      if (stored.again(processor, place) == null) {
        throw onlyWhole(place, "this way to write an instruction");
      }
      matches.put(match.candidates().key(), stored);
    }
    place(place, true);
    number(2L * match.arguments().size());
    for (Match.Argument argument : match.arguments()) {
      number(argument.start() - place.start());
      number(argument.end() - place.start());
    }
    strings(stored.forms());
    strings(stored.optionsOff());
    for (Expression argument : instruction.arguments()) {
      expression(argument);
    }
    bytes(Objects.requireNonNullElse(instruction.sample(), new byte[0]));
  }

  private void start(String kind, Text place, Expression... values) {
    string(kind);
    place(place, true);
    for (Expression value : values) {
      expression(value);
    }
  }

  private void expression(@Nullable Expression expression) {
    switch (expression) {
      case null -> string("");
      case Literal(long value) -> {
        string("number");
        number(value);
      }
      case Use use -> {
        string("name");
        number(use.name().index());
      }
      case Position at -> {
        string("position");
        numbers(at.fragment(), at.offset());
      }
      case SizeOf _ -> string("size");
      case Choice _ -> string("choice");
      case Prefix it -> string("prefix", it.operator().name());
      case Infix it -> string("infix", it.operator().name());
      case Modified it -> {
        string("modified", it.modifier().name());
        expression(it.site());
      }
      default -> throw onlyWhole(Objects.requireNonNull(current), "this value");
    }
    for (Expression part : expression == null ? List.<Expression>of() : expression.parts()) {
      expression(part);
    }
  }

  private static Refusal onlyWhole(Text place, String what) {
    return place.mistake(
        AsmCode.UNSUPPORTED,
        what + " cannot be kept in an object",
        "assemble this source into the program itself");
  }

  private void place(Text place, boolean withText) {
    current = place;
    Span span = place.span();
    number(
        places.numberOf(
            indexOf(function),
            indexOf(span.source().name()),
            indexOf(withText ? place.toString() : ""),
            span.line()));
  }

  private <T> void list(List<T> items, Consumer<T> writer) {
    number(items.size());
    items.forEach(writer);
  }

  private void strings(List<String> texts) {
    number(texts.size());
    for (int at = 0; at < texts.size(); at++) {
      string(texts.get(at));
    }
  }

  private void string(String kind, String text) {
    string(kind);
    string(text);
  }

  private void string(String text) {
    number(indexOf(text));
  }

  private int indexOf(String text) {
    Integer index = strings.get(text);
    if (index == null) {
      index = strings.size();
      strings.put(text, index);
    }
    return index;
  }

  private void chars(String text) {
    number(text.length());
    for (int at = 0; at < text.length(); at++) {
      number(text.charAt(at));
    }
  }

  private void bytes(byte[] bytes) {
    number(bytes.length);
    makeRoom(bytes.length);
    System.arraycopy(bytes, 0, out, size, bytes.length);
    size += bytes.length;
  }

  private static long flags(boolean... bits) {
    long flags = 0;
    for (int at = 0; at < bits.length; at++) {
      flags |= bits[at] ? 1L << at : 0;
    }
    return flags;
  }

  private void numbers(long... values) {
    for (long value : values) {
      number(value);
    }
  }

  private void number(long value) {
    makeRoom(MAX_NUMBER_BYTES);
    long rest = value << 1 ^ value >> 63;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      out[size++] = (byte) (rest | 0x80);
    }
    out[size++] = (byte) rest;
  }

  private void makeRoom(int bytes) {
    if (bytes > out.length - size) {
      out = Arrays.copyOf(out, size + Math.max(size, bytes));
    }
  }
}
