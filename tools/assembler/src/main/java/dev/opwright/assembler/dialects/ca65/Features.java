package dev.opwright.assembler.dialects.ca65;

import dev.opwright.assembler.directives.Data;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Parentheses;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Infix;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Prefix;
import dev.opwright.assembler.object.Instruction;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.LetterEscapes;
import dev.opwright.assembler.text.Lexicon;
import dev.opwright.assembler.text.Lexicon.Feature;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Text;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** {@code .feature}, and the other switches of ca65's own reading. */
final class Features implements Context.State {
  /** These only allow spellings that are always read. */
  private static final Set<String> ALWAYS_ON =
      Set.of(
          "addrsize",
          "dollar_is_pc",
          "labels_without_colons",
          "leading_dot_in_identifiers",
          "long_jsr_jmp_rts",
          "loose_char_term",
          "loose_string_term",
          "pc_assignment",
          "ubiquitous_idents",
          "underline_in_numbers");

  /** {@code .linecont}. */
  static final Directive CONTINUATION =
      Directive.of(
          (statement, context) -> {
            if (!statement.operands().toString().matches("(?i)[-+]?|on|off")) {
              throw statement.operands().mistake(AsmCode.SYNTAX, "expected `+` or `-`");
            }
            set(
                Feature.LINE_CONTINUATIONS,
                !statement.operands().is("-") && !statement.operands().is("off"),
                context);
          },
          Trait.ALONE);

  private boolean bracketsAreIndirect;
  private boolean forcesRange;

  static Features of(Context context) {
    return context.state(Features.class, Features::new);
  }

  /** Under {@code bracket_as_indirect}, the statement as the templates spell it. */
  Text withBrackets(Statement statement, Context context) {
    if (!bracketsAreIndirect) {
      return statement.body();
    }
    var rewriting = new Rewriting(statement.body());
    if (statement.operands().first() == '(') {
      rewriting.replace(statement.operands().start(), statement.operands().start(), " +");
    }
    Text text = Parentheses.forBrackets(rewriting.result(), context);
    return text.after(text.start());
  }

  /** Under {@code force_range}, the instruction with its immediate value cut to a byte. */
  Instruction cut(Instruction instruction) {
    if (!forcesRange) {
      return instruction;
    }
    Text whole = instruction.place();
    Expression[] arguments = instruction.arguments();
    for (int at = 0; at < arguments.length; at++) {
      if (whole.trimmed(whole.start(), instruction.placeOf(at).start()).toString().endsWith("#")) {
        arguments[at] = new Prefix(Operator.LOW, arguments[at]);
      }
    }
    return new Instruction(whole, instruction.match(), arguments, instruction.sample());
  }

  /** A list of values of so many bits, which {@code force_range} cuts. */
  static Directive values(Directive list, int bits) {
    return Data.guarded(
        list,
        (statement, context) -> {
          if (!of(context).forcesRange) {
            return true;
          }
          for (Text item : context.list(statement)) {
            if (bits == 8 && context.dialect.text(item, context) instanceof int[] codes) {
              Arrays.stream(codes).forEach(code -> context.out.value(item, code, 1));
            } else {
              context.out.value(
                  item,
                  new Infix(Operator.AND, context.parse(item), new Literal((1L << bits) - 1)),
                  bits / 8);
            }
          }
          return false;
        });
  }

  private static void set(Feature feature, boolean on, Context context) {
    Lexicon old = context.syntax.lexicon();
    var features = new HashSet<>(old.features());
    if (on ? features.add(feature) : features.remove(feature)) {
      change(old.wordMarks(), old.escapes(), features, context);
      context.files.blankAgain();
    }
  }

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
        case "c_comments" -> set(Feature.BLOCK_COMMENTS, true, context);
        case "line_continuations" -> set(Feature.LINE_CONTINUATIONS, true, context);
        case "missing_char_term" -> set(Feature.OPEN_CHARACTERS, true, context);
        case "bracket_as_indirect" -> of(context).bracketsAreIndirect = true;
        case "force_range" -> of(context).forcesRange = true;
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
