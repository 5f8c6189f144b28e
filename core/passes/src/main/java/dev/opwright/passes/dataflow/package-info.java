/** A worklist solver for dataflow problems over any graph. */
@NullMarked
package dev.opwright.passes.dataflow;

import org.jspecify.annotations.NullMarked;
