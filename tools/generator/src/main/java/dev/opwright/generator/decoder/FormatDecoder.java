package dev.opwright.generator.decoder;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.generator.decoder.DecoderCode.Accessor;
import dev.opwright.generator.decoder.DecoderCode.Constant;
import dev.opwright.generator.decoder.DecoderCode.Field;
import dev.opwright.generator.source.Block;
import dev.opwright.generator.source.Language;
import dev.opwright.generator.source.Language.Type;
import dev.opwright.generator.source.Signature;
import dev.opwright.generator.source.Signature.State;
import dev.opwright.generator.source.Unit;
import dev.opwright.generator.text.GeneratorCode;
import dev.opwright.generator.text.Identifiers;
import dev.opwright.generator.text.KindNames;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.BitField;
import dev.opwright.isa.tree.Alternative;
import dev.opwright.isa.tree.Branch;
import dev.opwright.isa.tree.DecisionTree;
import dev.opwright.isa.tree.Dispatch;
import dev.opwright.isa.tree.Extent;
import dev.opwright.isa.tree.Grammar;
import dev.opwright.isa.tree.Grammar.Returns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;

/**
 * The decoder of a grammar whose variants return values under keys. Each rule is a function, so
 * that recursion works and the code grows with the grammar, not with its combinations. A variant
 * that matches adds an entry to a trace, and one that fails later takes its entries back.
 *
 * @param keyCode how code writes a key
 * @param textCode how code writes a returned text, as the arguments of {@code text} that name it
 */
record FormatDecoder(
    DecisionTree tree,
    Unit unit,
    UnaryOperator<String> keyCode,
    Function<Returns.Text, String> textCode)
    implements DispatchCode.Leaf {

  private static final Signature MATCHER =
      new Signature(
          State.WRITES, Type.BOOLEAN, Signature.integer("start"), Signature.integer("key"));

  /** An entry of the trace has 16 bits for a key, and 16 for a text. */
  private static final int MAX_NAMES = 0xfff0;

  /** The kind of an instruction that returns no text. */
  private static final int UNNAMED = 1;

  /** The names under which rules store values, in the order of the rules. */
  static List<String> keysOf(DecisionTree tree) {
    return tree.rules().stream()
        .filter(FormatDecoder::returnsValue)
        .flatMap(rule -> rule.source().names().stream().map(Grammar.Name::text))
        .distinct()
        .toList();
  }

  static boolean returnsValue(Branch.Rule rule) {
    return rule.source().variants().stream()
        .anyMatch(it -> !(it.returns() instanceof Returns.Nothing));
  }

  static DecoderCode standalone(Processor processor, Unit unit, int maxBytes) {
    DecisionTree tree = processor.tree();
    Language language = unit.language;
    var keys = new ArrayList<Constant>();
    var keyNumbers = new HashMap<String, Integer>();
    var accessors = new ArrayList<Accessor>();
    var keyNames = new Identifiers();
    var accessorNames = new Identifiers("getClass");
    for (String key : keysOf(tree)) {
      keys.add(new Constant(keyNames.unique(Identifiers.constant(key, "KEY")), key));
      keyNumbers.put(key, keys.size());
      accessors.add(
          new Accessor(
              accessorNames.unique("get" + Identifiers.capitalised(key)),
              "The value of `" + key + "`: its bits, or the kind of its text.",
              language.method("valueOfKey", language.constant("Key", keys.getLast().name()))));
    }
    var kinds =
        new ArrayList<>(
            List.of(
                DecoderCode.UNKNOWN,
                new Constant("UNNAMED", "An instruction that returns no text.")));
    var kindOfText = new HashMap<String, Integer>();
    var texts = new TreeMap<Integer, Block>();
    var kindNames = new Identifiers("UNKNOWN", "UNNAMED");
    for (Branch.Rule rule : tree.rules()) {
      for (Grammar.Variant variant : rule.source().variants()) {
        if (variant.returns() instanceof Returns.Text(String text, _)
            && !kindOfText.containsKey(text)) {
          texts.put(kinds.size(), Block.of("return " + language.string(text) + ";"));
          kinds.add(new Constant(kindNames.unique(KindNames.constant(text)), text));
          kindOfText.put(text, kinds.size() - 1);
        }
      }
    }
    if (Math.max(keys.size(), kinds.size()) > MAX_NAMES) {
      throw new Refusal(
          Diagnostic.ofBuild(
              GeneratorCode.TOO_LARGE, "a decoder has at most " + MAX_NAMES + " texts or keys"));
    }
    ToIntFunction<String> keyNumber = key -> keyNumbers.getOrDefault(key, 0);
    ToIntFunction<String> textNumber = text -> kindOfText.getOrDefault(text, 0);
    UnaryOperator<String> keyCode =
        key -> language.constant("Key", keys.get(keyNumber.applyAsInt(key) - 1).name());
    new FormatDecoder(
            tree,
            unit,
            keyCode,
            it -> language.constant("Kind", kinds.get(textNumber.applyAsInt(it.text())).name()))
        .define();
    FormatChoice.define(tree, unit, keyCode, keyNumber);
    var signature = new Signature(State.STATIC, Type.TEXT, Signature.integer("kind"));
    unit.defineSwitch(
        "textOfKind",
        signature,
        "kind",
        texts,
        at -> language.constant("Kind", kinds.get(at).name()));
    var fields = new ArrayList<>(traceFields(tree));
    fields.addAll(FormatChoice.fields(tree));
    String table = FirstByte.define(processor, unit, chosen -> row(chosen, keyNumber, textNumber));
    return new DecoderCode(unit, maxBytes, kinds, keys, accessors, fields, table);
  }

  /** What {@code record} and {@code decodeInstruction} would make of some variants. */
  private static FirstByte.Row row(
      List<DecisionTree.Chosen> chosen,
      ToIntFunction<String> keyNumber,
      ToIntFunction<String> textNumber) {
    var trace = new ArrayList<Long>();
    int kind = UNNAMED;
    for (DecisionTree.Chosen one : chosen) {
      long entry = (long) keyNumber.applyAsInt(one.key()) << 48 | one.end();
      BitField bits = one.alternative().returned();
      if (bits != null) {
        trace.add(
            entry | (long) (one.start() + bits.position(0)) << 20 | (long) bits.width() << 12);
      } else if (one.alternative().variant().returns() instanceof Returns.Text(String text, _)) {
        trace.add(entry | (long) textNumber.applyAsInt(text) << 32);
        kind = kind == UNNAMED ? textNumber.applyAsInt(text) : kind;
      } else {
        trace.add((long) one.end());
      }
    }
    return new FirstByte.Row(kind, trace);
  }

  static List<Field> traceFields(DecisionTree tree) {
    return List.of(
        new Field(Type.LONG, "trace", Extent.of(tree).variants()),
        new Field(Type.INT, "traceLength", 0),
        new Field(Type.INT, "traceEnd", 0));
  }

  /** Defines {@code matchRoots}, and the functions of all the rules that it reaches. */
  void define() {
    String capacity = "return " + Extent.of(tree).variants() + ";";
    unit.define("traceCapacity", new Signature(State.STATIC, Type.INT), Block.of(capacity));
    var body = new Block();
    for (Grammar.Call root : tree.roots()) {
      body.when(List.of(call(root.rule(), root.name().text(), "0")), Block.of("return true;"));
    }
    unit.define("matchRoots", new Signature(State.WRITES, Type.BOOLEAN), body);
  }

  private String call(int index, String key, String start) {
    Branch.Rule rule = tree.rules().get(index);
    String code = returnsValue(rule) ? keyCode.apply(key) : "0";
    Alternative first = rule.alternatives().getFirst();
    BitField bits = first.returned();
    if (rule.alternatives().size() == 1
        && bits != null
        && first.mask().isZero()
        && first.calls().isEmpty()) {
      return unit.language.method("plainBits", code, start, bits.width());
    }
    String function =
        unit.once(
            List.of("match", index),
            "match" + Identifiers.capitalised(rule.source().name()),
            name ->
                new DispatchCode(unit, name, MATCHER, BitSource.fromStart(unit.language), this)
                    .define(Dispatch.of(tree, index)));
    return unit.language.method(function, start, code);
  }

  @Override
  public Block attempt(Alternative alternative, List<String> conditions) {
    String end = BitSource.fromStart(alternative.mask().length());
    BitField bits = alternative.returned();
    if (bits != null) {
      String start = BitSource.fromStart(bits.position(0));
      conditions.add(unit.language.method("bitField", "key", start, bits.width(), end));
    } else if (alternative.variant().returns() instanceof Returns.Text text) {
      conditions.add(unit.language.method("named", "key", textCode.apply(text), end));
    } else {
      conditions.add(unit.language.method("record", 0, end));
    }
    for (Alternative.Call call : alternative.calls()) {
      conditions.add(call(call.rule(), call.key(), BitSource.fromStart(call.offset())));
    }
    Block code = new Block().when(conditions, Block.of("return true;"));
    return alternative.calls().isEmpty() ? code : code.add(takeBack());
  }

  private String takeBack() {
    return unit.language.method("takeBack", "mark") + ";";
  }

  @Override
  public Block prologue(Block body) {
    boolean takesBack = body.toString().lines().anyMatch(it -> it.endsWith(takeBack()));
    return takesBack
        ? Block.of("int mark = " + unit.language.field("traceLength") + ";")
        : new Block();
  }
}
