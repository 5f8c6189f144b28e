package dev.opwright.generator.manual;

import dev.opwright.diagnostics.Span;
import dev.opwright.generator.export.Listed;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.BehaviourText;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.inverse.LegalValues;
import dev.opwright.isa.model.Alias;
import dev.opwright.isa.model.Chunk.Bits;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Rule;
import dev.opwright.isa.model.Slot;
import dev.opwright.isa.model.SlotType;
import dev.opwright.isa.model.Spelling;
import dev.opwright.isa.model.Variant;
import dev.opwright.isa.model.Written;
import dev.opwright.isa.tree.Grammars;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.IntFunction;

/** The entries for instructions, pseudo-instructions and subrules. */
final class Cards {
  /** The most names of an operand that are shown with each instruction. */
  private static final int MAX_NAMES = 8;

  /** A longer behaviour, with its functions written out, starts folded. */
  private static final int MAX_OPEN_LINES = 4;

  private final Processor processor;
  private final Map<Rule, String> ruleIds = new HashMap<>();
  private final Map<List<Written>, String> ranges = new HashMap<>();

  Cards(Processor processor) {
    this.processor = processor;
  }

  static String idOf(Listed listed) {
    return "i-" + listed.name();
  }

  String instruction(Listed listed) {
    Variant variant = listed.variant();
    var out = new StringBuilder("<article id=\"" + idOf(listed) + "\"><header><h3>");
    out.append(Html.link(idOf(listed), syntax(variant.spellings().getFirst(), variant.slots())))
        .append("</h3>");
    int length = listed.stored().width() / 8;
    out.append(tag(length + (length == 1 ? " byte" : " bytes")));
    Behaviour.CycleRange cycles = listed.cycles(processor);
    if (cycles != null) {
      out.append(
          tag(
              cycles.least()
                  + (cycles.most() > cycles.least() ? " to " + cycles.most() : "")
                  + (cycles.most() == 1 ? " cycle" : " cycles")));
    }
    if (variant.origin().fallback()) {
      out.append(tag("only if nothing else matches"));
    }
    new TreeMap<>(variant.origin().attributes())
        .forEach((key, value) -> out.append(tag(key + (value.isEmpty() ? "" : ": " + value))));
    out.append("</header>\n");
    if (!variant.origin().doc().isEmpty()) {
      out.append("<p class=\"doc\">").append(Html.text(variant.origin().doc())).append("</p>\n");
    }
    out.append("<div class=\"words\">");
    listed.words().forEach(word -> out.append(diagram(word, variant)));
    out.append("</div>\n<div class=\"details\"><dl>");
    for (int slot = 0; slot < variant.slots().size(); slot++) {
      Slot own = variant.slots().get(slot);
      out.append("<dt>" + hole(slot, own.name()) + "</dt><dd>" + values(own.type()) + "</dd>");
    }
    variant
        .conditions()
        .forEach(it -> out.append("<dt>where</dt><dd>" + Html.code(it.text()) + "</dd>"));
    variant.spellings().stream()
        .skip(1)
        .limit(MAX_NAMES)
        .forEach(
            it ->
                out.append(
                    "<dt>also</dt><dd><code>" + syntax(it, variant.slots()) + "</code></dd>"));
    return out.append("</dl><div>")
        .append(behaviour(listed))
        .append("</div></div></article>\n")
        .toString();
  }

  private static String tag(String text) {
    return " <span class=\"tag\">" + Html.text(text) + "</span>";
  }

  private static String hole(int slot, String name) {
    return "<var class=\"f" + slot % 5 + "\">" + Html.text(name) + "</var>";
  }

  private static String syntax(Spelling spelling, List<Slot> slots) {
    var out = new StringBuilder();
    for (Spelling.Piece piece : spelling.pieces()) {
      switch (piece) {
        case Spelling.Text(String text) -> out.append(Html.text(text));
        case Spelling.Hole(int slot) -> {
          out.append(sign(slots.get(slot))).append(hole(slot, slots.get(slot).name()));
        }
      }
    }
    return out.toString();
  }

  static String plainSyntax(Variant variant) {
    List<Slot> slots = variant.slots();
    return variant.spellings().getFirst().render(at -> sign(slots.get(at)) + slots.get(at).name());
  }

  private static String sign(Slot slot) {
    return slot.type() instanceof Operand operand
            && operand.number() instanceof Written.Number number
            && number.style().signAlways()
        ? "±"
        : "";
  }

  /** A box for each run of bits from one source, as wide as the run is long. */
  private static String diagram(Bits word, Variant variant) {
    var out =
        new StringBuilder(
            "<div class=\"word\" style=\"flex-grow:"
                + word.width()
                + ";max-width:"
                + 2 * word.width()
                + "em\">");
    for (int start = 0; start < word.width(); ) {
      int first = word.at(start);
      int count = 1;
      while (start + count < word.width() && continues(first, count, word.at(start + count))) {
        count++;
      }
      String label;
      if (first >= 0) {
        Slot slot = variant.slots().get(Bits.slotOf(first));
        int high = Bits.bitOf(first);
        label =
            slot.name()
                + (count == slot.type().width()
                    ? ""
                    : "[" + high + (count == 1 ? "" : ":" + (high - count + 1)) + "]");
      } else if (word.computed().get(start) instanceof Expr formula) {
        label = BehaviourText.of(formula, slot -> variant.slots().get(slot).name());
      } else {
        label = Listed.digits(Grammars.pattern(word), '-').substring(start, start + count);
      }
      int high = word.width() - 1 - start;
      out.append(
          "<div style=\"flex-grow:%s\"><small><span>%s</span>%s</small><b class=\"%s\">%s</b></div>"
              .formatted(
                  count,
                  high,
                  count == 1 ? "" : "<span>" + (high - count + 1) + "</span>",
                  first < 0 ? "fixed" : "f" + Bits.slotOf(first) % 5,
                  Html.text(label)));
      start += count;
    }
    return out.append("</div>").toString();
  }

  private static boolean continues(int first, int count, int source) {
    return first >= 0
        ? source == first - count && count <= Bits.bitOf(first)
        : source < 0
            && Math.min(source, Bits.ONE) == Math.min(first, Bits.ONE)
            && first != Bits.COMPUTED;
  }

  private String values(SlotType type) {
    return switch (type) {
      case Rule rule ->
          Html.link(idOf(rule), Html.text(rule.name()))
              + ": "
              + some(rule.variants().stream().map(Variant::template).toList());
      case Operand operand -> ranges.computeIfAbsent(operand.written(), _ -> values(operand));
    };
  }

  private String values(Operand operand) {
    if (operand.members() instanceof Written.Members members) {
      return "a list of " + some(List.copyOf(members.printed().values()));
    }
    if (!operand.written().isEmpty()
        && operand.written().getFirst() instanceof Written.Names(var byBits)) {
      return some(List.copyOf(byBits.values()));
    }
    LegalValues.Range range = Listed.rangeOf(processor, operand);
    return (range == null ? operand.width() + " bits" : Html.text(range).replace("..", " to "))
        + (Exprs.is(operand.condition(), 1)
            ? ""
            : ", where " + Html.code(BehaviourText.of(operand.condition(), _ -> "bits")));
  }

  private static String some(List<String> names) {
    List<String> shown =
        names.stream().map(it -> it.isEmpty() ? "nothing" : Html.code(it)).toList();
    return shown.size() <= MAX_NAMES
        ? String.join(", ", shown)
        : String.join(", ", shown.subList(0, 3)) + " … " + shown.getLast();
  }

  private static String behaviour(Listed listed) {
    Span written = listed.variant().origin().code();
    Form form = listed.forms().isEmpty() ? null : listed.forms().getFirst();
    Behaviour behaviour = form == null ? null : form.behaviour();
    if (form == null || behaviour == null) {
      return "";
    }
    List<Stmt> effects =
        behaviour.body().stream().filter(it -> !(it instanceof Stmt.Cycles)).toList();
    String expanded =
        BehaviourText.of(effects, slot -> form.variant().slots().get(slot).name()).strip();
    String full = "<pre>" + Html.text(expanded.isEmpty() ? "nothing" : expanded) + "</pre>";
    if (listed.forms().size() == 1
        && expanded.lines().count() <= MAX_OPEN_LINES
        && expanded.length() < 200) {
      return full;
    }
    String source = written == null ? "" : "<pre>" + Html.text(written.text()) + "</pre>";
    return source
        + "<details><summary>In full, for "
        + Html.code(form)
        + "</summary>"
        + full
        + "</details>";
  }

  private String idOf(Rule rule) {
    return ruleIds.computeIfAbsent(rule, _ -> "r-" + ruleIds.size());
  }

  String rules(Set<Rule> rules) {
    var out = new StringBuilder(rules.isEmpty() ? "" : "<h2>Subrules</h2>\n");
    for (Rule rule : rules) {
      var rows = new ArrayList<List<String>>();
      for (Variant variant : rule.variants()) {
        var notes = new StringJoiner("; ");
        variant
            .slots()
            .forEach(slot -> notes.add(Html.code(slot.name()) + ": " + values(slot.type())));
        variant.conditions().forEach(it -> notes.add("where " + Html.code(it.text())));
        rows.add(
            List.of(
                "<code>" + syntax(variant.spellings().getFirst(), variant.slots()) + "</code>",
                Html.code(Listed.digits(Grammars.pattern(rule.rawBits(variant)), '-')),
                notes.toString()));
      }
      out.append("<h3 id=\"" + idOf(rule) + "\">" + Html.text(rule.name()) + "</h3>\n");
      out.append(Html.table(List.of("Text", "Bits", "Notes"), rows));
    }
    return out.toString();
  }

  String aliases() {
    var out = new StringBuilder();
    for (Alias alias : processor.description().assembly().aliases()) {
      out.append("<article><header><h3>")
          .append(syntax(alias.spellings().getFirst(), alias.slots()))
          .append("</h3>");
      out.append(tag(alias.pooled() < 0 ? "pseudo-instruction" : "loads from the literal pool"));
      alias.conditions().forEach(it -> out.append(tag("where " + it.text())));
      out.append("</header><pre>").append(Html.text(expansion(alias))).append("</pre></article>\n");
    }
    return out.toString();
  }

  private static String expansion(Alias alias) {
    IntFunction<String> names =
        slot -> slot < alias.slots().size() ? alias.slots().get(slot).name() : "label";
    var lines = new ArrayList<String>();
    for (Alias.Line line : alias.lines()) {
      var text = new StringBuilder();
      for (Alias.Part part : line.parts()) {
        text.append(
            switch (part) {
              case Alias.Part.Text(String literal) -> literal;
              case Alias.Part.Name(int slot) -> names.apply(slot);
              case Alias.Part.Number(Expr formula) -> BehaviourText.of(formula, names);
            });
      }
      lines.add(text.toString());
    }
    alias.labels().stream()
        .sorted(Comparator.reverseOrder())
        .forEach(at -> lines.add(at, "label:"));
    return String.join("\n", lines);
  }
}
