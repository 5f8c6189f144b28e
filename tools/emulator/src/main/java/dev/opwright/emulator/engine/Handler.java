package dev.opwright.emulator.engine;

import dev.opwright.isa.behaviour.Behaviour;
import org.jspecify.annotations.Nullable;

/** Executes instructions of one form. */
public abstract class Handler {
  /** Makes handlers. */
  public interface Generator {
    /** Null if the behaviour is too long for a handler. */
    @Nullable Handler generate(Behaviour behaviour, Core core);
  }

  /** Gives the address at which execution goes on. */
  public abstract long run(Core core, Op op);
}
