package dev.opwright.passes;

import java.time.Duration;

/** Watches a run. Chains and fixed points report the passes inside them, not themselves. */
@FunctionalInterface
public interface Observer {
  /** Ignores everything. */
  Observer NONE =
      new Observer() {
        @Override
        public void finished(String pass, Object result, Duration time) {}
      };

  /** Called after each pass. */
  void finished(String pass, Object result, Duration time);
}
