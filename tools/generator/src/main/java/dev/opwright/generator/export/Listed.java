package dev.opwright.generator.export;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.generator.text.GeneratorCode;
import dev.opwright.generator.text.KindNames;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.inverse.LegalValues;
import dev.opwright.isa.inverse.Site;
import dev.opwright.isa.logic.Gates;
import dev.opwright.isa.model.BitField;
import dev.opwright.isa.model.Chunk.Bits;
import dev.opwright.isa.model.Layout;
import dev.opwright.isa.model.NumberStyle;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Rule;
import dev.opwright.isa.model.Slot;
import dev.opwright.isa.model.Variant;
import dev.opwright.isa.model.Written;
import dev.opwright.isa.tree.Alternative;
import dev.opwright.isa.tree.DecisionTree;
import dev.opwright.isa.tree.Extent;
import dev.opwright.isa.tree.Grammar;
import dev.opwright.isa.tree.Grammars;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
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

      listed.add(
          new Listed(
              names.get(alternative.index()),
              variant,
              words,
              layout.stored(variant),
              Grammars.fields(variant, Bits.join(words)),
              processor.forms(alternative, MAX_FORMS_EACH)));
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
      throw GeneratorCode.TOO_LARGE.refusal(
          "a recursive rule gives endless instructions, which cannot be listed",
          "`gen java`, `gen c`, `gen dot` and `edigen` take such descriptions");
    }
    List<Form> forms = processor.forms();
    Iterator<String> names = KindNames.ofForms(forms, processor.layout().unitBytes()).iterator();
    var listed = new ArrayList<Listed>();
    for (Form form : forms) {
      List<Bits> words = processor.layout().words(form.variant());
      List<BitField> fields =
          hasFormats
              ? IntStream.range(0, form.operandCount()).mapToObj(form::field).toList()
              : Grammars.fields(form.variant(), Bits.join(words));
      listed.add(
          new Listed(names.next(), form.variant(), words, form.stored(), fields, List.of(form)));
    }
    // The roots are ranked first, since they are tried in their own order.
    var ranks = new IdentityHashMap<Alternative, Integer>();
    IntStream.concat(
            tree.roots().stream().mapToInt(Grammar.Call::rule),
            IntStream.range(0, tree.rules().size()))
        .forEach(rule -> tree.inOrder(rule).forEach(it -> ranks.putIfAbsent(it, ranks.size())));
    listed.sort(
        Comparator.comparing(
            it ->
                it.forms.getFirst().chosen().stream()
                    .mapToInt(one -> ranks.getOrDefault(one.alternative(), 0))
                    .toArray(),
            Arrays::compare));
    return listed;
  }

  /** All its words, the first highest. */
  public Bits bits() {
    return Bits.join(words);
  }

  /**
   * The fewest and the most cycles; null if the description gives none, or they cannot be found.
   */
  public Behaviour.@Nullable CycleRange cycles(Processor processor) {
    long least = Long.MAX_VALUE;
    long most = 0;
    for (Form form : forms) {
      if (form.behaviour() instanceof Behaviour code && !Exprs.is(form.guard(), 0)) {
        if (!(processor.cycles(code, form.guard()) instanceof Behaviour.CycleRange range)) {
          return null;
        }
        least = Math.min(least, range.least());
        most = Math.max(most, range.most());
      }
    }
    return most > 0 && forms.size() < MAX_FORMS_EACH ? new Behaviour.CycleRange(least, most) : null;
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
