/** What compiled programs are linked with, in any language and for any processor. */
@NullMarked
package dev.opwright.runtime;

import org.jspecify.annotations.NullMarked;
