package dev.opwright.isa.encode;

import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.decode.Decoder;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.encode.Candidate.Target;
import dev.opwright.isa.encode.Encoding.Bytes;
import dev.opwright.isa.encode.Encoding.Misfit;
import dev.opwright.isa.inverse.Inverse;
import dev.opwright.isa.inverse.Inverses;
import dev.opwright.isa.inverse.Site;
import dev.opwright.isa.model.Alias;
import dev.opwright.isa.model.Variant;
import dev.opwright.isa.model.Written;
import dev.opwright.isa.tree.Branch;
import dev.opwright.isa.tree.DecisionTree;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns a match and the values of its expressions into bytes. The shortest that fits wins. Bits
 * that a narrower instruction has taken do not fit, so the bytes always decode as the form that was
 * meant.
 */
public final class Encoder {
  private final Matcher matcher;
  private final Inverses inverses;
  private final AliasExpander aliases;

  private final IntFunction<Decoder> decoder;
  private final int cellBytes;

  /** Whether any instruction can be the start of a longer one. */
  private final boolean hasLongerOverlaps;

  public Encoder(
      Matcher matcher,
      Inverses inverses,
      DecisionTree tree,
      IntFunction<Decoder> decoder,
      int cellBytes) {
    this.decoder = decoder;
    this.hasLongerOverlaps = hasLongerOverlaps(tree.rules().get(tree.roots().getFirst().rule()));
    this.cellBytes = cellBytes;
    this.matcher = matcher;
    this.inverses = inverses;
    this.aliases = new AliasExpander(matcher, cellBytes);
  }

  private static boolean hasLongerOverlaps(Branch.Rule rule) {
    for (Map.Entry<Integer, List<Integer>> wider : rule.narrower().entrySet()) {
      int length = rule.alternatives().get(wider.getKey()).mask().length();
      for (int other : wider.getValue()) {
        if (rule.alternatives().get(other).mask().length() > length) {
          return true;
        }
      }
    }
    return false;
  }

  /**
   * Encodes a statement at an address.
   *
   * @param atLeast encodings of fewer bytes are taken only if no other fits, so that sizes can be
   *     kept from shrinking
   */
  public Encoding encode(Match match, long[] values, long address, int atLeast) {
    return new Attempt().encode(match, values, address, atLeast);
  }

  public Lengths lengths(Match match) {
    return lengths(match.candidates(), match.optionsOff());
  }

  public Lengths lengths(Candidates candidates, Set<String> optionsOff) {
    Lengths lengths = candidates.lengths;
    if (lengths == null) {
      var match = new Match(candidates, List.of(), optionsOff);
      lengths =
          match.hasFixedLength()
              ? new Lengths(match.shortest(), match.shortest())
              : Lengths.of(match, matcher);
      candidates.lengths = lengths;
    }
    return lengths;
  }

  /** A quicker way to most encodings, for one thread. */
  public Packer packer() {
    return new Packer(this);
  }

  Packing packingOf(Candidate candidate) {
    Packing packing = candidate.model.packing;
    if (packing == null) {
      packing = Packing.of(candidate, this);
      candidate.model.packing = packing;
    }
    return packing;
  }

  Decoder decoder(Set<String> optionsOff) {
    return decoder.apply(matcher.modes.setting(optionsOff));
  }

  /** The encoding if it is the same at every address; otherwise null. */
  public @Nullable Encoding encodeAnywhere(Match match, long[] values) {
    var attempt = new Attempt();
    Encoding result = attempt.encode(match, values, 0, 0);
    return attempt.usedAddress ? null : result;
  }

  /**
   * Encodes a statement in the way that a sample of its form is. Ignored bits are the sample's, and
   * so are the bits of each number that the sample has too.
   */
  public Encoding encodeLike(byte[] sample, Match match, long[] values, long address) {
    Encoding best = null;
    for (Candidate candidate : match.candidates()) {
      Form form = Objects.requireNonNull(candidate.form());
      if (!spelledOutNumbersAgree(candidate, values)) {
        continue;
      }
      long[] fields = form.readFields(sample, 0);
      Encoding result = new Attempt().encodeForm(form, candidate, values, address, fields);
      if (result instanceof Bytes(byte[] bytes)) {
        byte[] plain = form.toBytes(fields);
        for (int at = 0; at < bytes.length; at++) {
          bytes[at] |= (byte) (sample[at] ^ plain[at]);
        }
        result = unlessShadowed(form, bytes, address, match);
        if (result instanceof Bytes && Arrays.equals(bytes, sample)) {
          return result;
        }
      }
      best = best instanceof Bytes ? best : result;
    }
    return best != null ? best : notAmongSpelledOut(match, values);
  }

  /** Encodes a text whose numbers are plain literals; null if no template fits. */
  public @Nullable Encoding encode(String text, long address, Set<String> optionsOff) {
    Match match = matcher.match(text, optionsOff);
    return match == null ? null : encode(match, Literals.values(text, match), address, 0);
  }

  /** The encoding of one statement, with all the aliases that it leads through. */
  final class Attempt {
    int expansions;
    int depth;
    boolean usedAddress;

    Encoding encode(Match match, long[] values, long address, int atLeast) {
      Bytes best = null;
      Bytes tooShort = null;
      Misfit misfit = null;
      for (Candidate candidate : match.candidates().all) {
        if (best != null && candidate.shortest() >= best.bytes().length) {
          break;
        }
        if (!spelledOutNumbersAgree(candidate, values)) {
          continue;
        }
        Form form = candidate.form();
        Encoding result =
            form != null
                ? checked(form, packForm(form, candidate, values, address), address, match)
                : aliases.expand(this, candidate, match.optionsOff(), values, address, atLeast);
        if (result instanceof Bytes bytes) {
          if (bytes.bytes().length < atLeast) {
            tooShort = bytes;
          } else if (best == null || bytes.bytes().length < best.bytes().length) {
            best = bytes;
          }
        } else if (result instanceof Misfit other
            && (misfit == null || form != null || other.argument() >= 0 && misfit.argument() < 0)) {
          // The longest form has the widest range, so its reason is the one to give.
          misfit = other;
        }
      }
      if (best != null || tooShort != null) {
        return best != null ? best : Objects.requireNonNull(tooShort);
      }
      return misfit != null ? misfit : notAmongSpelledOut(match, values);
    }

    /** Why the lines of an alias, which end at these offsets, do not decode one by one. */
    @Nullable Misfit checkLines(AliasPlan.Line[] lines, byte[] bytes, int[] ends, long address) {
      for (int line = 0, from = 0; line < ends.length - 1; from = ends[line++]) {
        if (mayClashWithNext(lines[line].match().candidates())
            && clashWithNext(bytes, from, ends[line], bytes.length, address + from / cellBytes)
                instanceof String reason) {
          return new Misfit(-1, () -> reason);
        }
      }
      return null;
    }

    /** Why a number is not one of an alias's hole; null if it is. */
    @Nullable Misfit checkHole(Alias alias, Candidate candidate, int argument, long value) {
      HoleCheck hole = candidate.common.holes()[argument];
      if (hole == null) {
        var target = (Target.Slot) candidate.target(argument);
        hole = HoleCheck.of(alias.slots().get(target.slot()).operand(), target.number(), inverses);
        candidate.common.holes()[argument] = hole;
      }
      return hole.check(value, argument);
    }

    /** As {@link #encodeForm}, by the form's packing if the values fit that. */
    private Encoding packForm(Form form, Candidate candidate, long[] values, long address) {
      Packing packing = packingOf(candidate);
      long[] fields = Arrays.copyOf(candidate.named, candidate.named.length);
      if (packing == Packing.NONE || !packing.fill(fields, values, address)) {
        return encodeForm(form, candidate, values, address, null);
      }
      usedAddress |= packing.isRelative;
      byte[] bytes = new byte[packing.length];
      Packer.copy(packing.bits(fields), bytes, 0, bytes.length);
      return new Bytes(bytes);
    }

    Encoding encodeForm(
        Form form, Candidate candidate, long[] values, long address, long @Nullable [] preferred) {
      long[] fields =
          values.length == 0
              ? candidate.named
              : Arrays.copyOf(candidate.named, candidate.named.length);
      var site = new Site(address, address + form.cells());
      long filled = 0;
      for (int at = 0; at < values.length; at++) {
        if (candidate.target(at) instanceof Target.Slot(int slot, var number)) {
          long value = values[at];
          Inverse inverse = inverseOf(form, candidate, at);
          usedAddress |= inverse.isRelative();
          OptionalLong bits = inverse.encode(value, site);
          if (bits.isEmpty()) {
            return new Misfit(at, () -> inverse.whyNot(value, site, number.style()));
          }
          long field = bits.getAsLong();
          if (preferred != null
              && shows(number, preferred[slot], site) == shows(number, field, site)) {
            field = preferred[slot];
          }
          if ((filled >>> slot & 1) != 0 && fields[slot] != field) {
            return new Misfit(at, () -> "this operand must be the same in both places");
          }
          filled |= 1L << slot;
          fields[slot] = field;
        }
      }
      return form.allows(fields)
          ? new Bytes(form.toBytes(fields))
          : new Misfit(-1, () -> brokenCondition(form.variant().conditions(), fields, address));
    }
  }

  private Encoding checked(Form form, Encoding encoding, long address, Match match) {
    return form.mayBeShadowed() && encoding instanceof Bytes(byte[] bytes)
        ? unlessShadowed(form, bytes, address, match)
        : encoding;
  }

  private Encoding unlessShadowed(Form form, byte[] bytes, long address, Match match) {
    Instruction other =
        form.mayBeShadowed()
            ? decoder(match.optionsOff()).decode(bytes, 0, bytes.length, address)
            : null;
    return other == null
            || other.form() == form
            || other.isSpellingOf(new Instruction(form, form.readFields(bytes, 0), address))
        ? new Bytes(bytes)
        : new Misfit(
            -1,
            () ->
                "with these operands the bits are those of another instruction; write `"
                    + other.text()
                    + "` if that is meant");
  }

  /** Whether a statement needs {@link #clashWithNext}. Few do. */
  public boolean mayClashWithNext(Candidates candidates) {
    return hasLongerOverlaps && candidates.mayStartLonger;
  }

  /**
   * Checks a statement's bytes in their place, where a longer instruction may take in those that
   * follow. Only a prefix is meant to join them.
   *
   * @param from the statement's first byte
   * @param to the end of the statement's bytes
   * @param limit the end of the bytes that follow without a gap
   * @return what is wrong, or null
   */
  public @Nullable String clashWithNext(byte[] bytes, int from, int to, int limit, long address) {
    for (int at = from; at < to; ) {
      Form meant = decoder.apply(0).form(bytes, at, to);
      Instruction found =
          decoder.apply(0).decode(bytes, at, limit, address + (at - from) / cellBytes);
      if (meant == null || found == null) {
        break;
      }
      if (found.form() != meant
          && !(meant.behaviour() instanceof Behaviour code
              && Stmt.all(code.body()).contains(Stmt.Control.PREFIX))) {
        return runTogether(found);
      }
      at += meant.length();
    }
    return null;
  }

  private static String runTogether(Instruction found) {
    return "together with the bytes after it, this decodes as `"
        + found.text()
        + "`; write that if it is meant, or put another instruction between them";
  }

  private static boolean spelledOutNumbersAgree(Candidate candidate, long[] values) {
    return firstDisagreement(candidate, values) < 0;
  }

  private static int firstDisagreement(Candidate candidate, long[] values) {
    for (int at = 0; at < values.length; at++) {
      if (candidate.target(at) instanceof Target.Exactly(long value) && value != values[at]) {
        return at;
      }
    }
    return -1;
  }

  private static Misfit notAmongSpelledOut(Match match, long[] values) {
    int argument = firstDisagreement(match.candidates().getFirst(), values);
    long given = values[argument];
    return new Misfit(
        argument,
        () -> {
          var legal = new TreeSet<Long>();
          for (Candidate candidate : match.candidates()) {
            if (candidate.target(argument) instanceof Target.Exactly(long value)) {
              legal.add(value);
            }
          }
          String list = legal.stream().map(String::valueOf).collect(Collectors.joining(", "));
          return given
              + " cannot be encoded; it must be "
              + (legal.size() > 1 ? "one of " : "")
              + list;
        });
  }

  Inverse inverseOf(Form form, Candidate candidate, int argument) {
    Inverse inverse = candidate.common.inverses()[argument];
    if (inverse == null) {
      var target = (Target.Slot) candidate.target(argument);
      inverse = inverses.ofText(form.operand(target.slot()), target.number());
      candidate.common.inverses()[argument] = inverse;
    }
    return inverse;
  }

  private static long shows(Written.Number number, long field, Site site) {
    return Formulas.evaluate(number.shown(), field, site.address(), site.next());
  }

  static String brokenCondition(List<Variant.Condition> conditions, long[] fields, long address) {
    for (Variant.Condition condition : conditions) {
      if (Formulas.evaluate(condition.formula(), fields, address, address) == 0) {
        return "these operands cannot be encoded: the instruction needs `" + condition.text() + "`";
      }
    }
    return "an operand is one that this instruction excludes";
  }
}
