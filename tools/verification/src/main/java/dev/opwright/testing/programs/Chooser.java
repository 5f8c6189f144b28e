package dev.opwright.testing.programs;

import dev.opwright.isa.decode.Form;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Draws the random instructions of a program, each for the state that it will meet. */
final class Chooser {
  /** The operands that are tried for one form, before another is drawn. */
  private static final int TRIES = 48;

  private static final int DRAWS = 1000;

  private final Search search;
  private final Board board;
  private final SplittableRandom random;
  private final FieldPicker picker;
  private long lastResult;

  Chooser(Search search, SplittableRandom random) {
    this.search = search;
    this.board = search.board;
    this.random = random;
    this.picker = new FieldPicker(random);
  }

  /** Whether an instruction can be the next. */
  static boolean fits(Search search, Trial trial) {
    return trial.safe
        && !trial.writes(search.board.signature)
        && search.goesOn(trial)
        && search.allows(trial);
  }

  /** The next instruction, with another if it has a delay slot; none if there is none. */
  List<Op> next() {
    Trial first = find(board.now, it -> !doesNothing(it) || random.nextInt(16) == 0);
    Trial end = first != null && first.delays ? find(first, _ -> true) : first;
    var ops = new ArrayList<Op>();
    for (Trial step : end == null ? List.<Trial>of() : end.since(board.now)) {
      if (step.op instanceof Op.Legal legal) {
        picker.used(legal.form(), legal.fields());
        ops.add(legal);
        step.outputs().stream()
            .filter(it -> it.width() > 1)
            .forEach(it -> lastResult = step.get(it));
      }
    }
    return ops;
  }

  /** What a core runs if it fails to skip, or to flush its pipeline. */
  @Nullable Trial shadow(Trial from) {
    return find(from, it -> it.isPlain() && !it.isIdle() && !it.touchesMemory, _ -> true);
  }

  /** What a load finds. Comparators and adders go wrong on edges, and on values that are alike. */
  private long literal() {
    int size = Byte.SIZE << random.nextInt(4);
    long bit = 1L << (random.nextBoolean() ? size - 1 : random.nextInt(size));
    return switch (random.nextInt(4)) {
      case 0 -> lastResult ^ bit;
      case 1 -> bit - random.nextInt(2);
      default -> random.nextLong();
    };
  }

  /** As one that writes a hardwired register does. A branch that is not taken has decided. */
  private boolean doesNothing(Trial trial) {
    return trial.isIdle()
        && !(trial.op instanceof Op.Legal legal && search.repertoire.mayLeave(legal.form()));
  }

  private @Nullable Trial find(Trial from, Predicate<Trial> wanted) {
    return find(from, wanted, it -> fits(search, it));
  }

  private @Nullable Trial find(Trial from, Predicate<Trial> wanted, Predicate<Trial> fits) {
    List<List<Form>> mnemonics = search.repertoire.mnemonics;
    for (int draw = 0; draw < DRAWS && !mnemonics.isEmpty(); draw++) {
      List<Form> forms = mnemonics.get(random.nextInt(mnemonics.size()));
      Form form = forms.get(random.nextInt(forms.size()));
      boolean revisit = random.nextInt(3) > 0;
      Trial second = null;
      for (int tried = 0; tried < (form.operandCount() == 0 ? 1 : TRIES); tried++) {
        long[] fields = picker.pick(form, from.target);
        if (!form.allows(fields)) {
          continue;
        }
        Trial trial = from.again(new Op.Legal(form, fields, literal()));
        if (trial.safe && wanted.test(trial) && board.decodes(trial) && fits.test(trial)) {
          if (!revisit || trial.revisits || !trial.touchesMemory) {
            return trial;
          }
          second = trial;
        }
      }
      if (second != null) {
        return second;
      }
    }
    return null;
  }

  /** A legal instruction with one bit changed so that it does not decode; none if there is none. */
  List<Op> illegal() {
    List<List<Form>> mnemonics = search.repertoire.mnemonics;
    for (int draw = 0; draw < DRAWS; draw++) {
      List<Form> forms = mnemonics.get(random.nextInt(mnemonics.size()));
      Form form = forms.get(random.nextInt(forms.size()));
      byte[] bytes = form.toBytes(picker.pick(form, board.now.target));
      int bit = random.nextInt(Byte.SIZE * bytes.length);
      bytes[bit / Byte.SIZE] ^= (byte) (form.mask()[bit / Byte.SIZE] & 1 << bit % Byte.SIZE);
      var op = new Op.Illegal(bytes);
      if (board.processor.unknownLength(bytes, 0, bytes.length) == bytes.length
          && board.decodes(board.now.again(op))) {
        return List.of(op);
      }
    }
    return List.of();
  }
}
