package dev.opwright.backend.machine;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.derive.Transfers;
import dev.opwright.backend.machine.Line.Kind;
import dev.opwright.backend.machine.Line.Transfer;
import dev.opwright.backend.select.Code;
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

/** Lists the ways in which a jump, a branch or a call can reach its label, shortest first. */
public final class LongJumps {
  /** In code that builds the label's address, the symbol that stands for it. */
  public static final String GOAL = ".Lgoal";

  private final CodeGenerator generator;
  private final Selector selector;
  private final Transfers transfers;
  private final long lastAddress;
  private final Map<List<?>, List<Line>> throughRegister = new HashMap<>();

  public LongJumps(CodeGenerator generator, Selector selector, long lastAddress) {
    this.generator = generator;
    this.selector = selector;
    this.transfers = selector.target().transfers();
    this.lastAddress = lastAddress;
  }

  /** Unless the label is {@code known}, there is just the first way that reaches any address. */
  public List<List<Line>> ways(Transfer transfer, boolean known) {
    if (transfer.kind() != Kind.BRANCH || !(transfer.code() instanceof Code.Apply branch)) {
      return jumps(transfer.kind(), transfer.label(), transfer.scratch(), known);
    }
    var ways = new ArrayList<List<Line>>(List.of(List.of(transfer)));
    for (List<Line> jump :
        reachesAll(branch.pattern())
            ? List.<List<Line>>of()
            : jumps(Kind.JUMP, transfer.label(), transfer.scratch(), true)) {
      String past = generator.newLabel();
      var way = new ArrayList<Line>();
      if (transfers.opposite(branch.pattern()) instanceof Pattern opposite) {
        way.add(new Transfer(Kind.BRANCH, branch.as(opposite), past, Abi.NONE));
      } else {
        String near = generator.newLabel();
        way.add(new Transfer(Kind.BRANCH, branch, near, Abi.NONE));
        way.add(Transfer.by(Kind.JUMP, transfers.jumps(), past, transfer.scratch()));
        way.add(new Line.Label(near));
      }
      way.addAll(jump);
      way.add(new Line.Label(past));
      ways.add(way);
    }
    return ways;
  }

  private boolean reachesAll(Pattern pattern) {
    return pattern.destination().radius(lastAddress) >= lastAddress;
  }

  private List<List<Line>> jumps(Kind kind, String label, int scratch, boolean known) {
    var ways = new ArrayList<List<Line>>();
    for (Pattern pattern : kind == Kind.CALL ? transfers.calls() : transfers.jumps()) {
      ways.add(List.of(new Transfer(kind, Code.Apply.of(pattern), label, scratch)));
      if (reachesAll(pattern)) {
        return known ? ways : List.of(ways.getLast());
      }
    }
    List<Line> far =
        throughRegister.computeIfAbsent(List.of(kind, scratch), _ -> far(kind, scratch));
    if (far.isEmpty() && (ways.isEmpty() || !known)) {
      throw new Selector.NoWay(
          "a far " + kind.name().toLowerCase(Locale.ROOT) + " with no register to spare");
    }
    ways.addAll(far.isEmpty() ? List.of() : List.of(far));
    return known ? ways : List.of(far);
  }

  private List<Line> far(Kind kind, int scratch) {
    Node tree =
        Node.of(
            kind == Kind.CALL ? Op.CALL : Op.JUMP,
            Node.of(Symbol.of(GOAL, Bits.length(lastAddress))));
    var lines = new ArrayList<Line>();
    if (selector.covers(tree)
        && selector.late(Abi.NONE, tree, scratch) instanceof List<Code> code) {
      code.forEach(one -> generator.add(one, lines));
    }
    return lines;
  }
}
