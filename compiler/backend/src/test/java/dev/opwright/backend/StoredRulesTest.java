package dev.opwright.backend;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.cache.Cache;
import dev.opwright.il.Program;
import dev.opwright.il.random.RandomPrograms;
import dev.opwright.isa.Processor;
import dev.opwright.readers.Descriptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredRulesTest {
  @TempDir Path folder;

  private final List<String> stages = new ArrayList<>();

  private Derivation derive(String text) {
    stages.clear();
    Processor processor = Descriptions.load(Source.of("own.isa", text));
    return Derivation.of(processor, new Cache(folder, "", 1 << 24), stages::add);
  }

  private static String assembly(Derivation derivation) {
    var board = new Board(derivation.processor(), Backend.of(derivation, null));
    Program program = RandomPrograms.generate(1, new RandomPrograms.Shape(16, 2, 6, false));
    return board.backend().assembly(board.adopt(program), true, true);
  }

  @Test
  void giveTheSameCodeUntilTheDescriptionChanges() throws IOException {
    String text = Files.readString(Path.of(Board.MSP430));
    String fresh = assembly(derive(text));
    assertFalse(stages.isEmpty());
    assertEquals(fresh, assembly(derive(text)));
    assertEquals(List.of(), stages);
    derive(text + "\n// changed");
    assertFalse(stages.isEmpty());
  }
}
