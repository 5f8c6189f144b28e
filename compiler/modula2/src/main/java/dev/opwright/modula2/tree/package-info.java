/** Internal: the checked tree, which carries its types and resolved symbols. */
@NullMarked
package dev.opwright.modula2.tree;

import org.jspecify.annotations.NullMarked;
