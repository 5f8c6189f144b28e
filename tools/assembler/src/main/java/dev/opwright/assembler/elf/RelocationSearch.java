package dev.opwright.assembler.elf;

import dev.opwright.assembler.gather.Relaxation;
import dev.opwright.assembler.object.Instruction;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.encode.Encoding;
import dev.opwright.isa.inverse.Inverse;
import dev.opwright.isa.inverse.Site;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the relocations of an instruction whose target is unknown. It encodes the instruction for
 * several targets, and takes the kinds that give the same bytes for all of them.
 */
final class RelocationSearch {
  /**
   * A relocation so many bytes into the statement. {@code label} is the offset of its other half,
   * or -1.
   */
  record Use(int offset, RelocationKind kind, int label) {}

  /** {@code uses} is null if no relocations give the statement's bytes. */
  @SuppressWarnings("ArrayRecordComponent")
  record Found(byte[] bytes, @Nullable List<Use> uses) {}

  @SuppressWarnings("ArrayRecordComponent")
  private record Sample(long value, byte[] bytes) {}

  private static final long[] VALUES = {
    0x1234_4E78,
    -0x0765_4328,
    0x5_A5A4,
    -0x3_1A64,
    0x1A64,
    0x5A4,
    -0x2A8,
    0x54,
    0x28,
    -0x14,
    4,
    2,
    1,
    0
  };

  /**
   * Where the samples lie: far enough from 0 that a distance and an address differ in all their
   * parts.
   */
  private final long origin;

  private final Processor processor;
  private final RelocationKinds kinds;
  private final Description.@Nullable Modifier modifier;
  private final boolean perThread;
  private final int setting;

  /** A kind that spans several instructions tells a linker that they are a call. */
  private final boolean isCall;

  private final List<Sample> samples = new ArrayList<>();
  private @Nullable Found found;

  /** Samples the longest form, with each of the values as the argument at an index. */
  RelocationSearch(
      Processor processor,
      RelocationKinds kinds,
      Instruction instruction,
      long[] values,
      int argument,
      Description.@Nullable Modifier modifier,
      boolean perThread) {
    this.processor = processor;
    this.kinds = kinds;
    this.origin = Dependences.far(processor);
    this.perThread = perThread;
    this.isCall =
        Relaxation.of(processor.description()) instanceof Relaxation it
            && it.starts(instruction.place().toString());
    this.modifier = modifier;
    this.setting = processor.description().modes().setting(instruction.optionsOff());
    long[] tried = values.clone();
    for (long value : VALUES) {
      for (long base : new long[] {0, origin}) {
        tried[argument] = base + value;
        if (processor.encoder().encode(instruction.match(), tried, origin, Integer.MAX_VALUE)
            instanceof Encoding.Bytes(byte[] bytes)) {
          samples.add(new Sample(base + value, bytes));
        }
      }
    }
    int longest = samples.stream().mapToInt(it -> it.bytes.length).max().orElse(0);
    samples.removeIf(it -> it.bytes.length < longest);
  }

  /** The bytes of the longest form; 0 if no target fits. */
  int length() {
    return samples.isEmpty() ? 0 : samples.getFirst().bytes.length;
  }

  /** Statements that are alike share it. */
  Found run() {
    if (found == null) {
      found = search();
    }
    return found;
  }

  private Found search() {
    byte[] bytes = samples.isEmpty() ? new byte[0] : samples.getFirst().bytes.clone();
    var forms = new TreeMap<Integer, Form>();
    for (int at = 0;
        at < bytes.length
            && processor.decoder(setting).form(bytes, at, bytes.length) instanceof Form form;
        at += form.length()) {
      forms.put(at, form);
    }
    samples.removeIf(
        it ->
            forms.entrySet().stream()
                .anyMatch(
                    form ->
                        processor.decoder(setting).form(it.bytes, form.getKey(), bytes.length)
                            != form.getValue()));
    var uses = new ArrayList<Use>();
    byte[] covered = new byte[bytes.length];
    for (Map.Entry<Integer, Form> entry : forms.entrySet()) {
      int offset = entry.getKey();
      int end = offset + entry.getValue().length();
      if (differ(covered, offset, end)) {
        int label = uses.isEmpty() ? -1 : uses.getLast().offset;
        kinds.all().stream()
            .sorted(
                Comparator.comparingInt(
                        (RelocationKind it) -> isCall ? -it.fields().size() : it.fields().size())
                    .thenComparing(
                        it ->
                            modifier != null
                                && it.fields().stream()
                                    .noneMatch(field -> modifier.equals(field.modifier()))))
            .filter(it -> gives(it, offset, label, forms, covered))
            .findFirst()
            .ifPresent(
                kind ->
                    uses.add(
                        new Use(
                            offset,
                            kind,
                            modifier == null
                                    && kind.fields().getFirst().modifier()
                                        instanceof Description.Modifier own
                                    && own.looksAtLabel()
                                ? label
                                : -1)));
      }
      if (differ(covered, offset, end)) {
        asData(offset, end, covered, uses);
      }
    }
    for (int at = 0; at < bytes.length; at++) {
      bytes[at] &= (byte) ~covered[at];
    }
    return new Found(bytes, samples.size() < 2 || differ(covered, 0, bytes.length) ? null : uses);
  }

  /** An operand that fills whole cells may be relocated as data is. */
  private void asData(int from, int to, byte[] covered, List<Use> uses) {
    Memory code = processor.description().code();
    for (int at = from; at < to; at += code.cellBytes()) {
      for (int cells = 1;
          at + cells * code.cellBytes() <= to && cells * code.cellBits() <= Long.SIZE;
          cells++) {
        int start = at;
        int length = cells * code.cellBytes();
        int bits = cells * code.cellBits();
        byte[] with = covered.clone();
        Arrays.fill(with, start, start + length, (byte) -1);
        if (!perThread
            && !differ(with, from, to)
            && samples.stream()
                .allMatch(
                    it ->
                        processor.layout().wordAt(it.bytes, start, length)
                            == (it.value & Type.mask(bits)))
            && kinds.all().stream().filter(it -> it.sets(bits, modifier)).findFirst().orElse(null)
                instanceof RelocationKind kind) {
          uses.add(new Use(start, kind, -1));
          System.arraycopy(with, 0, covered, 0, with.length);
          return;
        }
      }
    }
  }

  /** Whether the samples differ in bits that no relocation covers yet. */
  private boolean differ(byte[] covered, int from, int to) {
    return samples.stream()
        .anyMatch(
            it ->
                IntStream.range(from, to)
                    .anyMatch(
                        at -> ((it.bytes[at] ^ samples.getFirst().bytes[at]) & ~covered[at]) != 0));
  }

  /** Whether a kind at an offset gives each sample's operands, whose bits it then covers. */
  private boolean gives(
      RelocationKind kind, int start, int label, Map<Integer, Form> forms, byte[] covered) {
    byte[] bits = covered.clone();
    int offset = start;
    for (RelocationKind.Field field :
        kind.perThread() == perThread && !kind.throughTable() && kind.minus() == 0
            ? kind.fields()
            : List.<RelocationKind.Field>of()) {
      Form form = forms.get(offset);
      int slot = form == null ? -1 : field.slotIn(form, processor);
      if (form == null
          || slot < 0
          || !gives(field, form, slot, offset, offset == start ? label : start)) {
        return false;
      }
      form.field(slot).write(bits, offset, -1);
      offset += form.length();
    }
    System.arraycopy(bits, 0, covered, 0, bits.length);
    return offset > start;
  }

  private boolean gives(RelocationKind.Field field, Form form, int slot, int offset, int label) {
    Description.Modifier own = field.modifier();
    if (modifier != null
        ? !ModifierChains.agree(own, modifier)
        : own != null && own.looksAtLabel() && label < 0) {
      return false;
    }
    int cellBytes = processor.description().code().cellBytes();
    long address = origin + offset / cellBytes;
    Inverse inverse =
        processor
            .inverses()
            .ofText(form.operand(slot), Objects.requireNonNull(form.operand(slot).number()));
    return samples.stream()
        .allMatch(
            it -> {
              long value =
                  modifier != null || own == null
                      ? it.value
                      : Formulas.evaluate(
                          own.formula(),
                          own.looksAtLabel()
                              ? new long[] {origin + label / cellBytes, it.value}
                              : new long[] {it.value, 0},
                          address,
                          address);
              return inverse
                  .encode(value, new Site(address, address + form.cells()))
                  .equals(OptionalLong.of(form.field(slot).read(it.bytes, offset)));
            });
  }
}
