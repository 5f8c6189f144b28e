package dev.opwright.testing.programs;

import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives interrupts handlers that only return, and enables them. From then on an instruction is only
 * allowed if an interrupt before or after it would change nothing that the program does.
 */
final class Interrupts {
  /** The instructions after the present one that no stack may grow into. */
  private static final int CLEARANCE = 32;

  private static final int MAX_SETTINGS = 24;

  private record Handler(Description.Interrupt interrupt, long entry, List<Op> code) {}

  private final Search search;
  private final Board board;
  private final Map<Description.Interrupt, Behaviour> entries = new IdentityHashMap<>();
  private final List<Description.Interrupt> masked = new ArrayList<>();
  private final List<Handler> handlers = new ArrayList<>();

  /** The registers that an interrupt leaves changed, such as one for the return address. */
  private final BitSet unstable = new BitSet();

  /** The conditions of the interrupts that are enabled, which must go on holding. */
  private final List<Expr> enabled = new ArrayList<>();

  /** What interrupts would load from cells that are new, such as a vector. */
  private long vector;

  /** Why the last interrupt that has no handler has none. */
  private String obstacle = "each is enabled at reset, or does not jump";

  Interrupts(Search search) {
    this.search = search;
    this.board = search.board;
  }

  String obstacle() {
    return obstacle;
  }

  /** From now on, no instruction enables an interrupt before its handler is there. */
  void keepMasked() {
    search.guard = this::allows;
    for (Description.Interrupt interrupt : board.description.events().interrupts()) {
      // One that cannot be masked could come before its handler is ready.
      if (!holds(board.now, interrupt.condition())
          && Stmt.all(interrupt.behaviour().body()).stream()
              .anyMatch(Stmt.Jump.class::isInstance)) {
        masked.add(interrupt);
      }
    }
  }

  /** Gives the names of those that may be raised. */
  List<String> enable() {
    masked.forEach(this::serve);
    masked.clear();
    var names = new ArrayList<String>();
    for (Handler handler : List.copyOf(handlers)) {
      Expr condition = handler.interrupt.condition();
      List<Expr> parts = conjuncts(condition);
      if (climb(
          List.of(condition),
          it -> (int) parts.stream().filter(part -> holds(it, part)).count(),
          parts.size())) {
        enabled.add(condition);
        names.add(handler.interrupt.name());
      } else {
        obstacle = "no instruction that it has tried enables `" + handler.interrupt.name() + "`";
      }
    }
    return names;
  }

  private static List<Expr> conjuncts(Expr condition) {
    return condition instanceof Expr.Binary(var op, var left, var right, _) && op == BinaryOp.AND
        ? Stream.concat(conjuncts(left).stream(), conjuncts(right).stream()).toList()
        : List.of(condition);
  }

  /** With every line raised, and apart from what only lasts for one step. */
  private boolean holds(Trial trial, Expr condition) {
    Trial raised = withOutside(trial, -1);
    board.ticking.stream().forEach(slot -> raised.state[slot] = 0);
    return raised.value(condition) != 0;
  }

  private Trial withOutside(Trial trial, long bits) {
    Trial other = trial.at(trial.target);
    board.outside.stream()
        .forEach(slot -> other.state[slot] = bits & Type.mask(board.slots[slot].width()));
    return other;
  }

  private Trial enter(Trial from, Description.Interrupt interrupt, long outside) {
    return withOutside(from, outside)
        .thenEvent(
            entries.computeIfAbsent(interrupt, it -> withDummyLoads(it.behaviour())), vector);
  }

  /** Afterwards a load whose value is unused is marked, so that it may be of any cell. */
  private static Behaviour withDummyLoads(Behaviour code) {
    List<Expr> inputs = inputsOf(code);
    return new Behaviour(
        Stmt.flatMap(
            code.body(),
            stmt ->
                List.of(
                    stmt instanceof Stmt.Load(var local, var memory, var address)
                            && inputs.stream().noneMatch(it -> Formulas.contains(it, local::equals))
                        ? new Stmt.Load(
                            new Expr.Local(Stmt.Load.DUMMY, local.width()), memory, address)
                        : stmt)),
        code.locals());
  }

  private static List<Expr> inputsOf(Behaviour code) {
    return Stmt.all(code.body()).stream().flatMap(it -> it.inputs().stream()).toList();
  }

  /** Adds instructions that write what some formulas read, while that raises a score. */
  private boolean climb(List<Expr> formulas, ToIntFunction<Trial> score, int best) {
    var registers = new ArrayList<Register>();
    for (Expr formula : formulas) {
      Formulas.contains(
          formula,
          part -> {
            if (part instanceof Expr.Read read && !board.ticking.get(read.register().firstSlot())) {
              registers.add(read.register());
            }
            return false;
          });
    }
    var writers = new Search.Pool(search.repertoire.writers(registers));
    for (int settings = 0; score.applyAsInt(board.now) < best; settings++) {
      if (settings == MAX_SETTINGS || !search.makeRoom(8)) {
        return false;
      }
      int before = score.applyAsInt(board.now);
      long place = board.ram.origin + search.random.nextInt(board.ram.size) & -4;
      Trial set =
          search.find(
              board.now,
              writers,
              new Search.Hints(List.of(), List.of(place, -1L)),
              48,
              it ->
                  !it.writes(board.signature)
                      && search.goesOn(it)
                      && score.applyAsInt(it) > before);
      if (set != null) {
        board.take(set);
      } else if (settings > 1) {
        return false;
      }
    }
    return true;
  }

  /** Of 3: its accesses are in the RAM, nothing outside decides its target, and that has room. */
  private int readiness(Trial from, Description.Interrupt interrupt) {
    Trial entered = enter(from, interrupt, 0);
    Trial other = enter(from, interrupt, -1);
    if (!entered.safe || !other.safe || other.target != entered.target) {
      return entered.safe ? 1 : 0;
    }
    boolean isAhead =
        Long.compareUnsigned(
                entered.target - from.target, (long) CLEARANCE * search.repertoire.longest)
            < 0;
    boolean hasRoom =
        !isAhead
            && board.isAligned(entered.target)
            && entered.room(entered.target) >= search.repertoire.longest;
    return hasRoom || handlerAt(entered.target) != null ? 3 : 2;
  }

  private @Nullable Handler handlerAt(long entry) {
    return handlers.stream().filter(it -> it.entry == entry).findFirst().orElse(null);
  }

  private static boolean hasDeviceVector(Description.Interrupt interrupt) {
    return Stmt.all(interrupt.behaviour().body()).stream()
        .anyMatch(
            stmt ->
                stmt instanceof Stmt.Load load
                    && Formulas.contains(
                        load.address(),
                        it ->
                            it instanceof Expr.Read read
                                && read.register().kind() == Register.Kind.DEVICE));
  }

  private void serve(Description.Interrupt interrupt) {
    String name = "`" + interrupt.name() + "`";
    vector = board.ram.origin + search.random.nextInt(board.ram.size) & -4;
    if (hasDeviceVector(interrupt)) {
      obstacle = "a peripheral decides where the vector of " + name + " is";
      return;
    } else if (!climb(inputsOf(interrupt.behaviour()), it -> readiness(it, interrupt), 3)) {
      obstacle =
          switch (readiness(board.now, interrupt)) {
            case 0 -> name + " uses memory outside the RAM";
            case 1 -> "where " + name + " goes depends on a line or a peripheral";
            default -> name + " goes where the RAM has no room for a handler";
          };
      return;
    }
    Trial entered = enter(board.now, interrupt, 0);
    Handler shared = handlerAt(entered.target);
    Trial back = shared == null ? bestReturn(entered, interrupt) : run(entered, shared.code);
    if (back == null || !returns(board.now, back)) {
      obstacle = "no instruction, and no pair, returns from " + name;
      return;
    }
    List<Trial> code = back.since(entered);
    List<Op> ops = code.stream().map(it -> Objects.requireNonNull(it.op)).toList();
    board.place(code);
    handlers.add(new Handler(interrupt, entered.target, ops));
    unstable.or(changed(interrupt, ops));
    Trial reserving = board.now.at(board.now.target);
    entered.fresh.forEach(reserving.fresh::put);
    reserving.clobbered.addAll(entered.stored.keySet());
    board.take(reserving);
  }

  /** The way back that leaves the fewest registers changed, and the interrupt enabled if it was. */
  private @Nullable Trial bestReturn(Trial entered, Description.Interrupt interrupt) {
    List<Op> firsts = simple(search.repertoire.plain);
    Trial best = null;
    int least = Integer.MAX_VALUE;
    for (Op last : simple(search.repertoire.jumps)) {
      if (!returns(board.now, entered.then(last))) {
        continue;
      }
      var ways = new ArrayList<>(List.of(List.of(last)));
      firsts.forEach(first -> ways.add(List.of(first, last)));
      for (List<Op> way : ways) {
        Trial back = way.size() == 1 ? entered.then(last) : entered.then(way.getFirst()).then(last);
        if (returns(board.now, back)
            && back.since(entered).stream()
                .allMatch(it -> it.safe && it.stored.isEmpty() && board.decodes(it))) {
          int cost =
              2 * changed(interrupt, way).cardinality()
                  + way.size()
                  + (staysEnabled(interrupt, way) ? 0 : 100);
          best = cost < least ? back : best;
          least = Math.min(least, cost);
        }
      }
    }
    return best;
  }

  /** Whether code after the entry raises again whatever flags of the condition that has cleared. */
  private boolean staysEnabled(Description.Interrupt interrupt, List<Op> code) {
    Trial ready = board.now;
    for (Expr part : conjuncts(interrupt.condition())) {
      for (Location.Slot flag : board.slots) {
        if (flag != null
            && flag.width() == 1
            && !holds(ready, part)
            && holds(ready.flipped(flag, 1), part)) {
          ready = ready.flipped(flag, 1);
        }
      }
    }
    return !holds(ready, interrupt.condition())
        || holds(run(enter(ready, interrupt, 0), code), interrupt.condition());
  }

  /** The instructions without operands among some forms. */
  private static List<Op> simple(List<Form> forms) {
    return forms.stream()
        .filter(form -> form.operandCount() == 0)
        .<Op>map(form -> new Op.Legal(form, new long[0], 0))
        .toList();
  }

  private static Trial run(Trial from, List<Op> code) {
    Trial trial = from;
    for (Op op : code) {
      boolean safe = trial.safe;
      trial = trial.again(op);
      trial.safe &= safe;
    }
    return trial;
  }

  private static boolean returns(Trial from, Trial back) {
    return back.safe && !back.delays && !back.skips && back.target == from.target;
  }

  /** The registers that an interrupt does not give back, whichever value they have had. */
  private BitSet changed(Description.Interrupt interrupt, List<Op> code) {
    Trial entered = enter(board.now, interrupt, 0);
    Trial back = run(entered, code);
    var changed = (BitSet) entered.written.clone();
    back.since(entered).forEach(step -> changed.or(step.written));
    changed.andNot(board.outside);
    for (int slot : changed.stream().toArray()) {
      Trial twin = board.now.flipped(board.slots[slot], board.slots[slot].width() > 4 ? 16 : 1);
      changed.set(
          slot,
          back.state[slot] != board.now.state[slot]
              || run(enter(twin, interrupt, 0), code).state[slot] != twin.state[slot]);
    }
    return changed;
  }

  private boolean allows(Trial trial) {
    if (trial.read.intersects(unstable) && !ignoresUnstable(trial)) {
      return false;
    } else if (trial.delays) {
      return true; // No interrupt comes before the delay slot.
    }
    if (masked.stream().anyMatch(it -> holds(trial, it.condition()))
        || !enabled.stream().allMatch(it -> holds(trial, it))) {
      return false;
    }
    trial.clobbered.clear();
    var clobbered = new LinkedHashSet<Location.Cell>();
    for (Handler handler : handlers) {
      Trial entered = enter(trial, handler.interrupt, 0);
      Trial back = run(entered, handler.code);
      if (entered.target != handler.entry
          || enter(trial, handler.interrupt, -1).target != handler.entry
          || !returns(trial, back)
          || !agree(trial, back)) {
        return false;
      }
      clobbered.addAll(entered.stored.keySet());
    }
    for (Location.Cell cell : clobbered) {
      if (cell.equals(board.signature)
          || (board.ram.isCode(cell.memory())
              && Long.compareUnsigned(
                      cell.address() - trial.target, (long) CLEARANCE * search.repertoire.longest)
                  < 0)) {
        return false;
      }
    }
    trial.clobbered.addAll(clobbered);
    return true;
  }

  private boolean ignoresUnstable(Trial trial) {
    for (long bits : new long[] {-1, 1, 0x5555555555555555L}) {
      Trial twin = Objects.requireNonNull(trial.parent);
      for (int slot : unstable.stream().toArray()) {
        twin = twin.flipped(board.slots[slot], bits);
      }
      twin = twin.again(Objects.requireNonNull(trial.op));
      if (twin.target != trial.target
          || twin.skips != trial.skips
          || twin.delays != trial.delays
          || (trial.delays && twin.delayedTarget != trial.delayedTarget)
          || !twin.stored.equals(trial.stored)
          || !agree(twin, trial)) {
        return false;
      }
    }
    return true;
  }

  /** In all that the program may depend on. */
  private boolean agree(Trial one, Trial other) {
    for (int slot = 0; slot < one.state.length; slot++) {
      if (one.state[slot] != other.state[slot] && !unstable.get(slot) && !board.outside.get(slot)) {
        return false;
      }
    }
    return true;
  }
}
