package dev.opwright.isa.state;

/** The program counter, and the memory from which instructions are fetched. */
public record Counter(String name, int width, Memory code) {}
