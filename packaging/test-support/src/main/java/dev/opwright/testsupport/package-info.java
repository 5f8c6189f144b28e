/** Internal: helpers for the tests of the other modules. */
@NullMarked
package dev.opwright.testsupport;

import org.jspecify.annotations.NullMarked;
