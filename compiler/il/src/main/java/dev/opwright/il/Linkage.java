package dev.opwright.il;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Who sees a definition, where it goes, and how it is to be treated.
 *
 * @param common whether other modules may define the same zeroed data
 * @param section empty, or a section's name and perhaps its flags
 * @param alignment that of a function, in bytes; 1 leaves it to the processor
 */
public record Linkage(
    boolean exported,
    boolean thread,
    boolean common,
    List<String> section,
    Set<Attribute> attributes,
    int alignment) {
  public static final Linkage LOCAL = new Linkage(false, false, false, List.of());
  public static final Linkage EXPORTED = new Linkage(true, false, false, List.of());

  /** Each is written in lower case, before {@code function} or {@code data}. */
  public enum Attribute {
    /** Another module's definition takes its place. */
    WEAK,
    /** It is kept although nothing mentions it. */
    USED,
    NOINLINE,
    /** It is expanded at each call, whatever its size. */
    INLINE,
    /** It keeps every register, and returns as from an interrupt. */
    INTERRUPT,
    /** It has no code for its entry and exit. */
    NAKED,
    /** Data that nothing writes. */
    CONSTANT
  }

  public Linkage {
    section = List.copyOf(section);
    attributes = Set.copyOf(attributes);
  }

  public Linkage(boolean exported, boolean thread, boolean common, List<String> section) {
    this(exported, thread, common, section, Set.of(), 1);
  }

  public boolean is(Attribute attribute) {
    return attributes.contains(attribute);
  }

  public Linkage with(Attribute attribute) {
    var more = new HashSet<>(attributes);
    more.add(attribute);
    return new Linkage(exported, thread, common, section, more, alignment);
  }

  public Linkage without(Attribute attribute) {
    var rest = new HashSet<>(attributes);
    rest.remove(attribute);
    return new Linkage(exported, thread, common, section, rest, alignment);
  }

  public Linkage inSection(List<String> other) {
    return new Linkage(exported, thread, common, other, attributes, alignment);
  }

  /** The same, once it is known that no other module mentions or replaces the definition. */
  public Linkage local() {
    var rest = new HashSet<>(attributes);
    rest.remove(Attribute.WEAK);
    return new Linkage(false, thread, false, section, rest, alignment);
  }

  /** Whether the definition stays although nothing in its program mentions it. */
  public boolean isRoot() {
    return exported || common || !section.isEmpty() || is(Attribute.USED);
  }

  /** Empty if it has no section of its own. */
  public String sectionName() {
    return section.isEmpty() ? "" : section.getFirst();
  }
}
