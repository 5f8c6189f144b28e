/** Internal: the one place where users' files are opened. */
@NullMarked
package dev.opwright.diagnostics.inputs;

import org.jspecify.annotations.NullMarked;
