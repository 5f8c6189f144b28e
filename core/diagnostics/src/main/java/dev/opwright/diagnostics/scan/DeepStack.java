package dev.opwright.diagnostics.scan;

import dev.opwright.diagnostics.Refusal;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Runs stages that recurse over trees whose depth only a parser's limits bound. */
public final class DeepStack {
  private static final long BYTES = 512L << 20;

  private DeepStack() {}

  /** Passes on a {@link Refusal}, whatever the stack of the calling thread. */
  public static <T> T run(Callable<T> stages) {
    var job = new FutureTask<>(stages);
    Thread.ofPlatform().stackSize(BYTES).daemon().start(job);
    try {
      return job.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof Refusal refusal
          ? refusal
          : new IllegalStateException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
