package dev.opwright.backend.platform;

import dev.opwright.backend.derive.Target;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.il.Data;
import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.Primitive;
import dev.opwright.il.Program;
import dev.opwright.il.opt.Optimizer;
import dev.opwright.il.text.Parser;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The routines that compiled code may call, written in IL with placeholders such as {@code <p>}. A
 * file is read only once a routine is looked for that the earlier ones lack.
 */
public final class RuntimeLibrary {
  private static final Pattern PLACEHOLDER = Pattern.compile("<(\\w+)>");

  private final Target target;
  private final Map<String, String> facts = new HashMap<>();
  private final Deque<Supplier<String>> unread = new ArrayDeque<>();
  private final Map<String, Supplier<Definition>> definitions = new HashMap<>();

  private final List<Function> primitives = new ArrayList<>();

  public RuntimeLibrary(Target target, Platform platform) {
    this.target = target;
    facts.putAll(platform.facts());
    facts.putAll(integerFacts(target.bits(), "p"));
    facts.put("word_bytes", Integer.toString(target.abi().bytes()));
    facts.put("big_endian", target.data().bigEndian() ? "1" : "0");
    facts.put("fills_data", platform.dataStart().isEmpty() ? "0" : "1");
    unread.add(() -> text(platform.library(), Map.of()) + text("memory", Map.of()));
    for (int bits = target.bits(); bits <= 64; bits *= 2) {
      Map<String, String> own = integerFacts(bits, "n");
      unread.add(() -> text("integers", own));
    }
    unread.add(() -> text("floats", Map.of()));
  }

  /** How IL spells an unsigned integer of some width: as a temporary, a parameter and in memory. */
  private static Map<String, String> integerFacts(int bits, String name) {
    String type = bits == 64 ? "l" : "w";
    return Map.of(
        name,
        type,
        name + "_bits",
        Integer.toString(bits),
        name + "_passed",
        bits == 16 ? "uh" : type,
        name + "_load",
        bits == 16 ? "loaduh" : "load" + type,
        name + "_store",
        bits == 16 ? "storeh" : "store" + type,
        name + "_unsigned",
        bits == 16 ? "extuh" : "copy",
        name + "_signed",
        bits == 16 ? "extsh" : "copy",
        name + "_from_word",
        bits == 64 ? "extsw" : "copy");
  }

  private String text(String file, Map<String, String> own) {
    try (InputStream in = RuntimeLibrary.class.getResourceAsStream(file + ".ssa")) {
      String text = new String(Objects.requireNonNull(in).readAllBytes(), StandardCharsets.UTF_8);
      return PLACEHOLDER
          .matcher(text)
          .replaceAll(
              found ->
                  Objects.requireNonNull(
                      own.getOrDefault(found.group(1), facts.get(found.group(1)))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A definition, optimised; null if the runtime has none of that name. */
  public @Nullable Definition find(String name) {
    while (!definitions.containsKey(name) && !unread.isEmpty()) {
      read(unread.poll().get());
    }
    return definitions.get(name) instanceof Supplier<Definition> definition
        ? definition.get()
        : null;
  }

  /** The host's primitives, as they are written. */
  public List<Function> primitives() {
    if (definitions.isEmpty()) {
      read(unread.remove().get());
    }
    return primitives;
  }

  private void read(String text) {
    var findings = new Diagnostics();
    Program file =
        Parser.parse(
            Source.of("runtime", "# pointer-bits: " + target.bits() + "\n" + text), findings);
    if (findings.hasErrors()) {
      throw new IllegalStateException(new Refusal(findings.sorted()).getMessage());
    }
    file.functions().stream()
        .filter(it -> Primitive.named(it.name()) != null)
        .forEach(primitives::add);
    for (Definition definition : file.definitions()) {
      var alone = file.with(List.of(definition));
      definitions.put(
          definition.name(),
          () ->
              definition instanceof Data
                  ? definition
                  : Optimizer.optimize(alone).definitions().getFirst());
    }
  }
}
