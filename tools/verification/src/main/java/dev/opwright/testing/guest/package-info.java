/** Internal: runs the tests that are written inside assembly source. */
@NullMarked
package dev.opwright.testing.guest;

import org.jspecify.annotations.NullMarked;
