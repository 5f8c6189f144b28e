package dev.opwright.assembler.dis;

import dev.opwright.assembler.dis.Block.Mark;
import dev.opwright.assembler.dis.Reference.Kind;
import dev.opwright.assembler.dis.Tracker.Knowledge;
import dev.opwright.assembler.dis.Tracker.Step;
import dev.opwright.images.Symbol;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Description;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Tells code from data by following control flow. What is sure comes first, so that a guess never
 * takes its bytes: jumps, then what follows calls, then tables, and last the gaps.
 */
public final class Flow {
  /** So many equal bytes are filling, whatever they decode as. */
  private static final int FILLING = 8;

  /** The most instructions that are looked at to judge a guess. */
  private static final int MAX_PROBE = 256;

  /** The score at which bytes that nothing leads to count as code. */
  private static final int CONVINCING = 2;

  private record Start(Block block, int offset, Knowledge known) {}

  /**
   * How bytes read as straight code.
   *
   * @param clean whether they decode, and neither overlap nor jump into anything else
   * @param score 2 for each absolute jump to known code, and 1 for each relative one
   * @param closed whether they end in a jump or a return
   */
  private record Probe(boolean clean, int score, int count, boolean closed, int end) {}

  private final Program program;
  private final Processor processor;
  private final Tracker tracker;
  private final Tables tables;
  private final Deque<Start> sure = new ArrayDeque<>();
  private final Deque<Start> returns = new ArrayDeque<>();

  /** What is known at each jump through a register, for the targets in its table. */
  private final TreeMap<Long, Knowledge> dispatches = new TreeMap<>();

  /** The places that code loads from or stores to, and those whose address it takes. */
  private final Set<Long> accessed = new HashSet<>();

  private final Set<Long> taken = new HashSet<>();
  private final boolean sweeps;
  private int usesSeen;

  /** If it {@code sweeps}, all that decodes in an executable part is code. */
  public Flow(Program program, boolean sweeps) {
    this.program = program;
    this.processor = program.processor;
    this.sweeps = sweeps;
    this.tracker = new Tracker(processor.description(), program::read);
    this.tables = new Tables(program, this::mayBeRoutine);
  }

  /** Keeps the cells from one address to another, inclusive, from being code. */
  public void data(long first, long last) {
    for (Block block : program.blocks) {
      long from = Long.compareUnsigned(first, block.address) > 0 ? first : block.address;
      if (block.stores(from) && Long.compareUnsigned(from, last) <= 0) {
        block.markData(
            block.offsetOf(from),
            block.holds(last) ? block.offsetOf(last + 1) : block.bytes.length);
      }
    }
  }

  /**
   * Marks every byte. The user's {@code entries} come before those of the image.
   *
   * @param named addresses with a name, at which code or data may start
   */
  public void run(List<Long> entries, List<Long> named, OptionalLong entry) {
    entries.forEach(address -> enter(address, null, new Knowledge()));
    drain();
    boolean hasStart = entry.isPresent() && enter(entry.getAsLong(), null, new Knowledge());
    Description.Events events = processor.description().events();
    if (!program.hasSections && events.hooks().get("reset") instanceof Behaviour reset) {
      hasStart |= enter(reset, sure);
    }
    for (Block block : program.blocks) {
      if (!hasStart && block.permissions.execute() && block.bytes.length > 0) {
        (entries.isEmpty() ? sure : returns).add(new Start(block, 0, new Knowledge()));
        hasStart = true;
      }
      for (Symbol symbol : block.symbols) {
        if (symbol.kind() == Symbol.Kind.FUNCTION) {
          enter(symbol.value(), block, new Knowledge());
        }
      }
    }
    settle();
    if (!program.hasSections) {
      events.interrupts().forEach(it -> enter(it.behaviour(), returns));
      settle();
    }
    for (long address : sweeps ? List.<Long>of() : named) {
      if (program.find(address, null) instanceof Block block
          && block.markAt(address) == Mark.UNKNOWN
          && !isReferredTo(block.place(block.offsetOf(address)))) {
        Probe probe = probe(block, block.offsetOf(address), false);
        if (probe.clean && (probe.closed || probe.score > 0)) {
          enter(address, block, new Knowledge());
          settle();
        }
      }
    }
    // Code that the first round finds is evidence in the second.
    for (int round = 0; round < (sweeps ? 1 : 2); round++) {
      program.blocks.forEach(this::fillGaps);
    }
    tables.findLoosePointers();
  }

  private boolean enter(long address, @Nullable Block from, Knowledge known) {
    if (program.find(address, from) instanceof Block block && block.stores(address)) {
      if (block.markAt(address) == Mark.UNKNOWN) {
        sure.add(new Start(block, block.offsetOf(address), known.copy()));
      }
      return true;
    }
    return false;
  }

  private boolean enter(Behaviour event, Deque<Start> queue) {
    Step step = tracker.enter(event);
    boolean found = false;
    for (Reference jump : step.references) {
      if (jump.kind() == Kind.JUMP
          && program.find(jump.target(), null) instanceof Block block
          && block.stores(jump.target())) {
        queue.add(new Start(block, block.offsetOf(jump.target()), new Knowledge()));
        program.uses.add(new Program.Use(block, jump.target(), jump));
        step.vector.ifPresent(at -> tables.vector(at, jump.target()));
        found = true;
      }
    }
    return found;
  }

  private void drain() {
    while (!sure.isEmpty() || !returns.isEmpty()) {
      if (!sure.isEmpty()) {
        trace(sure.removeFirst());
      } else {
        resume(returns.removeFirst());
      }
    }
  }

  /** Follows all that is queued, and all that its tables and pointers lead to. */
  private void settle() {
    drain();
    while (usesSeen < program.uses.size()) {
      Program.Use use = program.uses.get(usesSeen++);
      Reference reference = use.reference();
      if (reference.kind() == Kind.JUMP || reference.kind() == Kind.HALVES) {
        continue;
      }
      List<Long> targets = tables.read(use, this::isReferredTo);
      Map.Entry<Long, Knowledge> dispatch = dispatches.ceilingEntry(use.address());
      for (long target : targets) {
        enter(target, use.from(), dispatch == null ? new Knowledge() : dispatch.getValue());
      }
      if (targets.isEmpty()
          && reference.kind() == Kind.NUMBER
          && (reference.relative() || Program.isLarge(reference.target()))
          && program.find(reference.target(), use.from()) instanceof Block block
          && block.markAt(reference.target()) == Mark.UNKNOWN
          && !sweeps) {
        Probe probe = probe(block, block.offsetOf(reference.target()), false);
        if (probe.clean && (probe.score >= CONVINCING || (probe.closed && probe.count <= 16))) {
          enter(reference.target(), block, new Knowledge());
        }
      }
      drain();
    }
  }

  private boolean isReferredTo(long place) {
    return accessed.contains(place) || taken.contains(place);
  }

  /** Goes on behind a call, unless data is there: it may not return, or take what follows it. */
  private void resume(Start start) {
    Block block = start.block;
    int at = start.offset;
    if (at >= block.bytes.length || block.mark(at) != Mark.UNKNOWN) {
      return;
    } else if (sweeps) {
      if (!startsConstants(block, at)) {
        trace(start);
      }
    } else if (block.startsProse(at)) {
      int end = block.endOfText(at);
      block.markData(at, end);
      if (!isReferredTo(block.place(at))) {
        returns.add(new Start(block, end, start.known));
      }
    } else {
      Probe probe = probe(block, at, true);
      if (probe.clean && (probe.score > 0 || !taken.contains(block.place(at)))) {
        trace(start);
      }
    }
  }

  private @Nullable Form decode(Block block, int at) {
    Form form = at < block.bytes.length ? program.formAt(block, at) : null;
    return form != null && block.isFree(at, form.length(), true) ? form : null;
  }

  private Step step(Form form, Block block, int at, Knowledge known) {
    return tracker.step(
        form, form.readFields(block.bytes, at), block.addressOf(at), block.place(at), known);
  }

  private void trace(Start start) {
    Block block = start.block;
    Knowledge known = start.known;
    Step delayed = null;
    boolean maySkip = false;
    for (int at = start.offset; decode(block, at) instanceof Form form; ) {
      block.markUnit(at, form.length(), Mark.CODE);
      Step step = step(form, block, at, known);
      int setting = program.modes.after(form, block.bytes, at, program.settingAt(block, at));
      program.reach(block, at + form.length(), setting);
      for (Reference jump : step.references) {
        if (jump.kind() == Kind.JUMP
            && program.find(jump.target(), block) instanceof Block to
            && to.stores(jump.target())) {
          program.reach(to, to.offsetOf(jump.target()), setting);
        }
      }
      note(step, block, block.addressOf(at), known);
      at += form.length();
      Step ending = delayed != null ? delayed : step;
      delayed = delayed == null && step.delayed ? step : null;
      if (delayed != null) {
        continue;
      } else if (ending.calls || ending.ending == Effects.Ending.PAUSE) {
        tracker.afterCall(known);
        returns.addFirst(new Start(block, at, known));
        return;
      } else if ((ending.leaves || ending.ending == Effects.Ending.ILLEGAL) && !maySkip) {
        return;
      } else if (at == block.bytes.length) {
        enter(block.addressOf(at) & program.mask, null, known);
      } else if (taken.contains(block.place(at)) && startsConstants(block, at)) {
        return;
      }
      maySkip = step.skips;
    }
  }

  private void note(Step step, Block block, long address, Knowledge known) {
    for (Reference reference : step.references) {
      long target = reference.target();
      program.uses.add(new Program.Use(block, address, reference));
      if (reference.kind() == Kind.JUMP) {
        if (!reference.sites().isEmpty()) {
          program.jumpTargets.add(target);
        }
        if (step.vector.isEmpty() || tables.vector(step.vector.getAsLong(), target)) {
          enter(target, block, step.calls ? new Knowledge() : known);
        }
      } else if (reference.kind() != Kind.HALVES
          && !reference.sites().isEmpty()
          && (reference.isCertain() || Program.isLarge(target))
          && program.find(target, block) instanceof Block holder
          && holder.stores(target)) {
        (reference.kind() == Kind.NUMBER ? taken : accessed)
            .add(holder.place(holder.offsetOf(target)));
      }
    }
    if (step.indirect && !step.calls) {
      dispatches.put(address, known);
    }
  }

  /** Whether an entry of a table may lead here. */
  private boolean mayBeRoutine(Block block, int at) {
    return block.mark(at) == Mark.CODE
        || (block.mark(at) == Mark.UNKNOWN
            && block.addressOf(at) % (processor.layout().unitBytes() / program.cells.bytes()) == 0
            && (sweeps ? !startsString(block, at) : probe(block, at, true).clean));
  }

  /** Reads up to a jump, or known code, or if {@code toCall} a call. It marks nothing. */
  private Probe probe(Block block, int from, boolean toCall) {
    var known = new Knowledge();
    int score = 0;
    int at = from;
    for (int count = 0; count < MAX_PROBE; count++) {
      if (at < block.bytes.length && block.mark(at) == Mark.CODE) {
        return new Probe(true, score, count, false, at);
      }
      Form form = decode(block, at);
      if (form == null || isData(block, at, at == from)) {
        return new Probe(false, score, count, false, at);
      }
      Step step = step(form, block, at, known);
      at += form.length();
      boolean clean = step.ending != Effects.Ending.ILLEGAL;
      for (Reference jump : step.references) {
        if (jump.kind() == Kind.JUMP && program.find(jump.target(), block) instanceof Block to) {
          Mark mark = to.markAt(jump.target());
          clean &= mark == Mark.CODE || mark == Mark.UNKNOWN || step.vector.isPresent();
          // A jump of one unit has few targets to choose from, so a hit shows nothing.
          boolean telling = form.length() > 1 && step.vector.isEmpty();
          score += mark != Mark.CODE || !telling ? 0 : jump.relative() && !step.calls ? 1 : 2;
        }
      }
      boolean pauses = step.calls || step.ending == Effects.Ending.PAUSE;
      if (!clean || (pauses ? toCall || score >= CONVINCING : step.leaves)) {
        return new Probe(clean, score, count + 1, !pauses, at);
      }
    }
    return new Probe(true, score, MAX_PROBE, false, at);
  }

  private boolean isData(Block block, int at, boolean isFirst) {
    int filling = FILLING * processor.layout().unitBytes();
    return (isFirst && accessed.contains(block.place(at)))
        || block.repeats(at, Math.min(block.bytes.length, at + filling)) == filling
        || ((isFirst || isReferredTo(block.place(at))) && block.startsProse(at));
  }

  private void fillGaps(Block block) {
    int unit = processor.layout().unitBytes();
    int dataEnd = 0;
    for (int at = 0; at < block.bytes.length; ) {
      if (at >= dataEnd && startsConstants(block, at)) {
        int cut = block.cuts.nextSetBit(at + 1);
        dataEnd = cut < 0 ? block.bytes.length : cut;
      }
      boolean isSwept = sweeps && at >= dataEnd;
      if (block.mark(at) != Mark.UNKNOWN) {
        at += program.cells.bytes();
      } else if (isSwept ? decode(block, at) != null : isLikelyCode(block, at)) {
        sure.add(new Start(block, at, new Knowledge()));
        settle();
      } else if (isSwept) {
        int length = processor.unknownLength(block.bytes, at, block.bytes.length);
        int cut = block.cuts.nextSetBit(at + 1);
        block.markData(at, cut < 0 ? at + length : Math.min(cut, at + length));
      } else if (block.startsProse(at) || (program.hasSections && startsString(block, at))) {
        at = block.endOfText(at);
      } else {
        int equal = block.repeats(at, block.bytes.length) / unit * unit;
        at = Math.max(probe(block, at, false).end, at + (equal >= FILLING ? equal : unit));
      }
    }
  }

  /** A linker script may put constants in the section of the code, with no symbol to say so. */
  private boolean startsConstants(Block block, int at) {
    if (!program.hasSections || block.mark(at) != Mark.UNKNOWN) {
      return false;
    } else if (accessed.contains(block.place(at))) {
      return true;
    } else if (!taken.contains(block.place(at)) && !block.startsProse(at)) {
      return false;
    }
    return startsString(block, at);
  }

  private static boolean startsString(Block block, int at) {
    int end = block.endOfText(at);
    return end - at > 2 && block.bytes[end - 1] == 0;
  }

  private boolean isLikelyCode(Block block, int at) {
    // Among constants, code would have a symbol if anything has.
    if (program.hasSections && (!block.symbols.isEmpty() || startsString(block, at))) {
      return false;
    }
    Probe probe = probe(block, at, false);
    return probe.clean && probe.score >= CONVINCING;
  }
}
