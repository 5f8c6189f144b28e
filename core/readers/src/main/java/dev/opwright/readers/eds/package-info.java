/** Internal: Edigen's `.eds` files, read into a grammar. */
@NullMarked
package dev.opwright.readers.eds;

import org.jspecify.annotations.NullMarked;
