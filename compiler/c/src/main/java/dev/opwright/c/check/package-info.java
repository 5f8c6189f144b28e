/** The syntax tree to the typed tree, with C's constraints enforced and its warnings given. */
@NullMarked
package dev.opwright.c.check;

import org.jspecify.annotations.NullMarked;
