package dev.opwright.backend.plan;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.lower.ProgramContext;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.il.Data;
import dev.opwright.il.Function;
import dev.opwright.il.Linkage;
import dev.opwright.il.Program;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Lays small variables side by side, so that a function can reach several through one register.
 * Those that functions use together are neighbours.
 */
public final class DataGroups {
  public static final DataGroups NONE = new DataGroups();

  private static final int MAX_REACH = 1 << 15;

  private final Map<String, ProgramContext.Position> positions = new HashMap<>();
  private final Map<String, List<Data>> groups = new HashMap<>();

  private DataGroups() {}

  public static DataGroups of(Program program, Selector selector) {
    Target target = selector.target();
    var all = new DataGroups();
    if (selector.routes() != null || !target.sharesMemory() || target.cellShift() > 0) {
      return all;
    }
    int reach = reach(selector);
    var free = new HashMap<String, Data>();
    program.data().stream()
        .filter(
            it ->
                it.size() > 0
                    && it.size() <= reach / 4
                    && it.alignment() <= 16
                    && it.linkage().section().isEmpty()
                    && !it.linkage().common()
                    && !it.linkage().thread()
                    && !it.linkage().is(Linkage.Attribute.WEAK)
                    && it.items().stream().noneMatch(Data.Address.class::isInstance))
        .forEach(it -> free.put(it.name(), it));
    var open = new TreeMap<String, List<Data>>();
    var sizes = new HashMap<String, Long>();
    for (Function function : program.functions()) {
      function.forEachReference(
          name -> {
            if (free.remove(name) instanceof Data data) {
              String section = sectionOf(data);
              if (sizes.merge(section, data.size(), Long::sum) > reach) {
                all.close(open.getOrDefault(section, List.of()));
                open.remove(section);
                sizes.put(section, data.size());
              }
              open.computeIfAbsent(section, _ -> new ArrayList<>()).add(data);
            }
          });
    }
    open.values().forEach(all::close);
    return all;
  }

  /** Those of a group lie in one section. */
  private static String sectionOf(Data data) {
    return data.linkage().is(Linkage.Attribute.CONSTANT)
        ? "constants"
        : data.items().stream().allMatch(Data.Zeros.class::isInstance) ? "zeros" : "values";
  }

  /** How many bytes above a register one instruction can load from. */
  private static int reach(Selector selector) {
    int bits = selector.target().bits();
    IntUnaryOperator cost =
        offset ->
            selector.cost(
                Node.sized(Op.LOAD, bits, Node.of(Op.ADD, Node.register(Abi.LIMIT), offset)),
                false,
                _ -> false);
    int reach = bits / 4;
    while (reach < Math.min(MAX_REACH, 1L << bits - 2)
        && cost.applyAsInt(2 * reach - bits / 8)
            < cost.applyAsInt(bits / 8) + selector.target().unitCost() / 2) {
      reach *= 2;
    }
    return reach;
  }

  /** The smallest come first, since accesses to bytes have the shortest offsets. */
  private void close(List<Data> members) {
    if (members.size() < 2) {
      return;
    }
    var ordered = new ArrayList<>(members);
    ordered.sort(Comparator.comparingLong(Data::size));
    Data first = ordered.getFirst();
    ordered.set(
        0,
        new Data(
            first.name(),
            first.linkage(),
            members.stream().mapToInt(Data::alignment).max().orElseThrow(),
            first.items()));
    long offset = 0;
    for (Data member : ordered) {
      offset = Bits.alignUp(offset, member.alignment());
      positions.put(member.name(), new ProgramContext.Position(first.name(), offset));
      groups.put(member.name(), ordered);
      offset += member.size();
    }
  }

  public ProgramContext.@Nullable Position positionOf(String name) {
    return positions.get(name);
  }

  /** What is written with a variable, in order. */
  public List<Data> with(Data data) {
    return groups.getOrDefault(data.name(), List.of(data));
  }
}
