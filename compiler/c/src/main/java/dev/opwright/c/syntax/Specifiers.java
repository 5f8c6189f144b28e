package dev.opwright.c.syntax;

import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What stands before the declarators.
 *
 * @param storage the storage classes, and {@code inline}
 * @param words the keywords of a basic type, such as {@code unsigned}
 * @param named any other way to give the type
 */
public record Specifiers(
    Token at,
    List<Token> storage,
    List<Token> qualifiers,
    List<Token> words,
    @Nullable Named named,
    List<Attribute> attributes) {
  /** A type that is not made of keywords alone. */
  public sealed interface Named {}

  public record TypedefName(Token at) implements Named {}

  /** A structure or a union. It has members only where it is defined. */
  public record Members(
      Token at,
      @Nullable Token tag,
      @Nullable List<Declaration> members,
      List<Attribute> attributes)
      implements Named {}

  /** An enumeration. Its constants are null but where it is defined. */
  public record Enumerators(
      Token at,
      @Nullable Token tag,
      @Nullable Specifiers underlying,
      @Nullable List<Enumerator> constants,
      List<Attribute> attributes)
      implements Named {}

  public record Enumerator(Token name, @Nullable Expression value) {}

  /** {@code typeof}, {@code typeof_unqual} or {@code _Atomic(...)}. */
  public record TypeOf(Token at, TypeOrExpression operand) implements Named {}

  public boolean has(Kind keyword) {
    for (Token token : storage) {
      if (token.is(keyword)) {
        return true;
      }
    }
    return false;
  }

  public boolean namesType() {
    return named != null || !words.isEmpty();
  }
}
