/** Internal: JMH benchmarks, each beside the peer that it is compared with. */
@NullMarked
package dev.opwright.benchmarks;

import org.jspecify.annotations.NullMarked;
