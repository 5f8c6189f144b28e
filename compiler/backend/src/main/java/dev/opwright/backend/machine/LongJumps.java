package dev.opwright.backend.machine;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.code.NoWay;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.backend.tree.Symbol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Lists the ways in which a jump, a branch or a call can reach its label, shortest first. */
public final class LongJumps {
  /** In code that builds the label's address, the symbol that stands for it. */
  public static final String GOAL = ".Lgoal";

  private final CodeGenerator generator;
  private final Selector selector;
  private final long lastAddress;
  private final Map<List<?>, Integer> longest = new HashMap<>();
  private final Map<List<?>, List<Line>> throughRegister = new HashMap<>();

  public LongJumps(CodeGenerator generator, Selector selector, long lastAddress) {
    this.generator = generator;
    this.selector =
        selector.target().computing(Op.SYMBOL).stream().anyMatch(Pattern::usesPool)
            ? new Selector(selector.target().withoutPools())
            : selector;
    this.lastAddress = lastAddress;
  }

  /** A jump that is sure to be short. */
  public Line.Transfer near(String label) {
    return generator.transfer(Line.Kind.JUMP, label, Abi.NONE);
  }

  public String newLabel() {
    return generator.newLabel();
  }

  /** Unless the label is {@code known}, there is just the first way that reaches any address. */
  public List<List<Line>> ways(Line.Transfer transfer, boolean known) {
    if (transfer.kind() != Line.Kind.BRANCH || !(transfer.code() instanceof Code.Apply branch)) {
      return jumps(transfer.kind(), transfer.label(), transfer.scratch(), known);
    }
    var ways = new ArrayList<List<Line>>();
    for (Pattern pattern :
        transfer.condition() < 0
            ? List.of(branch.pattern())
            : generator.branches(transfer.condition())) {
      ways.add(
          List.of(
              new Line.Transfer(
                  Line.Kind.BRANCH,
                  branch.as(pattern),
                  transfer.condition(),
                  transfer.label(),
                  Abi.NONE)));
      if (reachesAll(pattern)) {
        return ways;
      }
    }
    for (List<Line> jump : jumps(Line.Kind.JUMP, transfer.label(), transfer.scratch(), true)) {
      String past = generator.newLabel();
      var way = new ArrayList<Line>();
      if (generator.opposite(transfer) instanceof Line.Transfer opposite) {
        way.add(opposite.to(past));
      } else {
        String near = generator.newLabel();
        way.addAll(
            List.of(
                transfer.to(near),
                generator.transfer(Line.Kind.JUMP, past, transfer.scratch()),
                new Line.Label(near)));
      }
      way.addAll(jump);
      way.add(new Line.Label(past));
      ways.add(way);
    }
    return ways;
  }

  /** The size of the longest way. */
  public int mostCells(Line.Transfer transfer) {
    return longest.computeIfAbsent(
        List.of(transfer.kind(), transfer.scratch(), transfer.cells()),
        _ ->
            ways(transfer, true).stream()
                .mapToInt(way -> way.stream().mapToInt(Line::cells).sum())
                .max()
                .orElseThrow());
  }

  private boolean reachesAll(Pattern pattern) {
    return pattern.destination().radius(lastAddress) >= lastAddress;
  }

  private List<List<Line>> jumps(Line.Kind kind, String label, int scratch, boolean known) {
    var ways = new ArrayList<List<Line>>();
    Abi abi = selector.target().abi();
    boolean mayLink =
        kind == Line.Kind.JUMP
            && scratch != Abi.NONE
            && scratch == abi.link()
            && !abi.homes().contains(scratch);
    for (Pattern pattern :
        Stream.concat(
                generator.direct(kind).stream(),
                mayLink ? generator.direct(Line.Kind.CALL).stream() : Stream.of())
            .toList()) {
      ways.add(List.of(new Line.Transfer(kind, Code.Apply.of(pattern), -1, label, scratch)));
      if (reachesAll(pattern)) {
        return known ? ways : List.of(ways.getLast());
      }
    }
    List<Line> far =
        abi.reloads() || mayLink
            ? List.of()
            : throughRegister.computeIfAbsent(List.of(kind, scratch), _ -> far(kind, scratch));
    if (far.isEmpty() && ways.isEmpty()) {
      throw new NoWay(
          "a far " + kind.name().toLowerCase(Locale.ROOT) + " with no register to spare");
    }
    // What does not reach is then for the linker to report.
    ways.addAll(far.isEmpty() ? List.of() : List.of(far));
    return known ? ways : List.of(ways.getLast());
  }

  private List<Line> far(Line.Kind kind, int scratch) {
    Node tree =
        Node.of(
            kind == Line.Kind.CALL ? Op.CALL : Op.JUMP,
            Node.of(
                Symbol.of(GOAL, Bits.length(lastAddress))
                    .tagged(selector.target().control().tag())));
    var lines = new ArrayList<Line>();
    if (selector.covers(tree)
        && selector.late(Abi.NONE, tree, scratch) instanceof List<Code> code) {
      code.forEach(one -> generator.add(one, lines));
    }
    return lines;
  }
}
