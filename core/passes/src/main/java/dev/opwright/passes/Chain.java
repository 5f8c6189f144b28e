package dev.opwright.passes;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Passes in order. The factories in {@link Pass} see to it that neighbours' types agree. */
final class Chain<A, B> implements Pass<A, B> {
  private final List<Pass<?, ?>> passes = new ArrayList<>();

  Chain(List<? extends Pass<?, ?>> links) {
    for (Pass<?, ?> link : links) {
      if (link instanceof Chain<?, ?> chain) {
        passes.addAll(chain.passes);
      } else {
        passes.add(link);
      }
    }
  }

  @Override
  public String name() {
    StringJoiner names = new StringJoiner(", ");
    for (Pass<?, ?> pass : passes) {
      names.add(pass.name());
    }
    return names.toString();
  }

  @Override
  @SuppressWarnings("unchecked")
  public B run(A input, Observer observer) {
    Object value = input;
    for (Pass<?, ?> pass : passes) {
      value = ((Pass<Object, ?>) pass).run(value, observer);
    }
    return (B) value;
  }
}
