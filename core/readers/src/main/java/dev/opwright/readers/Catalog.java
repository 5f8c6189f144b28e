package dev.opwright.readers;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import dev.opwright.isa.Processor;
import dev.opwright.isa.ProcessorCodec;
import dev.opwright.isa.model.Section;
import dev.opwright.isa.model.Section.Fact;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.DescriptionFile;
import dev.opwright.readers.syntax.Term;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Chooses among the bundled descriptions, by what their {@code elf} sections state. */
public final class Catalog {
  /** An architecture's name: a family with its width, or a version, around each extension. */
  private static final Pattern NOT_AN_EXTENSION =
      Pattern.compile("^[a-z]+(32|64)|(\\d+p\\d+)?(_|$)");

  /** Bundled descriptions never change, and loading one takes longer than most builds. */
  private static final Map<String, Processor> LOADED = new ConcurrentHashMap<>();

  /** What each bundled description states for ELF files, without the places. */
  private record Stated(Map<String, Section> byName) {
    static final Span NOWHERE = Source.of("", "").span(0, 0);
    static final Stated ALL =
        Store.OF_USER.cache().get("catalog", ProcessorCodec.CODEC, Stated.class, Stated::parse);

    private static Stated parse() {
      var known = new HashMap<String, Section>();

      Locator.BUNDLED.forEach(it -> stated(it, known));
      Locator.EXTENSIONS.forEach(it -> stated(it, known));
      return new Stated(known);
    }
  }

  private Catalog() {}

  /**
   * The descriptions that may suit an ELF file, the smallest first. If none has all that the file
   * needs, it is the largest with every extension.
   *
   * @param attributes the file's, by vendor and tag
   */
  public static List<String> forElf(int machine, int bits, Map<String, String> attributes) {
    var suited = new ArrayList<String>();
    String fullest = null;
    for (String name : Locator.FOR_ELF) {
      Section elf = stated(name);
      if (elf.number("machine").orElse(0) == machine && elf.number("class").orElse(32) == bits) {
        fullest = name;
        if (missing(elf, attributes).isEmpty()) {
          suited.add(name);
        }
      }
    }
    return suited.isEmpty() && fullest != null ? List.of(fullest(fullest)) : suited;
  }

  /** The extensions that a file's attributes name and a processor lacks. */
  public static List<String> missing(Processor processor, Map<String, String> attributes) {
    return missing(processor.description().section("elf"), attributes);
  }

  private static List<String> missing(Section elf, Map<String, String> attributes) {
    return needed(elf, attributes).stream()
        .filter(it -> !elf.texts("extensions").contains(it))
        .toList();
  }

  /** The extensions that a file's attributes name; none if it does not say. */
  public static List<String> needed(Processor processor, Map<String, String> attributes) {
    return needed(processor.description().section("elf"), attributes);
  }

  private static List<String> needed(Section elf, Map<String, String> attributes) {
    List<Fact> place = elf.facts("attributes");
    String name =
        place.isEmpty()
            ? ""
            : attributes.getOrDefault(
                elf.text("attributes", "") + " " + ((Fact.Number) place.getLast()).value(), "");
    return NOT_AN_EXTENSION.splitAsStream(name).filter(it -> !it.isEmpty()).toList();
  }

  /** A bundled description with every extension that a file's attributes could ask for. */
  public static String fullest(String base) {
    var name = new StringBuilder(base);
    var had = new HashSet<>(stated(base).texts("extensions"));
    for (String extension : Locator.EXTENSIONS.reversed()) {
      List<String> own = stated(extension).texts("extensions");
      if (suits(extension, base) && !had.containsAll(own)) {
        name.insert(base.length(), "+" + extension);
        had.addAll(own);
      }
    }
    return name.toString();
  }

  private static boolean suits(String extension, String base) {
    return stated(extension).number("machine").equals(stated(base).number("machine"));
  }

  /**
   * The smallest bundled description that adds something to another, such as an instruction. Its
   * name continues the other's, or joins an extension to it.
   */
  public static Optional<String> adding(String base, Predicate<Processor> wanted) {
    if (!Locator.BUNDLED.contains(base)) {
      return Optional.empty();
    }
    Predicate<String> has = name -> wanted.test(load(name));
    return Locator.BUNDLED.stream()
        .filter(name -> name.startsWith(base) && !name.equals(base))
        .sorted(Comparator.comparingInt(String::length))
        .filter(has)
        .findFirst()
        .or(
            () ->
                Locator.EXTENSIONS.stream()
                    .filter(it -> suits(it, base) && has.test(fullest(base)))
                    .map(it -> base + "+" + it)
                    .filter(has)
                    .findFirst());
  }

  public static Processor load(String bundled) {
    return LOADED.computeIfAbsent(bundled, Descriptions::load);
  }

  private static Section stated(String name) {
    return Objects.requireNonNull(Stated.ALL.byName.get(name));
  }

  /** The plain numbers and strings of the section. Finding them needs only the parser. */
  private static Section stated(String name, Map<String, Section> known) {
    if (known.get(name) instanceof Section section) {
      return section;
    }
    DescriptionFile file = ExtensionChain.parse(Locator.find(name), new Diagnostics());
    var entries = new HashMap<String, Section.Entry>();
    for (Term.Text parent : file.parents()) {
      stated(parent.text(), known)
          .entries()
          .forEach((key, entry) -> state(entries, key, entry, key.equals("extensions")));
    }
    for (Declaration declaration : file.declarations()) {
      if (declaration instanceof Declaration.Section(var title, var own)
          && title.text().equals("elf")) {
        for (Declaration.Entry entry : own) {
          state(
              entries,
              entry.key().text(),
              new Section.Entry(Stated.NOWHERE, literals(entry.values())),
              entry.adds());
        }
      }
    }
    var section = new Section(entries);
    known.put(name, section);
    return section;
  }

  private static void state(
      Map<String, Section.Entry> entries, String key, Section.Entry entry, boolean adds) {
    var facts = new ArrayList<>(adds ? new Section(entries).facts(key) : List.of());
    facts.addAll(entry.facts());
    entries.put(key, new Section.Entry(entry.span(), facts));
  }

  private static List<Fact> literals(List<Term> values) {
    var facts = new ArrayList<Fact>();
    for (Term value : values) {
      if (value instanceof Term.Number number) {
        facts.add(new Fact.Number(number.value().longValue()));
      } else if (value instanceof Term.Text text) {
        facts.add(new Fact.Text(text.text()));
      }
    }
    return facts;
  }
}
