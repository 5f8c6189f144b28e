/** Source text, places in it, and findings about it. */
@NullMarked
package dev.opwright.diagnostics;

import org.jspecify.annotations.NullMarked;
