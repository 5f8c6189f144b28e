package dev.opwright.c.syntax;

import dev.opwright.c.preprocess.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An initialiser as it is written. */
public sealed interface Initial permits Expression, Initial.Braces {
  Token at();

  record Braces(Token at, List<Item> items) implements Initial {}

  record Item(List<Designator> designators, Initial value) {}

  /** {@code .at}, {@code [first]} or {@code [first ... last]}. */
  record Designator(Token at, @Nullable Expression first, @Nullable Expression last) {}
}
