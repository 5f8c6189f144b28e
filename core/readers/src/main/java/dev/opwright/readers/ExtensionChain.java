package dev.opwright.readers;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.readers.isa.IsaParser;
import dev.opwright.readers.syntax.DescriptionFile;
import dev.opwright.readers.syntax.Term;
import dev.opwright.readers.vadl.VadlReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A description's file with all that it extends: each once, and each after its parents. */
final class ExtensionChain {
  private static final int MAX_GENERATIONS = 64;

  /** Choosing among the bundled descriptions parses them, and they never change. */
  private static final Map<String, DescriptionFile> BUNDLED = new ConcurrentHashMap<>();

  private final Diagnostics findings;
  private final List<DescriptionFile> files = new ArrayList<>();
  private final Set<String> seen = new HashSet<>();
  private final Set<String> underWay = new HashSet<>();

  private boolean complete = true;

  private ExtensionChain(Diagnostics findings) {
    this.findings = findings;
  }

  /**
   * Empty if a file is missing or unreadable, since every use of its names would be a further
   * error.
   */
  static List<DescriptionFile> of(Source source, Diagnostics findings) {
    var family = new ExtensionChain(findings);
    try {
      family.join(source);
      return family.complete ? family.files : List.of();
    } catch (Refusal refusal) {
      findings.addAll(refusal.findings());
      return List.of();
    }
  }

  /** Several descriptions are read as a file that extends them all, and is named after them. */
  private void join(Source source) {
    List<String> parts = Locator.parts(source);
    if (parts.isEmpty()) {
      add(source);
      return;
    }
    var names = new ArrayList<String>();
    for (String part : parts) {
      if (part.isEmpty() || part.toLowerCase(Locale.ROOT).endsWith(".eds")) {
        throw IsaCode.UNKNOWN_DESCRIPTION.refusal(
            "`" + source.text() + "` does not join descriptions that can be extended",
            "put a bundled name, an .isa file or a .vadl file on each side of a +");
      }
      int before = files.size();
      add(Locator.find(part));
      if (files.size() > before) {
        names.add(files.getLast().name().text());
      }
    }
    var name = new Term.Name(files.getLast().name().span(), String.join("_", names));
    files.add(new DescriptionFile(name, List.of(), List.of(), Set.of()));
  }

  static DescriptionFile parse(Source source, Diagnostics findings) {
    return Locator.isBundled(source)
        ? BUNDLED.computeIfAbsent(source.name(), _ -> IsaParser.parse(source, findings))
        : IsaParser.parse(source, findings);
  }

  private void add(Source source) {
    String identity = Locator.identity(source);
    if (!seen.add(identity)) {
      return;
    }
    if (source.name().toLowerCase(Locale.ROOT).endsWith(".vadl")) {
      DescriptionFile translated = VadlReader.read(source, findings);
      complete &= translated != null;
      Optional.ofNullable(translated).ifPresent(files::add);
      return;
    }
    underWay.add(identity);
    DescriptionFile file = parse(source, findings);
    for (Term.Text name : file.parents()) {
      Source parent = Locator.parent(name.text(), source);
      if (parent == null) {
        throw IsaCode.UNKNOWN_DESCRIPTION.refusal(
            name.span(),
            "there is no description `" + name.text() + "`",
            Locator.remedy(name.text()));
      }
      if (underWay.contains(Locator.identity(parent)) || underWay.size() == MAX_GENERATIONS) {
        throw IsaCode.RECURSION.refusal(
            name.span(),
            "descriptions extend each other in a circle, or over " + MAX_GENERATIONS + " deep",
            "break the chain here");
      }
      add(parent);
    }
    underWay.remove(identity);
    files.add(file);
  }
}
