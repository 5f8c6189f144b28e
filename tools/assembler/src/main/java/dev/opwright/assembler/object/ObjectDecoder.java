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
import dev.opwright.assembler.text.Origin;
import dev.opwright.assembler.text.Places;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.images.Permissions;
import dev.opwright.images.Symbol;
import dev.opwright.isa.Processor;
import dev.opwright.isa.encode.Match;
import dev.opwright.isa.state.Memory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads what {@link ObjectEncoder} has stored, and puts its sections into the regions of a link.
 */
public final class ObjectDecoder {
  private static final int MAX_DEPTH = 1000;

  private final ByteBuffer in;
  private final Processor processor;
  private final Regions regions;
  private final boolean withNotes;
  private final Function<String, Refusal> malformed;
  private final ObjectId id = new ObjectId();
  private final String processorName;
  private final List<Text> places = new ArrayList<>();
  private final List<Unit> units = new ArrayList<>();
  private final List<Fragment> fragments = new ArrayList<>();
  private final Map<String, Boolean> groups = new HashMap<>();
  private final Set<String> discarded = new HashSet<>();
  private List<String> strings = List.of();
  private List<Name> names = List.of();
  private List<Section> sections = List.of();
  private Arithmetic arithmetic = Arithmetic.EXACT;
  private int fragmentCount;

  public ObjectDecoder(
      ByteBuffer in,
      Processor processor,
      Regions regions,
      boolean withNotes,
      Function<String, Refusal> malformed) {
    this.in = in;
    this.processor = processor;
    this.regions = regions;
    this.withNotes = withNotes;
    this.malformed = malformed;
    if (number() != ObjectEncoder.VERSION) {
      throw malformed.apply("a later release of Opwright has written it");
    }
    processorName = chars();
  }

  /** That of the description that it was made with. */
  public String processorName() {
    return processorName;
  }

  public ObjectFile decode(String file, Places describers) {
    id.name = file;
    strings = list(this::chars);
    readPlaces(describers);
    arithmetic =
        new Arithmetic(
            below(65), number() != 0, number(), number(), named(Arithmetic.Overflow.values()));
    ByteBuffer bytes = ByteBuffer.wrap(bytes()).asReadOnlyBuffer();
    List<String> texts = list(this::string);
    names =
        IntStream.range(0, texts.size()).mapToObj(at -> new Name(id, at, texts.get(at))).toList();
    var uses = new LinkedHashMap<Unit, List<Name>>();
    for (int count = length(); count > 0; count--) {
      units.add(new Unit(named(Unit.Kind.values()), string(), place(), optional(units)));
      uses.put(units.getLast(), list(() -> element(names)));
    }
    sections = list(this::section);
    fragmentCount = length();
    for (int from = 0; fragments.size() < fragmentCount; from = fragments.getLast().to()) {
      fragments.add(
          new Fragment(
              below(sections.size()),
              from,
              from + below(bytes.limit() - from + 1),
              tail(),
              null,
              false));
    }
    SymbolTable symbols = SymbolTable.of(names.stream().map(this::definition).toList());
    List<Fixup> fixups = list(this::fixup);
    List<Request> requests = list(this::request);
    var pieces = new Pieces();
    for (int count = length(); count > 0; count--) {
      Text place = place();
      int fragment = below(fragmentCount);
      int size = below(bytes.limit() + 1);
      long flags = number();
      pieces.add(place, fragment, size, (flags & 1) != 0, (flags & 2) != 0);
    }
    return new ObjectFile(
        id,
        arithmetic,
        sections,
        List.copyOf(fragments),
        bytes,
        symbols,
        fixups,
        requests,
        uses,
        pieces);
  }

  /** The texts of all places are joined, so that an offset tells the place. */
  private void readPlaces(Places describers) {
    record Stored(String function, String file, String text, long line) {}
    List<Stored> stored = list(() -> new Stored(string(), string(), string(), number()));
    int[] starts = new int[stored.size()];
    var chars = new StringBuilder();
    for (int at = 0; at < starts.length; at++) {
      starts[at] = chars.length();
      chars.append(stored.get(at).text).append('\n');
    }
    Origin origin =
        describers.origin(
            chars.toString(),
            offset -> {
              int found = Arrays.binarySearch(starts, offset);
              Stored it = stored.get(found >= 0 ? found : -found - 2);
              return id.name
                  + (it.function.isEmpty() ? "" : ": in " + it.function)
                  + (it.file.isEmpty() ? "" : " (" + it.file + ":" + it.line + ")");
            });
    for (int at = 0; at < starts.length; at++) {
      places.add(new Text(origin, starts[at], starts[at] + stored.get(at).text.length()));
    }
  }

  private Section section() {
    String name = string();
    Section.Kind kind = named(Section.Kind.values());
    String group = string();
    String once = string();
    String title = string();
    long flags = number();
    long priority = number();
    long subsection = number();
    long alignment = number();
    Unit unit = optional(units);
    Memory memory = regions.memory(name, Optional.of(string()));
    long size = number();
    if (!once.isEmpty() && !groups.computeIfAbsent(once, regions::claimGroup)) {
      discarded.add(name);
    }
    boolean isNotes = kind == Section.Kind.NOTES;
    kind = discarded.contains(name) || isNotes && !withNotes ? Section.Kind.DROPPED : kind;
    Area area =
        size == 0
            ? regions.require(null, title, group, isNotes ? Section.Kind.NOTES : kind)
            : regions.adopt(
                new Area(
                    string(),
                    memory,
                    number(),
                    size,
                    optionalNumber(),
                    optionalNumber(),
                    list(this::string).stream().findFirst(),
                    list(this::string)));
    if (area.memory().cellBits() != (isNotes ? 8 : memory.cellBits()) || alignment <= 0) {
      throw malformed.apply("section " + name + " is for the memory `" + memory.name() + "`");
    }
    var attributes =
        new Section.Attributes(
            kind,
            new Permissions((flags & 1) != 0, (flags & 2) != 0, (flags & 4) != 0),
            group,
            priority,
            (flags & 8) != 0,
            subsection == 0 ? null : new Section.Subsection(title, subsection),
            once.isEmpty() ? null : once,
            (flags & 16) != 0);
    return new Section(name, attributes, area, unit, OptionalLong.empty(), alignment);
  }

  private @Nullable Tail tail() {
    return switch (string()) {
      case "" -> null;
      case "growing" ->
          new Tail.Growing(instruction(), (int) number(), (int) number(), way(number()));
      case "fill" -> new Tail.Fill(place(), expression(0), expression(0), (int) number());
      case "align" -> new Tail.Align(place(), number(), number(), padding((int) number()));
      case "move" -> {
        Text place = place();
        Expression target = expression(0);
        yield new Tail.Move(place, named(Tail.Move.Kind.values()), target);
      }
      case "leb128" -> new Tail.Leb128(place(), expression(0), number() != 0);
      default -> throw damaged();
    };
  }

  private static Tail.@Nullable Way way(long stored) {
    return stored < 0 ? null : new Tail.Way((int) stored / 2, stored % 2 != 0);
  }

  private Tail.Padding padding(int width) {
    return width > 0
        ? new Tail.Padding.Value(number(), width)
        : width == 0
            ? new Tail.Padding.Usual()
            : width == -1 ? new Tail.Padding.Skip() : new Tail.Padding.BeforeCode();
  }

  private Definition definition(Name name) {
    Symbol.Kind kind = named(Symbol.Kind.values());
    Linkage linkage = named(Linkage.values());
    long flags = number();
    var usage =
        new Definition.Usage(
            (flags & 1) != 0,
            (flags & 2) != 0,
            (flags & 4) != 0,
            (flags & 8) != 0,
            (int) number(),
            (int) number());
    long alignment = number();
    Name outer = optional(names);
    Unit unit = optional(units);
    Text place = (flags & 16) != 0 ? place() : null;
    Expression value = optionalExpression(0);
    boolean isGone =
        linkage != Linkage.LOCAL
            && value instanceof Position at
            && discarded.contains(sections.get(fragments.get(at.fragment()).section()).name());
    return new Definition(
        name,
        isGone ? null : value,
        place,
        outer,
        unit,
        kind,
        linkage,
        optionalExpression(0),
        alignment,
        optionalExpression(0),
        usage);
  }

  private Fixup fixup() {
    int fragment = below(fragmentCount);
    int position = below(fragments.get(fragment).to());
    if (string().equals("code")) {
      return new Fixup.Code(
          fragment, position, below(fragments.get(fragment).to() - position + 1), instruction());
    }
    Text place = place();
    Expression value = expression(0);
    return new Fixup.Data(
        fragment, position, below(fragments.get(fragment).to() - position + 1), place, value);
  }

  private Request request() {
    String kind = string();
    Text place = place();
    return switch (kind) {
      case "assertion" -> {
        Expression condition = expression(0);
        yield new Request.Assertion(
            place,
            below(fragmentCount),
            condition,
            code(),
            list(this::string).stream().findFirst().orElse(null));
      }
      case "message" ->
          new Request.Message(
              place,
              below(fragmentCount),
              code(),
              list(() -> Objects.requireNonNullElse(optionalExpression(0), string())));
      case "keep" -> new Request.Keep(place, element(names), number() != 0);
      case "boundary" -> new Request.Boundary(place, position(), position());
      case "entry" -> new Request.Entry(place, expression(0));
      default -> throw damaged();
    };
  }

  private AsmCode code() {
    String code = string();
    return Arrays.stream(AsmCode.values())
        .filter(it -> it.id().equals(code))
        .findFirst()
        .orElseThrow(this::damaged);
  }

  private Instruction instruction() {
    Text place = place();
    Match match =
        new StoredMatch(list(() -> (int) number()), list(this::string), list(this::string))
            .again(processor, place);
    if (match == null) {
      throw malformed.apply("the description no longer reads " + place.quoted() + " as it did");
    }
    var arguments = new Expression[match.arguments().size()];
    Arrays.setAll(arguments, _ -> expression(0));
    byte[] sample = bytes();
    return new Instruction(place, match, arguments, sample.length == 0 ? null : sample);
  }

  private Position position() {
    if (expression(0) instanceof Position at) {
      return at;
    }
    throw damaged();
  }

  private Expression expression(int depth) {
    if (optionalExpression(depth) instanceof Expression expression) {
      return expression;
    }
    throw damaged();
  }

  private @Nullable Expression optionalExpression(int depth) {
    int next = depth + 1;
    return switch (depth > MAX_DEPTH ? "too deep" : string()) {
      case "" -> null;
      case "number" -> new Literal(number());
      case "name" -> new Use(element(names), null);
      case "position" -> new Position(id, below(fragmentCount), number());
      case "size" -> expression(next) instanceof Use use ? new SizeOf(use) : null;
      case "choice" -> new Choice(expression(next), expression(next), expression(next));
      case "prefix" -> withTruth(new Prefix(named(Operator.values()), expression(next)));
      case "infix" ->
          withTruth(new Infix(named(Operator.values()), expression(next), expression(next)));
      case "modified" -> {
        String name = string();
        Position site = position();
        yield new Modified(
            processor.description().assembly().modifiers().stream()
                .filter(it -> it.name().equals(name))
                .findFirst()
                .orElseThrow(this::damaged),
            expression(next),
            site);
      }
      default -> throw damaged();
    };
  }

  /** The link may count with another dialect's value of truth. */
  private Expression withTruth(Expression it) {
    Operator operator = it instanceof Infix infix ? infix.operator() : ((Prefix) it).operator();
    return switch (operator) {
      case BOTH, EITHER, ONLY_ONE, NOT ->
          new Choice(it, new Literal(arithmetic.wrap(arithmetic.logicalTruth())), Expression.ZERO);
      default ->
          operator.compares()
              ? new Choice(it, new Literal(arithmetic.wrap(arithmetic.truth())), Expression.ZERO)
              : it;
    };
  }

  private Text place() {
    return element(places);
  }

  private String string() {
    return element(strings);
  }

  private <E extends Enum<E>> E named(E[] values) {
    String name = string();
    for (E value : values) {
      if (value.name().equals(name)) {
        return value;
      }
    }
    throw damaged();
  }

  private <T> T element(List<T> all) {
    return all.get(below(all.size()));
  }

  private <T> @Nullable T optional(List<T> all) {
    long index = number();
    return index < 0 || index >= all.size() ? null : all.get((int) index);
  }

  private OptionalLong optionalNumber() {
    return list(this::number).stream().mapToLong(it -> it).findFirst();
  }

  private <T> List<T> list(Supplier<T> reader) {
    int count = length();
    var items = new ArrayList<T>(count);
    while (items.size() < count) {
      items.add(reader.get());
    }
    return items;
  }

  private String chars() {
    char[] chars = new char[length()];
    for (int at = 0; at < chars.length; at++) {
      chars[at] = (char) number();
    }
    return new String(chars);
  }

  private byte[] bytes() {
    byte[] bytes = new byte[length()];
    in.get(bytes);
    return bytes;
  }

  /** A count of things that each take a byte or more. */
  private int length() {
    long count = number();
    if (count < 0 || count > in.remaining()) {
      throw damaged();
    }
    return (int) count;
  }

  private int below(int limit) {
    long value = number();
    if (value < 0 || value >= limit) {
      throw damaged();
    }
    return (int) value;
  }

  private long number() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE && in.hasRemaining(); shift += 7) {
      int group = in.get();
      value |= (group & 0x7FL) << shift;
      if (group >= 0) {
        return value >>> 1 ^ -(value & 1);
      }
    }
    throw damaged();
  }

  private Refusal damaged() {
    return malformed.apply("its stored form is damaged");
  }
}
