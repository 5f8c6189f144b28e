package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.directives.Destinations;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Use;
import dev.opwright.assembler.object.Linked;
import dev.opwright.assembler.object.Paging;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The lists of labels and breakpoints that emulators read. */
final class LabelFiles implements Context.State {
  /** {@code LABELSLIST FILE[, VIRTUAL]}, for Unreal Speccy. */
  static final Directive LABELS =
      Directive.of(
          (statement, context) -> {
            Arguments given = Arguments.after(1, statement, 0, 1, context);
            list(
                statement,
                Arguments.file(statement, context),
                context,
                (label, session) -> {
                  boolean virtual = given.or(0, 0, Integer.MAX_VALUE, session) != 0;
                  Device.Model model = label.site.mapping().device().model;
                  int page =
                      model.name().equals("ZXSPECTRUM48") && label.page < 4
                          ? List.of(LabelPages.NO_DEVICE, 5, 2, 0).get(label.page)
                          : label.page;
                  return "%s:%04X %s"
                      .formatted(
                          virtual || page >= LabelPages.NO_DEVICE ? "" : "%02d".formatted(page),
                          label.value & (virtual ? 0xFFFF : Math.min(model.slotSize(), 0x4000) - 1),
                          label.name());
                });
          },
          Trait.NEUTRAL);

  /** {@code CSPECTMAP [FILE]}. */
  static final Directive CSPECT =
      Directive.of(
          (statement, context) -> {
            context.operands(statement, 0, 1);
            String file =
                statement.operands().isEmpty()
                    ? Path.of(statement.body().origin().source().name()).getFileName() + ".map"
                    : Arguments.file(statement, context);
            LabelPages pages = LabelPages.of(context);
            var known = new HashSet<String>();
            Saves.add(
                statement, context, _ -> pages.sites.keySet().forEach(it -> known.add(it.text())));
            list(
                statement,
                file,
                context,
                (label, session) -> cspect(label, known, session.mapping.paging()));
          },
          Trait.ALONE,
          Trait.NEUTRAL);

  static final Directive BREAKPOINTS =
      Directive.of((statement, context) -> of(context).open(statement, context), Trait.NEUTRAL);
  static final Directive BREAKPOINT =
      Directive.of(
          (statement, context) -> of(context).add(statement, context), Trait.ALONE, Trait.NEUTRAL);

  /** A name with its final value and page. */
  record Label(LabelPages.Site site, long value, int page) {
    String name() {
      return site.name().text();
    }

    boolean isOfStructure() {
      return site.kind() == LabelPages.Kind.STRUCTURE;
    }

    boolean isAddress() {
      return site.kind() == LabelPages.Kind.LABEL && !site.name().variable;
    }
  }

  private record Breakpoint(Text place, Expression address, String condition) {}

  private final List<Breakpoint> breakpoints = new ArrayList<>();
  private boolean isOpen;

  private static LabelFiles of(Context context) {
    return context.state(LabelFiles.class, LabelFiles::new);
  }

  /** In the order of their definitions, without those that are private to a use of a macro. */
  static Stream<Label> labels(LabelPages pages, Devices devices, Linked linked) {
    return pages.sites.values().stream()
        .filter(it -> !it.name().hidden && it.name().place() != null)
        .map(
            site -> {
              long value =
                  linked.value(
                      Objects.requireNonNull(site.name().place()), new Use(site.name().name, null));
              return new Label(site, value, LabelPages.pageOf(site, value, devices));
            });
  }

  private static void list(
      Statement statement, String file, Context context, BiFunction<Label, Session, String> line) {
    Devices devices = Devices.of(context);
    LabelPages pages = LabelPages.of(context);
    devices.require(statement.word());
    Saves.add(
        statement,
        context,
        session ->
            session.create(
                file,
                Source.bytes(
                    labels(pages, devices, session.linked)
                        .sorted(Comparator.comparing(Label::name))
                        .map(it -> line.apply(it, session) + "\n")
                        .collect(Collectors.joining()))));
  }

  private static String cspect(Label label, Set<String> known, Paging paging) {
    Binding name = label.site.name();
    long address = label.value & 0xFFFF;

    int page = label.isAddress() ? label.page : 0;
    int kind =
        label.isOfStructure()
            ? 4
            : name.variable ? 2 : !label.isAddress() ? 1 : page >= LabelPages.NO_DEVICE ? 3 : 0;
    var text = new StringBuilder(label.name().toUpperCase(Locale.ROOT));
    // CSpect writes a local label as `MAIN@LOCAL`.
    for (int dot = label.name().lastIndexOf('.');
        dot > 0;
        dot = label.name().lastIndexOf('.', dot - 1)) {
      if (known.contains(label.name().substring(0, dot))) {
        text.setCharAt(dot, '@');
        break;
      }
    }
    return "%08X %08X %02X %s"
        .formatted(address, paging.offsetOf(kind == 3 ? 0 : page, address), kind, text);
  }

  /** {@code BPLIST FILE [unreal | zesarux | mame | fuse]}. */
  private void open(Statement statement, Context context) {
    Devices.of(context).require(statement.word());
    Text operands = statement.operands();
    int end = context.syntax.endOfString(operands.chars(), operands.start(), operands.end());
    Text rest =
        operands.after(
            end < 0 ? operands.start() + operands.toString().split("\\s", -1)[0].length() : end);
    String file =
        Destinations.outputName(operands.trimmed(operands.start(), rest.start()), context);
    String kind = rest.isEmpty() ? "unreal" : rest.toString().toLowerCase(Locale.ROOT);
    if (!kind.matches("unreal|zesarux|mame|fuse")) {
      throw rest.mistake(AsmCode.SYNTAX, "expected unreal, zesarux, mame or fuse");
    } else if (isOpen) {
      throw statement.body().mistake(AsmCode.DUPLICATE, "a source has one list of breakpoints");
    }
    isOpen = true;
    Saves.add(
        statement, context, session -> session.create(file, Source.bytes(text(kind, session))));
  }

  private String text(String kind, Session session) {
    var text =
        new StringBuilder(
            kind.equals("zesarux") ? " --enable-breakpoints " : kind.equals("fuse") ? "del\n" : "");
    for (int index = 0; index < breakpoints.size(); index++) {
      Breakpoint it = breakpoints.get(index);
      long address = session.linked.value(it.place, it.address) & 0xFFFF;
      boolean always = it.condition.isEmpty();
      text.append(
          switch (kind) {
            case "zesarux" -> "--set-breakpoint %d \"PC=%d\" ".formatted(index + 1, address);
            case "mame" -> "bp 0x%04X%s\n".formatted(address, always ? "" : "," + it.condition);
            case "fuse" -> "br 0x%04X%s\n".formatted(address, always ? "" : " if " + it.condition);
            default -> "x0=0x%04X\n".formatted(address);
          });
    }
    return text + (kind.equals("mame") ? "g\n" : "");
  }

  /** {@code SETBP [ADDRESS][, "CONDITION"]}. */
  private void add(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 0, 2);
    boolean hasCondition = !operands.isEmpty() && context.strings.isString(operands.getLast());
    boolean hasAddress = operands.size() > (hasCondition ? 1 : 0);
    breakpoints.add(
        new Breakpoint(
            statement.body(),
            hasAddress ? context.parse(operands.getFirst()) : context.sections.here(),
            hasCondition ? context.strings.plain(operands.getLast()) : ""));
  }
}
