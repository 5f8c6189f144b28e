/** Decides how sources are built for a host, and how the result is started. */
@NullMarked
package dev.opwright.driver;

import org.jspecify.annotations.NullMarked;
