package dev.opwright.isa.model;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A set of variants. Its raw bits are its fixed groups, the first highest.
 *
 * <p>A rule with a loose group changes the layout of what uses it, so readers inline it. The rules
 * that remain as slots have fixed groups only.
 */
public record Rule(
    String name, Span span, List<Group> groups, List<Variant> variants, @Nullable Type valueType)
    implements SlotType {

  /**
   * Bits that are placed together. The only group of a plain rule is named by the empty string.
   *
   * @param width of a fixed group; 0 for a loose one, whose length or words depend on the variant
   */
  public record Group(String name, int width, boolean loose) {}

  @Override
  public int width() {
    int width = 0;
    for (Group group : groups) {
      width += group.width;
    }
    return width;
  }

  public boolean hasLooseGroup() {
    return groups.stream().anyMatch(Group::loose);
  }

  /** The raw bits, as one of its variants fills them. */
  public Chunk.Bits rawBits(Variant variant) {
    var chunks = new ArrayList<Chunk>();
    for (Group group : groups) {
      if (!group.loose) {
        chunks.addAll(variant.group(group.name));
      }
    }
    return Chunk.Bits.join(chunks);
  }

  // A rule is its declaration; comparing its parts would be slow and say no more.
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }

  @Override
  public String toString() {
    return name;
  }
}
