package dev.opwright.il;

import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Another name for a symbol. With no target it is a weak reference: the name stands for zero unless
 * something defines it, and takes nothing from a library.
 */
public record Alias(String name, Linkage linkage, @Nullable String target) implements Definition {
  public static Alias weakReference(String name) {
    return new Alias(name, Linkage.LOCAL.with(Linkage.Attribute.WEAK), null);
  }

  @Override
  public void forEachReference(Consumer<String> visitor) {
    if (target != null) {
      visitor.accept(target);
    }
  }

  @Override
  public Alias rename(UnaryOperator<String> symbols) {
    return new Alias(symbols.apply(name), linkage, target == null ? null : symbols.apply(target));
  }

  @Override
  public Alias withLinkage(Linkage other) {
    return new Alias(name, other, target);
  }
}
