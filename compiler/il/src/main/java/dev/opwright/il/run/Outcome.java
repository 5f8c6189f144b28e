package dev.opwright.il.run;

/** How a run ended: the guest's exit status (0 to 255), and the steps that it took. */
public record Outcome(int status, long steps) {}
