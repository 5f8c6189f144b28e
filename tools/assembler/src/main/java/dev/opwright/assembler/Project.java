package dev.opwright.assembler;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.assembler.object.Area;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.diagnostics.inputs.Inputs;
import dev.opwright.images.ImageFormat;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/** A project's options, from {@code opwright.toml}. Its paths count from the file's folder. */
public final class Project {
  public static final String FILE_NAME = "opwright.toml";

  /** No project file. */
  public static final Project NONE = new Project(Path.of(FILE_NAME));

  private enum Kind {
    TEXT("a string"),
    TEXTS("a list of strings"),
    NUMBER("a whole number"),
    FLAG("true or false"),
    TABLE("a table");

    final String description;

    Kind(String description) {
      this.description = description;
    }
  }

  private static final Map<String, Kind> KEYS = new HashMap<>();
  private static final Map<String, Kind> REGION_KEYS = new HashMap<>();

  static {
    list(
        KEYS,
        Kind.TEXT,
        "isa output format dialect device listing symbols map export-labels sld config");
    list(KEYS, Kind.TEXTS, "sources include");
    list(KEYS, Kind.NUMBER, "origin max-code-size base fill word-width lane depth");
    list(
        KEYS,
        Kind.FLAG,
        "gc-modules gc-libraries allow-overlap case-insensitive enable-warnings loader");
    list(KEYS, Kind.TABLE, "defines regions");
    list(REGION_KEYS, Kind.NUMBER, "address size fill load bank");
    list(REGION_KEYS, Kind.TEXT, "space file");
    list(REGION_KEYS, Kind.TEXTS, "sections");
  }

  private static void list(Map<String, Kind> keys, Kind kind, String names) {
    for (String name : names.split(" ")) {
      keys.put(name, kind);
    }
  }

  private final Path file;
  private final Map<String, Object> values = new HashMap<>();
  private final Map<String, String> defines = new LinkedHashMap<>();
  private final Map<Region, String> regions = new LinkedHashMap<>();
  private final List<Diagnostic> faults = new ArrayList<>();

  private Project(Path file) {
    this.file = file;
  }

  /**
   * Reads a project file.
   *
   * @throws Refusal with all its faults, as findings about the build
   */
  public static Project read(Path file) {
    var project = new Project(file);
    // TOML refuses a byte that is not UTF-8 even in a comment, where it does no harm.
    TomlParseResult toml = Toml.parse(new String(Source.bytes(Source.read(file).text()), UTF_8));
    toml.errors()
        .forEach(
            error -> project.fault(error.position(), String.valueOf(error.getMessage()), null));
    if (!toml.hasErrors()) {
      project.take(toml);
    }
    if (!project.faults.isEmpty()) {
      throw new Refusal(project.faults);
    }
    // Even a job that reads only one of the sources must not replace another.
    project.sources().forEach(Inputs::note);
    return project;
  }

  private void fault(@Nullable TomlPosition position, String message, @Nullable String help) {
    String where = position == null ? "" : ", line " + position.line();
    faults.add(
        Diagnostic.ofBuild(AsmCode.BAD_SETTING, file + where + ": " + message).withHelp(help));
  }

  private void take(TomlTable toml) {
    values.putAll(checked(toml, KEYS));
    for (String folder : texts(values, "include")) {
      if (!Files.isDirectory(resolve(folder))) {
        fault(
            toml.inputPositionOf("include"),
            "`include` names " + folder + ", which is no folder",
            "correct it, or remove it");
      }
    }
    if (values.get("defines") instanceof TomlTable table) {
      for (var entry : table.entrySet()) {
        Object value = entry.getValue();
        if (!(value instanceof String || value instanceof Long || value instanceof Boolean)) {
          fault(
              table.inputPositionOf(List.of(entry.getKey())),
              "`" + entry.getKey() + "` must be a whole number, true, false or a string",
              null);
        }
        defines.put(
            entry.getKey(), value instanceof Boolean on ? (on ? "1" : "0") : value.toString());
      }
    }
    if (values.get("regions") instanceof TomlTable table) {
      var names = new ArrayList<>(table.keySet());
      names.sort(
          Comparator.comparingInt(
              name ->
                  table.inputPositionOf(List.of(name)) instanceof TomlPosition at ? at.line() : 0));
      names.forEach(name -> region(name, table));
    }
    text("dialect")
        .filter(it -> Dialect.named(it).isEmpty())
        .ifPresent(it -> unknown(toml, "dialect", Dialect.values()));
    text("format")
        .filter(_ -> format().isEmpty())
        .ifPresent(it -> unknown(toml, "format", ImageFormat.values()));
  }

  private void unknown(TomlTable toml, String key, Object[] known) {
    fault(
        toml.inputPositionOf(key),
        "there is no %s `%s`".formatted(key, values.get(key)),
        "choose from " + Arrays.toString(known).toLowerCase(Locale.ROOT));
  }

  private void region(String name, TomlTable all) {
    TomlPosition position = all.inputPositionOf(List.of(name));
    Map<String, Object> given =
        all.get(List.of(name)) instanceof TomlTable table ? checked(table, REGION_KEYS) : Map.of();
    if (!(given.get("address") instanceof Long address)
        || !(given.get("size") instanceof Long size)) {
      fault(position, "region `" + name + "` needs an address and a size", null);
      return;
    }
    Optional<String> output =
        text(given, "file").map(it -> it.equals(Region.NO_FILE) ? it : resolve(it).toString());
    regions.put(
        new Region(
            name,
            text(given, "space"),
            address,
            size,
            number(given, "fill"),
            number(given, "load"),
            output,
            texts(given, "sections").stream()
                .flatMap(names -> Arrays.stream(names.split("[\\s,]+")))
                .filter(section -> !section.isEmpty())
                .toList(),
            Area.bankOf(number(given, "bank"))),
        file + (position == null ? "" : ", line " + position.line()));
  }

  /** The entries that have a known key and the right type. An underscore counts as a hyphen. */
  private Map<String, Object> checked(TomlTable table, Map<String, Kind> keys) {
    var good = new HashMap<String, Object>();
    for (var entry : table.entrySet()) {
      String key = entry.getKey().replace('_', '-');
      Kind kind = keys.get(key);
      Object value = entry.getValue();
      TomlPosition position = table.inputPositionOf(List.of(entry.getKey()));
      if (kind == null) {
        fault(
            position,
            "there is no key `" + key + "`",
            Suggestions.didYouMean(
                key,
                keys.keySet(),
                "the keys are " + String.join(", ", new TreeSet<>(keys.keySet()))));
      } else if (!hasKind(value, kind)) {
        fault(position, "`" + key + "` must be " + kind.description, null);
      } else if (value instanceof String text && text.isBlank()) {
        fault(position, "`" + key + "` is empty", "give it a value, or remove the line");
      } else if (good.put(key, value) != null) {
        fault(position, "`" + key + "` is set twice", "an underscore counts as a hyphen");
      }
    }
    return good;
  }

  private static boolean hasKind(Object value, Kind kind) {
    return switch (kind) {
      case TEXT -> value instanceof String;
      case TEXTS ->
          value instanceof String
              || value instanceof TomlArray list
                  && list.toList().stream().allMatch(String.class::isInstance);
      case NUMBER -> value instanceof Long;
      case FLAG -> value instanceof Boolean;
      case TABLE -> value instanceof TomlTable;
    };
  }

  private static Optional<String> text(Map<String, Object> from, String key) {
    return Optional.ofNullable((String) from.get(key));
  }

  private static OptionalLong number(Map<String, Object> from, String key) {
    return from.get(key) instanceof Long value ? OptionalLong.of(value) : OptionalLong.empty();
  }

  private static List<String> texts(Map<String, Object> from, String key) {
    return switch (from.get(key)) {
      case null -> List.of();
      case String one -> List.of(one);
      case Object list -> ((TomlArray) list).toList().stream().map(String.class::cast).toList();
    };
  }

  private Path resolve(String path) {
    try {
      return file.resolveSibling(path);
    } catch (InvalidPathException _) {
      throw new Refusal(
          Diagnostic.ofBuild(
              AsmCode.BAD_SETTING, file + ": `" + path + "` cannot be the name of a file"));
    }
  }

  public Optional<String> text(String key) {
    return text(values, key);
  }

  public OptionalLong number(String key) {
    return number(values, key);
  }

  public boolean flag(String key) {
    return values.get(key) instanceof Boolean on && on;
  }

  /** Where its paths count from; the current folder if there is no project file. */
  public Path folder() {
    return file.toAbsolutePath().resolveSibling(".");
  }

  public Optional<Path> path(String key) {
    return text(key).map(this::resolve);
  }

  /** A bundled name or the path of a description, or several of those joined by {@code +}. */
  public Optional<String> isa() {
    return text("isa")
        .map(
            it ->
                Files.exists(resolve(it))
                    ? located(it)
                    : Arrays.stream(it.split("\\+", -1))
                        .map(this::located)
                        .collect(Collectors.joining("+")));
  }

  private String located(String description) {
    return description.contains(".") ? resolve(description).toString() : description;
  }

  public List<Path> sources() {
    return texts(values, "sources").stream().map(this::resolve).toList();
  }

  public List<Path> includeFolders() {
    return texts(values, "include").stream().map(this::resolve).toList();
  }

  public Map<String, String> defines() {
    return Collections.unmodifiableMap(defines);
  }

  public Optional<ImageFormat> format() {
    return text("format")
        .flatMap(
            name ->
                Arrays.stream(ImageFormat.values())
                    .filter(it -> it.name().equalsIgnoreCase(name))
                    .findFirst());
  }

  /** Gives an assembler every option that concerns it, and then the folders of Z80_INCLUDE. */
  public void configure(Assembler assembler) {
    text("dialect").flatMap(Dialect::named).ifPresent(assembler::dialect);
    text("device").ifPresent(assembler::device);
    path("config").ifPresent(assembler::configuration);
    number("origin").ifPresent(assembler::origin);
    number("max-code-size").ifPresent(assembler::maxSize);
    includeFolders().forEach(assembler::includeFolder);
    for (String folder :
        System.getenv().getOrDefault("Z80_INCLUDE", "").split(File.pathSeparator, -1)) {
      if (!folder.isEmpty()) {
        assembler.includeFolder(Path.of(folder));
      }
    }
    defines.forEach(assembler::define);
    regions.forEach(assembler::region);
    assembler
        .sweepModules(flag("gc-modules"))
        .sweepLibraries(flag("gc-libraries"))
        .allowOverlap(flag("allow-overlap"))
        .ignoreCase(flag("case-insensitive"))
        .warnOfUnusedLabels(flag("enable-warnings"));
  }
}
