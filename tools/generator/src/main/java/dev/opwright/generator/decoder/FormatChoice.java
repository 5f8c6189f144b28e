package dev.opwright.generator.decoder;

import dev.opwright.generator.decoder.DecoderCode.Field;
import dev.opwright.generator.source.Block;
import dev.opwright.generator.source.Language.Type;
import dev.opwright.generator.source.Signature;
import dev.opwright.generator.source.Unit;
import dev.opwright.generator.text.Identifiers;
import dev.opwright.isa.tree.DecisionTree;
import dev.opwright.isa.tree.Grammar;
import dev.opwright.isa.tree.Transform;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;

/** Writes {@code chooseFormat}, which finds the format of a set of keys and gathers its values. */
final class FormatChoice {
  private FormatChoice() {}

  /** The values that the chosen format prints. */
  static List<Field> fields(DecisionTree tree) {
    int most = tree.formats().stream().mapToInt(it -> it.values().size()).max().orElse(1);
    return List.of(
        new Field(Type.TEXT, "valueText", most),
        new Field(Type.LONG, "valueBits", most),
        new Field(Type.INT, "valueWidth", most),
        new Field(Type.INT, "valueCount", 0),
        new Field(Type.INT, "nextValue", 0));
  }

  static void define(
      DecisionTree tree,
      Unit unit,
      UnaryOperator<String> keyCode,
      ToIntFunction<String> keyNumber) {
    var cases = new TreeMap<Integer, Block>();
    for (Grammar.Format format : tree.formats()) {
      var conditions = new ArrayList<>(List.of("keys == " + format.keySet().size()));
      var chosen = new Block();
      for (int at = 0; at < format.values().size(); at++) {
        Grammar.Value value = format.values().get(at);
        conditions.add(unit.language.method("gather", at, keyCode.apply(value.key().text())));
        for (Transform strategy : value.strategies()) {
          chosen.add(
              unit.language.method("apply" + Identifiers.capitalised(strategy.spelling()), at)
                  + ";");
        }
      }
      chosen.add("return " + unit.language.string(format.text()) + ";");
      long sum = format.keySet().stream().mapToLong(it -> hash(keyNumber.applyAsInt(it))).sum();
      cases.computeIfAbsent((int) (sum >>> 33), _ -> new Block()).when(conditions, chosen);
    }
    var signature =
        new Signature(
            Signature.State.WRITES,
            Type.TEXT,
            Signature.integer("hash"),
            Signature.integer("keys"));
    unit.defineSwitch("chooseFormat", signature, "hash", cases, "0x%08x"::formatted);
  }

  /** The same as {@code hashOfKey} in the generated code. */
  private static long hash(int key) {
    long spread = key * 0x9e3779b97f4a7c15L;
    return (spread ^ (spread >>> 32)) * 0x9e3779b97f4a7c15L;
  }
}
