package dev.opwright.testing.programs;

import dev.opwright.emulator.Engine;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.Outcome;
import dev.opwright.emulator.engine.Core;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.images.Cells;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFiles;
import dev.opwright.isa.Processor;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.state.Memory;
import dev.opwright.testing.lockstep.LockStep;
import dev.opwright.testing.programs.ProgramWriter.Kind;
import dev.opwright.testing.programs.ProgramWriter.Move;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Makes random programs, and shrinks those that fail. */
public final class ProgramMaker {
  /** A program is begun again so often, with its signature and its handlers in other places. */
  private static final int ATTEMPTS = 12;

  /** The most instructions between two folds, and those between two checks. */
  private static final int PER_FOLD = 8;

  private static final int PER_CHECK = 128;

  /** An attempt that has folded nothing after so many instructions is given up. */
  private static final int FIRST_FOLD = 24;

  /** One instruction in so many is illegal, if any is. */
  private static final int PER_ILLEGAL = 24;

  /** What a program may have besides its random instructions. */
  public enum Feature {
    SIGNATURE,
    INTERRUPTS,
    ILLEGAL
  }

  /**
   * What to make.
   *
   * @param cells the size of the RAM, from the origin on
   * @param without mnemonics to leave out, in lower case
   */
  public record Settings(
      long seed, int length, long origin, int cells, Set<String> without, Set<Feature> features) {}

  /** A program from the origin on. */
  public static final class Program {
    private final ProgramWriter writer;
    private final Image image;
    private final byte[] bytes;
    private final long end;
    private final int attempt;

    private Program(ProgramWriter writer, Image image, byte[] bytes, long end, int attempt) {
      this.writer = writer;
      this.image = image;
      this.bytes = bytes;
      this.end = end;
      this.attempt = attempt;
    }

    public Image image() {
      return image;
    }

    public byte[] bytes() {
      return bytes.clone();
    }

    /** The address of the last instruction, which jumps to itself. */
    public long end() {
      return end;
    }

    /** The instructions that run before the last one, apart from handlers of interrupts. */
    public int steps() {
      return writer.board.steps.size();
    }

    /** How many of them are random. */
    public int length() {
      return writer.moves.stream().mapToInt(move -> move.ops().size()).sum();
    }

    /** Whether it does nothing but end. */
    public boolean isEmpty() {
      return writer.moves.isEmpty();
    }

    /** Whether it only reaches its end if its signature is right. */
    public boolean checksItself() {
      return writer.moves.stream().anyMatch(move -> move.kind() == Kind.CHECK);
    }

    /** The interrupts that may be raised at any time. */
    public List<String> interrupts() {
      return writer.enabled;
    }

    /** A line for each step. */
    public String listing() {
      var text = new StringBuilder();
      for (Board.Step step : writer.board.steps) {
        text.append(
            "%#-8x  %s\n"
                .formatted(
                    step.address(),
                    step.op() instanceof Op.Legal(var form, long[] fields, _)
                        ? new Instruction(form, fields, step.address()).text()
                        : "(illegal) " + HexFormat.of().formatHex(step.op().encoding())));
      }
      return text.toString();
    }
  }

  private final Processor processor;
  private final Settings settings;
  private final Repertoire repertoire;
  private final Core atReset;

  /** Why the last attempt has failed, and what to do about it. */
  private String obstacle = "";

  private String remedy = "";

  /** The attempts whose signature was in a cell, as usual, into which nothing could be folded. */
  private int barrenAttempts;

  public ProgramMaker(Processor processor, Settings settings) {
    this.processor = processor;
    this.settings = settings;
    this.repertoire = new Repertoire(processor, settings.without);
    var machine = new Machine(processor, Engine.EVALUATOR);
    machine.reset();
    this.atReset = Internals.of(machine).core();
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

  /** Throws a {@link Refusal} that names what the description or the RAM lacks. */
  public Program make() {
    Description.Events events = processor.description().events();
    if (atReset.pc != 0
        && Long.compareUnsigned(atReset.pc - settings.origin, settings.cells) >= 0) {
      fail(
          "its reset jumps to %#x, which is outside the RAM".formatted(atReset.pc),
          "leave out --origin, or change it and --memory");
    } else if (has(Feature.INTERRUPTS) && events.interrupts().isEmpty()) {
      fail("it describes no interrupt", "leave out --interrupts");
    } else if (has(Feature.ILLEGAL) && !events.hooks().containsKey("illegal")) {
      fail("it has no `on illegal`", "leave out --illegal, or describe what the processor does");
    } else {
      var random = new SplittableRandom(settings.seed);
      Program longest = null;
      barrenAttempts = 0;
      for (int attempt = 0, made = 0; made < ATTEMPTS; attempt++) {
        if (barrenAttempts >= 2 && !isUnusual(attempt)) {
          continue;
        }
        made++;
        if (attempt(attempt, random.split()) instanceof Program program) {
          // One that is short in a RAM that is nearly empty has only run into a corner.
          if (program.length() >= settings.length || program.writer.board.ram.isCrowded()) {
            return program;
          }
          longest = longest == null || program.length() > longest.length() ? program : longest;
        }
      }
      if (longest != null) {
        return longest;
      }
    }
    throw ProgramCode.NO_PROGRAM.refusal(
        "no random program for " + processor.description().name() + ": " + obstacle, remedy);
  }

  private boolean has(Feature feature) {
    return settings.features.contains(feature);
  }

  private @Nullable Program fail(String cause, String help) {
    obstacle = cause;
    remedy = help;
    return null;
  }

  /** Whether an attempt has its signature in the other kind of place. */
  private static boolean isUnusual(int attempt) {
    return attempt % 3 == 2;
  }

  private ProgramWriter writer(int attempt) {
    var board = new Board(processor, atReset, settings.origin, settings.cells);
    var writer = new ProgramWriter(board, repertoire, isUnusual(attempt));
    if (has(Feature.INTERRUPTS)) {
      writer.interrupts.keepMasked();
    }
    if (has(Feature.INTERRUPTS) || has(Feature.ILLEGAL)) {
      writer.search.random = new SplittableRandom(settings.seed + attempt);
      writer.leaveVectors();
    }
    return writer;
  }

  private @Nullable Program attempt(int attempt, SplittableRandom random) {
    ProgramWriter writer = writer(attempt);
    var chooser = new Chooser(writer.search, random.split());
    writer.make(Kind.UNLOCK, random.nextLong());
    if (has(Feature.SIGNATURE) && !writer.make(Kind.FOLD, random.nextLong())) {
      return fail("no instruction sets a signature", "add --no-signature, and use `compare`");
    }
    // One vector may serve both, so illegal instructions come first.
    int illegalUntil =
        !has(Feature.ILLEGAL)
            ? 0
            : has(Feature.INTERRUPTS) ? Math.max(1, settings.length / 2) : settings.length;
    boolean trapped = false;
    int count = 0;
    for (int misses = 0, checked = 0; misses < PER_FOLD; ) {
      if (has(Feature.INTERRUPTS)
          && writer.enabled.isEmpty()
          && count >= illegalUntil
          && !writer.make(Kind.INTERRUPTS, random.nextLong())) {
        return fail(
            writer.interrupts.obstacle(),
            "leave out --interrupts, or change --origin and --memory");
      }
      long seed = random.nextLong();
      if (count >= settings.length || !writer.prepare(seed)) {
        break;
      }
      boolean illegal = count < illegalUntil && (!trapped || random.nextInt(PER_ILLEGAL) == 0);
      List<Op> ops = illegal ? chooser.illegal() : chooser.next();
      if (has(Feature.SIGNATURE)
          && !ops.isEmpty()
          && writer.signature.wouldLose(writer.board.now.again(ops.getFirst()))) {
        writer.make(Kind.FOLD, random.nextLong());
      }
      if (!ops.isEmpty()
          && writer.make(new Move(illegal ? Kind.ILLEGAL : Kind.INSTRUCTION, seed, ops))) {
        trapped |= illegal;
        count += ops.size();
        misses = 0;
      } else if (++misses == PER_FOLD && illegal && !trapped) {
        return fail(
            illegalObstacle(writer, ops), "leave out --illegal, or change --origin and --memory");
      }
      if (has(Feature.SIGNATURE) && random.nextInt(PER_FOLD) < 2) {
        writer.make(Kind.FOLD, random.nextLong());
        if (count >= checked + PER_CHECK && writer.make(Kind.CHECK, random.nextLong())) {
          checked = count;
        }
        if (count >= FIRST_FOLD && !writer.signature.hasFolded()) {
          if (!isUnusual(attempt) && writer.board.signature instanceof Location.Cell) {
            barrenAttempts++;
          }
          return failToFold();
        }
      }
    }
    return count == 0
        ? fail(
            "no instruction can start it", "it needs room in --memory, and a way to set a register")
        : ended(writer, attempt, random.nextLong());
  }

  private @Nullable Program failToFold() {
    return fail(
        "no instructions fold results into a signature and test it",
        "add --no-signature, and use `compare`");
  }

  private static String illegalObstacle(ProgramWriter writer, List<Op> ops) {
    if (ops.isEmpty()) {
      return "no encoding near its instructions is illegal";
    }
    return writer.board.now.again(ops.getFirst()).read.intersects(writer.board.outside)
        ? "`on illegal` depends on a line or a peripheral"
        : "`on illegal` cannot be led to unused cells of the RAM";
  }

  /** Where the RAM has no room left for the last check, the program gets shorter. */
  private @Nullable Program ended(ProgramWriter full, int attempt, long seed) {
    List<Move> moves = List.copyOf(full.moves);
    ProgramWriter writer = full;
    for (int kept = moves.size(); ; writer = replay(moves.subList(0, kept), attempt)) {
      boolean checks =
          !has(Feature.SIGNATURE)
              || (writer.make(Kind.FOLD, seed)
                  && writer.make(Kind.CHECK, seed)
                  && writer.signature.hasFolded());
      if (checks && finish(writer, attempt) instanceof Program program) {
        return program;
      } else if (!checks) {
        failToFold();
      }
      kept = kept * 3 / 4;
      if (kept < PER_FOLD || writer.search.makeRoom(4 * PER_FOLD)) {
        return null;
      }
    }
  }

  private ProgramWriter replay(List<Move> moves, int attempt) {
    ProgramWriter writer = writer(attempt);
    moves.forEach(writer::make);
    return writer;
  }

  /** Ends a program, and runs it on the emulator as {@code compare} will. */
  private @Nullable Program finish(ProgramWriter writer, int attempt) {
    OptionalLong end = writer.finish();
    if (end.isEmpty()) {
      return fail("no instruction ends it", "it needs room in --memory, and a jump to itself");
    }
    byte[] bytes = writer.board.ram.writeTo(new Machine(processor, Engine.EVALUATOR).memory());
    Memory code = processor.description().code();
    Image image =
        ImageFiles.raw(
            "the program", bytes, new Cells(code.cellBits(), code.order()), settings.origin);
    Machine machine = LockStep.atReset(processor, image);
    Internals.of(machine).maskInterrupts();
    if (machine.pc() == writer.board.start) {
      Outcome outcome = machine.run(writer.board.steps.size());
      if (outcome.fault() == null && machine.pc() == end.getAsLong()) {
        return new Program(writer, image, bytes, end.getAsLong(), attempt);
      }
    }
    return fail(
        "its reset or its peripherals lead the program astray", "change --origin and --memory");
  }

  /**
   * Leaves out ever smaller parts of a program that this has made, as long as it still fails. An
   * instruction that is no longer legal goes too, so every program that is tried is legal and ends.
   */
  public Program shrink(Program failing, Predicate<Program> fails) {
    Program least = failing;
    for (int size = Math.ceilDiv(least.writer.moves.size(), 2); size > 0; ) {
      boolean smaller = false;
      for (int to = least.writer.moves.size();
          to > 0;
          to = Math.min(to - size, least.writer.moves.size())) {
        var moves = new ArrayList<>(least.writer.moves);
        moves.subList(Math.max(0, to - size), to).clear();
        if (finish(replay(moves, least.attempt), least.attempt) instanceof Program next
            && fails.test(next)) {
          least = next;
          smaller = true;
        }
      }
      size =
          size == 1
              ? (smaller ? 1 : 0)
              : Math.min(Math.ceilDiv(size, 2), Math.ceilDiv(least.writer.moves.size(), 2));
    }
    return least;
  }
}
