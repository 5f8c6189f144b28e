/** Internal: the ZX Spectrum's snapshots and tapes, which formats and directives share. */
@NullMarked
package dev.opwright.images.zx;

import org.jspecify.annotations.NullMarked;
