package dev.opwright.assembler.gather;

import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.program.Instruction;
import dev.opwright.assembler.program.Program;
import dev.opwright.assembler.program.Settings;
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
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells what single instructions would assemble to, so that a disassembler can check its text. */
public final class Trial {
  private final Program program;
  private final Gather gather;

  public Trial(Processor processor, Dialect dialect) {
    var settings = new Settings();
    settings.dialect = dialect;
    this.program = new Program(processor, settings, new Diagnostics(), false);
    this.gather = new Gather(program);
  }

  /** Whether an indented line gives these bytes, with one more option off if one is named. */
  public boolean gives(byte[] bytes, String line, long address, @Nullable String optionOff) {
    Text text = Text.of("", " " + line);
    Statement statement = gather.statements.first(text);
    Set<String> off = gather.options.off();
    if (optionOff != null) {
      off = new HashSet<>(off);
      off.add(optionOff);
    }
    return statement.label() == null
        && statement.directive() == null
        && statement.body().end() == text.end()
        && gives(bytes, text, gather.instructions.match(text, off), null, address);
  }

  /** The same for a line after {@code .encoding}. */
  public boolean givesWhenForced(byte[] bytes, String line, long address, Form form) {
    Text text = Text.of("", " " + line);
    return gather.syntax.endOfStatement(text, 0) == text.end()
        && gives(
            bytes,
            text,
            program.processor.matcher().match(text.chars(), 0, text.end(), gather.parser, form),
            bytes,
            address);
  }

  private boolean gives(
      byte[] bytes, Text text, @Nullable Match match, byte @Nullable [] sample, long address) {
    if (match == null) {
      return false;
    }
    try {
      var instruction =
          new Instruction(text, match, gather.instructions.arguments(text, match), sample);
      var warnings = new ArrayList<Diagnostic>();
      program.evaluator.begin();
      long[] values = instruction.values(program.evaluator);
      return program.evaluator.isFinal()
          && program.encodings.encode(instruction, values, address, 0, warnings)
              instanceof Encoding.Bytes(byte[] made)
          && warnings.isEmpty()
          && Arrays.equals(made, bytes);
    } catch (Refusal _) {
      return false;
    }
  }

  /** The mark that starts a comment, if there is one. */
  public Optional<String> commentMark() {
    return gather.syntax.comments().stream().findFirst();
  }
}
