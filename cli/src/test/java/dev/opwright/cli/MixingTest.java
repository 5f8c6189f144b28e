package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.testsupport.Tools;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Our C and gcc's call each other, through functions with random signatures. */
class MixingTest {
  private static final int SEEDS = Integer.getInteger("seeds", 1);
  private static final int FUNCTIONS = 14;
  private static final List<String> SCALARS =
      List.of(
          "float",
          "double",
          "float",
          "double",
          "signed char",
          "unsigned short",
          "int",
          "unsigned",
          "long long",
          "long double");

  /** A type, and how each of its scalars is reached. */
  private record Shape(String name, List<String> paths, List<String> scalars) {}

  @TempDir Path folder;

  private final StringBuilder types = new StringBuilder();
  private final StringBuilder functions = new StringBuilder();
  private final StringBuilder calls = new StringBuilder();
  private Random random;

  @ParameterizedTest
  @CsvSource({
    "rv32gc, riscv64-unknown-elf-gcc -march=rv32gc -mabi=ilp32d",
    "rv64gc, riscv64-unknown-elf-gcc -march=rv64gc -mabi=lp64d",
    "rv32imc+rv_f, riscv64-unknown-elf-gcc -march=rv32imfc -mabi=ilp32f",
    "armv6m, arm-none-eabi-gcc -mcpu=cortex-m0plus -mthumb"
  })
  void passesWhatGccPasses(String isa, String gcc) throws IOException {
    for (int seed = 0; seed < SEEDS; seed++) {
      Path source = Files.writeString(folder.resolve("both.c"), program(seed));
      var command = new ArrayList<Object>(List.of(gcc.split(" ")));
      command.addAll(
          List.of("-O1", "-w", "-c", "-DOWN(n)=theirs##n", "-DOTHER(n)=ours##n", source));
      Tools.output(folder, command.toArray());
      var out = new ByteArrayOutputStream();
      int status =
          Main.run(
              List.of(
                  "run",
                  "--isa",
                  isa,
                  "-w",
                  "-DOWN(n)=ours##n",
                  "-DOTHER(n)=theirs##n",
                  source.toString(),
                  folder.resolve("both.o").toString()),
              InputStream.nullInputStream(),
              out,
              out);
      assertEquals(
          "exit 0", out.toString(StandardCharsets.UTF_8) + "exit " + status, "seed " + seed);
    }
  }

  /** Each compiler makes all functions, and calls the other's. Values are compared as bytes. */
  private String program(int seed) {
    random = new Random(seed);
    List.of(types, functions, calls).forEach(it -> it.setLength(0));
    IntStream.range(0, FUNCTIONS).forEach(this::function);
    return """
    int printf(const char *, ...);
    __attribute__((noinline)) static void check(const void *a, const void *b, int n, int line) {
      while (n--) if (((const char *)a)[n] != ((const char *)b)[n]) printf("line %%d\\n", line);
    }
    #define CHECK(T, x, v) { static const T b = v; T a = x; check(&a, &b, sizeof a, __LINE__); }
    %s%s
    void OWN(calls)(void) {
    %s}
    #ifdef __OPWRIGHT__
    void theirscalls(void);
    int main(void) { ourscalls(); theirscalls(); }
    #endif
    """
        .formatted(types, functions, calls);
  }

  private void function(int number) {
    int count = 1 + random.nextInt(13);
    int named = random.nextInt(5) == 0 ? 1 + random.nextInt(count) : count;
    List<Shape> shapes = IntStream.rangeClosed(0, count).mapToObj(it -> shape(it > named)).toList();
    String result = shapes.getFirst().name;
    String parameters =
        IntStream.rangeClosed(1, named)
            .mapToObj(it -> shapes.get(it).name + " v" + it)
            .collect(Collectors.joining(", ", "(", named < count ? ", ...)" : ")"));
    functions.append(
        "%s OTHER(%s)%s;\n%1$s OWN(%2$s)%3$s {\n%1$s v0;\n".formatted(result, number, parameters));
    calls.append("{\n");
    if (named < count) {
      functions.append("__builtin_va_list rest; __builtin_va_start(rest, v" + named + ");\n");
    }
    for (int index = 1; index <= count; index++) {
      String type = shapes.get(index).name;
      if (index > named) {
        functions.append("%s v%s = __builtin_va_arg(rest, %1$s);\n".formatted(type, index));
      }
      calls.append(type + " v" + index + ";\n");
      pass(shapes.get(index), "v" + index, calls, functions);
    }
    calls.append(
        "%s v0 = OTHER(%s)(%s);\n"
            .formatted(
                result,
                number,
                IntStream.rangeClosed(1, count)
                    .mapToObj(it -> "v" + it)
                    .collect(Collectors.joining(", "))));
    pass(shapes.getFirst(), "v0", functions, calls);
    functions.append("return v0;\n}\n");
    calls.append("}\n");
  }

  private void pass(Shape shape, String variable, StringBuilder giver, StringBuilder taker) {
    for (int index = 0; index < shape.paths.size(); index++) {
      String type = shape.scalars.get(index);
      String value =
          type.matches(".*(float|double)")
              ? Double.toHexString(random.nextGaussian())
              : random.nextLong() + "LL";
      giver.append("%s%s = %s;\n".formatted(variable, shape.paths.get(index), value));
      taker.append(
          "CHECK(%s, %s%s, %s)\n".formatted(type, variable, shape.paths.get(index), value));
    }
  }

  private Shape shape(boolean isPromoted) {
    return random.nextInt(5) < 3 ? scalar(isPromoted) : aggregate();
  }

  private Shape scalar(boolean isPromoted) {
    String type = SCALARS.get(random.nextInt(SCALARS.size()));
    type = isPromoted ? type.replace("float", "double").replaceAll(".*(char|short)", "int") : type;
    return new Shape(type, List.of(""), List.of(type));
  }

  private Shape aggregate() {
    boolean isUnion = random.nextInt(10) == 0;
    var paths = new ArrayList<String>();
    var scalars = new ArrayList<String>();
    var members = new StringBuilder();
    for (int index = random.nextInt(4) == 0 ? 3 : 1 + random.nextInt(2); index > 0; index--) {
      Shape member = random.nextInt(4) == 0 ? shape(false) : scalar(false);
      int length = random.nextInt(6) == 0 ? 1 + random.nextInt(2) : 0;
      members.append(member.name + " m" + index + (length > 0 ? "[" + length + "]; " : "; "));
      for (int at = 0; at < Math.max(1, length) && !(isUnion && index > 1); at++) {
        String start = ".m" + index + (length > 0 ? "[" + at + "]" : "");
        member.paths.forEach(it -> paths.add(start + it));
        scalars.addAll(member.scalars);
      }
    }
    String name = "T" + types.length();
    types.append(
        "typedef %s %s{ %s} %s;\n"
            .formatted(
                isUnion ? "union" : "struct",
                random.nextInt(8) == 0 ? "__attribute__((packed)) " : "",
                members,
                name));
    return new Shape(name, paths, scalars);
  }
}
