package dev.opwright.isa.tree;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.passes.Observer;
import dev.opwright.passes.Pass;

/** The thirteen passes from a grammar to its decision tree. */
public final class Pipeline {
  /**
   * What differs between description languages.
   *
   * @param narrowerWins whether a variant may lie strictly inside another
   */
  public record Settings(boolean allowUnusedRules, boolean narrowerWins) {}

  private Pipeline() {}

  /** Runs every pass, even after errors, so that one run reports them all. */
  public static DecisionTree run(
      Grammar grammar, Settings settings, Diagnostics findings, Observer observer) {
    var names = new Names(findings);
    var checks = new GrammarChecks(findings, settings);
    return Pass.of("ResolveNames", names::resolve)
        .then(Pass.of("DetectRootRules", names::bindRoots))
        .then(Pass.checking("DetectUnusedRules", checks::detectUnusedRules))
        .then(Pass.checking("SemanticCheck", checks::checkSemantics))
        .then(Pass.of("MergePatterns", MergePatterns::run))
        .then(Pass.of("Sort", Reshaping::sort))
        .then(Pass.of("Split", Reshaping::split))
        .then(Pass.of("PushDownVariants", Reshaping::pushDownVariants))
        .then(Pass.of("Group", Reshaping::group))
        .then(Pass.of("DetectAmbiguous", new Ambiguity(findings, settings)::detect))
        .then(Pass.of("NarrowMasks", Reshaping::narrowMasks))
        .then(Pass.of("RemoveUnreachablePatterns", Reshaping::removeUnreachablePatterns))
        .then(Pass.checking("DetectUnreachableFormats", new FormatReach(findings)::detect))
        .run(grammar, observer);
  }
}
