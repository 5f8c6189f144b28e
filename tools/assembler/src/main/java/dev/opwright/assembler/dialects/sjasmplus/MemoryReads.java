package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Written;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * <code>{ADDRESS}</code> and <code>{b ADDRESS}</code>: a word or a byte of memory as it is at that
 * line.
 */
final class MemoryReads implements Context.State {
  private final Memories soFar;

  /** The same once every name is defined, for bytes that waited for one. */
  private final Memories atTheEnd;

  private MemoryReads(Text term, Context context) {
    IntFunction<Written> fragments =
        index -> {
          if (context.out.written(index) instanceof Written written) {
            return written;
          }
          throw term.mistake(
              AsmCode.UNSETTLED,
              "memory cannot be read while the address or the size of something above is still"
                  + " open");
        };
    soFar = new Memories(Devices.of(context), fragments);
    atTheEnd = new Memories(Devices.of(context), fragments);
  }

  static Expression read(Text term, Text argument, Context context) {
    Devices.Mapping mapping = Devices.of(context).require(term);
    boolean isByte =
        argument.hasAt(argument.start(), "b")
            && argument.at(argument.start() + 1) <= ' '
            && argument.end() > argument.start() + 2;
    int width = isByte ? 1 : 2;
    int address =
        Slots.within(
            isByte ? argument.after(argument.start() + 1) : argument,
            0,
            0x10000 - width,
            "an address",
            context);
    MemoryReads reads = context.state(MemoryReads.class, () -> new MemoryReads(term, context));
    int fragment = context.sections.split();
    Function<Memories, Long> value =
        memories -> {
          memories.advanceTo(fragment);
          byte[] bytes = memories.read(mapping, address, width);
          return (bytes[0] & 0xFFL) | (isByte ? 0 : (bytes[1] & 0xFF) << 8);
        };
    long now = value.apply(reads.soFar);
    return new Literal(
        reads.soFar.isOpen(mapping, address) || reads.soFar.isOpen(mapping, address + width - 1)
            ? context.forecasts.of(term, now, () -> value.apply(reads.atTheEnd))
            : now);
  }
}
