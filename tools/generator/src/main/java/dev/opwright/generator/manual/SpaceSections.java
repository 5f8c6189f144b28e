package dev.opwright.generator.manual;

import dev.opwright.generator.export.Listed;
import dev.opwright.generator.text.KindNames;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.logic.Gates;
import dev.opwright.isa.model.Variant;
import dev.opwright.isa.tree.BitString;
import dev.opwright.isa.tree.EncodingSpace;
import dev.opwright.isa.tree.Grammar.Element.Pattern;
import dev.opwright.isa.tree.Grammars;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The opcode maps and the free encoding space. */
final class SpaceSections {
  private static final int MAX_FORMS_DRAWN = 256;

  private static final int MAX_MAPS = 24;
  private static final int MAX_LABELS = 8;
  private static final int MAX_BLOCKS = 16;

  /** A cell with more forms than this gets a map of its own. */
  private static final int CROWDED = 8;

  /** One form's constants in stored order, and the instruction that it is a form of. */
  private record Point(Listed listed, Variant variant, Pattern constants) {
    boolean agrees(List<Integer> positions, Pattern other) {
      return positions.stream()
          .allMatch(
              at -> !constants.mask().get(at) || constants.bits().get(at) == other.bits().get(at));
    }
  }

  /** The points that agree with the bits that enclosing maps have fixed. */
  private record Area(String id, String title, Pattern fixed, List<Point> points) {}

  private final Processor processor;
  private final List<Point> points = new ArrayList<>();
  private final int length;
  private final Deque<Area> pending = new ArrayDeque<>();
  private @Nullable EncodingSpace space;
  private int maps;

  SpaceSections(Processor processor, List<Listed> instructions) {
    this.processor = processor;
    for (Listed listed : instructions) {
      if (listed.variant().origin().fallback()) {
        continue;
      }
      if (listed.forms().size() >= MAX_FORMS_DRAWN) {
        points.add(new Point(listed, listed.variant(), Grammars.pattern(listed.stored())));
        continue;
      }
      listed.forms().stream()
          .filter(form -> !Exprs.is(form.guard(), 0))
          .forEach(
              form ->
                  points.add(new Point(listed, form.variant(), Grammars.pattern(form.stored()))));
    }
    this.length = instructions.stream().mapToInt(it -> it.stored().width()).max().orElse(8);
    try {
      this.space = new EncodingSpace(processor.tree(), length);
    } catch (Gates.TooHard _) {
      this.space = null;
    }
  }

  private Pattern anything() {
    return new Pattern(BitString.zeros(length), BitString.zeros(length));
  }

  String opcodeMaps() {
    var out = new StringBuilder();
    pending.add(new Area("map-0", "", anything(), points));
    while (!pending.isEmpty()) {
      out.append(map(pending.pop()));
    }
    return out.toString();
  }

  /** The bits of one byte that nine tenths of the points fix, in the byte where most do. */
  private List<Integer> tellingBits(Area area) {
    List<Integer> best = List.of();
    long bestScore = 0;
    for (int start = 0; start < length; start += 8) {
      var bits = new ArrayList<Integer>();
      long score = 0;
      for (int at :
          IntStream.range(start, start + 8).filter(it -> !area.fixed.mask().get(it)).toArray()) {
        long fixers = area.points.stream().filter(it -> it.constants.mask().get(at)).count();
        boolean varies =
            area.points.stream().map(it -> it.constants.bits().get(at)).distinct().count() > 1;
        if (10 * fixers >= 9L * area.points.size() && fixers > 0) {
          bits.add(at);
          score += varies ? fixers : 0;
        }
      }
      // An earlier byte is where a reader starts, so a later one must tell clearly more.
      if (score > bestScore * 3 / 2) {
        best = bits;
        bestScore = score;
      }
    }
    return best;
  }

  private String map(Area area) {
    List<Integer> bits = tellingBits(area);
    if (bits.isEmpty()) {
      return "";
    }
    int index = bits.getFirst() / 8;
    int free = bits.stream().mapToInt(at -> 0x80 >> at % 8).sum();
    int known = area.fixed.bits().toBytes()[index] & 0xff;
    int mask = free | area.fixed.mask().toBytes()[index] & 0xff;
    // A small map is one row; a larger one has a row for each upper digit.
    int across = bits.size() <= 4 ? free : free & 0x0f;
    String selector = "byte " + index + (mask == 0xff ? "" : " &amp; 0x%02X".formatted(mask));
    String within = area.title.isEmpty() ? "" : area.title + " and ";
    var out = new StringBuilder("<h3 id=\"" + area.id + "\">By " + selector);
    out.append(area.title.isEmpty() ? "" : ", where " + area.title).append("</h3>\n");
    out.append("<div class=\"scrolls\"><table class=\"map\"><tr><th></th>");
    for (int column : subsets(across)) {
      int value = known | column;
      out.append(
          across == free
              ? "<th>%02X</th>".formatted(value)
              : "<th>_%X</th>".formatted(value & 0x0f));
    }
    for (int row : subsets(free & ~across)) {
      out.append("</tr>\n<tr><th>")
          .append(across == free ? "" : "%X_".formatted((known | row) >> 4))
          .append("</th>");
      for (int column : subsets(across)) {
        int value = known | row | column;
        var fixed =
            new Pattern(
                withByte(area.fixed.mask(), index, mask),
                withByte(area.fixed.bits(), index, value));
        List<Point> inside = area.points.stream().filter(it -> it.agrees(bits, fixed)).toList();
        String title = within + selector + " is 0x%02X".formatted(value);
        out.append(cell(new Area("map-" + (maps + 1), title, fixed, inside)));
      }
    }
    return out.append("</tr></table></div>\n").toString();
  }

  private static int[] subsets(int mask) {
    return IntStream.rangeClosed(0, mask).filter(it -> (it & ~mask) == 0).toArray();
  }

  private BitString withByte(BitString bits, int index, int value) {
    return new BitString(
        length, bits.value().or(BigInteger.valueOf(value).shiftLeft(length - 8 * (index + 1))));
  }

  private String cell(Area area) {
    double free = area.points.isEmpty() ? 1 : freeShare(area.fixed);
    String open =
        "<td class=\"%s\" title=\"%s%s\">"
            .formatted(
                free == 1 ? "free" : free > 0 ? "partly" : "full",
                area.title,
                free > 0 ? "; " + Html.percent(free) + " free" : "");
    if (area.points.size() > CROWDED && maps < MAX_MAPS && !tellingBits(area).isEmpty()) {
      maps++;
      pending.add(area);
      return open + Html.link(area.id, "<b>" + area.points.size() + " more</b>") + "</td>";
    }
    var labels = new LinkedHashMap<String, Listed>();
    for (Point point : free == 1 ? List.<Point>of() : area.points) {
      String label =
          area.points.size() == 1
              ? Cards.plainSyntax(point.variant)
              : KindNames.mnemonic(point.variant);
      labels.putIfAbsent(label, point.listed);
    }
    String links =
        labels.entrySet().stream()
            .limit(MAX_LABELS)
            .map(it -> Html.link(Cards.idOf(it.getValue()), Html.text(it.getKey())))
            .collect(Collectors.joining(" "));
    return open
        + links
        + (labels.size() > MAX_LABELS ? " +" + (labels.size() - MAX_LABELS) : "")
        + "</td>";
  }

  /** Zero if it is too hard to find. */
  private double freeShare(Pattern within) {
    try {
      return space == null ? 0 : space.freeShare(within);
    } catch (Gates.TooHard _) {
      space = null;
      return 0;
    }
  }

  String freeSpace() {
    try {
      if (space != null) {
        return freeSpace(space.freeShare(anything()), space.freeBlocks());
      }
    } catch (Gates.TooHard _) {
      space = null;
    }
    return "<p>The conditions of this description are too complex to measure it.</p>";
  }

  private String freeSpace(double share, List<Pattern> blocks) {
    if (share == 0) {
      return "<p>Every sequence of bytes starts an instruction.</p>";
    }
    int unit = processor.layout().unitBytes();
    boolean asWords = unit > 1 && !processor.description().code().bigEndian();
    var rows = new ArrayList<List<String>>();
    for (Pattern block : blocks.subList(0, Math.min(blocks.size(), MAX_BLOCKS))) {
      var bytes = new ArrayList<>(List.of(Listed.digits(block, '-').split("(?<=\\G.{8})")));
      int needed = Math.ceilDiv(length - block.mask().value().getLowestSetBit(), 8 * unit) * unit;
      List<String> shown = bytes.subList(0, Math.min(needed, bytes.size()));
      rows.add(
          List.of(
              Html.code(String.join(" ", asWords ? shown.reversed() : shown)),
              Html.percent(Math.scalb(1.0, -block.mask().value().bitCount()))));
    }
    return "<p>%s of all sequences of bytes start no instruction. These are large blocks of them, which may overlap. A dash is any bit.</p>\n"
            .formatted(Html.percent(share).replace("under", "Under").replace("over", "Over"))
        + Html.table(
            List.of(asWords ? "Bits, the highest first" : "Bytes, in stored order", "Share"), rows);
  }
}
