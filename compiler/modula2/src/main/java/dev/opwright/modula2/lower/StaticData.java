package dev.opwright.modula2.lower;

import dev.opwright.il.Data;
import dev.opwright.il.Linkage;
import dev.opwright.il.Scalar;
import dev.opwright.il.Value;
import dev.opwright.modula2.tree.DataType;
import dev.opwright.modula2.tree.Procedure;
import dev.opwright.modula2.tree.Term;
import dev.opwright.modula2.tree.Variable;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The data of a program: global variables and constants that need an address. */
final class StaticData {
  private final Lowering lowering;
  private final List<Data> data = new ArrayList<>();
  private final Set<Variable> globals = new HashSet<>();
  private final Map<List<Data.Item>, Value> texts = new HashMap<>();
  private final Map<Term, Value> constants = new IdentityHashMap<>();

  StaticData(Lowering lowering) {
    this.lowering = lowering;
  }

  List<Data> all() {
    return data;
  }

  Value global(Variable variable) {
    if (globals.add(variable)) {
      DataType type = variable.type();
      data.add(
          new Data(
              variable.name(),
              Linkage.LOCAL,
              type.alignment(),
              List.of(new Data.Zeros(Math.max(1, type.size())))));
    }
    return Value.global(variable.name());
  }

  /** A string with a terminator, padded with zeros to at least {@code size} bytes. */
  Value text(String bytes, long size) {
    List<Data.Item> items =
        List.of(new Data.Text(bytes), new Data.Zeros(Math.max(1, size - bytes.length())));
    return texts.computeIfAbsent(
        items, _ -> define("text", 1, bytes.isEmpty() ? items.subList(1, 2) : items));
  }

  Value constant(Term term) {
    if (term instanceof Term.Text(String bytes, DataType type)) {
      return text(bytes, type.size());
    }
    return constants.computeIfAbsent(
        term,
        _ -> {
          var items = new ArrayList<Data.Item>();
          append(term, items);
          return define(
              "constant",
              term.type().alignment(),
              items.isEmpty() ? List.of(new Data.Zeros(1)) : items);
        });
  }

  private Value define(String kind, int alignment, List<Data.Item> items) {
    data.add(
        new Data(kind + "." + (texts.size() + constants.size()), Linkage.LOCAL, alignment, items));
    return Value.global(data.getLast().name());
  }

  private void append(Term term, List<Data.Item> items) {
    DataType type = term.type();
    switch (term) {
      case Term.Whole(BigInteger value, _) when type.isScalar() ->
          items.add(new Data.Constant(Shape.of(type).scalar(), value.longValue()));
      case Term.Whole(BigInteger bits, _) -> {
        byte[] highFirst = bits.toByteArray();
        int used = Math.ceilDiv(bits.bitLength(), 8);
        for (int index = 1; index <= used; index++) {
          items.add(new Data.Constant(Scalar.B, highFirst[highFirst.length - index] & 0xff));
        }
        pad(type.size() - used, items);
      }
      case Term.Real(double value, _) ->
          items.add(
              new Data.Constant(Shape.of(type).scalar(), Shape.of(type).constant(value).bits()));
      case Term.ProcedureValue(Procedure procedure, _) ->
          items.add(
              new Data.Address(lowering.pointer.scalar(), lowering.reference(procedure).name(), 0));
      case Term.Text(String bytes, _) -> {
        items.add(new Data.Text(bytes));
        pad(type.size() - bytes.length(), items);
      }
      case Term.Structure structure -> {
        long end = 0;
        for (Term.Piece piece : structure.pieces()) {
          pad(piece.offset() - end, items);
          for (long copy = 0; copy < piece.count(); copy++) {
            append(piece.value(), items);
          }
          end = piece.offset() + piece.count() * piece.value().type().size();
        }
        pad(type.size() - end, items);
      }
      default -> throw new IllegalArgumentException("not a constant of " + type.name());
    }
  }

  private static void pad(long size, List<Data.Item> items) {
    if (size > 0) {
      items.add(new Data.Zeros(size));
    }
  }
}
