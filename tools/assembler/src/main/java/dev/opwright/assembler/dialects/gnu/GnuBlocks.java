package dev.opwright.assembler.dialects.gnu;

import dev.opwright.assembler.directives.Conditions;
import dev.opwright.assembler.directives.Repeats;
import dev.opwright.assembler.gather.Bodies;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Macro;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Linkage;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The directives that define macros, repeat lines and compare text. */
final class GnuBlocks {
  static final Directive MACRO = Repeats.MACRO.doing(GnuBlocks::macro);
  static final Directive END_MACRO = Repeats.END.with(Trait.ALONE);
  static final Directive REPEAT = Repeats.REPEAT.doing(GnuBlocks::repeat);
  static final Directive FOR_EACH =
      REPEAT.doing((statement, context) -> forEach(statement, context, false));
  static final Directive FOR_EACH_LETTER =
      REPEAT.doing((statement, context) -> forEach(statement, context, true));

  /** Quotes are part of the text, and the first comma parts the two sides. */
  static final Conditions.Test SAME_TEXT =
      (statement, context) -> {
        String[] sides =
            MacroArguments.squeezed(statement.operands(), context.syntax).split(",", 2);
        if (sides.length < 2) {
          throw statement
              .body()
              .mistake(AsmCode.SYNTAX, statement.word().quoted() + " needs 2 operands");
        }
        return sides[0].strip().equals(sides[1].strip());
      };

  static final Conditions.Test SAME_STRING =
      (statement, context) -> {
        List<Text> sides = context.operands(statement, 2, 2);
        return Arrays.equals(
            GnuData.string(sides.getFirst(), context), GnuData.string(sides.getLast(), context));
      };

  /** A section is a symbol, and a macro is none. */
  static final Conditions.Test DEFINED =
      (statement, context) -> {
        String word = context.name(context.operand(statement));
        Binding name = context.names.peek(word);
        return name.resolved().isDefined()
            || name.linkage == Linkage.COMMON
            || context.substitution.isDefined(word)
            || List.of(".text", ".data", ".bss").contains(word)
            || context.sections.declared(word) != null;
      };

  private GnuBlocks() {}

  private static void macro(Statement statement, Context context) {
    List<Text> lines =
        Bodies.capture(
            statement, ".endm", context, it -> it == MACRO ? 1 : it == END_MACRO ? -1 : 0);
    Text list = statement.operands();
    Text name = statement.label() instanceof Text label ? label : context.syntax.firstWord(list);
    if (GnuDirectives.REAL.find(context.name(name).toLowerCase(Locale.ROOT)) != null) {
      throw name.mistake(
          AsmCode.DUPLICATE,
          name.quoted() + " is a directive, which no macro can replace",
          "choose another name");
    }
    var given =
        new MacroArguments(statement.label() == null ? list.after(name.end()) : list, context);
    var parameters = new LinkedHashMap<String, Macro.Parameter>();
    boolean takesRest = false;
    for (given.separator(); given.hasMore(); given.separator()) {
      String word = context.substitution.key(given.name());
      String kind = given.take(':') ? given.name() : "";
      String otherwise = given.take('=') ? given.value() : "";
      if (takesRest || !List.of("", "req", "vararg").contains(kind)) {
        throw list.mistake(
            AsmCode.SYNTAX, "a parameter may be marked `:req`, and the last one `:vararg`");
      }
      takesRest = kind.equals("vararg");
      if (parameters.put(
              word, new Macro.Parameter(word, kind.equals("req") ? null : otherwise, takesRest))
          != null) {
        throw list.mistake(AsmCode.DUPLICATE, "the parameter `" + word + "` is named twice");
      }
    }
    context.macros.define(new Macro(name, List.copyOf(parameters.values()), lines));
  }

  private static List<Text> repeated(Statement statement, Context context) {
    return Bodies.capture(
        statement,
        ".endr",
        context,
        it ->
            it == MACRO || it == END_MACRO
                ? 0
                : it.has(Trait.OPENS_BODY) ? 1 : it.has(Trait.CLOSES_BODY) ? -1 : 0);
  }

  private static void repeat(Statement statement, Context context) {
    List<Text> lines = repeated(statement, context);
    long count = Repeats.count(context.operand(statement), statement, lines.size(), context);
    Repeats.play(statement, lines, round -> round == count ? null : Map.of(), context);
  }

  /** Without values, there is one round, in which the name stands for nothing. */
  private static void forEach(Statement statement, Context context, boolean ofLetters) {
    List<Text> lines = repeated(statement, context);
    var given = new MacroArguments(statement.operands(), context);
    String name = context.substitution.key(given.name());
    given.separator();
    List<String> values = given.hasMore() ? values(given, statement, ofLetters) : List.of("");
    var rounds = values.stream().map(it -> GnuMacros.ofRound(name, it, context)).toList();
    Repeats.play(
        statement,
        lines,
        round -> round == rounds.size() ? null : rounds.get((int) round),
        context);
  }

  private static List<String> values(MacroArguments given, Statement statement, boolean ofLetters) {
    if (ofLetters) {
      String text = given.rest();
      boolean quoted = text.matches("\"[^\"]*\"");
      if (!quoted && text.contains("\"") || text.chars().anyMatch(c -> c >= 128)) {
        throw statement
            .operands()
            .mistake(
                AsmCode.UNSUPPORTED,
                "expected ASCII characters, with quotes around all or none",
                "use `.irp`");
      }
      return text.replace(quoted ? "\"" : " ", "").chars().mapToObj(Character::toString).toList();
    }
    var values = new ArrayList<String>();
    for (; given.hasMore(); given.separator()) {
      values.add(given.value());
    }
    return values;
  }
}
