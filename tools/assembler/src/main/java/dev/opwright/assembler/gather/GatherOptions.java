package dev.opwright.assembler.gather;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How to read sources.
 *
 * @param optionsOff the description's switches that start off
 * @param withTests whether the bodies of tests are assembled
 * @param withLines whether every line is kept, for a listing
 */
public record GatherOptions(
    DialectSpec dialect,
    Set<String> optionsOff,
    List<Path> includeFolders,
    Map<String, String> defines,
    boolean ignoreCase,
    boolean withTests,
    boolean withLines,
    Debug debug) {
  /** What debug information an object gets. */
  public enum Debug {
    NONE,
    /** What a compiler has written into the source. */
    GIVEN,
    /** That, or else the source's own lines and functions. */
    ALWAYS
  }

  public static GatherOptions of(DialectSpec dialect, Set<String> optionsOff) {
    return new GatherOptions(
        dialect, optionsOff, List.of(), Map.of(), false, false, false, Debug.NONE);
  }
}
