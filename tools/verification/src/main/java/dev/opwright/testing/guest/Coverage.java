package dev.opwright.testing.guest;

import dev.opwright.assembler.Assembly;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** How often each instruction of a program has run, over all its tests. */
public final class Coverage {
  private final Map<Long, Long> counts = new HashMap<>();

  void count(long address) {
    counts.merge(address, 1L, Long::sum);
  }

  /**
   * An lcov tracefile. Its paths are absolute, since it is read from any folder. A line that is
   * assembled several times counts the runs of them all.
   */
  public String lcov(Assembly assembly) {
    var byFile = new TreeMap<String, SortedMap<Integer, Long>>();
    for (Assembly.CodeLine line : assembly.codeLines()) {
      byFile
          .computeIfAbsent(
              Path.of(line.span().source().name()).toAbsolutePath().normalize().toString(),
              _ -> new TreeMap<>())
          .merge(line.span().line(), counts.getOrDefault(line.address(), 0L), Long::sum);
    }
    var out = new StringBuilder();
    byFile.forEach(
        (file, lines) -> {
          out.append("TN:\nSF:").append(file.replace('\n', ' ')).append('\n');
          lines.forEach(
              (line, count) ->
                  out.append("DA:").append(line).append(',').append(count).append('\n'));
          out.append("LF:").append(lines.size()).append('\n');
          out.append("LH:").append(lines.values().stream().filter(count -> count > 0).count());
          out.append("\nend_of_record\n");
        });
    return out.toString();
  }
}
