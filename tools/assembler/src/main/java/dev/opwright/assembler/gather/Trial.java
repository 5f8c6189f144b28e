package dev.opwright.assembler.gather;

import dev.opwright.assembler.object.Encodings;
import dev.opwright.assembler.object.Instruction;
import dev.opwright.assembler.object.Regions;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.isa.Processor;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.encode.Encoding;
import dev.opwright.isa.encode.Match;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells what single instructions would assemble to, so that a disassembler can check its text. */
public final class Trial {
  private final Context context;
  private final Encodings encodings;

  public Trial(Processor processor, GatherOptions options) {
    var regions = new Regions(processor.description(), OptionalLong.empty(), false);
    context = new Context(new Premises(processor, Set.of()), options, regions, new Diagnostics());
    encodings = new Encodings(processor, context.evaluator);
  }

  /** Whether an indented line gives these bytes, with one more option off if one is named. */
  public boolean gives(byte[] bytes, String line, long address, @Nullable String optionOff) {
    Text text = Text.of("", " " + line);
    Statement statement = context.statements.first(text);
    Set<String> off = context.options.off();
    if (optionOff != null) {
      off = new HashSet<>(off);
      off.add(optionOff);
    }
    return statement.label() == null
        && statement.directive() == null
        && statement.body().end() == text.end()
        && gives(bytes, text, context.instructions.match(text, off), null, address);
  }

  /** The same for a line after {@code .encoding}. */
  public boolean givesWhenForced(byte[] bytes, String line, long address, Form form) {
    Text text = Text.of("", " " + line);
    return context.syntax.endOfStatement(text, 0) == text.end()
        && gives(
            bytes,
            text,
            context.processor.matcher().match(text.chars(), 0, text.end(), context.parser, form),
            bytes,
            address);
  }

  private boolean gives(
      byte[] bytes, Text text, @Nullable Match match, byte @Nullable [] sample, long address) {
    if (match == null) {
      return false;
    }
    try {
      Instruction instruction = context.instructions.parse(text, match, sample);
      var warnings = new ArrayList<Diagnostic>();
      context.evaluator.begin();
      long[] values = instruction.values(context.evaluator);
      return context.evaluator.isFinal()
          && encodings.encode(instruction, values, address, 0, warnings)
              instanceof Encoding.Bytes(byte[] made)
          && warnings.isEmpty()
          && Arrays.equals(made, bytes);
    } catch (Refusal _) {
      return false;
    }
  }

  /** The mark that starts a comment, if there is one. */
  public Optional<String> commentMark() {
    return context.syntax.comments().stream().findFirst();
  }
}
