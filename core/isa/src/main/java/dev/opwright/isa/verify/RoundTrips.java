package dev.opwright.isa.verify;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.encode.Candidate;
import dev.opwright.isa.encode.Encoding;
import dev.opwright.isa.encode.Literals;
import dev.opwright.isa.encode.Match;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.model.Spelling;
import dev.opwright.isa.model.Written;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Checks for each form that printing, parsing and encoding return the same instruction, and that
 * bits which another instruction has taken are not written.
 */
public final class RoundTrips {
  /** A form with up to this many operand bits is tried with every value. */
  public static final int EXHAUSTIVE_BITS = 10;

  public static final int SAMPLES = 200;

  /** How many forms were tried with every value, how many with samples, and how many failed. */
  public record Tally(int exhaustive, int sampled, int failed) {}

  private final Processor processor;
  private final SplittableRandom random = new SplittableRandom(1);

  private RoundTrips(Processor processor) {
    this.processor = processor;
  }

  public static Tally check(Processor processor, Diagnostics findings) {
    return check(processor, processor.forms(), findings);
  }

  static Tally check(Processor processor, Collection<Form> forms, Diagnostics findings) {
    var trips = new RoundTrips(processor);
    // Many forms share the effort, so that a large description is still checked in seconds.
    int effort = Math.clamp(2_000_000 / Math.max(1, forms.size()), 8, 1 << EXHAUSTIVE_BITS);
    int exhaustive = 0;
    int failed = 0;
    for (Form form : forms) {
      int bits = IntStream.range(0, form.operandCount()).map(it -> form.operand(it).width()).sum();
      boolean all = bits <= EXHAUSTIVE_BITS && 1 << bits <= effort;
      Diagnostic fault = null;
      for (int round = 0;
          fault == null && round < (all ? 1 << bits : Math.min(SAMPLES, effort));
          round++) {
        fault = trips.fault(form, all ? counted(form, round) : trips.sample(form));
      }
      if (fault != null) {
        failed++;
        findings.add(fault);
      } else if (all) {
        exhaustive++;
      }
    }
    return new Tally(exhaustive, forms.size() - exhaustive - failed, failed);
  }

  private static long[] counted(Form form, int count) {
    long[] fields = new long[form.operandCount()];
    long rest = count;
    for (int slot = 0; slot < fields.length; slot++) {
      fields[slot] = rest & Type.mask(form.operand(slot).width());
      rest >>>= form.operand(slot).width();
    }
    return fields;
  }

  /** Random bits, with the extremes of each field often among them. */
  private long[] sample(Form form) {
    long[] fields = new long[form.operandCount()];
    for (int slot = 0; slot < fields.length; slot++) {
      int width = form.operand(slot).width();
      long[] extremes = {0, 1, -1, 1L << (width - 1), (1L << (width - 1)) - 1};
      int pick = random.nextInt(3 * extremes.length);
      fields[slot] =
          (pick < extremes.length ? extremes[pick] : random.nextLong()) & Type.mask(width);
    }
    return fields;
  }

  private @Nullable Diagnostic fault(Form form, long[] fields) {
    if (!form.allows(fields)) {
      return null;
    }
    long address =
        random.nextLong() & Type.mask(processor.description().state().counter().width() - 1) & -16;
    var instruction = new Instruction(form, fields, address);
    byte[] bytes = instruction.bytes();
    boolean shadowed = processor.decoder(form.firstSetting()).form(bytes, 0, bytes.length) != form;
    String misread = misread(instruction, shadowed);
    if (misread != null) {
      return IsaCode.ROUND_TRIP.at(
          form.variant().origin().span(),
          misread,
          "change the template, so that it cannot be read in another way");
    }
    for (Spelling spelling : shadowed ? List.<Spelling>of() : form.spellings()) {
      String text = withPlainHex(form.print(spelling, fields, address));
      if (spelling.option() == null
          && processor.encoder().encode(text, address, modesOff(form))
              instanceof Encoding.Bytes(byte[] chosen)
          && processor.decoder(form.firstSetting()).decode(chosen, 0, chosen.length, address)
              instanceof Instruction written
          && SameSpelling.check(text, instruction, written) instanceof Diagnostic finding) {
        return finding;
      }
    }
    return null;
  }

  private @Nullable String misread(Instruction instruction, boolean shadowed) {
    Form form = instruction.form();
    long address = instruction.address();
    byte[] bytes = instruction.bytes();
    String text = withPlainHex(instruction.text());
    String hex = HexFormat.ofDelimiter(" ").withUpperCase().formatHex(bytes);
    Match match = processor.matcher().match(text, modesOff(form));
    for (Candidate candidate : match == null ? List.<Candidate>of() : match.candidates()) {
      if (match != null && candidate.form() == form) {
        var only = new Match(List.of(candidate), match.arguments(), modesOff(form));
        switch (processor.encoder().encode(only, Literals.values(text, match), address, 0)) {
          case Encoding.Bytes(byte[] again)
              when !(processor.decoder(form.firstSetting()).decode(again, 0, again.length, address)
                      instanceof Instruction found
                  && found.isSpellingOf(instruction)) -> {
            return "`%s` gives bytes that decode as another instruction".formatted(text);
          }
          case Encoding.Bytes(byte[] again)
              when sameOperands(instruction, form.readFields(again, 0)) -> {
            return null;
          }
          case Encoding.Misfit misfit when misfit.argument() >= 0 && !shadowed -> {
            return "%s prints as `%s`, but %s".formatted(hex, text, misfit.reason().get());
          }
          default -> {}
        }
      }
    }
    return shadowed
        ? null
        : "%s prints as `%s`, which does not read back as this instruction".formatted(hex, text);
  }

  private Set<String> modesOff(Form form) {
    return processor.description().modes().off(form.firstSetting());
  }

  /** {@link Literals} knows only the usual marks of hex numbers. */
  private String withPlainHex(String text) {
    String mark = processor.description().section("assembly").text("hex", "$");
    return "#&".contains(mark) ? text.replaceAll(mark + "(?=\\p{XDigit})", "0x") : text;
  }

  /** Other bits are as good where they give the same number and the same value. */
  private static boolean sameOperands(Instruction instruction, long[] others) {
    long[] fields = instruction.fields();
    long address = instruction.address();
    long next = address + instruction.form().cells();
    for (int slot = 0; slot < fields.length; slot++) {
      var operand = instruction.form().operand(slot);
      Written.Number number = operand.number();
      var value = operand.value();
      if (fields[slot] != others[slot]
          && (number == null
              || value == null
              || Formulas.evaluate(value, fields[slot], address, next)
                  != Formulas.evaluate(value, others[slot], address, next))) {
        return false;
      }
    }
    return true;
  }
}
