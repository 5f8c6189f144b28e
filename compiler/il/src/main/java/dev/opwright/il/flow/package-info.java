/** Internal: analyses of a function's control flow, for the optimiser and the back end. */
@NullMarked
package dev.opwright.il.flow;

import org.jspecify.annotations.NullMarked;
