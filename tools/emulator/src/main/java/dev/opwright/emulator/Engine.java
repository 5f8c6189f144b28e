package dev.opwright.emulator;

/** How a machine runs its code. All three give the same state, memory, steps and cycles. */
public enum Engine {
  /** Walks each behaviour's tree. It is slow and plain, and the others are tested against it. */
  EVALUATOR,
  /** Calls a handler for each instruction; a handler is generated once its form is often used. */
  INTERPRETER,
  /** Interprets, and translates hot regions to JVM bytecode. */
  TRANSLATOR
}
