package dev.opwright.il.opt;

import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.BinaryOp;
import dev.opwright.il.Instruction.Load;
import dev.opwright.il.Value;
import dev.opwright.il.flow.Loops.Loop;
import dev.opwright.il.opt.AliasAnalysis.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;

/** Moves what a loop cannot change into its preheader, inner loops first. */
final class LoopInvariants {

  private static final int MAX_WRITES = 32;

  /** What a loop may write, inner loops included. */
  private static final class Writes {
    final List<Place> places = new ArrayList<>();
    boolean anywhere;
  }

  private final MutableFunction draft;
  private final Definitions definitions;
  private final AliasAnalysis aliases;

  /** More hoisted values than this would only be spilled. */
  private final int room;

  private LoopInvariants(Function function, int pointerBits, int registers) {
    room = pointerBits > 16 && registers < 12 ? registers : 24;
    draft = new MutableFunction(function);
    definitions = new Definitions(function);
    aliases = new AliasAnalysis(definitions, pointerBits);
  }

  static Function hoist(Function function, int pointerBits, int registers) {
    var invariants = new LoopInvariants(function, pointerBits, registers);
    var writes = new HashMap<Loop, Writes>();
    for (Loop loop : LoopRotation.loopsOf(function).all()) {
      Writes own = writes.computeIfAbsent(loop, _ -> new Writes());
      invariants.collect(loop, own);
      invariants.hoist(loop, own);
      if (loop.parent() instanceof Loop parent) {
        Writes outer = writes.computeIfAbsent(parent, _ -> new Writes());
        outer.anywhere |= own.anywhere;
        outer.places.addAll(own.anywhere ? List.of() : own.places);
      }
    }
    return invariants.draft.finishIfChanged();
  }

  private void collect(Loop loop, Writes writes) {
    for (int block : loop.ownBlocks()) {
      for (Instruction instruction : draft.node(block).body) {
        writes.anywhere |= AliasAnalysis.clobbers(instruction);
        if (aliases.written(instruction) instanceof Place place) {
          writes.places.add(place);
        }
      }
    }
    writes.anywhere |= writes.places.size() > MAX_WRITES;
  }

  private void hoist(Loop loop, Writes writes) {
    int preheader = loop.entries().getFirst();
    int hoisted = 0;
    for (int block : loop.ownBlocks()) {
      var kept = new ArrayList<Instruction>();
      for (Instruction instruction : draft.node(block).body) {
        if (hoisted < room
            && isInvariant(instruction, loop)
            && canMove(instruction, block == loop.header(), writes)) {
          draft.node(preheader).body.add(instruction);
          definitions.note(instruction, preheader);
          hoisted++;
        } else {
          kept.add(instruction);
        }
      }
      draft.node(block).body = kept;
    }
  }

  private boolean isInvariant(Instruction instruction, Loop loop) {
    for (Value operand : instruction.operands()) {
      if (loop.contains(definitions.blockOf(operand))) {
        return false;
      }
    }
    return true;
  }

  /** What could fault moves only if it was sure to run. */
  private boolean canMove(Instruction instruction, boolean inHeader, Writes writes) {
    if (instruction instanceof Load load) {
      Place place = aliases.place(load.address(), load.scalar().size());
      return !load.isVolatile()
          && !writes.anywhere
          && (inHeader || load.address().equals(place.object()))
          && writes.places.stream().noneMatch(written -> aliases.mayOverlap(written, place));
    }
    if (instruction instanceof BinaryOp(var result, var op, _, Value right) && op.isDivision()) {
      return result.type().isFloat()
          || (right instanceof Value.Const(long bits) && result.type().normalize(bits) > 0);
    }
    return instruction instanceof Instruction.Pure;
  }
}
