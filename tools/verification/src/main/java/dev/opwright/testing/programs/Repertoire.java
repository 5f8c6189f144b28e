package dev.opwright.testing.programs;

import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The instructions that a program may use, sorted by what their behaviours can do. */
final class Repertoire {
  /** What a form's code holds, on any of its paths. Registers are given by their first slots. */
  private record Summary(BitSet reads, BitSet writes, List<Stmt> code, List<Long> constants) {
    boolean has(Predicate<Stmt> test) {
      return code.stream().anyMatch(test);
    }
  }

  final List<List<Form>> mnemonics;

  /** The cells of the longest instruction. */
  final int longest;

  /** Those that may jump or skip. */
  final List<Form> jumps;

  /** All others. */
  final List<Form> plain;

  /** Those that may set a register to a chosen value, from a field or from the image. */
  final List<Form> setters;

  private final Set<Form> delaying;
  private final Map<Form, Summary> summaries = new LinkedHashMap<>();

  Repertoire(Processor processor, Set<String> without) {
    Map<String, List<Form>> all = ProgramMaker.byMnemonic(processor);
    all.keySet().removeAll(without);
    all.values().forEach(forms -> forms.removeIf(form -> form.lookahead() > form.length()));
    mnemonics = all.values().stream().filter(forms -> !forms.isEmpty()).toList();
    mnemonics.forEach(forms -> forms.forEach(form -> summaries.put(form, summary(form))));
    longest = summaries.keySet().stream().mapToInt(Form::cells).max().orElse(1);
    jumps = where(it -> it.has(Repertoire::leaves));
    plain = where(it -> !it.has(Repertoire::leaves));
    delaying =
        Set.copyOf(where(it -> it.has(stmt -> stmt instanceof Stmt.Jump jump && jump.delayed())));
    var wired = new BitSet();
    for (Register register : processor.description().state().registers()) {
      wired.set(register.firstSlot(), !register.hardwired().isEmpty());
    }
    setters = plain.stream().filter(form -> isSetter(form, wired)).toList();
  }

  private static boolean leaves(Stmt stmt) {
    return stmt instanceof Stmt.Jump || stmt == Stmt.Control.SKIP;
  }

  private boolean isSetter(Form form, BitSet wired) {
    Summary summary = summary(form);
    return !summary.writes.isEmpty()
        && !summary.has(Stmt.Store.class::isInstance)
        && summary.reads.stream().allMatch(wired::get)
        && IntStream.range(0, form.operandCount()).anyMatch(it -> form.operand(it).value() != null);
  }

  private Summary summary(Form form) {
    Summary summary = summaries.get(form);
    if (summary == null) {
      List<Stmt> code = Stmt.all(Objects.requireNonNull(form.behaviour()).body());
      summary = new Summary(new BitSet(), new BitSet(), code, new ArrayList<>());
      for (Stmt stmt : code) {
        if (stmt instanceof Stmt.Write write) {
          summary.writes.set(write.register().firstSlot());
        }
        for (Expr input : stmt.inputs()) {
          note(input, summary);
        }
      }
    }
    return summary;
  }

  private static void note(Expr expr, Summary summary) {
    if (expr instanceof Expr.Read read) {
      summary.reads.set(read.register().firstSlot());
    } else if (expr instanceof Expr.Binary(var op, Expr.Field _, Expr.Const known, _)
        && op.compares()) {
      summary.constants.add(known.value());
    }
    expr.children().forEach(child -> note(child, summary));
  }

  private List<Form> where(Predicate<Summary> test) {
    return summaries.keySet().stream().filter(form -> test.test(summary(form))).toList();
  }

  /** The plain forms that may read a location. */
  List<Form> readers(Location location) {
    return where(
        it ->
            !it.has(Repertoire::leaves)
                && (location instanceof Location.Slot element
                    ? it.reads.get(element.register().firstSlot())
                    : it.has(Stmt.Load.class::isInstance)));
  }

  /** The plain forms that may write any of some registers. */
  List<Form> writers(List<Register> registers) {
    return where(
        it ->
            !it.has(Repertoire::leaves)
                && registers.stream().anyMatch(one -> it.writes.get(one.firstSlot())));
  }

  List<Form> stores() {
    return where(it -> !it.has(Repertoire::leaves) && it.has(Stmt.Store.class::isInstance));
  }

  /** The numbers that a form compares its fields with, such as those of control registers. */
  List<Long> constants(Form form) {
    return summary(form).constants;
  }

  boolean mayLeave(Form form) {
    return summary(form).has(Repertoire::leaves);
  }

  boolean mayDelay(Form form) {
    return delaying.contains(form);
  }
}
