package dev.opwright.runtime;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.il.Data;
import dev.opwright.il.DataModel;
import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.Primitive;
import dev.opwright.il.Program;
import dev.opwright.il.opt.Optimizer;
import dev.opwright.il.text.Parser;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The routines that compiled code may call, written in IL with placeholders such as {@code <p>}. A
 * file is read only once a routine is looked for that the earlier ones lack.
 */
public final class HelperRoutines {
  private static final Pattern PLACEHOLDER = Pattern.compile("<(\\w+)>");

  private final int pointerBits;
  private final Map<String, String> facts = new HashMap<>();
  private final Deque<Supplier<String>> unread = new ArrayDeque<>();
  private final Map<String, Supplier<Definition>> definitions = new HashMap<>();

  private final List<Function> primitives = new ArrayList<>();

  /**
   * @param host the files of the start-up code and the primitives, such as {@code linux}
   * @param hostFacts the values of their placeholders
   */
  public HelperRoutines(DataModel model, List<String> host, Map<String, String> hostFacts) {
    this.pointerBits = model.pointerBits();
    facts.put("int", model.intBits() == 16 ? "sh" : "w");
    facts.put("count", pointerBits == 16 ? "sh" : pointerBits == 32 ? "w" : "l");
    facts.putAll(hostFacts);
    facts.putAll(integerFacts(pointerBits, "p"));
    facts.put("word_bytes", Integer.toString(pointerBits / 8));
    facts.put("big_endian", model.order() == ByteOrder.BIG_ENDIAN ? "1" : "0");

    unread.add(
        () ->
            host.stream().map(it -> text(it, Map.of())).collect(Collectors.joining())
                + text("memory", Map.of()));
    for (int bits = pointerBits; bits <= 64; bits *= 2) {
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
    return PLACEHOLDER
        .matcher(
            Objects.requireNonNull(
                Resources.text(HelperRoutines.class, "helpers/" + file + ".ssa")))
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    Objects.requireNonNull(
                        own.getOrDefault(found.group(1), facts.get(found.group(1))))));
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
            Source.of("runtime", "# pointer-bits: " + pointerBits + "\n" + text), findings);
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
