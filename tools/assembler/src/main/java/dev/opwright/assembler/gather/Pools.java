package dev.opwright.assembler.gather;

import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Instruction;
import dev.opwright.assembler.object.LiteralPool;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.object.Unit;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.Symbol;
import dev.opwright.isa.encode.Candidate;
import dev.opwright.isa.encode.Encoding;
import dev.opwright.isa.encode.Match;
import dev.opwright.isa.model.Alias;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The literal pool of each section. A pool goes where the source asks, or else to the section's
 * end. If that turns out to be out of a load's reach, the source is read again, and the pool is
 * then also placed amid the code, with a jump over it, wherever waiting any longer would be too
 * late.
 */
final class Pools {
  /** Room for an instruction, a jump, a few instructions that must stay together, and padding. */
  private static final int MARGIN_UNITS = 16;

  /** An instruction that reads an entry, and the most cells before it in its section. */
  private record Load(Match match, long at, long entry) {}

  private record Home(String section, @Nullable Unit unit) {}

  private final class Pool {
    final LiteralPool entries = new LiteralPool(context.out);
    final List<Load> loads = new ArrayList<>();

    /** The number of the section's last statement that was an instruction, and where it ended. */
    int last;

    long end;
  }

  private final Context context;
  private final Map<Home, Pool> pools = new LinkedHashMap<>();

  /** For the next reading: how much data follows an instruction, where that is much. */
  private final Map<Integer, Long> gaps = new HashMap<>();

  private final Map<Integer, Long> knownGaps = new HashMap<>();
  private String premise = "";
  private boolean splitsCode;
  private boolean wasOutOfReach;
  private int statements;

  Pools(Context context) {
    this.context = context;
  }

  boolean areInUse() {
    return !premise.isEmpty();
  }

  boolean hasEntries() {
    return pools.get(home()) instanceof Pool pool && !pool.entries.isEmpty();
  }

  /** Adds the instruction that a {@code literal} statement stands for. */
  void load(Instruction written, Candidate candidate, Alias alias) {
    Text place = written.place();
    if (pools.isEmpty()) {
      start(place);
    }
    var line = new StringBuilder();
    for (Alias.Part part : alias.lines().getFirst().parts()) {
      line.append(
          part instanceof Alias.Part.Name(int slot)
              ? slot == alias.pooled()
                  ? "0"
                  : alias.slots().get(slot).operand().nameOf(candidate.namedBits(slot))
              : ((Alias.Part.Text) part).text());
    }
    Pool pool = pools.computeIfAbsent(home(), _ -> new Pool());
    LiteralPool.Entry entry =
        pool.entries.entry(
            written.placeOf(0),
            written.arguments()[0],
            alias.slots().get(alias.pooled()).type().width() / context.sections.cellBits());
    Instruction load = instruction(place, line.toString(), entry.address());
    pool.loads.add(new Load(load.match(), context.sections.mostCells(), entry.offset()));
    context.out.instruction(load);
  }

  private void start(Text place) {
    premise = "literal pools of " + place.origin().source().name() + ":";
    for (String known : context.premises().usedNames()) {
      if (known.startsWith(premise)) {
        splitsCode = true;
        long[] numbers =
            Arrays.stream(known.substring(premise.length()).split(" "))
                .mapToLong(Long::parseLong)
                .toArray();
        knownGaps.put((int) numbers[0], numbers[1]);
      }
    }
  }

  /** An instruction whose one number, written as 0, is an address. */
  private Instruction instruction(Text place, String line, Expression address) {
    var rewriting = new Rewriting(place);
    rewriting.replace(place.start(), place.end(), line);
    Text text = rewriting.result().after(0);
    if (!(context.instructions.match(text) instanceof Match match)
        || match.arguments().size() != 1) {
      throw place.mistake(
          AsmCode.BAD_SETTING,
          "for the literal pool, the description gives `"
              + line
              + "`, which is no instruction with one address");
    }
    return new Instruction(text, match, new Expression[] {address}, null);
  }

  private Home home() {
    return new Home(context.sections.name(), context.sections.unit());
  }

  /** Runs before each instruction. */
  void before(Text place) {
    if (!areInUse()) {
      return;
    }
    statements++;
    if (pools.get(home()) instanceof Pool pool && !pool.entries.isEmpty()) {
      noteGap(pool);
      placeIfDue(pool, place);
    }
  }

  /** Runs after each instruction. Only a load may be parted from the data that follows it. */
  void after(Text place) {
    if (areInUse() && pools.get(home()) instanceof Pool pool) {
      pool.last = statements;
      pool.end = context.sections.mostCells();
      if (context.instructions.loadedLiteral()) {
        placeIfDue(pool, place);
      }
    }
  }

  private long margin() {
    return (long) MARGIN_UNITS
        * context.processor.layout().unitBits()
        / context.sections.cellBits();
  }

  private void noteGap(Pool pool) {
    long gap = context.sections.mostCells() - pool.end;
    if (gap > margin() / 4) {
      gaps.put(pool.last, gap);
    }
  }

  private void placeIfDue(Pool pool, Text place) {
    if (!splitsCode) {
      return;
    }
    String jump = context.processor.description().section("assembly").text("pool_jump", "");
    long latest = context.sections.mostCells() + margin() + knownGaps.getOrDefault(statements, 0L);
    if (jump.isEmpty()
        || context.instructions.bindsNext()
        || reaches(pool.loads.getFirst(), pool.entries.startAt(latest + pool.entries.cells()))) {
      return;
    }
    Binding past = context.out.name("past the literal pool");
    past.hidden = true;
    context.out.instruction(
        instruction(place, jump + " 0", new Expression.Use(context.out.use(past).name, place)));
    pool.entries.place();
    pool.loads.clear();
    alignCode(place);
    context.out.define(past, place, context.sections.here(), Symbol.Kind.CONSTANT);
  }

  private void alignCode(Text place) {
    int unit =
        Integer.lowestOneBit(context.processor.layout().unitBits() / context.sections.cellBits());
    context.out.align(new Tail.Align(place, unit, unit, new Tail.Padding.Value(0, 1)));
  }

  private boolean reaches(Load load, long address) {
    return context.processor.encoder().encode(load.match, new long[] {address}, load.at, 0)
        instanceof Encoding.Bytes;
  }

  /** Places the pool of the current section here. */
  void place() {
    if (pools.get(home()) instanceof Pool pool && !pool.entries.isEmpty()) {
      noteGap(pool);
      long start = pool.entries.startAt(context.sections.mostCells());
      wasOutOfReach |= pool.loads.stream().anyMatch(it -> !reaches(it, start + it.entry));
      pool.entries.place();
      pool.loads.clear();
    }
  }

  /** Places what is left at the ends of the sections. */
  void finish() {
    Home back = home();
    for (Home home : pools.keySet()) {
      context.sections.enterUnit(home.unit, home.section);
      place();
      context.sections.enterUnit(back.unit, back.section);
    }
    if (wasOutOfReach && !splitsCode) {
      var found = new HashSet<>(context.premises().usedNames());
      gaps.put(-1, 0L);
      gaps.forEach((statement, gap) -> found.add(premise + statement + " " + gap));
      context.revise(new Premises(context.premises().processor(), found));
    }
  }
}
