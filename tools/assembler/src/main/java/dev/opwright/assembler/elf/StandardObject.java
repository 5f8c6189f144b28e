package dev.opwright.assembler.elf;

import dev.opwright.assembler.directives.ElfSections;
import dev.opwright.assembler.object.Area;
import dev.opwright.assembler.object.Arithmetic;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Infix;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Linkage;
import dev.opwright.assembler.object.ObjectBuilder;
import dev.opwright.assembler.object.ObjectFile;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.object.Regions;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.Origin;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.images.ImageCode;
import dev.opwright.images.Permissions;
import dev.opwright.images.Symbol;
import dev.opwright.images.elf.Elf;
import dev.opwright.images.elf.ElfFile;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes an object of an ELF file's sections, symbols and relocations. */
final class StandardObject {
  /** From {@code offset} on, a section's bytes are those of a fragment, from {@code position}. */
  private record Cut(long offset, Position start, int position) {}

  /** A section that is read. */
  static final class Input {
    final ElfFile.Part part;
    final ByteBuffer data;
    final List<ElfFile.Relocation> relocations = new ArrayList<>();
    private final List<Cut> cuts = new ArrayList<>();
    Section.Attributes attributes;
    @Nullable Area area;
    boolean hasData;

    Input(ElfFile.Part part, ByteBuffer data, Section.Attributes attributes) {
      this.part = part;
      this.data = data;
      this.attributes = attributes;
    }

    long size() {
      return part.type() == Elf.SHT_NOBITS ? part.size() : data.limit();
    }

    int cellBytes() {
      return Objects.requireNonNull(area).memory().cellBytes();
    }

    private Cut cutAt(long offset) {
      int low = 0;
      for (int high = cuts.size() - 1; low < high; ) {
        int middle = (low + high + 1) >>> 1;
        if (cuts.get(middle).offset <= offset) {
          low = middle;
        } else {
          high = middle - 1;
        }
      }
      return cuts.get(low);
    }

    Position position(long offset) {
      Cut cut = cutAt(offset);
      return new Position(
          cut.start.object(),
          cut.start.fragment(),
          cut.start.offset() + (offset - cut.offset) / cellBytes());
    }

    int fragmentAt(long offset) {
      return cutAt(offset).start.fragment();
    }

    /** Where a byte is among the object's. */
    int index(long offset) {
      Cut cut = cutAt(offset);
      return cut.position + (int) (offset - cut.offset);
    }
  }

  final ObjectReader reader;
  final ElfFile file;
  final ObjectBuilder out;
  final String name;
  final @Nullable Input[] inputs;
  List<ElfFile.Entry> symbols = List.of();
  private final Origin origin;
  private @Nullable Binding[] bindings = {};
  private @Nullable ObjectLines lines;

  StandardObject(ObjectReader reader, String name, ElfFile file) {
    this.reader = reader;
    this.name = name;
    this.file = file;
    this.inputs = new Input[file.sections.size()];
    this.out =
        new ObjectBuilder(reader.processor, Arithmetic.EXACT, reader.regions, reader.findings);
    this.origin = reader.places.origin("", this::describe);
  }

  ObjectFile read() {
    out.setName(name);
    for (int index = 0; index < inputs.length; index++) {
      inputs[index] = input(file.section(index));
    }
    file.sections.stream()
        .filter(it -> it.type() == Elf.SHT_SYMTAB)
        .findFirst()
        .ifPresent(
            it ->
                symbols =
                    reader.functionBits == 0
                        ? file.symbols(it)
                        : file.symbols(it).stream().map(this::withoutFunctionBits).toList());
    bindings = new Binding[symbols.size()];
    for (ElfFile.Part part : file.sections) {
      if (part.type() == Elf.SHT_GROUP) {
        group(part);
      } else if ((part.type() == Elf.SHT_RELA || part.type() == Elf.SHT_REL)
          && inputAt(part.info()) instanceof Input input) {
        for (ElfFile.Relocation it : file.relocations(part)) {
          input.relocations.add(part.type() == Elf.SHT_RELA ? it : withAddend(it, input, part));
        }
      }
    }
    var relocations = new RelocationReader(this);
    for (Input input : inputs) {
      if (input != null) {
        input.relocations.sort(Comparator.comparingLong(ElfFile.Relocation::offset));
        contents(input, relocations);
      }
    }
    for (ElfFile.Entry symbol : symbols) {
      if (symbol.name().equals("$d") && inputAt(symbol.section()) instanceof Input input) {
        input.hasData = true;
      }
    }
    for (int index = 1; index < symbols.size(); index++) {
      if (isListed(symbols.get(index))) {
        binding(index);
      }
    }
    relocations.addFixups();
    for (int index = 0; index < bindings.length; index++) {
      if (bindings[index] instanceof Binding binding) {
        define(binding, symbols.get(index));
      }
    }
    for (Input input : reader.scripted ? new Input[0] : inputs) {
      if (input != null
          && ElfSections.runsBackwards(input.part.name())
          && !out.reverse(input.part.name(), (file.wide ? 8 : 4) / input.cellBytes())) {
        throw file.malformed(input.part.name() + " is no list of addresses");
      }
    }
    return out.build();
  }

  private ElfFile.Relocation withAddend(ElfFile.Relocation it, Input input, ElfFile.Part table) {
    ByteBuffer data = input.data;
    if (!reader.kinds.haveImplicitAddends()) {
      throw unsupported("relocations without addends (" + table.name() + ")");
    }
    // One that is unknown or lies outside is reported as the others are.
    if (!(reader.kinds.of(it.type()) instanceof RelocationKind kind)
        || it.offset() < 0
        || it.offset() >= data.limit()) {
      return it;
    }
    long addend =
        new ImplicitAddends(reader.processor)
            .read(
                kind,
                data.array(),
                data.arrayOffset() + (int) it.offset(),
                data.arrayOffset() + data.limit())
            .orElseThrow(
                () ->
                    unsupported(
                        "%s on bytes that hold no addend (%s+%#x)"
                            .formatted(kind.name(), input.part.name(), it.offset())));
    return new ElfFile.Relocation(it.offset(), it.symbol(), it.type(), addend);
  }

  private ElfFile.Entry withoutFunctionBits(ElfFile.Entry it) {
    long bits = it.type() == Elf.STT_FUNC ? reader.functionBits : 0;
    return bits == 0
        ? it
        : new ElfFile.Entry(
            it.name(), it.value() & ~bits, it.size(), it.binding(), it.type(), it.section());
  }

  @Nullable Input inputAt(int index) {
    return index > 0 && index < inputs.length ? inputs[index] : null;
  }

  Refusal unsupported(String what) {
    return ImageCode.WRONG_KIND.refusal(
        name + " has " + what + ", which cannot be linked",
        "build it for a static program, without -fPIC, -flto and -gz=zstd");
  }

  private @Nullable Input input(ElfFile.Part part) {
    boolean loaded = part.has(Elf.SHF_ALLOC);
    if (!loaded
        && (!reader.withNotes && (!reader.scripted || part.name().startsWith(".debug"))
            || part.type() != Elf.SHT_PROGBITS
            || part.has(Elf.SHF_EXCLUDE)
            || part.size() == 0
            || part.name().equals(".comment"))) {
      return null;
    } else if (part.alignment() < 0
        || part.alignment() > 1 << 30
        || Long.bitCount(part.alignment()) > 1
        || part.size() < 0) {
      throw file.malformed("section " + part.name() + " has an impossible size or alignment");
    }
    file.spend(part.data().remaining());
    String flags =
        "a"
            + (part.has(Elf.SHF_WRITE) ? "w" : "")
            + (part.has(Elf.SHF_EXECINSTR) ? "x" : "")
            + (part.has(Elf.SHF_TLS) ? "T" : "")
            + (part.has(Elf.SHF_GNU_RETAIN) || part.type() == Elf.SHT_NOTE ? "R" : "");
    Section.Attributes attributes =
        ElfSections.attributes(part.name(), flags, part.type() == Elf.SHT_NOBITS)
            .allowing(new Permissions(true, part.has(Elf.SHF_WRITE), part.has(Elf.SHF_EXECINSTR)));
    attributes =
        !loaded
            ? attributes.as(Section.Kind.NOTES)
            : attributes.group().equals(part.name())
                ? inFamily(attributes, part.name())
                : attributes;
    if (part.name().startsWith(".gnu.linkonce.") && !reader.regions.claimGroup(part.name())) {
      attributes = attributes.as(Section.Kind.DROPPED);
    }
    return new Input(
        part, part.has(Elf.SHF_COMPRESSED) ? file.inflate(part) : part.data(), attributes);
  }

  /**
   * Small data follows the other data, so that the bounds of {@code .data} and {@code .bss} cover
   * it.
   */
  private static Section.Attributes inFamily(Section.Attributes attributes, String name) {
    String family = ElfSections.family(name);
    boolean isSmall = List.of(".sdata", ".sbss", ".srodata").contains(family);
    return attributes.among(isSmall ? "." + family.substring(2) : family, isSmall ? 1 : 0);
  }

  /** Of a group that several objects have, only the first copy stays. */
  private void group(ElfFile.Part part) {
    ByteBuffer in = part.data().duplicate().order(file.order);
    ElfFile.Entry symbol = symbol(part.info());
    String signature =
        symbol.type() == Elf.STT_SECTION ? file.section(symbol.section()).name() : symbol.name();
    boolean once = in.remaining() >= 4 && (in.getInt() & Elf.GRP_COMDAT) != 0;
    boolean stays = !once || reader.regions.claimGroup(signature);
    while (in.remaining() >= 4) {
      if (inputAt(in.getInt()) instanceof Input member) {
        member.attributes =
            stays
                ? member.attributes.kept(
                    once ? signature : name + signature, member.attributes.retained())
                : member.attributes.as(Section.Kind.DROPPED);
      }
    }
  }

  private void contents(Input input, RelocationReader relocations) {
    Text start = place(input, 0);
    out.sections().enterNew(start, input.part.name(), input.attributes);
    input.area = out.sections().current().area();
    if (input.size() % input.cellBytes() != 0) {
      throw file.malformed("section " + input.part.name() + " has no whole number of cells");
    }
    // The alignment in a compressed section's header is that of the compressed form.
    out.sections()
        .alignTo(
            input.part.has(Elf.SHF_COMPRESSED)
                ? 1
                : Math.max(1, input.part.alignment() / input.cellBytes()));
    input.cuts.add(new Cut(0, out.sections().here(), out.position()));
    if (input.part.type() == Elf.SHT_NOBITS) {
      out.fill(start, new Literal(input.size() / input.cellBytes()), Expression.ZERO, 1);
      return;
    }
    int done = 0;
    for (RelocationReader.Opening opening : relocations.openings(input)) {
      copy(input, done, opening.offset());
      if (opening.tail() instanceof Tail.Align align) {
        out.align(align);
      } else {
        out.tail(opening.tail());
      }
      done = opening.offset() + opening.length();
      input.cuts.add(new Cut(done, out.sections().here(), out.position()));
    }
    copy(input, done, input.data.limit());
  }

  private void copy(Input input, int from, int to) {
    byte[] bytes = new byte[to - from];
    input.data.get(from, bytes);
    if (to > from && input.attributes.kind() == Section.Kind.CODE) {
      out.code(place(input, from), bytes);
    } else if (to > from) {
      out.bytes(place(input, from), bytes);
    }
  }

  ElfFile.Entry symbol(int index) {
    if (index < 0 || index >= symbols.size()) {
      throw file.malformed("it names a symbol that it lacks");
    }
    return symbols.get(index);
  }

  /** Marks of code and data say something only in a section that has both. */
  private boolean isListed(ElfFile.Entry symbol) {
    return symbol.binding() != Elf.STB_LOCAL
        || symbol.type() != Elf.STT_SECTION
            && symbol.type() != Elf.STT_FILE
            && !symbol.name().isEmpty()
            && !symbol.name().startsWith(".L")
            && (inputAt(symbol.section()) instanceof Input input
                ? !symbol.name().startsWith("$")
                    || input.hasData && input.attributes.kind() == Section.Kind.CODE
                : symbol.section() == Elf.SHN_ABS);
  }

  Binding binding(int index) {
    ElfFile.Entry symbol = symbol(index);
    Binding binding = bindings[index];
    if (binding == null) {
      binding = out.name(symbol.name());
      bindings[index] = binding;
    }
    return binding;
  }

  private void define(Binding binding, ElfFile.Entry symbol) {
    boolean isGlobal = symbol.binding() != Elf.STB_LOCAL;
    binding.linkage =
        !isGlobal
            ? Linkage.LOCAL
            : symbol.binding() == Elf.STB_WEAK ? Linkage.WEAK : Linkage.GLOBAL;
    binding.hidden = !isListed(symbol);
    binding.used = true;
    binding.setPlace(new Text(origin, 0, 0));
    if (symbol.type() > Elf.STT_TLS || symbol.name().equals("__gnu_lto_slim")) {
      throw unsupported(
          symbol.type() > Elf.STT_TLS
              ? "the indirect function `" + symbol.name() + "`"
              : "only a compiler's intermediate code");
    } else if (symbol.section() == Elf.SHN_ABS) {
      binding.value = new Literal(symbol.value());
    } else if (symbol.section() == Elf.SHN_COMMON) {
      if (symbol.size() < 0
          || symbol.value() <= 0
          || symbol.value() > 1 << 30
          || symbol.type() == Elf.STT_TLS) {
        throw file.malformed(
            "the common name `" + symbol.name() + "` has an impossible size, type or alignment");
      }
      int cellBytes = Regions.dataMemory(reader.processor.description()).cellBytes();
      binding.linkage = Linkage.COMMON;
      binding.size = new Literal(Math.ceilDiv(symbol.size(), cellBytes));
      binding.alignment = Math.ceilDiv(symbol.value(), cellBytes);
    } else if (inputAt(symbol.section()) instanceof Input input
        && !(isGlobal && input.attributes.kind() == Section.Kind.DROPPED)) {
      binding.value = input.position(symbol.value());
      binding.setPlace(place(input, Math.clamp(symbol.value(), 0, input.data.limit())));
      binding.kind =
          symbol.type() == Elf.STT_FUNC
              ? Symbol.Kind.FUNCTION
              : symbol.type() == Elf.STT_NOTYPE ? Symbol.Kind.LABEL : Symbol.Kind.OBJECT;
      binding.size =
          symbol.size() == 0
              ? null
              : new Infix(
                  Operator.SUBTRACT, input.position(symbol.value() + symbol.size()), binding.value);
    } else if (symbol.section() != 0) {
      file.section(symbol.section());
    }
  }

  /** A place is an offset in the file. */
  Text place(Input input, long offset) {
    int at =
        input.part.has(Elf.SHF_COMPRESSED) || !input.data.hasRemaining()
            ? 0
            : (int) (input.part.offset() + offset);
    return new Text(origin, at, at);
  }

  private ObjectLines lines() {
    if (lines == null) {
      lines = new ObjectLines(reader.kinds, file, symbols);
    }
    return lines;
  }

  private String describe(int at) {
    for (int index = 0; index < inputs.length; index++) {
      if (inputs[index] instanceof Input input
          && at >= input.part.offset()
          && at - input.part.offset() < input.part.data().limit()) {
        long offset = at - input.part.offset();
        int section = index;
        String within =
            symbols.stream()
                .filter(
                    it ->
                        it.section() == section
                            && it.value() <= offset
                            && isListed(it)
                            && !it.name().startsWith("$"))
                .max(Comparator.comparingLong(ElfFile.Entry::value))
                .map(
                    it ->
                        ": in "
                            + (input.attributes.kind() == Section.Kind.CODE ? "function `" : "`")
                            + it.name()
                            + "`")
                .orElse("");
        return name
            + within
            + " ("
            + lines().find(section, offset).orElse("%s+%#x".formatted(input.part.name(), offset))
            + ")";
      }
    }
    return name;
  }
}
