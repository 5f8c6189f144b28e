package dev.opwright.il.text;

import static dev.opwright.il.Printer.spell;

import dev.opwright.il.Binary;
import dev.opwright.il.Relation;
import dev.opwright.il.Scalar;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import java.util.HashMap;
import java.util.Map;

/** What each instruction's name stands for. */
final class Mnemonics {
  /** A name, taken apart. */
  sealed interface Form {}

  record OfUnary(Unary op) implements Form {}

  record OfBinary(Binary op) implements Form {}

  record OfCompare(Relation relation, Type type) implements Form {}

  record OfLoad(Scalar scalar, boolean signed) implements Form {}

  record OfStore(Scalar scalar) implements Form {}

  record OfAlloc(int alignment) implements Form {}

  /** The instructions that stand alone. LOAD takes its width from its result. */
  enum Single implements Form {
    LOAD,
    BLIT,
    CALL,
    VASTART,
    VAARG,
    DBGLOC
  }

  static final Map<String, Form> ALL = table();

  private Mnemonics() {}

  private static Map<String, Form> table() {
    var table = new HashMap<String, Form>();
    for (Unary op : Unary.values()) {
      table.put(spell(op), new OfUnary(op));
    }
    for (Binary op : Binary.values()) {
      table.put(spell(op), new OfBinary(op));
    }
    for (Relation relation : Relation.values()) {
      for (Type type : Type.values()) {
        if (relation.appliesTo(type)) {
          table.put("c" + spell(relation) + spell(type), new OfCompare(relation, type));
        }
      }
    }
    for (Scalar scalar : Scalar.values()) {
      table.put("store" + spell(scalar), new OfStore(scalar));
      if (scalar.size() >= 4) {
        table.put("load" + spell(scalar), new OfLoad(scalar, true));
      }
      if (scalar.carrier() == Type.W) {
        table.put("loads" + spell(scalar), new OfLoad(scalar, true));
        table.put("loadu" + spell(scalar), new OfLoad(scalar, false));
      }
    }
    for (int alignment = 1; alignment <= 16; alignment *= 2) {
      table.put("alloc" + alignment, new OfAlloc(alignment));
    }
    for (Single single : Single.values()) {
      table.put(spell(single), single);
    }
    return table;
  }
}
