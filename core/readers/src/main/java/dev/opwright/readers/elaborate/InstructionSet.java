package dev.opwright.readers.elaborate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Meaning;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.model.Layout;
import dev.opwright.isa.model.Rule;
import dev.opwright.isa.model.Spelling;
import dev.opwright.isa.model.Variant;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.Template;
import dev.opwright.readers.syntax.Term;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Collects the instructions, as extending files add, replace and remove them. */
final class InstructionSet {
  private static final String ROOT = "instruction";

  private final Rules rules;
  private final Mistakes mistakes;
  private final List<VariantDraft> drafts = new ArrayList<>();
  private boolean edited;

  InstructionSet(Rules rules) {
    this.rules = rules;
    this.mistakes = rules.terms.mistakes;
  }

  /** Whether instructions were dropped, which may leave inherited rules without a use. */
  boolean wasEdited() {
    return edited;
  }

  void add(Declaration.Variant declared, Scope scope) {
    Term yields = declared.effect().yields();
    if (yields != null) {
      throw IsaCode.MISUSE.refusal(
          yields.span(),
          "only a rule's variant yields a value",
          "put an instruction's behaviour in braces");
    }
    if (!declared.marks().replaces()) {
      drafts.add(new VariantDraft(rules, declared, scope, false));
      return;
    }
    Template template = declared.spellings().getFirst();
    List<VariantDraft> old = spelled(written(template, scope), template.span());
    edited = true;
    if (declared.bits().isEmpty()) {
      Declaration.Marks marks = declared.marks();
      if (!declared.conditions().isEmpty()
          || marks.fallback()
          || !marks.attributes().isEmpty()
          || declared.spellings().size() > 1
          || template.option() != null) {
        throw IsaCode.MISUSE.refusal(
            template.span(),
            "without bits, `replace` only gives a behaviour and cycles",
            "repeat the bits to change its conditions, spellings or marks");
      }
      old.forEach(draft -> draft.emit(declared.effect(), scope));
    } else {
      drafts.removeAll(old);
      drafts.add(new VariantDraft(rules, declared, scope, false));
    }
  }

  void remove(Term.Text spelling) {
    drafts.removeAll(spelled(spelling.text(), spelling.span()));
    edited = true;
  }

  private String written(Template template, Scope scope) {
    var text = new StringBuilder();
    for (Template.Part part : template.parts()) {
      text.append(
          switch (part) {
            case Template.Literal(String literal) -> literal;
            case Template.Hole hole
                when hole.value() instanceof Term.Name name && scope.find(name.text()) == null ->
                "{}";
            case Template.Hole hole -> Holes.constantText(hole, scope, rules);
          });
    }
    return text.toString();
  }

  /**
   * Those with this first spelling, whatever their holes are called; or else with this first word.
   */
  private List<VariantDraft> spelled(String text, Span span) {
    String wanted = shape(text);
    List<VariantDraft> found = where(it -> shape(it).equals(wanted));
    found =
        found.isEmpty() ? where(it -> shape(it.strip().split("\\s", 2)[0]).equals(wanted)) : found;
    if (found.isEmpty()) {
      throw IsaCode.NO_SUCH_INSTRUCTION.refusal(
          span,
          "no earlier instruction is spelled so",
          "give its first word, or its whole first template");
    }
    return found;
  }

  private List<VariantDraft> where(Predicate<String> test) {
    return drafts.stream()
        .filter(
            draft -> {
              Spelling first = draft.holes.spellings.getFirst();
              return test.test(first.render(_ -> "{}"));
            })
        .toList();
  }

  private static String shape(String template) {
    return template.replaceAll("\\{[^}]*}", "{}").replaceAll("\\s", "").toLowerCase(Locale.ROOT);
  }

  Rule build(Span span, Layout layout) {
    Map<VariantDraft, List<Variant>> built = new IdentityHashMap<>();
    var lenders = new ArrayList<Variant>();
    for (VariantDraft draft : drafts) {
      if (draft.effect().borrowed() == null) {
        List<Variant> variants = variants(draft, draft.asInstruction(), layout);
        built.put(draft, variants);
        lenders.addAll(variants);
      }
    }
    if (built.size() < drafts.size()) {
      var borrowing = new Borrowing(rules, new Rule(ROOT, span, List.of(), lenders, null), layout);
      for (VariantDraft draft : drafts) {
        Template borrowed = draft.effect().borrowed();
        if (borrowed != null) {
          built.put(
              draft,
              variants(draft, mistakes.attempt(() -> borrowing.meaning(draft, borrowed)), layout));
        }
      }
    }
    var all = new ArrayList<Variant>();
    drafts.forEach(draft -> all.addAll(built.getOrDefault(draft, List.of())));
    WordCuts.check(all, layout, mistakes.findings);
    if (all.isEmpty() && !mistakes.findings.hasErrors()) {
      mistakes.report(
          span,
          IsaCode.MISSING,
          "the description has no instructions",
          "add one, such as \"nop\" 0x00");
    }
    return new Rule(ROOT, span, List.of(), all, null);
  }

  private List<Variant> variants(VariantDraft draft, @Nullable Meaning meaning, Layout layout) {
    Variant variant = draft.variant(meaning);
    var whole = new ArrayList<Variant>();
    for (Variant one : variant == null ? List.<Variant>of() : rules.inlineLoose(variant)) {
      int width = Rules.widthOf(one.group(""));
      int unit = layout.unitBits();
      if (width > Format.MAX_BITS) {
        mistakes.report(
            draft.span(),
            IsaCode.TOO_COMPLEX,
            "this instruction has " + width + " bits; the most is " + Format.MAX_BITS,
            "shorten it");
      } else if (width == 0 || width % unit != 0) {
        mistakes.report(
            draft.span(),
            IsaCode.UNDECLARED_BITS,
            "this instruction has %s bits, which is not a whole number of %s-bit words"
                .formatted(width, unit),
            "declare %s more; write ? for each bit that is ignored".formatted(unit - width % unit));
      } else {
        whole.add(one);
      }
    }
    return whole;
  }
}
