package dev.opwright.generator.decoder;

import dev.opwright.generator.source.Block;
import dev.opwright.generator.source.Language;
import dev.opwright.generator.source.Language.Type;
import dev.opwright.generator.source.Signature;
import dev.opwright.generator.source.Unit;
import dev.opwright.generator.text.Identifiers;
import dev.opwright.generator.text.Template;
import dev.opwright.isa.Processor;
import dev.opwright.isa.tree.DecisionTree;
import dev.opwright.isa.tree.Extent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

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
            ? FormatDecoder.standalone(processor, unit, maxBytes)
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

  /** The variables that both languages' templates have; {@code folder} holds one's templates. */
  Map<String, String> variables(Processor processor, String folder) {
    var values = new HashMap<String, String>();
    values.put("description", Identifiers.comment(processor.description().name()));
    values.put("max_length", Integer.toString(maxBytes));
    // Recursion ends at the longest instruction, but an unknown one may be longer.
    values.put("max_available", Integer.toString(keys.isEmpty() ? 0x4000 : maxBytes));
    values.put(
        "load",
        Template.bundled(folder + (maxBytes <= Long.BYTES ? "/load-short.txt" : "/load-long.txt"))
            .text());
    values.put(
        "table",
        table.isEmpty() ? "" : Template.bundled(folder + "/table.txt").fill(Map.of("rows", table)));
    return values;
  }

  /** Its fields, after the one that holds the instruction's bytes. */
  List<Field> allFields() {
    var window =
        new Field(
            Type.LONG, "window", maxBytes <= Long.BYTES ? 0 : Math.ceilDiv(maxBytes, Long.BYTES));
    return Stream.concat(Stream.of(window), fields.stream()).toList();
  }

  /** A line for each constant; {@code form} takes its name and its number. */
  static String declare(String form, List<Constant> constants, int first) {
    var out = new StringBuilder();
    for (int at = 0; at < constants.size(); at++) {
      Constant one = constants.get(at);
      out.append(
              (form.formatted(one.name, first + at) + " // " + Identifiers.comment(one.comment))
                  .strip())
          .append('\n');
    }
    return out.toString();
  }
}
