package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Linked;
import dev.opwright.assembler.object.Pieces;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Origin.Trail;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Span;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The SLD file, from which DeZog and other debuggers learn the line and the page of each
 * instruction.
 */
final class SourceLevelData implements Context.State {
  /** {@code SLDOPT COMMENT WORD, ...}, {@code SLDOPT SWAPON} or {@code SLDOPT SWAPOFF}. */
  static final Directive OPTION =
      Directive.of(
          (statement, context) ->
              of(context).option(Arguments.subcommand(statement, context), context),
          Trait.NEUTRAL);

  /** A row, and the fragment and the offset there that order it. */
  private record Row(int fragment, long offset, String text) {}

  private final Devices devices;
  private final LabelPages pages;
  private final Syntax syntax;
  private final Set<String> keywords = new LinkedHashSet<>();

  /** From each fragment on, whether a macro's own line comes before the line that uses it. */
  private final NavigableMap<Integer, Boolean> swapped = new TreeMap<>(Map.of(-1, false));

  private SourceLevelData(Context context) {
    devices = Devices.of(context);
    pages = LabelPages.of(context);
    syntax = context.syntax;
  }

  static SourceLevelData of(Context context) {
    // The other states must exist first, since none may be made while this one is.
    Devices.of(context);
    LabelPages.of(context);
    return context.state(SourceLevelData.class, () -> new SourceLevelData(context));
  }

  private void option(Statement statement, Context context) {
    if (statement.says("comment")) {
      context.list(statement).forEach(it -> keywords.add(it.toString()));
    } else if (statement.says("swapon") || statement.says("swapoff")) {
      swapped.put(context.sections.split(), statement.says("swapon"));
    } else {
      throw statement.body().mistake(AsmCode.SYNTAX, "expected COMMENT, SWAPON or SWAPOFF");
    }
  }

  String write(Linked linked) {
    var rows = new ArrayList<Row>();
    for (Devices.Choice choice : devices.choices) {
      Device.Model model = choice.model();
      int slots = model.firstPages().size();
      String addresses =
          IntStream.range(0, slots)
              .mapToObj(it -> Integer.toString(it * model.slotSize()))
              .collect(Collectors.joining(","));
      rows.add(
          row(
              choice.place(),
              choice.fragment(),
              -1,
              -1,
              -1,
              "Z|pages.size:%d,pages.count:%d,slots.count:%d,slots.adr:%s"
                  .formatted(model.slotSize(), model.pageCount(), slots, addresses)));
    }
    LabelFiles.labels(pages, devices, linked)
        .filter(it -> !it.site().name().variable && devices.isDevice(it.site().mapping()))
        .forEach(it -> addLabel(it, rows));
    addComments(linked, rows);
    Pieces pieces = linked.object().pieces();
    for (int index = 0; index < pieces.count(); index++) {
      if (pieces.isCode(index)) {
        addAt(pieces.get(index), pieces.get(index).place(), "T|", linked, rows);
      }
    }
    rows.sort(Comparator.comparingInt(Row::fragment).thenComparingLong(Row::offset));
    return "|SLD.data.version|1\n"
        + (keywords.isEmpty() ? "" : "||K|KEYWORDS|" + String.join(",", keywords) + "\n")
        + rows.stream().map(it -> it.text + "\n").collect(Collectors.joining());
  }

  private void addLabel(LabelFiles.Label label, List<Row> rows) {
    LabelPages.Site site = label.site();
    Binding name = site.name();
    Text place = Objects.requireNonNull(name.place());
    String module = label.name().startsWith(site.module()) ? site.module() : "";
    int dot =
        place.first() == '.' && label.name().endsWith(place.toString())
            ? label.name().length() - place.toString().length()
            : -1;
    String main =
        label
            .name()
            .substring(module.length(), dot < module.length() ? label.name().length() : dot);
    String traits =
        (dot < 0 ? "" : ",+local")
            + (label.isAddress() || label.isOfStructure() ? "" : ",+equ")
            + (name.used ? ",+used" : "")
            + (label.isOfStructure() ? ",+struct_def" : "");
    int page = label.isAddress() ? label.page() : site.page();
    rows.add(
        row(
            place,
            site.at().fragment(),
            site.at().offset(),
            page,
            label.value(),
            "L|%s,%s,%s%s"
                .formatted(
                    module.replaceFirst("\\.$", ""),
                    main,
                    dot < 0 ? "" : label.name().substring(dot + 1),
                    traits)));
  }

  /** A comment belongs to the next byte, or else to the end of the last. */
  private void addComments(Linked linked, List<Row> rows) {
    Pieces pieces = linked.object().pieces();
    for (Pieces.Line line :
        keywords.isEmpty() || pieces.count() == 0 ? List.<Pieces.Line>of() : pieces.lines()) {
      Text text = line.text();
      int at = text.start();
      while (at < text.end() && !syntax.startsComment(text, at)) {
        at = syntax.step(text, at);
      }
      String comment = text.after(at).toString();
      if (line.isRun() && keywords.stream().anyMatch(comment::contains)) {
        Pieces.Piece next = pieces.get(Math.min(line.firstPiece(), pieces.count() - 1));
        addAt(
            line.firstPiece() < pieces.count()
                ? next
                : new Pieces.Piece(text, next.fragment(), next.to(), next.to(), false, false),
            text,
            "K|" + comment,
            linked,
            rows);
      }
    }
  }

  private void addAt(Pieces.Piece piece, Text place, String data, Linked linked, List<Row> rows) {
    Devices.Mapping mapping = devices.at(piece.fragment());
    int offset = piece.from() - linked.object().fragments().get(piece.fragment()).from();
    long address = linked.location(piece.fragment()).address + offset;
    if (devices.isDevice(mapping)) {
      int given =
          Objects.requireNonNull(pages.displacements.floorEntry(piece.fragment())).getValue();
      rows.add(
          row(
              place,
              piece.fragment(),
              offset,
              given >= 0 ? given : mapping.paging().pageAt(address),
              address,
              data));
    }
  }

  private Row row(Text place, int fragment, long offset, int page, long value, String data) {
    Span written = place.span();
    Span use = null;
    for (Trail step = place.origin().trail(); step != null; step = step.place().origin().trail()) {
      use = step.isCall() ? step.place().span() : use;
    }
    boolean swaps = Objects.requireNonNull(swapped.floorEntry(fragment)).getValue();
    Span first = use == null || swaps ? written : use;
    Span second = use == null ? null : swaps ? use : written;
    String other =
        second == null || second.source() == first.source() ? "" : second.source().name();
    return new Row(
        fragment,
        offset,
        "%s|%d|%s|%d|%d|%d|%s"
            .formatted(
                first.source().name(),
                first.line(),
                other,
                second == null ? 0 : second.line(),
                page,
                value,
                data));
  }
}
