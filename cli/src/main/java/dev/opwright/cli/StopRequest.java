package dev.opwright.cli;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** While open, makes Ctrl-C wait for a job to notice it and to finish its reports. */
final class StopRequest implements AutoCloseable {
  /** A job that is blocked, as on its input, is not awaited for longer. */
  private static final long PATIENCE_SECONDS = 2;

  private final CountDownLatch finished = new CountDownLatch(1);
  private final Thread hook = new Thread(this::await);
  private volatile boolean made;

  StopRequest() {
    Runtime.getRuntime().addShutdownHook(hook);
  }

  boolean isMade() {
    return made;
  }

  private void await() {
    made = true;
    try {
      var _ = finished.await(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    finished.countDown();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException _) {
      // The process is already ending.
    }
  }
}
