package dev.opwright.generator.decoder;

import dev.opwright.generator.source.Block;
import dev.opwright.generator.source.Language;
import dev.opwright.generator.source.Language.Type;
import dev.opwright.generator.source.Signature;
import dev.opwright.generator.source.Unit;
import dev.opwright.isa.Processor;
import dev.opwright.isa.tree.DecisionTree;
import dev.opwright.isa.tree.Extent;
import java.util.List;
import java.util.TreeMap;

/**
 * A decoder and disassembler, apart from its frame in Java or C. Its unit defines {@code
 * decodeInstruction}, {@code printInstruction} and {@code nameOfKind}.
 *
 * @param kinds numbered from 0, which is for bytes that do not decode
 * @param keys numbered from 1; only a description with formats has any
 * @param fields further state of the decoder
 * @param table the rows of the array that {@link FirstByte} reads; empty if there is none
 */
record DecoderCode(
    Unit unit,
    int maxBytes,
    List<Constant> kinds,
    List<Constant> keys,
    List<Accessor> accessors,
    List<Field> fields,
    String table) {

  record Constant(String name, String comment) {}

  /** A public function; {@code value} is a {@code long} expression. */
  record Accessor(String name, String comment, String value) {}

  /** An array, or one value if {@code count} is 0. */
  record Field(Type type, String name, int count) {}

  static final Constant UNKNOWN = new Constant("UNKNOWN", "Bytes that do not decode.");

  /** Builds the code in one language. */
  static DecoderCode of(Processor processor, Language language) {
    boolean hasFormats = !processor.tree().formats().isEmpty();
    int maxBytes =
        Math.ceilDiv(hasFormats ? Extent.of(processor.tree()).bits() : longest(processor), 8);
    var unit =
        new Unit(
            language,
            "formulas",
            "printing",
            hasFormats ? "formats" : "templates",
            maxBytes <= Long.BYTES ? "short-window" : "long-window",
            "primitives");
    DecoderCode code =
        hasFormats
            ? FormatDecoder.standalone(processor.tree(), unit, maxBytes)
            : new TemplateDecoder(processor, unit).build(maxBytes);
    var names = new TreeMap<Integer, Block>();
    code.kinds.forEach(
        kind -> names.put(names.size(), Block.of("return " + language.string(kind.name) + ";")));
    var signature = new Signature(Signature.State.STATIC, Type.TEXT, Signature.integer("kind"));
    unit.defineSwitch(
        "nameOfKind",
        signature,
        "kind",
        names,
        at -> language.constant("Kind", code.kinds.get(at).name));
    return code;
  }

  private static int longest(Processor processor) {
    DecisionTree tree = processor.tree();
    return tree.rules().get(tree.roots().getFirst().rule()).alternatives().stream()
        .mapToInt(it -> it.mask().length())
        .reduce(processor.layout().unitBytes() * 8, Math::max);
  }

  /** The most bytes that count: recursion ends at the longest, but an unknown one may be longer. */
  int maxAvailable() {
    return keys.isEmpty() ? 0x4000 : maxBytes;
  }

  /** The 64-bit words that hold the longest instruction. */
  int windowWords() {
    return Math.ceilDiv(maxBytes, Long.BYTES);
  }
}
