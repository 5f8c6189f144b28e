package dev.opwright.generator.export;

import dev.opwright.isa.tree.Branch;
import dev.opwright.isa.tree.DecisionTree;
import dev.opwright.isa.tree.Dispatch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The decision tree as decoders run it, for Graphviz. A table's entries are its edges. */
public final class DotExport {
  private final DecisionTree tree;
  private final StringBuilder out = new StringBuilder();
  private final Map<Integer, Integer> leaves = new HashMap<>();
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
    for (int rule = 0; rule < tree.rules().size(); rule++) {
      leaves.clear();
      int top =
          node(tree.rules().get(rule).label(), "shape=box, style=filled, fillcolor=\"#d7e6fb\"");
      draw(Dispatch.of(tree, rule), top, "");
    }
    return out.append("}\n").toString();
  }

  /** A variant's text is drawn once, however many entries lead to it. */
  private void draw(Dispatch top, int parent, String label) {
    int from = parent;
    for (Dispatch node = top; node != Dispatch.Failure.INSTANCE; node = node.otherwise()) {
      String way = from == parent ? label : "default";
      if (node instanceof Dispatch.Table table) {
        from =
            edge(
                from,
                node(
                    "table " + bits(table.width, table.mask, table.mask) + " at " + table.offset,
                    "shape=box"),
                way);
        for (List<Integer> values : table.groups()) {
          draw(table.at(values.getFirst()), from, hex(values));
        }
      } else if (node instanceof Dispatch.Test test) {
        from =
            edge(
                from,
                node(
                    bits(test.width(), test.mask(), test.pattern()) + " at " + test.offset(),
                    "shape=box, style=rounded"),
                way);
        draw(test.then(), from, "");
      } else if (node instanceof Dispatch.Leaf leaf) {
        if (leaf.otherwise() != Dispatch.Failure.INSTANCE) {
          from = edge(from, node("", "shape=point"), way);
          way = "";
        }
        String text =
            new Branch.Variant(leaf.variant(), List.of()).label().substring("variant ".length());
        edge(
            from,
            leaves.computeIfAbsent(leaf.variant().index(), _ -> node(text, "shape=plaintext")),
            way);
      }
    }
  }

  /** A dot stands for a bit that is not tested. */
  private static String bits(int width, int mask, int pattern) {
    var text = new StringBuilder();
    for (int bit = width - 1; bit >= 0; bit--) {
      text.append((mask >>> bit & 1) == 0 ? "." : pattern >>> bit & 1);
    }
    return text.toString();
  }

  private int node(String label, String style) {
    out.append("  n%s [label=%s, %s];\n".formatted(++nodes, quoted(label), style));
    return nodes;
  }

  private int edge(int from, int to, String label) {
    String dashed = label.equals("default") ? ", style=dashed" : "";
    out.append("  n%s -> n%s [label=%s%s];\n".formatted(from, to, quoted(label), dashed));
    return to;
  }

  /** As in {@code 40-45 47}. */
  private static String hex(List<Integer> values) {
    return values.stream()
        .filter(it -> !values.contains(it - 1) || !values.contains(it + 1))
        .map(it -> (values.contains(it - 1) ? "-%02x" : " %02x").formatted(it))
        .collect(Collectors.joining())
        .strip();
  }

  private static String quoted(String text) {
    return '"'
        + text.replace("&", "&amp;").replaceAll("[\"\\\\]", "\\\\$0").replaceAll("\\p{Cntrl}", " ")
        + '"';
  }
}
