package dev.opwright.assembler.object;

import dev.opwright.assembler.text.Text;
import dev.opwright.images.Symbol;
import org.jspecify.annotations.Nullable;

/**
 * What an object says of a name.
 *
 * @param value null if the object does not define it
 * @param place null also for a name that an option defines
 * @param outer what it means if it is not defined: the same word in the enclosing scope
 * @param alignment for a common name
 * @param modifierArgument for the label of {@code auipc a0, %pcrel_hi(x)}, the expression {@code x}
 */
public record Definition(
    Name name,
    @Nullable Expression value,
    @Nullable Text place,
    @Nullable Name outer,
    @Nullable Unit unit,
    Symbol.Kind kind,
    Linkage linkage,
    @Nullable Expression size,
    long alignment,
    @Nullable Expression modifierArgument,
    Usage usage) {
  /**
   * How the object uses a name.
   *
   * @param hidden private to a macro call or the like, and so never suggested or listed
   * @param temporary left out of the image's symbols
   * @param root used by the program itself, outside modules and libraries
   * @param addressUses uses other than as one end of a distance
   * @param addresses for a constant, {@link Evaluator#addresses} of what it was folded from
   */
  public record Usage(
      boolean hidden,
      boolean temporary,
      boolean used,
      boolean root,
      int addressUses,
      int addresses) {}
}
