package dev.opwright.backend.machine;

import dev.opwright.backend.code.Clobbers;
import dev.opwright.backend.code.Code;
import dev.opwright.backend.code.FrameNeeds;
import dev.opwright.backend.code.MachineBlock;
import dev.opwright.backend.code.MachineFunction;
import dev.opwright.backend.code.NoWay;
import dev.opwright.backend.codes.BackendCode;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.reload.Reloader;
import dev.opwright.backend.reload.Routes;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.select.WordFunction;
import dev.opwright.backend.tree.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes lowered functions to lines: selection, allocation, frames and block order. */
public final class CodeGenerator {
  /** A function's code, and the stack that a call of it takes without its callees. */
  public record Generated(List<Line> lines, long stackBytes, long savedBytes) {}

  private final Selector selector;
  private final Target target;
  private final Abi abi;
  private final CalleeClobbers callees;
  private final List<Pattern> jumps;
  private final List<Pattern> calls;
  private final long jumpRadius;
  private final long frameLimit;
  private final boolean tailCalls;
  private int labels;

  /**
   * @param codeLimit an address that no code passes
   * @param frameLimit the most bytes that a frame may take
   * @param tailCalls whether a last call may be a jump, which a debugger does not see as one
   */
  public CodeGenerator(
      Selector selector,
      CalleeClobbers callees,
      long codeLimit,
      long frameLimit,
      boolean tailCalls) {
    this.tailCalls = tailCalls;
    this.selector = selector;
    this.target = selector.target();
    this.abi = target.abi();
    this.callees = callees;
    this.frameLimit = frameLimit;
    this.jumps = target.cheapestFirst(target.control().jumps());
    this.calls = target.cheapestFirst(target.control().calls());
    this.jumpRadius =
        jumps.stream().mapToLong(jump -> jump.destination().radius(codeLimit)).max().orElse(0);
  }

  /** The register that a call may build its target in, or {@link Abi#NONE}. */
  static int callScratch(Target target) {
    Abi abi = target.abi();
    boolean linkServes =
        Abi.holds(target.allocatable(), abi.link())
            && target.computing(Op.CALL).stream().noneMatch(Pattern::writesEarly);
    return linkServes
        ? abi.link()
        : abi.spare().isEmpty() || abi.reloads() ? Abi.NONE : abi.spare().getFirst();
  }

  /** A label that no other has, nor any symbol. */
  public String newLabel() {
    return ".L" + labels++;
  }

  /** With {@code mayLeave}, a call at its end may be a jump. */
  public Generated generate(WordFunction function, boolean mayLeave) {
    if (abi.reloads()) {
      return generate(function, Abi.NONE, false);
    }
    // A function that looks too long is not tried without a register for far jumps.
    if (function.blocks().stream().mapToLong(block -> size(block) + 4).sum() <= jumpRadius) {
      Generated near = generate(function, Abi.NONE, mayLeave);
      // Any branch may yet grow by two jumps, and a literal by its entry and a jump over that.
      if (near.lines.stream()
              .mapToLong(
                  line ->
                      line.cells()
                          * (line instanceof Line.Transfer
                                  || line instanceof Line.Plain(Code.Apply code)
                                      && code.pattern().usesPool()
                              ? 4L
                              : 1L))
              .sum()
          <= jumpRadius) {
        return near;
      }
    }
    // A call reaches far, and may serve as a jump once the link is saved.
    boolean linkServes =
        Abi.holds(target.allocatable(), abi.link()) || abi.link() != Abi.NONE && !calls.isEmpty();
    return generate(
        function,
        linkServes
            ? abi.link()
            : abi.spare().isEmpty() ? abi.frame().getFirst() : abi.spare().getFirst(),
        mayLeave);
  }

  private static long size(WordFunction.Block block) {
    return block.body().stream()
        .filter(it -> !(it instanceof WordFunction.Statement.Ready(Code.Source _)))
        .count();
  }

  /** {@code scratch}, if given, is kept free for jumps that must build their target. */
  private Generated generate(WordFunction source, int scratch, boolean mayLeave) {
    requireRoom(source.name(), source.frame().locals());
    MachineFunction function = selector.select(source);
    FrameNeeds.Kind kind = function.frame.kind();
    long fixed =
        Abi.maskOf(List.of(scratch)) | Abi.maskOf(function.frame.base()) & ~Abi.maskOf(abi.stack());
    Allocator.Allocation allocation = Allocator.allocate(function, selector, fixed, callees::of);
    if (kind == FrameNeeds.Kind.NAKED
        && (allocation.spilled() > 0 || function.frame.locals() > function.frame.outgoing())) {
      throw BackendCode.NO_ROOM.refusal(
          "`" + source.name() + "` is naked, so it has no frame for its variables",
          "write its body as inline assembly");
    }
    var interrupts = new Interrupts(selector, source.name());
    long size;
    if (selector.routes() instanceof Routes routes) {
      Clobbers own = callees.ofBody(function, allocation.homes(), abi.scratch(), false);
      var frame =
          new ReloadFrame(
              function,
              selector,
              allocation.spilled(),
              kind == FrameNeeds.Kind.NAKED
                  ? 0
                  : own.registers() & kept(function) & target.allocatable());
      size = frame.size();
      requireRoom(source.name(), size);
      Reloader.apply(function, frame.lay(allocation.homes()), routes);
      interrupts.guardStackPointer(function);
      callees.note(function, allocation.homes(), 0);
      interrupts.keep(
          kind, () -> callees.ofBody(function, allocation.homes(), 0, true), function, true);
      frame.insert(interrupts.opening, interrupts.closing);
    } else {
      Coalescer.rename(function, register -> allocation.homes()[register]);
      Peephole.apply(function, target);
      long byJumps = mayLeave && tailCalls ? TailCalls.beforeFrame(function, target) : 0;
      long changed = callees.ofBody(function, Code.NONE, fixed, false).registers();
      interrupts.keep(
          kind, () -> callees.ofBody(function, Code.NONE, fixed, true), function, false);
      var frame =
          new Frame(
              function,
              selector,
              allocation.spilled(),
              kind == FrameNeeds.Kind.NAKED ? 0 : changed & kept(function) | interrupts.registers);
      size = frame.size();
      requireRoom(source.name(), size);
      frame.insert(interrupts.opening, interrupts.closing);
      callees.note(function, Code.NONE, fixed | byJumps);
    }
    return new Generated(
        lines(function, scratch),
        size + target.pushed() + interrupts.stackBytes,
        interrupts.staticBytes);
  }

  /** What ends the program need not be undone. */
  private long kept(MachineFunction function) {
    return function.blocks.stream().anyMatch(MachineBlock::returns)
        ? abi.kept() | Abi.maskOf(List.of(abi.link()))
        : 0;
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
    if (target.isForSize() && !abi.reloads()) {
      Tails.merge(function);
    }
    function.skipEmptyBlocks();
    List<MachineBlock> order = BlockOrder.of(function.blocks);
    if (!target.isForSize() && !abi.reloads() && target.bits() > 16) {
      Tails.repeat(order);
      function.skipEmptyBlocks();
      order.retainAll(new HashSet<>(function.blocks));
    }
    var names = new HashMap<MachineBlock, String>();
    java.util.function.Function<MachineBlock, String> labelOf =
        block -> names.computeIfAbsent(block, _ -> newLabel());
    var cases = new HashMap<MachineBlock, List<Line>>();
    var parts = new ArrayList<List<Line>>();
    for (MachineBlock block : order) {
      MachineBlock following = parts.size() + 1 < order.size() ? order.get(parts.size() + 1) : null;
      var part = new ArrayList<Line>();
      parts.add(part);
      List<MachineBlock> next = block.labels.isEmpty() ? block.successors : List.of();
      for (int index = 0; index < block.labels.size(); index++) {
        cases
            .computeIfAbsent(block.successors.get(index), _ -> new ArrayList<>())
            .add(new Line.Label(block.labels.get(index)));
      }
      block.code.subList(0, block.code.size() - next.size() / 2).forEach(code -> add(code, part));
      if (next.size() == 2) {
        var test = (Code.Apply) block.code.getLast();
        int condition = test.pattern().condition();
        if (condition >= 0) {
          part.add(new Line.Plain(test));
        }
        var branch =
            new Line.Transfer(
                Line.Kind.BRANCH,
                condition < 0 ? test : Code.Apply.of(branches(condition).getFirst()),
                condition,
                "",
                scratch);
        boolean turns =
            next.getLast() != following && (next.getFirst() == following || block.taken < 0.5);
        if (turns && opposite(branch) instanceof Line.Transfer opposite) {
          branch = opposite;
          next = next.reversed();
        }
        part.add(branch.to(labelOf.apply(next.getFirst())));
      }
      if (!next.isEmpty() && next.getLast() != following) {
        part.add(transfer(Line.Kind.JUMP, labelOf.apply(next.getLast()), scratch));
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
      lines.addAll(cases.getOrDefault(order.get(index), List.of()));
      lines.addAll(parts.get(index));
    }
    return abi.reloads() && tailCalls
        ? TailCalls.afterFrame(lines, target, name -> transfer(Line.Kind.JUMP, name, Abi.NONE))
        : lines;
  }

  /** The ways to branch on a condition, cheapest first. */
  List<Pattern> branches(int condition) {
    return target.cheapestFirst(target.control().conditions().get(condition).branches());
  }

  /** The direct jumps or calls, cheapest first. */
  List<Pattern> direct(Line.Kind kind) {
    return kind == Line.Kind.CALL ? calls : jumps;
  }

  /** A jump or a call, by the cheapest pattern. */
  public Line.Transfer transfer(Line.Kind kind, String label, int scratch) {
    return new Line.Transfer(
        kind,
        direct(kind).isEmpty() ? null : Code.Apply.of(direct(kind).getFirst()),
        -1,
        label,
        scratch);
  }

  /** The branch that is taken when another is not; null if there is none. */
  Line.@Nullable Transfer opposite(Line.Transfer branch) {
    Code.Apply code = Objects.requireNonNull(branch.code());
    int condition =
        branch.condition() < 0
            ? -1
            : target.control().conditions().get(branch.condition()).opposite();
    Pattern pattern =
        branch.condition() < 0
            ? target.opposite(code.pattern())
            : condition < 0 ? null : branches(condition).getFirst();
    return pattern == null
        ? null
        : new Line.Transfer(
            Line.Kind.BRANCH, code.as(pattern), condition, branch.label(), branch.scratch());
  }

  /** Adds the lines, if any, of code that has real registers. */
  void add(Code code, List<Line> out) {
    switch (code) {
      case Code.Apply apply -> out.add(new Line.Plain(apply));
      case Code.Source(var line) -> out.add(new Line.Source(line));
      case Code.Move(int to, int from) when to == from -> {}
      case Code.Move(int to, int from) -> {
        if (!(selector.move(to, from) instanceof Code.Apply move)) {
          throw new NoWay("a move between two registers");
        }
        out.add(new Line.Plain(move));
      }
      case Code.TailCall(String name, int scratch) ->
          out.add(transfer(Line.Kind.JUMP, name, scratch));
      case Code.Call call -> {
        if (call.through() instanceof Code through) {
          add(through, out);
        } else if (!call.resumes()) {
          out.add(
              transfer(
                  call.back().isEmpty() ? Line.Kind.CALL : Line.Kind.JUMP,
                  call.name(),
                  call.back().isEmpty() ? callScratch(target) : Abi.NONE));
        }
        if (!call.back().isEmpty()) {
          out.add(new Line.Label(call.back()));
        }
      }
      default -> throw new IllegalStateException(code + " is not an instruction yet");
    }
  }
}
