package dev.opwright.assembler.directives;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Area;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Refusal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;

/** The directives that declare regions and name further output files. */
public final class Destinations {
  /** {@code region NAME, ADDRESS, SIZE}, and then any {@code key = value}. */
  public static final Directive REGION = Directive.of(Destinations::region);

  public static final Directive OUTPUT = Directive.of(Destinations::output);

  public static final Directive END_OUTPUT =
      Directive.of(
          (statement, context) -> {
            context.noOperands(statement);
            context.sections.sendTo(null);
          },
          Trait.ALONE);

  /** {@code savebin FILE, START[, LENGTH]} writes memory as it is at that line. */
  public static final Directive SAVE =
      Directive.of((statement, context) -> context.out.request(save(statement, context)));

  private static final List<String> REGION_KEYS =
      List.of("address", "size", "space", "fill", "load", "file", "sections", "bank");

  /** The files that {@code output} has named. */
  private static final class Opened implements Context.State {
    final Set<String> files = new HashSet<>();
  }

  private Destinations() {}

  private static void region(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 3, REGION_KEYS.size() + 1);
    var given = new HashMap<String, Text>();
    for (int index = 1; index < operands.size(); index++) {
      Text operand = operands.get(index);
      Text word = context.syntax.firstWord(operand);
      Text rest = operand.after(word.end());
      boolean named = rest.first() == '=';
      String key =
          named
              ? word.toString().toLowerCase(Locale.ROOT)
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
        key -> Optional.ofNullable(given.get(key)).map(context.strings::plain);
    Function<String, OptionalLong> number =
        key ->
            given.get(key) instanceof Text value
                ? OptionalLong.of(context.decide(value, statement))
                : OptionalLong.empty();
    String name = context.name(operands.getFirst());
    Optional<String> file =
        Optional.ofNullable(given.get("file")).map(it -> outputName(it, context));
    long address =
        number
            .apply("address")
            .orElseThrow(
                () -> statement.body().mistake(AsmCode.BAD_REGION, "a region needs an address"));
    long size = number.apply("size").orElse(0);
    OptionalLong fill = number.apply("fill");
    OptionalLong load = number.apply("load");
    OptionalInt bank = Area.bankOf(number.apply("bank"));
    try {
      context.sections.declare(
          new Area(
              name,
              context.sections.regions().memory(name, text.apply("space")),
              address,
              size,
              fill,
              load,
              file,
              text.apply("sections")
                  .map(it -> List.of(it.strip().split("[ ,]+")))
                  .orElse(List.of()),
              bank));
    } catch (Refusal refusal) {
      throw statement.body().mistake(AsmCode.BAD_REGION, refusal.findings().getFirst().message());
    }
  }

  private static void output(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 1, 2);
    if (operands.size() > 1 && !operands.get(1).is("t")) {
      throw operands
          .get(1)
          .mistake(AsmCode.UNSUPPORTED, "adding to an existing file is not supported");
    }
    String file = outputName(operands.getFirst(), context);
    if (!context.state(Opened.class, Opened::new).files.add(file)) {
      throw operands
          .getFirst()
          .mistake(
              AsmCode.UNSUPPORTED,
              "opening " + file + " again, which would drop its bytes so far, is not supported",
              "name another file, or keep its lines together");
    }
    context.out.request(new Request.Output(statement.body(), file));
    context.sections.sendTo(file);
  }

  private static Request.Save save(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 2, 3);
    Expression start = context.parse(operands.get(1));
    Expression length = operands.size() > 2 ? context.parse(operands.get(2)) : null;
    return new Request.Save(
        statement.body(),
        context.sections.split(),
        outputName(operands.getFirst(), context),
        start,
        length);
  }

  /** Assembling someone's source must not write all over the disk. */
  public static String outputName(Text written, Context context) {
    String name = context.strings.plain(written).replace('\\', '/');
    if (name.isEmpty() || name.matches("(?s)(/|.:).*|(.*/)?\\.\\.(/.*)?|.*\\p{Cntrl}.*")) {
      throw written.mistake(
          FileCode.FILE_ACCESS,
          "a source may only write files within the current folder",
          "use a relative name without `..`");
    }
    return name;
  }
}
