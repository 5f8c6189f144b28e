package dev.opwright.readers.vadl.macros;

import dev.opwright.diagnostics.scan.Token;
import java.util.List;
import java.util.Map;

/** What a macro takes or gives. */
sealed interface Fragment {
  /** Tokens that hold no macro any more. */
  record Written(List<Token> tokens, SyntaxType.Core type) implements Fragment {}

  /** Definitions, expanded only where they are used, since they may define models. */
  record Delayed(List<Token> tokens, Bindings bindings) implements Fragment {}

  record Tuple(SyntaxType.Tuple type, List<Fragment> fields) implements Fragment {}

  /**
   * A macro.
   *
   * @param around the arguments of the models that it is defined in
   */
  record Model(
      Token name, SyntaxType.Tuple parameters, SyntaxType result, List<Token> body, Bindings around)
      implements Fragment {}

  /** The arguments in force, and the models that the text was written among. */
  record Bindings(Map<String, Fragment> arguments, Models home) {}
}
