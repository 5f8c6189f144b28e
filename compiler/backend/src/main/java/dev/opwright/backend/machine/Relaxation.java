package dev.opwright.backend.machine;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Destination;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.derive.Step;
import dev.opwright.backend.derive.Transfers;
import dev.opwright.backend.machine.Line.Kind;
import dev.opwright.backend.machine.Line.Transfer;
import dev.opwright.backend.select.Code;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.backend.tree.Symbol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lengthens jumps, branches and calls until each reaches its label. Sizes only grow, so it ends.
 */
public final class Relaxation {
  private final Finisher finisher;
  private final Selector selector;
  private final Transfers transfers;
  private final Function<String, Symbol> codeSymbols;
  private final long origin;
  private final long codeLimit;

  public Relaxation(
      Finisher finisher,
      Selector selector,
      Function<String, Symbol> codeSymbols,
      long origin,
      long codeLimit) {
    this.codeLimit = codeLimit;
    this.finisher = finisher;
    this.selector = selector;
    this.transfers = selector.target().transfers();
    this.codeSymbols = codeSymbols;
    this.origin = origin;
  }

  public List<Line> relax(List<Line> program) {
    List<Line> lines = program;
    boolean changed = true;
    while (changed) {
      Map<String, Long> addresses = addresses(lines);
      var next = new ArrayList<Line>(lines.size());
      long address = origin;
      changed = false;
      for (Line line : lines) {
        if (line instanceof Transfer transfer
            && !reaches(transfer, address, addresses.get(transfer.label()))) {
          lengthen(transfer, next);
          changed = true;
        } else {
          next.add(line);
        }
        address += line.cells();
      }
      lines = next;
    }
    return lines;
  }

  private Map<String, Long> addresses(List<Line> lines) {
    var addresses = new HashMap<String, Long>();
    long address = origin;
    for (Line line : lines) {
      if (line instanceof Line.Label(String name)) {
        addresses.put(name, address);
      }
      address += line.cells();
    }
    return addresses;
  }

  /** A goal that is not known may lie anywhere. */
  private boolean reaches(Transfer transfer, long start, @Nullable Long goal) {
    long address = start;
    for (Step step :
        transfer.code() == null ? List.<Step>of() : transfer.code().pattern().steps()) {
      if (step.destination() instanceof Destination destination) {
        return goal == null
            ? destination.radius(codeLimit) >= codeLimit
            : destination.reaches(
                address, Math.min(goal, destination.relative() ? goal : codeLimit));
      }
      address += step.cells();
    }
    return false;
  }

  private void lengthen(Transfer transfer, List<Line> out) {
    Code.Apply code = transfer.code();
    if (code != null && transfer.kind() == Kind.BRANCH) {
      overJump(transfer, code, out);
      return;
    }
    List<Pattern> ways = transfer.kind() == Kind.CALL ? transfers.calls() : transfers.jumps();
    int next = code == null ? 0 : ways.indexOf(code.pattern()) + 1;
    if (next < ways.size()) {
      out.add(
          Transfer.by(
              transfer.kind(),
              ways.subList(next, ways.size()),
              transfer.label(),
              transfer.scratch()));
      return;
    }
    Node tree =
        Node.of(
            transfer.kind() == Kind.CALL ? Op.CALL : Op.JUMP,
            Node.of(codeSymbols.apply(transfer.label())));
    List<Code> far = selector.late(Abi.NONE, tree, transfer.scratch());
    if (far == null) {
      throw new Selector.NoWay(
          "a far " + tree.op().name().toLowerCase(Locale.ROOT) + " with no register to spare");
    }
    far.forEach(one -> finisher.add(one, out));
  }

  private void overJump(Transfer transfer, Code.Apply branch, List<Line> out) {
    String past = finisher.newLabel();
    int scratch = transfer.scratch();
    if (transfer.label().startsWith(".Lnear")) {
      throw new Selector.NoWay("a branch over one jump");
    }
    String near = past.replace(".L", ".Lnear");
    if (transfers.opposite(branch.pattern()) instanceof Pattern opposite) {
      out.add(new Transfer(Kind.BRANCH, branch.as(opposite), near, scratch));
      out.add(Transfer.by(Kind.JUMP, transfers.jumps(), transfer.label(), scratch));
      out.add(new Line.Label(near));
    } else {
      out.add(new Transfer(Kind.BRANCH, branch, near, scratch));
      out.add(Transfer.by(Kind.JUMP, transfers.jumps(), past, scratch));
      out.add(new Line.Label(near));
      out.add(Transfer.by(Kind.JUMP, transfers.jumps(), transfer.label(), scratch));
      out.add(new Line.Label(past));
    }
  }
}
