package dev.opwright.generator.decoder;

import dev.opwright.generator.decoder.DecoderCode.Accessor;
import dev.opwright.generator.decoder.DecoderCode.Constant;
import dev.opwright.generator.source.Block;
import dev.opwright.generator.source.FormulaCode;
import dev.opwright.generator.source.Language;
import dev.opwright.generator.source.Language.Type;
import dev.opwright.generator.source.Signature;
import dev.opwright.generator.source.Signature.State;
import dev.opwright.generator.source.Unit;
import dev.opwright.generator.text.Identifiers;
import dev.opwright.generator.text.KindNames;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.model.Layout;
import dev.opwright.isa.model.Rule;
import dev.opwright.isa.model.Slot;
import dev.opwright.isa.model.Spelling;
import dev.opwright.isa.model.Variant;
import dev.opwright.isa.tree.Alternative;
import dev.opwright.isa.tree.BitString;
import dev.opwright.isa.tree.DecisionTree;
import dev.opwright.isa.tree.Dispatch;
import dev.opwright.isa.tree.Grammar;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The decoder of a description whose variants have templates. Decoding finds the kind and the
 * length; operands are read from the saved bytes when they are asked for.
 */
final class TemplateDecoder {
  /** Operands within subrules have accessors down to this depth. */
  private static final int MAX_ACCESSOR_DEPTH = 3;

  /** In an accessor's path: which variant a subrule took. No slot can have this name. */
  private static final String VARIANT = "#variant";

  private final Processor processor;
  private final DecisionTree tree;
  private final Unit unit;
  private final Language language;
  private final OperandCode operands;
  private final RuleView root;

  TemplateDecoder(Processor processor, Unit unit) {
    this.processor = processor;
    this.tree = processor.tree();
    this.unit = unit;
    this.language = unit.language;
    this.operands = new OperandCode(unit, processor.description().code().cellBytes());
    Rule rule = processor.description().instructions().root();
    this.root =
        new RuleView(
            language, rule, tree.roots().getFirst().rule(), true, KindNames.of(rule.variants()));
  }

  DecoderCode build(int maxBytes) {
    var signature = new Signature(State.WRITES, Type.BOOLEAN);
    new DispatchCode(unit, "matchInstruction", signature, root.bits(), this::attemptInstruction)
        .define(Dispatch.of(tree, root.index()));
    definePrinter("printKnown", root);
    defineUnknownLength();
    var kinds = new ArrayList<>(List.of(DecoderCode.UNKNOWN));
    for (Variant variant : root.rule().variants()) {
      kinds.add(new Constant(root.kinds().get(kinds.size() - 1), variant.template()));
    }
    var names = new Identifiers("getClass");
    var accessors = new ArrayList<Accessor>();
    for (List<String> path : paths(root.rule(), 1)) {
      String dotted = String.join(".", path);
      String comment =
          path.getLast().equals(VARIANT)
              ? "Which variant of its rule `" + dotted.replace("." + VARIANT, "") + "` is, from 1."
              : "The operand `" + dotted + "`.";
      String name = names.unique("get" + Identifiers.capitalised(dotted));
      accessors.add(new Accessor(name, comment, language.method(accessor(root, path))));
    }
    String table =
        FirstByte.define(
            processor,
            unit,
            chosen -> new FirstByte.Row(chosen.getFirst().alternative().index() + 1, List.of()));
    return new DecoderCode(unit, maxBytes, kinds, List.of(), accessors, List.of(), table);
  }

  private Block attemptInstruction(Alternative alternative, List<String> conditions) {
    addOwnConditions(root, alternative, conditions);
    String kind = root.label(alternative.index() + 1);
    conditions.add(language.method("found", kind, alternative.mask().length() / 8));
    return new Block().when(conditions, Block.of("return true;"));
  }

  private void addOwnConditions(RuleView view, Alternative alternative, List<String> conditions) {
    Grammar.Guard guard = alternative.variant().guard();
    if (!Exprs.is(guard.formula(), 1)) {
      Function<Expr, String> fields =
          leaf -> view.bits().read(guard.fields().get(((Expr.Field) leaf).slot()));
      conditions.add(
          new FormulaCode(unit, view.signature(Type.LONG), fields).condition(guard.formula()));
    }
    for (int slot = 0; slot < slots(view, alternative.index()).size(); slot++) {
      RuleView subrule = subrule(view, alternative.index(), slot);
      if (subrule != null && !takesAnyBits(subrule)) {
        conditions.add(
            language.method(variantFinder(subrule), field(view, alternative.index(), slot))
                + " != 0");
      }
    }
  }

  /** Whether a subrule is plainly a full table, so that decoding need not ask it. */
  private boolean takesAnyBits(RuleView view) {
    List<Alternative> all = tree.rules().get(view.index()).alternatives();
    BitString mask = all.isEmpty() ? BitString.EMPTY : all.getFirst().mask();
    return all.stream()
            .filter(it -> it.mask().equals(mask) && it.calls().isEmpty())
            .filter(it -> Exprs.is(it.variant().guard().formula(), 1))
            .map(Alternative::pattern)
            .distinct()
            .count()
        == 1L << Math.min(mask.value().bitCount(), 62);
  }

  private String variantFinder(RuleView view) {
    DispatchCode.Leaf leaf =
        (alternative, conditions) -> {
          addOwnConditions(view, alternative, conditions);
          Block found = Block.of("return " + (alternative.index() + 1) + ";");
          return new Block().comment(alternative.variant().label()).when(conditions, found);
        };
    return unit.once(
        List.of("variant", view.index()),
        "variantOf" + Identifiers.capitalised(view.rule().name()),
        name ->
            new DispatchCode(unit, name, view.signature(Type.INT), view.bits(), leaf)
                .define(Dispatch.of(tree, view.index())));
  }

  private void definePrinter(String name, RuleView view) {
    var cases = new TreeMap<Integer, Block>();
    for (int variant = 0; variant < view.rule().variants().size(); variant++) {
      var body = new Block();
      for (Spelling.Piece piece :
          view.rule().variants().get(variant).spellings().getFirst().pieces()) {
        switch (piece) {
          case Spelling.Text(String text) -> operands.put(body, text);
          case Spelling.Hole(int slot) ->
              body.add(
                  language.method(printer(view, variant, slot), "out", field(view, variant, slot))
                      + ";");
        }
      }
      cases.put(variant + 1, body);
    }
    defineSwitch(name, view, view.signature(Type.VOID, Signature.OUT), cases);
  }

  private String printer(RuleView view, int variant, int slot) {
    RuleView subrule = subrule(view, variant, slot);
    return subrule == null
        ? operands.printer(slots(view, variant).get(slot).operand())
        : unit.once(
            List.of("print", subrule.index()),
            "print" + Identifiers.capitalised(subrule.rule().name()),
            name -> definePrinter(name, subrule));
  }

  /** The names of every slot that a rule's variants have, and of those within their subrules. */
  private static Set<List<String>> paths(Rule rule, int depth) {
    var paths = new LinkedHashSet<List<String>>();
    Stream<Slot> slots = rule.variants().stream().flatMap(it -> it.slots().stream());
    for (Slot slot : slots.distinct().toList()) {
      paths.add(List.of(slot.name()));
      if (slot.type() instanceof Rule subrule) {
        paths.add(List.of(slot.name(), VARIANT));
        if (depth < MAX_ACCESSOR_DEPTH) {
          for (List<String> inner : paths(subrule, depth + 1)) {
            paths.add(Stream.concat(Stream.of(slot.name()), inner.stream()).toList());
          }
        }
      }
    }
    return paths;
  }

  private String accessor(RuleView view, List<String> path) {
    String owner = view.isRoot() ? "" : view.rule().name();
    return unit.once(
        List.of("operand", view.index(), path),
        "operand" + Identifiers.capitalised(owner + " " + path),
        name -> {
          var cases = new TreeMap<Integer, Block>();
          for (int variant = 0; variant < view.rule().variants().size(); variant++) {
            int slot =
                slots(view, variant).stream().map(Slot::name).toList().indexOf(path.getFirst());
            String value =
                slot < 0 ? null : value(view, variant, slot, path.subList(1, path.size()));
            if (value != null) {
              cases.put(variant + 1, Block.of("return " + value + ";"));
            }
          }
          defineSwitch(name, view, view.signature(Type.LONG), cases);
        });
  }

  private @Nullable String value(RuleView view, int variant, int slot, List<String> within) {
    String bits = field(view, variant, slot);
    RuleView subrule = subrule(view, variant, slot);
    if (subrule == null) {
      return within.isEmpty()
          ? operands.value(slots(view, variant).get(slot).operand(), bits)
          : null;
    } else if (within.isEmpty()) {
      return bits;
    }
    return within.getFirst().equals(VARIANT)
        ? language.cast(Type.LONG, language.method(variantFinder(subrule), bits))
        : language.method(accessor(subrule, within), bits);
  }

  private void defineSwitch(
      String name, RuleView view, Signature signature, SortedMap<Integer, Block> cases) {
    String selector =
        view.isRoot() ? language.field("kind") : language.method(variantFinder(view), "bits");
    unit.defineSwitch(name, signature, selector, cases, view::label);
  }

  private void defineUnknownLength() {
    Layout layout = processor.layout();
    Expr formula = processor.description().instructions().unknownLength();
    var signature = new Signature(State.READS, Type.INT);
    var body = new Block();
    if (formula != null) {
      String word = root.bits().read(layout.firstWord());
      String cells = new FormulaCode(unit, signature, _ -> word).value(formula);
      body.when(
          List.of(language.field("available") + " >= " + layout.unitBytes()),
          Block.of("return clampCells(" + cells + ") * " + layout.code().cellBytes() + ";"));
    }
    unit.define("unknownLength", signature, body.add("return " + layout.unitBytes() + ";"));
  }

  private static List<Slot> slots(RuleView view, int variant) {
    return view.rule().variants().get(variant).slots();
  }

  private Alternative alternative(RuleView view, int variant) {
    return tree.rules().get(view.index()).alternatives().get(variant);
  }

  private String field(RuleView view, int variant, int slot) {
    return view.bits().read(alternative(view, variant).variant().guard().fields().get(slot));
  }

  /** The rule in a slot; a variant has one call for each such slot, in order. */
  private @Nullable RuleView subrule(RuleView view, int variant, int slot) {
    List<Slot> slots = slots(view, variant);
    if (!(slots.get(slot).type() instanceof Rule rule)) {
      return null;
    }
    long call = slots.stream().limit(slot).filter(it -> it.type() instanceof Rule).count();
    return new RuleView(
        language,
        rule,
        alternative(view, variant).calls().get((int) call).rule(),
        false,
        List.of());
  }
}
