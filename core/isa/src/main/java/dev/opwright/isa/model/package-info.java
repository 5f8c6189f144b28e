/** Internal: what a description says, whichever language it was written in. */
@NullMarked
package dev.opwright.isa.model;

import org.jspecify.annotations.NullMarked;
