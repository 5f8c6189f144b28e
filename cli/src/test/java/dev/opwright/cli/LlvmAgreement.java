package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.opwright.assembler.Dialect;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.encode.Encoding;
import dev.opwright.isa.model.Alias;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Slot;
import dev.opwright.isa.model.Spelling;
import dev.opwright.isa.model.Written;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Holds a generated llvm-mc against our own encoder and decoder, on seeded samples. */
record LlvmAgreement(Processor processor, Path mc, Path folder, Random random, int samples) {
  private static final Pattern ENCODING = Pattern.compile("encoding: \\[(.*)]");
  private static final Pattern SYMBOL = Pattern.compile("fixup .* value: [A-Za-z]");
  private static final HexFormat BYTES = HexFormat.ofDelimiter(",").withPrefix("0x");
  private static final String REFUSED = "refused";

  /** Every spelling of every instruction and alias gives our bytes, or is refused by both. */
  void checkAssembly() throws IOException {
    var texts = new LinkedHashSet<String>();
    forEachSpelling((spelling, slots) -> addTexts(spelling, slots, texts));
    Iterator<String> listings = listings(texts).iterator();
    var differences = new ArrayList<String>();
    for (String text : texts) {
      String part = listings.next();
      String ours =
          processor.encoder().encode(text, 0, optionsOff()) instanceof Encoding.Bytes(byte[] bytes)
              ? BYTES.formatHex(bytes)
              : REFUSED;
      String theirs = bytesIn(part);
      // A register's name that is not read as one is a symbol, and the linker misses that.
      if (!SYMBOL.matcher(part).find() && !ours.equals(theirs.isEmpty() ? REFUSED : theirs)) {
        differences.add(text + ": " + ours + ", but LLVM has " + theirs);
      }
    }
    assertFalse(texts.isEmpty());
    assertEquals(List.of(), differences.stream().limit(20).toList());
  }

  /** Every instruction prints our text. */
  void checkDisassembly() throws IOException {
    var source = new StringBuilder();
    var expected = new ArrayList<String>();
    for (Form form : processor.forms()) {
      for (int sample = 0; sample < samples; sample++) {
        long[] fields =
            form.variant().slots().stream().mapToLong(it -> bits(it.operand())).toArray();
        byte[] bytes = form.toBytes(fields);
        if (processor.decoder().form(bytes, 0, bytes.length) == form) {
          source.append('[').append(BYTES.formatHex(bytes)).append("]\n");
          expected.add(form.print(form.spellings().getFirst(), fields, 0));
        }
      }
    }
    Path file = Files.writeString(folder.resolve("all.txt"), source);
    List<String> printed =
        Tools.output(folder, mc, "--disassemble", file).lines().skip(1).map(String::strip).toList();
    assertFalse(expected.isEmpty());
    assertEquals(expected.size(), printed.size());
    for (int at = 0; at < expected.size(); at++) {
      assertEquals(expected.get(at), printed.get(at));
    }
  }

  Set<String> optionsOff() {
    return Dialect.of(processor).optionsOff(processor);
  }

  void forEachSpelling(BiConsumer<Spelling, List<Slot>> action) {
    for (Form form : processor.forms()) {
      form.spellings().forEach(it -> action.accept(it, form.variant().slots()));
    }
    for (Alias alias : processor.description().assembly().aliases()) {
      alias.spellings().forEach(it -> action.accept(it, alias.slots()));
    }
  }

  /** What {@code --show-encoding} prints for each statement. */
  List<String> listings(Collection<String> texts) throws IOException {
    String source =
        texts.stream().map(it -> ".byte 77\n" + it + "\n").collect(Collectors.joining());
    Path file = Files.writeString(folder.resolve("all.s"), source);
    Tools.Result result = Tools.run(folder, mc, "--show-encoding", file);
    List<String> parts = List.of(result.out().split("\t.byte\t77", -1));
    assertEquals(texts.size() + 1, parts.size(), result.err());
    return parts.subList(1, parts.size());
  }

  static String bytesIn(String listing) {
    return ENCODING
        .matcher(listing)
        .results()
        .map(it -> it.group(1))
        .collect(Collectors.joining(","));
  }

  private void addTexts(Spelling spelling, List<Slot> slots, Set<String> texts) {
    for (int sample = 0; sample < samples; sample++) {
      List<String> holes = texts(slots);
      if (!holes.contains(null)) {
        texts.add(spelling.render(holes::get));
      }
    }
  }

  /** A sample for each slot; null where its bits have no text. */
  List<String> texts(List<Slot> slots) {
    return slots.stream().map(it -> text(it.operand())).toList();
  }

  /** A third of the numbers are moved a little, and so may be illegal. */
  long step() {
    return random.nextInt(3) > 0 ? 0 : (random.nextBoolean() ? 1L : -1L) << random.nextInt(5);
  }

  /** Half are at a boundary. */
  long bits(Operand operand) {
    long mask = Type.mask(operand.width());
    long[] boundaries = {0, 1, mask, mask >>> 1, (mask >>> 1) + 1};
    return mask
        & (random.nextBoolean()
            ? boundaries[random.nextInt(boundaries.length)]
            : random.nextLong() >> random.nextInt(Long.SIZE));
  }

  private String text(Operand operand) {
    long bits = bits(operand);
    Written.Number way = operand.number();
    if (way == null || operand.nameOf(bits) != null) {
      return operand.nameOf(bits);
    }
    long shown = Formulas.evaluate(way.shown(), bits, 0, processor.layout().unitBytes());
    long number = way.type().number(shown) + step();
    return way.before() + way.style().format(number, Type.signed(Long.SIZE)) + way.after();
  }
}
