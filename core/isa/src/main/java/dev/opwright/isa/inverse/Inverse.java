package dev.opwright.isa.inverse;

import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.logic.Gates;
import dev.opwright.isa.model.NumberStyle;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Written;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Takes a number back to an operand's bits. A field is only accepted if the access function takes
 * it to that number, so encoding never wraps.
 */
public final class Inverse {
  /** How the encoder was obtained. */
  public enum Method {
    ALGEBRA,
    TABLE,
    SAT,
    HAND_WRITTEN
  }

  final Access whole;
  final Type type;

  /** The part of the function that only the address decides; the constant 0 if there is none. */
  final Expr base;

  /** The rest: the distance from the base. */
  final Access distance;

  final Strategy strategy;
  private final boolean handWritten;
  private final boolean relative;
  final @Nullable ShiftedField scaled;
  private @Nullable LegalValues legal;

  /** {@code encoder}, if given, takes the number as field 0 to the bits. */
  public Inverse(Access access, Type type, @Nullable Expr encoder) {
    this(access, type, encoder, null);
  }

  private Inverse(Access access, Type type, @Nullable Expr encoder, @Nullable Strategy known) {
    this.whole = access;
    this.relative = Formulas.usesAddress(access.function());
    // Addresses wrap, so a target just below zero is the top of memory.
    this.type = relative ? new Type(type.width(), Type.Sign.EITHER) : type;
    this.handWritten = encoder != null;
    Expr function = access.function();
    Expr origin = Exprs.constant(function.width(), 0);
    if (relative
        && function instanceof Expr.Binary(var op, var left, var right, _)
        && op == BinaryOp.ADD) {
      if (!Formulas.usesField(left) || !Formulas.usesField(right)) {
        boolean leftIsBase = !Formulas.usesField(left);
        Expr rest = leftIsBase ? right : left;
        if (!Formulas.usesAddress(rest)) {
          origin = leftIsBase ? left : right;
          function = rest;
        }
      }
    }
    this.base = origin;
    this.distance = access.withFunction(function);
    this.scaled = encoder == null ? ShiftedField.of(function) : null;
    this.strategy =
        known != null ? known : encoder == null ? derive(distance) : fromDistance(encoder);
  }

  /** The inverse of the number that an operand is written as. */
  public static Inverse ofText(Operand operand, Written.Number number) {
    return ofText(operand, number, null);
  }

  /** {@code known} is the strategy that an earlier run derived. */
  static Inverse ofText(Operand operand, Written.Number number, @Nullable Strategy known) {
    var access =
        new Access(number.shown(), operand.width(), operand.condition(), operand.preference());
    return new Inverse(access, number.type(), operand.encoder(), known);
  }

  private static Strategy derive(Access access) {
    Expr formula = new Algebra(access).invert();
    if (formula != null) {
      return new Strategy.Formula(formula);
    }
    return ValueTable.suits(access) ? ValueTable.of(access) : new SatSearch(access);
  }

  private Strategy fromDistance(Expr encoder) {
    Expr number = Exprs.binary(BinaryOp.ADD, new Expr.Field(0, base.width()), base);
    return new Strategy.Formula(Formulas.withField(encoder, number));
  }

  public Method method() {
    return switch (strategy) {
      case Strategy.Formula _ -> handWritten ? Method.HAND_WRITTEN : Method.ALGEBRA;
      case ValueTable _ -> Method.TABLE;
      case SatSearch _ -> Method.SAT;
    };
  }

  /**
   * The encoder as a formula of the number, as field 0; null for a table or a search. What it gives
   * must be put back through the access function.
   */
  public @Nullable Expr formula() {
    Expr rest = Exprs.binary(BinaryOp.SUB, new Expr.Field(0, base.width()), base);
    return strategy instanceof Strategy.Formula(Expr encoder)
        ? Formulas.withField(encoder, rest)
        : null;
  }

  /** The part of the number that only the address decides; the constant 0 if there is none. */
  public Expr base() {
    return base;
  }

  /** Whether the bits depend on the instruction's address. */
  public boolean isRelative() {
    return relative;
  }

  /** The bits for a number, or empty if it is not legal. */
  public OptionalLong encode(long number, Site site) {
    if (!type.holds(number)) {
      return OptionalLong.empty();
    }
    try {
      return encodeDistance((number - baseAt(site)) & Type.mask(type.width()), site);
    } catch (Gates.TooHard _) {
      return OptionalLong.empty();
    }
  }

  OptionalLong encodeDistance(long value, Site site) {
    long field = scaled != null ? scaled.field(value) : strategy.guess(value, site);
    long back = scaled != null ? scaled.value(field) : distance.at(field, site);
    return back == value && (Exprs.is(distance.condition(), 1) || distance.allows(field))
        ? OptionalLong.of(field)
        : OptionalLong.empty();
  }

  long baseAt(Site site) {
    if (base instanceof Expr.Address at) {
      return (at.next() ? site.next() : site.address()) & Type.mask(at.width());
    }
    return base instanceof Expr.Const ? 0 : Formulas.evaluate(base, 0, site.address(), site.next());
  }

  /** Which numbers are legal. */
  public synchronized LegalValues legalValues() {
    if (legal == null) {
      legal = new LegalValues(this);
    }
    return legal;
  }

  /** Why a number is not legal, with the nearest that are. */
  public String whyNot(long number, Site site, NumberStyle style) {
    return legalValues().whyNot(number, site, style);
  }

  /** Checks that every value of the access function is encoded. */
  public Proof prove() {
    return Proof.of(this);
  }
}
