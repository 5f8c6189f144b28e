package dev.opwright.benchmarks;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.opwright.isa.Processor;
import dev.opwright.isa.decode.Decoder;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.readers.Descriptions;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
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

/** The library against Capstone 5, printing RV32IMC code: the time for one instruction. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(ListingBenchmark.INSTRUCTIONS)
@Fork(
    value = 1,
    jvmArgsAppend = {
      "--enable-native-access=ALL-UNNAMED",
      "-Xms192m",
      "-Xmx192m",
      "-XX:+AlwaysPreTouch",
      "-XX:+UseSerialGC"
    })
@SuppressWarnings({"NullAway.Init", "restricted"}) // JMH sets the fields; Capstone is native.
public class ListingBenchmark {
  static final int INSTRUCTIONS = 100_000;

  private static final int CS_ARCH_RISCV = 15;
  private static final int CS_MODE_RISCV32_WITH_C = 1 | 4;
  private static final MethodHandle NEXT =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(JAVA_BOOLEAN, JAVA_LONG, ADDRESS, ADDRESS, ADDRESS, ADDRESS),
              Linker.Option.critical(false));

  /** Raw code, of at least 400,000 bytes. */
  @Param("code.bin")
  public String image;

  @Param("libcapstone.so.5")
  public String library;

  private byte[] code;
  private Processor processor;

  @Setup
  public void load() throws IOException {
    code = Files.readAllBytes(Path.of(image));
    processor = Descriptions.load("rv32imc");
  }

  @Benchmark
  public void opwright(Blackhole results) {
    Decoder decoder = processor.decoder();
    for (int count = 0, at = 0; count < INSTRUCTIONS; count++) {
      Instruction found = decoder.decode(code, at, code.length, at);
      results.consume(found == null ? "" : found.text());
      at += found == null ? 2 : found.form().length();
    }
  }

  /** Opening it takes a negligible part of each sweep. */
  @Benchmark
  public void capstone(Blackhole results) throws Throwable {
    SymbolLookup symbols = SymbolLookup.libraryLookup(library, Arena.global());
    BiFunction<String, FunctionDescriptor, MethodHandle> function =
        (name, type) -> Linker.nativeLinker().downcallHandle(symbols.findOrThrow(name), type);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment opened = arena.allocate(JAVA_LONG);
      var open =
          function.apply("cs_open", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT, ADDRESS));
      if ((int) open.invokeExact(CS_ARCH_RISCV, CS_MODE_RISCV32_WITH_C, opened) != 0) {
        throw new IllegalStateException(library + " has no RISC-V");
      }
      long handle = opened.get(JAVA_LONG, 0);
      var allocate = function.apply("cs_malloc", FunctionDescriptor.of(ADDRESS, JAVA_LONG));
      var instruction = (MemorySegment) allocate.invokeExact(handle);
      MemorySegment next = symbols.findOrThrow("cs_disasm_iter");
      MemorySegment bytes = arena.allocateFrom(JAVA_BYTE, Arrays.copyOf(code, 4 * INSTRUCTIONS));
      MemorySegment cursor = arena.allocateFrom(ADDRESS, bytes);
      MemorySegment left = arena.allocateFrom(JAVA_LONG, bytes.byteSize());
      MemorySegment address = arena.allocate(JAVA_LONG);
      for (int count = 0; count < INSTRUCTIONS; count++) {
        boolean decoded =
            (boolean) NEXT.invokeExact(next, handle, cursor, left, address, instruction);
        if (!decoded) {
          cursor.set(JAVA_LONG, 0, cursor.get(JAVA_LONG, 0) + 2);
        }
        results.consume(decoded);
      }
    }
  }
}
