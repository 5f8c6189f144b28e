package dev.opwright.isa.verify;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.isa.Processor;
import dev.opwright.isa.encode.Encoding;
import dev.opwright.isa.encode.Statement;
import dev.opwright.isa.inverse.Inverse;
import dev.opwright.isa.inverse.Proof;
import dev.opwright.isa.model.Alias;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.model.Modes;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Section;
import dev.opwright.isa.model.Written;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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

  /**
   * What is too slow for every load: that each operand can be encoded and each alias expanded, that
   * a spelling has one meaning, and that what the sections name exists.
   */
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
    checkSections(processor, findings);
    if (processor.assembles() && !findings.hasErrors()) {
      try {
        RoundTrips.check(processor, SameSpelling.suspects(processor.forms()), findings);
      } catch (Refusal _) {
        // There are too many forms to list, which only `verify` needs to say.
      }
    }
  }

  private static void checkSections(Processor processor, Diagnostics findings) {
    Description description = processor.description();
    Section assembly = description.section("assembly");
    if (assembly.entries().get("padding") instanceof Section.Entry entry
        && !(processor.encoder().encode(assembly.text("padding", ""), 0, Set.of())
            instanceof Encoding.Bytes)) {
      findings.add(
          IsaCode.NO_SUCH_INSTRUCTION.at(
              entry.span(),
              "the padding is no instruction",
              "give one that assembles, such as \"nop\""));
    }
    Section gdb = description.section("gdb");
    if (gdb.entries().get("registers") instanceof Section.Entry entry) {
      for (String text : gdb.texts("registers")) {
        String name = text.substring(text.indexOf('=') + 1);
        if (processor.stateNames().find(name) == null
            && !name.equals(description.state().counter().name())) {
          findings.add(
              IsaCode.UNKNOWN_NAME.at(
                  entry.span(),
                  "`" + name + "` is no register or view",
                  Suggestions.didYouMean(name, processor.stateNames().all(), "declare it")));
        }
      }
    }
  }

  /** Adds the finding, if the outcome of a proof is one. */
  public static void report(Operand operand, Proof proof, Diagnostics findings) {
    if (proof instanceof Proof.Refuted wrong) {
      String place =
          wrong.site().address() == 0 ? "" : " at address 0x%x".formatted(wrong.site().address());
      findings.add(
          IsaCode.WRONG_ENCODER.at(
              operand.span(),
              "the encoder of `%s` is wrong: %s gives %s%s, but that is encoded as %s"
                  .formatted(
                      operand,
                      fields(operand, wrong.field()),
                      wrong.value(),
                      place,
                      fields(operand, wrong.answer())),
              "correct it, or remove it to have one derived"));
    } else if (proof instanceof Proof.OutOfReach) {
      String bits =
          operand.fields().stream()
              .map(it -> "<" + it.name() + " from v>")
              .collect(Collectors.joining(" ++ "));
      findings.add(
          IsaCode.NO_INVERSE.at(
              operand.span(),
              ("no encoder can be derived for `%s`: its steps cannot be undone, its %s bits are"
                      + " too many for a table, and the SAT solver gives up")
                  .formatted(operand, operand.width()),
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
    Modes modes = processor.description().modes();
    // A line may rightly refuse some names, so it is enough that one round of them matches.
    for (int round = 0; round < 64; round++) {
      int index = round;
      Statement statement =
          Statement.of(alias, line, slot -> sampleName(alias.slots().get(slot).operand(), index));
      if (statement.match(processor.matcher(), Set.of()) != null
          || IntStream.range(1, modes.settings())
              .anyMatch(it -> statement.match(processor.matcher(), modes.off(it)) != null)) {
        return;
      }
    }
    findings.add(
        IsaCode.NO_SUCH_INSTRUCTION.at(
            line.span(),
            "no instruction is written like this",
            "spell an instruction or another alias, with computed numbers in braces"));
  }

  private static @Nullable String sampleName(Operand operand, int index) {
    if (operand.members() instanceof Written.Members members) {
      return members.text(members.mask());
    }
    var names =
        operand.written().stream()
            .flatMap(
                way ->
                    way instanceof Written.Names it
                        ? it.byBits().values().stream()
                        : Stream.empty())
            .toList();
    return names.isEmpty() ? null : names.get(index % names.size());
  }
}
