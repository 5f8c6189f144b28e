package dev.opwright.modula2.tree;

import java.math.BigInteger;

/** The ordinal values from {@code low} to {@code high}, both included. */
public record Interval(BigInteger low, BigInteger high) {
  public boolean holds(BigInteger value) {
    return value.compareTo(low) >= 0 && value.compareTo(high) <= 0;
  }
}
