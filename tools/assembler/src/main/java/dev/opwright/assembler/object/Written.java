package dev.opwright.assembler.object;

import java.util.BitSet;

/**
 * What one fragment writes into memory.
 *
 * @param open the indexes of the bytes that still wait for a name
 */
@SuppressWarnings("ArrayRecordComponent")
public record Written(long place, byte[] bytes, BitSet open) {}
