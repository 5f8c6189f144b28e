package dev.opwright.isa.decode;

import dev.opwright.isa.model.Chunk.Bits;
import dev.opwright.isa.model.Inliner;
import dev.opwright.isa.model.Layout;
import dev.opwright.isa.model.Rule;
import dev.opwright.isa.model.Variant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** Makes forms by inlining the chosen variants of a model's rules. */
public record RuleForms(Rule root, Layout layout) implements Forms.Maker {
  @Override
  public Form make(List<Integer> choices) {
    // Printing and encoding need no code, so it is inlined only when someone asks.
    Variant flat = flatten(choices, false);
    return new Form(
        flat,
        layout.stored(flat),
        layout.code().cellBytes(),
        () -> flatten(choices, true).meaning(),
        () -> subrules(choices));
  }

  private Variant flatten(List<Integer> choices, boolean withCode) {
    Variant declared = root.variants().get(choices.get(1));
    return flatten(withCode ? declared : declared.withMeaning(null), choices.listIterator(2));
  }

  private static Variant flatten(Variant declared, Iterator<Integer> choices) {
    Variant flat = declared;
    for (int slot = 0; slot < flat.slots().size(); ) {
      if (flat.slots().get(slot).type() instanceof Rule rule) {
        flat = Inliner.inline(flat, slot, rule.variants().get(choices.next()));
      } else {
        slot++;
      }
    }
    return flat;
  }

  private List<Choice> subrules(List<Integer> choices) {
    Variant declared = root.variants().get(choices.get(1));
    Iterator<Integer> rest = choices.listIterator(2);
    var found = new ArrayList<Choice>();
    int operands = 0;
    for (int slot = 0; slot < declared.slots().size(); slot++) {
      if (declared.slots().get(slot).type() instanceof Rule rule) {
        Variant chosen = flatten(rule.variants().get(rest.next()), rest);
        String name = declared.slots().get(slot).name();
        found.add(new Choice(name, chosen, operands, positions(declared, slot)));
        operands += chosen.slots().size();
      } else {
        operands++;
      }
    }
    return found;
  }

  private static List<Integer> positions(Variant declared, int slot) {
    Bits bits = Bits.join(declared.group(""));
    return IntStream.range(0, bits.width())
        .filter(at -> bits.at(at) >= 0 && Bits.slotOf(bits.at(at)) == slot)
        .boxed()
        .sorted(Comparator.comparing(at -> -bits.at(at)))
        .toList();
  }
}
