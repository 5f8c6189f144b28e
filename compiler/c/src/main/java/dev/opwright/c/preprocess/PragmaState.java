package dev.opwright.c.preprocess;

import dev.opwright.c.options.Warnings;

/**
 * What the pragmas so far have set.
 *
 * @param packing the largest alignment of a member, or 0 for no limit
 */
record PragmaState(int packing, Warnings warnings) {}
