package dev.opwright.backend.emit;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.derive.Step;
import java.util.regex.MatchResult;
import java.util.stream.Stream;

/** Spells out the assembly that a program or a description gives. */
public final class InlineText {
  private static final java.util.regex.Pattern NAME =
      java.util.regex.Pattern.compile("[A-Za-z_.][\\w.$]*");

  private InlineText() {}

  /** The words that may be symbols. */
  public static Stream<String> words(String text) {
    return NAME.matcher(text).results().map(MatchResult::group);
  }

  static String of(Step step, Code.Apply code, Symbols symbols, int use) {
    return step.spelling()
        .render(
            slot ->
                switch (step.slots().get(slot)) {
                  case Step.Register register -> register.nameIn(code.results(), code.inputs());
                  case Step.Constant(int index) when code.immediates()[index].isConstant() ->
                      Long.toString(code.immediates()[index].value());
                  case Step.Constant(int index) -> symbols.text(code.immediates()[index].symbol());
                  case Step.Filler other -> ((Step.Text) other).text();
                })
        .replace(Step.UNIQUE, Integer.toString(use));
  }
}
