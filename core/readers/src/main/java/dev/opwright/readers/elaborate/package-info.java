/** Internal: from a description's syntax tree to the checked model. */
@NullMarked
package dev.opwright.readers.elaborate;

import org.jspecify.annotations.NullMarked;
