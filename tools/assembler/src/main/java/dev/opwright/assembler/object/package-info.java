/** Internal: the object form, which gather and the back end build, and the linker takes. */
@NullMarked
package dev.opwright.assembler.object;

import org.jspecify.annotations.NullMarked;
