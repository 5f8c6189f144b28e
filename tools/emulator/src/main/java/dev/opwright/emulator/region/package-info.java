/** Internal: hot guest code as graphs of specialised instructions. */
@NullMarked
package dev.opwright.emulator.region;

import org.jspecify.annotations.NullMarked;
