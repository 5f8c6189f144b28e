package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.Region;
import dev.opwright.assembler.program.Deferred;
import dev.opwright.assembler.program.Expression;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.FileCode;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/** The directives that declare regions and name further output files. */
final class Destinations {
  private static final List<String> REGION_KEYS =
      List.of("address", "size", "space", "fill", "load", "file", "sections");

  private final Gather gather;
  private final Sections sections;

  Destinations(Gather gather, Sections sections) {
    this.gather = gather;
    this.sections = sections;
  }

  /** {@code region NAME, ADDRESS, SIZE}, and then any {@code key = value}. */
  void region(Statement statement) {
    List<Text> operands = gather.operands(statement, 3, REGION_KEYS.size() + 1);
    var given = new HashMap<String, Text>();
    for (int index = 1; index < operands.size(); index++) {
      Text operand = operands.get(index);
      int wordEnd = gather.syntax.endOfWord(operand, operand.start());
      Text rest = operand.after(wordEnd);
      boolean named = rest.first() == '=';
      String key =
          named
              ? operand.part(operand.start(), wordEnd).toString().toLowerCase(Locale.ROOT)
              : index < 3 ? REGION_KEYS.get(index - 1) : "";
      if (!REGION_KEYS.contains(key)
          || given.put(key, named ? rest.after(rest.start() + 1) : operand) != null) {
        throw operand.mistake(
            AsmCode.BAD_REGION,
            "expected `key = value`, each key once",
            "the keys are " + String.join(", ", REGION_KEYS));
      }
    }
    Function<String, Optional<String>> text =
        key -> Optional.ofNullable(given.get(key)).map(gather.strings::plain);
    Function<String, OptionalLong> number =
        key ->
            given.get(key) instanceof Text value
                ? OptionalLong.of(gather.decide(value, statement))
                : OptionalLong.empty();
    if (given.get("file") instanceof Text file) {
      outputName(file);
    }
    var region =
        new Region(
            gather.name(operands.getFirst()),
            text.apply("space"),
            number.apply("address").orElse(0),
            number.apply("size").orElse(0),
            number.apply("fill"),
            number.apply("load"),
            text.apply("file"),
            text.apply("sections").map(it -> List.of(it.split("[ ,]+"))).orElse(List.of()));
    String problem = gather.regions.declare(region);
    if (problem != null) {
      throw statement.body().mistake(AsmCode.BAD_REGION, problem);
    }
    sections.regionDeclared();
  }

  void output(Statement statement) {
    List<Text> operands = gather.operands(statement, 1, 2);
    if (operands.size() > 1 && !operands.get(1).is("t")) {
      throw operands
          .get(1)
          .mistake(AsmCode.UNSUPPORTED, "adding to an existing file is not supported");
    }
    sections.sendTo(outputName(operands.getFirst()));
  }

  void save(Statement statement) {
    List<Text> operands = gather.operands(statement, 2, 3);
    Expression length = operands.size() > 2 ? gather.parser.parse(operands.get(2)) : null;
    gather.program.deferred.add(
        new Deferred.Save(
            sections.fragment(),
            statement.body(),
            outputName(operands.getFirst()),
            gather.parser.parse(operands.get(1)),
            length));
  }

  /** Assembling someone's source must not write all over the disk. */
  private String outputName(Text written) {
    String name = gather.strings.plain(written).replace('\\', '/');
    if (name.isEmpty() || name.matches("(?s)(/|.:).*|(.*/)?\\.\\.(/.*)?|.*\\p{Cntrl}.*")) {
      throw written.mistake(
          FileCode.FILE_ACCESS,
          "a source may only write files within the current folder",
          "use a relative name without `..`");
    }
    return name;
  }
}
