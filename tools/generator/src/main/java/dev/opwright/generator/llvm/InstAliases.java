package dev.opwright.generator.llvm;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.encode.Candidate;
import dev.opwright.isa.encode.Match;
import dev.opwright.isa.encode.Statement;
import dev.opwright.isa.model.Alias;
import dev.opwright.isa.model.Spelling;
import dev.opwright.isa.model.Written;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** TableGen's {@code InstAlias} for each alias that only passes its operands to one instruction. */
record InstAliases(LlvmTarget target) {
  String tableGen() {
    var out = new StringBuilder();
    for (Alias alias : target.description().assembly().aliases()) {
      boolean plain = alias.lines().size() == 1 && alias.conditions().isEmpty();
      if (plain && alias.pooled() < 0 && result(alias) instanceof String result) {
        for (Spelling spelling : alias.spellings()) {
          out.append(
              "def : InstAlias<%s, %s, 0>;\n"
                  .formatted(TableGen.asmString(spelling, slot -> "op" + slot), result));
        }
      }
    }
    return out.toString();
  }

  /** Matches the line with a different name in each slot, to see where each one ends up. */
  private @Nullable String result(Alias alias) {
    var samples = new HashMap<Integer, String>();
    String line = alias.lines().getFirst().parts().toString().toLowerCase(Locale.ROOT);
    for (int slot = 0; slot < alias.slots().size(); slot++) {
      if (alias.slots().get(slot).operand().written().getFirst()
          instanceof Written.Names(var names)) {
        Optional<String> unused =
            names.reversed().values().stream()
                .filter(it -> !samples.containsValue(it))
                .filter(it -> !line.contains(it.toLowerCase(Locale.ROOT)))
                .findFirst();
        if (unused.isEmpty()) {
          return null;
        }
        samples.put(slot, unused.get());
      }
    }
    Statement statement = Statement.of(alias, alias.lines().getFirst(), samples::get);
    if (statement.match(target.processor().matcher(), alias.without()) instanceof Match match) {
      for (Candidate candidate : match.candidates().reversed()) {
        for (LlvmInstruction instruction : target.instructions()) {
          if (instruction.form().equals(candidate.form())) {
            List<Expr> numbers = match.arguments().stream().map(statement::value).toList();
            return dag(alias, samples, instruction, candidate, numbers);
          }
        }
      }
    }
    return null;
  }

  private @Nullable String dag(
      Alias alias,
      Map<Integer, String> samples,
      LlvmInstruction instruction,
      Candidate candidate,
      List<Expr> numbers) {
    var filled = new HashMap<Integer, String>();
    var passed = new HashSet<Integer>();
    for (int slot = 0; slot < instruction.operands().size(); slot++) {
      LlvmOperand operand = instruction.operands().get(slot);
      Long bits = candidate.nameStart(slot) < 0 ? null : candidate.namedBits(slot);
      int source = -1;
      for (var sample : samples.entrySet()) {
        source =
            bits != null && bits.equals(operand.bitsOf(sample.getValue()))
                ? sample.getKey()
                : source;
      }
      for (int at = 0; at < numbers.size(); at++) {
        if (candidate.target(at) instanceof Candidate.Target.Slot(int own, var way)
            && own == slot) {
          if (numbers.get(at) instanceof Expr.Field field) {
            source = field.slot();
          } else if (numbers.get(at) instanceof Expr.Const known) {
            bits = operand.bitsOf(way, known.value());
          }
        }
      }
      if (source >= 0 && source < alias.slots().size()) {
        passed.add(source);
        filled.put(slot, operand.record() + ":$op" + source);
      } else if (bits != null) {
        filled.put(slot, operand.literal(bits, target.registers()));
      } else {
        return null;
      }
    }
    List<String> arguments =
        instruction.order().stream()
            .distinct()
            .map(it -> Objects.requireNonNull(filled.get(it)))
            .toList();
    return passed.size() == alias.slots().size()
        ? TableGen.dag(instruction.name(), arguments)
        : null;
  }
}
