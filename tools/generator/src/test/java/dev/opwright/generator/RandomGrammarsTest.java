package dev.opwright.generator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Renderer;
import dev.opwright.diagnostics.Source;
import dev.opwright.isa.Processor;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.encode.Encoding;
import dev.opwright.isa.encode.Literals;
import dev.opwright.isa.encode.Match;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.tree.BitString;
import dev.opwright.passes.Observer;
import dev.opwright.readers.Descriptions;
import dev.opwright.readers.eds.EdsReader;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The decision tree, the library and the generated code against naive matching. */
class RandomGrammarsTest {
  private static final int ROUNDS = Integer.getInteger("rounds", 150);

  /** Compiling is what takes the time, so only one valid grammar in this many is generated. */
  private static final int STRIDE = 5;

  @TempDir Path folder;
  private final Random random = new Random(Long.getLong("seed", 13));
  private final Agreement agreement = new Agreement();
  private int valid;

  @Test
  void edsGrammars() throws Exception {
    for (int round = 0; round < ROUNDS; round++) {
      var grammar = new RandomEds(random);
      String text = grammar.text();
      if (text != null) {
        var findings = new Diagnostics();
        Processor processor =
            EdsReader.read(Source.of("r.eds", text), true, findings, Observer.NONE);
        if (isValid(grammar.isAmbiguous(), findings, text)) {
          List<String> inputs = grammar.inputs();
          check(
              processor,
              inputs.stream().map(RandomGrammarsTest::bytes).toList(),
              at -> grammar.listing(inputs.get(at)));
        }
      }
    }
    checkGenerated();
  }

  @Test
  void isaGrammars() throws Exception {
    for (int round = 0; round < ROUNDS; round++) {
      var grammar = new RandomIsa(random);
      var findings = new Diagnostics();
      Processor processor =
          Descriptions.read(Source.of("r.isa", grammar.text()), findings, Observer.NONE);
      if (isValid(grammar.isAmbiguous(), findings, grammar.text())) {
        check(
            processor,
            IntStream.range(0, 1 << RandomIsa.WORD).mapToObj(grammar::bytes).toList(),
            grammar::listing);
        checkEncodings(processor, grammar.text());
      }
    }
    checkGenerated();
  }

  /** Whatever is encoded decodes as that form, and what is refused would not have. */
  private static void checkEncodings(Processor processor, String description) {
    var fields = new Random(1);
    for (Form form : processor.forms()) {
      for (int round = 0; round < 16; round++) {
        long[] values =
            IntStream.range(0, form.operandCount())
                .mapToLong(slot -> fields.nextLong(1L << form.operand(slot).width()))
                .toArray();
        String text = new Instruction(form, values, 0).text();
        Match match = processor.matcher().match(text, 0, text.length(), Literals.SCANNER, form);
        Encoding result = processor.encoder().encode(match, Literals.values(text, match), 0, 0);
        byte[] bytes = form.toBytes(values);
        assertEquals(
            processor.decoder().form(bytes, 0, bytes.length) == form,
            result instanceof Encoding.Bytes,
            description + text);
      }
    }
  }

  private static boolean isValid(boolean ambiguous, Diagnostics findings, String text) {
    String context = text + Renderer.PLAIN.render(findings.sorted());
    assertEquals(
        ambiguous,
        findings.sorted().stream().anyMatch(it -> it.code() == IsaCode.OVERLAP),
        context);
    assertEquals(ambiguous, findings.hasErrors(), context);
    return !ambiguous;
  }

  private void check(Processor processor, List<byte[]> samples, IntFunction<String> naive) {
    String text = processor.description().sources().getLast().text();
    var walker = new TreeWalker(processor.tree());
    for (int at = 0; at < samples.size(); at++) {
      byte[] sample = samples.get(at);
      String expected = naive.apply(at);
      assertEquals(expected, Agreement.line(processor, sample), text);
      Form form = walker.form(processor, sample);
      String walked =
          form == null ? "unknown" : new Instruction(form, form.readFields(sample, 0), 0).text();
      assertEquals(expected.substring(0, expected.indexOf(" /")), walked, text);
    }
    if (valid++ % STRIDE == 0) {
      agreement.add(processor, samples);
    }
  }

  private void checkGenerated() throws Exception {
    assertTrue(valid > ROUNDS / 5 && valid < ROUNDS * 4 / 5, valid + " grammars are valid");
    agreement.checkJava(folder);
    agreement.checkC(folder);
  }

  private static byte[] bytes(String digits) {
    return new BitString(digits.length(), new BigInteger(digits, 2)).toBytes();
  }
}
