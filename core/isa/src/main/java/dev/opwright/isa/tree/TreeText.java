package dev.opwright.isa.tree;

import dev.opwright.isa.tree.Grammar.Element;
import dev.opwright.passes.Printer;
import java.util.stream.Collectors;

/** Prints what a pass of the pipeline gives. */
public final class TreeText {
  private TreeText() {}

  /** Takes a {@link Grammar} or a {@link DecisionTree}. */
  public static String of(Object stage) {
    var out = new StringBuilder();
    if (stage instanceof DecisionTree tree) {
      Printer<Branch> printer = Printer.of(DecisionTree.BRANCHES, Branch::label);
      tree.rules().forEach(rule -> out.append(printer.outline(rule)));
      return out.toString();
    }
    Grammar grammar = (Grammar) stage;
    grammar.roots().forEach(root -> out.append("root ").append(call(root)).append('\n'));
    for (int index = 0; index < grammar.rules().size(); index++) {
      Grammar.Rule rule = grammar.rules().get(index);
      String names =
          rule.names().stream().map(Grammar.Name::text).collect(Collectors.joining(", "));
      out.append("rule ").append(names).append(" #").append(index).append('\n');
      for (Grammar.Variant variant : rule.variants()) {
        out.append("  variant ").append(variant.label()).append('\n');
        variant.elements().forEach(part -> out.append("    ").append(element(part)).append('\n'));
      }
    }
    return out.toString();
  }

  private static String call(Grammar.Call call) {
    return call.name().text() + (call.rule() == Grammar.UNBOUND ? "" : " -> #" + call.rule());
  }

  private static String element(Element element) {
    return switch (element) {
      case Element.Pattern(var mask, var bits) -> {
        var text = new StringBuilder("bits");
        for (int at = 0; at < mask.length(); at++) {
          text.append(at % 8 == 0 ? " " : "").append(mask.get(at) ? bits.get(at) ? '1' : '0' : '.');
        }
        yield text.toString();
      }
      case Element.Subrule(var call, var prefix, int length) ->
          "subrule "
              + call(call)
              + (prefix.length() == 0 ? "" : " starting " + prefix)
              + (length == 0 ? "" : ", " + length + " bits");
      case Element.Gathered(var call, var bits) -> "subrule " + call(call) + ", bits " + bits;
    };
  }
}
