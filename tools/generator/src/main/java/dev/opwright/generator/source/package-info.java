/** Internal: functions in the syntax that Java and C share, and their rendering in each. */
@NullMarked
package dev.opwright.generator.source;

import org.jspecify.annotations.NullMarked;
