package dev.opwright.isa.decode;

import dev.opwright.isa.model.Inliner;
import dev.opwright.isa.model.Layout;
import dev.opwright.isa.model.Rule;
import dev.opwright.isa.model.Variant;
import java.util.List;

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
        () -> flatten(choices, true).meaning());
  }

  private Variant flatten(List<Integer> choices, boolean withCode) {
    Variant declared = root.variants().get(choices.get(1));
    Variant flat = withCode ? declared : declared.withMeaning(null);
    int next = 2;
    for (int slot = 0; slot < flat.slots().size(); ) {
      if (flat.slots().get(slot).type() instanceof Rule rule) {
        flat = Inliner.inline(flat, slot, rule.variants().get(choices.get(next++)));
      } else {
        slot++;
      }
    }
    return flat;
  }
}
