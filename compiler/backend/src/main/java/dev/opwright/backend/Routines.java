package dev.opwright.backend;

import dev.opwright.backend.lower.ProgramContext;
import dev.opwright.backend.platform.Platform;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.tree.Op;
import dev.opwright.il.AbiType;
import dev.opwright.il.Binary;
import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.FunctionBuilder;
import dev.opwright.il.InlineAssembly;
import dev.opwright.il.Instruction;
import dev.opwright.il.Linkage;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import dev.opwright.runtime.HelperRoutines;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The helper routines that a processor's own instructions, or its description's assembly, replace.
 */
final class Routines {
  private static final String PRODUCT = ProgramContext.RUNTIME + "mul.";
  private static final String TEXT = ".text";

  private final Selector selector;
  private final Platform platform;
  private final HelperRoutines usual;

  Routines(Selector selector, Platform platform, HelperRoutines usual) {
    this.selector = selector;
    this.platform = platform;
    this.usual = usual;
  }

  @Nullable Definition find(String name) {
    int pointerBits = selector.target().pointerBits();
    if (name.endsWith(TEXT)
        && platform.routine(name.substring(0, name.length() - TEXT.length()))
            instanceof InlineAssembly text) {
      return text.rename(_ -> name);
    } else if (platform.routine(name) != null) {
      var out =
          new FunctionBuilder(name, Linkage.LOCAL.with(Linkage.Attribute.NAKED), null, pointerBits);
      out.callVoid(Value.global(name + TEXT), List.of(), Instruction.Call.FIXED);
      out.halt();
      return out.build();
    }
    // Where a shift is one instruction, a quotient is found four bits at a time.
    boolean isQuick =
        name.equals(ProgramContext.RUNTIME + "divide." + selector.target().bits())
            && !selector.target().isForSize()
            && selector.target().bits() > 16
            && selector.supports(Op.SHR, 0);
    if (isQuick && usual.find(name.replace("divide", "divide_word")) instanceof Function quick) {
      return quick.rename(_ -> name);
    }
    Definition found = usual.find(name);
    if (name.startsWith(PRODUCT)
        && selector.multipliesWide()
        && !name.endsWith("64")
        && found instanceof Function sums) {
      AbiType type = Objects.requireNonNull(sums.returns());
      var out = new FunctionBuilder(name, sums.linkage(), type, pointerBits);
      out.ret(out.binary(Binary.MUL, Type.W, out.parameter(type, ""), out.parameter(type, "")));
      return out.build();
    }
    return found;
  }
}
