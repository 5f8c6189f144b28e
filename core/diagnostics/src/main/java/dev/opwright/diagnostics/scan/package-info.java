/** Internal: the scanning kit that the recursive-descent parsers share. */
@NullMarked
package dev.opwright.diagnostics.scan;

import org.jspecify.annotations.NullMarked;
