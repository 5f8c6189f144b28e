package dev.opwright.assembler.script;

import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Origin;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.inputs.Inputs;
import dev.opwright.images.elf.Elf;
import dev.opwright.isa.model.Description;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses linker scripts. What it does not know, it refuses by name. */
public final class ScriptParser {
  private static final int MAX_INCLUDES = 100;
  private static final Map<String, Integer> DATA =
      Map.of("BYTE", 1, "SHORT", 2, "LONG", 4, "QUAD", 8, "SQUAD", 8);
  private static final Map<String, Integer> SEGMENTS =
      Map.of(
          "PT_NULL",
          0,
          "PT_LOAD",
          Elf.PT_LOAD,
          "PT_NOTE",
          4,
          "PT_TLS",
          Elf.PT_TLS,
          "PT_GNU_STACK",
          Elf.PT_GNU_STACK,
          "PT_GNU_RELRO",
          0x6474E552);
  private static final List<String> ASSIGNING =
      List.of("=", "+=", "-=", "*=", "/=", "<<=", ">>=", "&=", "|=", "^=");
  private static final Set<String> ORDERS =
      Set.of("SORT", "SORT_BY_NAME", "SORT_BY_ALIGNMENT", "SORT_BY_INIT_PRIORITY", "SORT_NONE");
  private static final List<String> TYPES =
      List.of("NOLOAD", "READONLY", "DSECT", "COPY", "INFO", "OVERLAY", "TYPE");

  private final Description description;
  private final List<Path> folders;
  private final List<Script.Step> steps = new ArrayList<>();
  private final List<Script.Segment> segments = new ArrayList<>();
  private final List<String> needed = new ArrayList<>();
  private Scanner in = new Scanner(Text.of("", ""));
  private TermParser terms = new TermParser(in);
  private @Nullable String entry;
  private boolean placesSections;
  private int includes;

  /** {@code folders} are searched for INCLUDE, after the current one. */
  public ScriptParser(Description description, List<Path> folders) {
    this.description = description;
    this.folders = folders;
  }

  /** Adds a script, which continues those before it. */
  public void read(Source source) {
    within(source, this::command);
  }

  public Script script() {
    return new Script(
        List.copyOf(steps), List.copyOf(segments), entry, List.copyOf(needed), placesSections);
  }

  private void within(Source source, Runnable item) {
    Scanner outer = in;
    in = new Scanner(new Text(Origin.of(source), 0, source.text().length()));
    terms = new TermParser(in);
    while (!in.atEnd()) {
      item(item);
    }
    in = outer;
    terms = new TermParser(in);
  }

  private void block(Runnable item) {
    in.expect("{");
    while (!in.take("}")) {
      if (in.atEnd()) {
        throw in.expected("`}`");
      }
      item(item);
    }
  }

  private void item(Runnable item) {
    if (in.takeWord("INCLUDE")) {
      Text name = in.required(in.section(), "the name of a file");
      if (++includes > MAX_INCLUDES) {
        throw name.mistake(AsmCode.ENDLESS, "a script includes at most " + MAX_INCLUDES + " files");
      }
      within(Source.read(find(name)), item);
    } else if (!in.take(";")) {
      item.run();
    }
  }

  private Path find(Text name) {
    try {
      return Stream.concat(Stream.of(Path.of("")), folders.stream())
          .map(it -> it.resolve(name.toString()))
          .filter(Inputs::isFile)
          .findFirst()
          .orElseThrow(
              () ->
                  name.mistake(
                      AsmCode.BAD_SETTING,
                      "cannot find " + name.quoted(),
                      "name its folder with -L"));
    } catch (InvalidPathException _) {
      throw name.mistake(AsmCode.BAD_SETTING, "this is no name of a file");
    }
  }

  static Refusal unsupported(Text word) {
    return word.mistake(
        AsmCode.UNSUPPORTED,
        word.quoted() + " is not supported in a linker script",
        "docs/linker.md lists what is");
  }

  private void command() {
    if (common(steps)) {
      return;
    }
    Text word = in.required(in.symbol(), "a command");
    switch (word.toString()) {
      case "MEMORY" -> block(this::region);
      case "PHDRS" -> block(this::segment);
      case "SECTIONS" ->
          block(
              () -> {
                if (!common(steps)) {
                  steps.add(output());
                }
              });
      case "EXTERN" -> names().forEach(it -> needed.add(it.toString()));
      case "REGION_ALIAS" -> {
        List<Text> names = names();
        if (names.size() != 2) {
          throw word.mistake(AsmCode.ARGUMENTS, "this takes a new name and a region");
        }
        steps.add(
            new Script.Alias(
                names.getLast(), names.getFirst().toString(), names.getLast().toString()));
      }
      case "OUTPUT_ARCH" ->
          require(
              names().getFirst(),
              description.section("gdb").text("architecture", description.name()) + "(:.*)?",
              description.section("gdb").text("architecture", description.name()).split(":", 2)[0]);
      case "OUTPUT_FORMAT" ->
          require(
              names().getFirst(),
              (description.code().addressBits() > 32 ? "elf64-" : "elf32-")
                  + (description.code().bigEndian() ? "(?!little).*" : "(?!big).*"),
              "");
      default -> throw unsupported(word);
    }
    placesSections |= word.is("SECTIONS") || word.is("MEMORY") || word.is("PHDRS");
  }

  /** Such a command changes nothing, but must be true of the description. */
  private void require(Text given, String pattern, String otherwise) {
    if (!given.toString().equals(otherwise) && !given.toString().matches(pattern)) {
      throw given.mistake(
          AsmCode.BAD_SETTING,
          "this script is for " + given.quoted() + ", not for " + description.name());
    }
  }

  private List<Text> names() {
    in.expect("(");
    var names = new ArrayList<Text>();
    do {
      names.add(in.required(in.pattern(), "a name"));
      in.take(",");
    } while (!in.take(")"));
    return names;
  }

  /** Reads a statement that may stand anywhere, if one comes next. */
  private boolean common(List<Script.Step> out) {
    int start = in.position();
    Text word = in.symbol();
    switch (in.sees("(") ? word.toString() : "") {
      case "ENTRY" -> entry = names().getFirst().toString();
      case "ASSERT" -> out.add(check(word));
      case "PROVIDE", "PROVIDE_HIDDEN", "HIDDEN" -> {
        in.expect("(");
        Text name = in.required(in.symbol(), "a name");
        in.expect("=");
        out.add(
            new Script.Assignment(
                name, name.toString(), terms.term(), !word.is("HIDDEN"), !word.is("PROVIDE")));
        in.expect(")");
      }
      default -> {
        String operator =
            word.isEmpty() || in.sees("==")
                ? null
                : ASSIGNING.stream().filter(in::take).findFirst().orElse(null);
        if (operator == null) {
          in.goTo(start);
          return false;
        } else if (word.is(".") && operator.equals("=") && in.takeWord("ASSERT")) {
          out.add(check(word));
          return true;
        }
        Script.Term value = terms.term();
        out.add(
            new Script.Assignment(
                in.since(start),
                word.toString(),
                operator.equals("=")
                    ? value
                    : new Script.Term.Applied(
                        in.since(start),
                        operator.substring(0, operator.length() - 1),
                        List.of(new Script.Term.Named(word, word.toString()), value)),
                false,
                false));
        if (!in.take(",")) {
          in.expect(";");
        }
      }
    }
    return true;
  }

  private Script.Check check(Text word) {
    in.expect("(");
    Script.Term condition = terms.term();
    in.expect(",");
    String message = in.pattern().toString();
    in.expect(")");
    return new Script.Check(word, condition, message);
  }

  private void region() {
    Text name = in.required(in.section(), "the name of a region");
    var attributes = new StringBuilder();
    for (boolean open = in.take("("); open && !in.take(")"); ) {
      Text letters = in.required(in.pattern(), "`)`");
      if (!letters.toString().matches("(?i)[rwxail!]+")) {
        throw letters.mistake(
            AsmCode.SYNTAX, "the attributes of a region are r, w, x, a, i, l and !");
      }
      attributes.append(letters.toString().toLowerCase(Locale.ROOT));
    }
    in.expect(":");
    Script.Term origin = setting("ORIGIN", "org", "o");
    in.take(",");
    steps.add(
        new Script.Region(
            name, name.toString(), attributes.toString(), origin, setting("LENGTH", "len", "l")));
    in.take(",");
  }

  private Script.Term setting(String... spellings) {
    if (Arrays.stream(spellings).noneMatch(in::takeWord)) {
      throw in.expected("`" + spellings[0] + "`");
    }
    in.expect("=");
    return terms.term();
  }

  private void segment() {
    String name = in.required(in.section(), "the name of a program header").toString();
    Text word = in.required(in.symbol(), "a type, such as PT_LOAD");
    if (!(SEGMENTS.get(word.toString()) instanceof Integer type)) {
      throw unsupported(word);
    }
    segments.add(
        new Script.Segment(name, type, in.takeWord("FLAGS") ? terms.inParentheses() : null));
    if (!in.take(";")) {
      throw unsupported(in.required(in.symbol(), "`;`"));
    }
  }

  /** Whether the likes of {@code (NOLOAD)} come next. */
  static boolean seesType(Scanner in) {
    int start = in.position();
    boolean found = in.take("(") && TYPES.stream().anyMatch(in::takeWord);
    in.goTo(start);
    return found;
  }

  private Script.Output output() {
    Text name = in.required(in.section(), "the name of a section");
    if (name.is("OVERLAY")) {
      throw unsupported(name);
    }
    Script.Term address = in.sees(":") || seesType(in) ? null : terms.term();
    Text type = in.take("(") ? in.symbol() : null;
    if (type != null) {
      if (!type.is("NOLOAD")) {
        throw unsupported(type);
      }
      in.expect(")");
    }
    in.expect(":");
    Script.Term load = in.takeWord("AT") ? terms.inParentheses() : null;
    Script.Term alignment = in.takeWord("ALIGN") ? terms.inParentheses() : null;
    boolean withInput = in.takeWord("ALIGN_WITH_INPUT");
    if (!in.sees("{")) {
      throw unsupported(in.required(in.symbol(), "`{`"));
    }
    var inner = new ArrayList<Script.Step>();
    block(
        () -> {
          if (!common(inner)) {
            inner.add(content());
          }
        });
    Text region = in.take(">") ? in.required(in.section(), "a region") : null;
    Text loadRegion = null;
    if (in.takeWord("AT")) {
      in.expect(">");
      loadRegion = in.required(in.section(), "a region");
    }
    var headers = new ArrayList<Text>();
    while (in.take(":")) {
      headers.add(in.required(in.section(), "a program header"));
    }
    if (in.take("=")) {
      inner.addFirst(filler());
    }
    in.take(",");
    return new Script.Output(
        name,
        name.toString(),
        new Script.Location(address, load, alignment, withInput, region, loadRegion),
        type != null,
        inner,
        headers.isEmpty() ? null : headers);
  }

  /**
   * A plain hex number is a pattern of as many bytes as it has digits for; any other value has
   * four.
   */
  private Script.Filler filler() {
    int start = in.position();
    Script.Term value = terms.term();
    String written = in.since(start).toString().split("\\s|/\\*", 2)[0];
    return new Script.Filler(
        value,
        value instanceof Script.Term.Number && written.matches("0[xX]\\p{XDigit}{1,16}")
            ? (written.length() - 1) / 2
            : 4);
  }

  private Script.Step content() {
    Text word = in.required(in.pattern(), "a pattern for input sections, or `}`");
    if (DATA.get(word.toString()) instanceof Integer bytes) {
      return new Script.Datum(word, bytes, terms.inParentheses());
    }
    boolean kept = word.toString().equals("KEEP");
    if (!kept && !word.toString().equals("FILL")) {
      return inputs(word, false);
    }
    in.expect("(");
    Script.Step step = kept ? inputs(in.required(in.pattern(), "a pattern"), true) : filler();
    in.expect(")");
    return step;
  }

  private Script.Inputs inputs(Text first, boolean kept) {
    List<String> except = exceptions(first);
    Text file = except.isEmpty() ? first : in.required(in.pattern(), "a pattern");
    boolean sorts = file.toString().equals("SORT") || file.toString().equals("SORT_BY_NAME");
    file = sorts || file.toString().equals("SORT_NONE") ? names().getFirst() : file;
    if (file.toString().equals("CONSTRUCTORS")) {
      // For ELF it stands for nothing.
      return new Script.Inputs(file, "*", except, false, List.of(), false);
    } else if (file.toString().matches("[A-Z][A-Z_]+")) {
      throw unsupported(file);
    }
    var sections = new ArrayList<Script.Wanted>();
    for (boolean open = in.take("("); open && !in.take(")"); in.take(",")) {
      sections.add(wanted(new ArrayList<>()));
    }
    return new Script.Inputs(
        file,
        file.toString(),
        except,
        sorts,
        sections.isEmpty() ? List.of(new Script.Wanted("*", List.of(), List.of())) : sections,
        kept);
  }

  private List<String> exceptions(Text word) {
    return word.toString().equals("EXCLUDE_FILE")
        ? names().stream().map(Text::toString).toList()
        : List.of();
  }

  private Script.Wanted wanted(List<String> orders) {
    Text word = in.required(in.pattern(), "a pattern, or `)`");
    if (ORDERS.contains(word.toString()) && orders.size() < 2 && in.take("(")) {
      orders.add(word.toString());
      Script.Wanted inner = wanted(orders);
      in.expect(")");
      return inner;
    }
    List<String> except = exceptions(word);
    if (except.isEmpty() && in.sees("(")) {
      throw unsupported(word);
    }
    return new Script.Wanted(
        (except.isEmpty() ? word : in.required(in.pattern(), "a pattern")).toString(),
        except,
        orders);
  }
}
