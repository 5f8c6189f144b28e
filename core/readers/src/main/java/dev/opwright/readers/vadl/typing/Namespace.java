package dev.opwright.readers.vadl.typing;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.readers.vadl.parse.Def;
import dev.opwright.readers.vadl.parse.Ex;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names of a file or of a section. */
public final class Namespace {
  /** A definition of a name. Two are the same only if they are one object. */
  public static final class Symbol {
    public final Def.Named def;
    public final List<Def.Annotation> annotations;
    public final Namespace home;

    /** The names within it, if it is a section. */
    public final @Nullable Namespace inner;

    private Symbol(
        Def.Named def, List<Def.Annotation> annotations, Namespace home, Findings findings) {
      this.def = def;
      this.annotations = annotations;
      this.home = home;
      this.inner =
          def instanceof Def.Part part
              ? new Namespace(part.items(), part.kind(), home, findings)
              : null;
    }

    public String name() {
      return def.name().text();
    }

    public Span span() {
      return def.name().span();
    }

    /** Whether it has an annotation with one of some names. */
    public boolean has(String... names) {
      return annotations.stream().anyMatch(it -> Arrays.asList(names).contains(it.name()));
    }
  }

  private static final int MAX_LINEAGE = 256;

  public final List<Def.Item> items;
  private final Def.@Nullable PartKind kind;
  private final @Nullable Namespace file;
  private final Map<String, Symbol> own = new LinkedHashMap<>();
  private final Map<String, Symbol> imported = new LinkedHashMap<>();

  /** The sections that it builds on, each once and after its own bases, and then itself. */
  private final LinkedHashSet<Namespace> lineage = new LinkedHashSet<>();

  private boolean linking;

  /** The namespace of a file. */
  public Namespace(List<Def.Item> items, Findings findings) {
    this(items, null, null, findings);
  }

  private Namespace(
      List<Def.Item> items,
      Def.@Nullable PartKind kind,
      @Nullable Namespace file,
      Findings findings) {
    this.kind = kind;
    this.items = items;
    this.file = file;
    for (Def.Item item : items) {
      if (item.def() instanceof Def.Named named) {
        Symbol earlier =
            own.putIfAbsent(
                named.name().text(), new Symbol(named, item.annotations(), this, findings));
        if (earlier != null) {
          findings.add(
              Findings.twice(
                  named.name().span(), "`" + earlier.name() + "` is defined", earlier.span()));
        }
      }
    }
  }

  /** Null for a file. */
  public Def.@Nullable PartKind kind() {
    return kind;
  }

  public Namespace file() {
    return file != null ? file : this;
  }

  public Collection<Symbol> symbols() {
    return own.values();
  }

  /** A file's own names and those that it imports. */
  public List<Symbol> offered() {
    return Stream.concat(imported.values().stream(), own.values().stream()).toList();
  }

  public List<Namespace> lineage() {
    return List.copyOf(lineage);
  }

  public void adopt(Symbol symbol) {
    imported.put(symbol.name(), symbol);
  }

  /** Binds the bases of a file's sections, once its imports are known. */
  public void link(Findings findings) {
    own.values().forEach(symbol -> findings.attempt(() -> link(symbol, 0)));
  }

  private static void link(Symbol symbol, int depth) {
    Namespace inner = symbol.inner;
    if (inner == null || inner.lineage.contains(inner)) {
      return;
    }
    inner.linking = true;
    try {
      for (Ex.Name name : ((Def.Part) symbol.def).bases()) {
        Symbol base = symbol.home.find(name.path());
        if (base == null && symbol.home.skips(name)) {
          continue;
        }
        if (base == null || base.inner == null) {
          throw symbol.home.unknown(name, "section", List.of());
        }
        if (base.inner.linking
            || depth + inner.lineage.size() + base.inner.lineage.size() > MAX_LINEAGE) {
          throw IsaCode.RECURSION.refusal(
              name.span(),
              "sections extend each other in a circle, or more than " + MAX_LINEAGE + " do",
              "break the chain here");
        }
        link(base, depth + 1);
        inner.lineage.addAll(base.inner.lineage);
      }
    } finally {
      inner.linking = false;
      inner.lineage.add(inner);
    }
  }

  /** Whether a name stands in the header of something that is skipped, as a microarchitecture's. */
  private boolean skips(Ex.Name name) {
    return items.stream()
        .anyMatch(it -> it.def() instanceof Def.Skipped part && name.text().equals(part.name()));
  }

  public @Nullable Symbol find(List<String> path) {
    Symbol found = find(path.getFirst());
    for (String name : path.subList(1, path.size())) {
      found = found == null || found.inner == null ? null : found.inner.inherited(name);
    }
    return found;
  }

  private @Nullable Symbol find(String name) {
    Symbol found = inherited(name);
    found = found != null ? found : imported.get(name);
    found = found != null || file == null ? found : file.find(name);
    for (Iterator<Namespace> bases = lineage.iterator(); found == null && bases.hasNext(); ) {
      Namespace around = bases.next().file;
      found = around == null ? null : around.find(name);
    }
    return found;
  }

  private @Nullable Symbol inherited(String name) {
    Symbol found = own.get(name);
    for (Iterator<Namespace> bases = lineage.reversed().iterator();
        found == null && bases.hasNext(); ) {
      found = bases.next().own.get(name);
    }
    return found;
  }

  /** What to throw for a name that it lacks. {@code others} are further names to suggest. */
  public Refusal unknown(Ex.Name name, String what, Collection<String> others) {
    var known = new LinkedHashSet<>(others);
    lineage.forEach(base -> known.addAll(base.own.keySet()));
    file().offered().forEach(symbol -> known.add(symbol.name()));
    return IsaCode.UNKNOWN_NAME.refusal(
        name.span(),
        "there is no %s `%s`".formatted(what, name.text()),
        Suggestions.didYouMean(
            name.text(), known.stream().limit(2000).toList(), "define it, or import it"));
  }
}
