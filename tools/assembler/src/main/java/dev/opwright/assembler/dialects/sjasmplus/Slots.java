package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.directives.Placement;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.Abort;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The directives that put pages into slots, and the guards at the ends of slots. */
final class Slots implements Context.State {
  static final Directive SLOT =
      Directive.of(
          (statement, context) -> {
            Device device = Devices.of(context).require(statement.word()).device();
            device.slot = slot(context.operand(statement), device, context);
          },
          Trait.NEUTRAL);

  static final Directive PAGE =
      Directive.of(
          (statement, context) -> page(context.operand(statement), statement, context),
          Trait.NEUTRAL);
  static final Directive MMU =
      Directive.of((statement, context) -> of(context).mmu(statement, context), Trait.NEUTRAL);

  /** Where the bytes since the last check start; -1 while no slot has a guard. */
  private long checked = -1;

  private @Nullable Text last;
  private boolean watches;

  static Slots of(Context context) {
    return context.state(Slots.class, Slots::new);
  }

  static int within(Text written, int least, int most, String what, Context context) {
    long value = context.decide(written, written);
    if (value < least || value > most) {
      throw written.mistake(
          AsmCode.OUT_OF_RANGE, "%s is from %d to %d, not %d".formatted(what, least, most, value));
    }
    return (int) value;
  }

  static int pageNumber(Text written, Device device, Context context) {
    return within(
        written, 0, device.model.pageCount() - 1, "a page of " + device.model.name(), context);
  }

  /** A slot, by its number or its first address. */
  private static int slot(Text written, Device device, Context context) {
    long value = context.decide(written, written);
    long slot =
        value >= device.pages.length && value % device.model.slotSize() == 0
            ? value / device.model.slotSize()
            : value;
    if (slot < 0 || slot >= device.pages.length) {
      throw written.mistake(
          AsmCode.OUT_OF_RANGE,
          "expected a slot from 0 to %d, or the address where one starts"
              .formatted(device.pages.length - 1));
    }
    return (int) slot;
  }

  /** Puts a page into the current slot. */
  static void page(Text written, Statement statement, Context context) {
    Device device = Devices.of(context).require(statement.word()).device();
    int page = pageNumber(written, device, context);
    Devices.of(context).isBanked |= device.pages[device.slot] != page;
    device.pages[device.slot] = page;
    Devices.of(context).enter(device, context);
  }

  /** {@code MMU FIRST [LAST | e | w | n], PAGE[, ADDRESS]}. */
  private void mmu(Statement statement, Context context) {
    Device device = Devices.of(context).require(statement.word()).device();
    List<Text> operands = context.operands(statement, 2, 3);
    Text slots = operands.getFirst();
    int end = context.parser.endOfExpression(slots.chars(), slots.start(), slots.end());
    Text second = slots.after(end < 0 ? slots.end() : end);
    Device.Guard guard =
        second.is("e")
            ? Device.Guard.ERROR
            : second.is("w")
                ? Device.Guard.WARNING
                : second.is("n") ? Device.Guard.WRAP : Device.Guard.NONE;
    int first = slot(slots.trimmed(slots.start(), second.start()), device, context);
    int top =
        second.isEmpty() || guard != Device.Guard.NONE ? first : slot(second, device, context);
    int page = pageNumber(operands.get(1), device, context);
    if (top < first || page + top - first >= device.model.pageCount()) {
      throw statement
          .operands()
          .mistake(AsmCode.OUT_OF_RANGE, "expected rising slots, and a page for each of them");
    }
    for (int slot = first; slot <= top; slot++) {
      Devices.of(context).isBanked |= device.pages[slot] != page + slot - first;
      device.pages[slot] = page + slot - first;
      device.guards[slot] = guard;
    }
    if (guard != Device.Guard.NONE && !watches) {
      watches = true;
      context.observers.add(
          next -> {
            check(context);
            last = next.body().isEmpty() ? last : next.body();
          });
    }
    last = statement.body();
    change(
        () -> {
          Devices.of(context).enter(device, context);
          if (operands.size() > 2) {
            Text address = operands.getLast();
            SjasmplusDirectives.origin(
                new Statement(null, false, address, address.start(), null, -1), context);
          }
        },
        context);
  }

  /** Runs what moves the address or changes the device, which crosses no guard. */
  void change(Runnable action, Context context) {
    action.run();
    checked = watches ? context.sections.place().orElse(-1) : -1;
  }

  /** Acts on the guards of the slots whose ends the last statement has reached. */
  private void check(Context context) {
    Devices devices = Devices.of(context);
    Device device = devices.current().device();
    if (!(last instanceof Text place)
        || Arrays.stream(device.guards).allMatch(it -> it == Device.Guard.NONE)) {
      return;
    }
    long now =
        context
            .sections
            .place()
            .orElseThrow(
                () ->
                    new Abort(
                        place.finding(
                            AsmCode.UNSETTLED,
                            "a slot with a guard needs every address at once, and this one is still"
                                + " open")));
    int size = device.model.slotSize();
    for (long slot = checked / size;
        checked >= 0 && slot < device.pages.length && (slot + 1) * size <= now;
        slot++) {
      long over = now - (slot + 1) * size;
      Device.Guard guard = device.guards[(int) slot];
      if (guard == Device.Guard.WRAP) {
        wrap(device, (int) slot, over, place, context);
        return;
      } else if (over == 0) {
        // The slot is full, and the next byte would cross its end.
        checked = now - 1;
        return;
      } else if (guard != Device.Guard.NONE) {
        context.report(
            place.finding(
                guard == Device.Guard.ERROR ? AsmCode.OVERFLOW : AsmCode.RAISED,
                "this passes the end of slot %d, at %#x".formatted(slot, (slot + 1) * size)));
      }
    }
    checked = now;
  }

  private void wrap(Device device, int slot, long over, Text place, Context context) {
    int size = device.model.slotSize();
    long page = device.pages[slot] + 1 + over / size;
    if (page == device.model.pageCount() && over == 0) {
      return;
    } else if (page >= device.model.pageCount()) {
      throw new Abort(
          place.finding(AsmCode.OVERFLOW, "this passes the last page of " + device.model.name()));
    } else if (Placement.phaseOf(context).isOpen()) {
      throw new Abort(
          place
              .finding(
                  AsmCode.UNSUPPORTED, "wrapping to the next page within `DISP` is not supported")
              .withHelp("end the block at the end of the page"));
    }
    device.pages[slot] = (int) page;
    Devices.of(context).isBanked = true;
    checked = (long) slot * size + over % size;
    LabelSizes.of(context)
        .displace(
            () -> context.out.move(place, Tail.Move.Kind.ORIGIN, new Literal(checked)), context);
    Devices.of(context).enter(device, context);
  }

  @Override
  public void endOfSource(Context context) {
    check(context);
  }
}
