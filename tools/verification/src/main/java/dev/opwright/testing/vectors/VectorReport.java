package dev.opwright.testing.vectors;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What directed vectors cover, what no vector can, and what they miss. */
public final class VectorReport {
  /** What has become of a probe. */
  enum Result {
    MET,
    IMPOSSIBLE,
    UNSEEN,
    MISSED
  }

  private final int[][] counts = new int[Probe.Kind.values().length][Result.values().length];
  private final List<String> missed = new ArrayList<>();
  private final List<String> impossible = new ArrayList<>();
  int illegalEncodings;

  void add(String form, Probe probe, Result result) {
    counts[probe.kind().ordinal()][result.ordinal()]++;
    boolean fault = probe.kind() == Probe.Kind.FAULT;
    if (result == Result.MISSED) {
      missed.add((fault ? "missed: " : "not reached: ") + form + ": " + probe.text().get());
    } else if (result == Result.UNSEEN) {
      impossible.add("unseen: " + form + ": " + probe.text().get());
    } else if (result == Result.IMPOSSIBLE) {
      impossible.add((fault ? "harmless: " : "unreachable: ") + form + ": " + probe.text().get());
    }
  }

  /** Of the planted faults that a vector may show, the part that the vectors catch. */
  public double caught() {
    int[] faults = counts[Probe.Kind.FAULT.ordinal()];
    int all = faults[Result.MET.ordinal()] + faults[Result.MISSED.ordinal()];
    return all == 0 ? 1 : (double) faults[Result.MET.ordinal()] / all;
  }

  /** The counts, as a table. */
  public String summary() {
    String row = "%-22s%9s%12s%8s%8s\n";
    var text = new StringBuilder(row.formatted("", "covered", "impossible", "unseen", "missed"));
    for (Probe.Kind kind : Probe.Kind.values()) {
      int[] own = counts[kind.ordinal()];
      text.append(row.formatted(kind.title, own[0], own[1], own[2], own[3]));
    }
    long tenths = (long) (1000 * caught());
    return text
        + "%-22s%9s\n".formatted("illegal encodings", illegalEncodings)
        + "%s.%s%% of the faults that a vector may show are caught\n"
            .formatted(tenths / 10, tenths % 10);
  }

  /** The summary, and a line for each goal or fault that no vector meets. */
  public String details() {
    return Stream.concat(missed.stream(), impossible.stream())
        .map(line -> line + "\n")
        .collect(Collectors.joining("", summary(), ""));
  }
}
