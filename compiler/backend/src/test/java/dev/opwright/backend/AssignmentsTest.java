package dev.opwright.backend;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.il.Program;
import dev.opwright.il.Runs;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Long runs of loads and stores, which the search may reorder, overlap and join into pairs. */
class AssignmentsTest {
  private static final int SEEDS = Integer.getInteger("seeds", 4);

  private static String program(Random random) {
    var text =
        new StringBuilder(
            "data $v = { z 40 }\n"
                + "export function w $main() {\n"
                + "@start\n"
                + "%t0 =w copy 7\n"
                + "%t1 =w copy 9\n");
    for (int step = 0; step < 40; step++) {
      int size = random.nextInt(3);
      int own = random.nextInt(2);
      text.append("%p =w add $v, ")
          .append(random.nextInt(random.nextBoolean() ? 6 : 30))
          .append('\n');
      text.append(
          switch (random.nextInt(6)) {
            case 0, 1 ->
                "store"
                    + "bhw".charAt(size)
                    + " "
                    + random.nextInt() * random.nextInt(2)
                    + ", %p\n";
            case 2, 3 -> "store" + "bhw".charAt(size) + " %t" + own + ", %p\n";
            case 4 -> "%t" + own + " =w load" + new String[] {"sb", "uh", "w"}[size] + " %p\n";
            default -> "%t" + own + " =w add %t0, %t1\n";
          });
    }
    return text + "call $write(w 1, w $v, w 40)\nret 0\n}\n";
  }

  @ParameterizedTest
  @MethodSource("dev.opwright.backend.RandomProgramsTest#bytewise")
  void memoryEndsAsInTheInterpreter(String isa) {
    Board board = Board.named(isa);
    for (int seed = 0; seed < SEEDS; seed++) {
      Program program = board.parse(program(new Random(seed)));
      assertEquals(
          Runs.transcript(program, null),
          board.emulate(board.image(program, false), null).transcript(),
          "seed " + seed);
    }
  }
}
