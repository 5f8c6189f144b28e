package dev.opwright.assembler.debug;

import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Fixup;
import dev.opwright.assembler.object.ObjectBuilder;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Source;
import java.io.ByteArrayOutputStream;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Bytes for a debug section, some of which wait for addresses. */
final class NoteBuffer {
  static final Text NOWHERE = Text.of("debug information", "");
  private static final Tail.Leb128 UNSIGNED = new Tail.Leb128(NOWHERE, Expression.ZERO, false);
  private static final Tail.Leb128 SIGNED = new Tail.Leb128(NOWHERE, Expression.ZERO, true);

  private record Hole(int offset, int size, Expression value) {}

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final List<Hole> holes = new ArrayList<>();
  private final ByteOrder order;

  NoteBuffer(ByteOrder order) {
    this.order = order;
  }

  NoteBuffer bytes(int... values) {
    for (int value : values) {
      bytes.write(value);
    }
    return this;
  }

  NoteBuffer number(long value, int size) {
    for (int at = 0; at < size; at++) {
      bytes.write((int) (value >> 8 * (order == ByteOrder.BIG_ENDIAN ? size - 1 - at : at)));
    }
    return this;
  }

  NoteBuffer unsigned(long... values) {
    for (long value : values) {
      bytes.writeBytes(UNSIGNED.encode(value, 1));
    }
    return this;
  }

  NoteBuffer signed(long value) {
    bytes.writeBytes(SIGNED.encode(value, 1));
    return this;
  }

  NoteBuffer string(String text) {
    bytes.writeBytes(Source.bytes(text.replace('\0', '?')));
    return bytes(0);
  }

  /** A value that only the linker works out, since it may leave the code out. */
  NoteBuffer value(Expression value, int size) {
    holes.add(new Hole(bytes.size(), size, value));
    return number(0, size);
  }

  NoteBuffer append(NoteBuffer other) {
    other.holes.forEach(it -> holes.add(new Hole(bytes.size() + it.offset, it.size, it.value)));
    bytes.writeBytes(other.bytes.toByteArray());
    return this;
  }

  /** The same bytes after their number, as a unit of DWARF has them. */
  NoteBuffer counted() {
    return new NoteBuffer(order).number(bytes.size(), 4).append(this);
  }

  /** Adds the bytes to a section, and gives their place. */
  Position writeTo(ObjectBuilder out, String section) {
    if (out.sections().declared(section) instanceof Section it && it.kind() == Section.Kind.NOTES) {
      out.sections().enter(section);
    } else {
      out.sections().enterNew(NOWHERE, section, Section.Attributes.of(section, Section.Kind.NOTES));
    }
    Position start = out.sections().here();
    int position = out.position();
    out.bytes(NOWHERE, bytes.toByteArray());
    for (Hole it : holes) {
      out.fixup(new Fixup.Data(start.fragment(), position + it.offset, it.size, NOWHERE, it.value));
    }
    return start;
  }
}
