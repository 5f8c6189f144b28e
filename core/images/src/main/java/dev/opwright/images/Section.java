package dev.opwright.images;

/** A named part of one of an image's segments, such as {@code .text}. */
public record Section(String name, Segment contents) {}
