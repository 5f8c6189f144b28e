package dev.opwright.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.generator.Target;
import dev.opwright.generator.decoder.EdigenClasses;
import dev.opwright.readers.Descriptions;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import javax.tools.ToolProvider;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** Generated decoders on real Z80 code: the time for one instruction. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(DecoderBenchmark.INSTRUCTIONS)
// A small heap, touched in advance, keeps page faults out of the times.
@Fork(
    value = 1,
    jvmArgsAppend = {"-Xms192m", "-Xmx192m", "-XX:+AlwaysPreTouch", "-XX:+UseSerialGC"})
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class DecoderBenchmark {
  static final int INSTRUCTIONS = 8_000;

  /** Sweeps over code with generated classes, which it is compiled with. */
  public interface Sweep {
    void decode(int instructions, Blackhole results) throws Exception;

    void print(int instructions, Blackhole results) throws Exception;
  }

  /** {@code standalone}, {@code emulib}, or a folder with another tool's peer.D and peer.A. */
  @Param("standalone")
  public String classes;

  @Param("z80")
  public String isa;

  @Param("/usr/share/spectrum-roms/opense.rom")
  public String rom;

  private Sweep sweep;

  @Setup
  public void generate() throws IOException, ReflectiveOperationException {
    var sources = new HashMap<String, String>();
    if (classes.equals("standalone")) {
      var options = new Target.Options("D", "peer");
      Target.JAVA
          .generate(Descriptions.load(isa), options, new Diagnostics())
          .values()
          .forEach(it -> sources.put("D.java", it));
    } else if (classes.equals("emulib")) {
      var generator = new EdigenClasses(Descriptions.load(isa));
      sources.put("D.java", generator.decoder("peer.D", null));
      sources.put("A.java", generator.disassembler("peer.A", "peer.D", null));
    } else {
      sources.put("D.java", Files.readString(Path.of(classes, "D.java")));
      sources.put("A.java", Files.readString(Path.of(classes, "A.java")));
    }
    try (InputStream in =
        DecoderBenchmark.class.getResourceAsStream(
            sources.size() == 1 ? "standalone-sweep.txt" : "emulib-sweep.txt")) {
      sources.put("Driver.java", new String(Objects.requireNonNull(in).readAllBytes(), UTF_8));
    }
    Path folder = Files.createTempDirectory("decoder");
    var arguments = new ArrayList<>(List.of("-proc:none", "-nowarn", "-d", folder.toString()));
    for (var source : sources.entrySet()) {
      arguments.add(
          Files.writeString(folder.resolve(source.getKey()), source.getValue()).toString());
    }
    if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(new String[0]))
        != 0) {
      throw new IllegalStateException("the sources in " + folder + " do not compile");
    }
    try (var files = Files.walk(folder)) {
      files.forEach(file -> file.toFile().deleteOnExit());
    }
    var loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader());
    Object code = Files.readAllBytes(Path.of(rom));
    sweep = (Sweep) loader.loadClass("peer.Driver").getConstructor(byte[].class).newInstance(code);
  }

  @Benchmark
  public void decode(Blackhole results) throws Exception {
    sweep.decode(INSTRUCTIONS, results);
  }

  @Benchmark
  public void print(Blackhole results) throws Exception {
    sweep.print(INSTRUCTIONS, results);
  }
}
