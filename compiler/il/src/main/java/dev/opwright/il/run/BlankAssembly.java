package dev.opwright.il.run;

import dev.opwright.il.Block;
import dev.opwright.il.Builtin;
import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.InlineAssembly;
import dev.opwright.il.Instruction;
import dev.opwright.il.Program;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Inline assembly with no text only holds the optimiser back, so it needs no processor. Afterwards
 * there is none: each of its outputs is a copy of the input that shares its place.
 */
final class BlankAssembly {
  private BlankAssembly() {}

  static Program remove(Program program) {
    var blank = new HashMap<String, InlineAssembly>();
    for (Definition definition : program.definitions()) {
      if (definition instanceof InlineAssembly code
          && code.template().isBlank()
          && code.outputs().stream().noneMatch(it -> it.contains("{"))) {
        blank.put(code.name(), code);
      }
    }
    return blank.isEmpty()
        ? program
        : program
            .with(
                program.definitions().stream().filter(it -> !blank.containsKey(it.name())).toList())
            .mapFunctions(it -> remove(it, blank));
  }

  private static Function remove(Function function, Map<String, InlineAssembly> blank) {
    var blocks = new ArrayList<Block>();
    for (Block block : function.blocks()) {
      blocks.add(new Block(block.label(), block.phis(), remove(block.body(), blank), block.jump()));
    }
    return function.withBody(blocks, function.tempCount());
  }

  private static List<Instruction> remove(
      List<Instruction> body, Map<String, InlineAssembly> blank) {
    var kept = new ArrayList<Instruction>();
    var outputs = new ArrayDeque<Value>();
    for (Instruction instruction : body) {
      String callee =
          instruction instanceof Instruction.Call call && call.callee() instanceof Value.Global name
              ? name.name()
              : "";
      if (blank.get(callee) instanceof InlineAssembly code) {
        outputs.clear();
        for (int i = 0; i < code.outputs().size(); i++) {
          int input = code.inputs().indexOf(Integer.toString(i));
          outputs.add(input < 0 ? Value.of(0) : instruction.operands().get(input + 1));
        }
      } else if (!callee.equals(Builtin.NEXT_OUTPUT.symbol())) {
        kept.add(instruction);
        continue;
      }
      if (instruction.result() instanceof Value.Temp result
          && outputs.poll() instanceof Value value) {
        boolean widens =
            value instanceof Value.Temp temp
                && temp.type().bits() < result.type().bits()
                && !temp.type().isFloat()
                && !result.type().isFloat();
        kept.add(new Instruction.UnaryOp(result, widens ? Unary.EXTSW : Unary.COPY, value));
      }
    }
    return kept;
  }
}
