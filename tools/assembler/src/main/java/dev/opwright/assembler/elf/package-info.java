/** ELF's relocatable objects: reading them into the object form, and writing that form as one. */
@NullMarked
package dev.opwright.assembler.elf;

import org.jspecify.annotations.NullMarked;
