package dev.opwright.isa.decode;

import dev.opwright.isa.model.Variant;
import java.util.List;

/**
 * The variant that a form has for one of its instruction's subrules, such as a register or a
 * condition.
 *
 * @param name of the slot that it fills
 * @param variant with its own subrules inlined
 * @param firstSlot where its operands start among the form's
 * @param positions where its bits lie in the instruction's words, counted from the first bit; its
 *     highest comes first
 */
public record Choice(String name, Variant variant, int firstSlot, List<Integer> positions) {}
