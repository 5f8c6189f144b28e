package dev.opwright.assembler.object;

import org.jspecify.annotations.Nullable;

/**
 * Bytes whose number is fixed, and then at most one thing that moves what follows.
 *
 * @param section its index among the object's
 * @param from where its fixed bytes start among the object's
 * @param output the file that the source has sent it to
 * @param relocatable whether the program may move it, by a table of the addresses in it
 */
public record Fragment(
    int section,
    int from,
    int to,
    @Nullable Tail tail,
    @Nullable String output,
    boolean relocatable) {}
