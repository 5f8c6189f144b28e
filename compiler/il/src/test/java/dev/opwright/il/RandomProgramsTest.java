package dev.opwright.il;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.il.flow.ControlFlow;
import dev.opwright.il.opt.Optimizer;
import dev.opwright.il.random.RandomPrograms;
import dev.opwright.passes.dataflow.Liveness;
import java.util.HashSet;
import java.util.List;
import java.util.function.UnaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class RandomProgramsTest {
  @Property(tries = 120, seed = "1")
  void optimizedAndPlainProgramsAgree(
      @ForAll long seed, @ForAll @IntRange(min = 0, max = 2) int width) {
    Program plain = RandomPrograms.generate(seed, 16 << width);
    String expected = Runs.transcript(plain, null);
    assertTrue(expected.matches("[0-9a-f]{8}\nexit 0\n"), expected);

    Program optimized = Optimizer.optimize(plain);
    optimized.functions().forEach(RandomProgramsTest::assertSsa);
    String text = Printer.print(optimized);
    Program reread = Runs.parse("optimized", text);
    assertEquals(text, Printer.print(reread));
    assertEquals(expected, Runs.transcript(reread, null));
  }

  /** Each temporary is assigned once, and on every path before its uses. */
  private static void assertSsa(Function function) {
    var assigned = new HashSet<Value>();
    function.parameters().forEach(parameter -> assigned.add(parameter.temp()));
    for (Block block : function.blocks()) {
      block.map(
          value -> value,
          temp -> {
            assertTrue(assigned.add(temp));
            return temp;
          });
    }
    var flow = new ControlFlow(function);
    var liveness = new Liveness(function.tempCount(), flow.size(), flow::predecessors);
    for (int index : flow.nodes()) {
      Block block = function.blocks().get(index);
      UnaryOperator<Value> use =
          value -> {
            if (value instanceof Value.Temp temp) {
              liveness.read(temp.id(), index);
            }
            return value;
          };
      block.phis().forEach(phi -> liveness.write(phi.result().id(), index));
      new Block("", List.of(), block.body(), block.jump())
          .map(
              use,
              temp -> {
                liveness.write(temp.id(), index);
                return temp;
              });
      flow.successors(index)
          .forEach(
              next ->
                  function.blocks().get(next).phis().forEach(phi -> use.apply(phi.from(index))));
    }
    for (int id = function.parameters().size(); id < function.tempCount(); id++) {
      liveness.solve(id, _ -> {});
      assertFalse(liveness.isLiveIn(0));
    }
  }
}
