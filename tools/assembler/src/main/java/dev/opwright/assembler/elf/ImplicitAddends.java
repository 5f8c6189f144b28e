package dev.opwright.assembler.elf;

import dev.opwright.assembler.object.Area;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.inverse.Site;
import dev.opwright.isa.model.Written;
import java.util.Objects;
import java.util.OptionalLong;

/**
 * Addends that are stored in the bytes that a relocation changes. An instruction holds its addend
 * as if it stood at address 0, with the addend as its operand.
 */
record ImplicitAddends(Processor processor) {
  /** Stores an addend; false if it does not fit. */
  boolean write(RelocationKind kind, byte[] bytes, int offset, long addend) {
    if (kind.fields().isEmpty()) {
      int cells = cells(kind);
      Area.whole(processor.description().code())
          .put(bytes, offset, cells, addend & Type.mask(kind.bits()));
      return kind.modifier() == null && new Type(kind.bits(), Type.Sign.EITHER).holds(addend);
    }
    Form form = processor.decoder().form(bytes, offset, bytes.length);
    int slot = form == null ? -1 : slotOf(kind, form);
    if (form == null || slot < 0) {
      return false;
    }
    OptionalLong bits =
        processor
            .inverses()
            .ofText(form.operand(slot), number(form, slot))
            .encode(addend, new Site(0, form.cells()));
    bits.ifPresent(it -> form.field(slot).replace(bytes, offset, it));
    form.recompute(bytes, offset);
    return bits.isPresent();
  }

  /** The addend at an offset within the bytes; empty if this kind cannot hold one there. */
  OptionalLong read(RelocationKind kind, byte[] bytes, int offset, int limit) {
    if (kind.action() == RelocationKind.Action.NONE) {
      return OptionalLong.of(0);
    } else if (kind.fields().isEmpty()) {
      int length = cells(kind) * processor.description().code().cellBytes();
      return kind.modifier() != null || length == 0 || length > limit - offset
          ? OptionalLong.empty()
          : OptionalLong.of(
              Type.signExtend(processor.layout().wordAt(bytes, offset, length), kind.bits()));
    }
    Form form = processor.decoder().form(bytes, offset, limit);
    int slot = form == null ? -1 : slotOf(kind, form);
    if (form == null || slot < 0) {
      return OptionalLong.empty();
    }
    Expr shown = number(form, slot).shown();
    long value = Formulas.evaluate(shown, form.field(slot).read(bytes, offset), 0, form.cells());
    return OptionalLong.of(
        Formulas.usesAddress(shown)
            ? Type.signExtend(value, shown.width())
            : number(form, slot).type().number(value));
  }

  private int cells(RelocationKind kind) {
    return Math.ceilDiv(kind.bits(), processor.description().code().cellBits());
  }

  /** A modifier keeps only a part of a value, so its operand cannot hold an addend. */
  private int slotOf(RelocationKind kind, Form form) {
    RelocationKind.Field field = kind.fields().getFirst();
    return kind.fields().size() > 1 || field.modifier() != null
        ? -1
        : field.slotIn(form, processor);
  }

  private static Written.Number number(Form form, int slot) {
    return Objects.requireNonNull(form.operand(slot).number());
  }
}
