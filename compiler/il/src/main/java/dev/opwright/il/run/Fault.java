package dev.opwright.il.run;

import dev.opwright.il.IlCode;

/** Something that a guest must not do. The interpreter adds the place. */
final class Fault extends RuntimeException {
  final IlCode code;

  Fault(IlCode code, String message) {
    super(message, null, false, false);
    this.code = code;
  }
}
