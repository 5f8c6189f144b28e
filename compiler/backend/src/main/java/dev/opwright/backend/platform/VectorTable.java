package dev.opwright.backend.platform;

import dev.opwright.backend.codes.BackendCode;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Span;
import dev.opwright.images.Cells;
import dev.opwright.images.Image;
import dev.opwright.images.Segment;
import dev.opwright.images.Symbol;
import dev.opwright.isa.model.Section;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The table that leads to the start-up code and to the handlers of interrupts, as {@code section
 * vectors} gives it.
 *
 * @param entry the assembly of an entry, with {@code %} for where it leads
 * @param names by the offset of their entries
 * @param least the entries below this offset are written even if no later one is used
 * @param address where it lies, unless that is at the start of the code; its entries are then
 *     pointers
 * @param isFromZero whether a raw image is to be that of the whole memory
 */
public record VectorTable(
    String entry,
    NavigableMap<Long, String> names,
    long least,
    OptionalLong address,
    boolean isFromZero,
    Span place) {
  /** The entry of this name holds the first stack pointer. */
  public static final String STACK = "__stack";

  /** Where an entry leads that the program has nothing for. */
  public static final String UNUSED = "__rt.unhandled";

  private static final String START = ".Lvectors";
  private static final Set<String> SETTINGS = Set.of("entry", "least", "address");

  /** Null if the section is empty. */
  static @Nullable VectorTable of(Section section) {
    if (section.entries().isEmpty()) {
      return null;
    }
    Span place = section.entries().values().iterator().next().span();
    var names = new TreeMap<Long, String>();
    section
        .entries()
        .forEach(
            (name, entry) -> {
              if (!SETTINGS.contains(name)
                  && names.put(section.number(name).orElseThrow(), name) instanceof String other) {
                throw new Refusal(
                    Diagnostic.at(
                        BackendCode.BAD_ABI, entry.span(), "`" + other + "` has the same entry"));
              }
            });
    if (names.isEmpty() || names.firstKey() < 0 || names.lastKey() > 0xFFFF) {
      throw new Refusal(
          Diagnostic.at(
              BackendCode.BAD_ABI,
              place,
              "`vectors` needs entries, with offsets from 0 to 0xFFFF"));
    } else if (section.text("entry", "").contains("%") == section.number("address").isPresent()) {
      throw new Refusal(
          Diagnostic.at(
              BackendCode.BAD_ABI,
              place,
              "`vectors` needs either an `address`, or an `entry` such as \"jmp %\""));
    }
    return new VectorTable(
        section.text("entry", ""),
        names,
        section.number("least").orElse(0),
        section.number("address"),
        false,
        place);
  }

  VectorTable fromZero() {
    return new VectorTable(entry, names, least, address, true, place);
  }

  /**
   * Its assembly, up to the last entry that a program uses; empty if that would only jump to the
   * code behind it.
   *
   * @param operands by the names that the program has, what stands in their entries
   */
  public String text(Map<String, String> operands) {
    long last =
        names.entrySet().stream()
            .filter(it -> it.getKey() < least || operands.containsKey(it.getValue()))
            .mapToLong(Map.Entry::getKey)
            .max()
            .orElse(0);
    var text = new StringBuilder();
    if (last > 0 || least > 0) {
      // Gaps count from a label, since a linker script may place the section.
      text.append(START + ":\n");
      names
          .headMap(last, true)
          .forEach(
              (offset, name) ->
                  text.append(".space %s - (. - %s)\n".formatted(offset, START))
                      .append(entry.replace("%", operands.getOrDefault(name, UNUSED)))
                      .append('\n'));
    }
    return text.toString();
  }

  /** An image with a table that has an address, unless the program has put its own there. */
  public Image addedTo(Image image, List<Symbol> symbols, int pointerBits, boolean isRaw) {
    var values = new HashMap<String, Long>();
    symbols.stream().filter(Symbol::global).forEach(it -> values.put(it.name(), it.value()));
    int cell = image.cells().bytes();
    var pointer = new Cells(pointerBits, image.cells().order());
    byte[] bytes = new byte[Math.toIntExact(names.lastKey() * cell + pointer.bytes())];
    long start = address.orElse(0);
    if (address.isEmpty()
        || !(values.get(UNUSED) instanceof Long unused)
        || image.segments().stream()
            .anyMatch(
                it ->
                    it.loadAddress() < start + bytes.length / cell
                        && it.loadAddress() + it.size() / cell > start)) {
      return image;
    }
    names.forEach(
        (offset, name) ->
            pointer.put(bytes, (int) (offset * cell), values.getOrDefault(name, unused)));
    var segments = new ArrayList<>(image.segments());
    segments.add(Segment.of(start, bytes));
    if (isFromZero && isRaw && segments.stream().noneMatch(it -> it.loadAddress() == 0)) {
      segments.add(Segment.of(0, new byte[cell]));
    }
    segments.sort(Comparator.comparingLong(Segment::address));
    return image.withSegments(segments);
  }
}
