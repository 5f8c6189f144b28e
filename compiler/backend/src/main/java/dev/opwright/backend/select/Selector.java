package dev.opwright.backend.select;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.select.Cover.Applied;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Instruction selection for one processor. It remembers what it has worked out. */
public final class Selector {
  /** Says that a tree has no cover, or none with the registers at hand. */
  public static final class NoWay extends RuntimeException {
    public NoWay(Object what) {
      super(what.toString(), null, false, false);
    }
  }

  private final Target target;
  private final TreeMatcher matcher;
  private final Map<Integer, Optional<Code.Apply>> moves = new HashMap<>();
  private final Map<Integer, Boolean> operations = new HashMap<>();

  public Selector(Target target) {
    this.target = target;
    this.matcher = new TreeMatcher(target);
  }

  public Target target() {
    return target;
  }

  public MachineFunction select(WordFunction function) {
    return new FunctionSelector(target, matcher, function).select();
  }

  /** Whether there are instructions for a tree. */
  public boolean covers(Node tree) {
    return matcher.cover(tree, TreeMatcher.Facts.NONE) != null;
  }

  public boolean branchesOn(Node comparison) {
    return matcher.test(comparison, TreeMatcher.Facts.NONE) != null;
  }

  /** Whether an operation works on any registers; {@code bits} is the size of an access. */
  public boolean supports(Op op, int bits) {
    return operations.computeIfAbsent(
        op.ordinal() * 128 + bits,
        _ -> {
          Node first = Node.register(Abi.LIMIT);
          Node second = Node.register(Abi.LIMIT + 1);
          return covers(
              op.isBinary()
                  ? Node.of(op, first, second)
                  : op == Op.STORE ? Node.store(bits, first, second) : Node.sized(op, bits, first));
        });
  }

  /** Whether there are instructions that shift any register by a constant. */
  public boolean shifts(Op op, int count) {
    return operations.computeIfAbsent(
        op.ordinal() * 128 + count, _ -> covers(Node.of(op, Node.register(Abi.LIMIT), count)));
  }

  public boolean callsThroughRegister() {
    return covers(Node.of(Op.CALL, Node.register(Abi.LIMIT)));
  }

  /** The instruction that copies one real register to another. */
  public Code.@Nullable Apply move(int to, int from) {
    return moves
        .computeIfAbsent(
            to * Abi.LIMIT + from,
            _ ->
                Optional.ofNullable(matcher.move(to, from))
                    .map(
                        cover -> {
                          int[] inputs =
                              Arrays.stream(cover.inputs())
                                  .mapToInt(it -> ((Cover.Held) it).register())
                                  .toArray();
                          return new Code.Apply(cover.pattern(), to, inputs, cover.immediates());
                        }))
        .orElse(null);
  }

  /**
   * The code of a tree without comparisons.
   *
   * @param result where its value goes, or {@link Abi#NONE} if it has none
   * @param registers gives the virtual registers that are needed on the way
   */
  public List<Code> straight(int result, Node tree, IntSupplier registers) {
    var code = new ArrayList<Code>();
    var emitter =
        new Emitter(target) {
          @Override
          int newRegister() {
            return registers.getAsInt();
          }

          @Override
          void add(Code more) {
            code.add(more);
          }

          @Override
          void choose(Cover.Chosen chosen, int into) {
            throw new NoWay(tree);
          }
        };
    TreeMatcher.Facts none = TreeMatcher.Facts.NONE;
    Cover cover =
        result == Abi.NONE ? matcher.cover(tree, none) : matcher.coverInto(result, tree, none);
    if (cover == null) {
      throw new NoWay(tree);
    } else if (result == Abi.NONE) {
      code.add(emitter.last((Applied) cover));
    } else {
      emitter.into(result, cover);
    }
    return code;
  }

  /**
   * The same once registers are allocated, with at most one to spare. Null if that is too few.
   *
   * @param scratch a register that may be changed, or {@link Abi#NONE}
   */
  public @Nullable List<Code> late(int result, Node tree, int scratch) {
    int[] next = {Abi.LIMIT};
    List<Code> code = straight(result, tree, () -> next[0]++);
    var renamed = new ArrayList<Code>();
    int inScratch = Abi.NONE;
    for (Code one : code) {
      for (int input : one.inputs()) {
        if (input >= Abi.LIMIT ? input != inScratch : input == scratch && inScratch != Abi.NONE) {
          return null;
        }
      }
      if (one.result() >= Abi.LIMIT) {
        if (scratch == Abi.NONE) {
          return null;
        }
        inScratch = one.result();
      }
      renamed.add(one.renamed(register -> register >= Abi.LIMIT ? scratch : register));
    }
    return renamed;
  }
}
