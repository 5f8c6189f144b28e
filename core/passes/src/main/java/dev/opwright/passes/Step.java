package dev.opwright.passes;

import java.time.Duration;

/**
 * A single pass, as an observer sees it. Subclasses are anonymous classes and not lambdas, so that
 * making a pass does not start the method-handle machinery.
 */
abstract class Step<A, B> implements Pass<A, B> {
  private final String name;

  Step(String name) {
    this.name = name;
  }

  abstract B apply(A input);

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final B run(A input, Observer observer) {
    if (observer == Observer.NONE) {
      return apply(input);
    }
    long start = System.nanoTime();
    B result = apply(input);
    observer.finished(name, result, Duration.ofNanos(System.nanoTime() - start));
    return result;
  }
}
