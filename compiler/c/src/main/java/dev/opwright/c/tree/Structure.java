package dev.opwright.c.tree;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A structure or a union. It is incomplete until its members are given. */
public final class Structure implements Shape {
  /**
   * A member, which may lack a name.
   *
   * @param offset in bytes; for a bit-field, that of the first byte that it touches
   */
  public record Field(
      @Nullable String name, CType type, long offset, int alignment, @Nullable Bits bits) {}

  /**
   * Where a bit-field lies. Bits count up from the least significant if the machine is
   * little-endian, and else down from the most.
   *
   * @param skip the bits of its first byte that come before it
   * @param before how many bytes before its first hold no other kind of member
   * @param after likewise, how many from its first on
   */
  public record Bits(int skip, int width, long before, long after) {}

  private final @Nullable String tag;
  private final boolean union;
  private @Nullable List<Field> fields;
  private final Map<String, Integer> indexOfName = new HashMap<>();
  private long size;
  private int alignment = 1;
  private boolean hasConstMember;

  public Structure(@Nullable String tag, boolean union) {
    this.tag = tag;
    this.union = union;
  }

  /** Takes the members but for bit-fields without a name, which only pad. */
  public void complete(List<Field> members, long bytes, int boundary) {
    fields = List.copyOf(members);
    size = bytes;
    alignment = boundary;
    for (int i = 0; i < members.size(); i++) {
      Field field = members.get(i);
      for (String name : namesOf(field.name(), field.type())) {
        indexOfName.putIfAbsent(name, i);
      }
      hasConstMember |= field.type().isReadOnly();
    }
  }

  /** The name of a member or, if it has none, those that it brings in. */
  public static Set<String> namesOf(@Nullable String name, CType type) {
    return name != null
        ? Set.of(name)
        : type.shape() instanceof Structure inner ? inner.names() : Set.of();
  }

  public boolean isUnion() {
    return union;
  }

  public boolean isComplete() {
    return fields != null;
  }

  public List<Field> fields() {
    return fields == null ? List.of() : fields;
  }

  public Set<String> names() {
    return indexOfName.keySet();
  }

  /** The index of the member that has this name, or of the nameless one that holds it; or -1. */
  public int indexOf(String name) {
    return indexOfName.getOrDefault(name, -1);
  }

  public long size() {
    return size;
  }

  public int alignment() {
    return alignment;
  }

  public boolean hasConstMember() {
    return hasConstMember;
  }

  @Override
  public String toString() {
    return (union ? "union " : "struct ") + (tag == null ? "{...}" : tag);
  }
}
