package dev.opwright.isa.verify;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.isa.Processor;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.inverse.Inverse;
import dev.opwright.isa.inverse.Proof;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Written;

/**
 * Checks a description against itself, and says which results are proved and which only sampled.
 */
public final class SelfCheck {
  private SelfCheck() {}

  /** The report. Each failure is also a finding. */
  public static String report(Processor processor, Diagnostics findings) {
    var out = new StringBuilder("Each operand's encoder inverts its access function:\n");
    int passed = 0;
    int failed = 0;
    for (Operand operand : processor.description().instructions().operands()) {
      Written.Number number = operand.number();
      if (number != null) {
        Inverse inverse = processor.inverses().ofText(operand, number);
        Proof proof = inverse.prove();
        DescriptionChecks.report(operand, proof, findings);
        boolean fails = proof instanceof Proof.Refuted || proof instanceof Proof.OutOfReach;
        failed += fails ? 1 : 0;
        passed += fails ? 0 : 1;
        out.append("  %-16s %-14s %s\n".formatted(operand.name(), method(inverse), outcome(proof)));
      }
    }
    RoundTrips.Tally trips = RoundTrips.check(processor, findings);
    out.append("Printing, parsing and encoding return the same instruction:\n");
    out.append("  %s forms proved, with every operand value\n".formatted(trips.exhaustive()));
    out.append("  %s forms sampled\n".formatted(trips.sampled()));
    long shared = processor.forms().stream().filter(Form::mayBeShadowed).count();
    out.append("No instruction is written with the bits of another:\n");
    out.append(
        "  %s forms proved to give way to no other\n".formatted(processor.forms().size() - shared));
    out.append("  %s forms give way to others; the assembler decodes each use\n".formatted(shared));
    passed += trips.exhaustive() + trips.sampled();
    return out.append("%s passed, %s failed\n".formatted(passed, failed + trips.failed()))
        .toString();
  }

  private static String method(Inverse inverse) {
    return switch (inverse.method()) {
      case ALGEBRA -> "by algebra";
      case TABLE -> "by table";
      case SAT -> "by SAT search";
      case HAND_WRITTEN -> "hand-written";
    };
  }

  private static String outcome(Proof proof) {
    return switch (proof) {
      case Proof.Exhaustive(long fields) -> "proved for all " + fields + " encodings";
      case Proof.BySat _ -> "proved by SAT";
      case Proof.Sampled(long fields) -> "sampled on " + fields + " encodings";
      case Proof.Refuted _ -> "refuted";
      case Proof.OutOfReach _ -> "no encoder";
    };
  }
}
