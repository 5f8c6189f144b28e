/** Internal: the tables of ELF files, and archives of them. */
@NullMarked
package dev.opwright.images.elf;

import org.jspecify.annotations.NullMarked;
