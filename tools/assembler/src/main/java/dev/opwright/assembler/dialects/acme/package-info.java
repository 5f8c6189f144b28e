/** Internal: sources for ACME. */
@NullMarked
package dev.opwright.assembler.dialects.acme;

import org.jspecify.annotations.NullMarked;
