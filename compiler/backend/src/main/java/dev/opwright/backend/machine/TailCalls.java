package dev.opwright.backend.machine;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.code.FrameNeeds;
import dev.opwright.backend.code.MachineBlock;
import dev.opwright.backend.code.MachineFunction;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.StackMove;
import dev.opwright.backend.derive.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Makes a jump of each call whose results the function returns as they are. With a link register
 * that is decided before the frame is laid out, which then need not save the link. Where operands
 * are reloaded, the moves and the epilogue are known only afterwards, and must have come to
 * nothing.
 */
final class TailCalls {
  private TailCalls() {}

  /**
   * Takes real registers. Afterwards such a block has a {@link Code.TailCall} before its return.
   *
   * @return the register that the jumps may change, as a mask
   */
  static long beforeFrame(MachineFunction function, Target target) {
    Abi abi = target.abi();
    FrameNeeds frame = function.frame;
    // The callee must need nothing that lies in the frame, and must find the link in its register.
    if (frame.kind() != FrameNeeds.Kind.PLAIN
        || frame.locals() > 0
        || frame.home() > 0
        || frame.moves()
        || abi.link() == Abi.NONE
        || abi.spare().isEmpty()
        || target.control().jumps().isEmpty()
        || target.rules().stackMoves().stream().anyMatch(StackMove::returns)
        || function.resumes()) {
      return 0;
    }
    function.skipEmptyBlocks();
    long changed = 0;
    for (MachineBlock block : function.blocks) {
      var code = new ArrayList<>(block.code);
      if (block.successors.size() == 1 && block.successors.getFirst().size() == 1) {
        code.addAll(block.successors.getFirst().code);
      }
      List<Code> plain = code.stream().filter(it -> !(it instanceof Code.Source)).toList();
      if (plain.size() > 1
          && plain.getLast() instanceof Code.Return exit
          && plain.get(plain.size() - 2) instanceof Code.Call call
          && call.through() == null
          && call.back().isEmpty()) {
        int at =
            IntStream.range(0, code.size())
                .filter(it -> code.get(it) == call)
                .findFirst()
                .orElseThrow();
        block.code = new ArrayList<>(code.subList(0, at));
        block.code.addAll(List.of(new Code.TailCall(call.name(), abi.spare().getFirst()), exit));
        block.successors = List.of();
        changed = 1L << abi.spare().getFirst();
      }
    }
    function.skipEmptyBlocks();
    return changed;
  }

  /** A jump to a return becomes that return, and a call before one becomes a jump. */
  static List<Line> afterFrame(List<Line> lines, Target target, Function<String, Line> jumpTo) {
    var returns = new HashMap<String, Line>();
    List<Line> code = lines.stream().filter(it -> !(it instanceof Line.Source)).toList();
    for (int at = 0; at + 1 < code.size(); at++) {
      if (code.get(at) instanceof Line.Label(String name)
          && isReturn(code.get(at + 1), target)
          && name.startsWith(".L")) {
        returns.put(name, code.get(at + 1));
      }
    }
    var shorter = new ArrayList<Line>();
    for (Line given : lines) {
      Line line =
          given instanceof Line.Transfer jump && jump.kind() == Line.Kind.JUMP
              ? returns.getOrDefault(jump.label(), given)
              : given;
      while (isReturn(line, target) && shorter.getLast() instanceof Line.Source) {
        shorter.removeLast();
      }
      if (isReturn(line, target)
          && shorter.getLast() instanceof Line.Transfer call
          && call.kind() == Line.Kind.CALL) {
        shorter.removeLast();
        line = jumpTo.apply(call.label());
      }
      shorter.add(line);
    }
    return shorter;
  }

  private static boolean isReturn(Line line, Target target) {
    return line instanceof Line.Plain(Code.Apply code)
        && code.pattern().equals(target.control().poppingReturn());
  }
}
