/** Internal: keeps what is costly to work out from one run to the next. */
@NullMarked
package dev.opwright.diagnostics.cache;

import org.jspecify.annotations.NullMarked;
