package dev.opwright.c.tree;

import java.util.List;

/**
 * A checked translation unit.
 *
 * @param symbols everything static, in the order of the first declarations
 * @param assembly that which stands outside the functions
 */
public record Unit(List<Symbol> symbols, List<Action.Assembly> assembly) {}
