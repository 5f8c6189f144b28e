/** Internal: the {@code opwright} command, the only code that prints or exits. */
@NullMarked
package dev.opwright.cli;

import org.jspecify.annotations.NullMarked;
