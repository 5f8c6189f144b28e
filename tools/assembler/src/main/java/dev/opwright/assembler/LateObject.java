package dev.opwright.assembler;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An object that is made during a link, for what the other inputs turn out to define and need. That
 * is how compiled code gets just the library functions and the start-up code that are missing.
 */
public interface LateObject {
  /**
   * The inputs that a link has so far. Its script counts as one of them.
   *
   * @param defined the global names that they define
   * @param needed those that they use and leave undefined, but for weak ones
   * @param mentioned all global names that they define or use in any way
   * @param sections the groups of their sections, such as {@code .init_array}
   * @param entry the name at which the program starts
   */
  record Others(
      Set<String> defined,
      Set<String> needed,
      Set<String> mentioned,
      Set<String> sections,
      List<Unit> units,
      String entry) {}

  /** One object: all its symbols, the local ones too, and those that it leaves undefined. */
  record Unit(Set<String> symbols, Set<String> needed) {}

  /** The global names that it is sure to define, and those that it would take from an archive. */
  record Names(Set<String> defined, Set<String> wanted) {}

  /** An ELF object, with its name for messages. If it leads, it comes before the other inputs. */
  @SuppressWarnings("ArrayRecordComponent")
  record Made(String name, byte[] bytes, boolean leads) {}

  /** Is asked before any archive is searched. */
  Names declare(Others others);

  /** Further names to look for. It is asked after each search, until the archives give no more. */
  Set<String> wanted(Others others);

  /** Null if nothing is missing. */
  @Nullable Made make(Others others);
}
