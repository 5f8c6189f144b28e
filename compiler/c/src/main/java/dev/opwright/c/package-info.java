/** The C front end: preprocess, parse, check, lower. */
@NullMarked
package dev.opwright.c;

import org.jspecify.annotations.NullMarked;
