package dev.opwright.generator.verilog;

import dev.opwright.generator.export.Listed;
import dev.opwright.generator.source.Block;
import dev.opwright.generator.verilog.RuleMatchers.Use;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.BitField;
import dev.opwright.isa.model.Layout;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Rule;
import dev.opwright.isa.model.Slot;
import dev.opwright.isa.model.Written;
import dev.opwright.isa.tree.Alternative;
import dev.opwright.isa.tree.DecisionTree.Chosen;
import dev.opwright.isa.tree.Grammar;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The combinational decoder. The variants that its rules match name a form, and so its outputs. */
final class DecoderModule {
  /** The most cells that {@link Processor#unknownLength} gives. */
  private static final int MAX_UNKNOWN = 1024;

  /** A first word of up to so many bits is tried at every value, for a narrow {@code length}. */
  private static final int MAX_TRIED_BITS = 16;

  private static final int ADDRESS_SLOT = 1;

  /** What a form puts on an operand's port. */
  private record Value(String code, int width, boolean signed) {}

  /** A form, with its number and the variant that it needs of each rule, the root first. */
  private record Kind(
      int number, Form form, SequencedMap<Use, Integer> variants, Map<String, Value> operands) {}

  private final Processor processor;
  private final FetchedSignal signal;
  private final FormulaSteps steps = new FormulaSteps();
  private final RuleMatchers matchers;
  private final List<Kind> kinds = new ArrayList<>();
  private final Map<String, Integer> portWidths = new TreeMap<>();
  private final int kindBits;
  private final int lengthBits;

  private DecoderModule(Processor processor, List<Listed> all, FetchedSignal signal) {
    this.processor = processor;
    this.signal = signal;
    this.matchers = new RuleMatchers(processor.tree(), signal, steps);
    this.kindBits = Syntax.bitsFor(all.size());
    int longest = signal.width() / processor.layout().code().cellBits();
    this.lengthBits = Syntax.bitsFor(Math.max(longest, longestUnknown(processor)));
  }

  /** The variables of its template. */
  static Map<String, String> of(Processor processor, List<Listed> all, FetchedSignal signal) {
    var module = new DecoderModule(processor, all, signal);
    for (int at = 0; at < all.size(); at++) {
      module.add(at + 1, all.get(at).forms().getFirst());
    }
    return module.variables();
  }

  private void add(int number, Form form) {
    var variants = new LinkedHashMap<Use, Integer>();
    if (choose(new Use(form.chosen().getFirst().rule()), form.chosen().iterator(), variants)) {
      Map<String, Value> operands = operands(form);
      operands.forEach((name, value) -> portWidths.merge(name, value.width, Math::max));
      kinds.add(new Kind(number, form, variants, operands));
    }
  }

  /** Gives false if the form needs two variants of a rule at one place, and so never matches. */
  private static boolean choose(Use use, Iterator<Chosen> chosen, Map<Use, Integer> variants) {
    Alternative variant = chosen.next().alternative();
    boolean possible = variants.computeIfAbsent(use, _ -> variant.index()) == variant.index();
    for (Alternative.Call call : variant.calls()) {
      possible &= choose(use.inner(call), chosen, variants);
    }
    return possible;
  }

  private Map<String, Value> operands(Form form) {
    var operands = new LinkedHashMap<String, Value>();
    var names = new HashSet<String>();
    for (int slot = 0; slot < form.operandCount(); slot++) {
      if (form.field(slot).width() > 0) {
        String name = Syntax.suffix(form.variant().slots().get(slot).name(), names);
        operands.put(name, value(form, form.operand(slot), form.field(slot)));
      }
    }
    if (processor.tree().formats().isEmpty()) {
      Alternative declared = form.chosen().getFirst().alternative();
      List<Slot> slots =
          processor.description().instructions().root().variants().get(declared.index()).slots();
      for (int slot = 0; slot < slots.size(); slot++) {
        BitField bits = declared.variant().guard().fields().get(slot);
        if (slots.get(slot).type() instanceof Rule && bits.width() > 0) {
          operands.put(
              Syntax.suffix(slots.get(slot).name(), names),
              new Value(signal.read(bits), bits.width(), false));
        }
      }
    }
    return operands;
  }

  /** A register's index, or the number in the text, or else the bits. */
  private Value value(Form form, Operand operand, BitField bits) {
    Expr formula = new Expr.Field(0, bits.width());
    boolean signed = false;
    if (operand.element() instanceof Expr.Read element) {
      formula = element.index();
    } else if (operand.number() instanceof Written.Number number) {
      formula = number.shown();
      signed = number.type().isSigned();
    }
    var address = new Expr.Field(ADDRESS_SLOT, processor.description().state().counter().width());
    Expr located =
        Formulas.substitute(
            formula,
            leaf ->
                leaf instanceof Expr.Address(int width, boolean next)
                    ? Exprs.binary(
                        BinaryOp.ADD,
                        Exprs.resize(address, width, false),
                        Exprs.constant(width, next ? form.cells() : 0))
                    : leaf);
    String code =
        steps.value(located, slot -> slot == ADDRESS_SLOT ? "address" : signal.read(bits));
    return new Value(code, formula.width(), signed);
  }

  private Map<String, String> variables() {
    var ports = new Block();
    var defaults = Block.of("length = " + unknownLength() + ";");
    portWidths.forEach(
        (name, width) -> {
          ports.add("output reg has_%s,".formatted(name));
          ports.add("output reg %s op_%s,".formatted(Syntax.range(width), name));
          defaults.add("has_%s = 1'b0;".formatted(name));
          defaults.add("op_%s = %s;".formatted(name, Syntax.decimal(width, 0)));
        });
    var outputs = new Block();
    for (Grammar.Call root : processor.tree().roots().reversed()) {
      outputs = select(new Use(root.rule()), outputs);
    }
    return Map.of(
        "kind_range", Syntax.range(kindBits),
        "length_range", Syntax.range(lengthBits),
        "ports", ports.toString(),
        "declarations", steps.declarations() + matchers.declarations,
        "formulas", steps.assignments(),
        "matchers", matchers.assignments.toString(),
        "outputs", defaults.add(outputs).toString(),
        "unused",
            Stream.concat(Stream.of("w", "address"), steps.partlyRead().stream())
                .collect(Collectors.joining(",\n", "unused = &{1'b0,\n", "};"))
                .replace("\n", "\n  "));
  }

  private Block select(Use root, Block otherwise) {
    var byVariant = new TreeMap<Integer, List<Kind>>();
    for (Kind kind : kinds) {
      Map.Entry<Use, Integer> first = kind.variants.firstEntry();
      if (first.getKey().equals(root)) {
        byVariant.computeIfAbsent(first.getValue(), _ -> new ArrayList<>()).add(kind);
      }
    }
    var arms = new Block();
    byVariant.forEach(
        (variant, forms) -> {
          String label = Syntax.decimal(matchers.width(root), variant + 1L) + ":";
          arms.add(Syntax.statement(label, outputs(forms)));
        });
    return Block.of("case (" + matchers.variable(root) + ")")
        .indented(arms.add(Syntax.statement("default:", otherwise)))
        .add("endcase");
  }

  /** For the forms of one instruction: what they share, and then a case over their subrules. */
  private Block outputs(List<Kind> forms) {
    var shared = new ArrayList<>(assignments(forms.getFirst()));
    forms.forEach(kind -> shared.retainAll(assignments(kind)));
    var code = new Block();
    if (forms.size() == 1) {
      code.comment("Instruction: " + forms.getFirst().form);
    }
    shared.forEach(code::add);
    if (forms.size() == 1) {
      return code;
    }
    List<Use> uses =
        forms.stream().flatMap(it -> it.variants.keySet().stream().skip(1)).distinct().toList();
    var arms = new Block();
    for (Kind kind : forms) {
      var own = new Block().comment("Instruction: " + kind.form);
      assignments(kind).stream().filter(it -> !shared.contains(it)).forEach(own::add);
      String label =
          uses.stream()
              .map(
                  use ->
                      kind.variants.get(use) instanceof Integer variant
                          ? Syntax.decimal(matchers.width(use), variant + 1L)
                          : matchers.width(use) + "'b" + "?".repeat(matchers.width(use)))
              .collect(Collectors.joining(", ", "{", "}:"));
      arms.add(Syntax.statement(label, own));
    }
    return code.add(
            uses.stream()
                .map(matchers::variable)
                .collect(Collectors.joining(", ", "casez ({", "})")))
        .indented(arms.add("default: ;"))
        .add("endcase");
  }

  private List<String> assignments(Kind kind) {
    var lines = new ArrayList<String>();
    lines.add("kind = " + Syntax.decimal(kindBits, kind.number) + ";");
    lines.add("length = " + Syntax.decimal(lengthBits, kind.form.cells()) + ";");
    kind.operands.forEach(
        (name, value) -> {
          int width = portWidths.getOrDefault(name, value.width);
          lines.add("has_" + name + " = 1'b1;");
          lines.add(
              "op_"
                  + name
                  + " = "
                  + steps.extend(value.code, value.width, width, value.signed)
                  + ";");
        });
    return lines;
  }

  private static long longestUnknown(Processor processor) {
    Expr formula = processor.description().instructions().unknownLength();
    int bits = processor.layout().unitBits();
    if (formula == null || bits > MAX_TRIED_BITS) {
      return formula == null
          ? 0
          : Math.clamp(Type.mask(Math.min(formula.width(), 32)), 1, MAX_UNKNOWN);
    }
    return LongStream.range(0, 1L << bits)
        .map(word -> Math.clamp(Formulas.evaluate(formula, word, 0, 0), 1, MAX_UNKNOWN))
        .max()
        .orElseThrow();
  }

  private String unknownLength() {
    Layout layout = processor.layout();
    if (!(processor.description().instructions().unknownLength() instanceof Expr formula)) {
      return Syntax.decimal(lengthBits, layout.unitBits() / layout.code().cellBits());
    }
    int width = Math.clamp(formula.width() + 1L, Syntax.bitsFor(MAX_UNKNOWN) + 1, Long.SIZE);
    Expr cells = Exprs.resize(formula, width, false);
    Expr least = Exprs.constant(width, 1);
    Expr most = Exprs.constant(width, MAX_UNKNOWN);
    Expr clamped =
        Exprs.select(
            Exprs.binary(BinaryOp.LESS_SIGNED, cells, least),
            least,
            Exprs.select(Exprs.binary(BinaryOp.LESS_SIGNED, most, cells), most, cells));
    return steps.value(
        Exprs.resize(clamped, lengthBits, false), _ -> signal.read(layout.firstWord()));
  }
}
