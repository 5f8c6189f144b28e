package dev.opwright.il;

import dev.opwright.diagnostics.cache.RecordCodec.Adapter;
import java.util.List;

/**
 * A structure, a union or an opaque block, passed by value through its address. Two aggregates are
 * the same only if they are one object; the printer keeps their names apart.
 */
public final class Aggregate implements AbiType {
  public static final Adapter<Aggregate> ADAPTER =
      new Adapter<>(
          Aggregate.class,
          it -> List.of(it.name, it.alignment, it.size, it.variants, it.members),
          it -> new Aggregate(it.get(0), it.get(1), it.get(2), it.get(3), it.get(4)));

  /** What a field is made of. */
  public sealed interface Element permits Scalar, Nested {
    long size();

    int alignment();
  }

  /** An aggregate inside another. */
  public record Nested(Aggregate type) implements Element {
    @Override
    public long size() {
      return type.size;
    }

    @Override
    public int alignment() {
      return type.alignment;
    }
  }

  /** {@code count} elements in a row. */
  public record Field(Element element, long count) {}

  /** A scalar at an offset that its alignment does not give. */
  public record Member(Scalar scalar, long offset) {}

  private final String name;
  private final int alignment;
  private final long size;
  private final List<List<Field>> variants;
  private final List<Member> members;

  private Aggregate(
      String name, int alignment, long size, List<List<Field>> variants, List<Member> members) {
    this.members = members;
    this.name = name;
    this.alignment = alignment;
    this.size = size;
    this.variants = variants;
  }

  /** A block whose fields are not told. */
  public static Aggregate opaque(String name, int alignment, long size) {
    return placed(name, alignment, size, List.of());
  }

  /** A structure that is not laid out by the usual rule, such as a packed one. */
  public static Aggregate placed(String name, int alignment, long size, List<Member> members) {
    return new Aggregate(name, alignment, size, List.of(), List.copyOf(members));
  }

  /** A structure (one variant) or a union (several), laid out as C does. */
  public static Aggregate of(String name, int leastAlignment, List<List<Field>> variants) {
    int alignment = leastAlignment;
    long size = 0;
    for (List<Field> variant : variants) {
      long end = 0;
      for (Field field : variant) {
        Element element = field.element();
        alignment = Math.max(alignment, element.alignment());
        end = alignUp(end, element.alignment()) + element.size() * field.count();
      }
      size = Math.max(size, end);
    }
    return new Aggregate(
        name,
        alignment,
        alignUp(size, alignment),
        variants.stream().map(List::copyOf).toList(),
        List.of());
  }

  /** The next multiple of a power of two. */
  public static long alignUp(long offset, int alignment) {
    return (offset + alignment - 1) & -alignment;
  }

  public String name() {
    return name;
  }

  public int alignment() {
    return alignment;
  }

  public long size() {
    return size;
  }

  /** The alternatives of a union, the one list of a structure's fields, or none if opaque. */
  public List<List<Field>> variants() {
    return variants;
  }

  /** None unless it is {@link #placed}. */
  public List<Member> members() {
    return members;
  }
}
