package dev.opwright.backend.machine;

import dev.opwright.backend.codes.BackendCode;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.select.Code;
import dev.opwright.backend.select.MachineBlock;
import dev.opwright.backend.select.MachineFunction;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.select.WordFunction;
import dev.opwright.backend.tree.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Takes lowered functions to lines: selection, allocation, frames and block order. */
public final class CodeGenerator {
  /** A function's code, and the stack that a call of it takes without its callees. */
  public record Generated(List<Line> lines, long stackBytes) {}

  private final Selector selector;
  private final Target target;
  private final Abi abi;
  private final long jumpRadius;
  private final long frameLimit;
  private int labels;

  /**
   * @param codeLimit an address that no code passes
   * @param frameLimit the most bytes that a frame may take
   */
  public CodeGenerator(Selector selector, long codeLimit, long frameLimit) {
    this.selector = selector;
    this.target = selector.target();
    this.abi = target.abi();
    this.frameLimit = frameLimit;
    this.jumpRadius =
        target.transfers().jumps().stream()
            .mapToLong(jump -> jump.destination().radius(codeLimit))
            .max()
            .orElse(0);
  }

  /** The register that a call may build its target in, or {@link Abi#NONE}. */
  public static int callScratch(Target target) {
    Abi abi = target.abi();
    boolean linkServes =
        Abi.holds(target.allocatable(), abi.link())
            && target.computing(Op.CALL).stream().noneMatch(Pattern::writesEarly);
    return linkServes ? abi.link() : abi.spare().isEmpty() ? Abi.NONE : abi.spare().getFirst();
  }

  /** A label that no other has, nor any symbol. */
  public String newLabel() {
    return ".L" + labels++;
  }

  public Generated generate(WordFunction function) {
    // A function that looks too long is not tried without a register for far jumps.
    if (function.blocks().stream().mapToLong(block -> size(block) + 4).sum() * 3 <= jumpRadius) {
      Generated near = generate(function, Abi.NONE);
      // Any branch may yet grow by two jumps.
      if (near.lines.stream()
              .mapToLong(line -> line.cells() * (line instanceof Line.Transfer ? 4L : 1L))
              .sum()
          <= jumpRadius) {
        return near;
      }
    }
    boolean linkServes = Abi.holds(target.allocatable(), abi.link());
    return generate(
        function,
        linkServes
            ? abi.link()
            : abi.spare().isEmpty() ? abi.saved().getFirst() : abi.spare().getFirst());
  }

  private static long size(WordFunction.Block block) {
    return block.body().stream()
        .filter(it -> !(it instanceof WordFunction.Statement.Ready(Code.Source _)))
        .count();
  }

  /** {@code scratch}, if given, is kept free for jumps that must build their target. */
  private Generated generate(WordFunction source, int scratch) {
    requireRoom(source.name(), source.frame().locals());
    MachineFunction function = selector.select(source);
    long kept =
        Abi.maskOf(Stream.of(scratch, function.frame.base()).filter(it -> it != Abi.NONE).toList());
    long spilled = Allocator.allocate(function, selector, kept);
    var frame = new Frame(function, selector, spilled, kept);
    requireRoom(source.name(), frame.size());
    frame.insert();
    return new Generated(
        lines(function, scratch),
        frame.size() + (target.transfers().pushed() << target.cellShift()));
  }

  private void requireRoom(String function, long bytes) {
    if (bytes > frameLimit) {
      throw BackendCode.NO_ROOM.refusal(
          "the variables of `%s` take %s bytes; the stack has at most %s"
              .formatted(function, bytes, frameLimit),
          "make large arrays smaller, or take them from the heap");
    }
  }

  private List<Line> lines(MachineFunction function, int scratch) {
    List<MachineBlock> order = BlockOrder.of(function.blocks);
    var names = new HashMap<MachineBlock, String>();
    Function<MachineBlock, String> labelOf = block -> names.computeIfAbsent(block, _ -> newLabel());
    var parts = new ArrayList<List<Line>>();
    for (MachineBlock block : order) {
      MachineBlock following = parts.size() + 1 < order.size() ? order.get(parts.size() + 1) : null;
      var part = new ArrayList<Line>();
      parts.add(part);
      List<MachineBlock> next = block.successors;
      block.code.subList(0, block.code.size() - next.size() / 2).forEach(code -> add(code, part));
      if (next.size() == 2) {
        var branch = (Code.Apply) block.code.getLast();
        boolean turns =
            next.getLast() != following && (next.getFirst() == following || block.taken < 0.5);
        if (turns && target.transfers().opposite(branch.pattern()) instanceof Pattern opposite) {
          branch = branch.as(opposite);
          next = next.reversed();
        }
        part.add(
            new Line.Transfer(Line.Kind.BRANCH, branch, labelOf.apply(next.getFirst()), scratch));
      }
      if (!next.isEmpty() && next.getLast() != following) {
        part.add(
            Line.Transfer.by(
                Line.Kind.JUMP,
                target.transfers().jumps(),
                labelOf.apply(next.getLast()),
                scratch));
      }
    }
    var lines = new ArrayList<Line>(List.of(new Line.Label(function.name)));
    // The prologue is of the function's first line.
    parts.stream()
        .flatMap(List::stream)
        .filter(Line.Source.class::isInstance)
        .findFirst()
        .ifPresent(lines::add);
    for (int index = 0; index < order.size(); index++) {
      if (names.get(order.get(index)) instanceof String name) {
        lines.add(new Line.Label(name));
      }
      lines.addAll(parts.get(index));
    }
    return lines;
  }

  /** Adds the line, if any, of code that has real registers. */
  void add(Code code, List<Line> out) {
    switch (code) {
      case Code.Apply apply -> out.add(new Line.Plain(apply));
      case Code.Source(var line) -> out.add(new Line.Source(line));
      case Code.Move(int to, int from) when to == from -> {}
      case Code.Move(int to, int from) -> {
        if (!(selector.move(to, from) instanceof Code.Apply move)) {
          throw new Selector.NoWay("a move between two registers");
        }
        out.add(new Line.Plain(move));
      }
      case Code.Call call when call.resumes() -> out.add(new Line.Label(call.name()));
      case Code.Call(String name, Code.Apply through, _) ->
          out.add(
              through != null
                  ? new Line.Plain(through)
                  : Line.Transfer.by(
                      Line.Kind.CALL, target.transfers().calls(), name, callScratch(target)));
      case Code.Return _, Code.Incoming _ ->
          throw new IllegalStateException("the frame is not built");
    }
  }
}
