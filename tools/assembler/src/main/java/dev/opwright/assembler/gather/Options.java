package dev.opwright.assembler.gather;

import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.isa.model.Description;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which of the description's switches are off. */
public final class Options {
  private static final String PROCESSOR = "cpu_";

  private final Description description;
  private final List<Description.Option> switches;
  private final Deque<Set<String>> pushed = new ArrayDeque<>();
  private final Set<String> firstWords = new HashSet<>();
  private Set<String> off;
  private String processor;

  Options(Description description, Set<String> off) {
    this.description = description;
    this.switches = description.assembly().options();
    this.off = off;
    this.processor = description.name();
    for (Description.Option option : switches) {
      for (String line : List.of(option.on(), option.off())) {
        firstWords.add(line.split(" ", 2)[0].toLowerCase(Locale.ROOT));
      }
    }
  }

  public Set<String> off() {
    return off;
  }

  /** The name by which the source has last selected its processor. */
  public String processor() {
    return processor;
  }

  /** The description that a name stands for, by {@code assembly { processors }}. */
  public String described(String name) {
    List<String> pairs = description.section("assembly").texts("processors");
    for (int at = 0; at + 1 < pairs.size(); at += 2) {
      if (pairs.get(at).equalsIgnoreCase(name)) {
        return pairs.get(at + 1);
      }
    }
    return name;
  }

  /**
   * Turns each switch {@code cpu_NAME} on if the processor has the description or the variant NAME,
   * and else off.
   */
  public void select(String name) {
    processor = name;
    switches.stream()
        .map(Description.Option::name)
        .filter(it -> it.startsWith(PROCESSOR))
        .forEach(it -> set(it, isSelected(it.substring(PROCESSOR.length()))));
  }

  public boolean isSelected(String other) {
    String described = described(other);
    return includes(described)
        && (described.equals(other)
            || !described.equalsIgnoreCase(described(processor))
            || variant(other) <= variant(processor));
  }

  /** A processor that is not selected, and whose instructions would make a test hold. */
  @Nullable String otherProcessor(BooleanSupplier test) {
    Set<String> before = off;
    try {
      for (Description.Option option : switches) {
        if (option.name().startsWith(PROCESSOR) && before.contains(option.name())) {
          set(option.name(), true);
          if (test.getAsBoolean()) {
            return option.name().substring(PROCESSOR.length());
          }
        }
      }
      return null;
    } finally {
      off = before;
    }
  }

  /** Where a name comes in {@code processors}. A description's own name has all its variants. */
  private int variant(String name) {
    List<String> pairs = description.section("assembly").texts("processors");
    for (int at = 0; at + 1 < pairs.size(); at += 2) {
      if (pairs.get(at).equalsIgnoreCase(name)) {
        return at;
      }
    }
    return pairs.size();
  }

  private boolean includes(String other) {
    return rank(other) >= 0
        && (rank(other) <= rank(described(processor)) || processor.equals(description.name()));
  }

  /** Where a description comes among those that this one is made of, parents first; or -1. */
  private int rank(String name) {
    String file = "(?i)(.*[/:])?" + Pattern.quote(name + ".isa");
    int found = name.equalsIgnoreCase(description.name()) ? description.sources().size() : -1;
    for (int at = 0; at < description.sources().size(); at++) {
      found = description.sources().get(at).name().matches(file) ? at : found;
    }
    return found;
  }

  boolean startsLine(String word) {
    return firstWords.contains(word.toLowerCase(Locale.ROOT));
  }

  /** Whether a statement is one of the lines that set a switch, which it then does. */
  public boolean setByLine(Text statement) {
    String line = statement.toString().replaceAll("\\s+", " ");
    boolean found = false;
    for (Description.Option option : switches) {
      if (line.equalsIgnoreCase(option.on()) || line.equalsIgnoreCase(option.off())) {
        set(option.name(), line.equalsIgnoreCase(option.on()));
        found = true;
      }
    }
    // Assemblers for several processors are told which one is meant, as in `.z80`.
    return found || line.startsWith(".") && description.includes(line.substring(1));
  }

  /** The lines that set a switch and start with a word. */
  Stream<String> linesOf(String word) {
    return switches.stream()
        .flatMap(it -> Stream.of(it.on(), it.off()))
        .filter(it -> it.split(" ", 2)[0].equalsIgnoreCase(word))
        .distinct();
  }

  public boolean has(String name) {
    return switches.stream().anyMatch(it -> it.name().equals(name));
  }

  public void set(String name, boolean on) {
    var changed = new HashSet<>(off);
    if (on) {
      changed.remove(name);
    } else {
      changed.add(name);
    }
    off = Set.copyOf(changed);
  }

  public void push() {
    pushed.push(off);
  }

  public void pop(Statement statement) {
    if (pushed.isEmpty()) {
      throw statement.body().mistake(AsmCode.UNBALANCED, "no options have been pushed");
    }
    off = pushed.pop();
  }
}
