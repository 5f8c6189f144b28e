package dev.opwright.isa.encode;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.encode.Candidate.Target;
import dev.opwright.isa.encode.Encoding.Bytes;
import dev.opwright.isa.encode.Encoding.Misfit;
import dev.opwright.isa.model.Alias;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;

/** Encodes a pseudo-instruction by encoding its lines. */
final class AliasExpander {
  /** How deep aliases may use aliases. */
  private static final int MAX_DEPTH = 32;

  /** How many aliases one statement may lead through, tried ones included. */
  private static final int MAX_EXPANSIONS = 4096;

  private final Matcher matcher;
  private final int cellBytes;

  AliasExpander(Matcher matcher, int cellBytes) {
    this.matcher = matcher;
    this.cellBytes = cellBytes;
  }

  Encoding expand(
      Encoder.Attempt attempt,
      Candidate candidate,
      Set<String> optionsOff,
      long[] values,
      long address,
      int atLeast) {
    AliasPlan plan = Objects.requireNonNull(candidate.common.plan());
    Alias alias = plan.alias;
    if (alias.pooled() >= 0) {
      return new Misfit(-1, () -> "this needs a literal pool, which only a program has");
    }
    attempt.usedAddress |= plan.usesAddress();
    long[] inputs = Arrays.copyOf(candidate.named, plan.inputs);
    long filled = 0;
    for (int at = 0; at < values.length; at++) {
      if (candidate.target(at) instanceof Target.Slot(int slot, _)) {
        long value = values[at];
        Misfit misfit = attempt.checkHole(alias, candidate, at, value);
        if (misfit != null) {
          return misfit;
        }
        if ((filled >>> slot & 1) != 0 && inputs[slot] != value) {
          return new Misfit(at, () -> "this operand must be the same in both places");
        }
        filled |= 1L << slot;
        inputs[slot] = value;
      }
    }
    for (Expr condition : plan.conditions) {
      if (Formulas.evaluate(condition, inputs, address, address) == 0) {
        return new Misfit(-1, () -> Encoder.brokenCondition(alias.conditions(), inputs, address));
      }
    }
    if (attempt.depth == MAX_DEPTH || ++attempt.expansions > MAX_EXPANSIONS) {
      return new Misfit(-1, () -> "the alias at " + alias.span() + " expands without end");
    }
    AliasPlan.Line[] lines = plan.lines(matcher, candidate, optionsOff);
    if (lines.length < plan.lineCount) {
      return new Misfit(-1, () -> "the alias at " + alias.span() + " cannot take these operands");
    }
    attempt.depth++;
    Encoding result =
        lines.length == 1 && !plan.hasLabels
            ? attempt.encode(lines[0].match(), lines[0].values(inputs, address), address, atLeast)
            : encodeLines(attempt, alias, lines, inputs, address);
    attempt.depth--;
    return result instanceof Misfit misfit
        ? new Misfit(values.length == 1 ? 0 : -1, misfit.reason())
        : result;
  }

  /** Local labels depend on the lines' sizes, so those only grow until they stand still. */
  private Encoding encodeLines(
      Encoder.Attempt attempt, Alias alias, AliasPlan.Line[] lines, long[] inputs, long address) {
    int[] sizes = new int[lines.length];
    for (int at = 0; at < sizes.length; at++) {
      sizes[at] = lines[at].match().shortest();
    }
    while (true) {
      for (int label = 0; label < alias.labels().size(); label++) {
        int before = Arrays.stream(sizes, 0, alias.labels().get(label)).sum();
        inputs[alias.slots().size() + label] = address + before / cellBytes;
      }
      byte[] all = {};
      int[] ends = new int[sizes.length];
      boolean changed = false;
      for (int at = 0; at < sizes.length; at++) {
        long[] values = lines[at].values(inputs, address);
        Encoding result =
            attempt.encode(lines[at].match(), values, address + all.length / cellBytes, sizes[at]);
        if (!(result instanceof Bytes(byte[] bytes))) {
          return result;
        }
        all = Arrays.copyOf(all, all.length + bytes.length);
        System.arraycopy(bytes, 0, all, all.length - bytes.length, bytes.length);
        ends[at] = all.length;
        changed |= bytes.length > sizes[at];
        sizes[at] = Math.max(sizes[at], bytes.length);
      }
      if (!changed || alias.labels().isEmpty()) {
        return attempt.checkLines(lines, all, ends, address) instanceof Misfit misfit
            ? misfit
            : new Bytes(all);
      }
    }
  }
}
