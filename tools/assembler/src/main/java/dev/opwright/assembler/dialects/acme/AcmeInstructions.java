package dev.opwright.assembler.dialects.acme;

import dev.opwright.assembler.dialects.acme.Value.Whole;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Mismatch;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Instruction;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Text;
import dev.opwright.isa.encode.Candidate;
import dev.opwright.isa.encode.Encoding;
import dev.opwright.isa.encode.Match;
import dev.opwright.isa.encode.ShapeMatcher;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads an instruction, and chooses the size of its address as ACME's first pass does. */
final class AcmeInstructions implements Context.State {
  private final Context context;
  private final ShapeMatcher shapes;
  private Text current = Text.of("", "");

  private AcmeInstructions(Context context) {
    this.context = context;
    this.shapes = new ShapeMatcher(context.processor.matcher(), this::endOfValue, Set.of());
  }

  private int endOfValue(String chars, int from, int limit) {
    return ValueParser.endOf(current.part(from, limit), context);
  }

  /** A value may end within a token, so what its shape says of a statement is checked. */
  private @Nullable Match match(Text text) {
    current = text;
    Set<String> off = context.options.off();
    Match match = shapes.match(text.chars(), text.start(), text.end(), off);
    for (int at = 0; match != null && at < match.arguments().size(); at++) {
      Match.Argument it = match.arguments().get(at);
      if (endOfValue(text.chars(), it.start(), text.end()) != it.end()) {
        return context
            .processor
            .matcher()
            .match(text.chars(), text.start(), text.end(), this::endOfValue, off);
      }
    }
    return match;
  }

  static void read(Statement statement, Context context) {
    int word = statement.wordEnd();
    Text body = statement.body();
    if (context.instructions.isPlainWord(statement.word().toString())) {
      throw statement
          .word()
          .mistake(
              AsmCode.UNKNOWN_INSTRUCTION, statement.word().quoted() + " is no mnemonic of ACME's");
    }
    // `lda+2` forces an address of two bytes.
    int postfix =
        body.at(word) == '+' && "123".indexOf(body.at(word + 1)) >= 0 ? body.at(word + 1) - '0' : 0;
    Text operands = body.after(word + (postfix > 0 ? 2 : 0));
    // A register is never an operand by itself, so `asl a` names a symbol.
    boolean isName =
        !operands.isEmpty()
            && context.syntax.firstWord(operands).end() == operands.end()
            && context.processor.matcher().spells(operands.toString());
    var rewriting = new Rewriting(body);
    if (postfix > 0 || isName || operands.start() == word && !operands.isEmpty()) {
      rewriting.replace(word, operands.start(), isName ? " 0+" : " ");
    }
    Text text = rewriting.result().after(rewriting.result().start());
    Match match =
        context.state(AcmeInstructions.class, () -> new AcmeInstructions(context)).match(text);
    if (match == null) {
      ValueParser.split(
          operands.first() == '#'
              ? operands.after(operands.start() + 1)
              : operands.first() == '('
                  ? operands.part(operands.start(), operands.start())
                  : operands,
          context);
      throw Mismatch.explain(statement, context);
    }
    var arguments = new Expression[match.arguments().size()];
    int forced = 0;
    int guessed = 0;
    for (int at = 0; at < arguments.length; at++) {
      Text written = text.part(match.arguments().get(at).start(), match.arguments().get(at).end());
      Whole value =
          written.isEmpty()
              ? Whole.of(0)
              : ValueParser.parse(written, context).whole(written, context);
      arguments[at] = value.value();
      forced = Math.max(forced, value.forcedBytes());
      guessed = Math.max(guessed, value.value() instanceof Literal ? 0 : value.isByte() ? 1 : 2);
    }
    List<Candidate> all = match.candidates();
    int size = postfix > 0 ? postfix : forced > 0 ? forced : guessed;
    int length = (size == 1 ? all.getFirst() : all.getLast()).shortest();
    if (postfix > 0 && length != 1 + postfix || size == 3 && all.getFirst().shortest() != length) {
      throw body.mistake(
          AsmCode.NO_SUCH_FORM,
          "this instruction has no form with an operand of "
              + size
              + (size == 1 ? " byte" : " bytes"));
    }
    Match chosen = size == 0 ? match : match.onlyOfLength(length);
    add(new Instruction(text, chosen, arguments, null), context);
  }

  private static void add(Instruction instruction, Context context) {
    Conversions conversions = Conversions.of(context);
    if (conversions.mask == 0) {
      context.out.instruction(instruction);
      return;
    }
    Text place = instruction.place();
    long[] values =
        Stream.of(instruction.arguments())
            .mapToLong(it -> Conversions.forecast(place, it, context))
            .toArray();
    switch (context
        .processor
        .encoder()
        .encode(instruction.match(), values, Counter.here(context).now(place, context), 0)) {
      case Encoding.Bytes(byte[] bytes) -> conversions.add(place, bytes, context);
      case Encoding.Misfit misfit -> {
        // The room keeps the labels right, for a forecast that was wrong.
        conversions.add(place, new byte[instruction.match().shortest()], context);
        throw instruction
            .placeOf(misfit.argument())
            .mistake(AsmCode.OUT_OF_RANGE, misfit.reason().get());
      }
    }
  }
}
