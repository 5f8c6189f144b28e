package dev.opwright.readers.elaborate;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.readers.syntax.Declaration;
import java.util.List;
import java.util.function.BiConsumer;

/** Writes out the loops and conditions among declarations. */
record Expansion(Terms terms) {
  /** Hands on every other declaration, with the loop variables that hold for it. */
  void expand(List<Declaration> declarations, Scope scope, BiConsumer<Declaration, Scope> each) {
    for (Declaration declaration : declarations) {
      terms.mistakes.succeeds(() -> expand(declaration, scope, each));
    }
  }

  private void expand(Declaration declaration, Scope scope, BiConsumer<Declaration, Scope> each) {
    switch (declaration) {
      case Declaration.For(var names, var over, var body) -> {
        for (Scope round : terms.rounds(names, over, scope)) {
          terms.mistakes.spend(over.span(), 20 * body.size());
          expand(body, round, each);
        }
      }
      case Declaration.If(var condition, var then, var otherwise) -> {
        if (!(terms.fit(condition, Type.BIT, scope, new Code()) instanceof Expr.Const known)) {
          throw IsaCode.MISUSE.refusal(
              condition.span(),
              "a condition among declarations must be constant",
              "test state inside a behaviour");
        }
        expand(known.value() != 0 ? then : otherwise, scope, each);
      }
      default -> each.accept(declaration, scope);
    }
  }
}
