/** Internal: the immutable model of QBE's IL, with its builder and its printer. */
@NullMarked
package dev.opwright.il;

import org.jspecify.annotations.NullMarked;
