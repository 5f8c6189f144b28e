/** Internal: the machine code of a function, from selection to layout. */
@NullMarked
package dev.opwright.backend.code;

import org.jspecify.annotations.NullMarked;
