package dev.opwright.modula2.syntax;

import dev.opwright.diagnostics.Span;

/** An identifier where it was written. */
public record Name(String text, Span span) {}
