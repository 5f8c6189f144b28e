/** Finds description files and reads them into processors. */
@NullMarked
package dev.opwright.readers;

import org.jspecify.annotations.NullMarked;
