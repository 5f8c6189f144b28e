/** Internal: a description's reference manual, in HTML. */
@NullMarked
package dev.opwright.generator.manual;

import org.jspecify.annotations.NullMarked;
