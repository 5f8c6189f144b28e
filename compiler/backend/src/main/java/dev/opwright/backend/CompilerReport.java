package dev.opwright.backend;

import dev.opwright.backend.Probes.Probe;
import dev.opwright.backend.code.Code;
import dev.opwright.backend.code.NoWay;
import dev.opwright.backend.derive.AbiText;
import dev.opwright.backend.derive.Cost;
import dev.opwright.backend.derive.Immediate;
import dev.opwright.backend.derive.InstructionUses;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.derive.Rules;
import dev.opwright.backend.derive.Step;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.machine.Line;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.Variant;
import dev.opwright.isa.model.Written;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells a processor's designer what the compiler makes of it, and what it lacks. */
public final class CompilerReport {
  private static final int MOST_USES = 6;
  private static final int WIDEST_NAME = 40;

  /** As it is stored. */
  record Lacks(List<String> sentences) {}

  private final Backend backend;
  private final Target target;

  private CompilerReport(Backend backend) {
    this.backend = backend;
    this.target = backend.target();
  }

  /**
   * What a description lacks for the compiler; nothing if it can be compiled for.
   *
   * @throws Refusal if its {@code abi} section is wrong
   */
  public static List<String> lacks(Processor processor, Consumer<String> progress) {
    try {
      Backend backend = Backend.unchecked(Derivation.attempt(processor, progress));
      List<String> lacks = backend.lacks();
      // Where operands must be brought to instructions, having those does not show that it can be
      // done.
      if (!lacks.isEmpty() || !backend.target().abi().reloads()) {
        return lacks;
      }
      progress.accept("trying each operation");
      return Derivation.stored(processor, Lacks.class, new CompilerReport(backend)::probe)
          .sentences;
    } catch (Rules.Unsuited e) {
      return List.of(e.lack());
    }
  }

  private Lacks probe() {
    List<Probe> probes = Probes.of(target);
    if (!(failure(probes) instanceof String whole)) {
      return new Lacks(List.of());
    } else if (failure(List.of()) instanceof String any) {
      return new Lacks(List.of("no program can start: " + any));
    }
    List<String> lacks =
        probes.stream()
            .flatMap(
                it ->
                    Stream.ofNullable(failure(List.of(it)))
                        .map(why -> "no way to " + it.title() + ": " + why))
            .toList();
    return new Lacks(lacks.isEmpty() ? List.of(whole) : lacks);
  }

  private @Nullable String failure(List<Probe> probes) {
    try {
      var _ = code(probes);
      return null;
    } catch (NoWay e) {
      return "no instructions for " + e.getMessage();
    } catch (Refusal refusal) {
      return refusal.findings().getFirst().message();
    }
  }

  private Map<String, List<Line>> code(List<Probe> probes) {
    return backend.lines(
        Probes.program(probes, target),
        probes.stream().map(it -> it.function().name()).collect(Collectors.toSet()));
  }

  /** The uses of each instruction, the code of each operation, and the convention. */
  public static String text(Processor processor, Consumer<String> progress) {
    try {
      var report = new CompilerReport(Backend.unchecked(Derivation.attempt(processor, progress)));
      progress.accept("compiling each operation");
      return report.instructions() + report.operations() + report.convention();
    } catch (Rules.Unsuited _) {
      return "";
    }
  }

  private String instructions() {
    Map<Integer, Set<String>> uses = InstructionUses.of(target.rules());
    List<Variant> variants = target.description().instructions().root().variants();
    var rows = new ArrayList<List<String>>();
    for (int index = 0; index < variants.size(); index++) {
      Variant variant = variants.get(index);
      String text;
      if (uses.get(index) instanceof Set<String> own) {
        text =
            own.stream().limit(MOST_USES).collect(Collectors.joining("; "))
                + (own.size() > MOST_USES ? "; and " + (own.size() - MOST_USES) + " more" : "");
      } else {
        text =
            "not used: "
                + target
                    .rules()
                    .reasons()
                    .getOrDefault(
                        index,
                        variant.meaning() == null
                            ? "it has no behaviour"
                            : variant.origin().fallback()
                                ? "it is a fallback"
                                : "its behaviour is no formula of its operands, as when it waits,"
                                    + " repeats or loads what it has stored");
      }
      rows.add(List.of(variant.template(), text));
    }
    return table(
        "instructions (A, B and C are operands, N is a constant, and s means signed)", rows);
  }

  private String operations() {
    if (!backend.lacks().isEmpty()) {
      return "";
    }
    List<Probe> probes = Probes.of(target);
    Map<String, List<Line>> together = Map.of();
    try {
      together = code(probes);
    } catch (NoWay | Refusal _) {
      // Each is then tried alone.
    }
    var rows = new ArrayList<List<String>>();
    for (Probe probe : probes) {
      String why = together.isEmpty() ? failure(List.of(probe)) : null;
      rows.add(
          List.of(
              probe.title(),
              why != null
                  ? why
                  : sequence(
                      Objects.requireNonNull(
                          (together.isEmpty() ? code(List.of(probe)) : together)
                              .get(probe.function().name())))));
    }
    return table(
        "operations (each as a function of two arguments, without its return or the routines that"
            + " it calls)",
        rows);
  }

  /** Its cost counts each instruction once, at its slowest. */
  private String sequence(List<Line> lines) {
    var texts = new ArrayList<String>();
    Cost cost = Cost.NOTHING;
    for (Line line : lines) {
      Code.Apply code =
          line instanceof Line.Plain(var own)
              ? own
              : line instanceof Line.Transfer jump ? jump.code() : null;
      if (code != null && !(line instanceof Line.Plain && returns(code.pattern()))) {
        String label =
            line instanceof Line.Transfer jump && !jump.label().startsWith(".L")
                ? jump.label()
                : "LABEL";
        code.pattern()
            .steps()
            .forEach(
                it ->
                    texts.add(
                        it.spelling().render(slot -> operand(it.slots().get(slot), code, label))));
        cost = cost.plus(code.pattern().cost());
      }
    }
    return "%3s cycles %3s bytes  %s"
        .formatted(cost.cycles(), cost.bytes(), String.join("; ", texts).replace("\n", "; "));
  }

  private boolean returns(Pattern pattern) {
    return pattern.equals(target.control().poppingReturn()) || pattern.tree().op() == Op.JUMP;
  }

  private static String operand(Step.Filler filler, Code.Apply code, String label) {
    return switch (filler) {
      case Step.Text(String text) -> text;
      case Step.Register register -> register.nameIn(code.results(), code.inputs());
      case Step.Constant(int index) -> {
        Node value = code.immediates()[index];
        Immediate immediate = code.pattern().immediates().get(index);
        String number =
            !value.isConstant()
                ? value.symbol().name()
                    + (value.symbol().offset() == 0 ? "" : "%+d".formatted(value.symbol().offset()))
                : "" + value.value();
        yield !(immediate.written() instanceof Written.Number way)
            ? (value.isConstant() && immediate.nameOf(value.value()) instanceof String name
                ? name
                : number)
            : value.isConstant() && immediate.holds(value)
                ? immediate.text(value.value())
                : way.before() + number + way.after();
      }
      case Step.Pool _ -> "=" + code.immediates()[0];
      default -> label;
    };
  }

  private String convention() {
    return AbiText.of(target.rules()).stream()
        .map(it -> "  " + it + "\n")
        .collect(Collectors.joining("", "\nabi {\n", "}\n"));
  }

  private static String table(String title, List<List<String>> rows) {
    int width =
        Math.min(WIDEST_NAME, rows.stream().mapToInt(it -> it.getFirst().length()).max().orElse(0));
    var text = new StringBuilder("\n" + title + "\n");
    for (List<String> row : rows) {
      text.append("  ")
          .append(row.getFirst())
          .repeat(' ', Math.max(0, width - row.getFirst().length()) + 2)
          .append(row.getLast())
          .append('\n');
    }
    return text.toString();
  }
}
