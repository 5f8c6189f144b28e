/** The codes of the back end's findings. */
@NullMarked
package dev.opwright.backend.codes;

import org.jspecify.annotations.NullMarked;
