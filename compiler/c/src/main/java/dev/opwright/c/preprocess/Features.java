package dev.opwright.c.preprocess;

/** What the later stages support, for {@code __has_builtin} and {@code __has_attribute}. */
public interface Features {
  boolean hasBuiltin(String name);

  boolean hasAttribute(String name);
}
