package dev.opwright.testing.programs;

import dev.opwright.emulator.Engine;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.engine.Core;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Writes a random program while it runs it. Each instruction is chosen for the state that it will
 * meet, and leads to cells that are still unused, so the program is legal and sure to end.
 */
public final class ProgramMaker {
  /** The operands that are tried for one form, before another is drawn. */
  private static final int TRIES = 48;

  private static final int DRAWS = 4000;

  /**
   * What to make.
   *
   * @param cells the size of the RAM, from the origin on
   * @param without mnemonics to leave out, in lower case
   */
  public record Settings(long seed, int length, long origin, int cells, Set<String> without) {}

  /**
   * A program from the origin on.
   *
   * @param steps the instructions that run before the last one
   * @param end the address of the last one, which jumps to itself
   */
  public record Program(byte[] bytes, int steps, long end) {}

  private record Candidate(Form form, long[] fields, Trial trial) {}

  private final Processor processor;
  private final Settings settings;
  private final SplittableRandom random;
  private final Machine machine;
  private final Core core;
  private final Territory ram;
  private final FieldPicker picker;
  private final List<List<Form>> mnemonics;
  private final Map<Form, Behaviour> steps = new HashMap<>();

  /** The elements of register files that nothing has set. Hardware leaves them unknown. */
  private final BitSet unset = new BitSet();

  /** What the step hook writes, which changes even in a loop. */
  private final BitSet ticking = new BitSet();

  private final int longest;

  private ProgramMaker(Processor processor, Settings settings) {
    this.processor = processor;
    this.settings = settings;
    this.random = new SplittableRandom(settings.seed);
    this.machine = new Machine(processor, Engine.EVALUATOR);
    this.core = Internals.of(machine).core();
    this.ram = new Territory(processor.description().code(), settings.origin, settings.cells);
    this.picker = new FieldPicker(random);
    Map<String, List<Form>> all = byMnemonic(processor);
    all.keySet().removeAll(settings.without);
    this.mnemonics = List.copyOf(all.values());
    this.longest = mnemonics.stream().flatMap(List::stream).mapToInt(Form::cells).max().orElse(1);
    machine.reset();
    machine.jump(settings.origin);
    for (Register register : processor.description().state().registers()) {
      for (int index = 0; index < register.count() && register.isFile(); index++) {
        int slot = register.firstSlot() + index;
        unset.set(slot, core.state[slot] == 0 && !register.hardwired().containsKey(index));
      }
    }
    if (processor.description().events().hooks().get("step") instanceof Behaviour hook) {
      var trial = new Trial(core, ram, random, new long[0], core.pc);
      trial.run(hook, 0);
      ticking.or(trial.written);
    }
  }

  /** The forms that can run, by the first word of their text, in lower case. */
  public static Map<String, List<Form>> byMnemonic(Processor processor) {
    var groups = new TreeMap<String, List<Form>>();
    for (Form form : processor.forms()) {
      if (form.behaviour() != null) {
        String word = form.toString().split("[\\s{]", 2)[0].toLowerCase(Locale.ROOT);
        groups.computeIfAbsent(word, _ -> new ArrayList<>()).add(form);
      }
    }
    return groups;
  }

  /** With one seed, a shorter program does the same as a longer one, as far as it goes. */
  public static Program make(Processor processor, Settings settings) {
    return new ProgramMaker(processor, settings).make(settings.length);
  }

  private Program make(int length) {
    int count = 0;
    while (count < length && find(this::goesOn) instanceof Candidate next) {
      int taken = take(next);
      if (taken == 0) {
        // Something beyond the behaviour, such as memory protection, has stepped in.
        return new ProgramMaker(processor, settings).make(count);
      }
      count += taken;
    }
    Candidate last = count == 0 ? null : find(this::loops);
    long end = core.pc;
    if (last != null) {
      place(last, end);
      if (last.trial.delayed) {
        machine.step();
        last = find(it -> it.trial.isPlain() && isIdle(it.trial));
        if (last != null) {
          place(last, core.pc);
        }
      }
    }
    if (last == null) {
      throw ProgramCode.NO_PROGRAM.refusal(
          "%s has no instruction to %s a random program"
              .formatted(processor.description().name(), count == 0 ? "start" : "end"),
          "it needs room in --memory, a way to set a register, and a jump to itself");
    }
    for (int at = 0; at < ram.extent(); at++) {
      machine.memory().write(ram.origin + at, ram.initial[at]);
    }
    return new Program(machine.memory().readBytes(ram.origin, ram.extent()), count, end);
  }

  /** Places and runs an instruction with its delay slot. Gives the steps; 0 if it goes astray. */
  private int take(Candidate chosen) {
    Trial trial = chosen.trial;
    long target = trial.target;
    place(chosen, core.pc);
    if (trial.skips || (!trial.delayed && target != trial.next())) {
      // What a core runs if it fails to skip, or to flush its pipeline.
      Candidate shadow = find(it -> it.trial.isPlain() && !isIdle(it.trial));
      int cells = shadow == null ? 0 : shadow.form.cells();
      boolean fits = trial.skips || Long.compareUnsigned(target - trial.next(), cells) >= 0;
      if (shadow != null && fits && !trial.claims(trial.next(), cells)) {
        place(shadow, trial.next());
        target += trial.skips ? cells : 0;
      }
    }
    if (!run(chosen)) {
      return 0;
    } else if (trial.delayed) {
      Candidate slot =
          find(
              it ->
                  it.trial.isPlain()
                      && !it.trial.claims(core.pc, longest)
                      && !it.trial.claims(trial.target, landing()));
      if (slot == null) {
        return 0;
      }
      place(slot, core.pc);
      return run(slot) && core.pc == target ? 2 : 0;
    }
    return core.pc == target ? 1 : 0;
  }

  private boolean run(Candidate chosen) {
    chosen.trial.fresh.forEach(
        (cell, value) -> {
          ram.addData(cell.memory(), cell.address(), value);
          machine.memory(cell.memory().name()).write(cell.address(), value);
        });
    unset.andNot(chosen.trial.written);
    picker.used(chosen.form, chosen.fields);
    return machine.step().fault() == null;
  }

  private void place(Candidate chosen, long address) {
    machine.memory().writeBytes(address, chosen.form.toBytes(chosen.fields));
    for (int at = 0; at < chosen.form.cells(); at++) {
      ram.use(address + at, machine.memory().read(address + at));
    }
  }

  /** The room that a jump needs at its target. */
  private int landing() {
    return 6 * longest;
  }

  /** Whether there is room to go on: always for a jump and the instruction after it. */
  private boolean goesOn(Candidate candidate) {
    Trial trial = candidate.trial;
    if (trial.claims(core.pc, 4 * longest) || (doesNothing(candidate) && random.nextInt(16) > 0)) {
      return false;
    } else if (trial.target == trial.next() && !trial.delayed) {
      return ram.room(trial.next()) >= (trial.skips ? 3 : 2) * longest;
    }
    int own = candidate.form.cells() + (trial.delayed ? longest : 0);
    int unit = processor.description().instructions().unitBits() / ram.code.cellBits();
    return !trial.skips
        && trial.target % Math.max(core.traits.alignment(), Integer.lowestOneBit(unit)) == 0
        && ram.room(trial.target) >= landing()
        && !trial.claims(trial.target, landing())
        && Long.compareUnsigned(trial.target + landing() - core.pc, own + landing()) >= 0;
  }

  private boolean loops(Candidate candidate) {
    Trial trial = candidate.trial;
    var changing = (BitSet) trial.written.clone();
    changing.andNot(ticking);
    return trial.target == core.pc
        && !trial.skips
        && !trial.touchesMemory
        && !changing.intersects(trial.read);
  }

  /** As one that writes a hardwired register does. A branch that is not taken has decided. */
  private boolean doesNothing(Candidate candidate) {
    return isIdle(candidate.trial)
        && Stmt.all(Objects.requireNonNull(candidate.form.behaviour()).body()).stream()
            .noneMatch(it -> it instanceof Stmt.Jump || it == Stmt.Control.SKIP);
  }

  private boolean isIdle(Trial trial) {
    return !trial.touchesMemory && trial.written.stream().allMatch(ticking::get);
  }

  private @Nullable Candidate find(Predicate<Candidate> wanted) {
    for (int draw = 0; draw < DRAWS && !mnemonics.isEmpty(); draw++) {
      List<Form> forms = mnemonics.get(random.nextInt(mnemonics.size()));
      Form form = forms.get(random.nextInt(forms.size()));
      boolean revisit = random.nextInt(3) > 0;
      Candidate second = null;
      for (int tried = 0; tried < TRIES; tried++) {
        if (candidate(form) instanceof Candidate found && wanted.test(found)) {
          if (!revisit || found.trial.revisits || !found.trial.touchesMemory) {
            return found;
          }
          second = found;
        }
      }
      if (second != null) {
        return second;
      }
    }
    return null;
  }

  private @Nullable Candidate candidate(Form form) {
    long[] fields = picker.pick(form, core.pc);
    if (!form.allows(fields)) {
      return null;
    }
    var trial = new Trial(core, ram, random, fields, core.pc + form.cells());
    byte[] bytes = form.toBytes(fields);
    int setting = processor.description().modes().setting(trial::value);
    if (form.lookahead() > form.length()
        || processor.decoder(setting).form(bytes, 0, bytes.length) != form) {
      return null;
    }
    trial.run(
        steps.computeIfAbsent(form, _ -> core.stepOf(Objects.requireNonNull(form.behaviour()))), 0);
    return trial.safe && !trial.read.intersects(unset) ? new Candidate(form, fields, trial) : null;
  }
}
