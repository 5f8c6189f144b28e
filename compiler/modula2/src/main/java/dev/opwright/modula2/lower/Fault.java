package dev.opwright.modula2.lower;

/** What a run-time check finds, in the order of {@code Runtime.Fault} in the library. */
enum Fault {
  INDEX,
  RANGE,
  CASE,
  NIL,
  RETURN,
  DIVISION,
  THROWN
}
