/** Tokens to a syntax tree. The parser knows which names are types, and nothing else about them. */
@NullMarked
package dev.opwright.c.syntax;

import org.jspecify.annotations.NullMarked;
