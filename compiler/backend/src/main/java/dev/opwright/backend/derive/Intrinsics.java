package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Node;
import dev.opwright.il.Intrinsic;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Meaning;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.model.Inliner;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.model.Rule;
import dev.opwright.isa.model.SlotType;
import dev.opwright.isa.model.Spelling;
import dev.opwright.isa.model.Variant;
import dev.opwright.isa.model.Written;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a function of each instruction. Its parameters are the operands that the instruction reads,
 * as they are written, after any register that it reads without naming it. Its result is the first
 * operand that it writes, or else the register that it writes without naming it.
 */
public final class Intrinsics implements Intrinsic.Table {
  private static final int MAX_OVERLOADS = 64;

  /** {@code parameters} gives the words of each; 0 for one that is part of the instruction. */
  public record Overload(Pattern pattern, List<Integer> parameters) {}

  private final Processor processor;
  private final Abi abi;
  private final Proofs proofs;
  private final Map<String, List<Overload>> known = new HashMap<>();

  public Intrinsics(Processor processor, Target target) {
    this.processor = processor;
    this.abi = target.abi();
    this.proofs = target.proofs();
  }

  @Override
  public List<Intrinsic> named(String name) {
    var byCount = new TreeMap<Integer, List<Overload>>();
    overloads(name)
        .forEach(
            it -> byCount.computeIfAbsent(it.parameters.size(), _ -> new ArrayList<>()).add(it));
    var found = new ArrayList<Intrinsic>();
    byCount.forEach(
        (count, overloads) -> {
          var parameters = new ArrayList<Intrinsic.Parameter>();
          for (int index = 0; index < count; index++) {
            int at = index;
            int words =
                overloads.stream().mapToInt(it -> it.parameters.get(at)).max().orElseThrow();
            parameters.add(
                new Intrinsic.Parameter(
                    words == 0 ? Math.max(abi.pointerBits(), 16) : words * abi.bits(),
                    false,
                    words == 0));
          }
          int words = overloads.stream().mapToInt(it -> it.pattern.words()).max().orElseThrow();
          found.add(
              new Intrinsic(
                  name,
                  words == 0 ? null : new Intrinsic.Parameter(words * abi.bits(), false, false),
                  parameters));
        });
    return found;
  }

  /** Those with constants come first. */
  public List<Overload> overloads(String name) {
    return known.computeIfAbsent(
        name,
        _ -> {
          var found = new ArrayList<Overload>();
          List<Variant> variants = processor.description().instructions().root().variants();
          for (int index = 0; index < variants.size(); index++) {
            String start =
                variants.get(index).spellings().getFirst().pieces().getFirst()
                        instanceof Spelling.Text(String text)
                    ? text
                    : "";
            if (name.startsWith(nameOf(start))) {
              expand(index, variants.get(index), 0, name, found);
            }
          }
          found.sort(Comparator.comparingInt(it -> -it.pattern.immediates().size()));
          return found;
        });
  }

  private static String nameOf(String template) {
    return Intrinsic.PREFIX
        + template.strip().split("[\\s{]", -1)[0].replaceAll("\\W", "_").toLowerCase(Locale.ROOT);
  }

  private void expand(
      int instruction, Variant variant, int slot, String name, List<Overload> found) {
    if (found.size() >= MAX_OVERLOADS) {
      return;
    } else if (slot == variant.slots().size()) {
      if (nameOf(variant.template()).equals(name)
          && overload(instruction, variant) instanceof Overload overload) {
        found.add(overload);
      }
    } else if (variant.slots().get(slot).type() instanceof Rule rule && choices(rule).size() < 2) {
      rule.variants()
          .forEach(it -> expand(instruction, Inliner.inline(variant, slot, it), slot, name, found));
    } else {
      expand(instruction, variant, slot + 1, name, found);
    }
  }

  /** By how it is written, the words of each register that an operand can be. */
  private Map<String, List<Integer>> choices(SlotType type) {
    var choices = new LinkedHashMap<String, List<Integer>>();
    if (type instanceof Rule rule
        && rule.valueType() instanceof dev.opwright.isa.behaviour.Type value) {
      for (Variant choice : rule.variants()) {
        if (choice.slots().isEmpty() && choice.meaning() instanceof Meaning meaning) {
          choices.put(choice.template(), abi.wordsOf(new Place("", value.width(), meaning)));
        }
      }
    } else if (type instanceof Operand operand && operand.value() == null && operand.width() <= 6) {
      for (long bits = 0; bits < 1 << operand.width(); bits++) {
        Expr field = Exprs.constant(operand.width(), bits);
        if (Formulas.evaluate(operand.condition(), bits, 0, 0) != 0
            && Immediate.text(operand, bits) instanceof String text) {
          choices.put(
              text,
              abi.wordsOf(
                  new Place(
                      "",
                      operand.valueType().width(),
                      operand.meaning().withSlots(it -> it, _ -> field))));
        }
      }
    }
    choices.values().removeIf(it -> it.isEmpty() || abi.floats().homes().containsAll(it));
    return choices;
  }

  private @Nullable Overload overload(int instruction, Variant variant) {
    if (variant.meaning() == null) {
      return null;
    }
    List<Stmt> body = Stmt.all(variant.meaning().prepare());
    var inputs = new ArrayList<>(implicit(body, false));
    var parameters =
        new ArrayList<>(
            inputs.isEmpty() ? List.<Integer>of() : Collections.nCopies(inputs.size(), 1));
    var results = new ArrayList<Port>();
    var immediates = new ArrayList<Immediate>();
    var fillers = new Step.Filler[variant.slots().size()];
    int words = 0;
    long touched = 0;
    Spelling spelling = variant.spellings().getFirst();
    for (int slot :
        spelling.pieces().stream()
            .filter(Spelling.Hole.class::isInstance)
            .map(it -> ((Spelling.Hole) it).slot())
            .distinct()
            .toList()) {
      SlotType type = variant.slots().get(slot).type();
      Map<String, List<Integer>> choices = choices(type);
      if (choices.isEmpty()) {
        if (!(type instanceof Operand operand)
            || operand.number() instanceof Written.Number number
                && Formulas.usesAddress(number.shown())) {
          return null;
        }
        // The program may name a float register by its number.
        touched |= operand.value() == null ? abi.floats().mask() : 0;
        // Its parameter is the number as it is written, or the bits of one that has only names.
        Expr shown =
            operand.number() instanceof Written.Number number
                ? Exprs.resize(
                    number.shown(), Math.max(abi.pointerBits(), 16), number.type().isSigned())
                : Exprs.resize(
                    new Expr.Field(0, operand.width()), Math.max(abi.pointerBits(), 16), false);
        fillers[slot] = new Step.Constant(immediates.size());
        immediates.add(proofs.immediate(operand, shown, operand.condition()));
        parameters.add(0);
        continue;
      }
      int count = choices.values().iterator().next().size();
      List<Port> ports =
          IntStream.range(0, count)
              .mapToObj(
                  part ->
                      Port.of(
                          slot,
                          part,
                          choices.values().stream().mapToInt(it -> it.get(part)).toArray()))
              .toList();
      var names = new TreeMap<Integer, String>();
      choices.forEach((text, units) -> names.putIfAbsent(units.getFirst(), text));
      boolean writes = uses(body, slot, Stmt.Use.Phase.WRITE);
      fillers[slot] = new Step.Register(writes, writes ? results.size() : inputs.size(), names);
      if (!writes || uses(body, slot, Stmt.Use.Phase.READ)) {
        inputs.addAll(ports);
        parameters.add(count);
      }
      words = writes && words == 0 ? count : words;
      results.addAll(writes ? ports : List.of());
    }
    if (Arrays.asList(fillers).contains(null)) {
      return null;
    }
    results.addAll(implicit(body, true));
    long flags =
        IntStream.range(0, abi.units().size())
            .filter(it -> abi.units().get(it).width() == 1)
            .mapToLong(it -> 1L << it)
            .sum();
    int bytes = processor.layout().stored(variant).width() / 8;
    var step =
        new Step(
            instruction,
            spelling,
            bytes / processor.description().code().cellBytes(),
            List.of(fillers),
            null);
    return new Overload(
        new Pattern(
            Node.constant(0),
            List.of(step),
            inputs,
            results,
            words > 0 ? words : Math.min(results.size(), abi.pointerWords()),
            immediates,
            flags | touched,
            results.size() > 1 || readsAfterWriting(body),
            Flags.UNKNOWN,
            null,
            -1,
            new Cost(1, bytes)),
        parameters);
  }

  private static boolean uses(List<Stmt> body, int slot, Stmt.Use.Phase phase) {
    return body.stream()
        .anyMatch(it -> it instanceof Stmt.Use use && use.slot() == slot && use.phase() == phase);
  }

  private static boolean readsAfterWriting(List<Stmt> body) {
    return body.stream()
        .dropWhile(it -> !(it instanceof Stmt.Use use && use.phase() == Stmt.Use.Phase.WRITE))
        .anyMatch(it -> it instanceof Stmt.Use use && use.phase() == Stmt.Use.Phase.READ);
  }

  private static void noteReads(Expr formula, Set<Expr> assigned, Set<Expr> found) {
    if (formula instanceof Expr.Read(var register, Expr.Const index)
        && !assigned.contains(Unit.whole(register, (int) index.value()).element())) {
      found.add(Unit.whole(register, (int) index.value()).element());
    }
    formula.children().forEach(it -> noteReads(it, assigned, found));
  }

  /** The registers of compiled code that a behaviour names itself, as it writes or reads them. */
  private List<Port> implicit(List<Stmt> body, boolean written) {
    var elements = new HashSet<Expr>();
    var assigned = new HashSet<Expr>();
    for (Stmt stmt : body) {
      stmt.inputs().forEach(input -> noteReads(input, assigned, elements));
      if (stmt instanceof Stmt.Write(var register, Expr.Const index, _)) {
        assigned.add(Unit.whole(register, (int) index.value()).element());
      }
    }
    long free = Abi.maskOf(abi.homes()) | abi.scratch();
    return IntStream.range(0, abi.units().size())
        .filter(
            it ->
                Abi.holds(free, it)
                    && (written ? assigned : elements).contains(abi.units().get(it).element()))
        .mapToObj(Port::fixed)
        .toList();
  }
}
