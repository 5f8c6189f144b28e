package dev.opwright.testing.programs;

import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a program check itself. Results are folded into one register or cell, which is now and then
 * compared with what it must be. A sequence serves if it carries each error that is tried on it.
 */
final class Signature {
  /** With no more registers than this, none can be spared. */
  private static final int FEW_REGISTERS = 6;

  /** The instructions that a fold, and a check, must have room for. */
  private static final int FOLD_ROOM = 10;

  private static final int CHECK_ROOM = 20;

  /** How often a search may fail for a register before its results are left to others to show. */
  private static final int PATIENCE = 2;

  /** For each try at a fold, how often the value is moved first. */
  private static final int[] MOVES = {0, 1, 1, 1, 1, 1, 2, 2};

  private final Search search;
  private final Board board;
  private final Search.Pool tests;
  private final Map<Location, List<List<Op>>> folds = new HashMap<>();
  private final Map<Integer, Integer> failures = new HashMap<>();

  /** The registers that have been written since the last fold. */
  private final BitSet pending = new BitSet();

  private boolean hasFolded;

  /** A state with an error, as a faulty core might have it. */
  private record Twin(Location location, long bits) {
    Trial after(Trial from, List<Trial> steps) {
      return from.flipped(location, bits).replay(steps);
    }
  }

  Signature(Search search) {
    this.search = search;
    this.board = search.board;
    this.tests = new Search.Pool(search.repertoire.jumps);
  }

  /** Whether any result has come into it. */
  boolean hasFolded() {
    return hasFolded;
  }

  void note(Trial result) {
    pending.or(result.written);
    pending.andNot(board.ticking);
  }

  /** Whether an instruction would overwrite, unread, a result that a fold could still save. */
  boolean wouldLose(Trial trial) {
    return trial.outputs().stream()
        .anyMatch(
            it ->
                it instanceof Location.Slot element
                    && element.width() > 1
                    && pending.get(element.slot())
                    && !trial.reads(it)
                    && isReachable(element));
  }

  private boolean isReachable(Location.Slot source) {
    return failures.getOrDefault(source.register().firstSlot(), 0) < PATIENCE;
  }

  /**
   * Picks its place, and gives that a value. Usually that is a register, or a cell if registers are
   * few; but a processor that computes on registers alone needs one however few they are.
   */
  boolean start(boolean elsewhere) {
    List<Location.Slot> registers =
        Arrays.stream(board.slots)
            .filter(Objects::nonNull)
            .filter(it -> it.register().kind() == Register.Kind.VISIBLE && it.width() >= Byte.SIZE)
            .filter(it -> !board.outside.get(it.slot()) && !board.ticking.get(it.slot()))
            .filter(it -> !it.register().hardwired().containsKey(it.index()))
            .toList();
    Trial set;
    if (registers.size() < 2 || elsewhere != (registers.size() <= FEW_REGISTERS)) {
      var stores = new Search.Pool(search.repertoire.stores());
      set =
          search.find(
              board.now,
              stores,
              Search.Hints.NONE,
              24,
              it -> search.goesOn(it) && it.stored.size() == 1 && it.outputs().size() == 1);
      board.signature = set == null ? null : set.outputs().getFirst();
    } else {
      Location.Slot home = general(registers);
      set =
          search.find(
              board.now,
              new Search.Pool(search.repertoire.writers(List.of(home.register()))),
              new Search.Hints(List.of(home), List.of()),
              24,
              it -> search.goesOn(it) && it.writes(home));
      board.signature = home;
    }
    if (set != null) {
      board.take(set);
    }
    return set != null;
  }

  /** One of those that are declared first, but not an accumulator, which most instructions need. */
  private Location.Slot general(List<Location.Slot> registers) {
    Register first = registers.getFirst().register();
    List<Location.Slot> choices =
        new ArrayList<>(registers.stream().filter(it -> it.register().equals(first)).toList());
    if (choices.size() < FEW_REGISTERS) {
      choices = new ArrayList<>(registers.subList(0, Math.min(FEW_REGISTERS, registers.size())));
      choices.remove(
          Collections.max(
              choices,
              Comparator.comparing(
                  it -> search.repertoire.writers(List.of(it.register())).size())));
    }
    return choices.get(search.random.nextInt(choices.size()));
  }

  /** Tests one of the flags that are new, and folds in the other registers. */
  void fold() {
    Location home = Objects.requireNonNull(board.signature);
    var sources = new ArrayList<Location.Slot>();
    pending.stream().mapToObj(slot -> board.slots[slot]).forEach(sources::add);
    pending.clear();
    sources.removeIf(it -> !isReachable(it));
    List<Location.Slot> flags = sources.stream().filter(it -> it.width() == 1).toList();
    sources.removeAll(flags);
    if (!flags.isEmpty() && search.makeRoom(FOLD_ROOM)) {
      Location.Slot flag = flags.get(search.random.nextInt(flags.size()));
      judge(flag, branch(board.now, flag, List.of(new Twin(flag, 1)), 4));
    }
    // A longer fold may overwrite the source of a shorter one.
    sources.sort(
        Comparator.comparing(it -> folds.containsKey(it) ? folds.get(it).getFirst().size() : 9));
    for (Location.Slot source : sources) {
      if (search.makeRoom(FOLD_ROOM)) {
        var twins = new ArrayList<>(twins(source, Math.min(source.width(), home.width()), 2));
        twins.addAll(twins(home, home.width(), 2));
        Collections.shuffle(twins, search.random);
        Trial folded = null;
        for (List<Op> known : folds.getOrDefault(source, List.of())) {
          folded = folded != null ? folded : knownFold(known, home, twins);
        }
        if (folded == null && newFold(source, home, twins) instanceof Trial found) {
          folded = found;
          folds
              .computeIfAbsent(source, _ -> new ArrayList<>())
              .add(
                  found.since(board.now).stream()
                      .map(it -> Objects.requireNonNull(it.op))
                      .toList());
        }
        if (folded != null) {
          board.take(folded);
          hasFolded = true;
        }
        judge(source, folded != null);
      }
    }
  }

  /** Each time that a register is reached earns it another search. */
  private void judge(Location.Slot source, boolean reached) {
    failures.merge(
        source.register().firstSlot(),
        reached ? -1 : 1,
        (sum, more) -> Math.max(-PATIENCE, sum + more));
  }

  /** An error in each of the low bits, and some in several. */
  private List<Twin> twins(Location location, int bits, int several) {
    var twins = new ArrayList<Twin>();
    for (int bit = 0; bit < bits; bit++) {
      twins.add(new Twin(location, 1L << bit));
    }
    for (int count = 0; count < several; count++) {
      long first = 1L << search.random.nextInt(bits);
      long pair = first | 1L << search.random.nextInt(bits);
      twins.add(
          new Twin(
              location, pair | (count % 2 == 0 ? search.random.nextLong() & Type.mask(bits) : 0)));
    }
    return twins;
  }

  /** What the last instruction writes that is wanted, and shows every error. */
  private List<Location> carriers(Trial end, List<Twin> twins, Predicate<Location> wanted) {
    List<Trial> steps = end.since(board.now);
    List<Location> carriers = end.outputs();
    carriers.removeIf(it -> it.width() == 1 || !wanted.test(it));
    for (int at = 0; at < twins.size() && !carriers.isEmpty(); at++) {
      Trial twin = twins.get(at).after(board.now, steps);
      carriers.removeIf(it -> !twin.safe || twin.get(it) == end.get(it));
    }
    return carriers;
  }

  private @Nullable Trial knownFold(List<Op> known, Location home, List<Twin> twins) {
    Trial end = board.now;
    for (Op op : known) {
      end = end.then(op);
      if (!search.goesOn(end) || !search.allows(end)) {
        return null;
      }
    }
    return carriers(end, twins, home::equals).isEmpty() ? null : end;
  }

  /** Moves the value as far as need be, combines it with the signature, and puts that back. */
  private @Nullable Trial newFold(Location source, Location home, List<Twin> twins) {
    List<Twin> own = twins.stream().filter(it -> it.location.equals(source)).toList();
    if (carry(new Carried(board.now, source), List.of(home), twins, 2, home::equals)
        instanceof Carried direct) {
      return direct.trial;
    }
    for (int moves : MOVES) {
      Carried value = new Carried(board.now, source);
      for (int move = 0; value != null && move < moves; move++) {
        Location from = value.in;
        value =
            carry(
                value,
                List.of(),
                own,
                2,
                to -> to instanceof Location.Slot && !to.equals(from) && !to.equals(home));
      }
      Carried both =
          value == null ? null : carry(value, List.of(home), twins, moves == 0 ? 8 : 3, _ -> true);
      if (both != null && !both.in.equals(home)) {
        both = carry(both, List.of(home), twins, 8, home::equals);
      }
      if (both != null) {
        return both.trial;
      }
    }
    return null;
  }

  /** Where errors are after a sequence. */
  private record Carried(Trial trial, Location in) {}

  /** One more instruction, which takes the errors on to a place that is wanted. */
  private @Nullable Carried carry(
      Carried from,
      List<Location> others,
      List<Twin> twins,
      int rounds,
      Predicate<Location> wanted) {
    Trial end =
        use(
            from,
            others,
            rounds,
            it ->
                others.stream().allMatch(other -> it.reads(other) || it.writes(other))
                    && !carriers(it, twins, wanted).isEmpty());
    // The errors need not reach the same places at a second look.
    List<Location> places = end == null ? List.of() : carriers(end, twins, wanted);
    return end == null || places.isEmpty() ? null : new Carried(end, places.getFirst());
  }

  private @Nullable Trial use(
      Carried from, List<Location> others, int rounds, Predicate<Trial> wanted) {
    var operands = new ArrayList<>(others);
    operands.add(from.in);
    return search.find(
        from.trial,
        search.readers(from.in),
        new Search.Hints(operands, List.of()),
        rounds,
        it -> it.reads(from.in) && search.goesOn(it) && wanted.test(it));
  }

  /** Takes its known value from the signature, and stops in a loop unless zero is left. */
  boolean check() {
    Location at = Objects.requireNonNull(board.signature);
    for (int steps = 0; distance(board.now, at) > 1; steps++) {
      if (steps > 2 * Long.SIZE || !search.makeRoom(steps == 0 ? CHECK_ROOM : FOLD_ROOM)) {
        return false;
      }
      at = reduce(at);
      if (at == null) {
        return false;
      }
    }
    Location rest = at;
    List<Twin> twins = errors(rest);
    if (!search.makeRoom(FOLD_ROOM)) {
      return false;
    }
    // The flags may have to be set from it first.
    for (int attempt = 0; attempt < 24; attempt++) {
      Trial from =
          attempt == 0
              ? board.now
              : use(new Carried(board.now, rest), List.of(), 1, it -> showsAll(it, twins));
      if (from != null && branch(from, rest, twins, attempt == 0 ? 16 : 4)) {
        return true;
      }
    }
    return false;
  }

  private List<Twin> errors(Location location) {
    return location.width() <= Byte.SIZE
        ? LongStream.rangeClosed(1, Type.mask(location.width()))
            .mapToObj(it -> new Twin(location, it))
            .toList()
        : twins(location, location.width(), 48);
  }

  private boolean showsAll(Trial end, List<Twin> twins) {
    List<Trial> steps = end.since(board.now);
    return end.outputs().stream()
        .anyMatch(
            out ->
                twins.stream().allMatch(it -> it.after(board.now, steps).get(out) != end.get(out)));
  }

  /** How far a value is from being a zero in a register. */
  private static int distance(Trial trial, Location location) {
    long value = trial.get(location);
    int ones = Math.min(Long.bitCount(value), Long.bitCount(-value & Type.mask(location.width())));
    return 4 * ones + (location instanceof Location.Cell ? 2 : 0);
  }

  /** Brings a value nearer to zero, and loses no error in it. Gives where it then is. */
  private @Nullable Location reduce(Location at) {
    Trial from = board.now;
    long value = from.get(at);
    List<Twin> twins = errors(at);
    var hints = new Search.Hints(List.of(at), List.of(value, -value & Type.mask(at.width())));
    int before = distance(from, at);
    // At once if that can be done; else by a part; else, as a last resort, from another place.
    for (int most : new int[] {0, before / 2, before - 1, before}) {
      Trial end =
          search.find(
              from,
              search.readers(at),
              hints,
              most == 0 ? 32 : 16,
              it -> it.reads(at) && search.goesOn(it) && nearest(it, twins, most).isPresent());
      if (end != null) {
        Location carrier = nearest(end, twins, most).orElseThrow();
        board.take(end);
        return carrier;
      }
    }
    return null;
  }

  private Optional<Location> nearest(Trial end, List<Twin> twins, int most) {
    return carriers(end, twins, it -> distance(end, it) <= most).stream().findFirst();
  }

  /** Adds a branch or a skip over a loop, which each of the errors falls into. */
  private boolean branch(Trial from, Location operand, List<Twin> twins, int rounds) {
    var operands = new ArrayList<>(List.of(operand));
    from.outputs().stream().filter(it -> it.width() > 1).forEach(operands::add);
    long reach = 4L * search.repertoire.longest;
    for (int attempt = 0; attempt < 4; attempt++) {
      Trial end =
          search.find(
              from,
              tests,
              new Search.Hints(
                  operands, List.of(0L, reach / 2, from.target + reach, from.target + reach + 1)),
              rounds,
              it -> {
                long over = it.target - it.next();
                return (it.skips ? over == 0 : over > 0 && over <= reach)
                    && search.jumpOf(it).onlyJumps()
                    && search.goesOn(it)
                    && twins.stream().allMatch(twin -> fallsThrough(twin, it));
              });
      if (end == null) {
        return false;
      }
      Trial aside = end.at(end.next());
      Trial loop =
          search.loop(aside, end.skips ? search.repertoire.longest : end.target - end.next());
      if (loop != null && (!end.skips || loop.since(aside).size() == 1)) {
        board.take(end.skips ? end.at(loop.next()) : end);
        board.place(loop.since(aside));
        return true;
      }
    }
    return false;
  }

  private boolean fallsThrough(Twin error, Trial end) {
    Trial twin = error.after(board.now, end.since(board.now));
    return twin.safe && !twin.skips && twin.target == end.next();
  }
}
