package dev.opwright.backend;

import dev.opwright.backend.derive.Target;
import dev.opwright.backend.emit.DataWords;
import dev.opwright.backend.lower.ProgramContext;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Source;
import dev.opwright.il.Binary;
import dev.opwright.il.Data;
import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.FunctionBuilder;
import dev.opwright.il.Linkage;
import dev.opwright.il.Scalar;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import dev.opwright.il.opt.Optimizer;
import dev.opwright.il.text.Parser;
import dev.opwright.images.Cells;
import dev.opwright.images.Image;
import dev.opwright.images.Segment;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The function that gives data its first values, where the image cannot hold that data. */
record DataFilling(Selector selector, List<Data> data) {
  static final String NAME = ProgramContext.RUNTIME + "fill_data";

  /** The first values, among the code. */
  static final String IMAGE = ProgramContext.RUNTIME + "data_image";

  static final String LOAD = ProgramContext.RUNTIME + "load_code";

  /** Puts the data that is not all zeros first, and so that it needs no padding at its start. */
  static List<Data> ordered(List<Data> data) {
    return data.stream()
        .sorted(Comparator.comparing(Data::isZeros).thenComparing(it -> -it.alignment()))
        .toList();
  }

  /**
   * What is copied from among the code, byte for byte; nothing if the processor cannot read that.
   */
  List<Data.Item> image() {
    var items = new ArrayList<Data.Item>();
    if (readsCode()) {
      long size = 0;
      for (Data each : data.stream().filter(it -> !it.isZeros()).toList()) {
        items.add(new Data.Zeros(Bits.alignUp(size, each.alignment()) - size));
        items.addAll(each.items());
        size = Bits.alignUp(size, each.alignment()) + each.size();
      }
    }
    return items;
  }

  private boolean readsCode() {
    Target target = selector.target();
    Memory code = target.description().code();
    return target.bits() == 8
        && code.cellBits() == 8
        && code.order() == target.data().order()
        && selector.covers(
            Node.sized(Op.LOAD, Node.inSpace(8, code.index()), selector.anyAddress(code)));
  }

  /**
   * The function for other objects to call, and its image, that give a memory what a link has put
   * there.
   */
  List<Definition> of(@Nullable Image contents) {
    List<Segment> segments =
        contents == null
            ? List.of()
            : contents.segments().stream().filter(it -> it.bytes().length > 0).toList();
    if (readsCode() && !segments.isEmpty()) {
      long start = segments.stream().mapToLong(Segment::address).min().orElseThrow();
      long end =
          segments.stream().mapToLong(it -> it.address() + it.bytes().length).max().orElseThrow();
      byte[] bytes = new byte[(int) Bits.alignUp(end - start, selector.target().codeAlignment())];
      segments.forEach(
          it ->
              System.arraycopy(
                  it.bytes(), 0, bytes, (int) (it.address() - start), it.bytes().length));
      return List.of(
          copying("" + start, end - start).withLinkage(Linkage.EXPORTED),
          new Data(
              IMAGE,
              Linkage.LOCAL.inSection(List.of(".text", "ax")),
              1,
              IntStream.range(0, bytes.length)
                  .<Data.Item>mapToObj(it -> new Data.Constant(Scalar.integer(1), bytes[it]))
                  .toList()));
    }
    var out = new FunctionBuilder(NAME, Linkage.EXPORTED, null, selector.target().pointerBits());
    for (Segment segment : segments) {
      Cells cells = Objects.requireNonNull(contents).cells();
      byte[] bytes = segment.bytes();
      for (int at = 0; at < bytes.length; at += cells.bytes()) {
        out.store(
            Scalar.integer(cells.bytes()),
            Value.of(cells.get(bytes, at)),
            Value.of(segment.address() * cells.bytes() + at));
      }
    }
    out.ret(null);
    return List.of(out.build());
  }

  Function function() {
    Target target = selector.target();
    Type pointer = Type.pointer(target.pointerBits());
    var out = new FunctionBuilder(NAME, Linkage.LOCAL, null, target.pointerBits());
    long size = image().stream().mapToLong(Data.Item::size).sum();
    if (size > 0) {
      return Optimizer.normalize(copying("$first", size), pointer);
    }
    for (Data each : data) {
      DataWords.of(each, target)
          .forEach(
              (offset, word) -> {
                Value value =
                    word instanceof Data.Address(_, String symbol, long more)
                        ? out.binary(Binary.ADD, pointer, Value.global(symbol), Value.of(more))
                        : Value.of(((Data.Constant) word).bits());
                Value place =
                    out.binary(Binary.ADD, pointer, Value.global(each.name()), Value.of(offset));
                out.store(
                    Scalar.integer(
                        word instanceof Data.Address
                            ? target.pointerBits() / 8
                            : target.abi().bytes()),
                    value,
                    place);
              });
    }
    return out.build();
  }

  private Function copying(String to, long size) {
    String text =
        """
        # pointer-bits: 16
        function $%s() {
        @start
          %%from =w copy $%s
          %%to =w copy %s
          %%end =w add %%to, %s
        @byte
          %%value =ub call $%s(uh %%from)
          storeb %%value, %%to
          %%from =w add %%from, 1
          %%to =w add %%to, 1
          %%left =w xor %%to, %%end
          %%left =w extuh %%left
          jnz %%left, @byte, @done
        @done
          ret
        }
        """
            .formatted(NAME, IMAGE, to, size, LOAD);
    return Parser.parse(Source.of("runtime", text), new Diagnostics())
        .functions()
        .getFirst()
        .rename(it -> it.equals("first") ? data.getFirst().name() : it);
  }
}
