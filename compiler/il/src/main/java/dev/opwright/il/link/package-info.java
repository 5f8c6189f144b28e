/** Internal: checks IL modules and links them into one. */
@NullMarked
package dev.opwright.il.link;

import org.jspecify.annotations.NullMarked;
