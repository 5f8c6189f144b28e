/** Maven goals that run Opwright's generators. */
@NullMarked
package dev.opwright.maven;

import org.jspecify.annotations.NullMarked;
