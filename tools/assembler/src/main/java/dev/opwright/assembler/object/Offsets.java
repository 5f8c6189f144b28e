package dev.opwright.assembler.object;

import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.encode.Candidate;
import dev.opwright.isa.encode.Candidates;
import dev.opwright.isa.encode.Encoding;
import dev.opwright.isa.encode.Match;
import dev.opwright.isa.model.Written;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Lets an address stand for an operand that the description writes as a distance. */
final class Offsets {
  private final Evaluator evaluator;
  private final Instruction instruction;
  private final long address;
  private final int addressBits;

  Offsets(Evaluator evaluator, Instruction instruction, long address, int addressBits) {
    this.evaluator = evaluator;
    this.instruction = instruction;
    this.address = address;
    this.addressBits = addressBits;
  }

  /** Whether an instruction, whose values have been worked out, has such an address. */
  static boolean areNeeded(Evaluator evaluator, Instruction instruction) {
    Candidates candidates = instruction.candidates();
    for (int at = 0; candidates.haveDistances() && at < instruction.arguments().length; at++) {
      for (int index = 0; index < candidates.size(); index++) {
        if (offset(evaluator, instruction, candidates.get(index), at) != null) {
          return true;
        }
      }
    }
    return false;
  }

  private static Written.@Nullable Number offset(
      Evaluator evaluator, Instruction instruction, Candidate candidate, int at) {
    return candidate.target(at) instanceof Candidate.Target.Slot slot
            && slot.number().distance() != null
            && evaluator.addresses(instruction.arguments()[at]) == 1
        ? slot.number()
        : null;
  }

  /** Tries the candidates one by one, since each may count from its own end, in its own unit. */
  Encoding encode(long[] values, int atLeast, BiFunction<Match, long[], Encoding> encoder) {
    Match match = instruction.match();
    Encoding best = null;
    for (Candidate candidate : match.candidates()) {
      long[] numbers = values.clone();
      Encoding result = convert(candidate, numbers);
      if (result == null) {
        result =
            encoder.apply(
                new Match(List.of(candidate), match.arguments(), match.optionsOff()), numbers);
      }
      if (result instanceof Encoding.Bytes(byte[] bytes) && bytes.length >= atLeast) {
        return result;
      }
      best = best instanceof Encoding.Bytes && result instanceof Encoding.Misfit ? best : result;
    }
    return Objects.requireNonNull(best);
  }

  /** Replaces addresses by offsets; null if all of them fit. */
  private Encoding.@Nullable Misfit convert(Candidate candidate, long[] values) {
    for (int at = 0; at < values.length; at++) {
      Written.Number number = offset(evaluator, instruction, candidate, at);
      if (number == null) {
        continue;
      }
      if (convert(number, values, at, address, addressBits) instanceof Encoding.Misfit misfit) {
        return misfit;
      }
    }
    return null;
  }

  /**
   * Replaces one address by its offset from the instruction at {@code address}; null if it fits.
   */
  static Encoding.@Nullable Misfit convert(
      Written.Number number, long[] values, int at, long address, int addressBits) {
    Written.Distance distance = Objects.requireNonNull(number.distance());
    long away = Type.signExtend(values[at] - address - distance.bias(), addressBits);
    long steps = away >> distance.shift();
    Type type = number.type();
    if (steps << distance.shift() != away) {
      return new Encoding.Misfit(
          at,
          () -> "the distance %d is not a multiple of %d".formatted(away, 1 << distance.shift()));
    } else if (Type.signExtend(steps, type.width()) != steps) {
      long reach = 1L << (type.width() - 1);
      return new Encoding.Misfit(
          at,
          () ->
              "the distance %d is out of range; it must be from %d to %d"
                  .formatted(away, -reach << distance.shift(), (reach - 1) << distance.shift()));
    }
    values[at] = type.holds(steps) ? steps : steps & Type.mask(type.width());
    return null;
  }
}
