package dev.opwright.passes.dataflow;

/** How states combine where paths meet. */
public enum Merge {
  /** What holds on some path: the join, starting from bottom. */
  UNION,
  /** What holds on every path: the meet, starting from top. */
  INTERSECTION
}
