package dev.opwright.c.syntax;

/** A type, as in a cast; or a parameter, whose declarator may have a name. */
public record TypeName(Specifiers specifiers, Declarator declarator) implements TypeOrExpression {}
