/**
 * Internal: the first pass, which reads source into objects. It knows no dialect and no directive.
 */
@NullMarked
package dev.opwright.assembler.gather;

import org.jspecify.annotations.NullMarked;
