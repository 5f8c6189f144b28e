package dev.opwright.assembler.ld65;

import dev.opwright.assembler.decide.Addresses;
import dev.opwright.assembler.decide.FilePlacer;
import dev.opwright.assembler.decide.Layout;
import dev.opwright.assembler.decide.PlacedFragment;
import dev.opwright.assembler.decide.PlacedSection;
import dev.opwright.assembler.ld65.Configuration.Kind;
import dev.opwright.assembler.ld65.Configuration.MemoryArea;
import dev.opwright.assembler.ld65.Configuration.SegmentRule;
import dev.opwright.assembler.ld65.Configuration.SymbolRule;
import dev.opwright.assembler.ld65.Configuration.Term;
import dev.opwright.assembler.object.Arithmetic;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression.Late;
import dev.opwright.assembler.object.Expression.Use;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.images.ImageFiles;
import dev.opwright.isa.model.Chunk;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Places segments into memory areas, and those into files, as ld65 does. */
final class ConfigurationPlacer implements FilePlacer {
  /** Every object of ca65 has these, even if they are empty. */
  private static final Set<String> ALWAYS = Set.of("CODE", "RODATA", "DATA", "BSS", "ZEROPAGE");

  /** A segment in an area, which it runs in or is loaded from. */
  private record Entry(SegmentRule rule, long gap, long address, long size) {}

  /** An area as it was last placed. */
  private record Filled(
      MemoryArea area, long start, long size, long last, OptionalInt bank, List<Entry> entries) {}

  private final Configuration configuration;
  private final long origin;
  private final Map<String, List<PlacedSection>> parts = new LinkedHashMap<>();
  private final List<SegmentRule> present = new ArrayList<>();

  /** The names that the configuration defines. */
  private final Map<String, Long> values = new HashMap<>();

  private final List<Filled> filled = new ArrayList<>();

  /** What is wrong with the latest placing. */
  private final List<Diagnostic> findings = new ArrayList<>();

  private @Nullable Layout claimed;

  ConfigurationPlacer(Configuration configuration, long origin) {
    this.configuration = configuration;
    this.origin = origin;
  }

  private Layout layout() {
    return Objects.requireNonNull(claimed);
  }

  @Override
  public void claim(Layout layout) {
    claimed = layout;
    for (PlacedSection part : layout.sections) {
      if (part.isLoaded() && !part.section.isTest()) {
        parts
            .computeIfAbsent(Configuration.segmentOf(part.section.name()), _ -> new ArrayList<>())
            .add(part);
      }
    }
    for (SegmentRule rule : configuration.segments()) {
      if (parts.containsKey(rule.name().toString()) || ALWAYS.contains(rule.name().toString())) {
        present.add(rule);
        Stream.of("LOAD", "RUN", "SIZE").forEach(it -> define(rule.defines(), rule.name(), it, 0));
      } else if (!rule.isOptional()) {
        layout.findings.add(
            rule.name()
                .finding(AsmCode.RAISED, "no source has the segment " + rule.name().quoted())
                .withHelp("if that is meant, add `optional = yes`"));
      }
    }
    for (MemoryArea area : configuration.areas()) {
      Stream.of("START", "SIZE", "LAST", "FILEOFFS")
          .forEach(it -> define(area.defines(), area.name(), it, 0));
    }
    configuration.symbols().forEach(this::claim);
    for (Binding name : layout.names) {
      if (!name.isDefined() && name.outer == null && values.containsKey(name.text())) {
        name.value = new Late(() -> values.getOrDefault(name.text(), 0L));
      }
    }
  }

  private void claim(String name, SymbolRule rule) {
    boolean isExported = layout().exported.containsKey(name);
    if (rule.value() == null && !isExported) {
      layout()
          .findings
          .add(
              rule.name()
                  .finding(AsmCode.UNKNOWN_NAME, "no source exports " + rule.name().quoted())
                  .withHelp(
                      "cc65's libraries cannot be linked; export it from a source of your own, or"
                          + " give it with --defsym"));
    } else if (rule.value() != null && isExported && !rule.isWeak()) {
      layout()
          .findings
          .add(
              rule.name()
                  .finding(AsmCode.DUPLICATE, "a source exports " + rule.name().quoted() + " too"));
    } else if (!isExported) {
      values.put(name, 0L);
    }
  }

  private void define(boolean wanted, Text of, String what, long value) {
    if (wanted) {
      values.put("__" + of + "_" + what + "__", value);
    }
  }

  private long value(Term term) {
    try {
      return term.value(
          name -> {
            if (name.is("%S")) {
              return origin;
            } else if (values.get(name.toString()) instanceof Long own) {
              return own;
            } else if (layout().exported.get(name.toString()) instanceof Binding exported) {
              layout().evaluator.addressesChanged();
              return layout().evaluator.evaluate(new Use(exported.name, null));
            }
            throw name.mistake(
                AsmCode.UNKNOWN_NAME,
                name.quoted() + " is not defined",
                "export it from a source, or give it with --defsym");
          });
    } catch (Refusal refusal) {
      findings.addAll(refusal.findings());
      return 0;
    }
  }

  @Override
  public boolean place(Addresses addresses) {
    Map<String, Long> before = Map.copyOf(values);
    findings.clear();
    filled.clear();
    configuration
        .symbols()
        .forEach(
            (name, rule) -> {
              if (values.containsKey(name) && rule.value() instanceof Term term) {
                values.put(name, value(term));
              }
            });
    var fileSizes = new HashMap<String, Long>();
    for (MemoryArea area : configuration.areas()) {
      Filled it = fill(area, addresses);
      filled.add(it);
      define(area.defines(), area.name(), "START", it.start);
      define(area.defines(), area.name(), "SIZE", it.size);
      define(area.defines(), area.name(), "LAST", it.last);
      define(area.defines(), area.name(), "FILEOFFS", fileSizes.getOrDefault(area.file(), 0L));
      fileSizes.merge(area.file(), area.fills() ? it.size : it.last - it.start, Long::sum);
    }
    return !before.equals(values);
  }

  private List<PlacedSection> partsOf(SegmentRule rule) {
    return parts.getOrDefault(rule.name().toString(), List.of()).stream()
        .filter(it -> it.live)
        .toList();
  }

  private Filled fill(MemoryArea area, Addresses addresses) {
    long start = value(area.start());
    long size = value(area.size());
    OptionalInt bank =
        area.bank() instanceof Term term ? OptionalInt.of((int) value(term)) : OptionalInt.empty();
    var entries = new ArrayList<Entry>();
    long next = start;
    for (SegmentRule rule : present) {
      boolean runsHere = rule.run() == area;
      if (!runsHere && rule.load() != area) {
        continue;
      }
      long address =
          runsHere && rule.start() instanceof Term term
              ? value(term) + (rule.isOffset() ? start : 0)
              : Addresses.aligned(next, runsHere ? rule.alignment() : rule.loadAlignment());
      if (address < (rule.kind() == Kind.OVERWRITING ? start : next)) {
        findings.add(
            rule.name()
                .finding(
                    AsmCode.OVERLAP,
                    "segment %s is to start at %#x, but %s is filled up to %#x"
                        .formatted(rule.name().quoted(), address, area.name().quoted(), next)));
      }
      long length = runsHere ? place(rule, address, bank, addresses) : sizeOf(rule);
      if (runsHere) {
        define(rule.defines(), rule.name(), "RUN", address);
        define(rule.defines(), rule.name(), "SIZE", length);
      }
      define(rule.defines() && rule.load() == area, rule.name(), "LOAD", address);
      entries.add(new Entry(rule, address - next, address, length));
      if (next <= start + size && address + length > start + size) {
        findings.add(
            rule.name()
                .finding(
                    AsmCode.OVERFLOW,
                    "segment %s overflows %s by %d bytes"
                        .formatted(
                            rule.name().quoted(),
                            area.name().quoted(),
                            address + length - start - size)));
      }
      next = Math.max(next, address + length);
    }
    return new Filled(area, start, size, next, bank, entries);
  }

  /** Each source's part is aligned within the segment, wherever that starts. */
  private long place(SegmentRule rule, long address, OptionalInt bank, Addresses addresses) {
    long offset = 0;
    for (PlacedSection part : partsOf(rule)) {
      long alignment = part.section.alignment();
      addresses.place(part, address + Addresses.aligned(offset, alignment));
      part.fragments.forEach(it -> it.bank = bank);
      offset = part.end - address;
      if (address % alignment != 0) {
        findings.add(
            rule.name()
                .finding(
                    AsmCode.RAISED,
                    "segment %s starts at %#x, so its `.align %d` does not hold"
                        .formatted(rule.name().quoted(), address, alignment))
                .withHelp("give it `align = " + alignment + "`"));
      }
    }
    return offset;
  }

  private long sizeOf(SegmentRule rule) {
    long size = 0;
    for (PlacedSection part : partsOf(rule)) {
      size = Addresses.aligned(size, part.section.alignment()) + part.end - part.start;
    }
    return size;
  }

  @Override
  public void check() {
    layout().findings.addAll(findings);
    long total = 0;
    for (Filled it : filled) {
      total +=
          it.area.file().isEmpty()
              ? 0
              : Math.clamp(it.area.fills() ? it.size : it.last - it.start, 0, Integer.MAX_VALUE);
      if (it.size < 0 || total > ImageFiles.MAX_BYTES) {
        layout()
            .findings
            .add(
                it.area
                    .name()
                    .finding(
                        AsmCode.OVERFLOW,
                        "the size of "
                            + it.area.name().quoted()
                            + " cannot be "
                            + Arithmetic.show(it.size)));
        break;
      }
    }
    parts.forEach(
        (name, own) -> {
          SegmentRule rule =
              present.stream()
                  .filter(it -> it.name().toString().equals(name))
                  .findFirst()
                  .orElse(null);
          for (PlacedFragment fragment :
              own.stream().filter(it -> it.live).flatMap(it -> it.fragments.stream()).toList()) {
            if (rule == null && fragment.cells() > 0) {
              layout()
                  .findings
                  .add(
                      fragment
                          .placeOf(0)
                          .finding(
                              AsmCode.BAD_REGION, "the configuration has no segment `" + name + "`")
                          .withHelp("add it to `SEGMENTS`"));
              return;
            } else if (rule != null
                && rule.kind() == Kind.RESERVED
                && IntStream.range(fragment.fragment.from(), fragment.fragment.to())
                    .anyMatch(at -> fragment.object.bytes[at] != 0)) {
              layout()
                  .findings
                  .add(
                      fragment
                          .placeOf(0)
                          .finding(
                              AsmCode.RAISED,
                              "segment `"
                                  + name
                                  + "` only reserves room, so no output holds these values"));
              return;
            }
          }
        });
  }

  @Override
  public List<Chunk> chunks() {
    return filled.stream().filter(it -> !it.area.file().isEmpty()).map(this::chunk).toList();
  }

  /** Unless an area is filled, room that it only reserves takes none in the file. */
  private Chunk chunk(Filled it) {
    MemoryArea area = it.area;
    var bytes = new ByteArrayOutputStream();
    var offsets = new LinkedHashMap<PlacedSection, Integer>();
    for (Entry entry : it.entries) {
      SegmentRule rule = entry.rule;
      boolean isWritten = rule.kind() != Kind.RESERVED && rule.load() == area;
      if (!isWritten && !area.fills()) {
        continue;
      }
      boolean overwrites = rule.kind() == Kind.OVERWRITING;
      pad(
          bytes,
          area.fillValue(),
          overwrites ? entry.address - it.start - bytes.size() : entry.gap);
      long first = overwrites ? entry.address - it.start : bytes.size();
      pad(bytes, rule.fillValue(), first + entry.size - bytes.size());
      List<PlacedSection> own = isWritten ? partsOf(rule) : List.of();
      own.forEach(part -> offsets.put(part, (int) (first + part.start - own.getFirst().start)));
    }
    pad(bytes, area.fillValue(), area.fills() ? it.size - bytes.size() : 0);
    return new Chunk(
        area.file().equals(Configuration.MAIN_OUTPUT) ? null : area.file(),
        it.start,
        it.bank,
        bytes.toByteArray(),
        offsets);
  }

  private static void pad(ByteArrayOutputStream bytes, int value, long count) {
    byte[] padding = new byte[(int) Math.max(0, count)];
    Arrays.fill(padding, (byte) value);
    bytes.writeBytes(padding);
  }

  @Override
  public String regions() {
    return filled.stream()
        .map(
            it ->
                "%-16s %#06x to %#06x, %d of %d bytes used\n"
                    .formatted(
                        it.area.name(),
                        it.start,
                        it.start + it.size - 1,
                        it.last - it.start,
                        it.size))
        .collect(Collectors.joining());
  }
}
