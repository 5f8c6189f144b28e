/** Internal: what the three passes hand on: names, expressions, sections and fragments. */
@NullMarked
package dev.opwright.assembler.program;

import org.jspecify.annotations.NullMarked;
