/** Internal: finds the modules of a program and builds the scopes of their names. */
@NullMarked
package dev.opwright.modula2.resolve;

import org.jspecify.annotations.NullMarked;
