/** The codes of findings about C. */
@NullMarked
package dev.opwright.c.codes;

import org.jspecify.annotations.NullMarked;
