package dev.opwright.isa.model;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Behaviour;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Facts for one tool or host, by key. Whoever reads a section gives its keys their meaning. */
public record Section(Map<String, Entry> entries) {
  public static final Section EMPTY = new Section(Map.of());

  /** A key's place and its values. */
  public record Entry(Span span, List<Fact> facts) {}

  /** One value. */
  public sealed interface Fact {
    record Number(long value) implements Fact {}

    record Text(String value) implements Fact {}

    record State(Place place) implements Fact {}

    record Code(Behaviour behaviour) implements Fact {}

    /** A function that gives one bit in local 0. Its arguments are the fields. */
    record Test(Behaviour behaviour, int parameters) implements Fact {}
  }

  public List<Fact> facts(String key) {
    Entry entry = entries.get(key);
    return entry == null ? List.of() : entry.facts;
  }

  public OptionalLong number(String key) {
    return first(key) instanceof Fact.Number(long value)
        ? OptionalLong.of(value)
        : OptionalLong.empty();
  }

  public String text(String key, String otherwise) {
    return first(key) instanceof Fact.Text(String value) ? value : otherwise;
  }

  public List<String> texts(String key) {
    var texts = new ArrayList<String>();
    for (Fact fact : facts(key)) {
      if (fact instanceof Fact.Text(String value)) {
        texts.add(value);
      }
    }
    return Collections.unmodifiableList(texts);
  }

  public List<Place> places(String key) {
    return facts(key).stream()
        .<Place>mapMulti(
            (fact, out) -> {
              if (fact instanceof Fact.State(Place place)) {
                out.accept(place);
              }
            })
        .toList();
  }

  public @Nullable Behaviour code(String key) {
    return first(key) instanceof Fact.Code(Behaviour behaviour) ? behaviour : null;
  }

  private @Nullable Fact first(String key) {
    List<Fact> facts = facts(key);
    return facts.isEmpty() ? null : facts.getFirst();
  }
}
