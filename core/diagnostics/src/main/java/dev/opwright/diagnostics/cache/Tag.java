package dev.opwright.diagnostics.cache;

/**
 * The kinds of stored object. The bytes are three counts, each object's offset, the objects as
 * ints, and the Latin-1 text. An object is its tag, the number of its parts, and the parts. A
 * reference is twice an object's number, or twice a small integer plus one.
 */
enum Tag {
  INT,
  LONG,
  /** Its start and length in the text. */
  LATIN_1,
  /**
   * Its chars, since no charset has half a surrogate pair, which stands for a source's raw byte.
   */
  STRING,
  BIG_INTEGER,
  INTS,
  LONGS,
  /** The class of its elements, and the elements. */
  ARRAY,
  LIST,
  SET,
  /** Keys and values by turns. */
  MAP,
  SORTED_MAP,
  /** Its name. */
  CLASS,
  /** Its class, and its ordinal. */
  ENUM,
  /** Its class, and its components. */
  RECORD,
  /** The adapter's index, and its parts. */
  ADAPTED;

  /** The objects that are numbered before the shared ones: null, false and true. */
  static final int CONSTANTS = 3;
}
