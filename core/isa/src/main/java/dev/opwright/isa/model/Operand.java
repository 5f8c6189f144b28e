package dev.opwright.isa.model;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Meaning;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Bits with a text and a value. Its formulas are over field 0: all its fields, the first highest.
 *
 * @param value the access function, if the value is a formula rather than a place
 * @param condition which bits are legal
 * @param written its spellings; the first that covers the bits is printed
 * @param preference of several encodings of one text, the one for which this is least is chosen
 * @param encoder hand-written, from the number in the text (as field 0) to the bits
 */
public record Operand(
    String name,
    Span span,
    List<Field> fields,
    int width,
    Type valueType,
    Meaning meaning,
    @Nullable Expr value,
    Expr condition,
    List<Written> written,
    @Nullable Expr preference,
    @Nullable Expr encoder)
    implements SlotType {

  /** One field, and where it starts in the operand's bits. */
  public record Field(String name, Type type, int low) {}

  /** How it is written as a number, if it can be. */
  public Written.@Nullable Number number() {
    for (Written way : written) {
      if (way instanceof Written.Number number) {
        return number;
      }
    }
    return null;
  }

  /** How it is written as a list, if it is one. */
  public Written.@Nullable Members members() {
    return !written.isEmpty() && written.getFirst() instanceof Written.Members members
        ? members
        : null;
  }

  /** The element of a register file that it is, if its bits alone choose one. */
  public Expr.@Nullable Read element() {
    List<Stmt> body = meaning.reading().body();
    return body.size() == 1
            && body.getFirst() instanceof Stmt.Set(_, Expr.Read read)
            && read.register().isFile()
            && !Formulas.contains(
                read.index(), part -> part instanceof Expr.Read || part instanceof Expr.Local)
        ? read
        : null;
  }

  /** The name that is printed for these bits, or null if they print as a number. */
  public @Nullable String nameOf(long bits) {
    for (Written way : written) {
      if (way instanceof Written.Members members) {
        return members.text(bits);
      }
      if (!(way instanceof Written.Names names)) {
        return null;
      }
      String found = names.byBits().get(bits);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  /** The same bits and value, written in other ways. */
  public Operand withWritten(List<Written> ways) {
    return new Operand(
        name, span, fields, width, valueType, meaning, value, condition, ways, preference, encoder);
  }

  // An operand is its declaration; comparing its parts would be slow and say no more.
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }

  @Override
  public String toString() {
    return name;
  }
}
