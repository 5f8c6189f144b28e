/** The codes that the command line and the language server share. */
@NullMarked
package dev.opwright.cli.codes;

import org.jspecify.annotations.NullMarked;
