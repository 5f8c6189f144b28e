package dev.opwright.readers.eds;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import dev.opwright.isa.Processor;
import dev.opwright.isa.decode.FormatForms;
import dev.opwright.isa.model.BitField;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.model.Modes;
import dev.opwright.isa.model.Rule;
import dev.opwright.isa.state.Counter;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.tree.Alternative;
import dev.opwright.isa.tree.Branch;
import dev.opwright.isa.tree.DecisionTree;
import dev.opwright.isa.tree.Grammar;
import dev.opwright.isa.tree.Pipeline;
import dev.opwright.passes.Observer;
import java.nio.ByteOrder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** From the text of an {@code .eds} file to a processor that decodes and prints. */
public final class EdsReader {
  private EdsReader() {}

  /**
   * Reads a file, collecting its findings. The observer sees the decoder pipeline.
   *
   * @return null if it has errors
   */
  public static @Nullable Processor read(
      Source source, boolean allowUnusedRules, Diagnostics findings, Observer observer) {
    int before = findings.errorCount();
    Grammar grammar = EdsParser.parse(source, findings);
    if (findings.errorCount() > before) {
      return null;
    }
    DecisionTree tree;
    try {
      var settings = new Pipeline.Settings(allowUnusedRules, false);
      tree = Pipeline.run(grammar, settings, findings, observer);
    } catch (Refusal refusal) {
      findings.addAll(refusal.findings());
      return null;
    }
    checkWidths(tree, findings);
    if (findings.errorCount() > before) {
      return null;
    }
    ValueOrder.check(tree, findings);
    return new Processor(description(source, tree), tree, new FormatForms(tree));
  }

  private static void checkWidths(DecisionTree tree, Diagnostics findings) {
    for (Branch.Rule rule : tree.rules()) {
      for (Alternative alternative : rule.alternatives()) {
        BitField bits = alternative.returned();
        if (bits != null && bits.width() > Long.SIZE) {
          findings.add(
              IsaCode.WIDTH.at(
                  alternative.variant().span(),
                  "a value has at most 64 bits, but this has " + bits.width(),
                  "split it into several values"));
        }
      }
    }
  }

  /** The format says nothing of state: there are bytes, numbered as the rules read them. */
  private static Description description(Source source, DecisionTree tree) {
    var memory = new Memory("mem", 0, 8, 32, ByteOrder.BIG_ENDIAN, false);
    var counter = new Counter("pc", 32, memory);
    Grammar.Name rootName = tree.roots().getFirst().name();
    var root = new Rule(rootName.text(), rootName.span(), List.of(), List.of(), null);
    var definitions = new LinkedHashMap<String, Span>();
    for (Branch.Rule rule : tree.rules()) {
      rule.source().names().forEach(name -> definitions.putIfAbsent(name.text(), name.span()));
    }
    return new Description(
        source.name().replaceAll("^.*[/\\\\]|\\.[^./\\\\]*$", ""),
        new Description.State(
            List.of(memory), List.of(), List.of(), counter, List.of(), Modes.NONE),
        new Description.Instructions(root, List.of(), 8, null, null),
        new Description.Assembly(List.of(), List.of(), List.of(), List.of()),
        new Description.Events(Map.of(), List.of(), List.of()),
        Map.of(),
        List.of(source),
        definitions);
  }
}
