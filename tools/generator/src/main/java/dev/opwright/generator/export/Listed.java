package dev.opwright.generator.export;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.generator.text.GeneratorCode;
import dev.opwright.generator.text.KindNames;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.SymbolicExecutor;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.inverse.LegalValues;
import dev.opwright.isa.inverse.Site;
import dev.opwright.isa.logic.Cycles;
import dev.opwright.isa.logic.Gates;
import dev.opwright.isa.model.Chunk.Bits;
import dev.opwright.isa.model.Layout;
import dev.opwright.isa.model.NumberStyle;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Rule;
import dev.opwright.isa.model.Slot;
import dev.opwright.isa.model.Variant;
import dev.opwright.isa.model.Written;
import dev.opwright.isa.tree.Alternative;
import dev.opwright.isa.tree.BitField;
import dev.opwright.isa.tree.DecisionTree;
import dev.opwright.isa.tree.Extent;
import dev.opwright.isa.tree.Grammar;
import dev.opwright.isa.tree.Grammars;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An instruction, as exports and the manual list it.
 *
 * @param name its constant
 * @param words its bits as the description writes them, each word's highest first
 * @param stored the same in the order of stored bytes
 * @param fields where each slot's bits are among {@link #bits}
 * @param forms itself with subrules chosen; only the first ones, if there are many
 */
public record Listed(
    String name,
    Variant variant,
    List<Bits> words,
    Bits stored,
    List<BitField> fields,
    List<Form> forms) {
  public static final int MAX_FORMS_EACH = 4096;

  /** A run of a field's bits, numbered from the lowest bit of the instruction. */
  public record Range(int high, int low) {}

  /** The instructions as they are declared; for an {@code .eds} file, the same as {@link #flat}. */
  public static List<Listed> declared(Processor processor) {
    DecisionTree tree = processor.tree();
    if (!tree.formats().isEmpty()) {
      return flat(processor);
    }
    Layout layout = processor.layout();
    Rule root = processor.description().instructions().root();
    List<String> names = KindNames.of(root.variants());

    var listed = new ArrayList<Listed>();
    for (Alternative alternative :
        tree.rules().get(tree.roots().getFirst().rule()).alternatives()) {
      Variant variant = root.variants().get(alternative.index());
      List<Bits> words = layout.words(variant);
      List<List<Integer>> all = choices(tree, alternative, MAX_FORMS_EACH);
      List<Form> forms = all.stream().map(it -> processor.form(joined(List.of(0), it))).toList();
      listed.add(
          new Listed(
              names.get(alternative.index()),
              variant,
              words,
              layout.stored(variant),
              Grammars.fields(variant, Bits.join(words)),
              forms));
    }
    return listed;
  }

  /**
   * One entry for each choice of subrules, in the order in which the decoder tries them.
   *
   * @throws Refusal if there are too many
   */
  public static List<Listed> flat(Processor processor) {
    DecisionTree tree = processor.tree();
    boolean hasFormats = !tree.formats().isEmpty();
    if (hasFormats && Extent.of(tree).endless()) {
      throw new Refusal(
          Diagnostic.ofBuild(
                  GeneratorCode.TOO_LARGE,
                  "a recursive rule gives endless instructions, which cannot be listed")
              .withHelp("`gen java`, `gen c`, `gen dot` and `edigen` take such descriptions"));
    }
    int limit = processor.forms().isEmpty() ? 0 : Processor.MAX_LISTED_FORMS;
    var forms = new ArrayList<Form>();
    var declared = new TreeMap<int[], Form>(Arrays::compare);
    for (int root = 0; root < tree.roots().size(); root++) {
      for (List<Integer> choices : choices(tree, tree.roots().get(root).rule(), limit)) {
        List<Integer> path = joined(List.of(root), choices);
        Form form = processor.form(path);
        if (!Exprs.is(form.guard(), 0)) {
          forms.add(form);
          declared.put(path.stream().mapToInt(Integer::intValue).toArray(), form);
        }
      }
    }
    Iterator<String> inOrder =
        KindNames.ofForms(List.copyOf(declared.values()), processor.layout().unitBytes())
            .iterator();
    var names = new HashMap<Form, String>();
    declared.values().forEach(form -> names.put(form, inOrder.next()));
    var listed = new ArrayList<Listed>();
    for (Form form : forms) {
      List<Bits> words = processor.layout().words(form.variant());
      List<BitField> fields =
          hasFormats
              ? IntStream.range(0, form.operandCount()).mapToObj(form::field).toList()
              : Grammars.fields(form.variant(), Bits.join(words));
      listed.add(
          new Listed(
              Objects.requireNonNull(names.get(form)),
              form.variant(),
              words,
              form.stored(),
              fields,
              List.of(form)));
    }
    return listed;
  }

  private static List<List<Integer>> choices(DecisionTree tree, int rule, int limit) {
    var all = new ArrayList<List<Integer>>();
    for (Alternative alternative : tree.inOrder(rule)) {
      if (all.size() < limit) {
        all.addAll(choices(tree, alternative, limit - all.size()));
      }
    }
    return all;
  }

  private static List<List<Integer>> choices(
      DecisionTree tree, Alternative alternative, int limit) {
    List<List<Integer>> product = List.of(List.of(alternative.index()));
    for (Alternative.Call call : alternative.calls()) {
      List<List<Integer>> inner = choices(tree, call.rule(), limit);
      product =
          product.stream()
              .flatMap(before -> inner.stream().map(it -> joined(before, it)))
              .limit(limit)
              .toList();
    }
    return product;
  }

  private static List<Integer> joined(List<Integer> first, List<Integer> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  /** All its words, the first highest. */
  public Bits bits() {
    return Bits.join(words);
  }

  /**
   * The fewest and the most cycles; null if the description gives none, or they cannot be found.
   */
  public Behaviour.@Nullable CycleRange cycles() {
    try {
      return forms.size() < MAX_FORMS_EACH ? rangeOfForms() : null;
    } catch (Gates.TooHard | SymbolicExecutor.TooLarge _) {
      return null;
    }
  }

  private Behaviour.@Nullable CycleRange rangeOfForms() {
    return forms.stream()
        .map(
            form ->
                form.behaviour() instanceof Behaviour code
                    ? Cycles.range(code, form.guard())
                    : null)
        .filter(Objects::nonNull)
        .reduce(
            (a, b) ->
                new Behaviour.CycleRange(
                    Math.min(a.least(), b.least()), Math.max(a.most(), b.most())))
        .filter(range -> range.most() > 0)
        .orElse(null);
  }

  /** A field's runs among {@code width} bits, its highest first. */
  public static List<Range> ranges(BitField field, int width) {
    var ranges = new ArrayList<Range>();
    for (int at = 0; at < field.width(); at++) {
      int bit = width - 1 - field.position(at);
      boolean continues = !ranges.isEmpty() && ranges.getLast().low == bit + 1;
      ranges.add(new Range(continues ? ranges.removeLast().high : bit, bit));
    }
    return ranges;
  }

  /** A character for each bit: 0, 1, or {@code open} where it is not constant. */
  public static String digits(Grammar.Element.Pattern pattern, char open) {
    var text = new StringBuilder();
    for (int at = 0; at < pattern.mask().length(); at++) {
      text.append(pattern.mask().get(at) ? pattern.bits().get(at) ? '1' : '0' : open);
    }
    return text.toString();
  }

  /**
   * The numbers that an operand can be written as; null if it is none, or they are hard to find.
   */
  public static LegalValues.@Nullable Range rangeOf(Processor processor, Operand operand) {
    Written.Number number = operand.number();
    if (number == null || number.style().notation() == NumberStyle.Notation.FLOAT) {
      return null;
    }
    try {
      return processor.inverses().ofText(operand, number).legalValues().range(Site.NOWHERE);
    } catch (Gates.TooHard _) {
      return null;
    }
  }

  /** The subrules that some variants use, directly or not, in the order of first use. */
  public static Set<Rule> subrules(List<Variant> variants) {
    var found = new LinkedHashSet<Rule>();
    for (var pending = new ArrayDeque<>(variants); !pending.isEmpty(); ) {
      for (Slot slot : pending.pop().slots()) {
        if (slot.type() instanceof Rule rule && found.add(rule)) {
          pending.addAll(rule.variants());
        }
      }
    }
    return found;
  }
}
