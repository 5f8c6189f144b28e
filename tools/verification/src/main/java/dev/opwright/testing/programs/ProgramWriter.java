package dev.opwright.testing.programs;

import dev.opwright.isa.decode.Form;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.function.Predicate;

/**
 * Writes a program from a list of moves, while it runs it. Each instruction leads to cells that are
 * still unused, so the program is legal and sure to end.
 */
final class ProgramWriter {
  /** The cells at the start of the RAM that the code leaves to the vectors of interrupts. */
  private static final int VECTORS = 0x100;

  /** What a move adds. */
  enum Kind {
    /** Whatever turns on the instructions that trap after a reset. */
    UNLOCK,
    INSTRUCTION,
    ILLEGAL,
    FOLD,
    CHECK,
    INTERRUPTS
  }

  /**
   * One part of a program. It can be left out, and the others made anew.
   *
   * @param seed decides all else that it needs
   */
  record Move(Kind kind, long seed, List<Op> ops) {}

  final Board board;
  final Search search;

  /** The moves that have had an effect. */
  final List<Move> moves = new ArrayList<>();

  final Signature signature;
  final Interrupts interrupts;
  List<String> enabled = List.of();

  private final boolean signatureElsewhere;

  ProgramWriter(Board board, Repertoire repertoire, boolean signatureElsewhere) {
    this.board = board;
    this.signatureElsewhere = signatureElsewhere;
    this.search = new Search(board, repertoire);
    this.signature = new Signature(search);
    this.interrupts = new Interrupts(search);
  }

  /** Leaves the first cells, where the processor's vectors may be. */
  void leaveVectors() {
    search.jumpAway(8, target -> target - board.ram.origin >= VECTORS);
  }

  /** Comes before each move. Gives whether there is room for an instruction. */
  boolean prepare(long seed) {
    search.random = new SplittableRandom(seed);
    return search.makeRoom(4);
  }

  boolean make(Kind kind, long seed) {
    return make(new Move(kind, seed, List.of()));
  }

  /** Gives whether the move was possible. */
  boolean make(Move move) {
    boolean done =
        prepare(move.seed)
            && switch (move.kind) {
              case UNLOCK -> unlock();
              case INSTRUCTION -> instruction(move.ops);
              case ILLEGAL -> illegal(move.ops.getFirst());
              case FOLD -> hasSignature() && fold();
              case CHECK -> hasSignature() && signature.check();
              case INTERRUPTS -> {
                enabled = interrupts.enable();
                yield !enabled.isEmpty();
              }
            };
    return done && moves.add(move);
  }

  private boolean hasSignature() {
    return board.signature != null || (search.makeRoom(8) && signature.start(signatureElsewhere));
  }

  private boolean fold() {
    signature.fold();
    return true;
  }

  private boolean instruction(List<Op> ops) {
    Trial end = board.now;
    for (Op op : ops) {
      end = end.then(op);
      if (!Chooser.fits(search, end)) {
        return false;
      }
    }
    if (end.delays) {
      return false;
    }
    Trial aside = end.at(end.next());
    Trial shadow = end.skips || end.jumps ? new Chooser(search, search.random).shadow(aside) : null;
    long cells = shadow == null ? 0 : shadow.next() - shadow.address();
    boolean fits =
        shadow != null
            && end.room(end.next()) >= cells
            && (end.skips || Long.compareUnsigned(end.target - end.next(), cells) >= 0);
    if (end.skips && !fits) {
      return false;
    }
    end.since(board.now).forEach(signature::note);
    board.take(end.skips ? end.at(end.next() + cells) : end);
    if (shadow != null && fits) {
      board.place(List.of(shadow));
    }
    return true;
  }

  /** The program goes on in the handler, so the trap must first be led to unused cells. */
  private boolean illegal(Op op) {
    Predicate<Trial> leadsOn = it -> search.goesOn(it) && Chooser.fits(search, it.then(op));
    if (!search.makeRoom(10)) {
      return false;
    }
    Trial from = board.now;
    if (!leadsOn.test(from)) {
      long place = board.ram.origin + search.random.nextInt(board.ram.size) & -4;
      var hints = new Search.Hints(List.of(), List.of(place));
      from =
          search.find(
              board.now,
              writersOf(board.now.then(op).read),
              hints,
              24,
              it -> !it.writes(board.signature) && leadsOn.test(it));
    }
    if (from != null) {
      Trial trapped = from.then(op);
      search.allows(trapped);
      signature.note(trapped);
      board.take(trapped);
    }
    return from != null;
  }

  private Search.Pool writersOf(BitSet slots) {
    return new Search.Pool(
        search.repertoire.writers(
            slots.stream()
                .filter(slot -> !board.ticking.get(slot))
                .mapToObj(slot -> board.slots[slot].register())
                .toList()));
  }

  /** Finds instructions that trap on flags alone, as those of a unit that is off do. */
  private boolean unlock() {
    var tried = new HashSet<BitSet>();
    int before = board.steps.size();
    for (List<Form> forms : search.repertoire.mnemonics) {
      var op = new Op.Legal(forms.getFirst(), new long[forms.getFirst().operandCount()], 0);
      Trial trial = board.now.again(op);
      BitSet flags = trial.read;
      flags.andNot(board.ticking);
      if (trial.traps
          && !flags.isEmpty()
          && flags.stream().allMatch(slot -> board.slots[slot].width() == 1)
          && tried.add(flags)
          && search.makeRoom(8)) {
        Trial set =
            search.find(
                board.now,
                writersOf(flags),
                new Search.Hints(List.of(), List.of(-1L)),
                96,
                it -> search.goesOn(it) && !it.writes(board.signature) && !it.again(op).traps);
        if (set != null) {
          board.take(set);
        }
      }
    }
    return board.steps.size() > before;
  }

  /** Adds the last loop, and gives the address of its jump. */
  OptionalLong finish() {
    prepare(0);
    Trial loop = search.loop(board.now, Integer.MAX_VALUE);
    if (loop == null) {
      return OptionalLong.empty();
    }
    Trial jump = search.jumpOf(loop);
    Trial before = Objects.requireNonNull(jump.parent);
    board.take(before);
    board.place(loop.since(before));
    return OptionalLong.of(jump.address());
  }
}
