package dev.opwright.assembler;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.diagnostics.Renderer;
import dev.opwright.diagnostics.Source;
import dev.opwright.images.Cells;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFiles;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.WriteOptions;
import dev.opwright.isa.Processor;
import dev.opwright.readers.Descriptions;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;

/** Shared steps of the assembler's tests. */
final class Builds {
  private static final Map<String, Processor> PROCESSORS = new ConcurrentHashMap<>();

  private Builds() {}

  /** A bundled processor, or one of those under src/test/cases/processors. */
  static Processor processor(String name) {
    Path own = Path.of("src/test/cases/processors", name.contains(".") ? name : name + ".isa");
    return PROCESSORS.computeIfAbsent(
        name, _ -> Descriptions.load(Files.exists(own) ? own.toString() : name));
  }

  static Assembler assembler(String isa) {
    return new Assembler(processor(isa)).format(ImageFormat.BIN);
  }

  static Assembly assemble(Assembler assembler, String text) {
    return assembler.assemble(List.of(Source.of("test.s", text)));
  }

  /** The raw output of a source that must have no findings. */
  static byte[] bytes(Assembler assembler, String text) {
    Assembly assembly = assemble(assembler, text);
    assertEquals("", Renderer.PLAIN.render(assembly.findings().stream().limit(40).toList()));
    return ImageFormat.BIN.encode(assembly.image(), WriteOptions.DEFAULT);
  }

  static Image raw(String isa, byte[] bytes, long origin) {
    var code = processor(isa).description().code();
    return ImageFiles.raw("bytes", bytes, new Cells(code.cellBits(), code.order()), origin);
  }

  static String source(String isa, Image image) {
    var text = new StringBuilder();
    new Disassembler(processor(isa))
        .sweep(true)
        .source(image, Dialect.of(processor(isa)), text::append);
    return text.toString();
  }

  /** The text of each form with the least, the greatest and some random operands, by its bytes. */
  static List<byte[]> samples(String isa, int count) {
    var random = new Random(1);
    var found = new LinkedHashSet<ByteBuffer>();
    Processor processor = processor(isa);
    for (var form : processor.forms()) {
      for (int round = 0; round < count; round++) {
        long[] fields = new long[form.operandCount()];
        for (int slot = 0; slot < fields.length; slot++) {
          long mask = -1L >>> (64 - form.operand(slot).width());
          long[] edges = {0, mask, mask >>> 1, mask ^ mask >>> 1, 1};
          fields[slot] =
              round < edges.length
                  ? edges[round]
                  : random.nextInt(4) == 0
                      ? edges[random.nextInt(edges.length)]
                      : random.nextLong() & mask;
        }
        byte[] bytes = form.toBytes(fields);
        if (processor.decoder().form(bytes, 0, bytes.length) == form) {
          found.add(ByteBuffer.wrap(bytes));
        }
      }
    }
    return found.stream().map(ByteBuffer::array).toList();
  }

  static String text(String isa, byte[] bytes, int offset, long address) {
    return processor(isa).decoder().decode(bytes, offset, bytes.length, address).text();
  }

  static String hex(byte[] bytes) {
    return HexFormat.ofDelimiter(" ").formatHex(bytes);
  }

  /** Compares with a peer's output, and shows the first instructions that differ. */
  static void assertSameCode(String isa, byte[] expected, byte[] actual) {
    if (!Arrays.equals(expected, actual)) {
      List<String> theirs = listing(isa, expected);
      List<String> ours = listing(isa, actual);
      int at = Math.max(0, Arrays.mismatch(theirs.toArray(), ours.toArray()) - 2);
      assertEquals(
          String.join("\n", theirs.subList(at, Math.min(theirs.size(), at + 6))),
          String.join("\n", ours.subList(at, Math.min(ours.size(), at + 6))));
    }
  }

  static List<String> listing(String isa, byte[] bytes) {
    var text = new StringBuilder();
    new Disassembler(processor(isa)).list(raw(isa, bytes, 0), text::append);
    return text.toString().lines().toList();
  }
}
