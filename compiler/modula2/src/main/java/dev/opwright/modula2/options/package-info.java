/** The settings that all stages share. */
@NullMarked
package dev.opwright.modula2.options;

import org.jspecify.annotations.NullMarked;
