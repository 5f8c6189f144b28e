package dev.opwright.isa.model;

import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.state.Counter;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a description says about a processor.
 *
 * @param sources the files it was read from, the extending one last
 * @param definitions where each name is defined
 */
public record Description(
    String name,
    State state,
    Instructions instructions,
    Assembly assembly,
    Events events,
    Map<String, Section> sections,
    List<Source> sources,
    Map<String, Span> definitions) {

  /**
   * What a processor holds.
   *
   * @param views the named parts and combinations of registers, and registers that run code
   */
  public record State(
      List<Memory> memories, List<Register> registers, List<Place> views, Counter counter) {
    /** The length of an array that holds every register at its slot. */
    public int slots() {
      return registers.isEmpty()
          ? 0
          : registers.getLast().firstSlot() + registers.getLast().slots();
    }
  }

  /**
   * The instruction set.
   *
   * @param root the rule whose variants are the instructions
   * @param unitBits the bits of the shortest instruction word; a multiple of the code's cell
   * @param unknownLength the cells of an instruction that does not decode, from its first word
   */
  public record Instructions(
      Rule root, List<Operand> operands, int unitBits, @Nullable Expr unknownLength) {}

  /** What only the assembler needs. */
  public record Assembly(List<Alias> aliases, List<Modifier> modifiers, List<Option> options) {}

  /**
   * Code that is no instruction.
   *
   * @param hooks by event: {@code reset}; {@code step}, before each instruction's behaviour; {@code
   *     illegal}, for bytes that do not decode; and the names of traps
   * @param interrupts in order of priority
   */
  public record Events(Map<String, Behaviour> hooks, List<Interrupt> interrupts) {}

  /** Taken between instructions, when its condition holds; {@code pc} is where to come back to. */
  public record Interrupt(String name, Expr condition, Behaviour behaviour) {}

  /**
   * A function for operands in assembly, on 64-bit numbers.
   *
   * @param formula of field 0, the argument, and field 1, the argument that a modifier was given in
   *     the instruction at address field 0
   * @param condition whether it takes the argument; field 2 is 1 if that is an address
   */
  public record Modifier(String name, Expr formula, Expr condition, boolean looksAtLabel) {}

  /** A switch for spellings. It starts on; the two texts are the lines that set it. */
  public record Option(String name, String on, String off) {}

  /** A section such as {@code abi} or {@code host linux}; an empty one if there is none. */
  public Section section(String title) {
    return sections.getOrDefault(title, Section.EMPTY);
  }

  /** Whether it is the description of this name, in any letter case, or extends that. */
  public boolean includes(String other) {
    return name.equalsIgnoreCase(other)
        || sources.stream()
            .anyMatch(it -> it.name().matches("(?i)(.*[/:])?" + Pattern.quote(other + ".isa")));
  }

  public Memory code() {
    return state.counter.code();
  }
}
