package dev.opwright.generator;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.isa.Processor;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.testsupport.Tools;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Checks that the library, the generated Java and the generated C list the same, in one build. */
final class Agreement {
  /** Near the top of any address space, so that targets wrap. */
  static final long ADDRESS = -6;

  private record Subject(Processor processor, List<byte[]> samples, List<String> expected) {
    void check(String who, List<String> actual) {
      for (int at = 0; at < samples.size(); at++) {
        byte[] sample = samples.get(at);
        assertEquals(
            expected.get(at),
            actual.get(at),
            () -> who + " on " + HexFormat.of().formatHex(sample) + " of\n" + start());
      }
    }

    String start() {
      String text = processor.description().sources().getLast().text();
      return text.substring(0, Math.min(text.length(), 1500));
    }
  }

  private final List<Subject> subjects = new ArrayList<>();

  /** Adds a processor, with the library as the oracle. */
  void add(Processor processor, List<byte[]> samples) {
    subjects.add(
        new Subject(processor, samples, samples.stream().map(it -> line(processor, it)).toList()));
  }

  static String line(Processor processor, byte[] bytes) {
    Instruction found = processor.decoder().decode(bytes, 0, bytes.length, ADDRESS);
    return found == null
        ? "unknown /" + processor.unknownLength(bytes, 0, bytes.length)
        : found + " /" + found.form().length();
  }

  private Map<String, String> sources(Target target) {
    var sources = new TreeMap<String, String>();
    for (int at = 0; at < subjects.size(); at++) {
      var options = new Target.Options("p" + at, "");
      sources.putAll(target.generate(subjects.get(at).processor, options, new Diagnostics()));
    }
    return sources;
  }

  void checkJava(Path folder) throws IOException, ReflectiveOperationException {
    ClassLoader loader = Javac.compile(folder, sources(Target.JAVA));
    for (int at = 0; at < subjects.size(); at++) {
      Class<?> type = loader.loadClass("p" + at);
      Object decoder = type.getConstructor().newInstance();
      var decode = type.getMethod("decode", byte[].class, int.class, int.class, long.class);
      var length = type.getMethod("length");
      var lines = new ArrayList<String>();
      for (byte[] sample : subjects.get(at).samples) {
        // Bytes outside the offset and the limit must not matter.
        byte[] within = new byte[sample.length + 12];
        Arrays.fill(within, (byte) 0xa5);
        System.arraycopy(sample, 0, within, 3, sample.length);
        decode.invoke(decoder, within, 3, 3 + sample.length, ADDRESS);
        lines.add(decoder + " /" + length.invoke(decoder));
      }
      subjects.get(at).check("Java", lines);
    }
  }

  void checkC(Path folder) throws IOException {
    var files = new TreeMap<>(sources(Target.C));
    var main = new StringBuilder(Files.readString(Path.of("src/test/cases/list.c")));
    var calls = new StringBuilder();
    var input = new ByteArrayOutputStream();
    for (int at = 0; at < subjects.size(); at++) {
      main.append("#include \"p" + at + "_decoder.h\"\n");
      calls.append("LIST(p" + at + ", " + subjects.get(at).samples.size() + ")\n");
      for (byte[] sample : subjects.get(at).samples) {
        input.write(sample.length);
        input.writeBytes(sample);
      }
    }
    files.put(
        "main.c",
        main + "int main(void) {\nFILE *in = fopen(\"input\", \"rb\");\n" + calls + "}\n");
    Files.write(folder.resolve("input"), input.toByteArray());
    var command =
        new ArrayList<Object>(List.of("gcc", "-std=c99", "-o", "list", "-Werror", "-pedantic"));
    command.addAll(List.of("-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Wmissing-prototypes"));
    command.addAll(List.of("-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"));
    Javac.write(folder, files).stream()
        .filter(it -> it.toString().endsWith(".c"))
        .forEach(command::add);
    Tools.output(folder, command.toArray());
    List<String> lines = List.of(Tools.output(folder, folder.resolve("list")).split("<end>\n"));
    for (Subject subject : subjects) {
      subject.check("C", lines);
      lines = lines.subList(subject.samples.size(), lines.size());
    }
  }
}
