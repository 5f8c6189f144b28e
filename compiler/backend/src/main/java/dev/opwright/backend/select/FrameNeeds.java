package dev.opwright.backend.select;

/**
 * What a function keeps on the stack before registers are allocated. Sizes are in bytes.
 *
 * @param locals from the stack pointer up: arguments of calls, and then variables
 * @param home right below the incoming arguments, for the variadic ones that came in registers
 * @param base the register that the frame is reached through; not the stack pointer if that moves
 */
public record FrameNeeds(long locals, long home, int base) {}
