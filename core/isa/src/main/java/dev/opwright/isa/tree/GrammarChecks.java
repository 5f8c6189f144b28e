package dev.opwright.isa.tree;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.tree.Grammar.Element;
import dev.opwright.isa.tree.Grammar.Name;
import dev.opwright.passes.dataflow.Graph;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The passes that only look at a grammar. */
record GrammarChecks(Diagnostics findings, Pipeline.Settings settings) {
  void detectUnusedRules(Grammar grammar) {
    if (settings.allowUnusedRules() || grammar.roots().isEmpty()) {
      return;
    }
    List<Integer> roots = grammar.roots().stream().map(Grammar.Call::rule).toList();
    var reached =
        Set.copyOf(Graph.postorder(roots, rule -> callees(grammar.rules().get(rule), false)));
    for (int rule = 0; rule < grammar.rules().size(); rule++) {
      Name name = grammar.rules().get(rule).names().getFirst();
      if (!reached.contains(rule)) {
        findings.add(
            IsaCode.UNUSED_RULE.at(
                name.span(),
                "no instruction uses rule `" + name.text() + "`",
                "use it or remove it"));
      }
    }
  }

  void checkSemantics(Grammar grammar) {
    if (!grammar.formats().isEmpty()) {
      checkRoom(grammar);
    }
    List<List<Integer>> leftmost = grammar.rules().stream().map(it -> callees(it, true)).toList();
    for (int index = 0; index < grammar.rules().size(); index++) {
      Grammar.Rule rule = grammar.rules().get(index);
      rule.variants().forEach(this::checkLengths);
      if (Graph.postorder(leftmost.get(index), leftmost::get).contains(index)) {
        findings.add(
            IsaCode.RECURSION.at(
                rule.names().getFirst().span(),
                "rule `" + rule.name() + "` calls itself before it has read any bits",
                "put a constant before the recursive call"));
      }
    }
    checkFormats(grammar);
  }

  /** Warns of subrules that read into what follows them. */
  private void checkRoom(Grammar grammar) {
    List<Extent> extents = Extent.ofRules(grammar.rules());
    for (Grammar.Rule rule : grammar.rules()) {
      for (Grammar.Variant variant : rule.variants()) {
        for (Element element : variant.elements().subList(0, variant.elements().size() - 1)) {
          if (element instanceof Element.Subrule(var call, _, int room)
              && call.rule() != Grammar.UNBOUND
              && room > 0
              && extents.get(call.rule()).bits() > room) {
            Extent needs = extents.get(call.rule());
            String message =
                "`%s` reads %s bits but is given %s"
                    .formatted(
                        call.name().text(), needs.endless() ? "any number of" : needs.bits(), room);
            findings.add(
                IsaCode.SUBRULE_OVERRUNS.at(
                    call.name().span(),
                    message,
                    "it also takes the bits that follow; give it its full length"));
          }
        }
      }
    }
  }

  private void checkLengths(Grammar.Variant variant) {
    for (int at = 0; at < variant.elements().size() - 1; at++) {
      if (variant.elements().get(at) instanceof Element.Subrule subrule && subrule.length() == 0) {
        Name name = subrule.call().name();
        findings.add(
            IsaCode.SUBRULE_LENGTH.at(
                name.span(),
                "`" + name.text() + "` has no length, but more bits follow it",
                "give it a length, as in " + name.text() + "(8), or move it to the end"));
      }
    }
  }

  private void checkFormats(Grammar grammar) {
    var returning = new HashSet<String>();
    for (Grammar.Rule rule : grammar.rules()) {
      if (rule.variants().stream()
          .anyMatch(it -> !(it.returns() instanceof Grammar.Returns.Nothing))) {
        rule.names().forEach(name -> returning.add(name.text()));
      }
    }
    var seen = new HashMap<Set<String>, Grammar.Format>();
    for (Grammar.Format format : grammar.formats()) {
      Grammar.Format earlier = seen.putIfAbsent(format.keySet(), format);
      if (earlier != null) {
        findings.add(
            Diagnostic.at(IsaCode.FORMAT, format.span(), "two formats have the same set of values")
                .with(earlier.span(), "the other format")
                .withHelp("remove one of them"));
      }
      for (Grammar.Value value : format.values()) {
        Name key = value.key();
        if (!returning.contains(key.text())) {
          findings.add(
              IsaCode.FORMAT.at(
                  key.span(),
                  "no rule `" + key.text() + "` returns a value",
                  Suggestions.didYouMean(key.text(), returning, "remove it from the format")));
        }
      }
    }
  }

  /** The rules that a rule calls; if {@code leftmost}, only those before it has read any bit. */
  private static List<Integer> callees(Grammar.Rule rule, boolean leftmost) {
    var callees = new ArrayList<Integer>();
    for (Grammar.Variant variant : rule.variants()) {
      for (Element element : variant.elements()) {
        switch (element) {
          case Element.Subrule subrule -> callees.add(subrule.call().rule());
          case Element.Gathered gathered -> callees.add(gathered.call().rule());
          case Element.Pattern _ -> {}
        }
        if (leftmost) {
          break;
        }
      }
    }
    callees.removeIf(callee -> callee == Grammar.UNBOUND);
    return callees;
  }
}
