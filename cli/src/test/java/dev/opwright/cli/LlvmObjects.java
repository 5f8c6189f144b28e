package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.encode.Encoding;
import dev.opwright.isa.encode.Match;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Spelling;
import dev.opwright.isa.model.Written;
import dev.opwright.testsupport.Tools;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Holds the objects of a generated llvm-mc, once linked, against our own assembler. */
record LlvmObjects(String isa, LlvmAgreement agreement) {
  private static final Pattern ERROR = Pattern.compile("labels\\.s:(\\d+):\\d+: error");

  /** A statement with a gap where one of its numbers goes. */
  private record Gap(String before, Operand operand, String after, boolean inAlias) {
    String with(String text) {
      return before + text + after;
    }

    /** How far from the statement some bits lead. */
    long distance(long bits, int addressBits) {
      Written.Number way = operand.number();
      long shown = Formulas.evaluate(way.shown(), bits, 0, 0);
      return way.distance() instanceof Written.Distance(long bias, int shift)
          ? bias + (Type.signExtend(shown, way.type().width()) << shift)
          : Type.signExtend(shown, addressBits);
    }

    boolean takesDistance() {
      Written.Number way = operand.number();
      return way.distance() != null
          || Formulas.evaluate(way.shown(), 0, 17, 17)
              == Formulas.evaluate(way.shown(), 0, 0, 0) + 17;
    }
  }

  /**
   * With a label of the same section, both refuse the same branches, and relax the others alike.
   * That also holds if the label is global, and so gets a relocation.
   */
  void checkLabels() throws Exception {
    var lines = new ArrayList<String>();
    for (Gap gap : gaps(agreement.samples())) {
      if (gap.takesDistance()) {
        long distance = gap.distance(agreement.bits(gap.operand), addressBits());
        // An alias's own operand does not limit a label: its lines do.
        distance += gap.inAlias ? 0 : agreement.step();
        String label = "at" + lines.size();
        lines.add(label + ": " + gap.with("%s%+d".formatted(label, distance)));
      }
    }
    if (lines.isEmpty()) {
      return;
    }
    long origin = 1L << Math.min(addressBits() - 2, 28);
    Path source = file("labels.s");
    Path image = file("labels.bin");
    List<String> ours =
        accepted(
            lines,
            () -> Cli.run("asm", "--isa", isa, source, "--origin", origin, "-o", image).err());
    byte[] expected = Files.readAllBytes(image);
    List<String> theirs = accepted(lines, () -> assemble("labels").err());
    assertEquals(
        List.of(),
        lines.stream().filter(it -> ours.contains(it) != theirs.contains(it)).limit(20).toList());
    assertSameCode(expected, link(origin, "labels.o"), origin);
    Files.write(source, ours.stream().map(it -> ".globl " + it.split(":")[0] + "\n" + it).toList());
    assertEquals("", assemble("labels").err());
    assertSameCode(expected, link(origin, "labels.o"), origin);
  }

  /** Drops the lines that a tool complains of, until it takes all. */
  private List<String> accepted(List<String> lines, Callable<String> tool) throws Exception {
    var kept = new ArrayList<>(lines);
    while (true) {
      Files.write(file("labels.s"), kept);
      List<String> refused =
          ERROR
              .matcher(tool.call())
              .results()
              .map(it -> kept.get(Integer.parseInt(it.group(1)) - 1))
              .toList();
      if (!kept.removeAll(Set.copyOf(refused))) {
        return kept;
      }
    }
  }

  /** Each relocation of an operand gives what our encoder does for that value and length. */
  void checkRelocations() throws IOException {
    var modifiers = new ArrayList<Description.Modifier>();
    modifiers.add(null);
    processor().description().assembly().modifiers().stream()
        .filter(it -> !it.looksAtLabel())
        .forEach(modifiers::add);
    List<Gap> gaps =
        gaps(agreement.samples() / 8).stream().filter(it -> matchOf(it) != null).toList();
    if (gaps.isEmpty()) {
      return;
    }
    var texts = new ArrayList<String>();
    gaps.forEach(gap -> modifiers.forEach(it -> texts.add(gap.with(symbol(it, 0)))));
    Iterator<String> listings = agreement.listings(texts).iterator();
    var source = new StringBuilder();
    var expected = new ByteArrayOutputStream();
    for (Gap gap : gaps) {
      for (Description.Modifier modifier : modifiers) {
        String listing = listings.next();
        String bytes = LlvmAgreement.bytesIn(listing);
        if (listing.contains("kind: R_") && !listing.contains("kind: fixup_")) {
          addRelocated(gap, modifier, bytes.split(",").length, source, expected);
        }
      }
    }
    Files.writeString(file("base.s"), ".globl base\nbase:\n");
    Files.writeString(file("open.s"), source);
    assertEquals("", assemble("base").err() + assemble("open").err());
    assertSameCode(expected.toByteArray(), link(0, "base.o", "open.o"), 0);
  }

  private void addRelocated(
      Gap gap,
      Description.Modifier modifier,
      int length,
      StringBuilder source,
      ByteArrayOutputStream code) {
    long address = code.size();
    long bits = agreement.bits(gap.operand);
    Written.Number way = gap.operand.number();
    long number =
        way.type().number(Formulas.evaluate(way.shown(), bits, address, address + length));
    long target = way.distance() == null ? number : address + gap.distance(bits, addressBits());
    if (modifier != null) {
      target = agreement.random().nextLong(1L << Math.min(addressBits(), 30));
      long[] arguments = {target, 0, 1};
      number = Formulas.evaluate(modifier.formula(), arguments, address, address);
      if (Formulas.evaluate(modifier.condition(), arguments, address, address) == 0) {
        return;
      }
    }
    if (target == (int) target
        && processor().encoder().encode(matchOf(gap), new long[] {number}, address, length)
            instanceof Encoding.Bytes(byte[] bytes)
        && bytes.length == length) {
      source.append(gap.with(symbol(modifier, target))).append('\n');
      code.writeBytes(bytes);
    }
  }

  /** Null unless the gap is the statement's only number. */
  private Match matchOf(Gap gap) {
    Match match = processor().matcher().match(gap.with("12345"), agreement.optionsOff());
    return match != null && match.arguments().size() == 1 ? match : null;
  }

  private static String symbol(Description.Modifier modifier, long addend) {
    String sum = "base%+d".formatted(addend);
    return modifier == null ? sum : modifier.name() + "(" + sum + ")";
  }

  private List<Gap> gaps(int samples) {
    var gaps = new ArrayList<Gap>();
    List<Spelling> ofAliases =
        processor().description().assembly().aliases().stream()
            .flatMap(it -> it.spellings().stream())
            .toList();
    agreement.forEachSpelling(
        (spelling, slots) -> {
          for (int at = 0; at < slots.size() * samples; at++) {
            List<String> holes = new ArrayList<>(agreement.texts(slots));
            Operand operand = slots.get(at % slots.size()).operand();
            if (operand.number() instanceof Written.Number way && operand.element() == null) {
              String sign = way.style().signAlways() ? "+" : "";
              holes.set(at % slots.size(), way.before() + sign + "\0" + way.after());
              String[] parts =
                  holes.contains(null)
                      ? new String[0]
                      : spelling.render(holes::get).split("\0", -1);
              if (parts.length == 2) {
                gaps.add(new Gap(parts[0], operand, parts[1], ofAliases.contains(spelling)));
              }
            }
          }
        });
    return gaps;
  }

  private Tools.Result assemble(String stem) {
    return Tools.run(
        agreement.folder(), agreement.mc(), "--filetype=obj", stem + ".s", "-o", stem + ".o");
  }

  private byte[] link(long origin, String... objects) throws IOException {
    var arguments = new ArrayList<Object>(List.of("link", "--isa", isa, "--origin", origin));
    Stream.of(objects).map(this::file).forEach(arguments::add);
    arguments.addAll(List.of("-o", file("linked.bin")));
    Cli result = Cli.run(arguments.toArray());
    assertEquals(0, result.status(), result.err());
    return Files.readAllBytes(file("linked.bin"));
  }

  private void assertSameCode(byte[] expected, byte[] actual, long origin) {
    assertFalse(expected.length == 0);
    int at = Arrays.mismatch(expected, actual);
    assertTrue(
        at < 0,
        () ->
            "at %#x: %s, but LLVM has %s"
                .formatted(origin + at, around(expected, at), around(actual, at)));
  }

  private static String around(byte[] bytes, int at) {
    int from = Math.max(0, at - 4 & -4);
    return HexFormat.ofDelimiter(" ").formatHex(bytes, from, Math.min(bytes.length, from + 12));
  }

  private Processor processor() {
    return agreement.processor();
  }

  private int addressBits() {
    return processor().description().code().addressBits();
  }

  private Path file(String name) {
    return agreement.folder().resolve(name);
  }
}
