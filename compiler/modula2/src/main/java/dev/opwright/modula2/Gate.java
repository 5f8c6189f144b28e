package dev.opwright.modula2;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.modula2.tree.CheckedProgram;
import dev.opwright.modula2.tree.Feature;

/** Stands before lowering, and names each construct that lowering cannot take. */
final class Gate {
  private Gate() {}

  static void inspect(CheckedProgram program, Diagnostics findings) {
    for (Feature.Use use : program.features()) {
      findings.add(
          Diagnostic.at(
              Modula2Code.UNSUPPORTED, use.span(), use.feature().subject() + " not supported"));
    }
  }
}
