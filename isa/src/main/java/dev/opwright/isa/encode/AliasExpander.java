package dev.opwright.isa.encode;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.encode.Candidate.Target;
import dev.opwright.isa.encode.Encoding.Bytes;
import dev.opwright.isa.encode.Encoding.Misfit;
import dev.opwright.isa.model.Alias;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Variant;
import dev.opwright.isa.model.Written;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Encodes a pseudo-instruction by encoding its lines. */
public final class AliasExpander {
  /** How deep aliases may use aliases. */
  private static final int MAX_DEPTH = 32;

  /** How many aliases one statement may lead through, tried ones included. */
  private static final int MAX_EXPANSIONS = 4096;

  private static final int MAX_CACHED = 100_000;

  /** A line with its names filled in, and a placeholder for each number. */
  public record Filled(String text, List<Expr> numbers) {}

  private record Key(String text, Set<String> optionsOff) {}

  private final Matcher matcher;
  private final int cellBytes;
  private final Map<Alias, Boolean> relative = new IdentityHashMap<>();
  private final Map<Key, Optional<Match>> matches = new ConcurrentHashMap<>();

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
    Alias alias = Objects.requireNonNull(candidate.alias());
    attempt.usedAddress |= usesAddress(alias);
    long[] inputs = Arrays.copyOf(candidate.named, alias.slots().size() + alias.labels().size());
    for (int at = 0; at < values.length; at++) {
      if (candidate.targets.get(at) instanceof Target.Slot(int slot, var number)) {
        long value = values[at];
        // Anything but a plain field is checked by the instruction that it is passed to.
        if (number.shown() instanceof Expr.Field && !number.type().holds(value)) {
          return new Misfit(at, () -> value + " does not fit in " + number.type());
        }
        inputs[slot] = value;
      }
    }
    for (Variant.Condition condition : alias.conditions()) {
      if (Formulas.evaluate(condition.formula(), inputs, address, address) == 0) {
        return new Misfit(-1, () -> Encoder.brokenCondition(alias.conditions(), inputs, address));
      }
    }
    if (attempt.depth == MAX_DEPTH || ++attempt.expansions > MAX_EXPANSIONS) {
      return new Misfit(-1, () -> "the alias at " + alias.span() + " expands without end");
    }
    var off = optionsOff;
    if (!alias.without().isEmpty()) {
      off = new HashSet<>(optionsOff);
      off.addAll(alias.without());
    }
    attempt.depth++;
    Encoding result = encodeLines(attempt, candidate, off, inputs, address, atLeast);
    attempt.depth--;
    return result instanceof Misfit misfit
        ? new Misfit(values.length == 1 ? 0 : -1, misfit.reason())
        : result;
  }

  private synchronized boolean usesAddress(Alias alias) {
    return relative.computeIfAbsent(
        alias,
        _ ->
            !alias.labels().isEmpty()
                || alias.conditions().stream().anyMatch(it -> Formulas.usesAddress(it.formula()))
                || alias.lines().stream()
                    .flatMap(line -> line.parts().stream())
                    .anyMatch(
                        it ->
                            it instanceof Alias.Part.Number(Expr of) && Formulas.usesAddress(of)));
  }

  /** Local labels depend on the lines' sizes, so those only grow until they stand still. */
  private Encoding encodeLines(
      Encoder.Attempt attempt,
      Candidate candidate,
      Set<String> optionsOff,
      long[] inputs,
      long address,
      int atLeast) {
    Alias alias = Objects.requireNonNull(candidate.alias());
    int[] sizes = new int[alias.lines().size()];
    if (sizes.length > 0) {
      Arrays.fill(sizes, sizes.length == 1 ? atLeast : candidate.shortest() / sizes.length);
    }
    while (true) {
      for (int label = 0; label < alias.labels().size(); label++) {
        int before = Arrays.stream(sizes, 0, alias.labels().get(label)).sum();
        inputs[alias.slots().size() + label] = address + before / cellBytes;
      }
      var out = new ByteArrayOutputStream(16);
      boolean grew = false;
      for (int at = 0; at < sizes.length; at++) {
        Filled line = fill(alias, alias.lines().get(at), candidate);
        Match match = match(line.text, optionsOff);
        if (match == null) {
          return new Misfit(
              -1, () -> "the alias at " + alias.span() + " cannot take these operands");
        }
        long[] values =
            Literals.values(
                line.text,
                match,
                index -> Formulas.evaluate(line.numbers.get(index), inputs, address, address));
        Encoding result =
            attempt.encode(match, values, address + out.size() / cellBytes, sizes[at]);
        if (!(result instanceof Bytes(byte[] bytes))) {
          return result;
        }
        out.writeBytes(bytes);
        grew |= bytes.length > sizes[at];
        sizes[at] = Math.max(sizes[at], bytes.length);
      }
      if (!grew || alias.labels().isEmpty()) {
        return new Bytes(out.toByteArray());
      }
    }
  }

  private @Nullable Match match(String text, Set<String> optionsOff) {
    if (matches.size() > MAX_CACHED) {
      matches.clear();
    }
    return matches
        .computeIfAbsent(
            new Key(text, optionsOff), _ -> Optional.ofNullable(matcher.match(text, optionsOff)))
        .orElse(null);
  }

  private static Filled fill(Alias alias, Alias.Line line, Candidate candidate) {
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
