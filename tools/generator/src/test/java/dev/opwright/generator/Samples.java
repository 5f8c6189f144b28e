package dev.opwright.generator;

import dev.opwright.diagnostics.Source;
import dev.opwright.isa.Processor;
import dev.opwright.isa.tree.Alternative;
import dev.opwright.isa.tree.DecisionTree;
import dev.opwright.testsupport.Cases;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Bytes to try on a processor. */
final class Samples {
  private Samples() {}

  /** Each variant's constants with other bits at random, whole and cut off; and noise. */
  static List<byte[]> of(Processor processor, int count) {
    var random = new Random(11);
    var samples = new ArrayList<byte[]>();
    DecisionTree tree = processor.tree();
    for (int round = 0; round < count; round++) {
      byte[] bytes = new byte[40];
      random.nextBytes(bytes);
      for (int at = 0; at < bytes.length && round % 3 == 0; at++) {
        bytes[at] = new byte[] {0, 0, -1, -128, 1, bytes[at]}[random.nextInt(6)];
      }
      if (round % 8 != 0) {
        int root = tree.roots().get(random.nextInt(tree.roots().size())).rule();
        plant(tree, root, 0, bytes, random);
      }
      samples.add(round % 5 == 0 ? Arrays.copyOf(bytes, random.nextInt(6)) : bytes);
    }
    return samples;
  }

  private static void plant(DecisionTree tree, int rule, int start, byte[] bytes, Random random) {
    List<Alternative> all = tree.rules().get(rule).alternatives();
    Alternative chosen = all.get(random.nextInt(all.size()));
    for (int at = 0; at < chosen.mask().length() && start + at < bytes.length * 8; at++) {
      int bit = chosen.mask().get(at) ? 0x80 >> (start + at) % 8 : 0;
      int index = (start + at) / 8;
      bytes[index] = (byte) (chosen.pattern().get(at) ? bytes[index] | bit : bytes[index] & ~bit);
    }
    for (Alternative.Call call : chosen.calls()) {
      if (call.gathered() == null && start < bytes.length * 8) {
        plant(tree, call.rule(), start + call.offset(), bytes, random);
      }
    }
  }

  /** The {@code .eds} cases that are valid. */
  static List<Path> acceptedEds() {
    return Cases.in("../../../../../core/readers/src/test/cases/eds", ".eds").stream()
        .filter(it -> !Source.read(it).text().startsWith("# Right outcome: reject"))
        .toList();
  }
}
