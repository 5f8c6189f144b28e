package dev.opwright.generator.decoder;

import dev.opwright.generator.source.Language;
import dev.opwright.generator.source.Language.Type;
import dev.opwright.generator.source.Signature;
import dev.opwright.generator.source.Signature.Parameter;
import dev.opwright.generator.source.Signature.State;
import dev.opwright.isa.model.Rule;
import java.util.ArrayList;
import java.util.List;

/**
 * A rule of the model as generated code sees it. The root reads the instruction's bytes, and its
 * variant is the instruction's kind. A subrule is given its bits, and finds its variant from them.
 *
 * @param index its position in the decision tree
 * @param kinds for the root, its variants' names; otherwise none
 */
record RuleView(Language language, Rule rule, int index, boolean isRoot, List<String> kinds) {

  BitSource bits() {
    return isRoot() ? BitSource.instruction(language) : BitSource.parameter(language, rule.width());
  }

  /** The signature of a function that is about one match of this rule. */
  Signature signature(Type result, Parameter... before) {
    var parameters = new ArrayList<>(List.of(before));
    if (!isRoot()) {
      parameters.add(Signature.BITS);
    }
    return new Signature(State.READS, result, parameters);
  }

  /** How code writes a variant's number, which counts from 1. */
  String label(int number) {
    return isRoot() ? language.constant("Kind", kinds.get(number - 1)) : Integer.toString(number);
  }
}
