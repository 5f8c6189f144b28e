/** Internal: a described processor, with the tools that are derived from its description. */
@NullMarked
package dev.opwright.isa;

import org.jspecify.annotations.NullMarked;
