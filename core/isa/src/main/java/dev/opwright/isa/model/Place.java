package dev.opwright.isa.model;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Meaning;
import dev.opwright.isa.behaviour.Stmt;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A named piece of state that can be read, and perhaps assigned, from outside any instruction. */
public record Place(String name, int width, Meaning meaning) {
  /** The register or element that this is, if it is exactly one. */
  public Expr.@Nullable Read register() {
    List<Stmt> body = meaning.reading().body();
    return body.size() == 1
            && body.getFirst() instanceof Stmt.Set(_, Expr.Read read)
            && read.index() instanceof Expr.Const
        ? read
        : null;
  }
}
