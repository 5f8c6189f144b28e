/** Internal: trees of operations on registers, for programs and for patterns alike. */
@NullMarked
package dev.opwright.backend.tree;

import org.jspecify.annotations.NullMarked;
