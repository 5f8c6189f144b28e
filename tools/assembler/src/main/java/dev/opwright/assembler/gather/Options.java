package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.program.Program;
import dev.opwright.assembler.text.Text;
import dev.opwright.isa.model.Description;
import dev.opwright.readers.Locator;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/** The options that the source sets: the description's switches, and a few of the assembler's. */
final class Options {
  private final Gather gather;
  private final Program program;
  private final List<Description.Option> switches;
  private final Deque<Set<String>> pushed = new ArrayDeque<>();
  private final Set<String> firstWords = new HashSet<>();
  private Set<String> off;

  Options(Gather gather, Program program) {
    this.gather = gather;
    this.program = program;
    this.switches = program.description.assembly().options();
    for (Description.Option option : switches) {
      for (String line : List.of(option.on(), option.off())) {
        firstWords.add(line.split(" ", 2)[0].toLowerCase(Locale.ROOT));
      }
    }
    // A switch that is named after a dialect starts on only there.
    this.off =
        switches.stream()
            .map(Description.Option::name)
            .filter(name -> Dialect.named(name).filter(it -> it != program.dialect).isPresent())
            .collect(Collectors.toUnmodifiableSet());
  }

  Set<String> off() {
    return off;
  }

  boolean startsLine(String word) {
    return firstWords.contains(word.toLowerCase(Locale.ROOT));
  }

  /** Whether a statement is one of the lines that set a switch, which it then does. */
  boolean setByLine(Text statement) {
    String line = statement.toString().replaceAll("\\s+", " ");
    for (Description.Option option : switches) {
      if (line.equalsIgnoreCase(option.on()) || line.equalsIgnoreCase(option.off())) {
        set(option.name(), line.equalsIgnoreCase(option.on()));
        return true;
      }
    }
    // Assemblers for several processors are told which one is meant, as in `.z80`.
    return line.startsWith(".")
        && Gather.includes(program.description, line.substring(1).toLowerCase(Locale.ROOT));
  }

  private void set(String name, boolean on) {
    var changed = new HashSet<>(off);
    if (on) {
      changed.remove(name);
    } else {
      changed.add(name);
    }
    off = Set.copyOf(changed);
  }

  void read(Statement statement) {
    if (setByLine(statement.body())) {
      return;
    }
    Text operands = statement.operands();
    Text word = gather.syntax.firstWord(operands);
    Text value = operands.after(word.end());
    value = value.first() == ',' || value.first() == '=' ? value.after(value.start() + 1) : value;
    String name = word.toString().toLowerCase(Locale.ROOT);
    boolean on = !value.is("off") && !value.is("false") && !value.is("no") && !value.is("0");
    if (name.equals("push")) {
      pushed.push(off);
    } else if (name.equals("pop")) {
      off = Objects.requireNonNullElse(pushed.poll(), off);
    } else if (operands.toString().contains("--reversepop")) {
      throw operands.mistake(
          AsmCode.UNSUPPORTED,
          "`--reversepop` is not supported",
          "list the operands in the order in which they are taken");
    } else if (name.equals("maxcodesize")) {
      program.maxSize = OptionalLong.of(gather.decide(value, statement));
    } else if (switches.stream().anyMatch(it -> it.name().equals(name))) {
      set(name, on);
    } else if (Locator.BUNDLED.contains(name)) {
      if (on && !Gather.includes(program.description, name)) {
        throw new Gather.Extension(name, word);
      }
    } else if (!name.equals("verbose")
        && !gather.syntax.is(Dialect.GNU)
        && !gather.syntax.is(Dialect.SJASMPLUS)) {
      throw operands.mistake(
          AsmCode.BAD_SETTING,
          "there is no option " + word.quoted(),
          "there are `maxcodesize`, `verbose`, `push`, `pop`, the description's switches, and the"
              + " names of its bundled extensions");
    }
  }
}
