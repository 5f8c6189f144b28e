/** Memory images, and the files that hold them. */
@NullMarked
package dev.opwright.images;

import org.jspecify.annotations.NullMarked;
