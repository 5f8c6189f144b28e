package dev.opwright.readers.elaborate;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.model.Modes;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.Term;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The top-level names. Each is worked out when first used, so order does not matter, and what an
 * extending file redefines also holds within the files that it extends.
 */
final class Globals {
  private record Entry(Declaration.Named declaration, int file) {}

  /** A {@code parameter} is a constant or a type, which needs no {@code replace}. */
  private record Definition(boolean parameter, Span span, int file, boolean replaces) {}

  private final Mistakes mistakes;
  private final Function<Declaration.Named, Value> define;
  final boolean incomplete;
  private final Map<String, Entry> entries = new LinkedHashMap<>();
  private final Map<String, Value> values = new HashMap<>();
  private final Set<String> underWay = new HashSet<>();

  private final Map<String, List<Definition>> definitions = new LinkedHashMap<>();
  private final Map<String, Span> claimed = new HashMap<>();

  /** Where each hook, interrupt and timer is, under a name such as {@code on reset}. */
  final Map<String, Span> events = new LinkedHashMap<>();

  private @Nullable List<String> modeNames;

  Globals(Mistakes mistakes, Function<Declaration.Named, Value> define) {
    this.mistakes = mistakes;
    this.define = define;
    this.incomplete = mistakes.findings.hasErrors();
  }

  /** Adds a declaration from the file of that position; later files win. */
  void declare(Declaration.Named declaration, int file, boolean replaces) {
    Term.Name name = declaration.name();
    note(name.text(), declaration instanceof Declaration.Constant, name.span(), file, replaces);
    Entry earlier = entries.get(name.text());
    if (earlier == null || earlier.file < file) {
      entries.put(name.text(), new Entry(declaration, file));
    }
  }

  /** Notes a definition, for {@link #checkRedefinitions}. */
  void note(String name, boolean parameter, Span span, int file, boolean replaces) {
    definitions
        .computeIfAbsent(name, _ -> new ArrayList<>(1))
        .add(new Definition(parameter, span, file, replaces));
  }

  /** A redefinition changes the parent's own instructions, so it must be meant. */
  void checkRedefinitions() {
    definitions.forEach(
        (name, all) -> {
          all.sort(Comparator.comparingInt(Definition::file));
          if (all.getFirst().replaces) {
            mistakes.report(
                all.getFirst().span,
                IsaCode.UNKNOWN_NAME,
                "no earlier file defines `" + name + "`",
                Suggestions.didYouMean(name, definitions.keySet(), "leave out `replace`"));
          }
          for (int at = 1; at < all.size(); at++) {
            Definition earlier = all.get(at - 1);
            Definition later = all.get(at);
            if (earlier.file == later.file
                || !(later.replaces || (earlier.parameter && later.parameter))) {
              mistakes.findings.add(
                  Diagnostic.at(IsaCode.DUPLICATE, later.span, "`" + name + "` is defined twice")
                      .with(earlier.span, "first defined here")
                      .withHelp(
                          earlier.file == later.file
                              ? "rename one of them"
                              : "rename this one, or put `replace` before its declaration to change"
                                  + " every use of the other"));
            }
          }
        });
  }

  /** Refuses a setting that its file has made already. An extending file may make it anew. */
  void claim(String setting, Span span) {
    Span earlier = claimed.put(setting, span);
    if (earlier != null && earlier.source().name().equals(span.source().name())) {
      throw new Refusal(
          Diagnostic.at(IsaCode.DUPLICATE, span, setting + " is given twice")
              .with(earlier, "first given here")
              .withHelp("keep one of them"));
    }
  }

  @Nullable Value find(Term.Name name) {
    Value value = values.get(name.text());
    Entry entry = entries.get(name.text());
    if (value != null || entry == null) {
      return value;
    }
    if (!underWay.add(name.text())) {
      throw IsaCode.RECURSION.refusal(
          name.span(), "`" + name.text() + "` is defined in terms of itself", "break the cycle");
    }
    value = mistakes.attempt(() -> define.apply(entry.declaration));
    value = value == null ? new Value.Broken() : value;
    underWay.remove(name.text());
    values.put(name.text(), value);
    return value;
  }

  /** Whether a name is declared as something that can be called, or that can be a type. */
  boolean declaresCallable(String name) {
    Entry entry = entries.get(name);
    return entry != null
        && switch (entry.declaration) {
          case Declaration.Function _,
              Declaration.Constant _,
              Declaration.Operand _,
              Declaration.Rule _ ->
              true;
          default -> false;
        };
  }

  /** The modes, in the order of their bits in a setting. */
  List<String> modeNames() {
    if (modeNames == null) {
      modeNames =
          declarations().stream()
              .filter(Declaration.Mode.class::isInstance)
              .map(it -> it.name().text())
              .limit(Modes.MAX)
              .toList();
    }
    return modeNames;
  }

  boolean declaresFormat(String name) {
    Entry entry = entries.get(name);
    return entry != null && entry.declaration instanceof Declaration.Format;
  }

  /** What to throw for a name that nothing defines. */
  RuntimeException unknown(Term.Name name, String remedy) {
    // After a syntax error the name may be that of the declaration that was lost.
    if (incomplete && declaredInText(name)) {
      return new Mistakes.AlreadyReported();
    }
    return IsaCode.UNKNOWN_NAME.refusal(
        name.span(), "`" + name.text() + "` is not defined", remedy);
  }

  private static boolean declaredInText(Term.Name name) {
    return java.util.regex.Pattern.compile(
            "(?m)^\\s*\\w+ +(?:\\w+,? +){0,20}"
                + java.util.regex.Pattern.quote(name.text())
                + "\\b")
        .matcher(name.span().source().text())
        .find();
  }

  Set<String> names() {
    return entries.keySet();
  }

  /** The declarations in force, by file and then by place. */
  List<Declaration.Named> declarations() {
    var sorted = new ArrayList<>(entries.values());
    sorted.sort(Comparator.comparingInt(Entry::file));
    return sorted.stream().map(Entry::declaration).toList();
  }

  Map<String, Span> places() {
    var places = new LinkedHashMap<String, Span>();
    entries.forEach((name, entry) -> places.put(name, entry.declaration.name().span()));
    places.putAll(events);
    return places;
  }
}
