/** What a command line says about compiling C. */
@NullMarked
package dev.opwright.c.options;

import org.jspecify.annotations.NullMarked;
