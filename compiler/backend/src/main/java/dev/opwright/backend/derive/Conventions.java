package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Section;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes the calling convention: what {@code abi} lists, and for the rest what the patterns allow.
 */
final class Conventions {
  /** With more registers than this, most hold values and few are scratch. */
  private static final int FEW = 14;

  /** With so many homes, no cells are needed. */
  private static final int AMPLE = 18;

  /** An operand that takes no more registers than this needs them kept free. */
  private static final int SMALL_CLASS = 2;

  private static final int SCRATCH_CELLS = 4;
  private static final int ARGUMENT_CELLS = 24;
  private static final int RESULT_BITS = 64;

  private final Description description;
  private final Section section;
  private final Survey survey;
  private final Roles roles;
  private final Control control;
  private final List<Pattern> computing;

  private final List<Pattern> copies;
  private final int bits;
  private final int pointerWords;

  /** The registers that have no fixed role yet. */
  private long free;

  Conventions(
      Description description,
      Survey survey,
      Roles roles,
      Control control,
      List<Pattern> computing,
      List<Pattern> links,
      List<Pattern> copies) {
    this.description = description;
    this.section = description.section("abi");
    this.survey = survey;
    this.roles = roles;
    this.control = control;
    this.computing = computing;

    this.copies = copies;
    this.bits = survey.bits;
    this.pointerWords = bits == 8 ? 2 : 1;
    // An element that no instruction writes stands for something else.
    for (Pattern pattern : Stream.of(computing, links, copies).flatMap(List::stream).toList()) {
      free |= pattern.results().stream().mapToLong(Port::registers).reduce(0, (a, b) -> a | b);
    }
    free &= ~Abi.maskOf(returnPointer());
    for (int unit = 0; unit < survey.words.size(); unit++) {
      free &= survey.wired(survey.words.get(unit)) == null ? -1 : ~(1L << unit);
    }
  }

  private List<Integer> listed(String key) {
    return AbiKeys.words(section, key, bits).stream().map(survey.words::indexOf).toList();
  }

  private List<Integer> listedOr(String key, List<Integer> otherwise) {
    return section.facts(key).isEmpty() ? otherwise : listed(key);
  }

  /** The units of the register that calls step; none if the compiler does not know it. */
  private List<Integer> returnPointer() {
    List<Integer> units =
        control.stack() instanceof ReturnStack stack
            ? stack.pointer().split(bits).stream().map(survey.words::indexOf).toList()
            : List.of();
    return units.contains(Abi.NONE) ? List.of() : units;
  }

  /** Whether data can lie on the stack that calls push on. */
  private boolean sharesStack() {
    return control.stack() instanceof ReturnStack stack
        && stack.depth() == ReturnStack.ANY
        && stack.step() < 0
        && returnPointer().size() == pointerWords;
  }

  Abi abi() {
    int pointerBits = pointerWords * bits;
    long intSize = section.number("int_size").orElse(Math.clamp(bits / 8, 2, 4));
    long alignment = section.number("alignment").orElse(1);
    if (section.number("pointer_size").orElse(pointerBits / 8) != pointerBits / 8) {
      throw AbiKeys.refusal(
          section,
          "pointer_size",
          "a pointer must fill "
              + (bits == 8 ? "two registers: " : "one register: ")
              + pointerBits / 8
              + " bytes");
    } else if (intSize != 2 && intSize != 4 && intSize != 8) {
      throw AbiKeys.refusal(section, "int_size", "`int_size` is 2, 4 or 8 bytes");
    } else if (Long.bitCount(alignment) != 1 || alignment < 0 || alignment > 256) {
      throw AbiKeys.refusal(
          section, "alignment", "`alignment` is a power of two, at most 256 bytes");
    }
    int stackAlignment = (int) Math.max(bits / 8, alignment);
    return survey.reloads
        ? reloading(8 * (int) intSize, stackAlignment)
        : general(8 * (int) intSize, stackAlignment);
  }

  /** The registers that some port takes, in the patterns with one of some roots. */
  private long taken(ToLongFunction<Pattern> port, Op... roots) {
    return computing.stream()
        .filter(it -> List.of(roots).contains(it.tree().op()))
        .mapToLong(port)
        .reduce(0, (a, b) -> a | b);
  }

  /** For a processor whose instructions take any of enough registers. */
  private Abi general(int intBits, int alignment) {
    long general = free;
    ToLongFunction<Pattern> result =
        it -> it.results().isEmpty() ? 0 : it.results().getFirst().registers();
    for (long some :
        new long[] {
          taken(result, Op.LOAD),
          taken(result, Op.ADD, Op.SUB),
          taken(result, Op.AND, Op.OR, Op.XOR)
        }) {
      general &= Long.bitCount(some & free) > 4 ? some : -1;
    }
    long addressed =
        taken(
            it ->
                it.inputs().stream()
                    .mapToLong(Port::registers)
                    .filter(set -> Long.bitCount(set) == 1)
                    .findFirst()
                    .orElse(0),
            Op.LOAD);
    long rest =
        general
            & ~Abi.maskOf(List.of(roles.link()))
            & ~Abi.maskOf(AbiKeys.ROLES.stream().flatMap(it -> listed(it).stream()).toList());
    List<Integer> stack =
        listedOr(
            "stack_pointer",
            sharesStack() && isCopied(returnPointer().getFirst())
                ? returnPointer()
                : Abi.members(
                    Long.highestOneBit((addressed & free) != 0 ? addressed & free : rest)));
    rest &= ~Abi.maskOf(stack);
    int count = Long.bitCount(rest);
    List<Integer> arguments =
        listedOr(
            "arguments", Abi.members(rest).stream().limit(Math.clamp(count / 2, 1, 8)).toList());
    List<Integer> results = listedOr("results", arguments.stream().limit(2).toList());
    rest &= ~Abi.maskOf(arguments);
    List<Integer> saved =
        listedOr(
            "saved",
            Abi.members(rest).reversed().stream()
                .limit(Math.max(1, Long.bitCount(rest) * 2 / 3))
                .sorted()
                .toList());
    List<Integer> others = listedOr("temporaries", Abi.members(rest & ~Abi.maskOf(saved)));
    long usable = general;
    // Those that cost nothing to use come first, and of those, the ones that short encodings take.
    long favoured = favoured(general);
    List<Integer> homes =
        Stream.of(
                Stream.of(arguments.reversed(), results, others)
                    .flatMap(List::stream)
                    .sorted(Comparator.comparing(it -> !Abi.holds(favoured, it)))
                    .toList(),
                List.of(roles.link()),
                saved)
            .flatMap(List::stream)
            .filter(it -> Abi.holds(usable, it))
            .distinct()
            .toList();
    List<Integer> kept = saved.stream().filter(homes::contains).toList();
    List<Integer> soft =
        Stream.concat(others.stream(), arguments.reversed().stream())
            .filter(it -> homes.contains(it) && !results.contains(it))
            .limit(1)
            .toList();
    return new Abi(
        survey.units(),
        bits,
        bits,
        intBits,
        alignment,
        stack,
        kept.isEmpty() ? List.of() : List.of(kept.getLast()),
        roles.link(),
        soft,
        roles.zero(),
        Abi.NONE,
        arguments,
        results,
        saved,
        homes,
        0,
        passing(
            1,
            roles.link() == Abi.NONE && returnPointer().equals(stack)
                ? Abi.Passing.Rest.STACK
                : Abi.Passing.Rest.REGISTERS),
        null,
        Abi.Floats.NONE);
  }

  private boolean isCopied(int unit) {
    return Abi.holds(
            taken(
                it -> it.results().isEmpty() ? 0 : it.results().getFirst().registers(),
                Op.COPY,
                Op.ADD),
            unit)
        && Abi.holds(
            taken(
                it -> it.inputs().isEmpty() ? 0 : it.inputs().getFirst().registers(),
                Op.COPY,
                Op.ADD),
            unit);
  }

  /** The part of some registers that operands most often take, if they do not take them all. */
  private long favoured(long general) {
    return computing.stream()
        .flatMap(it -> it.ports().stream())
        .map(it -> it.registers() & general)
        .filter(it -> Long.bitCount(it) > 3 && Long.bitCount(it) <= Long.bitCount(general) * 2 / 3)
        .collect(Collectors.groupingBy(it -> it, TreeMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(general);
  }

  private Abi.Passing passing(int step, Abi.Passing.Rest usual) {
    long pair = 2L * bits / 8;
    boolean inBlock = usual == Abi.Passing.Rest.BLOCK;
    return new Abi.Passing(
        Math.clamp(section.number("argument_step").orElse(step), 1, 8),
        section.number("from_last").orElse(0) != 0,
        section.number("split_arguments").orElse(inBlock ? 0 : 1) != 0,
        section.number("even_pairs").orElse(0) != 0,
        !inBlock && section.number("variadic_registers").orElse(1) == 0
            ? Abi.Passing.Rest.ALL_ON_STACK
            : usual,
        section.number("by_value").orElse(Math.max(4, pair)),
        section.number("returned").orElse(Math.max(4, pair)));
  }

  /** For a processor whose instructions want their operands in particular places. */
  private Abi reloading(int intBits, int alignment) {
    List<Integer> stack =
        listedOr(
            "stack_pointer",
            sharesStack() && isMovable(returnPointer()) ? returnPointer() : List.of());
    if (!stack.isEmpty() && stack.size() != pointerWords) {
      // It is the pointer of return addresses, and too narrow for data.
      free &= ~Abi.maskOf(stack);
      stack = List.of();
    }
    free &= ~Abi.maskOf(stack);
    int keptZero =
        survey.assumed.entrySet().stream()
            .filter(it -> it.getValue() == 0)
            .map(it -> survey.words.indexOf(it.getKey()))
            .filter(it -> it >= 0)
            .findFirst()
            .orElse(Abi.NONE);
    var saved = new ArrayList<>(listed("saved"));
    List<Integer> frame = stack.isEmpty() ? List.of() : frameRegisters(stack, Abi.maskOf(saved));
    free &= ~Abi.maskOf(frame);
    long scratch =
        Long.bitCount(free) <= FEW
            ? free & ~Abi.maskOf(saved)
            : scratchAmongMany() & ~Abi.maskOf(saved) | Abi.maskOf(List.of(keptZero));
    long others = Long.bitCount(free) <= FEW ? 0 : free & ~scratch;
    long favoured = favoured(others);
    List<Integer> homes =
        Abi.members(others).reversed().stream()
            .sorted(
                Comparator.<Integer, Boolean>comparing(saved::contains)
                    .thenComparing(it -> !Abi.holds(favoured, it)))
            .toList();
    int first = survey.units().size();
    int next = first + SCRATCH_CELLS;
    Abi.Cells cells = null;
    List<Integer> soft =
        homes.stream().filter(it -> !saved.contains(it)).limit(pointerWords).toList();
    List<Integer> arguments =
        listedOr(
            "arguments",
            Long.bitCount(free) <= FEW
                ? firstArguments(scratch)
                : homes.stream().limit(8).sorted().toList());
    List<Integer> results = listedOr("results", arguments);
    if (homes.size() < AMPLE
        || stack.isEmpty()
        || frame.isEmpty()
        || !returnPointer().equals(stack)) {
      scratch |= Bits.mask(SCRATCH_CELLS) << first;
      soft = cellsAt(next, pointerWords);
      stack = stack.isEmpty() ? cellsAt(next += 2, pointerWords) : stack;
      frame = frame.isEmpty() ? cellsAt(next += 2, pointerWords) : frame;
      next += 2;
      cells =
          new CheapMemory(description, survey, control.stack(), copies).cells(first, next - first);
      arguments =
          Stream.concat(padded(arguments).stream(), cellsAt(next, ARGUMENT_CELLS).stream())
              .toList();
      results =
          Stream.concat(padded(results).stream(), cellsAt(next, RESULT_BITS / bits).stream())
              .toList();
    }
    frame.stream().filter(it -> !saved.contains(it)).forEach(saved::add);
    return new Abi(
        survey.units(),
        bits,
        pointerWords * bits,
        intBits,
        alignment,
        stack,
        frame,
        Abi.NONE,
        soft,
        roles.zero(),
        keptZero,
        arguments,
        results,
        saved,
        homes,
        scratch,
        passing(pointerWords, cells == null ? Abi.Passing.Rest.STACK : Abi.Passing.Rest.BLOCK),
        cells,
        Abi.Floats.NONE);
  }

  /** An odd register at the end would part the pairs of the cells that follow. */
  private List<Integer> padded(List<Integer> registers) {
    return registers.size() % pointerWords == 0
        ? registers
        : Stream.concat(registers.stream(), Stream.of(Abi.NONE)).toList();
  }

  /** Cells from a location on, with each pair in the order that memory has. */
  private List<Integer> cellsAt(int first, int count) {
    int turn = survey.data.bigEndian() && pointerWords == 2 ? 1 : 0;
    return IntStream.range(0, count).mapToObj(it -> first + (it ^ turn)).toList();
  }

  private boolean isMovable(List<Integer> units) {
    long read = 0;
    long written = 0;
    for (Pattern copy : copies) {
      read |= copy.inputs().stream().mapToLong(Port::registers).reduce(0, (a, b) -> a | b);
      written |= copy.results().stream().mapToLong(Port::registers).reduce(0, (a, b) -> a | b);
    }
    return (Abi.maskOf(units) & ~(read & written)) == 0;
  }

  /** The registers of each way to address memory; with {@code offsets}, of those that add one. */
  private List<List<Integer>> pointers(boolean offsets) {
    var found = new LinkedHashSet<List<Integer>>();
    for (Pattern load : computing) {
      Node address =
          load.tree().op() == Op.LOAD && load.tree().number() == bits
              ? load.tree().left()
              : Node.constant(0);
      boolean adds =
          (address.op() == Op.ADD || address.op() == Op.ADD_WIDE)
              && address.right().op() == Op.IMMEDIATE;
      Node base = adds ? address.left() : address;
      List<Node> words = base.op() == Op.PAIR ? base.children() : List.of(base);
      if ((adds || !offsets)
          && words.size() == pointerWords
          && words.stream().allMatch(it -> it.op() == Op.INPUT)) {
        List<Port> ports = words.stream().map(it -> load.inputs().get(it.number())).toList();
        for (int at = 0; at < ports.getFirst().choices().length; at++) {
          int choice = at;
          // Where two operands choose the halves, neighbours are taken.
          int apart =
              ports.getFirst().group() == ports.getLast().group()
                      || ports.getLast().choices().length == 1
                  ? 0
                  : 1;
          if (ports.stream().noneMatch(Port::isMemory)
              && (apart == 0 || at % 2 == 0 && at + 1 < ports.getLast().choices().length)) {
            found.add(
                IntStream.range(0, ports.size())
                    .mapToObj(
                        it ->
                            ports.get(it)
                                .choices()[
                                Math.min(choice + apart * it, ports.get(it).choices().length - 1)])
                    .toList());
          }
        }
      }
    }
    return List.copyOf(found);
  }

  /** A pair to reach frames through, if the stack pointer will not do and another pair is left. */
  private List<Integer> frameRegisters(List<Integer> stack, long saved) {
    List<List<Integer>> bases = pointers(true);
    if (bases.contains(stack)
        || pointers(false).stream().filter(it -> (Abi.maskOf(it) & ~free) == 0).count() < 3) {
      return List.of();
    }
    return bases.stream()
        .filter(
            it ->
                (Abi.maskOf(it) & ~free) == 0
                    && isMovable(it)
                    && (saved == 0 || (Abi.maskOf(it) & ~saved) == 0))
        .findFirst()
        .orElse(List.of());
  }

  /** Those that instructions name themselves, and two pairs for pointers. */
  private long scratchAmongMany() {
    long scratch = 0;
    for (Pattern pattern : computing) {
      for (Port port : pattern.ports()) {
        scratch |= Long.bitCount(port.registers()) <= SMALL_CLASS ? port.registers() & free : 0;
      }
    }
    for (List<Integer> pointer :
        pointers(false).reversed().stream()
            .filter(it -> (Abi.maskOf(it) & ~free) == 0)
            .limit(2)
            .toList()) {
      scratch |= Abi.maskOf(pointer);
    }
    return scratch;
  }

  /** The registers that go straight to memory and back: two pairs, or else two words. */
  private List<Integer> firstArguments(long scratch) {
    List<Pattern> jumps = computing.stream().filter(it -> it.tree().op() == Op.JUMP).toList();
    for (int lanes = pointerWords; lanes > 0; lanes--) {
      var found = new ArrayList<Integer>();
      for (Pattern store :
          copies.stream().sorted(Comparator.comparingInt(it -> it.cost().rank())).toList()) {
        List<Port> inputs = store.inputs();
        if (inputs.size() != lanes
            || inputs.getFirst().isMemory()
            || !store.results().stream().allMatch(Port::isMemory)) {
          continue;
        }
        boolean turned =
            store.results().getFirst().part() > store.results().getLast().part()
                != survey.data.bigEndian();
        for (int at = inputs.getFirst().choices().length - 1;
            at >= 0 && found.size() < 2 * lanes;
            at--) {
          int choice = at;
          List<Integer> words =
              (turned ? inputs.reversed() : inputs)
                  .stream()
                      .map(it -> it.choices()[Math.min(choice, it.choices().length - 1)])
                      .toList();
          long all = Abi.maskOf(found) | Abi.maskOf(words);
          // A computed jump, and any other access to memory, must still be possible.
          if (Collections.disjoint(found, words)
              && (all & ~scratch) == 0
              && isLoaded(words.getFirst())
              && (jumps.isEmpty()
                  || jumps.stream()
                      .anyMatch(
                          it ->
                              it.inputs().stream()
                                  .allMatch(
                                      port ->
                                          port.isMemory()
                                              || (port.registers() & scratch & ~all) != 0)))) {
            found.addAll(words);
          }
        }
      }
      if (!found.isEmpty()) {
        return found;
      }
    }
    return List.of();
  }

  private boolean isLoaded(int unit) {
    return copies.stream()
        .anyMatch(
            it ->
                it.inputs().getFirst().isMemory()
                    && it.results().stream().anyMatch(port -> Abi.holds(port.registers(), unit)));
  }
}
