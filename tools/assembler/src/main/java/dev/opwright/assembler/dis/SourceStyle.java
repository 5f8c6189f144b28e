package dev.opwright.assembler.dis;

import dev.opwright.assembler.gather.GatherOptions;
import dev.opwright.assembler.gather.Trial;
import dev.opwright.isa.Processor;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Section;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How source is spelled for one processor in one dialect. */
public final class SourceStyle {
  /** Who is to read the source. */
  public enum Reader {
    OPWRIGHT,
    /** We or GNU as: text has its own directive, and sections have flags. */
    GNU,
    /** Another assembler too, which has neither our sections nor {@code .encoding}. */
    OTHER
  }

  /** Operators that the other assemblers reserve, and the prefixes of ca65's address sizes. */
  private static final Set<String> RESERVED =
      Set.of(
          "and", "or", "xor", "not", "mod", "shl", "shr", "eq", "ne", "lt", "le", "gt", "ge", "low",
          "high", "nul", "defined", "abs", "f", "s", "z");

  final Reader reader;
  final Trial trial;
  final boolean originMoves;

  /** False if the description gives ASCII characters other codes. */
  final boolean hasText;

  private final Processor processor;
  private final GatherOptions options;
  private final String hex;
  private final boolean bare;
  private final Section.@Nullable Entry lacks;
  private final List<Pattern> lacking;

  /** The description's section {@code name} tells what the real assembler of that name lacks. */
  public SourceStyle(Processor processor, GatherOptions options, Reader reader, String name) {
    Section facts = processor.description().section("assembly");
    this.processor = processor;
    this.options = options;
    this.reader = reader;
    this.trial = new Trial(processor, options);
    this.originMoves = options.dialect().originMovesBytes();
    this.hasText = facts.texts("characters").stream().allMatch(it -> it.codePointAt(0) > '~');
    this.hex = facts.text("hex", "").equals("$") || !trial.isExpression("0x1") ? "$" : "0x";
    this.bare =
        (hex.equals("0x") || reader == Reader.OTHER)
            && has("org")
            && Stream.of("org", "db").noneMatch(processor.matcher()::startsStatement);
    Section tool = reader == Reader.OTHER ? processor.description().section(name) : Section.EMPTY;
    this.lacks = tool.entries().get("lacks");
    this.lacking =
        tool.texts("lacks").stream()
            .map(it -> Pattern.compile(Pattern.quote(it).replace("*", "\\E.*\\Q")))
            .toList();
  }

  private boolean has(String directive) {
    return options.dialect().directives.find(directive) != null;
  }

  /** The first of some directives that the dialect has. Those without a dot may not be usable. */
  private @Nullable String first(String... names) {
    return Stream.of(names)
        .filter(it -> it.startsWith(".") || (bare && !processor.matcher().startsStatement(it)))
        .filter(this::has)
        .findFirst()
        .orElse(null);
  }

  String origin() {
    return bare ? "org" : ".org";
  }

  String bytes() {
    return bare ? "db" : ".byte";
  }

  /** The directive for numbers of so many bytes. */
  @Nullable String words(int size) {
    long word =
        processor
            .description()
            .section("assembly")
            .number("word")
            .orElse(Math.clamp(processor.layout().unitBytes(), 2, 4));
    if (size == 1) {
      return bytes();
    } else if (reader == Reader.OTHER) {
      return size == 2 && word == 2 ? first("dw", ".word") : null;
    }
    return size == word && reader != Reader.GNU
        ? first("dw", ".word")
        : switch (size) {
          case 2 -> first(".2byte");
          case 4 -> first(".4byte", ".dd");
          default -> first(".8byte", ".dq");
        };
  }

  /** It takes a count and a value. */
  @Nullable String fill() {
    return reader == Reader.GNU ? ".space" : first("ds", ".res");
  }

  /** It takes a count and a value. */
  @Nullable String align() {
    return switch (reader) {
      case GNU -> ".balign";
      case OPWRIGHT -> first("align", ".align");
      case OTHER -> null;
    };
  }

  /** Whether labels can count from another address than the one that the bytes go to. */
  boolean hasPhases() {
    return reader != Reader.OTHER && has(".phase") && has(".dephase");
  }

  String equate(String name, long value) {
    return name + (first("equ") != null ? " equ " : " = ") + number(value, 4);
  }

  String number(long value, int digits) {
    String text = Long.toHexString(value);
    return hex + "0".repeat(Math.max(0, digits - text.length())) + text;
  }

  boolean isFreeName(String name) {
    return !RESERVED.contains(name.toLowerCase(Locale.ROOT)) && trial.isFreeName(name);
  }

  /** Whether the real assembler lacks an instruction. It lacks all that an extension adds. */
  boolean lacks(Form form, String text) {
    if (lacks == null) {
      return false;
    }
    List<String> files = processor.description().sources().stream().map(it -> it.name()).toList();
    return files.indexOf(form.variant().origin().span().source().name())
            > files.indexOf(lacks.span().source().name())
        || lacking.stream().anyMatch(it -> it.matcher(text).matches());
  }
}
