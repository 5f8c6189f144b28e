package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.directives.Placement;
import dev.opwright.assembler.directives.Structures;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Expression.Use;
import dev.opwright.assembler.object.Location;
import dev.opwright.assembler.object.Paging;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongSupplier;

/** The page and the place of each name's definition, for {@code $$} and the debuggers' files. */
final class LabelPages implements Context.State {
  /** The page of a name that no device holds. */
  static final int NO_DEVICE = 0x7F00;

  /** The page of a value that is no address. */
  static final int NO_ADDRESS = 0x7F80;

  /** What has defined a name. A structure at an address gives labels. */
  enum Kind {
    LABEL,
    ASSIGNMENT,
    STRUCTURE
  }

  /**
   * What held where a name was defined.
   *
   * @param page the one that {@code EQU} or {@code DISP} has given it; otherwise -1
   * @param module the open modules, each with a dot after it
   */
  record Site(
      Binding name, Position at, Devices.Mapping mapping, int page, String module, Kind kind) {}

  /** What a term asks about a name. */
  private enum Question {
    PAGE,
    PLACE,
    PAGE_OF_PLACE
  }

  final Map<Binding, Site> sites = new LinkedHashMap<>();

  /** From each fragment on, the page that {@code DISP} names, or -1. */
  final NavigableMap<Integer, Integer> displacements = new TreeMap<>(Map.of(-1, -1));

  /** The page that the {@code EQU} at hand names, or -1. */
  int givenPage = -1;

  boolean isAssigning;

  static LabelPages of(Context context) {
    return context.state(LabelPages.class, LabelPages::new);
  }

  private int displacedPage() {
    return displacements.lastEntry().getValue();
  }

  void listen(Context context) {
    if (context.names.onDefine != null) {
      return;
    }
    for (Binding name : context.out.names()) {
      if (name.isDefined()) {
        sites.put(
            name,
            new Site(
                name,
                name.value instanceof Position at ? at : context.sections.here(),
                Devices.of(context).at(-1),
                -1,
                "",
                name.isLabel() ? Kind.LABEL : Kind.ASSIGNMENT));
      }
    }
    context.names.onDefine =
        name -> sites.put(name, here(name, givenPage >= 0 ? givenPage : displacedPage(), context));
  }

  private Site here(Binding name, int page, Context context) {
    return new Site(
        name,
        context.sections.here(),
        Devices.of(context).current(),
        page,
        context.names.prefix(),
        Structures.isDefining(context)
            ? Kind.STRUCTURE
            : isAssigning ? Kind.ASSIGNMENT : Kind.LABEL);
  }

  static int pageOf(Site site, long value, Devices devices) {
    int page = site.mapping.paging().pageAt(value);
    return site.page >= 0
        ? site.page
        : !devices.isDevice(site.mapping) ? NO_DEVICE : page < 0 ? NO_ADDRESS : page;
  }

  /** {@code $$}, {@code $$$} or {@code $$$$}, perhaps with a name. */
  static Expression term(Text term, Text word, Context context) {
    int signs = (word.isEmpty() ? term.end() : word.start()) - term.start();
    Question question = Question.values()[signs - 2];
    if (question != Question.PLACE || !word.isEmpty()) {
      Devices.of(context).require(term);
    }
    LabelPages pages = of(context);
    if (word.isEmpty()) {
      Position here = context.statementAddress();
      long value = context.evaluator.decide(here);
      if (question != Question.PAGE && !Placement.phaseOf(context).isOpen()) {
        throw term.mistake(AsmCode.UNBALANCED, term.quoted() + " belongs within `DISP`");
      }
      requireSettled(term, context);
      Location location = context.sections.locationOf(here);
      long place = location.place + here.offset();
      Paging paging = Devices.of(context).current().paging();
      return new Literal(
          question == Question.PLACE
              ? place
              : question == Question.PAGE && pages.displacedPage() >= 0
                  ? pages.displacedPage()
                  : paging.pageAt(question == Question.PAGE ? value : place));
    }
    Binding name = context.out.use(context.names.peek(word.toString()));
    LongSupplier answer = () -> pages.answer(question, name.resolved(), word, context);
    context.evaluator.evaluate(new Use(name.name, word));
    return new Literal(
        name.isDefined() && context.evaluator.hasValue()
            ? answer.getAsLong()
            : context.forecasts.of(term, 0, answer));
  }

  private long answer(Question question, Binding name, Text word, Context context) {
    if (!name.isDefined()) {
      throw word.mistake(AsmCode.UNKNOWN_NAME, word.quoted() + " is not defined");
    }
    long value = context.evaluator.decide(new Use(name.name, word));
    requireSettled(word, context);
    if (!(sites.get(name) instanceof Site site)) {
      return question == Question.PLACE ? value : NO_DEVICE;
    }
    long place = context.sections.locationOf(site.at).place + site.at.offset();
    return switch (question) {
      case PAGE -> pageOf(site, value, Devices.of(context));
      case PLACE -> place;
      case PAGE_OF_PLACE ->
          Devices.of(context).isDevice(site.mapping)
              ? site.mapping.paging().pageAt(place)
              : NO_DEVICE;
    };
  }

  private static void requireSettled(Text place, Context context) {
    if (!context.evaluator.hasValue()) {
      throw place.mistake(
          AsmCode.UNSETTLED, "the page depends on an address that is not yet settled");
    }
  }
}
