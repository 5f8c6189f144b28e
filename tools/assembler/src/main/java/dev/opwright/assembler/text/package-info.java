/** Internal: pieces of source text, where they came from, and their lexical rules. */
@NullMarked
package dev.opwright.assembler.text;

import org.jspecify.annotations.NullMarked;
