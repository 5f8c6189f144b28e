/** Internal: the passes that turn a grammar of bits into a decision tree. */
@NullMarked
package dev.opwright.isa.tree;

import org.jspecify.annotations.NullMarked;
