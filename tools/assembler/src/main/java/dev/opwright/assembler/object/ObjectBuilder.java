package dev.opwright.assembler.object;

import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.images.ImageFiles;
import dev.opwright.images.Symbol;
import dev.opwright.isa.Processor;
import dev.opwright.isa.encode.Encoder;
import dev.opwright.isa.encode.Encoding;
import dev.opwright.isa.encode.Lengths;
import dev.opwright.isa.encode.Packer;
import dev.opwright.isa.encode.Shape;
import dev.opwright.isa.encode.Tokens;
import dev.opwright.isa.model.Description;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Builds an object. It is all that directives and the back end know of the object form: they choose
 * a section, and add names, values, instructions and tails to it.
 */
public final class ObjectBuilder {
  /** A longer run of one value is not spelled out until it is written. */
  private static final int MAX_SPELLED_OUT = 256;

  private static final int REVISIT_EVERY = 256;

  private final ObjectId id = new ObjectId();
  private final Description description;
  private final Arithmetic arithmetic;
  private final Diagnostics findings;
  private final Encoder encoder;
  private final Encodings encodings;
  private final Evaluator evaluator;
  private final Sections sections;
  private final Pieces pieces = new Pieces();
  private final List<Binding> bindings = new ArrayList<>();
  private final List<Fixup> fixups = new ArrayList<>();
  private final List<Request> requests = new ArrayList<>();
  private final Map<Unit, Set<Binding>> units = new LinkedHashMap<>();
  private final List<Diagnostic> warnings = new ArrayList<>();

  /** The labels since the last instruction. */
  private final List<Binding> recent = new ArrayList<>();

  /** The fragments that only pass over memory. */
  private final BitSet skipped = new BitSet();

  private final long[] scratch = new long[1];
  private byte[] bytes = new byte[1 << 8];
  private @Nullable Text lastPlace;
  private @Nullable Binding lastUsed;

  /** How many fixups have had their second try. */
  private int revisited;

  /** For each fixup since then, a name that it lacked when it was made, if there is one. */
  private @Nullable Binding[] awaited = {};

  private boolean folds = true;
  private final boolean marksFunctions;

  public ObjectBuilder(
      Processor processor, Arithmetic arithmetic, Regions regions, Diagnostics findings) {
    this.description = processor.description();
    this.encoder = processor.encoder();
    this.marksFunctions = description.section("elf").number("function_bits").isPresent();
    this.arithmetic = arithmetic;
    this.findings = findings;
    this.sections = new Sections(id, regions);

    this.evaluator =
        new Evaluator(
            arithmetic,
            new Evaluator.Tables() {
              @Override
              public Binding binding(Name name) {
                // Most names are asked for just after their use, and this spares two cache misses.
                Binding latest = lastUsed;
                return latest != null && latest.name == name ? latest : bindings.get(name.index());
              }

              @Override
              public Location location(Position position) {
                return sections.location(position.fragment());
              }
            });
    this.encodings = new Encodings(processor, evaluator);
  }

  /** Works out expressions as far as this object alone decides them. */
  public Evaluator evaluator() {
    return evaluator;
  }

  /** Keeps instructions, values and alignments as they are given, so that they can be printed. */
  public void keepStatements() {
    folds = false;
  }

  public boolean keepsStatements() {
    return !folds;
  }

  /** Says which file the object is, or is made from. */
  public void setName(String file) {
    id.name = file;
  }

  public Diagnostics findings() {
    return findings;
  }

  public String fileName() {
    return id.name;
  }

  public Sections sections() {
    return sections;
  }

  /** A new, undefined name. Which words mean it is the caller's matter. */
  public Binding name(String text) {
    var binding = new Binding(new Name(id, bindings.size(), text));
    bindings.add(binding);
    return binding;
  }

  /** All names so far. */
  public List<Binding> names() {
    return Collections.unmodifiableList(bindings);
  }

  /** Notes a use of a name, which keeps the unit that defines it from being swept. */
  public Binding use(Binding binding) {
    lastUsed = binding;
    binding.used = true;
    binding.addressUses++;
    if (sections.unit() instanceof Unit unit) {
      Objects.requireNonNull(units.get(unit)).add(binding);
    } else {
      binding.root = true;
    }
    return binding;
  }

  public void define(Binding binding, Text place, Expression value, Symbol.Kind kind) {
    binding.value = value;
    binding.setPlace(place);
    binding.unit = sections.unit();
    binding.kind = kind == Symbol.Kind.LABEL && binding.isLabel() ? binding.kind : kind;
    if (kind == Symbol.Kind.LABEL) {
      recent.add(binding);
    }
  }

  public Unit newUnit(Unit.Kind kind, String name, Text opening) {
    var unit = new Unit(kind, name, opening, sections.unit());
    units.put(unit, new LinkedHashSet<>());
    return unit;
  }

  public void request(Request request) {
    requests.add(request);
  }

  /** Keeps a line for the listing. */
  public void line(Text text, boolean expanded, Pieces.Listed listed) {
    pieces.addLine(text, expanded, listed);
  }

  /** Notes that the line that was last kept is run. */
  public void markLineRun() {
    pieces.markRun();
  }

  /** Has the listing show other text for the line that was last kept. */
  public void showLine(Text line, Text shown) {
    pieces.replaceLine(line, shown);
  }

  /** Adds zeroed bytes, and gives their position among the object's. */
  private int reserve(int count, Text place, boolean isCode) {
    int position = sections.grow(count, place);
    if (count > bytes.length - position) {
      bytes = Arrays.copyOf(bytes, Math.min(ImageFiles.MAX_BYTES, 2 * (position + count)));
    }
    Sections.Draft open = sections.open();
    if (place == lastPlace && position > open.from) {
      pieces.extend(count);
    } else {
      pieces.add(place, open.index, count, false, isCode);
    }
    lastPlace = place;
    return position;
  }

  /** Adds stored bytes, which must be whole cells. */
  public void bytes(Text place, byte[] data) {
    if (data.length % sections.current().cellBytes() != 0) {
      throw place.mistake(
          AsmCode.OUT_OF_RANGE,
          "%d bytes are no whole number of %d-bit cells"
              .formatted(data.length, sections.cellBits()));
    }
    int position = reserve(data.length, place, false);
    System.arraycopy(data, 0, bytes, position, data.length);
  }

  /** Adds a fixup for bytes that are there already. */
  public void fixup(Fixup fixup) {
    fixups.add(fixup);
  }

  /** Whether a fragment's fixed bytes reach to a position. */
  public boolean holds(int fragment, int end) {
    return end <= sections.location(fragment).to;
  }

  /**
   * What a fragment writes into memory, as far as the names so far tell; null if its place is open.
   */
  public @Nullable Written written(int fragment) {
    Sections.Draft draft = sections.location(fragment);
    if (!draft.placed || !draft.sized) {
      return null;
    }
    Area area = sections.sectionOf(new Position(id, fragment, 0)).area();
    int fixed = draft.to - draft.from;
    boolean skips =
        draft.tail instanceof Tail.Align align && align.padding() instanceof Tail.Padding.Skip;
    int length =
        skipped.get(fragment)
            ? 0
            : fixed
                + (skips
                    ? 0
                    : Math.clamp(
                        draft.tailCells * draft.cellBytes, 0, ImageFiles.MAX_BYTES - fixed));
    var open = new BitSet();
    for (int at = firstFixupFrom(draft.from);
        at < fixups.size() && fixups.get(at).position() < draft.to;
        at++) {
      Fixup fixup = fixups.get(at);
      int from = fixup.position() - draft.from;
      if (fixup instanceof Fixup.Data data) {
        area.put(bytes, data.position(), data.cells(), evaluator.evaluate(data.value()));
        open.set(from, from + data.cells() * draft.cellBytes, !evaluator.hasValue());
      } else if (fixup instanceof Fixup.Code code) {
        open.set(from, from + code.length(), !complete(code));
      }
    }
    byte[] all = Arrays.copyOf(Arrays.copyOfRange(bytes, draft.from, draft.to), length);
    Expression fill =
        switch (draft.tail) {
          case Tail.Fill it -> it.value();
          case Tail.Align(_, _, _, Tail.Padding.Value(long value, _)) -> new Literal(value);
          case null, default -> Expression.ZERO;
        };
    if (length > fixed) {
      Arrays.fill(all, fixed, length, (byte) evaluator.evaluate(fill));
      open.set(fixed, length, !evaluator.hasValue());
    }
    return new Written(draft.place, all, open);
  }

  private int firstFixupFrom(int position) {
    int low = 0;
    for (int high = fixups.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (fixups.get(middle).position() < position) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** The position of the next byte among the object's. */
  public int position() {
    return sections.size();
  }

  /** Adds a value of so many cells. */
  public void value(Text place, Expression expression, int cells) {
    if (folds && expression instanceof Literal literal) {
      value(place, literal.value(), cells);
      return;
    }
    long value = evaluator.evaluate(expression);
    // Whether a label is a function, whose address has more bits, may be said further down.
    if (folds && evaluator.isFinal() && !(marksFunctions && evaluator.addresses(expression) == 1)) {
      value(place, value, cells);
    } else {
      int position = reserve(cells * sections.current().cellBytes(), place, false);
      fixups.add(new Fixup.Data(sections.open().index, position, cells, place, expression));
    }
  }

  public void value(Text place, long value, int cells) {
    Sections.Draft open = sections.open();
    requireFit(place, value, cells);
    int position = reserve(cells * open.cellBytes, place, false);
    if (cells == 1 && open.cellBits == Byte.SIZE) {
      bytes[position] = (byte) value;
    } else {
      sections.current().area().put(bytes, position, cells, value);
    }
  }

  private void requireFit(Text place, long value, int cells) {
    if (!arithmetic.fits(value, cells * sections.cellBits())) {
      findings.add(arithmetic.tooWide(place, value, cells * sections.cellBits()));
    }
  }

  /** Adds a value of so many cells, {@code count} times. The count may be known only later. */
  public void fill(Text place, Expression count, Expression value, int cells) {
    if (folds
        && count instanceof Literal(long times)
        && times >= 0
        && times <= MAX_SPELLED_OUT
        && value.equals(Expression.ZERO)) {
      reserve((int) times * cells * sections.current().cellBytes(), place, false);
    } else {
      var fill = new Tail.Fill(place, count, value, cells);
      end(fill, count instanceof Literal(long times) ? fill.cellsFor(times) : -1);
    }
  }

  /**
   * Adds cells that are zeros in an output, but leave the memory of a {@link Request.Save} alone.
   */
  public void skip(Text place, long cells) {
    requests.add(new Request.Untouched(place, sections.split()));
    skipped.set(sections.fragment());
    fill(place, new Literal(cells), Expression.ZERO, 1);
    sections.split();
  }

  public void align(Tail.Align align) {
    if (align.padding() instanceof Tail.Padding.Value(long value, int width)) {
      requireFit(align.place(), value, width);
    }
    sections.alignTo(align.multiple());
    long cells = sections.open().settled ? align.cellsAt(sections.address()) : -1;
    if (align.multiple() > 1 && (cells != 0 || !folds)) {
      end(align, cells);
    }
  }

  /** Defines a name as so many zeroed cells among the variables, and stays in this section. */
  public void allocate(Binding name, Text place, long size, long alignment) {
    String back = sections.name();
    sections.enter(
        place,
        name.linkage == Linkage.COMMON ? "COMMON" : ".bss",
        name.linkage == Linkage.COMMON ? Section.Attributes.of(".bss", Section.Kind.ZEROS) : null,
        null);
    align(new Tail.Align(place, alignment, alignment, new Tail.Padding.Usual()));
    define(name, place, sections.here(), Symbol.Kind.OBJECT);
    name.size = new Literal(size);
    fill(place, name.size, Expression.ZERO, 1);
    sections.enter(back);
  }

  /** Replaces each instruction whose size is open by what a rule makes of it in its section. */
  public void reconsider(BiFunction<Tail.Growing, Section, Tail.Growing> rule) {
    for (int index = 0; index < sections.fragmentCount(); index++) {
      Sections.Draft draft = sections.location(index);
      if (draft.tail instanceof Tail.Growing growing) {
        draft.tail = rule.apply(growing, sections.sectionOf(new Position(id, index, 0)));
      }
    }
  }

  /** Whether a section has nothing but zeros so far. */
  public boolean holdsOnlyZeros(String section) {
    var indexes = new HashSet<Integer>();
    for (Sections.Draft draft : sections.fragmentsOf(section)) {
      indexes.add(draft.index);
      if (IntStream.range(draft.from, draft.to).anyMatch(at -> bytes[at] != 0)
          || draft.tail instanceof Tail.Growing
          || draft.tail instanceof Tail.Fill fill && !fill.value().equals(Expression.ZERO)) {
        return false;
      }
    }
    return fixups.stream().noneMatch(it -> indexes.contains(it.fragment()));
  }

  /** Turns a section round that is a list of values of so many cells; false if it is not. */
  public boolean reverse(String section, int cells) {
    var slots = new ArrayList<Integer>();
    var fragments = new HashMap<Integer, Integer>();
    int width = 0;
    for (Sections.Draft draft : sections.fragmentsOf(section)) {
      width = cells * draft.cellBytes;
      if ((draft.to - draft.from) % width != 0
          || draft.tail != null
              && !(draft.tail instanceof Tail.Align align && align.multiple() <= cells)) {
        return false;
      }
      for (int position = draft.from; position < draft.to; position += width) {
        slots.add(position);
        fragments.put(position, draft.index);
      }
    }
    var opposite = new HashMap<Integer, Integer>();
    byte[] before = bytes.clone();
    for (int at = 0; at < slots.size(); at++) {
      int other = slots.get(slots.size() - 1 - at);
      opposite.put(slots.get(at), other);
      System.arraycopy(before, slots.get(at), bytes, other, width);
    }
    var indexes = new HashSet<>(fragments.values());
    for (int at = 0; at < fixups.size(); at++) {
      if (fixups.get(at) instanceof Fixup.Data data
          && data.cells() == cells
          && opposite.get(data.position()) instanceof Integer to) {
        fixups.set(
            at,
            new Fixup.Data(
                Objects.requireNonNull(fragments.get(to)), to, cells, data.place(), data.value()));
      } else if (indexes.contains(fixups.get(at).fragment())) {
        return false;
      }
    }
    return true;
  }

  /** Changes the address. */
  public void move(Text place, Tail.Move.Kind kind, Expression target) {
    long value = evaluator.decide(target);
    boolean known = evaluator.hasValue();
    var move = new Tail.Move(place, kind, known ? new Literal(value) : target);
    end(move, 0);
    sections.moved(move, known ? OptionalLong.of(value) : OptionalLong.empty());
  }

  /** Adds something whose size only the linker can tell. */
  public void tail(Tail tail) {
    end(tail, -1);
  }

  private void end(Tail tail, long cells) {
    pieces.add(tail.place(), sections.open().index, 0, true, tail instanceof Tail.Growing);
    sections.end(tail, cells);
  }

  /** Adds the bytes of an instruction that is encoded already. */
  public void code(Text place, byte[] encoding) {
    startInstruction(place, null);
    int position = reserve(encoding.length, place, true);
    System.arraycopy(encoding, 0, bytes, position, encoding.length);
  }

  /**
   * Encodes a statement whose operands are numbers, for {@link #addPacked}.
   *
   * @return its length; 0 if it must be added as an {@link #instruction}
   */
  public int pack(Shape shape, Tokens tokens, long[] values) {
    Sections.Draft open = sections.open();
    if (!folds || open.relocatable) {
      return Packer.UNSURE;
    }
    int length = encodings.packer.pack(shape, tokens, values, open.addressAt(open.to));
    return open.settled || !encodings.packer.usedAddress() ? length : Packer.UNSURE;
  }

  public void addPacked(Text place, int length) {
    startInstruction(place, null);
    int position = reserve(length, place, true);
    encodings.copyPacked(bytes, position, length);
  }

  /**
   * Adds an instruction. It is encoded at once if its operands are known. Otherwise it becomes a
   * fixup or, if its length depends on them, a tail.
   */
  public void instruction(Instruction instruction) {
    if (!encoder.mayClashWithNext(instruction.candidates())) {
      add(instruction);
      return;
    }
    Position start = sections.here();
    add(instruction);
    requests.add(new Request.Boundary(instruction.place(), start, sections.here()));
  }

  /** Adds the bytes of an instruction; false if they are still open. */
  private boolean addEncoded(Text place, Instruction instruction, Sections.Draft open) {
    evaluator.begin();
    long[] values = instruction.values(evaluator, scratch);
    if (!folds || !evaluator.isFinal() || open.relocatable) {
      return false;
    }
    long address = open.addressAt(open.to);
    int length = encodings.pack(instruction, values, address, 0);
    if (length != Packer.UNSURE && (open.settled || !encodings.packer.usedAddress())) {
      int position = reserve(length, place, true);
      encodings.copyPacked(bytes, position, length);
      return true;
    }
    byte[] encoding =
        open.settled
            ? encode(instruction, values, address, 0)
            : encodings.encodeAnywhere(instruction, values);
    if (encoding != null) {
      int position = reserve(encoding.length, place, true);
      System.arraycopy(encoding, 0, bytes, position, encoding.length);
    }
    return encoding != null;
  }

  private void add(Instruction instruction) {
    Text place = instruction.place();
    startInstruction(place, instruction);
    Sections.Draft open = sections.open();
    if (addEncoded(place, instruction, open)) {
      return;
    }
    Lengths lengths = encodings.lengths(instruction);
    if (lengths.areEqual()) {
      if (fixups.size() - revisited < awaited.length) {
        awaited[fixups.size() - revisited] = evaluator.missing();
      }
      fixups.add(
          new Fixup.Code(
              open.index, reserve(lengths.least(), place, true), lengths.least(), instruction));
      if (folds && fixups.size() - revisited >= REVISIT_EVERY) {
        revisit();
      }
    } else {
      int cellBytes = open.cellBytes;
      tail(new Tail.Growing(instruction, lengths.least() / cellBytes, lengths.most() / cellBytes));
    }
  }

  /** Most labels further down are near, so most fixups need not be kept for the linker. */
  private void revisit() {
    int kept = revisited;
    for (int at = revisited; at < fixups.size(); at++) {
      Fixup fixup = fixups.get(at);
      boolean waits =
          at - revisited < awaited.length
              && awaited[at - revisited] instanceof Binding name
              && name.value == null
              && name.outer == null;
      if (waits || !complete(fixup)) {
        fixups.set(kept++, fixup);
      }
    }
    fixups.subList(kept, fixups.size()).clear();
    awaited = new Binding[REVISIT_EVERY];
    revisited = kept;
  }

  /** Adds an instruction that is there only if the linker takes its way. */
  public void instruction(Instruction instruction, Tail.Way way) {
    startInstruction(instruction.place(), instruction);
    Lengths lengths = encodings.lengths(instruction);
    int cellBytes = sections.open().cellBytes;
    tail(
        new Tail.Growing(
            instruction, lengths.least() / cellBytes, lengths.most() / cellBytes, way));
  }

  private void startInstruction(Text place, @Nullable Instruction instruction) {
    if (!sections.holdsCode(description.code())) {
      throw place.mistake(
          AsmCode.BAD_REGION, "section `" + sections.name() + "` cannot hold instructions");
    }
    if (!recent.isEmpty()) {
      Expression argument = instruction == null ? null : instruction.modifierArgument();
      for (int at = 0; at < recent.size(); at++) {
        recent.get(at).modifierArgument = argument;
      }
      recent.clear();
    }
  }

  /** Null if the values do not fit, which the linker reports. */
  private byte @Nullable [] encode(
      Instruction instruction, long[] values, long address, int atLeast) {
    warnings.clear();
    if (encodings.encode(instruction, values, address, atLeast, warnings)
        instanceof Encoding.Bytes(byte[] encoding)) {
      if (!warnings.isEmpty()) {
        findings.addAll(warnings);
      }
      return encoding;
    }
    return null;
  }

  private boolean complete(Fixup fixup) {
    Sections.Draft fragment = sections.location(fixup.fragment());
    if (!(fixup instanceof Fixup.Code code) || !fragment.settled || fragment.relocatable) {
      return false;
    }
    evaluator.begin();
    long[] values = code.instruction().values(evaluator, scratch);
    if (!evaluator.isFinal()) {
      return false;
    }
    long address = fragment.addressAt(code.position());
    if (encodings.pack(code.instruction(), values, address, code.length()) == code.length()) {
      encodings.copyPacked(bytes, code.position(), code.length());
      return true;
    }
    byte[] encoding = encode(code.instruction(), values, address, code.length());
    if (encoding != null) {
      System.arraycopy(encoding, 0, bytes, code.position(), code.length());
    }
    return encoding != null;
  }

  /** The object. The builder must not be used afterwards. */
  public ObjectFile build() {
    for (Request request : requests) {
      if (request instanceof Request.Keep(_, Name name, boolean exported) && exported) {
        Binding binding = bindings.get(name.index()).resolved();
        binding.linkage = binding.isGlobal() ? binding.linkage : Linkage.GLOBAL;
      }
    }
    sections.markUsed();
    return soFar();
  }

  /** The object as it stands. It is valid until more is added. */
  public ObjectFile soFar() {
    var uses = new LinkedHashMap<Unit, List<Name>>();
    units.forEach((unit, used) -> uses.put(unit, used.stream().map(it -> it.name).toList()));
    return new ObjectFile(
        id,
        arithmetic,
        sections.all(),
        sections.freezeFragments(),
        ByteBuffer.wrap(bytes, 0, sections.size()).asReadOnlyBuffer(),
        new SymbolTable(bindings),
        Collections.unmodifiableList(fixups),
        List.copyOf(requests),
        Collections.unmodifiableMap(uses),
        pieces);
  }
}
