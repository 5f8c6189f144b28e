package dev.opwright.il;

import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** What a symbol names: a function, data, another symbol or inline assembly. */
public sealed interface Definition permits Function, Data, Alias, InlineAssembly {
  /** The symbol, without its {@code $}. */
  String name();

  Linkage linkage();

  /** Reports each mention of a symbol in the body. */
  void forEachReference(Consumer<String> visitor);

  /** The same definition with its own symbol and those that it mentions replaced. */
  Definition rename(UnaryOperator<String> symbols);

  Definition withLinkage(Linkage other);
}
