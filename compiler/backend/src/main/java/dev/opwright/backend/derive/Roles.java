package dev.opwright.backend.derive;

import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.model.Section;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The registers whose roles decide what counts as a jump, a call or a return.
 *
 * @param zero one that always reads as zero, or {@link Abi#NONE}
 * @param link where a call leaves the return address, or {@link Abi#NONE}
 * @param returns the stack of return addresses, if calls push them
 */
record Roles(int zero, int link, ReturnStack.@Nullable Found returns) {
  static Roles of(
      Section abi, Survey survey, Readings readings, List<Opcode> opcodes, Proofs proofs) {
    int zero =
        IntStream.range(0, survey.words.size())
            .filter(it -> Long.valueOf(0).equals(survey.wired(survey.words.get(it))))
            .findFirst()
            .orElse(Abi.NONE);
    List<Unit> named = AbiKeys.words(abi, "return_address", survey.bits);
    if (!named.isEmpty() && !survey.reloads) {
      return new Roles(zero, survey.words.indexOf(named.getFirst()), null);
    }
    ReturnStack.Found returns = ReturnStack.find(readings, survey, proofs);
    int link = Abi.NONE;
    if (returns == null && !survey.reloads && abi.facts("arguments").isEmpty()) {
      // Of the registers that calls can link in, the one that most have in common.
      int[] votes = new int[Abi.LIMIT];
      for (Opcode opcode : opcodes) {
        Effects effects = opcode.effects();
        if (effects.jump() != null
            && effects.results().size() == 1
            && Formulas.usesAddress(effects.written(effects.results().getFirst()))) {
          IntStream.of(opcode.port(effects.results().getFirst()).choices())
              .filter(it -> it != zero)
              .forEach(it -> votes[it]++);
        }
      }
      for (int unit = 0; unit < votes.length; unit++) {
        link = votes[unit] > (link == Abi.NONE ? 0 : votes[link]) ? unit : link;
      }
    }
    return new Roles(zero, link, returns);
  }
}
