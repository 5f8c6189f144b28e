/** Internal: steps that the launcher runs once after a build, to make start-up fast. */
@NullMarked
package dev.opwright.cli.launch;

import org.jspecify.annotations.NullMarked;
