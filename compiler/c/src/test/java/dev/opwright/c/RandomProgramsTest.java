package dev.opwright.c;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.c.tree.Real;
import dev.opwright.diagnostics.Source;
import dev.opwright.il.DataModel;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RandomProgramsTest {
  private static final int SEEDS = Integer.getInteger("seeds", 1);
  private static final List<String> TYPES = List.of("char", "short", "int", "long long");

  /**
   * Random structures, each with a static value and one built by assignments, which must have the
   * same bytes. The program gives a hash of all of them, their sizes and their alignments.
   */
  private static String structures(Random random) {
    var types =
        new StringBuilder(
            """
            unsigned hash;
            int differ;
            void add(void *one, void *other, unsigned size, unsigned alignment) {
              hash = hash * 31 + size * 64 + alignment;
              for (unsigned char *a = one, *b = other; size--; hash = hash * 31 + *a++) differ |= *a != *b++;
            }
            """);
    var code = new StringBuilder("int main(void) {\n");
    for (int i = 0; i < 60; i++) {
      var values = new ArrayList<String>();
      types.append(
          "#pragma pack(%s)\n".formatted(random.nextInt(4) == 0 ? 1 << random.nextInt(3) : ""));
      types.append(
          "struct %s s%d {".formatted(random.nextInt(4) == 0 ? "__attribute__((packed))" : "", i));
      for (int member = 0; member < 6; member++) {
        int rank = random.nextInt(TYPES.size());
        int width = random.nextInt(4) == 0 ? -1 : random.nextInt((8 << rank) + 1);
        boolean named = width != 0 && (width < 0 || random.nextInt(6) > 0);
        String attribute =
            switch (random.nextInt(12)) {
              case 0 -> "__attribute__((packed))";
              case 1 -> "__attribute__((aligned(%d)))".formatted(1 << random.nextInt(5));
              default -> "";
            };
        types.append(
            " %s %s %s %s %s;"
                .formatted(
                    random.nextBoolean() ? "signed" : "unsigned",
                    TYPES.get(rank),
                    named ? "m" + member : "",
                    width < 0 ? "" : ": " + width,
                    named ? attribute : ""));
        if (named) {
          values.add(".m%d = %#xull".formatted(member, random.nextLong()));
          code.append("b%d%s; hash += a%d.m%d %% 251;\n".formatted(i, values.getLast(), i, member));
        }
      }
      types.append(" } a%d = {%s}, b%d;\n".formatted(i, String.join(", ", values), i));
      code.append("add(&a%d, &b%d, sizeof a%d, _Alignof(struct s%d));\n".formatted(i, i, i, i));
    }
    return types + code.toString() + "return differ ? 255 : hash % 251;\n}\n";
  }

  @Test
  void structuresAreLaidOutAsByGcc(@TempDir Path folder) throws IOException {
    for (int seed = 0; seed < SEEDS; seed++) {
      String text = structures(new Random(seed));
      Files.writeString(folder.resolve("a.c"), text);
      Tools.output(folder, "gcc", "-w", "a.c");
      Source source = Source.of("a.c", text);
      assertEquals(
          Tools.run(folder, folder.resolve("a.out")).status(),
          Compiles.status(Compiles.program(source, Compiles.LP64), false),
          "seed " + seed);
      int bigEndian =
          Compiles.status(
              Compiles.program(source, DataModel.of(32, 32, ByteOrder.BIG_ENDIAN)), false);
      assertEquals(bigEndian % 251, bigEndian, "seed " + seed);
    }
  }

  private static Real real(String digits, int power, int bits) {
    return Real.parse(digits, false, power, bits);
  }

  @Test
  void constantsAreRoundedAsByJava() {
    var random = new Random(1);
    for (int i = 0; i < 2000 * SEEDS; i++) {
      String digits = new BigInteger(1 + random.nextInt(90), random).toString();
      int power = random.nextInt(-350, 310);
      int other = random.nextBoolean() ? power + random.nextInt(20) : random.nextInt(-350, 310);
      assertEquals(
          Float.floatToIntBits(Float.parseFloat(digits + "e" + power / 7)),
          real(digits, power / 7, 32).encode(32).intValue());
      double a = Double.parseDouble(digits + "e" + power);
      double b = -Double.parseDouble("7e" + other);
      Real x = real(digits, power, 64);
      Real y = real("7", other, 64).withSign(true);
      assertEquals(
          List.of(a, a + b, a * b, a / b),
          List.of(x, x.add(y, 64), x.multiply(y, 64), x.divide(y, 64)).stream()
              .map(it -> Double.longBitsToDouble(it.encode(64).longValue()))
              .toList());
    }
  }

  @Test
  void aThirdIsExactIn128Bits() {
    assertEquals(
        "3ffd" + "5".repeat(28),
        real("1", 0, 128).divide(real("3", 0, 128), 128).encode(128).toString(16));
  }
}
