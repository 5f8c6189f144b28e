/**
 * The checked program: every name is resolved, every conversion explicit, and every constant
 * folded.
 */
@NullMarked
package dev.opwright.c.tree;

import org.jspecify.annotations.NullMarked;
