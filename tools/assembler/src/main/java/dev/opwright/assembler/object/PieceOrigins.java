package dev.opwright.assembler.object;

import dev.opwright.assembler.text.Origin;
import dev.opwright.assembler.text.Origin.Trail;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The origin of each of the {@link Pieces}, kept once for each run of them. Every use of a macro
 * has an origin of its own, which differs from that of an earlier use only in where the call
 * stands. It is kept as that earlier one and two numbers, so that the collector has nothing to
 * copy.
 */
final class PieceOrigins {
  /** The run's first piece, and the start and the end of the call. */
  private static final int FIELDS = 3;

  private static final int MODELS = 64;

  private int[] numbers = new int[FIELDS];
  private @Nullable Origin[] origins = new Origin[1];
  private int runs;
  private @Nullable Origin latest;

  /** Recent origins within calls, by what their trails say. */
  private @Nullable Origin[] models = {};

  @SuppressWarnings("ReferenceEquality") // An equal origin only costs a run.
  void add(int piece, Origin origin) {
    if (origin != latest) {
      startRun(piece, origin);
    }
  }

  private void startRun(int piece, Origin origin) {
    latest = origin;
    if (runs == origins.length) {
      origins = Arrays.copyOf(origins, 4 * runs);
      numbers = Arrays.copyOf(numbers, FIELDS * origins.length);
    }
    numbers[FIELDS * runs] = piece;
    if (origin.trail() instanceof Trail trail) {
      numbers[FIELDS * runs + 1] = trail.start();
      numbers[FIELDS * runs + 2] = trail.end();
      origins[runs++] = modelOf(origin, trail);
    } else {
      origins[runs++] = origin;
    }
  }

  @SuppressWarnings("ReferenceEquality") // Likewise.
  private Origin modelOf(Origin origin, Trail trail) {
    if (models.length == 0) {
      models = new Origin[MODELS];
    }
    int slot = trail.explanation().hashCode() & MODELS - 1;
    if (models[slot] instanceof Origin model
        && model.chars() == origin.chars()
        && model.source() == origin.source()
        && model.scope() == origin.scope()
        && model.trail() instanceof Trail other
        && other.origin() == trail.origin()
        && other.explanation() == trail.explanation()
        && other.isCall() == trail.isCall()) {
      return model;
    }
    models[slot] = origin;
    return origin;
  }

  Origin of(int piece) {
    int run = 0;
    for (int high = runs - 1; run < high; ) {
      int middle = (run + high + 1) >>> 1;
      if (numbers[FIELDS * middle] <= piece) {
        run = middle;
      } else {
        high = middle - 1;
      }
    }
    Origin origin = Objects.requireNonNull(origins[run]);
    int start = numbers[FIELDS * run + 1];
    int end = numbers[FIELDS * run + 2];
    return origin.trail() instanceof Trail it && (it.start() != start || it.end() != end)
        ? origin.within(
            new Trail(it.origin(), start, end, it.explanation(), it.isCall()), origin.scope())
        : origin;
  }
}
