package dev.opwright.isa.ieee;

/** How bits stand for a number, on either side of a conversion. */
public sealed interface NumberFormat permits FloatFormat, IntegerFormat {
  int width();
}
