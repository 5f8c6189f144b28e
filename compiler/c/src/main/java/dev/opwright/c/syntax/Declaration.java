package dev.opwright.c.syntax;

import dev.opwright.c.preprocess.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A declaration, in a file, a block or a structure. */
public sealed interface Declaration {
  record Names(Specifiers specifiers, List<Item> items) implements Declaration {}

  /** One declarator, with its initialiser or, in a structure, its width. */
  record Item(Declarator declarator, @Nullable Initial initial, @Nullable Expression width) {}

  /** A function with its body, and the declarations of its parameters if it is in the old style. */
  record FunctionDefinition(
      Specifiers specifiers, Declarator declarator, List<Names> parameters, Statement.Compound body)
      implements Declaration {}

  record StaticAssertion(Token at, Expression test, List<Token> message) implements Declaration {}

  /** Assembly outside any function. */
  record FileAssembly(Statement.Asm code) implements Declaration {}
}
