package dev.opwright.c.check;

import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Structure;
import dev.opwright.c.tree.Traits;
import dev.opwright.il.Aggregate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Places the members of one structure or union, as gcc does for the System V ABIs. */
final class Layout {
  /** A member, at a bit. The width is -1 unless it is a bit-field. */
  private record Placed(
      @Nullable String name, CType type, long position, int width, int alignment) {}

  private final boolean union;
  private final boolean packed;
  private final int packing;
  private final boolean bytewise;
  private final List<Placed> members = new ArrayList<>();
  private long end;
  private int alignment = 1;

  /**
   * Starts an empty one.
   *
   * @param packing the limit that a pragma puts on alignment, or 0
   * @param bytewise whether the machine aligns nothing, so that bit-fields may cross any boundary
   */
  Layout(boolean union, boolean packed, int packing, boolean bytewise) {
    this.union = union;
    this.packed = packed;
    this.packing = packing;
    this.bytewise = bytewise;
  }

  long size() {
    return (end + 7) / 8;
  }

  private int limited(int bytes) {
    return packing == 0 ? bytes : Math.min(bytes, packing);
  }

  private long next(int boundary) {
    return union ? 0 : Math.ceilDiv(end, 8L * boundary) * 8 * boundary;
  }

  void add(@Nullable String name, CType type, Traits traits) {
    int own =
        limited(
            Math.max(
                packed || traits.has(Traits.Flag.PACKED) ? 1 : type.alignment(), traits.alignment));
    place(new Placed(name, type, next(own), -1, own), type.size() * 8);
    alignment = Math.max(alignment, own);
  }

  void addBits(@Nullable String name, CType type, Traits traits, int width) {
    boolean tight = packed || traits.has(Traits.Flag.PACKED);
    long position = traits.alignment != 0 ? next(limited(traits.alignment)) : union ? 0 : end;
    long unit = 8L * type.alignment();
    boolean crosses = Math.ceilDiv(position % unit + width, unit) > type.bits() / unit;
    if (width == 0 || crosses && !tight && packing == 0 && !bytewise) {
      position = Math.ceilDiv(position, unit) * unit;
    }
    int own = limited(Math.max(tight && packing == 0 ? 1 : type.alignment(), traits.alignment));
    place(new Placed(name, type, position, width, own), width);
    alignment = name == null ? alignment : Math.max(alignment, own);
  }

  private void place(Placed member, long bits) {
    members.add(member);
    end = Math.max(end, member.position() + bits);
  }

  void complete(Structure structure, int leastAlignment) {
    alignment = Math.max(alignment, leastAlignment);
    long size = Aggregate.alignUp(size(), alignment);
    var fields = new ArrayList<Structure.Field>();
    for (int first = 0; first < members.size(); ) {
      Placed member = members.get(first);
      if (member.width() < 0) {
        fields.add(
            new Structure.Field(
                member.name(), member.type(), member.position() / 8, member.alignment(), null));
      }
      // Bit-fields in a row share their bytes, and the padding up to the next member.
      int after = first;
      while (after < members.size() && members.get(after).width() > 0) {
        after++;
      }
      long limit = union || after == members.size() ? size : members.get(after).position() / 8;
      for (Placed field : members.subList(first, after)) {
        long offset = field.position() / 8;
        if (field.name() != null) {
          fields.add(
              new Structure.Field(
                  field.name(),
                  field.type(),
                  offset,
                  field.alignment(),
                  new Structure.Bits(
                      (int) (field.position() % 8),
                      field.width(),
                      offset - member.position() / 8,
                      limit - offset)));
        }
      }
      first = Math.max(after, first + 1);
    }
    structure.complete(fields, size, alignment);
  }
}
