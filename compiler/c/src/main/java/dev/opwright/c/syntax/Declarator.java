package dev.opwright.c.syntax;

import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A name, if any, with the way in which its type derives from that of the specifiers.
 *
 * @param at the name, or the place where it would be
 * @param steps in the order in which they apply: for {@code *a[3]}, the pointer and then the array
 * @param assemblyName the strings of an {@code asm} label
 */
public record Declarator(
    Token at,
    boolean isNamed,
    List<Step> steps,
    List<Attribute> attributes,
    List<Token> assemblyName) {
  public sealed interface Step {
    Token at();
  }

  public record PointerStep(Token at, List<Token> qualifiers) implements Step {}

  /** The qualifiers may include {@code static}, and the star of {@code [*]}. */
  public record ArrayStep(Token at, @Nullable Expression length, List<Token> qualifiers)
      implements Step {
    public boolean isStar() {
      return !qualifiers.isEmpty() && qualifiers.getLast().is(Kind.STAR);
    }
  }

  /** It has either parameters or, in the old style, just names. */
  public record FunctionStep(
      Token at, List<TypeName> parameters, boolean variadic, List<Token> names) implements Step {}

  /** The parameters of what is declared, if that is written as a function. */
  public @Nullable FunctionStep function() {
    return !steps.isEmpty() && steps.getLast() instanceof FunctionStep function ? function : null;
  }
}
