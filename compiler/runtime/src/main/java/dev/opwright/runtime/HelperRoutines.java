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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The routines that compiled code may call, written in IL with placeholders such as {@code <p>}. A
 * file is read only once a routine is looked for that the earlier ones lack.
 */
public final class HelperRoutines {
  private static final Pattern PLACEHOLDER = Pattern.compile("<(\\w+)>");

  private final int pointerBits;
  private final Map<String, String> facts = new TreeMap<>();
  private final List<Group> groups = new ArrayList<>();

  /** Files that are read together, with the values of their own placeholders. */
  private final class Group {
    private final List<String> files;
    private final Map<String, String> own;
    private final String key;
    private @Nullable StoredIl written;

    Group(List<String> files, Map<String, String> own) {
      this.files = files;
      this.own = own;
      this.key = files + " " + new TreeMap<>(own) + " " + facts;
    }

    Map<String, List<Definition>> written() {
      if (written == null) {
        written =
            StoredIl.of(
                key,
                () -> parse(files.stream().map(it -> text(it, own)).collect(Collectors.joining())));
      }
      return written.byName();
    }
  }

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

    groups.add(new Group(Stream.concat(host.stream(), Stream.of("memory")).toList(), Map.of()));
    for (int bits = pointerBits; bits <= 64; bits *= 2) {
      groups.add(new Group(List.of("integers"), integerFacts(bits, "n")));
    }
    groups.add(new Group(List.of("floats"), Map.of()));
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
    for (Group group : groups) {
      if (group.written().get(name) instanceof List<Definition> found) {
        return StoredIl.of(group.key + " " + name, () -> optimized(found.getFirst()))
            .all()
            .getFirst();
      }
    }
    return null;
  }

  private List<Definition> optimized(Definition definition) {
    var alone = new Program(pointerBits, ByteOrder.LITTLE_ENDIAN, List.of(definition));
    return List.of(
        definition instanceof Data
            ? definition
            : Optimizer.optimize(alone).definitions().getFirst());
  }

  /** The host's primitives, as they are written. */
  public List<Function> primitives() {
    var primitives = new ArrayList<Function>();
    groups
        .getFirst()
        .written()
        .forEach(
            (name, found) -> {
              if (Primitive.named(name) != null && found.getFirst() instanceof Function function) {
                primitives.add(function);
              }
            });
    return primitives;
  }

  private List<Definition> parse(String text) {
    var findings = new Diagnostics();
    Program file =
        Parser.parse(
            Source.of("runtime", "# pointer-bits: " + pointerBits + "\n" + text), findings);
    if (findings.hasErrors()) {
      throw new IllegalStateException(new Refusal(findings.sorted()).getMessage());
    }
    return file.definitions();
  }
}
