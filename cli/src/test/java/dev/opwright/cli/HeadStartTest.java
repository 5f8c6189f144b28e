package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.isa.Processor;
import java.util.List;
import org.junit.jupiter.api.Test;

class HeadStartTest {
  @Test
  void aWrongGuessChangesNothingAndARightOneServesOnce() {
    HeadStart.begin(List.of("asm", "--isa", "6502", "--isa", "rv32i"));
    assertEquals("rv32i", HeadStart.load("rv32i").description().name());
    Processor early = HeadStart.load("6502");
    Processor later = HeadStart.load("6502");
    assertEquals(later.description().name(), early.description().name());
    assertNotSame(early, later);
  }

  @Test
  void aMissingOrUnknownNameIsLeftToTheCommand() {
    HeadStart.begin(List.of("asm", "--isa"));
    HeadStart.begin(List.of("asm", "--isa", "z81"));
    assertThrows(Refusal.class, () -> HeadStart.load("z81"));
  }
}
