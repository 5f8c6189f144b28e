/** Internal: the files that are generated from a description. */
@NullMarked
package dev.opwright.generator;

import org.jspecify.annotations.NullMarked;
