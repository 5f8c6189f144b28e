/** Trees, the rules and walks that make passes over them, and the ways passes combine. */
@NullMarked
package dev.opwright.passes;

import org.jspecify.annotations.NullMarked;
