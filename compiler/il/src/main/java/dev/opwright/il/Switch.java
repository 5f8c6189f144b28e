package dev.opwright.il;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Chooses among many blocks: by tables where the cases lie close, and else by halving. */
public final class Switch {
  private static final int FEWEST_IN_TABLE = 5;
  private static final int MAX_TABLE = 512;

  /** A table has at most so many entries for each of its cases. */
  private static final int MAX_SPREAD = 3;

  /** Up to so many clusters are tried one by one. */
  private static final int CHAIN = 3;

  /** The values from {@code low} to {@code high}. */
  public record Case(long low, long high, FunctionBuilder.Label target) {}

  private final FunctionBuilder out;
  private final Value value;
  private final Type type;
  private final boolean signed;
  private final FunctionBuilder.Label otherwise;

  private Switch(
      FunctionBuilder out,
      Value value,
      Type type,
      boolean signed,
      FunctionBuilder.Label otherwise) {
    this.out = out;
    this.value = value;
    this.type = type;
    this.signed = signed;
    this.otherwise = otherwise;
  }

  /** Ends the current block. The cases do not overlap, and may come in any order. */
  public static void write(
      FunctionBuilder out,
      Value value,
      Type type,
      boolean signed,
      List<Case> cases,
      FunctionBuilder.Label otherwise) {
    var sorted = new ArrayList<Case>();
    for (Case each : cases) {
      sorted.add(new Case(type.normalize(each.low), type.normalize(each.high), each.target));
    }
    sorted.sort((a, b) -> signed ? Long.compare(a.low, b.low) : Long.compareUnsigned(a.low, b.low));
    new Switch(out, value, type, signed, otherwise).search(clusters(joined(sorted)));
  }

  private static List<Case> joined(List<Case> sorted) {
    var joined = new ArrayList<Case>();
    for (Case each : sorted) {
      boolean goesOn =
          !joined.isEmpty()
              && joined.getLast().target.equals(each.target)
              && joined.getLast().high + 1 == each.low;
      joined.add(goesOn ? new Case(joined.removeLast().low, each.high, each.target) : each);
    }
    return joined;
  }

  /** Each is one case, or those of one table. */
  private static List<List<Case>> clusters(List<Case> cases) {
    var clusters = new ArrayList<List<Case>>();
    int start = 0;
    while (start < cases.size()) {
      int end = start + 1;
      for (int last = start + FEWEST_IN_TABLE - 1; last < cases.size(); last++) {
        long span = cases.get(last).high - cases.get(start).low;
        if (span < 0 || span >= MAX_TABLE) {
          break;
        }
        end = span < (long) MAX_SPREAD * (last + 1 - start) ? last + 1 : end;
      }
      clusters.add(cases.subList(start, end));
      start = end;
    }
    return clusters;
  }

  private void search(List<List<Case>> clusters) {
    if (clusters.size() <= CHAIN) {
      clusters.forEach(this::test);
      out.jump(otherwise);
      return;
    }
    int middle = clusters.size() / 2;
    FunctionBuilder.Label below = out.label("below");
    FunctionBuilder.Label above = out.label("above");
    out.branch(isBelow(clusters.get(middle).getFirst().low), below, above);
    out.place(below);
    search(clusters.subList(0, middle));
    out.place(above);
    search(clusters.subList(middle, clusters.size()));
  }

  private Value isBelow(long bound) {
    return out.compare(signed ? Relation.SLT : Relation.ULT, type, value, Value.of(bound));
  }

  /** Leaves for a cluster's case if the value lies in it. */
  private void test(List<Case> cluster) {
    long low = cluster.getFirst().low;
    long span = cluster.getLast().high - low;
    FunctionBuilder.Label next = out.label("next");
    FunctionBuilder.Label inside =
        cluster.size() == 1 ? cluster.getFirst().target : out.label("table");
    if (span == 0) {
      out.branch(out.compare(Relation.EQ, type, value, Value.of(low)), inside, next);
    } else {
      Value index = out.binary(Binary.SUB, type, value, Value.of(low));
      out.branch(out.compare(Relation.ULE, type, index, Value.of(span)), inside, next);
      if (cluster.size() > 1) {
        var entries = new ArrayList<>(Collections.nCopies((int) span + 1, otherwise));
        for (Case each : cluster) {
          for (long at = each.low - low; at <= each.high - low; at++) {
            entries.set((int) at, each.target);
          }
        }
        out.place(inside);
        out.table(index, entries);
      }
    }
    out.place(next);
  }
}
