package dev.opwright.isa;

import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.cache.RecordCodec;
import dev.opwright.diagnostics.cache.RecordCodec.Adapter;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.decode.FormatForms;
import dev.opwright.isa.encode.SyntaxTrie;
import dev.opwright.isa.inverse.Inverses;
import dev.opwright.isa.model.BitField;
import dev.opwright.isa.model.Chunk.Bits;
import dev.opwright.isa.tree.Dispatch;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Stores records that hold processors, with what is {@link Derived} from them. */
public final class ProcessorCodec {
  public static final RecordCodec CODEC =
      new RecordCodec(
          List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN, Exprs.TRUE, Exprs.FALSE),
          adapters());

  private ProcessorCodec() {}

  private static List<Adapter<?>> adapters() {
    var all = new ArrayList<Adapter<?>>(SyntaxTrie.ADAPTERS);
    all.add(
        new Adapter<>(
            Bits.class,
            it -> List.of(IntStream.range(0, it.width()).map(it::at).toArray(), it.computed()),
            it -> new Bits(it.get(0), it.get(1))));
    all.add(
        new Adapter<>(
            BitField.class,
            it -> List.of(IntStream.range(0, it.width()).map(it::position).toArray()),
            it -> new BitField(it.get(0))));
    all.add(
        new Adapter<>(
            Source.class,
            it -> List.of(it.name(), it.text()),
            it -> Source.ofClean(it.get(0), it.get(1))));
    all.add(
        new Adapter<>(
            Processor.class,
            it -> List.of(it.description(), it.tree(), it.maker(), Derived.of(it)),
            it -> new Processor(it.get(0), it.get(1), it.get(2), it.get(3))));
    all.addAll(List.of(Dispatch.Table.ADAPTER, Inverses.ADAPTER, FormatForms.ADAPTER));
    return all;
  }
}
