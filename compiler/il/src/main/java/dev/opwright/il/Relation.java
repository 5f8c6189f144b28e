package dev.opwright.il;

import org.jspecify.annotations.Nullable;

/** What a comparison asks. EQ and NE suit every type; from LT on, floats alone. */
public enum Relation {
  EQ,
  NE,
  SLT,
  SLE,
  SGT,
  SGE,
  ULT,
  ULE,
  UGT,
  UGE,
  LT,
  LE,
  GT,
  GE,
  /** Ordered: neither operand is NaN. */
  O,
  /** Unordered. */
  UO;

  public boolean appliesTo(Type type) {
    return this == EQ || this == NE || type.isFloat() == (compareTo(LT) >= 0);
  }

  /** The relation that holds with the operands exchanged. */
  public Relation swapped() {
    return switch (this) {
      case EQ, NE, O, UO -> this;
      case SLT -> SGT;
      case SLE -> SGE;
      case SGT -> SLT;
      case SGE -> SLE;
      case ULT -> UGT;
      case ULE -> UGE;
      case UGT -> ULT;
      case UGE -> ULE;
      case LT -> GT;
      case LE -> GE;
      case GT -> LT;
      case GE -> LE;
    };
  }

  /** The relation that holds exactly when this does not; NaN leaves float orders without one. */
  public @Nullable Relation negated() {
    return switch (this) {
      case EQ -> NE;
      case NE -> EQ;
      case SLT -> SGE;
      case SLE -> SGT;
      case SGT -> SLE;
      case SGE -> SLT;
      case ULT -> UGE;
      case ULE -> UGT;
      case UGT -> ULE;
      case UGE -> ULT;
      case O -> UO;
      case UO -> O;
      case LT, LE, GT, GE -> null;
    };
  }

  public boolean holds(Type type, long left, long right) {
    // Sign extension keeps the unsigned order of words too.
    long a = type.normalize(left);
    long b = type.normalize(right);
    return switch (this) {
      case EQ -> type.isFloat() ? Floats.value(type, a) == Floats.value(type, b) : a == b;
      case NE -> !EQ.holds(type, a, b);
      case SLT -> a < b;
      case SLE -> a <= b;
      case ULT -> Long.compareUnsigned(a, b) < 0;
      case ULE -> Long.compareUnsigned(a, b) <= 0;
      case LT -> Floats.value(type, a) < Floats.value(type, b);
      case LE -> Floats.value(type, a) <= Floats.value(type, b);
      case SGT, SGE, UGT, UGE, GT, GE -> swapped().holds(type, b, a);
      case O -> !UO.holds(type, a, b);
      case UO -> Double.isNaN(Floats.value(type, a)) || Double.isNaN(Floats.value(type, b));
    };
  }
}
