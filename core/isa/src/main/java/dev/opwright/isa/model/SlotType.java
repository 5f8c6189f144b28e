package dev.opwright.isa.model;

import dev.opwright.isa.behaviour.Type;
import org.jspecify.annotations.Nullable;

/** What can fill a hole in a template. */
public sealed interface SlotType permits Operand, Rule {
  String name();

  /** The number of its raw bits. */
  int width();

  /** The type that behaviours see, if it yields anything. */
  @Nullable Type valueType();
}
