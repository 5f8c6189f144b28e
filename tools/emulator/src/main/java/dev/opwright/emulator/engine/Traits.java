package dev.opwright.emulator.engine;

import dev.opwright.isa.state.Register;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a description's {@code section emulator} says.
 *
 * @param counters the registers that count cycles by themselves
 * @param alignment an instruction's address is a multiple of this power of two
 * @param misalignedTarget if given, a jump to any other address puts it here and traps
 */
public record Traits(
    List<Register> counters, long alignment, @Nullable Register misalignedTarget) {}
