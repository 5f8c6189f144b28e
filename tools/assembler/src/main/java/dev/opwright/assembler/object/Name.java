package dev.opwright.assembler.object;

/** A label or a constant: the entry at an index in an object's symbol table. */
public record Name(ObjectId object, int index, String text) {}
