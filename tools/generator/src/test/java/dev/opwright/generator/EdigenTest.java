package dev.opwright.generator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.generator.decoder.EdigenClasses;
import dev.opwright.generator.text.GeneratorCode;
import dev.opwright.generator.text.Template;
import dev.opwright.isa.Processor;
import dev.opwright.readers.Descriptions;
import dev.opwright.testsupport.EdsListing;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import net.emustudio.emulib.plugins.cpu.DecodedInstruction;
import net.emustudio.emulib.plugins.cpu.Decoder;
import net.emustudio.emulib.plugins.cpu.Disassembler;
import net.emustudio.emulib.plugins.memory.MemoryContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EdigenTest {
  @TempDir Path folder;
  private byte[] memory;
  private boolean refusesLongReads;

  private final MemoryContext<?> context =
      (MemoryContext<?>)
          Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {MemoryContext.class},
              (_, _, arguments) -> read(arguments));

  /** Stands for getSize(), read(address) and read(address, count). */
  private Object read(Object[] arguments) {
    if (arguments == null || arguments.length == 1) {
      return arguments == null ? (Object) memory.length : (Object) memory[(int) arguments[0]];
    }
    int end = (int) arguments[0] + (int) arguments[1];
    return IntStream.range(
            (int) arguments[0], refusesLongReads ? end : Math.min(end, memory.length))
        .mapToObj(at -> memory[at])
        .toArray(Byte[]::new);
  }

  private static Map<String, String> sources(
      Processor processor, String home, Template decoder, Template disassembler) {
    var classes = new EdigenClasses(processor);
    return Map.of(
        home + "/D.java", classes.decoder(home + ".D", decoder),
        home + "/A.java", classes.disassembler(home + ".A", home + ".D", disassembler));
  }

  private Decoder decoder(ClassLoader loader, String home) throws ReflectiveOperationException {
    return (Decoder)
        loader.loadClass(home + ".D").getConstructor(MemoryContext.class).newInstance(context);
  }

  @Test
  void everyCaseListsAsInTheLibrary() throws Exception {
    var processors = new LinkedHashMap<Path, Processor>();
    var sources = new HashMap<String, String>();
    for (Path file : Samples.acceptedEds()) {
      if (!file.endsWith("field64.eds")) {
        Processor processor = Descriptions.load(file.toString());
        sources.putAll(sources(processor, "p" + processors.size(), null, null));
        processors.put(file, processor);
      }
    }
    ClassLoader loader = Javac.compile(folder, sources);
    int index = 0;
    for (var entry : processors.entrySet()) {
      String home = "p" + index++;
      var constructor =
          loader.loadClass(home + ".A").getConstructor(MemoryContext.class, Decoder.class);
      var disassembler = (Disassembler) constructor.newInstance(context, decoder(loader, home));
      var samples = new ArrayList<>(Samples.of(entry.getValue(), 300));
      EdsListing.in(entry.getKey()).forEach(listing -> samples.add(listing.bytes()));
      samples.removeIf(sample -> sample.length == 0);
      for (byte[] sample : samples) {
        memory = sample;
        refusesLongReads = !refusesLongReads;
        int length = disassembler.getNextInstructionPosition(0);
        var shown = disassembler.disassemble(0);
        assertEquals(
            Agreement.line(entry.getValue(), sample),
            shown.getMnemo() + " /" + length,
            entry.getKey().toString());
        assertEquals(
            HexFormat.ofDelimiter(" ").withUpperCase().formatHex(sample, 0, length),
            shown.getOpCode());
      }
    }
  }

  @Test
  void constantsKeepEdigensNamesAndNeverClash() {
    String text =
        """
        root i;
        i = "2x": 0x2 r(4) x(4) X(4) | "ld (x+)": 0x00 | "ld (x-)": 0x01 | "": 0x02 | "+": 0x03;
        r = " r ": 0x0 | "2X": 0x1;
        %% "%s" = i; "%s" = i r x X;
        """;
    var classes = new EdigenClasses(Descriptions.load(Source.of("c.eds", text)));
    String fields = classes.decoder("a.D", new Template("%decoder_fields%"));
    assertEquals(
        "LD__X__=1;_2X=2;I=3;R=4;X=5;LD__X___2=6;EMPTY=7;__2=8;X_2=9;",
        fields.replaceAll("public static final int|\\s", ""));
  }

  @Test
  void takesTemplatesThatWereWrittenForEdigen() throws Exception {
    Processor processor =
        Descriptions.load("../../core/readers/src/test/cases/eds/reverse-bytes-order.eds");
    var decoder = new Template(Files.readString(Path.of("src/test/cases/decoder.edt")));
    var disassembler = new Template(Files.readString(Path.of("src/test/cases/disassembler.edt")));
    ClassLoader loader = Javac.compile(folder, sources(processor, "own", decoder, disassembler));
    memory = HexFormat.of().parseHex("C205FF00");
    DecodedInstruction decoded = decoder(loader, "own").decode(0);
    assertEquals(3, decoded.getLength());
    assertEquals("jnz", decoded.getString(2));
    assertEquals(0x05ff, decoded.getBits(3).bits);
    assertEquals(
        "100%unknown% [%s %X] [[2, 3 reversed]]",
        loader.loadClass("own.A").getConstructor().newInstance().toString());
  }

  @Test
  void refusesValuesThatEmuLibCannotHold() {
    Processor processor = Descriptions.load("../../core/readers/src/test/cases/eds/field64.eds");
    Refusal refusal = assertThrows(Refusal.class, () -> new EdigenClasses(processor));
    assertEquals(GeneratorCode.TOO_WIDE, refusal.findings().getFirst().code());
  }
}
