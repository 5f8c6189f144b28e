package dev.opwright.isa.model;

import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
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
 * @param definitions where each name is defined, and each event, as in {@code interrupt nmi}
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
   * @param mappings the registers that lie in memories
   */
  public record State(
      List<Memory> memories,
      List<Register> registers,
      List<Place> views,
      Counter counter,
      List<Mapping> mappings,
      Modes modes) {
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
   * @param skipCycles what a {@code skip} adds, from the cells that it passes over
   */
  public record Instructions(
      Rule root,
      List<Operand> operands,
      int unitBits,
      @Nullable Expr unknownLength,
      @Nullable Expr skipCycles) {}

  /** What only the assembler needs. */
  public record Assembly(
      List<Alias> aliases,
      List<Modifier> modifiers,
      List<Option> options,
      List<Directive> directives) {}

  /**
   * Code that is no instruction.
   *
   * @param hooks by event: {@code reset}; {@code step}, before each instruction's behaviour; {@code
   *     illegal}, for bytes that do not decode; and the names of traps
   * @param interrupts in order of priority
   */
  public record Events(
      Map<String, Behaviour> hooks, List<Interrupt> interrupts, List<Timer> timers) {}

  /**
   * Runs between instructions, once its condition holds and the count of cycles has reached {@code
   * due}.
   */
  public record Timer(String name, Expr condition, Expr due, Behaviour behaviour) {}

  /**
   * A statement that is no instruction.
   *
   * @param spelling its words; a final {@code *} takes any operands
   * @param text the statement that it stands for, or the error's help
   */
  public record Directive(String spelling, Effect effect, String text) {
    /** What it does. */
    public enum Effect {
      NONE,
      /** Makes the next label a function. */
      FUNCTION,
      /** Places the literal pool. */
      POOL,
      /** Follows a name, and makes that stand for a register. */
      NICKNAME,
      /** Ends what such a name stands for. */
      FORGET,
      /** Stands for another statement. */
      STATEMENT,
      ERROR
    }
  }

  /** Taken between instructions, when its condition holds; {@code pc} is where to come back to. */
  public record Interrupt(String name, Expr condition, Behaviour behaviour) {}

  /**
   * A function for operands in assembly, on 64-bit numbers.
   *
   * @param formula of field 0, the argument, and field 1, the argument that a modifier was given in
   *     the instruction at address field 0
   * @param condition whether it takes the argument; field 2 is 1 if that is an address
   * @param usesAddress whether either of them has the address of the instruction
   */
  public record Modifier(
      String name, Expr formula, Expr condition, boolean looksAtLabel, boolean usesAddress) {
    public Modifier(String name, Expr formula, Expr condition, boolean looksAtLabel) {
      this(
          name,
          formula,
          condition,
          looksAtLabel,
          Formulas.usesAddress(formula) || Formulas.usesAddress(condition));
    }
  }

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

  /** The memory of a name that is known to be one. */
  public Memory memory(String name) {
    return state.memories.stream().filter(it -> it.name().equals(name)).findFirst().orElseThrow();
  }

  public Modes modes() {
    return state.modes;
  }
}
