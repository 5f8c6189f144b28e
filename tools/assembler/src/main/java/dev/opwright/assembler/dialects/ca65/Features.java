package dev.opwright.assembler.dialects.ca65;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.LetterEscapes;
import dev.opwright.assembler.text.Lexicon;
import dev.opwright.assembler.text.Lexicon.Feature;
import dev.opwright.assembler.text.Text;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** {@code .feature}, and the other switches of ca65's own reading. */
final class Features {
  /** These only allow spellings that are always read. */
  private static final Set<String> ALWAYS_ON =
      Set.of(
          "addrsize",
          "dollar_is_pc",
          "labels_without_colons",
          "loose_char_term",
          "loose_string_term",
          "pc_assignment",
          "ubiquitous_idents",
          "underline_in_numbers");

  private Features() {}

  static void feature(Statement statement, Context context) {
    for (Text written : context.list(statement)) {
      Lexicon old = context.syntax.lexicon();
      String name =
          written.toString().toLowerCase(Locale.ROOT).replaceFirst("\\s*(\\+|\\bon)$", "");
      switch (name) {
        case "at_in_identifiers" ->
            change(old.wordMarks() + "@", old.escapes(), old.features(), context);
        case "dollar_in_identifiers" ->
            change(old.wordMarks() + "$", old.escapes(), old.features(), context);
        case "string_escapes" -> change(old.wordMarks(), Features::escape, old.features(), context);
        case "c_comments" -> {
          change(old.wordMarks(), old.escapes(), Set.of(Feature.BLOCK_COMMENTS), context);
          context.files.blankAgain();
        }
        case "org_per_seg" -> Segments.of(context).perSegment = true;
        default -> {
          if (!ALWAYS_ON.contains(name)) {
            throw written.mistake(
                AsmCode.UNSUPPORTED,
                "the feature " + written.quoted() + " is not supported",
                "remove it, and write the lines that need it without it");
          }
        }
      }
    }
  }

  private static void change(
      String wordMarks, Lexicon.@Nullable Escapes escapes, Set<Feature> features, Context context) {
    Lexicon old = context.syntax.lexicon();
    context.syntax.change(
        new Lexicon(
            wordMarks, old.nameMarks(), old.separator(), old.numerals(), escapes, features));
  }

  private static int escape(Text literal, int from, IntConsumer codes) {
    if ("\\'\"trnx".indexOf(literal.at(from)) < 0) {
      throw literal.part(from - 1, from + 1).mistake(AsmCode.SYNTAX, "ca65 has no such escape");
    }
    return LetterEscapes.ALL.read(literal, from, codes);
  }

  /** A directive that is taken only with the operands that change nothing. */
  static Directive onlyWith(String operands, String instead) {
    return Directive.of(
        (statement, _) -> {
          if (!statement.operands().toString().matches(operands)) {
            throw statement
                .body()
                .mistake(
                    AsmCode.UNSUPPORTED, statement.body().quoted() + " is not supported", instead);
          }
        },
        Trait.NEUTRAL);
  }
}
