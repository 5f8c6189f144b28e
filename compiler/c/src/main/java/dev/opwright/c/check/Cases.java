package dev.opwright.c.check;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.codes.Warning;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.syntax.Statement;
import dev.opwright.c.tree.Action;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Enumeration;
import dev.opwright.c.tree.Term;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The labels of one {@code switch}. */
final class Cases {
  private record Entry(Token at, Action.Case range) {}

  private final Context context;
  private final CType written;
  private final CType type;
  private final Action.@Nullable Guard guard;

  /** By their lowest values, as {@link #key} orders them. */
  private final TreeMap<Long, Entry> entries = new TreeMap<>();

  private @Nullable Token defaultAt;
  Action.@Nullable Label otherwise;

  /** Takes the value's type before and after its promotion. */
  Cases(Context context, CType written, CType type, Action.@Nullable Guard guard) {
    this.context = context;
    this.written = written;
    this.type = type;
    this.guard = guard;
  }

  private long key(long value) {
    return type.isSigned() ? value : value ^ Long.MIN_VALUE;
  }

  void add(Statement.Mark mark, Action.Label label, Jumps jumps) {
    Token at = mark.at();
    jumps.checkEntry(at, guard, label.guard);
    if (mark.low() == null) {
      if (defaultAt != null) {
        context.reporter.conflict(
            CCode.DUPLICATE, at, "this switch already has a `default`", defaultAt);
      }
      defaultAt = at;
      otherwise = label;
      return;
    }
    Term.Whole first = context.expressions.constant(mark.low(), "a case");
    Term.Whole last =
        mark.high() == null ? first : context.expressions.constant(mark.high(), "a case");
    if (first == null || last == null || !type.isInteger()) {
      return;
    }
    var range = new Action.Case(type.wrap(first.value()), type.wrap(last.value()), label);
    Map.Entry<Long, Entry> below = entries.floorEntry(key(range.high()));
    if (key(range.low()) > key(range.high())) {
      context.reporter.warn(Warning.SWITCH, at, "this range is empty");
    } else if (below != null && key(below.getValue().range().high()) >= key(range.low())) {
      context.reporter.conflict(
          CCode.DUPLICATE,
          at,
          "this switch already has a case for "
              + (mark.high() == null ? Folding.big(first) : "a part of this range"),
          below.getValue().at());
    } else {
      entries.put(key(range.low()), new Entry(at, range));
    }
  }

  List<Action.Case> finish(Token at) {
    if (written.shape() instanceof Enumeration enumeration
        && context.reporter.gives(Warning.SWITCH, at)) {
      compare(at, enumeration);
    }
    var cases = new ArrayList<Action.Case>(entries.size());
    for (Entry entry : entries.values()) {
      cases.add(entry.range());
    }
    return cases;
  }

  private void compare(Token at, Enumeration enumeration) {
    var values = new HashSet<>(enumeration.constants().values());
    for (Entry entry : entries.values()) {
      if (!values.contains(entry.range().low())) {
        context.reporter.warn(
            Warning.SWITCH, entry.at(), entry.range().low() + " is not in " + written.quoted());
      }
    }
    var missing = new ArrayList<String>();
    enumeration
        .constants()
        .forEach(
            (name, value) -> {
              Map.Entry<Long, Entry> below = entries.floorEntry(key(value));
              if (below == null || key(below.getValue().range().high()) < key(value)) {
                missing.add("`" + name + "`");
              }
            });
    if (otherwise == null && !missing.isEmpty()) {
      context.reporter.warn(
          Warning.SWITCH,
          at,
          "this switch has no case for "
              + String.join(", ", missing.subList(0, Math.min(5, missing.size())))
              + (missing.size() > 5 ? " and others" : ""));
    }
  }
}
