package dev.opwright.backend.machine;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.derive.Abi;
import dev.opwright.il.Instruction;
import org.jspecify.annotations.Nullable;

/** One line of a program's code, or the few that one pattern has. */
public sealed interface Line {
  /** The size, at most. */
  int cells();

  record Label(String name) implements Line {
    @Override
    public int cells() {
      return 0;
    }
  }

  /** Says which line of a source the code that follows is of. */
  record Source(Instruction.SourceLine line) implements Line {
    @Override
    public int cells() {
      return 0;
    }
  }

  /** The end of a function whose symbol gets a type and a size. */
  record End(String function) implements Line {
    @Override
    public int cells() {
      return 0;
    }
  }

  record Plain(Code.Apply code) implements Line {
    @Override
    public int cells() {
      return code.pattern().cells();
    }
  }

  /** How control goes to a label. */
  enum Kind {
    JUMP,
    BRANCH,
    CALL
  }

  /**
   * @param condition what a branch tests in the flags, or -1
   * @param code null if the processor has no direct way
   * @param scratch a register that may be changed on the way, or {@link Abi#NONE}
   */
  record Transfer(Kind kind, Code.@Nullable Apply code, int condition, String label, int scratch)
      implements Line {
    public Transfer to(String other) {
      return new Transfer(kind, code, condition, other, scratch);
    }

    @Override
    public int cells() {
      return code == null ? 0 : code.pattern().cells();
    }
  }
}
