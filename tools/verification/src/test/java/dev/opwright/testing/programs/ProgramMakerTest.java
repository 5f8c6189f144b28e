package dev.opwright.testing.programs;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.engine.Controls;
import dev.opwright.emulator.engine.Core;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.state.Register;
import dev.opwright.readers.Descriptions;
import dev.opwright.testing.lockstep.LockStep;
import dev.opwright.testing.programs.ProgramMaker.Feature;
import dev.opwright.testing.programs.ProgramMaker.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * With {@code -Dseeds=N} it tries every bundled description, from the seed {@code -Dfirst=N} on.
 */
class ProgramMakerTest {
  private static final int SEEDS = Integer.getInteger("seeds", 1);
  private static final long FIRST = Long.getLong("first", 0);
  private static final Path EXAMPLES = Path.of("../../examples");
  private static final Path TINY = EXAMPLES.resolve("tiny16/tiny16.isa");

  private static final String ODD = "src/test/cases/odd.isa";

  @TempDir Path folder;

  static List<String> descriptions() throws IOException {
    var all = new ArrayList<>(List.of("rv32imc", "avr", "armv6m", ODD));
    try (Stream<Path> files =
        Stream.concat(
            Files.list(EXAMPLES.resolve("processors")),
            SEEDS == 1 ? Stream.empty() : Files.list(Path.of("../../descriptions")))) {
      files.map(Path::toString).filter(it -> it.endsWith(".isa")).sorted().forEach(all::add);
    }
    return all;
  }

  private static ProgramMaker maker(Processor processor, long seed, int length, Feature... more) {
    int cells = 1 << Math.min(16, processor.description().code().addressBits());
    var features = EnumSet.of(Feature.SIGNATURE, more);
    return new ProgramMaker(
        processor, new ProgramMaker.Settings(seed, length, 0, cells, Set.of(), features));
  }

  private static Machine loaded(Processor processor, Program program) {
    return LockStep.atReset(processor, program.image());
  }

  private static boolean passes(Processor processor, Program program) {
    Machine machine = loaded(processor, program);
    machine.run(program.steps() + 6);
    return machine.pc() == program.end();
  }

  @ParameterizedTest
  @MethodSource("descriptions")
  void itPassesWhateverTheRegisterFilesHoldAtFirst(String isa) {
    Processor processor = Descriptions.load(isa);
    for (long seed = FIRST; seed < FIRST + SEEDS; seed++) {
      int length = SEEDS == 1 ? 30 : 200;
      Program program = maker(processor, seed, length).make();
      assertTrue(program.length() >= length, "seed " + seed + " ends after " + program.length());
      Machine machine = loaded(processor, program);
      long[] state = Internals.of(machine).core().state;
      var random = new SplittableRandom(seed);
      for (Register file : processor.description().state().registers()) {
        for (int index = 0; index < file.count() && file.isFile(); index++) {
          if (file.kind() == Register.Kind.VISIBLE
              && state[file.firstSlot() + index] == 0
              && !file.hardwired().containsKey(index)) {
            state[file.firstSlot() + index] = random.nextLong() & Type.mask(file.width());
          }
        }
      }
      if (isa.equals("armv6m")) {
        machine.set("sp", 0x20001000); // Its reset takes that from the board.
      }
      machine.run(program.steps() + 6);
      assertEquals(program.end(), machine.pc(), "seed " + seed);
    }
  }

  @Test
  void itNamesNoUnsetRegisterEvenInAHint() throws IOException {
    Processor hinting = faulty(TINY, "{ wait }", "{ wait }\n\"hint {s: Reg}\" 0xB50 0 s { }");
    var others = new HashSet<>(ProgramMaker.byMnemonic(hinting).keySet());
    others.removeAll(List.of("hint", "jmp"));
    // Nothing is left that sets a register.
    var settings = new ProgramMaker.Settings(FIRST, 300, 0, 0x4000, others, Set.of());
    assertFalse(new ProgramMaker(hinting, settings).make().listing().contains("hint"));
  }

  private Processor faulty(Path isa, String right, String wrong) throws IOException {
    String text = Files.readString(isa);
    assertNotEquals(text, text.replace(right, wrong));
    return Descriptions.load(
        Files.writeString(folder.resolve("faulty.isa"), text.replace(right, wrong)).toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          tiny16/tiny16.isa   ; tested(d | s)       ; tested(d ^ s)
          tiny16/tiny16.isa   ; carry = a < b       ; carry = a <= b
          tiny16/tiny16.isa   ; (sar, 2, ashr)      ; (sar, 2, lshr)
          processors/acc8.isa ; load(carry ++ a[7..1]) ; load(out ++ a[7..1])
          processors/mips.isa ; ~(a | b)            ; ~(a ^ b)
          """)
  void aFaultyProcessorEndsElsewhere(String isa, String right, String wrong) throws IOException {
    Processor processor = Descriptions.load(EXAMPLES.resolve(isa).toString());
    Processor faulty = faulty(EXAMPLES.resolve(isa), right, wrong);
    assertTrue(
        LongStream.range(FIRST, FIRST + 20)
            .anyMatch(seed -> !passes(faulty, maker(processor, seed, 200).make())));
  }

  @Test
  void aFailingProgramShrinksToItsCause() throws IOException {
    Processor processor = Descriptions.load(TINY.toString());
    Processor faulty = faulty(TINY, "tested(d ^ s)", "tested(d ^ s ^ 4)");
    ProgramMaker maker = maker(processor, FIRST, 100);
    Program whole = maker.make();
    assertArrayEquals(whole.bytes(), maker(processor, FIRST, 100).make().bytes());
    Program least =
        maker.shrink(
            whole,
            program -> {
              assertTrue(passes(processor, program));
              return !passes(faulty, program);
            });
    assertTrue(least.length() <= 5 && least.listing().contains("xor"), least::listing);
    assertTrue(!passes(faulty, least));
  }

  @ParameterizedTest
  @CsvSource({"rv32imc_zicsr, true", "6502, false", "8080, false", "avr, false"})
  void itPassesWheneverInterruptsCome(String isa, boolean illegal) {
    Processor processor = Descriptions.load(isa);
    for (long seed = FIRST; seed < FIRST + SEEDS; seed++) {
      Program program =
          maker(
                  processor,
                  seed,
                  SEEDS == 1 ? 30 : 200,
                  Feature.INTERRUPTS,
                  illegal ? Feature.ILLEGAL : Feature.INTERRUPTS)
              .make();
      assertEquals(illegal, program.listing().contains("(illegal)"));
      Machine machine = loaded(processor, program);
      Controls controls = Internals.of(machine);
      controls.maskInterrupts();
      var random = new SplittableRandom(seed);
      int taken = 0;
      for (int step = 0; step < 20 * program.steps() && machine.pc() != program.end(); step++) {
        String name = program.interrupts().get(random.nextInt(program.interrupts().size()));
        for (Description.Interrupt interrupt : processor.description().events().interrupts()) {
          if (interrupt.name().equals(name)
              && random.nextInt(4) == 0
              && isEnabled(interrupt, controls.core())) {
            controls.execute(interrupt.behaviour(), 0);
            taken++;
          }
        }
        machine.step();
      }
      assertEquals(program.end(), machine.pc(), "seed " + seed);
      assertTrue(taken > 0, "seed " + seed);
    }
  }

  private static boolean isEnabled(Description.Interrupt interrupt, Core core) {
    return Exprs.is(raised(interrupt.condition(), core), 1);
  }

  private static Expr raised(Expr condition, Core core) {
    Expr known = Formulas.mapChildren(condition, it -> raised(it, core));
    return known instanceof Expr.Read(var register, Expr.Const index)
        ? Exprs.constant(
            register.width(),
            register.kind() == Register.Kind.INPUT || register.kind() == Register.Kind.DEVICE
                ? -1
                : core.state[register.firstSlot() + (int) index.value()])
        : known;
  }

  @ParameterizedTest
  @CsvSource({
    "rv32i, INTERRUPTS, it describes no interrupt",
    "rv32i, ILLEGAL, it has no `on illegal`",
    "armv6m, INTERRUPTS, a peripheral decides where the vector of `exception` is",
    "armv6m, ILLEGAL, `on illegal` depends on a line or a peripheral"
  })
  void aRefusalNamesItsCause(String isa, Feature feature, String cause) {
    ProgramMaker maker = maker(Descriptions.load(isa), 0, 10, feature);
    String said = assertThrows(Refusal.class, maker::make).getMessage();
    assertTrue(said.contains(cause), said);
  }
}
