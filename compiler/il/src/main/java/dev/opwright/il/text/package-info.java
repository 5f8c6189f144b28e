/** Internal: reads IL text. */
@NullMarked
package dev.opwright.il.text;

import org.jspecify.annotations.NullMarked;
