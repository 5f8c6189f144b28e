package dev.opwright.isa.verify;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.isa.IsaCode;
import dev.opwright.isa.Processor;
import dev.opwright.isa.encode.AliasExpander;
import dev.opwright.isa.inverse.Inverse;
import dev.opwright.isa.inverse.Proof;
import dev.opwright.isa.model.Alias;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Written;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The checks that need a finished processor. */
public final class DescriptionChecks {
  private DescriptionChecks() {}

  /**
   * Refutes wrong hand-written encoders. Every load does this: they are rare, and unchecked code.
   */
  public static void handWrittenEncoders(Processor processor, Diagnostics findings) {
    for (Operand operand : processor.description().instructions().operands()) {
      Written.Number number = operand.number();
      if (number != null && operand.encoder() != null) {
        report(operand, processor.inverses().ofText(operand, number).prove(), findings);
      }
    }
  }

  /** What is too slow for every load: that each operand can be encoded, and each alias expanded. */
  public static void thorough(Processor processor, Diagnostics findings) {
    for (Operand operand : processor.description().instructions().operands()) {
      Written.Number number = operand.number();
      Inverse inverse = number == null ? null : processor.inverses().ofText(operand, number);
      if (inverse != null && inverse.method() == Inverse.Method.SAT) {
        report(operand, inverse.prove(), findings);
      }
    }
    for (Alias alias : processor.description().assembly().aliases()) {
      alias.lines().forEach(line -> checkLine(processor, alias, line, findings));
    }
  }

  /** Adds the finding, if the outcome of a proof is one. */
  public static void report(Operand operand, Proof proof, Diagnostics findings) {
    if (proof instanceof Proof.Refuted wrong) {
      String place =
          wrong.site().address() == 0 ? "" : " at address 0x%x".formatted(wrong.site().address());
      findings.add(
          Diagnostic.at(
                  IsaCode.WRONG_ENCODER,
                  operand.span(),
                  "the encoder of `%s` is wrong: %s gives %s%s, but that is encoded as %s"
                      .formatted(
                          operand,
                          fields(operand, wrong.field()),
                          wrong.value(),
                          place,
                          fields(operand, wrong.answer())))
              .withHelp("correct it, or remove it to have one derived"));
    } else if (proof instanceof Proof.OutOfReach) {
      String bits =
          operand.fields().stream()
              .map(it -> "<" + it.name() + " from v>")
              .collect(Collectors.joining(" ++ "));
      findings.add(
          Diagnostic.at(
                  IsaCode.NO_INVERSE,
                  operand.span(),
                  ("no encoder can be derived for `%s`: its steps cannot be undone, its %s bits are"
                          + " too many for a table, and the SAT solver gives up")
                      .formatted(operand, operand.width()))
              .withHelp(
                  "add `encode(v) = "
                      + bits
                      + "`, or show the field with `written \"{"
                      + operand.fields().getFirst().name()
                      + "}\"`"));
    }
  }

  /** As in "rot = 2, imm = 255". */
  public static String fields(Operand operand, long bits) {
    return operand.fields().stream()
        .map(
            it ->
                it.name()
                    + " = "
                    + it.type()
                        .number(
                            bits >>> it.low()
                                & dev.opwright.isa.behaviour.Type.mask(it.type().width())))
        .collect(Collectors.joining(", "));
  }

  private static void checkLine(
      Processor processor, Alias alias, Alias.Line line, Diagnostics findings) {
    // A line may rightly refuse some names, so it is enough that one round of them matches.
    for (int round = 0; round < 64; round++) {
      int index = round;
      String text =
          AliasExpander.fill(line, slot -> sampleName(alias.slots().get(slot).operand(), index))
              .text();
      if (processor.matcher().match(text, Set.of()) != null) {
        return;
      }
    }
    findings.add(
        Diagnostic.at(
                IsaCode.NO_SUCH_INSTRUCTION, line.span(), "no instruction is written like this")
            .withHelp("spell an instruction or another alias, with computed numbers in braces"));
  }

  private static Optional<String> sampleName(Operand operand, int index) {
    var names =
        operand.written().stream()
            .flatMap(
                way ->
                    way instanceof Written.Names it
                        ? it.byBits().values().stream()
                        : Stream.empty())
            .toList();
    return names.isEmpty() ? Optional.empty() : Optional.of(names.get(index % names.size()));
  }
}
