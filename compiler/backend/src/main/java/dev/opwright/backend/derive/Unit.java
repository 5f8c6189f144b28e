package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Meaning;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.state.Register;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The least part of a register that the compiler keeps track of: one word, or one flag. */
public record Unit(Expr.Read element, int low, int width) {
  static Unit whole(Register register, int index) {
    return new Unit(
        new Expr.Read(register, Exprs.constant(register.indexBits(), index)), 0, register.width());
  }

  /** The parts of registers that a formula joins, lowest first; null if it does anything else. */
  static @Nullable List<Unit> piecesOf(@Nullable Expr formula) {
    return switch (formula) {
      case Expr.Read(var register, Expr.Const index) ->
          List.of(whole(register, (int) index.value()));
      case Expr.Slice(Expr.Read(var register, Expr.Const index), int from, int count) ->
          List.of(new Unit(whole(register, (int) index.value()).element, from, count));
      case Expr.Concat(var high, var rest, _)
          when piecesOf(rest) instanceof List<Unit> lower
              && piecesOf(high) instanceof List<Unit> upper ->
          Stream.concat(lower.stream(), upper.stream()).toList();
      case null, default -> null;
    };
  }

  /** The parts of registers that something with a value is; null if it is anything else. */
  static @Nullable List<Unit> piecesOf(Meaning meaning, int width) {
    // Most are plain registers, which need no symbolic execution.
    if (meaning.prepare().isEmpty()
        && meaning.read().size() == 1
        && meaning.read().getFirst() instanceof Stmt.Set(_, Expr.Read read)
        && read.index() instanceof Expr.Const at
        && !read.register().hardwired().containsKey((int) at.value())) {
      return piecesOf(read);
    }
    return piecesOf(Formulas.after(meaning.reading().body(), new Expr.Local(0, width), 200));
  }

  /** Its words, lowest first. */
  List<Unit> split(int bits) {
    return IntStream.range(0, Math.max(1, width / bits))
        .mapToObj(it -> new Unit(element, low + it * bits, Math.min(bits, width)))
        .toList();
  }

  long mask() {
    return Bits.mask(width) << low;
  }

  int index() {
    return (int) ((Expr.Const) element.index()).value();
  }

  /** The name of the register, or of the element of a file, that it is part of. */
  public String registerName() {
    return whole(element.register(), index()).name();
  }

  /** As a description writes it. */
  public String name() {
    Register register = element.register();
    return register.name()
        + (register.isFile() ? "[" + index() + "]" : "")
        + (width == register.width()
            ? ""
            : "[" + (width == 1 ? "" : low + width - 1 + "..") + low + "]");
  }
}
