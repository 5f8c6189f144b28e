package dev.opwright.backend.reload;

import dev.opwright.backend.code.Binding;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.tree.Node;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A pattern with the values that it is to take and to give. Where they lie is still open.
 *
 * @param inputs {@link Values#NONE} where any value will do
 * @param outputs {@link Values#NONE} for what is not wanted
 * @param homes by result, the home that may take it at once; or {@link Abi#NONE}
 * @param places by result, the location that it must go to; or {@link Abi#NONE}
 * @param isSigned whether {@code carryOut} is the truth of a signed less-than
 */
record Use(
    Pattern pattern,
    int[] inputs,
    Node[] immediates,
    int[] outputs,
    int[] homes,
    int[] places,
    int carryIn,
    int carryOut,
    boolean isSigned) {
  static Use of(Pattern pattern, int[] inputs, Node[] immediates) {
    int count = pattern.results().size();
    return new Use(
        pattern,
        inputs,
        immediates,
        filled(count, Values.NONE),
        filled(count, Abi.NONE),
        filled(count, Abi.NONE),
        Values.NONE,
        Values.NONE,
        false);
  }

  /** Null unless the pattern fits a tree, with each input a leaf of it. */
  static @Nullable Use of(Pattern pattern, Node tree, Values values) {
    if (!(Binding.of(pattern, tree, _ -> false) instanceof Binding binding)) {
      return null;
    }
    int[] inputs = new int[binding.inputs.length];
    for (int index = 0; index < inputs.length; index++) {
      Node leaf = binding.inputs[index];
      if (leaf != null && leaf.arity() > 0) {
        return null;
      }
      inputs[index] = leaf == null ? Values.NONE : values.ofLeaf(leaf);
    }
    Use use = of(pattern, inputs, binding.immediates);
    if (pattern.stride() instanceof Pattern.Stride(var results, var from, long by)
        && results.size() == 2) {
      int[] moved = values.plus(inputs[from.getFirst()], inputs[from.getLast()], by);
      use.outputs[results.getFirst()] = moved[0];
      use.outputs[results.getLast()] = moved[1];
    }
    return use;
  }

  private static int[] filled(int count, int with) {
    int[] array = new int[count];
    Arrays.fill(array, with);
    return array;
  }

  /** Fills in a result. */
  Use giving(int index, int value, int home) {
    outputs[index] = value;
    homes[index] = home;
    return this;
  }

  Use carrying(int in, int out, boolean signed) {
    return new Use(pattern, inputs, immediates, outputs, homes, places, in, out, signed);
  }

  /** The same for a store that puts a value into a location: that counts as one more result. */
  Use storing(int value, int location) {
    int count = outputs.length;
    var more =
        new Use(
            pattern,
            inputs,
            immediates,
            Arrays.copyOf(outputs, count + 1),
            Arrays.copyOf(homes, count + 1),
            Arrays.copyOf(places, count + 1),
            carryIn,
            carryOut,
            false);
    more.outputs[count] = value;
    more.places[count] = location;
    return more;
  }
}
