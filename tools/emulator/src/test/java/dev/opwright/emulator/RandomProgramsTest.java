package dev.opwright.emulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.emulator.engine.ListedState;
import dev.opwright.emulator.engine.Tuning;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.images.Cells;
import dev.opwright.images.ImageFiles;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import dev.opwright.readers.Locator;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random programs give the same on every engine. Registers often point into the code, at a device
 * and at unmapped cells, input lines change, and each run is cut into pieces by random limits. The
 * code lies at the bottom of memory, across its middle, or at its top, where addresses wrap.
 */
class RandomProgramsTest {
  private static final int PROGRAMS = Integer.getInteger("programs", 10);
  private static final int FIRST_SEED = Integer.getInteger("seed", 0);
  private static final int PIECES = 60;
  private static final int SPAN = 256;

  static Stream<String> processors() {
    return Stream.concat(Locator.BUNDLED.stream(), Stream.of("twelve", "delayed"));
  }

  @ParameterizedTest
  @MethodSource("processors")
  void enginesAgree(String name) {
    long translated = 0;
    var reasons = EnumSet.noneOf(Outcome.Reason.class);
    for (int seed = FIRST_SEED; seed < FIRST_SEED + PROGRAMS; seed++) {
      var oracle = new Trial(Processors.named(name), Engine.EVALUATOR, seed);
      var interpreted = new Trial(Processors.named(name), Engine.INTERPRETER, seed);
      var fast = new Trial(Processors.named(name), Engine.TRANSLATOR, seed);
      for (int piece = 0; piece < PIECES; piece++) {
        String expected = oracle.advance();
        assertEquals(
            expected, interpreted.advance(), "interpreter, seed " + seed + ", piece " + piece);
        assertEquals(expected, fast.advance(), "translator, seed " + seed + ", piece " + piece);
        reasons.add(oracle.outcome.reason());
      }
      translated += Internals.of(fast.machine).translatedSteps();
    }
    assertTrue(translated > 500L * PROGRAMS, "only " + translated + " steps were translated");
    assertTrue(
        reasons.containsAll(
            List.of(Outcome.Reason.FAULT, Outcome.Reason.STEP_LIMIT, Outcome.Reason.CYCLE_LIMIT)),
        reasons::toString);
  }

  /** One machine, and all that is done to it, which follows from the seed alone. */
  private static final class Trial implements Device {
    final Machine machine;
    final SplittableRandom random;
    final Description description;
    final List<Long> starts = new ArrayList<>();
    final List<Place> places;
    final long origin;
    long seenByDevice;
    int pieces;
    Outcome outcome;

    Trial(Processor processor, Engine engine, int seed) {
      machine = Processors.tuned(processor, engine, new Tuning(0, 1 + seed % 5, 50, true));
      random = new SplittableRandom(seed);
      description = processor.description();
      places = ListedState.complete(processor);
      int bits = description.code().addressBits();
      long top = Type.mask(bits) & -SPAN;
      long low = bits <= 16 ? 0 : seed % 2 == 0 ? 0x1000 : (1L << bits - 1) - 0x40;
      origin = seed % 5 < 3 ? low : top;
      // Without an image, a large space has no window.
      writeProgram(processor.forms(), seed % 7 != 3);
      for (Memory memory : description.state().memories()) {
        AddressSpace space = machine.memory(memory.name());
        long last = Type.mask(memory.addressBits());
        if (memory.ports()) {
          space.attach(0, last, this);
        } else if (seed % 3 == 0 && Long.compareUnsigned(last, origin + SPAN - 1) >= 0) {
          space.attach(origin + 0xE0, origin + 0xE3, this);
          space.unmap(origin + 0xF0, origin + 0xF7);
          space.rom(origin + 0xD0, origin + 0xD3);
        }
      }
      if (bits > 16 && seed % 4 < 2) {
        machine.memory().unmap(0, origin - 1);
      }
      scramble();
    }

    /** A few forms, so that they meet each other often; a jump back at the end keeps it looping. */
    private void writeProgram(List<Form> forms, boolean asImage) {
      var bytes = new ByteArrayOutputStream();
      Memory code = description.code();
      for (int count = 8 + random.nextInt(24); starts.size() < count; ) {
        Form form = forms.get(random.nextInt(forms.size()));
        long[] fields = new long[form.operandCount()];
        Arrays.setAll(fields, slot -> field(form.operand(slot).width()));
        if (form.allows(fields)) {
          starts.add(origin + bytes.size() / code.cellBytes());
          bytes.writeBytes(form.toBytes(fields));
        }
      }
      if (asImage) {
        var cells = new Cells(code.cellBits(), code.order());
        machine.load(ImageFiles.raw("random", bytes.toByteArray(), cells, origin));
      } else {
        machine.memory().writeBytes(origin, bytes.toByteArray());
      }
      machine.intercept(origin + bytes.size() / code.cellBytes(), () -> machine.jump(origin));
    }

    private long field(int width) {
      return (random.nextInt(5) == 0 ? random.nextLong() : random.nextInt(width > 5 ? -8 : 0, 9))
          & Type.mask(width);
    }

    private long value() {
      return switch (random.nextInt(9)) {
        case 0 -> random.nextLong();
        case 1 -> random.nextInt(-2, 3);
        case 2 -> starts.get(random.nextInt(starts.size()));
        case 3 -> (1L << description.code().addressBits() - 1) + random.nextInt(-8, 8);
        default -> origin + 0x60 + random.nextInt(SPAN - 0x60);
      };
    }

    private void scramble() {
      places.forEach(place -> Internals.of(machine).set(place, value()));
      machine.jump(starts.get(random.nextInt(starts.size())));
    }

    @Override
    public long read(long address, int cells) {
      write(address, cells, 1);
      return seenByDevice;
    }

    @Override
    public void write(long address, int cells, long value) {
      seenByDevice =
          Objects.hash(
              seenByDevice,
              address,
              cells,
              value,
              machine.cycles(),
              machine.steps(),
              machine.registers());
    }

    String advance() {
      for (Register line : description.state().registers()) {
        if (line.kind() == Register.Kind.INPUT && !line.isFile()) {
          long level = random.nextInt(12) == 0 ? 1 : 0;
          machine.schedule(
              machine.cycles() + random.nextInt(300), () -> machine.set(line.name(), level));
        }
      }
      outcome =
          random.nextBoolean()
              ? machine.run(random.nextInt(600))
              : machine.run(5000, random.nextInt(2000));
      var text = new StringBuilder(outcome + " pc=" + machine.pc() + " device=" + seenByDevice);
      places.forEach(
          place ->
              text.append(' ')
                  .append(place.name())
                  .append('=')
                  .append(Internals.of(machine).get(place)));
      // A stray store stays, so all of a memory is compared only now and then.
      boolean comparesAll = ++pieces % 20 == 0;
      for (Memory memory : description.state().memories()) {
        int cells =
            memory.addressBits() <= (comparesAll ? 16 : 8) ? 1 << memory.addressBits() : 2 * SPAN;
        if (!memory.ports()) {
          text.append(' ')
              .append(Arrays.hashCode(machine.memory(memory.name()).readBytes(origin, cells)));
        }
      }
      if (outcome.fault() != null
          || Long.compareUnsigned(machine.pc() - origin, SPAN) > 0
          || random.nextInt(3) == 0) {
        scramble();
      }
      return text.toString();
    }
  }
}
