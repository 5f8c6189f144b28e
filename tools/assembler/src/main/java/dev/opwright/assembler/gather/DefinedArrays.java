package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sjasmplus's arrays of text: {@code NAME[INDEX]} is an item, and {@code NAME[#]} their number. */
final class DefinedArrays {
  /** Items may name other items, but not for ever. */
  private static final int MAX_USES_A_LINE = 256;

  private static final int MAX_ITEMS = 1 << 16;

  private final Gather gather;
  private final Map<String, List<String>> byName = new HashMap<>();

  DefinedArrays(Gather gather) {
    this.gather = gather;
  }

  boolean isEmpty() {
    return byName.isEmpty();
  }

  boolean isDefined(String name) {
    return byName.containsKey(gather.substitution.key(name));
  }

  void undefine(String name) {
    byName.remove(gather.substitution.key(name));
  }

  /** {@code defarray NAME ITEM, ...}; after {@code defarray+}, the items are added. */
  void define(Statement statement) {
    Text operands = statement.operands();
    boolean adds = operands.first() == '+';
    operands = adds ? operands.after(operands.start() + 1) : operands;
    Text name = gather.syntax.firstWord(operands);
    List<String> items =
        byName.computeIfAbsent(gather.substitution.key(gather.name(name)), _ -> new ArrayList<>());
    if (!adds) {
      items.clear();
    }
    items.addAll(gather.macros.values(operands.after(name.end())));
    if (items.size() > MAX_ITEMS) {
      throw name.mistake(AsmCode.ENDLESS, "an array has up to " + MAX_ITEMS + " items");
    }
  }

  /** The statement's line, with items in the place of their uses. */
  Text apply(Text line, Statement statement) {
    Text text = line;
    for (int uses = 0; uses < MAX_USES_A_LINE; uses++) {
      Text name = lastUse(text);
      if (name == null) {
        return text;
      }
      int close = text.chars().indexOf(']', name.end(), text.end());
      if (close < 0) {
        throw name.mistake(AsmCode.SYNTAX, "expected `]` after the index");
      }
      var rewriting = new Rewriting(text);
      rewriting.replace(
          name.start(), close + 1, item(name, text.trimmed(name.end() + 1, close), statement));
      text = gather.substitution.applyDefines(rewriting.result());
    }
    throw statement.whole().mistake(AsmCode.ENDLESS, "an array in this line stands for itself");
  }

  /** The last use in the first statement has no other in its index. */
  private @Nullable Text lastUse(Text line) {
    Text found = null;
    int limit = gather.syntax.endOfStatement(line, gather.statements.first(line).body().start());
    for (int at = line.start(); at < limit; ) {
      int end = gather.syntax.endOfWord(line, at);
      if (end > at && line.at(end) == '[' && isDefined(line.part(at, end).toString())) {
        found = line.part(at, end);
      }
      at = end > at ? end : gather.syntax.step(line, at);
    }
    return found;
  }

  private String item(Text name, Text index, Statement statement) {
    List<String> items = byName.getOrDefault(gather.substitution.key(name.toString()), List.of());
    if (index.is("#")) {
      return Integer.toString(items.size());
    }
    long position = gather.decide(index, statement);
    if (position < 0 || position >= items.size()) {
      throw index.mistake(
          AsmCode.OUT_OF_RANGE,
          "%s has %d items, so none has the index %d"
              .formatted(name.quoted(), items.size(), position));
    }
    return items.get((int) position);
  }
}
