package dev.opwright.isa.inverse;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.isa.RandomExprs;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.NumberStyle;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class InverseTest {
  @Test
  void acceptsExactlyTheImageOfRandomFunctions() {
    var methods = EnumSet.noneOf(Inverse.Method.class);
    for (int seed = 0; seed < 500; seed++) {
      var random = new Random(seed);
      int fieldBits = 1 + random.nextInt(7);
      Type type = Type.unsigned(1 + random.nextInt(8));
      Expr field = new Expr.Field(0, fieldBits);
      var ofField = new RandomExprs(random, List.of(field));
      var withAddress = new RandomExprs(random, List.of(field, field, new Expr.Address(8, false)));
      Expr function =
          (seed % 4 == 0 ? withAddress : ofField).next(type.width(), 1 + random.nextInt(3));
      Expr condition = seed % 3 == 0 ? ofField.next(1, 2) : Exprs.TRUE;
      var access = new Access(function, fieldBits, condition, null);
      var site = new Site(random.nextInt(256), 0);
      var smallest = new TreeMap<Long, Long>();
      for (long bits = 0; bits < 1 << fieldBits; bits++) {
        if (access.allows(bits)) {
          smallest.putIfAbsent(access.at(bits, site), bits);
        }
      }
      var inverse = new Inverse(access, type, null);
      methods.add(inverse.method());
      for (long value = 0; value <= 1 << type.width(); value++) {
        Long expected = smallest.get(value);
        assertEquals(
            expected == null ? OptionalLong.empty() : OptionalLong.of(expected),
            inverse.encode(value, site),
            "seed " + seed + ", value " + value);
      }
      LegalValues.Range range = inverse.legalValues().range(site);
      if (!smallest.isEmpty() && !range.isDistance()) {
        assertEquals(
            List.of(smallest.firstKey(), smallest.lastKey()),
            List.of(range.least(), range.most()),
            "seed " + seed);
      }
    }
    assertEquals(
        EnumSet.of(Inverse.Method.ALGEBRA, Inverse.Method.TABLE, Inverse.Method.SAT), methods);
  }

  @Test
  void undoesArithmeticOnWideFieldsWithoutSearching() {
    Expr field = Exprs.resize(new Expr.Field(0, 24), 32, true);
    Expr scaled = Exprs.binary(BinaryOp.MUL, field, Exprs.constant(32, 12));
    Expr function = Exprs.binary(BinaryOp.SUB, Exprs.constant(32, 5), scaled);
    var inverse = new Inverse(new Access(function, 24, Exprs.TRUE, null), Type.signed(32), null);
    assertEquals(Inverse.Method.ALGEBRA, inverse.method());
    assertEquals(OptionalLong.of(0xFFFFFE), inverse.encode(29, Site.NOWHERE));
    assertTrue(inverse.encode(30, Site.NOWHERE).isEmpty());
  }

  @Test
  void searchesWhereNothingElseApplies() {
    Expr field = new Expr.Field(0, 24);
    Expr function =
        Exprs.binary(
            BinaryOp.SHIFT_LEFT,
            Exprs.resize(Exprs.slice(field, 0, 20), 64, false),
            Exprs.slice(field, 20, 4));
    var inverse = new Inverse(new Access(function, 24, Exprs.TRUE, null), Type.unsigned(64), null);
    assertEquals(Inverse.Method.SAT, inverse.method());
    assertEquals(OptionalLong.of(0x380000), inverse.encode(0x400000, Site.NOWHERE));
    assertEquals(
        "2097153 cannot be encoded; the nearest legal values are 2097152 and 2097156",
        inverse.whyNot(0x200001, Site.NOWHERE, NumberStyle.DECIMAL));
    assertInstanceOf(Proof.Sampled.class, inverse.prove());
  }
}
