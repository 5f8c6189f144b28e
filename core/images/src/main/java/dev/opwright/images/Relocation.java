package dev.opwright.images;

/**
 * A place that a linker has yet to fill in.
 *
 * @param address in cells
 * @param type its number in the processor's ABI
 * @param symbol a symbol's name or a section's; empty if it has neither
 */
public record Relocation(long address, int type, String symbol, long addend) {}
