package dev.opwright.assembler.elf;

import dev.opwright.assembler.emit.Emit;
import dev.opwright.assembler.object.BuildAttributes;
import dev.opwright.assembler.object.Definition;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Modified;
import dev.opwright.assembler.object.Fixup;
import dev.opwright.assembler.object.Linkage;
import dev.opwright.assembler.object.Name;
import dev.opwright.assembler.object.ObjectEncoder;
import dev.opwright.assembler.object.ObjectFile;
import dev.opwright.assembler.object.Regions;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.object.Section;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.images.ImageCode;
import dev.opwright.images.Symbol;
import dev.opwright.images.elf.Elf;
import dev.opwright.images.elf.ElfFile;
import dev.opwright.images.elf.ElfTables;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.AddressMap;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Section.Fact;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes an object as an ELF relocatable file, which also holds its whole form. */
public final class ObjectWriter {
  private final ObjectFile object;
  private final Description description;
  private final FlatObject flat;
  private final ElfTables tables;
  private final long functionBits;

  /** The index in the file of each section that is written, by the index of its first part. */
  private final Map<Integer, Integer> indexes = new LinkedHashMap<>();

  private final Map<String, List<Integer>> groups = new LinkedHashMap<>();
  private final List<ElfFile.Entry> symbols = new ArrayList<>();

  /** The index of the symbol for a name, a section's number, a group's signature or a label. */
  private final Map<Object, Integer> symbolOf = new HashMap<>();

  /** The sections whose equal entries another linker may merge, by name. */
  private final Map<String, Request.Merge> merged = new HashMap<>();

  private record Label(int section, long address) {}

  private ObjectWriter(ObjectFile object, Description description, FlatObject flat) {
    this.object = object;
    this.description = description;
    this.flat = flat;
    this.functionBits = AddressMap.of(description).functionBits();
    for (Request request : object.requests()) {
      if (request instanceof Request.Merge merge) {
        merged.put(merge.section(), merge);
      }
    }
    this.tables = new ElfTables(description.code().addressBits() > 32, description.code().order());
  }

  /** The file; null after a finding. */
  public static byte @Nullable [] write(
      ObjectFile object, Processor processor, Diagnostics findings) {
    try {
      byte[] form = ObjectEncoder.encode(object, processor);
      var flat = new FlatObject(object, processor);
      return flat.flatten(findings)
          ? new ObjectWriter(object, processor.description(), flat).write(form)
          : null;
    } catch (Refusal refusal) {
      findings.addAll(refusal.findings());
      return null;
    }
  }

  private byte[] write(byte[] form) {
    Map<Integer, List<FlatObject.Relocation>> relocations =
        flat.relocations.stream().collect(Collectors.groupingBy(FlatObject.Relocation::section));
    flat.sections.keySet().stream()
        .map(it -> object.sections().get(it).attributes().onlyOnce())
        .filter(Objects::nonNull)
        .forEach(it -> groups.put(it, new ArrayList<>()));
    int next = 1 + groups.size();
    for (int section : flat.sections.keySet()) {
      indexes.put(section, next);
      int end = next + (relocations.containsKey(section) ? 2 : 1);
      List<Integer> members =
          groups.getOrDefault(
              object.sections().get(section).attributes().onlyOnce(), new ArrayList<>());
      for (; next < end; next++) {
        members.add(next);
      }
    }
    if (next + 4 >= Elf.SHN_LORESERVE) {
      throw ImageCode.DOES_NOT_FIT.refusal(
          "an object holds at most 65,000 sections and tables of relocations", "split the source");
    }
    List<String> attributes = description.section("elf").texts("object_section");
    Map<String, String> architecture = BuildAttributes.of(description);
    int symbolTable = next + (attributes.isEmpty() ? 1 : 2) + architecture.size();
    addSymbols();
    groups.forEach(
        (signature, members) -> {
          ByteBuffer words = tables.buffer(4 + 4 * members.size()).putInt(Elf.GRP_COMDAT);
          members.forEach(words::putInt);
          tables.add(
              ".group", Elf.SHT_GROUP, 0, symbolTable, symbolIndex(signature), 4, words.array());
        });
    flat.sections.forEach(
        (section, parts) -> {
          Section first = parts.getFirst().section;
          byte[] contents = Objects.requireNonNull(flat.contents.get(section));
          int index = tables.add(header(first, parts.getLast().end * first.cellBytes(), contents));
          if (merged.get(first.name()) instanceof Request.Merge merge) {
            tables.setEntrySize(index, merge.entryBytes());
          }
          if (relocations.get(section) instanceof List<FlatObject.Relocation> own) {
            boolean implicit = flat.kinds.haveImplicitAddends();
            int type = implicit ? Elf.SHT_REL : Elf.SHT_RELA;
            List<ElfFile.Relocation> entries =
                own.stream()
                    .sorted(Comparator.comparingLong(FlatObject.Relocation::offset))
                    .map(it -> implicit ? storeAddend(entry(it), contents) : entry(it))
                    .toList();
            tables.add(
                (implicit ? ".rel" : ".rela") + first.title(),
                type,
                Elf.SHF_INFO_LINK | (first.attributes().onlyOnce() == null ? 0 : Elf.SHF_GROUP),
                symbolTable,
                index,
                8,
                tables.relocations(type, entries));
          }
        });
    if (!attributes.isEmpty()) {
      tables.add(
          attributes.getFirst(),
          (int) ((Fact.Number) description.section("elf").facts("object_section").get(1)).value(),
          0,
          0,
          0,
          1,
          HexFormat.of().parseHex(attributes.getLast().replace(" ", "")));
    }
    tables.addAttributes(architecture);
    tables.add(
        OwnSection.NAME,
        Elf.SHT_PROGBITS,
        Integer.toUnsignedLong(Elf.SHF_EXCLUDE),
        0,
        0,
        1,
        OwnSection.of(form));
    tables.addSymbols(symbols);
    var facts = description.section("elf");
    byte[] bytes =
        tables
            .write(
                Elf.ET_REL,
                (int) facts.number("machine").orElse(0),
                (int) facts.number("flags").orElse(0),
                0,
                0,
                0)
            .array();
    OwnSection.seal(ObjectReader.open(object.id().name(), ByteBuffer.wrap(bytes)), bytes);
    return bytes;
  }

  private ElfFile.Relocation storeAddend(ElfFile.Relocation it, byte[] contents) {
    boolean fits =
        flat.kinds.of(it.type()) instanceof RelocationKind kind
            && new ImplicitAddends(flat.layout().processor)
                .write(kind, contents, (int) it.offset(), it.addend());
    return fits ? it : new ElfFile.Relocation(it.offset(), 0, RelocationKinds.OWN, 0);
  }

  /**
   * Where entries may be merged, an offset from the section's start would not find its label again.
   */
  private boolean isInMerged(Definition name) {
    return name.value() instanceof Expression.Position at
        && merged.containsKey(
            object.sections().get(object.fragments().get(at.fragment()).section()).name());
  }

  private ElfFile.Part header(Section section, long size, byte[] bytes) {
    Section.Attributes it = section.attributes();
    long flags =
        (merged.get(section.name()) instanceof Request.Merge merge
                ? Elf.SHF_MERGE | (merge.strings() ? Elf.SHF_STRINGS : 0)
                : 0)
            | (it.onlyOnce() == null ? 0 : Elf.SHF_GROUP)
            | (!it.kind().isLoaded()
                ? 0
                : Elf.SHF_ALLOC
                    | (it.permissions().execute() ? Elf.SHF_EXECINSTR : 0)
                    | (it.permissions().write() ? Elf.SHF_WRITE : 0)
                    | (it.kind().isPerThread() ? Elf.SHF_TLS : 0));
    long alignment =
        Math.max(
            section.alignment() * section.cellBytes(),
            it.kind() == Section.Kind.CODE ? flat.layout().processor.layout().unitBytes() : 1);
    return new ElfFile.Part(
        section.title(),
        section.reservesOnly() ? Elf.SHT_NOBITS : Elf.typeOf(section.title()),
        flags,
        0,
        0,
        size,
        0,
        0,
        Long.lowestOneBit(alignment),
        ByteBuffer.wrap(bytes));
  }

  private void addSymbols() {
    indexes.forEach(
        (section, index) ->
            add(section, new ElfFile.Entry("", 0, 0, Elf.STB_LOCAL, Elf.STT_SECTION, index)));
    for (FlatObject.Relocation it : flat.relocations) {
      if (it.base() != null
          && it.base().section() == FlatObject.INNER_LABEL
          && !symbolOf.containsKey(new Label(it.section(), it.addend()))) {
        add(
            new Label(it.section(), it.addend()),
            new ElfFile.Entry(
                ".Lhalf" + symbols.size(),
                it.addend() * description.code().cellBytes(),
                0,
                Elf.STB_LOCAL,
                Elf.STT_NOTYPE,
                sectionIndex(it.section())));
      }
    }
    Set<String> globals =
        object.symbols().stream()
            .filter(it -> it.linkage() != Linkage.LOCAL)
            .map(it -> it.name().text())
            .collect(Collectors.toSet());
    int group = 1;
    for (String signature : groups.keySet()) {
      if (!globals.contains(signature)) {
        add(signature, new ElfFile.Entry(signature, 0, 0, Elf.STB_LOCAL, Elf.STT_NOTYPE, group));
      }
      group++;
    }
    indexes.forEach(
        (section, index) ->
            Emit.marks(description, Objects.requireNonNull(flat.sections.get(section)))
                .forEach(
                    it ->
                        symbols.add(
                            new ElfFile.Entry(
                                it.name(),
                                it.value() * description.code().cellBytes(),
                                0,
                                Elf.STB_LOCAL,
                                Elf.STT_NOTYPE,
                                index))));
    object.symbols().stream()
        .filter(
            it ->
                it.linkage() == Linkage.LOCAL
                    && it.value() != null
                    && !it.usage().hidden()
                    && (!it.usage().temporary() || it.usage().used() && isInMerged(it)))
        .forEach(this::addDefined);
    boolean hasThreads =
        object.symbols().stream().anyMatch(it -> it.name().text().equals(Name.THREAD_BASE));
    Set<Name> perThread =
        (hasThreads ? object.fixups().stream() : Stream.<Fixup>empty())
            .flatMap(it -> it.expressions().stream())
            .map(it -> flat.dependences.of(it instanceof Modified modified ? modified.of() : it))
            .filter(Dependence::isPerThread)
            .flatMap(it -> it.added().stream())
            .map(Dependence.Base::name)
            .filter(Objects::nonNull)
            .collect(Collectors.toSet());
    Set<Name> needed = object.needed().stream().map(Definition::name).collect(Collectors.toSet());
    for (Definition it : object.symbols()) {
      if (it.linkage() == Linkage.COMMON) {
        int cellBytes = Regions.dataMemory(description).cellBytes();
        add(
            it.name(),
            new ElfFile.Entry(
                it.name().text(),
                it.alignment() * cellBytes,
                sizeOf(it) * cellBytes,
                Elf.STB_GLOBAL,
                Elf.STT_OBJECT,
                Elf.SHN_COMMON));
      } else if (it.value() != null && it.linkage() != Linkage.LOCAL) {
        addDefined(it);
      } else if (it.value() == null
          && (needed.contains(it.name()) || it.linkage() == Linkage.WEAK)
          && !it.name().text().equals(Name.THREAD_BASE)) {
        add(
            it.name(),
            new ElfFile.Entry(
                it.name().text(),
                0,
                0,
                binding(it, Elf.STB_GLOBAL),
                perThread.contains(it.name()) ? Elf.STT_TLS : Elf.STT_NOTYPE,
                0));
      }
    }
  }

  private static int binding(Definition name, int ifLocal) {
    return name.linkage() == Linkage.LOCAL
        ? ifLocal
        : name.linkage() == Linkage.WEAK ? Elf.STB_WEAK : Elf.STB_GLOBAL;
  }

  private long sizeOf(Definition name) {
    return name.size() == null ? 0 : flat.layout().evaluator.evaluate(name.size());
  }

  /**
   * A global name whose value only this linker can work out is listed as a number, for archives to
   * find it.
   */
  private void addDefined(Definition it) {
    Expression value = Objects.requireNonNull(it.value());
    Dependence on = flat.dependences.ofDefinition(value);
    Section section =
        on.single() instanceof Dependence.Base base && indexes.containsKey(base.section())
            ? object.sections().get(base.section())
            : null;
    if (section != null || on.isNone() || it.linkage() != Linkage.LOCAL) {
      int cellBytes = section == null ? 1 : section.cellBytes();

      boolean isFunction =
          it.kind() == Symbol.Kind.FUNCTION
              || functionBits != 0
                  && value instanceof Expression.Use
                  && flat.layout().evaluator.isFunction(value);
      int type =
          section != null && section.kind().isPerThread()
              ? Elf.STT_TLS
              : isFunction
                  ? Elf.STT_FUNC
                  : it.kind() == Symbol.Kind.OBJECT ? Elf.STT_OBJECT : Elf.STT_NOTYPE;
      add(
          it.name(),
          new ElfFile.Entry(
              it.name().text(),
              flat.layout().evaluator.evaluate(value) * cellBytes | (isFunction ? functionBits : 0),
              sizeOf(it) * cellBytes,
              binding(it, Elf.STB_LOCAL),
              type,
              section == null ? Elf.SHN_ABS : sectionIndex(on.added().getFirst().section())));
    }
  }

  private void add(Object key, ElfFile.Entry symbol) {
    symbols.add(symbol);
    symbolOf.put(key, symbols.size());
    if (symbol.binding() != Elf.STB_LOCAL) {
      symbolOf.put(symbol.name(), symbols.size());
    }
  }

  private int sectionIndex(int section) {
    return Objects.requireNonNull(indexes.get(section));
  }

  private int symbolIndex(Object key) {
    return symbolOf.getOrDefault(key, 0);
  }

  private ElfFile.Relocation entry(FlatObject.Relocation it) {
    Dependence.Base base = it.base();
    if (base == null) {
      return new ElfFile.Relocation(it.offset(), 0, it.type(), it.addend());
    } else if (base.section() == FlatObject.INNER_LABEL) {
      return new ElfFile.Relocation(
          it.offset(), symbolIndex(new Label(it.section(), it.addend())), it.type(), 0);
    } else if (base.name() != null && symbolOf.containsKey(base.name())) {
      return new ElfFile.Relocation(it.offset(), symbolIndex(base.name()), it.type(), it.addend());
    }
    int section = symbolIndex(base.section());
    return new ElfFile.Relocation(
        it.offset(),
        section,
        section == 0 ? RelocationKinds.OWN : it.type(),
        it.addend() + flat.valueOf(base));
  }
}
