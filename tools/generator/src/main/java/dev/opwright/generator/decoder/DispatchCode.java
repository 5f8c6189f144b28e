package dev.opwright.generator.decoder;

import static java.lang.Integer.toUnsignedLong;

import dev.opwright.generator.source.Block;
import dev.opwright.generator.source.Language.Type;
import dev.opwright.generator.source.Signature;
import dev.opwright.generator.source.Unit;
import dev.opwright.isa.tree.Alternative;
import dev.opwright.isa.tree.Dispatch;
import dev.opwright.isa.tree.Dispatch.Failure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes a rule's tree as a function, and as further ones where it is too large for one.
 *
 * @param signature gives zero or false if no variant matches
 */
record DispatchCode(Unit unit, String name, Signature signature, BitSource bits, Leaf leaf) {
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

  void define(Dispatch top) {
    define(name, write(top, List.of(), true));
  }

  private void define(String function, Block body) {
    unit.define(function, signature, leaf.prologue(body).add(body));
  }

  /**
   * Each variant gets one {@code if}, with the {@code tests} on the way to it. With {@code last},
   * nothing is tried after this.
   */
  private Block write(Dispatch top, List<String> tests, boolean last) {
    var done = new Block();
    var pending = new Block();
    for (Dispatch node = top;
        node != Failure.INSTANCE && !pending.returns();
        node = node.otherwise()) {
      Block step =
          switch (node) {
            case Dispatch.Leaf variant -> leaf.attempt(variant.variant(), new ArrayList<>(tests));
            case Dispatch.Table table ->
                new Block()
                    .when(
                        tests,
                        choice(
                            table,
                            last && tests.isEmpty() && node.otherwise() == Failure.INSTANCE));
            case Dispatch.Test(int offset, int width, int mask, int pattern, Dispatch then, _) -> {
              var further = new ArrayList<>(tests);
              further.add(
                  masked(offset, width, toUnsignedLong(mask))
                      + " == "
                      + unit.language.number(toUnsignedLong(pattern)));
              yield write(then, further, false);
            }
            case Failure _ -> new Block();
          };
      if (pending.weight() + step.weight() > Block.MAX_WEIGHT) {
        done.add(outlined(pending, false));
        pending = new Block();
      }
      pending.add(step);
    }
    return done.add(pending);
  }

  private String masked(int offset, int width, long mask) {
    String read = bits.read(offset, width);
    return mask == (1L << width) - 1 ? read : "(" + read + " & " + unit.language.number(mask) + ")";
  }

  private Block choice(Dispatch.Table table, boolean last) {
    List<List<Integer>> groups = table.groups();
    var bodies = new ArrayList<Block>();
    groups.forEach(values -> bodies.add(write(table.at(values.getFirst()), List.of(), last)));
    Comparator<Integer> heaviestFirst = Comparator.comparingInt(at -> -bodies.get(at).weight());
    int weight = bodies.stream().mapToInt(Block::weight).sum();
    for (int at : IntStream.range(0, bodies.size()).boxed().sorted(heaviestFirst).toList()) {
      Block body = bodies.get(at);
      if (weight > Block.MAX_WEIGHT && body.weight() > 100) {
        bodies.set(at, outlined(body, last));
        weight += bodies.get(at).weight() - body.weight();
      }
    }
    boolean covered =
        groups.stream().mapToInt(List::size).sum() == 1 << Integer.bitCount(table.mask);
    int widest =
        covered ? groups.indexOf(Collections.max(groups, Comparator.comparingInt(List::size))) : -1;
    var arms = new Block();
    String label = "case 0x%0" + Math.ceilDiv(table.width, 4) + "x:";
    for (int at = 0; at < bodies.size(); at++) {
      if (at != widest) {
        arms.arm(groups.get(at).stream().map(label::formatted).toList(), bodies.get(at));
      }
    }
    arms.arm(List.of("default:"), covered ? bodies.get(widest) : new Block());
    Block whole =
        new Block()
            .braced("switch ((int) " + masked(table.offset, table.width, table.mask) + ")", arms);
    return covered && bodies.stream().allMatch(Block::returns) ? whole.returning() : whole;
  }

  /** Moves code into a function of its own. */
  private Block outlined(Block body, boolean last) {
    String part = unit.name(name + "Part");
    define(part, body);
    String call = signature.call(unit.language, part);
    if (last) {
      return Block.of("return " + call + ";");
    } else if (signature.result() == Type.BOOLEAN) {
      return new Block().when(List.of(call), Block.of("return true;"));
    }
    Block passOn =
        Block.of("int result = " + call + ";")
            .when(List.of("result != 0"), Block.of("return result;"));
    return new Block().braced("", passOn);
  }
}
