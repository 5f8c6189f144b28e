/** Internal: the IL interpreter, the reference for what a program means. */
@NullMarked
package dev.opwright.il.run;

import org.jspecify.annotations.NullMarked;
