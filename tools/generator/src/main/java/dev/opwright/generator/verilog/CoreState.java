package dev.opwright.generator.verilog;

import dev.opwright.emulator.engine.ListedState;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a core shows of itself to vectors and traces.
 *
 * @param outside the input lines, and the registers of peripherals
 * @param memories each with its name in Verilog
 */
record CoreState(List<Variable> variables, List<Variable> outside, Map<Memory, String> memories) {
  /**
   * A register, a view or a whole file.
   *
   * @param id its name in Verilog
   * @param listed whether a listing of the registers shows it
   */
  record Variable(String name, String id, int width, @Nullable Register file, boolean listed) {
    int count() {
      return file == null ? 1 : file.count();
    }
  }

  static CoreState of(Processor processor) {
    var listed = new HashSet<String>();
    ListedState.of(processor).forEach(place -> listed.add(place.name()));
    var variables = new ArrayList<Variable>();
    var outside = new ArrayList<Variable>();
    var files = new HashSet<Register>();
    var ids = new HashSet<>(Set.of(processor.description().state().counter().name()));
    for (Place place : ListedState.complete(processor)) {
      Register file = fileOf(place, processor);
      if (file == null || files.add(file)) {
        String name = file == null ? place.name() : file.declaredName();
        variables.add(
            new Variable(
                name,
                Syntax.suffix(name, ids),
                place.width(),
                file,
                listed.contains(place.name())));
      }
    }
    for (Register register : processor.description().state().registers()) {
      if (register.isFirstLimb()
          && (register.kind() == Register.Kind.INPUT || register.kind() == Register.Kind.DEVICE)) {
        String name = register.declaredName();
        Register file = register.isFile() ? register : null;
        outside.add(
            new Variable(name, Syntax.suffix(name, ids), register.declaredWidth(), file, false));
      }
    }
    var memories = new LinkedHashMap<Memory, String>();
    var memoryIds = new HashSet<String>();
    for (Memory memory : processor.description().state().memories()) {
      memories.put(memory, Syntax.suffix(memory.name(), memoryIds));
    }
    return new CoreState(variables, outside, memories);
  }

  /** The write that is all there is to assigning a place, or its lowest limb. */
  static Stmt.@Nullable Write plainWrite(Place place) {
    Behaviour writing = place.limbs().getFirst().meaning().writing();
    List<Stmt> code = writing == null ? List.of() : writing.body();
    return code.size() == 1
            && code.getFirst() instanceof Stmt.Write write
            && write.index() instanceof Expr.Const
            && write.value() instanceof Expr.Local
            && write.register().isFirstLimb()
            && write.register().declaredWidth() == place.width()
        ? write
        : null;
  }

  private static @Nullable Register fileOf(Place place, Processor processor) {
    // Nothing is left of a write to a hardwired element.
    for (Register register : processor.description().state().registers()) {
      for (int index : register.hardwired().keySet()) {
        if (register.isFile()
            && processor.stateNames().nameOf(register, index).equals(place.name())) {
          return register;
        }
      }
    }
    return plainWrite(place) instanceof Stmt.Write write && write.register().isFile()
        ? write.register()
        : null;
  }
}
