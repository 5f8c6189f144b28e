/** Text to tokens, with directives obeyed and macros expanded. */
@NullMarked
package dev.opwright.c.preprocess;

import org.jspecify.annotations.NullMarked;
