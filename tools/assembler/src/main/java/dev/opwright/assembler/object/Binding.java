package dev.opwright.assembler.object;

import dev.opwright.assembler.text.Origin;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.Symbol;
import org.jspecify.annotations.Nullable;

/**
 * The working state of a name, while its object is built or while it is linked. {@link Definition}
 * is its frozen form, and explains the fields.
 */
public final class Binding {
  public final Name name;
  public @Nullable Expression value;

  public @Nullable Binding outer;
  public @Nullable Unit unit;
  public Symbol.Kind kind = Symbol.Kind.CONSTANT;
  public Linkage linkage = Linkage.LOCAL;
  public @Nullable Expression size;
  public long alignment;
  public @Nullable Expression modifierArgument;
  public boolean hidden;
  public boolean temporary;
  public boolean used;
  public boolean root;
  public int addressUses;
  public int addresses;

  /** Whether a later assignment may put a new name in its place. */
  public boolean variable;

  /** Whether a line has already acted on its outer meaning. */
  public boolean assumedOuter;

  /** Whether its text means it wherever no scope is open, whatever label came before. */
  public boolean plain;

  /** The first character of its text, which spares a search through all names a look at each. */
  private final char initial;

  // The parts of its place. As an object of its own, that would be one more for the collector to
  // copy.
  private @Nullable Origin origin;
  private int start;
  private int end;

  private Evaluator.@Nullable Memo memo;

  Binding(Name name) {
    this.name = name;
    this.initial = name.text().isEmpty() ? ' ' : name.text().charAt(0);
  }

  /** Copies what an object says of a name, but for its outer name. */
  Binding(Binding other) {
    name = other.name;
    initial = other.initial;
    value = other.value;
    origin = other.origin;
    start = other.start;
    end = other.end;
    unit = other.unit;
    kind = other.kind;
    linkage = other.linkage;
    size = other.size;
    modifierArgument = other.modifierArgument;
    hidden = other.hidden;
    temporary = other.temporary;
    used = other.used;
    root = other.root;
    addressUses = other.addressUses;
    addresses = other.addresses;
  }

  /** Thaws a definition, but for its outer name, which needs the other bindings. */
  Binding(Definition definition) {
    this(definition.name());
    value = definition.value();
    setPlace(definition.place());
    unit = definition.unit();
    kind = definition.kind();
    linkage = definition.linkage();
    size = definition.size();
    alignment = definition.alignment();
    modifierArgument = definition.modifierArgument();
    Definition.Usage usage = definition.usage();
    hidden = usage.hidden();
    temporary = usage.temporary();
    used = usage.used();
    root = usage.root();
    addressUses = usage.addressUses();
    addresses = usage.addresses();
  }

  Definition freeze() {
    return new Definition(
        name,
        value,
        place(),
        outer == null ? null : outer.name,
        unit,
        kind,
        linkage,
        size,
        alignment,
        modifierArgument,
        new Definition.Usage(hidden, temporary, used, root, addressUses, addresses));
  }

  Evaluator.Memo memo() {
    if (memo == null) {
      memo = new Evaluator.Memo();
    }
    return memo;
  }

  public @Nullable Text place() {
    return origin == null ? null : new Text(origin, start, end);
  }

  public void setPlace(@Nullable Text place) {
    origin = place == null ? null : place.origin();
    start = place == null ? 0 : place.start();
    end = place == null ? 0 : place.end();
  }

  /** In full, with its module and the label that it is local to. */
  public String text() {
    return name.text();
  }

  public boolean hasText(String text) {
    return (text.isEmpty() || initial == text.charAt(0)) && name.text().equals(text);
  }

  public boolean isDefined() {
    return value != null;
  }

  public boolean isLabel() {
    return kind != Symbol.Kind.CONSTANT;
  }

  public boolean isGlobal() {
    return linkage != Linkage.LOCAL;
  }

  /** What it stands for: itself, or the nearest definition in an outer scope or another object. */
  public Binding resolved() {
    Binding binding = this;
    while (binding.value == null && binding.outer != null) {
      binding = binding.outer;
    }
    return binding;
  }
}
