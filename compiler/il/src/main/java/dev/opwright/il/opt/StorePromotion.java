package dev.opwright.il.opt;

import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.Load;
import dev.opwright.il.Instruction.Store;
import dev.opwright.il.Jump;
import dev.opwright.il.Scalar;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import dev.opwright.il.flow.ControlFlow;
import dev.opwright.il.flow.Dominators;
import dev.opwright.il.flow.Loops;
import dev.opwright.il.flow.Loops.Loop;
import dev.opwright.il.opt.AliasAnalysis.Place;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Keeps in a temporary what an innermost loop both loads and stores at one address. If nothing else
 * in the loop may read it, it is stored only on the way out.
 */
final class StorePromotion {
  private static final int MAX_ACCESSES = 64;

  private record Access(int block, Instruction instruction, Place place) {
    Value address() {
      return instruction.operands().getLast();
    }

    Scalar scalar() {
      return instruction instanceof Load load ? load.scalar() : ((Store) instruction).scalar();
    }
  }

  private final MutableFunction draft;
  private final Definitions definitions;
  private final AliasAnalysis aliases;
  private final Dominators dominators;
  private boolean changed;

  private StorePromotion(Function function, int pointerBits, Dominators dominators) {
    this.draft = new MutableFunction(function);
    this.definitions = new Definitions(function);
    this.aliases = new AliasAnalysis(definitions, pointerBits);
    this.dominators = dominators;
  }

  /** Each loop must have a preheader. Gives the same object if there is nothing to do. */
  static Function apply(Function function, int pointerBits, Optimizer.Goals goals) {
    if (pointerBits == 16) {
      return function;
    }
    var flow = new ControlFlow(function);
    var promotion = new StorePromotion(function, pointerBits, new Dominators(flow));
    var outer = new HashSet<Loop>();
    for (Loop loop : new Loops(flow, promotion.dominators).all()) {
      if (!outer.contains(loop)) {
        promotion.promote(loop, flow, goals.registers() / 4);
      }
      Optional.ofNullable(loop.parent()).ifPresent(outer::add);
    }
    return promotion.changed
        ? LoopRotation.addPreheaders(
            Ssa.construct(promotion.draft.finish(), Type.pointer(pointerBits)))
        : function;
  }

  private void promote(Loop loop, ControlFlow flow, int room) {
    var accesses = new ArrayList<Access>();
    for (int block : loop.ownBlocks()) {
      for (Instruction instruction : draft.node(block).body) {
        if (AliasAnalysis.clobbers(instruction)
            || instruction.isVolatile()
            || instruction instanceof Instruction.Blit
            || accesses.size() > MAX_ACCESSES) {
          return;
        } else if (instruction instanceof Load load) {
          accesses.add(
              new Access(block, load, aliases.place(load.address(), load.scalar().size())));
        } else if (aliases.written(instruction) instanceof Place place) {
          accesses.add(new Access(block, instruction, place));
        }
      }
    }
    List<Integer> leaving =
        loop.ownBlocks().stream()
            .filter(it -> !flow.successors(it).stream().allMatch(loop::contains))
            .toList();
    var atExits = new ArrayList<Instruction>();
    var done = new HashSet<Value>();
    for (Access store : accesses) {
      if (!(store.instruction instanceof Store)
          || store.scalar().size() < 4
          || done.size() >= room
          || done.contains(store.address())
          || loop.contains(definitions.blockOf(store.address()))) {
        continue;
      }
      Map<Boolean, List<Access>> isSame =
          accesses.stream()
              .filter(it -> aliases.mayOverlap(it.place, store.place))
              .collect(
                  Collectors.partitioningBy(
                      it -> it.address().equals(store.address()) && it.scalar() == store.scalar()));
      List<Access> own = isSame.getOrDefault(true, List.of());
      List<Access> others = isSame.getOrDefault(false, List.of());
      // What could fault is loaded early only if it was sure to be accessed.
      if (others.stream().allMatch(it -> it.instruction instanceof Load)
          && own.stream().anyMatch(it -> it.instruction instanceof Load)
          && (store.address().equals(store.place.object())
              || own.stream().anyMatch(it -> it.block == loop.header()))) {
        done.add(store.address());
        boolean waits =
            others.isEmpty()
                && !leaving.isEmpty()
                && leaving.stream().allMatch(it -> dominators.dominates(store.block, it));
        Temp variable = keep(loop, own, waits);
        atExits.addAll(
            waits
                ? List.of(new Store(store.scalar(), variable, store.address(), false))
                : List.of());
      }
    }
    for (int block : atExits.isEmpty() ? List.<Integer>of() : leaving) {
      for (int target : flow.successors(block).stream().filter(it -> !loop.contains(it)).toList()) {
        int exit = draft.add("stored", new Jump.Goto(target));
        draft.node(exit).body.addAll(atExits);
        draft.inheritEdges(exit, block);
        draft.redirect(block, target, exit);
      }
    }
  }

  private Temp keep(Loop loop, List<Access> accesses, boolean dropsStores) {
    changed = true;
    Access first = accesses.getFirst();
    Temp variable = draft.temp(first.scalar().carrier(), "kept");
    draft
        .node(loop.entries().getFirst())
        .body
        .add(new Load(variable, first.scalar(), true, first.address(), false));
    for (Access access : accesses) {
      List<Instruction> body = draft.node(access.block).body;
      int at =
          IntStream.range(0, body.size())
              .filter(it -> body.get(it) == access.instruction)
              .findFirst()
              .orElseThrow();
      if (access.instruction instanceof Store store) {
        body.set(at, MutableFunction.copy(variable, store.value()));
        body.addAll(
            at + 1,
            dropsStores
                ? List.of()
                : List.of(new Store(store.scalar(), variable, store.address(), false)));
      } else {
        body.set(at, SlotPromotion.asLoaded((Load) access.instruction, variable));
      }
    }
    return variable;
  }
}
