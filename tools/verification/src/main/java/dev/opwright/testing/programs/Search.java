package dev.opwright.testing.programs;

import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Operand;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds instructions that do what is wanted in a known state, by trying them. This is how a program
 * gets its checks and its handlers with no knowledge of the processor.
 */
final class Search {
  private static final int DRAWS = 160;
  private static final int MAX_FAVOURITES = 8;

  /** Forms to draw from. Those that have served once are drawn more often. */
  static final class Pool {
    private final List<Form> forms;
    private final List<Form> favourites = new ArrayList<>();

    Pool(List<Form> forms) {
      this.forms = forms;
    }

    private Form draw(SplittableRandom random) {
      List<Form> from = favourites.isEmpty() || random.nextBoolean() ? forms : favourites;
      return from.get(random.nextInt(from.size()));
    }

    private void served(Form form) {
      if (!favourites.contains(form) && favourites.size() < MAX_FAVOURITES) {
        favourites.add(form);
      }
    }
  }

  /**
   * What the fields are likely to be.
   *
   * @param operands what the instruction should use, and whatever prepares it must spare
   */
  record Hints(List<Location> operands, List<Long> values) {
    static final Hints NONE = new Hints(List.of(), List.of());
  }

  final Board board;
  final Repertoire repertoire;
  final Pool jumps;

  SplittableRandom random = new SplittableRandom(0);

  /** A further demand on every instruction. */
  Predicate<Trial> guard = _ -> true;

  private final Pool plain;
  private final Pool setters;
  private final Pool loops;
  private final Map<Object, Pool> readers = new HashMap<>();
  private @Nullable Op idle;

  Search(Board board, Repertoire repertoire) {
    this.board = board;
    this.repertoire = repertoire;
    this.jumps = new Pool(repertoire.jumps);
    this.loops = new Pool(repertoire.jumps);
    this.plain = new Pool(repertoire.plain);
    this.setters = new Pool(repertoire.setters);
  }

  Pool readers(Location location) {
    return readers.computeIfAbsent(
        location instanceof Location.Slot element ? element.register().firstSlot() : "memory",
        _ -> new Pool(repertoire.readers(location)));
  }

  /** Whether an instruction may be part of the program. */
  boolean allows(Trial trial) {
    return trial.safe
        && !trial.namesUnset()
        && !board.isProtected(trial)
        && board.decodes(trial)
        && guard.test(trial);
  }

  /** Whether there is room to go on: always for a jump with what prepares and follows it. */
  boolean goesOn(Trial trial) {
    long target = trial.delays ? trial.delayedTarget : trial.target;
    int instructions = target != trial.next() ? 6 : trial.skips ? 4 : 3;
    return board.isAligned(target)
        && trial.room(target) >= instructions * repertoire.longest
        && !(trial.skips && !(target == trial.next() && !trial.delays));
  }

  /** One instruction, with an idle one in any delay slot. */
  @Nullable Trial one(Trial from, Pool pool, Hints hints, int draws, Predicate<Trial> wanted) {
    for (int draw = 0; draw < draws && !pool.forms.isEmpty(); draw++) {
      Form form = pool.draw(random);
      Op.Legal op = operands(form, from, hints);
      if (!form.allows(op.fields())) {
        continue;
      }
      Trial first = from.then(op);
      Trial end = first.safe && repertoire.mayDelay(form) ? idleAfter(first) : first;
      if (end != null
          && end.safe
          && wanted.test(end)
          && allows(first)
          && (end == first || allows(end))) {
        pool.served(form);
        return end;
      }
    }
    return null;
  }

  /** The same, after one that sets a register if it cannot be done without. */
  @Nullable Trial find(Trial from, Pool pool, Hints hints, int rounds, Predicate<Trial> wanted) {
    Trial found = one(from, pool, hints, DRAWS * Math.ceilDiv(rounds, 2), wanted);
    for (int round = 0; found == null && round < rounds && !pool.forms.isEmpty(); round++) {
      Trial set =
          one(
              from,
              setters,
              new Hints(List.of(), merged(hints)),
              DRAWS / 4,
              it ->
                  goesOn(it)
                      && !it.isIdle()
                      && !it.writes(board.signature)
                      && hints.operands.stream().noneMatch(it::writes));
      if (set != null) {
        var operands = new ArrayList<>(hints.operands);
        set.outputs().stream().filter(it -> it.width() > 1).forEach(operands::add);
        found = one(set, pool, new Hints(operands, hints.values), DRAWS, wanted);
      }
    }
    return found;
  }

  private static List<Long> merged(Hints hints) {
    var values = new ArrayList<>(hints.values);
    hints.operands.stream()
        .filter(Location.Cell.class::isInstance)
        .forEach(cell -> values.add(cell.number()));
    return values;
  }

  private Op.Legal operands(Form form, Trial from, Hints hints) {
    long[] fields = new long[form.operandCount()];
    List<Long> constants = repertoire.constants(form);
    for (int slot = 0; slot < fields.length; slot++) {
      Operand operand = form.operand(slot);
      long value;
      if (!hints.operands.isEmpty() && random.nextInt(10) < (operand.value() == null ? 7 : 3)) {
        value = pick(hints.operands).number();
      } else if (operand.value() == null) {
        value = random.nextInt(3) == 0 ? 0 : random.nextLong();
      } else if (!constants.isEmpty() && random.nextInt(3) > 0 && operand.width() > Byte.SIZE) {
        value = pick(constants);
      } else {
        value = number(operand.width(), from.target, hints.values);
      }
      fields[slot] = value & Type.mask(operand.width());
    }
    return new Op.Legal(
        form, fields, hints.values.isEmpty() ? random.nextLong() : pick(hints.values));
  }

  private long number(int width, long address, List<Long> values) {
    if (!values.isEmpty() && random.nextInt(4) > 0) {
      long value = pick(values);
      // A field may hold the upper part of a value, or count in words.
      int shift =
          random.nextBoolean()
              ? 0
              : random.nextBoolean() ? random.nextInt(3) : Math.max(0, Integer.SIZE - width);
      return value >> shift;
    }
    return switch (random.nextInt(4)) {
      case 0, 1 -> random.nextInt(-2, 2 * repertoire.longest + 2);
      case 2 -> Type.signExtend(random.nextLong(), random.nextInt(1, width + 1));
      default -> address + random.nextInt(3 * repertoire.longest + 2) >>> random.nextInt(3);
    };
  }

  private <T> T pick(List<T> all) {
    return all.get(random.nextInt(all.size()));
  }

  /** An instruction that does nothing, in any state. */
  private @Nullable Trial idleAfter(Trial from) {
    if (idle == null
        && one(
                board.now,
                plain,
                Hints.NONE,
                20 * DRAWS,
                it -> it.isIdle() && it.read.stream().allMatch(board.ticking::get))
            instanceof Trial found) {
      idle = found.op;
    }
    return idle == null ? null : from.then(idle);
  }

  /** The jump among the last instructions of a sequence. */
  Trial jumpOf(Trial end) {
    return end.parent instanceof Trial before
            && before.op instanceof Op.Legal legal
            && repertoire.mayDelay(legal.form())
        ? before
        : end;
  }

  /** A jump to itself that no state can end, within so many cells. */
  @Nullable Trial loop(Trial from, long cells) {
    var hints = new Hints(List.of(), List.of(from.target, from.target + 1, -1L, 0L));
    return find(
        from,
        loops,
        hints,
        24,
        end -> {
          Trial jump = jumpOf(end);
          if (end.target != jump.address()
              || !jump.onlyJumps()
              || jump.outputs().stream().anyMatch(jump::reads)
              || end.next() - from.target > cells) {
            return false;
          }
          List<Trial> steps = end.since(from);
          return steps.stream().noneMatch(it -> it.touchesMemory)
              && steps.stream()
                  .flatMapToInt(it -> it.read.stream())
                  .allMatch(slot -> endsAlike(from, board.slots[slot], steps));
        });
  }

  private static boolean endsAlike(Trial from, Location input, List<Trial> steps) {
    long value = from.get(input);
    long sign = 1L << input.width() - 1;
    return LongStream.of(0, 1, -1, sign, sign - 1, ~value)
        .allMatch(
            it -> from.flipped(input, value ^ it).replay(steps).target == steps.getLast().target);
  }

  /** Jumps, if need be, to where so many instructions fit. Gives whether they do now. */
  boolean makeRoom(int instructions) {
    return board.now.room(board.now.target) >= instructions * repertoire.longest
        || jumpAway(instructions, _ -> true);
  }

  /** Jumps to an address with room, and with no other effect if that can be done. */
  boolean jumpAway(int instructions, LongPredicate wanted) {
    Trial from = board.now;
    int cells = instructions * repertoire.longest;
    var places = new ArrayList<Long>();
    for (int tried = 0; tried < DRAWS && places.size() < MAX_FAVOURITES; tried++) {
      long place = board.ram.origin + random.nextInt(board.ram.size) & -4;
      if (from.room(place) >= cells && wanted.test(place)) {
        places.addAll(List.of(place, place - from.target));
      }
    }
    Trial jump =
        find(
            from,
            jumps,
            new Hints(List.of(), places),
            24,
            it ->
                jumpOf(it).onlyJumps()
                    && !it.skips
                    && goesOn(it)
                    && it.room(it.target) >= cells
                    && wanted.test(it.target));
    if (jump != null) {
      board.take(jump);
    }
    return jump != null;
  }
}
