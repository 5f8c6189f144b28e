/** The machine-code layer of an LLVM target: TableGen, C++ and a CMake project. */
@NullMarked
package dev.opwright.generator.llvm;

import org.jspecify.annotations.NullMarked;
