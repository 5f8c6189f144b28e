/** Internal: the hosts that compiled programs run on, and the runtime routines. */
@NullMarked
package dev.opwright.backend.platform;

import org.jspecify.annotations.NullMarked;
