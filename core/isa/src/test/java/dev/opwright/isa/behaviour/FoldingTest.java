package dev.opwright.isa.behaviour;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.isa.RandomExprs;
import dev.opwright.isa.logic.Circuit;
import dev.opwright.isa.logic.Diagrams;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class FoldingTest {
  @Property(tries = 1500, seed = "1")
  void evaluationFoldingAndCircuitsAgree(@ForAll long seed) {
    var random = new Random(seed);
    List<Expr> leaves = List.of(new Expr.Field(0, 64), new Expr.Field(1, 7));
    Expr expr = new RandomExprs(random, leaves).next(1 + random.nextInt(64), 3);
    long[] fields = {random.nextLong(), random.nextInt(128)};
    long expected = Formulas.evaluate(expr, fields, 0, 0);
    assertEquals(expected, Formulas.evaluate(folded(expr), fields, 0, 0));
    int[] bits =
        new Circuit(
                new Diagrams(),
                leaf ->
                    IntStream.range(0, leaf.width())
                        .map(at -> (int) (fields[((Expr.Field) leaf).slot()] >>> at & 1))
                        .toArray())
            .bits(expr);
    assertEquals(
        expected, IntStream.range(0, bits.length).mapToLong(at -> (long) bits[at] << at).sum());
  }

  private static Expr folded(Expr expr) {
    return expr.withChildren(expr.children().stream().map(FoldingTest::folded).toList());
  }

  @Test
  void edgesOfDivisionAndShiftsAreDefined() {
    assertEquals(0xFF, BinaryOp.DIV_SIGNED.apply(0x85, 0, 8));
    assertEquals(0x85, BinaryOp.REM_SIGNED.apply(0x85, 0, 8));
    assertEquals(0x80, BinaryOp.DIV_SIGNED.apply(0x80, 0xFF, 8));
    assertEquals(0, BinaryOp.SHIFT_LEFT.apply(1, 64, 64));
    assertEquals(0xFF, BinaryOp.SHIFT_RIGHT_SIGNED.apply(0x80, 200, 8));
  }
}
