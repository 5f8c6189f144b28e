package dev.opwright.generator.decoder;

import dev.opwright.generator.source.Block;
import dev.opwright.generator.source.Signature;
import dev.opwright.generator.source.Unit;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.tree.Alternative;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes a plan as a function, and as further ones where it is too large for one.
 *
 * @param signature gives zero or false if no variant matches
 */
record PlanCode(Unit unit, String name, Signature signature, BitSource bits, Leaf leaf) {
  /** Writes the end of an attempt. */
  interface Leaf {
    /**
     * Code that returns if the conditions hold and the variant matches.
     *
     * @param conditions a list that may be added to
     */
    Block attempt(Alternative alternative, List<String> conditions);

    /** What a function must do first, for its body to work. */
    default Block prologue(Block body) {
      return new Block();
    }
  }

  /** The most bits that one comparison reads. */
  private static final int MAX_COMPARED = 24;

  void define(Plan plan) {
    define(name, write(plan, true));
  }

  private void define(String function, Block body) {
    unit.define(function, signature, leaf.prologue(body).add(body));
  }

  /** With {@code last}, nothing is tried after this. */
  private Block write(Plan plan, boolean last) {
    return switch (plan) {
      case Plan.Attempt attempt -> attempt(attempt);
      case Plan.Sequence(var steps) -> sequence(steps, last);
      case Plan.Switch choice -> choice(choice, last);
    };
  }

  private Block attempt(Plan.Attempt attempt) {
    var conditions = new ArrayList<String>();
    BitSet untested = attempt.untested();
    for (int start = untested.nextSetBit(0); start >= 0; ) {
      int width = untested.previousSetBit(start + MAX_COMPARED - 1) + 1 - start;
      int mask = Plan.number(untested::get, start, width);
      int value = Plan.number(attempt.alternative().pattern()::get, start, width) & mask;
      conditions.add(masked(start, width, mask) + " == " + Unit.number(value));
      start = untested.nextSetBit(start + width);
    }
    return leaf.attempt(attempt.alternative(), conditions);
  }

  private String masked(int offset, int width, int mask) {
    String read = bits.read(offset, width);
    return mask == Type.mask(width) ? read : "(" + read + " & " + Unit.number(mask) + ")";
  }

  private Block sequence(List<Plan> steps, boolean last) {
    var done = new Block();
    var pending = new Block();
    for (int at = 0; at < steps.size() && !pending.returns(); at++) {
      Block step = write(steps.get(at), last && at == steps.size() - 1);
      if (pending.weight() + step.weight() > Block.MAX_WEIGHT) {
        done.add(outlined(pending, false));
        pending = new Block();
      }
      pending.add(step);
    }
    return done.add(pending);
  }

  private Block choice(Plan.Switch choice, boolean last) {
    var bodies = new ArrayList<Block>();
    choice.arms().forEach(arm -> bodies.add(write(arm.then(), last)));
    Comparator<Integer> heaviestFirst = Comparator.comparingInt(at -> -bodies.get(at).weight());
    int weight = bodies.stream().mapToInt(Block::weight).sum();
    for (int at : IntStream.range(0, bodies.size()).boxed().sorted(heaviestFirst).toList()) {
      Block body = bodies.get(at);
      if (weight > Block.MAX_WEIGHT && body.weight() > 100) {
        bodies.set(at, outlined(body, last));
        weight += bodies.get(at).weight() - body.weight();
      }
    }
    int covered = choice.arms().stream().mapToInt(arm -> arm.values().size()).sum();
    Plan.Arm widest =
        covered < 1 << Integer.bitCount(choice.mask())
            ? null
            : Collections.max(choice.arms(), Comparator.comparingInt(arm -> arm.values().size()));
    var arms = new Block();
    var otherwise = new Block();
    String label = "case 0x%0" + Math.ceilDiv(choice.width(), 4) + "x:";
    for (int at = 0; at < bodies.size(); at++) {
      Plan.Arm arm = choice.arms().get(at);
      if (widest != null && arm.values().equals(widest.values())) {
        otherwise = bodies.get(at);
      } else {
        arms.arm(arm.values().stream().map(label::formatted).toList(), bodies.get(at));
      }
    }
    arms.arm(List.of("default:"), otherwise);
    String selector = masked(choice.offset(), choice.width(), choice.mask());
    Block whole = new Block().braced("switch ((int) " + selector + ")", arms);
    return widest != null && bodies.stream().allMatch(Block::returns) ? whole.returning() : whole;
  }

  /** Moves code into a function of its own. */
  private Block outlined(Block body, boolean last) {
    String part = unit.name(name + "Part");
    define(part, body);
    String call = signature.call(part);
    if (last) {
      return Block.of("return " + call + ";");
    } else if (signature.result().equals("boolean")) {
      return new Block().when(List.of(call), Block.of("return true;"));
    }
    Block passOn =
        Block.of("int result = " + call + ";")
            .when(List.of("result != 0"), Block.of("return result;"));
    return new Block().braced("", passOn);
  }
}
