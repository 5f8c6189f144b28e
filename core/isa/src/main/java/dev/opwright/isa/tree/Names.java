package dev.opwright.isa.tree;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.tree.Grammar.Call;
import dev.opwright.isa.tree.Grammar.Element;
import dev.opwright.isa.tree.Grammar.Name;
import dev.opwright.isa.tree.Grammar.Returns;
import dev.opwright.isa.tree.Grammar.Rule;
import dev.opwright.isa.tree.Grammar.Variant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The passes that bind names to rules. */
final class Names {
  private final Diagnostics findings;
  private final Map<String, Integer> declared = new HashMap<>();
  private final Map<String, Integer> implicit = new HashMap<>();
  private final List<Rule> rules = new ArrayList<>();

  Names(Diagnostics findings) {
    this.findings = findings;
  }

  /**
   * Afterwards every subrule is bound, except those that are returned or reported. A name with a
   * length but no rule has an implicit rule, one per length, that returns its bits.
   */
  Grammar resolve(Grammar grammar) {
    rules.addAll(grammar.rules());
    for (int index = 0; index < rules.size(); index++) {
      for (Name name : rules.get(index).names()) {
        Integer earlier = declared.putIfAbsent(name.text(), index);
        if (earlier != null) {
          findings.add(
              Diagnostic.at(
                      IsaCode.DUPLICATE, name.span(), "rule `" + name.text() + "` is defined twice")
                  .with(rules.get(earlier).names().getFirst().span(), "first defined here")
                  .withHelp("join the variants with `|`, or rename one rule"));
        }
      }
    }
    for (int index = 0; index < grammar.rules().size(); index++) {
      Rule rule = rules.get(index);
      List<Variant> variants = rule.variants().stream().map(this::resolve).toList();
      rules.set(index, new Rule(rule.names(), variants));
    }
    return grammar.withRules(rules);
  }

  private Variant resolve(Variant variant) {
    Name returned = variant.returns() instanceof Returns.Bits(Name name) ? name : null;
    boolean found = returned == null;
    var elements = new ArrayList<Element>();
    for (Element element : variant.elements()) {
      if (element instanceof Element.Subrule subrule
          && returned != null
          && subrule.call().name().text().equals(returned.text())) {
        checkReturned(subrule, found);
        found = true;
        elements.add(subrule);
      } else {
        elements.add(resolve(element));
      }
    }
    if (returned != null && !found) {
      findings.add(
          IsaCode.UNKNOWN_NAME.at(
              returned.span(),
              "the variant returns `" + returned.text() + "`, which is not among its bits",
              "add " + returned.text() + "(length) after the colon"));
    }
    return new Variant(
        variant.span(),
        variant.label(),
        variant.returns(),
        elements,
        variant.guard(),
        variant.fallback());
  }

  private void checkReturned(Element.Subrule subrule, boolean seenBefore) {
    Name name = subrule.call().name();
    if (seenBefore) {
      findings.add(
          IsaCode.DUPLICATE.at(
              name.span(),
              "the returned `" + name.text() + "` stands twice",
              "rename one of them"));
    } else if (subrule.length() == 0) {
      findings.add(
          IsaCode.SUBRULE_LENGTH.at(
              name.span(),
              "the returned `" + name.text() + "` has no length",
              "write it as " + name.text() + "(8), with its number of bits"));
    }
  }

  private Element resolve(Element element) {
    return switch (element) {
      case Element.Pattern _ -> element;
      case Element.Subrule(var call, var prefix, int length) ->
          new Element.Subrule(bind(call.name(), length), prefix, length);
      case Element.Gathered(var call, var bits) ->
          new Element.Gathered(bind(call.name(), bits.width()), bits);
    };
  }

  private Call bind(Name name, int length) {
    Integer rule = declared.get(name.text());
    if (rule == null && length > 0) {
      rule = implicit.computeIfAbsent(name.text() + "/" + length, _ -> addImplicit(name, length));
    }
    if (rule == null) {
      reportUnknown(name, "define it, or give it a length to take its bits as they are");
    }
    return rule == null ? new Call(name) : new Call(name, rule);
  }

  private int addImplicit(Name name, int length) {
    Element bits = new Element.Subrule(new Call(name), BitString.EMPTY, length);
    var variant =
        new Variant(
            name.span(),
            name.text(),
            new Returns.Bits(name),
            List.of(bits),
            Grammar.Guard.NONE,
            false);
    rules.add(new Rule(List.of(name), List.of(variant)));
    return rules.size() - 1;
  }

  /**
   * Afterwards the roots are distinct rules, in declared order, each under the name it was given.
   */
  Grammar bindRoots(Grammar grammar) {
    var roots = new ArrayList<Call>();
    for (Call root : grammar.roots()) {
      Name name = root.name();
      Integer rule = declared.get(name.text());
      if (rule == null) {
        reportUnknown(name, "define a rule of that name");
      } else if (roots.stream().anyMatch(earlier -> earlier.rule() == rule)) {
        findings.add(
            IsaCode.DUPLICATE.at(
                name.span(),
                "`" + name.text() + "` names a rule that is a root already",
                "list each rule once, under one of its names"));
      } else {
        roots.add(new Call(name, rule));
      }
    }
    return new Grammar(roots, grammar.rules(), grammar.formats());
  }

  private void reportUnknown(Name name, String remedy) {
    findings.add(
        IsaCode.UNKNOWN_NAME.at(
            name.span(),
            "there is no rule `" + name.text() + "`",
            Suggestions.didYouMean(name.text(), declared.keySet(), remedy)));
  }
}
