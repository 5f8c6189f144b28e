package dev.opwright.isa.model;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Limbs;
import dev.opwright.isa.behaviour.Meaning;
import dev.opwright.isa.behaviour.Stmt;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A named piece of state that can be read, and perhaps assigned, from outside any instruction. */
public record Place(String name, int width, Meaning meaning) {
  /** The parts of at most 64 bits through which it is accessed, the lowest first. */
  public List<Place> limbs() {
    var limbs = new ArrayList<Place>();
    for (int at = 0; at < meaning.limbs().size(); at++) {
      int own = Limbs.width(width, at);
      String bits = "[%s..%s]".formatted(at * Limbs.BITS + own - 1, at * Limbs.BITS);
      limbs.add(new Place(name + bits, own, meaning.limb(at)));
    }
    return limbs.isEmpty() ? List.of(this) : limbs;
  }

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
