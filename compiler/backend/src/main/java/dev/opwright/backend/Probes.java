package dev.opwright.backend;

import dev.opwright.backend.derive.Target;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.il.Function;
import dev.opwright.il.Program;
import dev.opwright.il.text.Parser;
import java.util.ArrayList;
import java.util.List;

/**
 * Functions that each do one operation. Compiling them shows what it costs, or that it is lacking.
 */
final class Probes {
  /** {@code action} completes "no way to". */
  record Probe(String action, int bits, Function function) {
    String title() {
      return bits == 0 ? action : action + ", " + bits + " bits";
    }
  }

  /**
   * An action, then the function's body. {@code T} is the type of its temporaries, {@code M} their
   * suffix in memory, and {@code U} and {@code S} extend a parameter without and with its sign.
   */
  private static final String SIZED =
      """
      build a constant: %r =T copy 305419896
      add: %r =T add %a, %b
      add a constant: %r =T add %a, 5
      subtract: %r =T sub %a, %b
      negate: %r =T neg %a
      and: %r =T and %a, %b
      or: %r =T or %a, %b
      xor: %r =T xor %a, %b
      shift left by 1: %r =T shl %a, 1
      shift right by 1: %x =T U %a; %r =T shr %x, 1
      shift right by 1, signed: %x =T S %a; %r =T sar %x, 1
      shift left by a variable: %n =w and %b, COUNT; %r =T shl %a, %n
      shift right by a variable: %n =w and %b, COUNT; %x =T U %a; %r =T shr %x, %n
      multiply: %r =T mul %a, %b
      divide: %x =T U %a; %y =T U %b; %r =T udiv %x, %y
      load a variable: %r =T LOAD $variable
      store a variable: storeM %a, $variable; %r =T copy %a
      branch on equality: %x =T U %a; %y =T U %b; %c =w ceqT %x, %y; BRANCH
      branch on unsigned less-than: %x =T U %a; %y =T U %b; %c =w cultT %x, %y; BRANCH
      branch on signed less-than: %x =T S %a; %y =T S %b; %c =w csltT %x, %y; BRANCH
      """;

  private static final String BRANCH =
      "jnz %c, @yes, @no; @yes; storeb 1, $variable; @no; %r =T copy %a";

  /** The same for what works on pointers. */
  private static final String OF_POINTERS =
      """
      load a byte through a pointer: %r =T loadub %a
      store a byte through a pointer: storeb %b, %a; %r =T copy %a
      load a pointer through a pointer: %r =T LOAD %a
      keep a variable in a frame: %s =T alloc4 4; storeM %a, %s; storeM %s, $variable; %r =T LOAD %b
      call through a pointer: call %a(); %r =T copy %b
      """;

  private Probes() {}

  /** Those on a word, and on two. */
  static List<Probe> of(Target target) {
    var probes = new ArrayList<Probe>();
    for (int bits = target.bits(); bits <= Math.min(64, 2 * target.bits()); bits *= 2) {
      add(SIZED, bits, target, probes);
    }
    add(OF_POINTERS, 0, target, probes);
    return probes;
  }

  private static void add(String table, int size, Target target, List<Probe> probes) {
    int bits = size == 0 ? target.pointerBits() : size;
    String type = bits == 64 ? "l" : "w";
    char suffix = "bhwl".charAt(Integer.numberOfTrailingZeros(bits / 8));
    String passed = bits < 32 ? "u" + suffix : type;
    for (String line : table.lines().toList()) {
      String[] parts = line.split(": ", 2);
      String body =
          parts[1]
              .replace("BRANCH", BRANCH)
              .replace("COUNT", "" + (bits - 1))
              .replace("LOAD", "load" + passed)
              .replace("U", bits < 32 ? "extu" + suffix : "copy")
              .replace("S", bits < 32 ? "exts" + suffix : "copy")
              .replace("T", type)
              .replace('M', suffix)
              .replace("; ", "\n");
      String text =
          "export function %s $probe%s(%s %%a, %s %%b) {\n@start\n%s\nret %%r\n}\n"
              .formatted(passed, probes.size(), passed, passed, body);
      probes.add(new Probe(parts[0], size, parse(text, target).functions().getFirst()));
    }
  }

  /** A whole program with some of them, whose {@code main} does nothing. */
  static Program program(List<Probe> probes, Target target) {
    Program rest =
        parse(
            "export data $variable = align 8 { z 8 }\n"
                + "export function w $main() {\n"
                + "@start\n"
                + "ret 0\n"
                + "}\n",
            target);
    var all = new ArrayList<>(rest.definitions());
    probes.forEach(it -> all.add(it.function));
    return new Program(target.pointerBits(), target.data().order(), all);
  }

  private static Program parse(String text, Target target) {
    var findings = new Diagnostics();
    Program program =
        Parser.parse(
            Source.of("probe", "# pointer-bits: " + target.pointerBits() + "\n" + text), findings);
    if (findings.hasErrors()) {
      throw new IllegalStateException(new Refusal(findings.sorted()).getMessage());
    }
    return program;
  }
}
