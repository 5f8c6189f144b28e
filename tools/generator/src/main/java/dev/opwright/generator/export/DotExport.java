package dev.opwright.generator.export;

import dev.opwright.isa.tree.Branch;
import dev.opwright.isa.tree.DecisionTree;
import dev.opwright.isa.tree.Grammar;
import java.util.ArrayDeque;

/** The final decision tree, for Graphviz. Patterns are the edges from their masks. */
public final class DotExport {
  private final DecisionTree tree;
  private final StringBuilder out = new StringBuilder();
  private int nodes;

  private DotExport(DecisionTree tree) {
    this.tree = tree;
  }

  public static String of(DecisionTree tree) {
    return new DotExport(tree).graph();
  }

  private String graph() {
    out.append("digraph decoder {\n  rankdir=LR;\n");
    out.append("  node [fontname=\"monospace\", fontsize=10, height=0.25];\n");
    out.append("  edge [fontname=\"monospace\", fontsize=9];\n");
    // Each mask lies under the default of the one before it, so a tree can be very deep.
    record Pending(Branch node, int parent, String edge) {}
    var pending = new ArrayDeque<Pending>();
    tree.rules().forEach(rule -> pending.add(new Pending(rule, 0, "")));
    while (!pending.isEmpty()) {
      Pending next = pending.pop();
      int id = node(next.node, next.parent, next.edge);
      for (Branch child : next.node.children().reversed()) {
        if (next.node instanceof Branch.Mask mask && child instanceof Branch.Pattern pattern) {
          pattern
              .children()
              .reversed()
              .forEach(it -> pending.push(new Pending(it, id, label(mask, pattern))));
        } else {
          pending.push(new Pending(child, id, ""));
        }
      }
    }
    return out.append("}\n").toString();
  }

  private int node(Branch node, int parent, String edge) {
    String style =
        switch (node) {
          case Branch.Rule _ -> "shape=box, style=filled, fillcolor=\"#d7e6fb\"";
          case Branch.Mask _, Branch.Pattern _ -> "shape=box, style=rounded";
          case Branch.Variant _ -> "shape=plaintext";
        };
    String label = node.label().replaceFirst("^variant ", "");
    out.append("  n%s [label=%s, %s];\n".formatted(++nodes, quoted(label), style));
    if (parent > 0) {
      String dashed = edge.equals("default") ? ", style=dashed" : "";
      out.append("  n%s -> n%s [label=%s%s];\n".formatted(parent, nodes, quoted(edge), dashed));
    }
    return nodes;
  }

  private static String label(Branch.Mask mask, Branch.Pattern pattern) {
    return pattern.bits().length() == 0
        ? "default"
        : Listed.digits(new Grammar.Element.Pattern(mask.mask(), pattern.bits()), '.')
            .replaceAll(".{8}(?=.)", "$0 ");
  }

  private static String quoted(String text) {
    return '"'
        + text.replace("&", "&amp;").replaceAll("[\"\\\\]", "\\\\$0").replaceAll("\\p{Cntrl}", " ")
        + '"';
  }
}
