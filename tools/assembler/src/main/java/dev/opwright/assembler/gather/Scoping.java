package dev.opwright.assembler.gather;

import dev.opwright.assembler.text.Text;

/** Which name a word means in a dialect. */
public interface Scoping {
  /** Where a word is looked for. */
  enum Reach {
    /** In the open module or procedure, and then in those around it. */
    PLAIN,
    /** It belongs to this use of a macro or, outside macros, to the last ordinary label. */
    LOCAL,
    /** It belongs to the last ordinary label, even in a macro. */
    OF_LABEL,
    /** Outside all modules and procedures. */
    GLOBAL,
    /** As {@link #LOCAL} if there is such a name, and otherwise as {@link #GLOBAL}. */
    LOCAL_OR_GLOBAL
  }

  Reach reach(String word);

  /** A word of {@link Reach#GLOBAL} or {@link Reach#OF_LABEL}, without the mark that says so. */
  default String unmarked(String word) {
    return word;
  }

  /** What a name is stored as, so that its spellings mean the same. */
  default String key(String name) {
    return name;
  }

  /** Whether a name is left out of an image's symbols. */
  default boolean isTemporary(String name) {
    return false;
  }

  /** Whether a module sees the names of those around it, and not only its own and global ones. */
  default boolean seesOuterModules() {
    return true;
  }

  /** Whether local labels belong to the last constant too, and not only to the last label. */
  default boolean constantsHoldLocals() {
    return false;
  }

  /**
   * Whether a variable that is read above its first assignment has its last value, or its first.
   */
  default boolean earlyReadsSeeLastValue() {
    return false;
  }

  /**
   * Whether {@code 1b} or {@code 1f} means a numbered label.
   *
   * @param isNumber whether it is also a binary number; the label is then known to exist
   */
  default boolean meansNumberedLabel(Text written, boolean isNumber, Context context) {
    return true;
  }
}
