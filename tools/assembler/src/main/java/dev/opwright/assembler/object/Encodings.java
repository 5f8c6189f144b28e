package dev.opwright.assembler.object;

import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.encode.Candidate;
import dev.opwright.isa.encode.Encoder;
import dev.opwright.isa.encode.Encoding;
import dev.opwright.isa.encode.Lengths;
import dev.opwright.isa.encode.Packer;
import dev.opwright.isa.inverse.Inverse;
import dev.opwright.isa.inverse.Site;
import dev.opwright.isa.model.AddressMap;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Section.Fact;
import dev.opwright.isa.model.Written;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Encodes instructions and padding, with the leniency that the dialect and description ask for. */
public final class Encodings {
  private final Processor processor;
  private final Encoder encoder;
  final Packer packer;
  private final Evaluator evaluator;
  private final Arithmetic arithmetic;
  private final boolean truncates;
  private final AddressMap addresses;

  /** The width at which a dialect's numbers are both unsigned and negative; 0 if there is none. */
  private final int wrapBits;

  private @Nullable List<byte[]> paddings;

  public Encodings(Processor processor, Evaluator evaluator) {
    this.processor = processor;
    this.encoder = processor.encoder();
    this.packer = encoder.packer();
    this.evaluator = evaluator;
    this.addresses = AddressMap.of(processor.description());
    this.arithmetic = evaluator.arithmetic();
    boolean wordWraps =
        arithmetic.overflow() == Arithmetic.Overflow.ERROR_BEYOND_WORD
            && processor.description().code().addressBits() == 32;
    this.wrapBits = !arithmetic.signed() ? arithmetic.bits() : wordWraps ? 32 : 0;

    this.truncates =
        arithmetic.overflow() == Arithmetic.Overflow.CUT
            && processor.description().section("assembly").text("overflow", "").equals("warn");
  }

  /** The length of what {@link #encode} gives, which {@link #copyPacked} then writes; or else 0. */
  public int pack(Instruction instruction, long[] values, long address, int atLeast) {
    return instruction.sample() != null || Offsets.areNeeded(evaluator, instruction)
        ? Packer.UNSURE
        : packer.pack(instruction.candidates(), instruction.optionsOff(), values, address, atLeast);
  }

  public void copyPacked(byte[] bytes, int position, int length) {
    packer.copyTo(bytes, position, length);
  }

  /** Encodes at an address. A value that is cut to fit adds a warning. */
  public Encoding encode(
      Instruction instruction,
      long[] values,
      long address,
      int atLeast,
      List<Diagnostic> warnings) {
    int length = pack(instruction, values, address, atLeast);
    if (length != Packer.UNSURE) {
      byte[] bytes = new byte[length];
      copyPacked(bytes, 0, length);
      return new Encoding.Bytes(bytes);
    }
    byte[] sample = instruction.sample();
    if (Offsets.areNeeded(evaluator, instruction)) {
      return new Offsets(
              evaluator, instruction, address, processor.description().code().addressBits())
          .encode(
              values,
              atLeast,
              (match, numbers) ->
                  sample != null
                      ? encoder.encodeLike(sample, match, numbers, address)
                      : encoder.encode(match, numbers, address, atLeast));
    } else if (sample != null) {
      return encoder.encodeLike(sample, instruction.match(), values, address);
    }
    Encoding result = encoder.encode(instruction.match(), values, address, atLeast);
    while (result instanceof Encoding.Misfit misfit
        && misfit.argument() >= 0
        && narrow(instruction, values, misfit.argument(), warnings)) {
      result = encoder.encode(instruction.match(), values, address, atLeast);
    }
    return result;
  }

  /** The bytes, if they are the same at every address and need no finding; otherwise null. */
  public byte @Nullable [] encodeAnywhere(Instruction instruction, long[] values) {
    return instruction.sample() == null
            && !Offsets.areNeeded(evaluator, instruction)
            && encoder.encodeAnywhere(instruction.match(), values)
                instanceof Encoding.Bytes(byte[] bytes)
        ? bytes
        : null;
  }

  /**
   * Gives one operand of an encoded instruction a value. The result is null, or why it does not
   * fit.
   */
  public @Nullable String patch(Fixup.Field field, long target, long address, byte[] bytes) {
    Form form = field.form();
    int slot = field.slot();
    int position = field.position();
    Written.Number number = Objects.requireNonNull(form.operand(slot).number());
    long[] values = {target};
    if (number.distance() != null
        && evaluator.addresses(field.value()) == 1
        && Offsets.convert(number, values, 0, address, processor.description().code().addressBits())
            instanceof Encoding.Misfit misfit) {
      return misfit.reason().get();
    }
    long value = values[0];
    Inverse inverse = processor.inverses().ofText(form.operand(slot), number);
    var site = new Site(address, address + form.cells());
    OptionalLong bits = inverse.encode(value, site);
    if (bits.isEmpty()) {
      bits = inverse.encode(addresses.local(value), site);
    }
    if (bits.isPresent()) {
      form.field(slot).replace(bytes, position, bits.getAsLong());
      form.recompute(bytes, position);
    }
    return bits.isPresent() ? null : inverse.whyNot(value, site, number.style());
  }

  /**
   * What data of so many bits holds for a value: a function's marked address, or one within its
   * memory.
   */
  public long stored(Expression expression, long value, int bits) {
    return addresses.functionBits() != 0 && evaluator.isFunction(expression)
        ? value | addresses.functionBits()
        : !arithmetic.fits(value, bits) && evaluator.addresses(expression) == 1
            ? addresses.local(value)
            : value;
  }

  public Lengths lengths(Instruction instruction) {
    return encoder.lengths(instruction.candidates(), instruction.optionsOff());
  }

  /** Changes a value that does not fit to one that might; false if there is none. */
  private boolean narrow(
      Instruction instruction, long[] values, int at, List<Diagnostic> warnings) {
    long value = values[at];
    if (addresses.local(value) != value && evaluator.addresses(instruction.arguments()[at]) == 1) {
      values[at] = addresses.local(value);
      return true;
    } else if (wrapBits > 0 && value >> wrapBits - 1 == 1) {
      values[at] = Type.signExtend(value, wrapBits);
      return true;
    }
    if (truncates
        && instruction.candidates().getLast().target(at)
            instanceof Candidate.Target.Slot(_, var number)
        && number.shown() instanceof Expr.Field
        && !number.type().holds(value)) {
      Type type = number.type();
      if (type.sign() == Type.Sign.EITHER || !arithmetic.signed() && type.isSigned()) {
        values[at] = type.number(value & Type.mask(type.width()));
        if (arithmetic.signed() && arithmetic.fits(value, type.width())) {
          return true;
        }
        Text place = instruction.placeOf(at);
        warnings.add(
            arithmetic.fits(value, type.width())
                ? place.finding(
                    AsmCode.TRUNCATED, "%d is stored as %d".formatted(value, values[at]))
                : arithmetic.tooWide(place, value, type.width()));
        return true;
      }
    }
    return false;
  }

  /** Fills zeroed bytes with the description's padding instruction, the longest ones last. */
  public void pad(byte[] bytes, int from, int to) {
    int end = to;
    for (byte[] padding : paddings()) {
      for (; end - from >= padding.length; end -= padding.length) {
        System.arraycopy(padding, 0, bytes, end - padding.length, padding.length);
      }
    }
  }

  private List<byte[]> paddings() {
    if (paddings == null) {
      paddings = new ArrayList<>();
      Description description = processor.description();
      String text = description.section("assembly").text("padding", "");
      Set<String> all =
          description.assembly().options().stream()
              .map(Description.Option::name)
              .collect(Collectors.toSet());
      for (Set<String> off : List.of(all, Set.<String>of())) {
        if (encoder.encode(text, 0, off) instanceof Encoding.Bytes(byte[] bytes)
            && bytes.length > 0) {
          paddings.add(bytes);
        }
      }
      List<Fact> facts = description.section("assembly").facts("short_padding");
      byte[] shortest = new byte[facts.size()];
      for (int at = 0; at < shortest.length; at++) {
        shortest[at] = (byte) ((Fact.Number) facts.get(at)).value();
      }
      if (shortest.length > 0) {
        paddings.add(shortest);
      }
    }
    return paddings;
  }
}
