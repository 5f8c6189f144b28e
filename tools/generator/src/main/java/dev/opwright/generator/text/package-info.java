/** Internal: names, literals and templates for generated text. */
@NullMarked
package dev.opwright.generator.text;

import org.jspecify.annotations.NullMarked;
