package dev.opwright.modula2.lower;

import dev.opwright.il.Function;
import dev.opwright.il.Linkage;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import dev.opwright.modula2.tree.CheckedProgram;
import dev.opwright.modula2.tree.Procedure;
import java.util.List;

/**
 * Builds {@code main}, which runs the modules' bodies, and the function that runs FINALLY parts.
 */
record EntryPoint(Lowering lowering) {
  private static final String FINALIZER = "main.FINALLY";

  List<Function> functions() {
    CheckedProgram program = lowering.program;
    var main = new Emitter(lowering, "main", Linkage.EXPORTED, Type.W);
    Value count = main.out.parameter(Type.W, "argc");
    Value arguments = main.out.parameter(lowering.pointer.type(), "argv");
    boolean finalizes = !program.finalizers().isEmpty();
    main.runtime(
        "Start",
        count,
        arguments,
        finalizes ? Value.global(FINALIZER) : Value.of(0),
        Value.of(program.handlesExceptions() ? 1 : 0));
    run(program.initializers(), main);
    main.runtime("Terminate", Value.of(0));
    main.out.ret(Value.of(0));
    if (!finalizes) {
      return List.of(main.out.build());
    }
    var finalizer = new Emitter(lowering, FINALIZER, Linkage.LOCAL, null);
    run(program.finalizers().reversed(), finalizer);
    return List.of(main.out.build(), finalizer.out.build());
  }

  private void run(List<Procedure> bodies, Emitter code) {
    for (Procedure body : bodies) {
      code.out.callVoid(lowering.reference(body), List.of());
      if (lowering.program.handlesExceptions()) {
        code.runtime("StopIfRaised");
      }
    }
  }
}
