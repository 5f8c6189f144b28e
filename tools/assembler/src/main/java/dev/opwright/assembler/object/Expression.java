package dev.opwright.assembler.object;

import dev.opwright.assembler.text.Text;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Memory;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A parsed expression. Its names are bound in the scope of the line where it was written. */
public sealed interface Expression {
  Literal ZERO = new Literal(0);

  record Literal(long value) implements Expression {}

  /** A use of a name, and where it was written; nowhere if the assembler itself asks. */
  record Use(Name name, @Nullable Text written) implements Expression {
    public Text place(Text otherwise) {
      return written != null ? written : otherwise;
    }
  }

  record SizeOf(Use of) implements Expression {}

  /** The bank of the label or the position in an address. */
  record BankOf(Expression of) implements Expression {}

  /** An address: so many cells into a fragment. */
  record Position(ObjectId object, int fragment, long offset) implements Expression {}

  record Prefix(Operator operator, Expression of) implements Expression {}

  record Infix(Operator operator, Expression left, Expression right) implements Expression {}

  record Choice(Expression condition, Expression then, Expression otherwise)
      implements Expression {}

  /** One of the description's functions, used by the statement at {@code site}. */
  record Modified(Description.Modifier modifier, Expression of, Position site)
      implements Expression {}

  /** A number that is known only once everything is placed. */
  record Late(LongSupplier value) implements Expression {}

  /** In a test, a register or a flag. */
  record State(Place place) implements Expression {}

  /** In a test, the value in so many cells of a memory. */
  record Contents(Memory memory, Expression address, int cells) implements Expression {}

  /** In a test, the cycles so far. */
  record Cycles() implements Expression {}

  /** The width of a register or of memory; 64 for any other value. */
  default int bits() {
    return switch (this) {
      case State state -> state.place.width();
      case Contents contents -> contents.cells * contents.memory.cellBits();
      default -> 64;
    };
  }

  /** The expressions directly within it. */
  default List<Expression> parts() {
    return switch (this) {
      case SizeOf size -> List.of(size.of);
      case BankOf bank -> List.of(bank.of);
      case Prefix prefix -> List.of(prefix.of);
      case Infix infix -> List.of(infix.left, infix.right);
      case Choice choice -> List.of(choice.condition, choice.then, choice.otherwise);
      case Modified modified -> List.of(modified.of);
      case Contents contents -> List.of(contents.address);
      case Literal _, Use _, Position _, Late _, State _, Cycles _ -> List.of();
    };
  }

  /** Visits every use of a name. */
  default void forEachUse(Consumer<Use> visitor) {
    if (this instanceof Use use) {
      visitor.accept(use);
    }
    parts().forEach(part -> part.forEachUse(visitor));
  }
}
