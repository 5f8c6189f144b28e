package dev.opwright.isa.encode;

import dev.opwright.isa.model.Written;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads a list such as {@code r4-r7, lr}. */
final class MemberScanner {
  /** Told of each place where the list may end, since what follows may look like more of it. */
  interface Ends {
    void accept(int position, long bits);
  }

  private final Written.Members members;
  private final String text;
  private final int end;
  private int at;

  private MemberScanner(Written.Members members, String text, int start, int end) {
    this.members = members;
    this.text = text;
    this.at = start;
    this.end = end;
  }

  static void scan(Written.Members members, String text, int start, int end, Ends ends) {
    var scanner = new MemberScanner(members, text, start, end);
    ends.accept(start, 0);
    long bits = 0;
    do {
      long item = scanner.item();
      if (item == 0) {
        return;
      }
      bits |= item;
      ends.accept(scanner.at, bits);
    } while (scanner.take(members.separator()));
  }

  /** The bits of a name or a range; 0 if neither is next. */
  private long item() {
    Integer first = name();
    if (first == null || !take("-")) {
      return first == null ? 0 : 1L << first;
    }
    return name() instanceof Integer last ? members.range(first, last) : 0;
  }

  private @Nullable Integer name() {
    int from = afterSpace();
    at = from;
    while (at < end
        && (SyntaxTrie.isWord(text.charAt(at))
            || (at == from && "%$".indexOf(text.charAt(at)) >= 0))) {
      at++;
    }
    return members.read().get(text.substring(from, at).toLowerCase(Locale.ROOT));
  }

  private boolean take(String mark) {
    int from = afterSpace();
    boolean found = from + mark.length() <= end && text.startsWith(mark, from);
    at = found ? from + mark.length() : at;
    return found;
  }

  private int afterSpace() {
    int from = at;
    while (from < end && text.charAt(from) <= ' ') {
      from++;
    }
    return from;
  }
}
