package dev.opwright.c.tree;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An enumeration. It is incomplete until its integer type is known. */
public final class Enumeration implements Shape {
  private final @Nullable String tag;
  private final Map<String, Long> constants = new LinkedHashMap<>();
  private Shape.@Nullable Integral underlying;

  public Enumeration(@Nullable String tag) {
    this.tag = tag;
  }

  public Map<String, Long> constants() {
    return constants;
  }

  public Shape.@Nullable Integral underlying() {
    return underlying;
  }

  public void complete(Shape.Integral type) {
    underlying = type;
  }

  @Override
  public String toString() {
    return "enum " + (tag == null ? "{...}" : tag);
  }
}
