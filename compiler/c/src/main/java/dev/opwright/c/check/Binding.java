package dev.opwright.c.check;

import dev.opwright.c.preprocess.Token;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Symbol;
import dev.opwright.c.tree.Term;

/** What an ordinary name means. */
sealed interface Binding {
  Token at();

  record Entity(Token at, Symbol symbol) implements Binding {}

  record Typedef(Token at, CType type) implements Binding {}

  record Constant(Token at, Term value) implements Binding {}
}
