/** The inputs of a link: objects, and the members of archives that they need. */
@NullMarked
package dev.opwright.assembler.link;

import org.jspecify.annotations.NullMarked;
