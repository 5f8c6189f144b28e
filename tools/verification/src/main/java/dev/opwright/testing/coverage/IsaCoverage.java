package dev.opwright.testing.coverage;

import dev.opwright.diagnostics.Span;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.engine.Core;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Description;
import dev.opwright.testing.coverage.CoverageReport.Kind;
import dev.opwright.testing.coverage.CoverageReport.Row;
import dev.opwright.testing.vectors.CodePath;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Counts the runs of each instruction, event and path of a description, over any machines. */
public final class IsaCoverage {
  /** Code with many branches has too many ways through it to keep them all until the end. */
  private static final int MAX_PENDING = 1024;

  private final Processor processor;
  private final List<Counted> all = new ArrayList<>();
  private final Map<Behaviour, Counted> byCode = new IdentityHashMap<>();

  /** Throws a refusal if the description has too many forms to list. */
  public IsaCoverage(Processor processor) {
    this.processor = processor;
    Core core = Internals.of(new Machine(processor)).core();
    for (Form form : processor.forms()) {
      if (form.behaviour() instanceof Behaviour code) {
        String title = place(form.variant().origin().span()) + " " + form;
        add(
            code,
            new Counted(Kind.INSTRUCTION, title, () -> CodePath.of(processor, form, code, core)));
      }
    }
    Description.Events events = processor.description().events();
    var hooks = new TreeMap<>(events.hooks());
    // One is part of every instruction, and the other runs before any program.
    hooks.remove("step");
    hooks.remove("reset");
    hooks.forEach((name, code) -> addEvent("on " + name, code));
    events.interrupts().forEach(it -> addEvent("interrupt " + it.name(), it.behaviour()));
    events.timers().forEach(it -> addEvent("timer " + it.name(), it.behaviour()));
  }

  /** Without the folder, so that runs from anywhere add up. */
  private static String place(Span span) {
    return span.source().name().replaceFirst(".*[/\\\\:]", "") + ":" + span.line();
  }

  private void addEvent(String name, Behaviour code) {
    Span span = processor.description().definitions().get(name);
    String title = span == null ? name : place(span) + " " + name;
    add(code, new Counted(Kind.EVENT, title, () -> CodePath.of(code)));
  }

  private void add(Behaviour code, Counted counted) {
    all.add(counted);
    byCode.put(code, counted);
  }

  /** Counts what a machine does from now on. */
  public void watch(Machine machine) {
    Internals.of(machine).core().paths =
        (code, turns) -> {
          if (byCode.get(code) instanceof Counted counted) {
            counted.note(turns);
          }
        };
  }

  public CoverageReport report() {
    var rows = new ArrayList<Row>();
    all.forEach(counted -> counted.addRows(rows));
    return new CoverageReport(processor.description().name(), rows);
  }

  /** The runs of one form or event. */
  private static final class Counted {
    private final Kind kind;
    private final String title;
    private final Supplier<List<CodePath>> lister;
    private final Map<BitSet, long[]> pending = new HashMap<>();
    private @Nullable List<CodePath> paths;
    private long[] pathRuns = {};
    private long runs;

    Counted(Kind kind, String title, Supplier<List<CodePath>> lister) {
      this.kind = kind;
      this.title = title;
      this.lister = lister;
    }

    void note(BitSet turns) {
      runs++;
      pending.computeIfAbsent(turns, _ -> new long[1])[0]++;
      if (pending.size() == MAX_PENDING) {
        settle();
      }
    }

    /** Moves the pending runs to the paths that they have taken. */
    private List<CodePath> settle() {
      if (paths == null) {
        paths = lister.get();
        pathRuns = new long[paths.size()];
      }
      for (int at = 0; at < paths.size(); at++) {
        for (Map.Entry<BitSet, long[]> way : pending.entrySet()) {
          pathRuns[at] += paths.get(at).isTakenBy(way.getKey()) ? way.getValue()[0] : 0;
        }
      }
      pending.clear();
      return paths;
    }

    void addRows(List<Row> rows) {
      rows.add(new Row(kind, title, runs, false));
      List<CodePath> own = settle();
      for (int at = 0; at < own.size() && own.size() > 1; at++) {
        CodePath path = own.get(at);
        boolean impossible = pathRuns[at] == 0 && path.isImpossible();
        rows.add(new Row(Kind.PATH, title + " " + path.text(), pathRuns[at], impossible));
      }
    }
  }
}
