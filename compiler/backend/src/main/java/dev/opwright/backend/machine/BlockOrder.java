package dev.opwright.backend.machine;

import dev.opwright.backend.code.MachineBlock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Orders blocks so that the jumps that would run most often need not be there. */
final class BlockOrder {
  /** Blocks that run less often than this go to the end of their function. */
  private static final double COLD = 0.004;

  private record Edge(MachineBlock from, MachineBlock to, double gain) {}

  private BlockOrder() {}

  /** The entry stays first. */
  static List<MachineBlock> of(List<MachineBlock> blocks) {
    var next = new HashMap<MachineBlock, MachineBlock>();
    var followers = new HashSet<MachineBlock>();
    // From each end of a chain to its other end.
    var ends = new HashMap<MachineBlock, MachineBlock>();
    for (Edge edge : edges(blocks)) {
      MachineBlock head = ends.getOrDefault(edge.from, edge.from);
      if (!next.containsKey(edge.from) && head != edge.to && followers.add(edge.to)) {
        MachineBlock tail = ends.getOrDefault(edge.to, edge.to);
        next.put(edge.from, edge.to);
        ends.put(head, tail);
        ends.put(tail, head);
      }
    }
    var order = new ArrayList<MachineBlock>();
    blocks.stream()
        .filter(block -> !followers.contains(block))
        .sorted(Comparator.comparing(head -> head.weight < COLD))
        .forEach(head -> Stream.iterate(head, Objects::nonNull, next::get).forEach(order::add));
    return order;
  }

  /** A branch needs a jump only if neither successor follows, and then for the rarer one. */
  private static List<Edge> edges(List<MachineBlock> blocks) {
    var edges = new ArrayList<Edge>();
    for (MachineBlock block : blocks) {
      boolean branches = block.successors.size() > 1;
      double gain = block.weight * (branches ? Math.min(block.taken, 1 - block.taken) : 1);
      for (MachineBlock next : block.taken > 0.5 ? block.successors : block.successors.reversed()) {
        if (block.labels.isEmpty() && (next.weight >= COLD || block.weight < COLD)) {
          edges.add(new Edge(block, next, gain));
        }
      }
    }
    edges.sort(Comparator.comparingDouble(Edge::gain).reversed());
    return edges;
  }
}
