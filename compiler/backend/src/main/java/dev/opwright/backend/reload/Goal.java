package dev.opwright.backend.reload;

/** A value that is wanted in a location. */
record Goal(int value, int location) {}
