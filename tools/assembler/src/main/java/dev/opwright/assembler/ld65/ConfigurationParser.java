package dev.opwright.assembler.ld65;

import dev.opwright.assembler.ld65.Configuration.Kind;
import dev.opwright.assembler.ld65.Configuration.MemoryArea;
import dev.opwright.assembler.ld65.Configuration.SegmentRule;
import dev.opwright.assembler.ld65.Configuration.SymbolRule;
import dev.opwright.assembler.ld65.Configuration.Term;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Origin;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Suggestions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads an ld65 configuration: blocks of entries, each a name and its attributes. */
final class ConfigurationParser {
  private static final Pattern TOKEN = Pattern.compile("#[^\\n]*|\"[^\"\\n]*\"|[$%]?\\w+|\\S");
  private static final int MAX_TERMS = 200;

  /** The attributes whose values are expressions. */
  private static final Set<String> NUMERIC =
      Set.of(
          "start", "size", "fillval", "bank", "align", "align_load", "offset", "value", "default");

  /** An attribute's first token, and its expression if it is numeric. */
  private record Value(Text first, Term term) {}

  private final Map<String, MemoryArea> areas = new LinkedHashMap<>();
  private final Map<String, SegmentRule> segments = new LinkedHashMap<>();
  private final Map<String, SymbolRule> symbols = new LinkedHashMap<>();
  private final Deque<Text> tokens = new ArrayDeque<>();
  private Text end = Text.of("", "");
  private long start = 0x200;
  private int terms;

  Configuration read(Source source, List<String> definitions) {
    scan(source);
    while (!tokens.isEmpty()) {
      block();
    }
    if (areas.isEmpty()) {
      throw end.mistake(
          AsmCode.SYNTAX, "a configuration needs a `MEMORY` block with at least one area");
    }
    for (String definition : definitions) {
      scan(Source.of("--defsym", definition));
      Text name = next();
      expect("=");
      terms = 0;
      symbols.put(name.toString(), new SymbolRule(name, sum(), false));
      expect(";");
    }
    return new Configuration(
        List.copyOf(areas.values()), List.copyOf(segments.values()), symbols, start);
  }

  private void scan(Source source) {
    var whole = new Text(Origin.of(source), 0, source.text().length());
    end = whole.part(whole.end(), whole.end());
    for (Matcher match = TOKEN.matcher(source.text()); match.find(); ) {
      if (whole.at(match.start()) != '#') {
        tokens.add(whole.part(match.start(), match.end()));
      }
    }
  }

  private Text peek() {
    return tokens.isEmpty() ? end : tokens.element();
  }

  private Text next() {
    return tokens.isEmpty() ? end : tokens.pop();
  }

  private boolean take(String sign) {
    return peek().is(sign) && tokens.poll() != null;
  }

  private void expect(String sign) {
    if (!take(sign)) {
      throw peek().mistake(AsmCode.SYNTAX, "expected `" + sign + "`");
    }
  }

  private static String lower(Text word) {
    return word.toString().toLowerCase(Locale.ROOT);
  }

  private void block() {
    Text title = next();
    Consumer<Text> entry =
        switch (lower(title)) {
          case "memory" -> this::area;
          case "segments" -> this::segment;
          case "symbols" -> this::symbol;
          case "features" -> this::feature;
          case "files" -> _ -> choice(attributes("format"), "format", "bin", "bin binary");
          case "formats" ->
              name -> {
                throw name.mistake(AsmCode.UNSUPPORTED, "only the format `bin` is supported");
              };
          default ->
              throw title.mistake(
                  AsmCode.SYNTAX, "expected MEMORY, SEGMENTS, SYMBOLS, FEATURES or FILES");
        };
    expect("{");
    while (!take("}")) {
      Text name = next();
      if (!name.toString().matches("[A-Za-z_]\\w*|\".*\"|%O")) {
        throw name.mistake(AsmCode.SYNTAX, "expected a name or `}`");
      }
      expect(":");
      entry.accept(name);
    }
  }

  private Map<String, Value> attributes(String known) {
    var given = new HashMap<String, Value>();
    List<String> keys = List.of(known.split(" "));
    while (!take(";")) {
      Text key = next();
      if (!keys.contains(lower(key))) {
        throw key.mistake(
            AsmCode.SYNTAX,
            "expected `;` or an attribute",
            "here there are " + String.join(", ", keys));
      }
      take("=");
      Text first = peek();
      terms = 0;
      Term term = NUMERIC.contains(lower(key)) ? sum() : _ -> 0;
      if (!NUMERIC.contains(lower(key))) {
        next();
      }
      if (given.put(lower(key), new Value(first, term)) != null) {
        throw key.mistake(AsmCode.DUPLICATE, key.quoted() + " is given twice");
      }
      take(",");
    }
    return given;
  }

  private static Value required(Map<String, Value> given, String key, Text name) {
    if (given.get(key) instanceof Value value) {
      return value;
    }
    throw name.mistake(AsmCode.SYNTAX, name.quoted() + " needs the attribute `" + key + "`");
  }

  private static String choice(
      Map<String, Value> given, String key, String otherwise, String known) {
    if (!(given.get(key) instanceof Value value)) {
      return otherwise;
    } else if (!List.of(known.split(" ")).contains(lower(value.first))) {
      throw value.first.mistake(
          AsmCode.UNSUPPORTED, "expected one of: " + known.replace(" ", ", "));
    }
    return lower(value.first);
  }

  private static boolean flag(Map<String, Value> given, String key) {
    return choice(given, key, "no", "yes no true false").matches("yes|true");
  }

  private static int constant(
      Map<String, Value> given, String key, int otherwise, int least, int most) {
    if (!(given.get(key) instanceof Value value)) {
      return otherwise;
    }
    long number =
        value.term.value(
            name -> {
              throw name.mistake(AsmCode.SYNTAX, "`" + key + "` takes a constant");
            });
    if (number < least || number > most) {
      throw value.first.mistake(
          AsmCode.OUT_OF_RANGE, "`%s` is from %d to %d".formatted(key, least, most));
    }
    return (int) number;
  }

  private static <T> void declare(Map<String, T> all, Text name, T entry) {
    if (all.put(name.toString(), entry) != null) {
      throw name.mistake(AsmCode.DUPLICATE, name.quoted() + " is declared twice");
    }
  }

  private void area(Text name) {
    Map<String, Value> given = attributes("start size type file define fill fillval bank");
    choice(given, "type", "rw", "ro rw");
    String file = Configuration.MAIN_OUTPUT;
    if (given.get("file") instanceof Value(Text written, _) && !written.is(file)) {
      if (!written.toString().matches("\".*\"")) {
        throw written.mistake(AsmCode.SYNTAX, "expected a name in quotes, or %O");
      }
      file = written.part(written.start() + 1, written.end() - 1).toString();
    }
    declare(
        areas,
        name,
        new MemoryArea(
            name,
            required(given, "start", name).term,
            required(given, "size", name).term,
            file,
            flag(given, "fill"),
            constant(given, "fillval", 0, 0, 255),
            flag(given, "define"),
            given.get("bank") instanceof Value bank ? bank.term : null));
  }

  private MemoryArea areaNamed(Text name) {
    if (areas.get(name.toString()) instanceof MemoryArea area) {
      return area;
    }
    throw name.mistake(
        AsmCode.BAD_REGION,
        "there is no memory area " + name.quoted() + " above",
        Suggestions.didYouMean(name.toString(), areas.keySet()));
  }

  private void segment(Text name) {
    Map<String, Value> given =
        attributes("load run type define optional align align_load start offset fillval");
    MemoryArea load = areaNamed(required(given, "load", name).first);
    Kind kind =
        switch (choice(given, "type", "rw", "ro rw bss zp overwrite")) {
          case "bss", "zp" -> Kind.RESERVED;
          case "overwrite" -> Kind.OVERWRITING;
          default -> Kind.STORED;
        };
    Value place = given.getOrDefault("start", given.get("offset"));
    if (Stream.of("align", "start", "offset").filter(given::containsKey).count() > 1) {
      throw name.mistake(
          AsmCode.BAD_REGION, "a segment takes only one of `align`, `start` and `offset`");
    } else if (kind == Kind.OVERWRITING && place == null) {
      throw name.mistake(AsmCode.BAD_REGION, "a segment that overwrites needs `start` or `offset`");
    }
    declare(
        segments,
        name,
        new SegmentRule(
            name,
            load,
            given.get("run") instanceof Value run ? areaNamed(run.first) : load,
            kind,
            constant(given, "align", 1, 1, 1 << 16),
            constant(given, "align_load", 1, 1, 1 << 16),
            place == null ? null : place.term,
            given.containsKey("offset"),
            constant(given, "fillval", load.fillValue(), 0, 255),
            flag(given, "define"),
            flag(given, "optional")));
  }

  private void symbol(Text name) {
    Map<String, Value> given = attributes("type value addrsize");
    required(given, "type", name);
    choice(given, "addrsize", "abs", "zp zeropage direct abs absolute near far long dword");
    String type = choice(given, "type", "", "export import weak");
    declare(
        symbols,
        name,
        new SymbolRule(
            name,
            type.equals("import") ? null : required(given, "value", name).term,
            type.equals("weak")));
  }

  /**
   * {@code CONDES} concerns the tables of directives that are refused, so it can change nothing.
   */
  private void feature(Text name) {
    if (name.is("startaddress")) {
      start = constant(attributes("default"), "default", (int) start, 0, 0xFF_FFFF);
    } else if (name.is("condes")) {
      attributes("segment label count type order import");
    } else {
      throw name.mistake(AsmCode.SYNTAX, "expected STARTADDRESS or CONDES");
    }
  }

  private Term sum() {
    Term sum = product();
    while (peek().is("+") || peek().is("-")) {
      long sign = next().is("+") ? 1 : -1;
      Term left = sum;
      Term right = product();
      sum = names -> left.value(names) + sign * right.value(names);
    }
    return sum;
  }

  private Term product() {
    Term product = factor();
    while (peek().is("*") || peek().is("/")) {
      Text sign = next();
      Term left = product;
      Term right = factor();
      product =
          names -> {
            long by = right.value(names);
            if (by == 0 && sign.is("/")) {
              throw sign.mistake(AsmCode.OUT_OF_RANGE, "this divides by zero");
            }
            return sign.is("*") ? left.value(names) * by : left.value(names) / by;
          };
    }
    return product;
  }

  private Term factor() {
    Text token = next();
    String text = token.toString();
    if (++terms > MAX_TERMS) {
      throw token.mistake(AsmCode.ENDLESS, "an expression has up to " + MAX_TERMS + " terms");
    } else if (token.is("(")) {
      Term inner = sum();
      expect(")");
      return inner;
    } else if (token.is("-") || token.is("+")) {
      Term of = factor();
      return token.is("+") ? of : names -> -of.value(names);
    } else if (text.matches("[A-Za-z_]\\w*|%S")) {
      return names -> names.applyAsLong(token);
    } else if (!text.matches("(\\$|0x)\\p{XDigit}{1,15}|\\d{1,18}")) {
      throw token.mistake(AsmCode.SYNTAX, "expected a value");
    }
    long number =
        text.matches("\\d+")
            ? Long.parseLong(text)
            : Long.parseLong(text.replaceFirst("\\$|0x", ""), 16);
    return _ -> number;
  }
}
