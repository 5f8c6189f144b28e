package dev.opwright.readers;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.isa.Processor;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.encode.Encoding;
import dev.opwright.isa.verify.RoundTrips;
import dev.opwright.testsupport.Cases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each case is a description with statements after {@code //>}: their bytes, text and effects. */
class ListingsTest {
  static List<Path> cases() {
    return Stream.concat(
            Cases.in("listings", ".isa").stream(), Cases.in("vadl/listings", ".vadl").stream())
        .toList();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void encodesDecodesAndSimplifies(Path file) throws IOException {
    Processor processor = Descriptions.load(file.toString());
    var out = new StringBuilder();
    for (String line : Files.readAllLines(file)) {
      if (line.startsWith("//> ")) {
        out.append(line.substring(4)).append('\n');
        out.append(outcome(processor, line.substring(4)).indent(2));
      }
    }
    Cases.assertMatches(Path.of(file + ".expected"), out.toString());
    var findings = new Diagnostics();
    RoundTrips.check(processor, findings);
    assertEquals(List.of(), findings.sorted());
  }

  private static String outcome(Processor processor, String text) {
    return switch (processor.encoder().encode(text, 0, Set.of())) {
      case null -> "no such instruction";
      case Encoding.Misfit misfit -> misfit.reason().get();
      case Encoding.Bytes(byte[] bytes) -> {
        var out = new StringBuilder();
        for (int at = 0; at < bytes.length; ) {
          Instruction one = processor.decoder().decode(bytes, at, bytes.length, at);
          out.append(HexFormat.of().formatHex(one.bytes())).append("  ").append(one).append('\n');
          out.append(one.form().behaviour().withFields(one.fields()).toString().indent(2));
          at += one.form().length();
        }
        yield out.toString();
      }
    };
  }
}
