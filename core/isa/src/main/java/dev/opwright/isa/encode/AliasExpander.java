package dev.opwright.isa.encode;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.encode.Candidate.Target;
import dev.opwright.isa.encode.Encoding.Bytes;
import dev.opwright.isa.encode.Encoding.Misfit;
import dev.opwright.isa.model.Alias;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Written;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;

/** Encodes a pseudo-instruction by encoding its lines. */
public final class AliasExpander {
  /** How deep aliases may use aliases. */
  private static final int MAX_DEPTH = 32;

  /** How many aliases one statement may lead through, tried ones included. */
  private static final int MAX_EXPANSIONS = 4096;

  /** A line with its names filled in, and a placeholder for each number. */
  public record Filled(String text, List<Expr> numbers) {}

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
    attempt.usedAddress |= plan.usesAddress();
    long[] inputs = Arrays.copyOf(candidate.named, alias.slots().size() + alias.labels().size());
    for (int at = 0; at < values.length; at++) {
      if (candidate.target(at) instanceof Target.Slot(int slot, var number)) {
        long value = values[at];
        // Anything but a plain field is checked by the instruction that it is passed to.
        if (number.shown() instanceof Expr.Field && !number.type().holds(value)) {
          return new Misfit(at, () -> value + " does not fit in " + number.type());
        }
        inputs[slot] = value;
      }
    }
    for (int at = 0; at < alias.conditions().size(); at++) {
      if (Formulas.evaluate(alias.conditions().get(at).formula(), inputs, address, address) == 0) {
        return new Misfit(-1, () -> Encoder.brokenCondition(alias.conditions(), inputs, address));
      }
    }
    if (attempt.depth == MAX_DEPTH || ++attempt.expansions > MAX_EXPANSIONS) {
      return new Misfit(-1, () -> "the alias at " + alias.span() + " expands without end");
    }
    AliasPlan.Line[] lines = plan.lines(matcher, candidate, optionsOff);
    if (lines.length < alias.lines().size()) {
      return new Misfit(-1, () -> "the alias at " + alias.span() + " cannot take these operands");
    }
    attempt.depth++;
    Encoding result =
        lines.length == 1 && alias.labels().isEmpty()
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
        changed |= bytes.length > sizes[at];
        sizes[at] = Math.max(sizes[at], bytes.length);
      }
      if (!changed || alias.labels().isEmpty()) {
        return new Bytes(all);
      }
    }
  }

  static Filled fill(Alias alias, Alias.Line line, Candidate candidate) {
    return fill(
        line,
        slot ->
            candidate.nameStart(slot) < 0
                ? Optional.empty()
                : nameOf(alias.slots().get(slot).operand(), candidate.named[slot]));
  }

  /** Fills in a line; {@code names} gives a slot's name, or nothing if it is a number. */
  public static Filled fill(Alias.Line line, IntFunction<Optional<String>> names) {
    var text = new StringBuilder();
    var numbers = new ArrayList<Expr>(2);
    for (Alias.Part part : line.parts()) {
      Optional<String> written =
          switch (part) {
            case Alias.Part.Text(String literal) -> Optional.of(literal);
            case Alias.Part.Name(int slot) -> names.apply(slot);
            case Alias.Part.Number _ -> Optional.empty();
          };
      if (written.isPresent()) {
        text.append(written.get());
      } else {
        text.append(Literals.placeholder(numbers.size()));
        numbers.add(
            part instanceof Alias.Part.Name(int slot)
                ? new Expr.Field(slot, 64)
                : ((Alias.Part.Number) part).formula());
      }
    }
    return new Filled(text.toString(), numbers);
  }

  private static Optional<String> nameOf(Operand operand, long bits) {
    for (Written way : operand.written()) {
      if (way instanceof Written.Names names && names.byBits().containsKey(bits)) {
        return Optional.ofNullable(names.byBits().get(bits));
      }
    }
    return Optional.empty();
  }
}
