/** Internal: reads OpenVADL descriptions into the syntax tree that the elaborator takes. */
@NullMarked
package dev.opwright.readers.vadl;

import org.jspecify.annotations.NullMarked;
