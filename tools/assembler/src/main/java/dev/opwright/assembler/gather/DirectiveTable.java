package dev.opwright.assembler.gather;

import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.text.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The directives of one dialect, by their spellings in any letter case. */
public final class DirectiveTable {
  private record Entry(Directive directive, boolean needsMark) {}

  private final String marks;
  private final Map<String, Entry> entries;
  private final Function<Text, @Nullable Directive> families;

  private DirectiveTable(Builder builder) {
    marks = builder.marks;
    entries = builder.entries;
    families = builder.families;
  }

  /** {@code marks} are the signs that a directive may start with, such as the dot. */
  public static Builder withMarks(String marks) {
    return new Builder(marks);
  }

  /** Collects spellings. The first directive that is given a spelling keeps it. */
  public static final class Builder {
    private final String marks;
    private final Map<String, Entry> entries = new HashMap<>(512);
    private Function<Text, @Nullable Directive> families = _ -> null;

    private Builder(String marks) {
      this.marks = marks;
    }

    /**
     * Adds spellings, separated by spaces. One that is written with a dot needs a mark, and one
     * that is written with another sign is read only with that sign.
     */
    public Builder add(String spellings, Directive directive) {
      for (String spelling : spellings.split(" ")) {
        boolean dotted = spelling.startsWith(".");
        entries.putIfAbsent(
            dotted ? spelling.substring(1) : spelling, new Entry(directive, dotted));
      }
      return this;
    }

    /** Adds the spellings of another table that are still free. */
    public Builder addAll(DirectiveTable other) {
      other.entries.forEach(entries::putIfAbsent);
      return this;
    }

    /** The same, but each needs a mark, so that the dialect's own labels stay free. */
    public Builder addMarked(DirectiveTable other) {
      other.entries.forEach(
          (word, entry) ->
              entries.putIfAbsent(
                  word, new Entry(entry.directive, marks.indexOf(word.charAt(0)) < 0)));
      return this;
    }

    /** Says what the words are that cannot be listed, such as {@code .4} in {@code .4 nop}. */
    public Builder families(Function<Text, @Nullable Directive> byWord) {
      families = byWord;
      return this;
    }

    public DirectiveTable build() {
      return new DirectiveTable(this);
    }
  }

  /** The directive that is listed for a word in lower case. */
  public @Nullable Directive find(String word) {
    Entry entry = entries.get(word);
    if (entry != null) {
      return entry.needsMark ? null : entry.directive;
    }
    entry = isMark(word.charAt(0)) ? entries.get(word.substring(1)) : null;
    return entry == null ? null : entry.directive;
  }

  @Nullable Directive ofFamily(Text word) {
    return families.apply(word);
  }

  public boolean isMark(char sign) {
    return marks.indexOf(sign) >= 0;
  }

  /** The spellings that a mistyped word may have meant. */
  List<String> spellingsLike(Text word) {
    String mark = isMark(word.first()) ? String.valueOf(word.first()) : "";
    return entries.entrySet().stream()
        .filter(
            it ->
                Character.isLetterOrDigit(it.getKey().charAt(0))
                    && !it.getValue().directive.has(Trait.LACKING)
                    && (!mark.isEmpty() || !it.getValue().needsMark))
        .map(it -> mark + it.getKey())
        .toList();
  }
}
