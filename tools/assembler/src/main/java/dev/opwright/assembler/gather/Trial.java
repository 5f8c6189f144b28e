package dev.opwright.assembler.gather;

import dev.opwright.assembler.object.Encodings;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Instruction;
import dev.opwright.assembler.object.ObjectBuilder;
import dev.opwright.assembler.object.Regions;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.isa.Processor;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.encode.Encoding;
import dev.opwright.isa.encode.Lengths;
import dev.opwright.isa.encode.Match;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells what single instructions would assemble to, so that a disassembler can check its text. */
public final class Trial {
  private final Context context;
  private final Encodings encodings;
  private String lastLine = "";
  private @Nullable String lastOption;
  private @Nullable Match lastMatch;

  public Trial(Processor processor, GatherOptions options) {
    var regions = new Regions(processor.description(), OptionalLong.empty(), false);
    context =
        new Context(
            new Premises(processor, Set.of()),
            options,
            new ObjectBuilder(processor, options.dialect().arithmetic, regions, new Diagnostics()));
    encodings = new Encodings(processor, context.evaluator);
  }

  /** Sets the modes for the lines that follow. */
  public void setModesOff(Set<String> off) {
    context
        .processor
        .description()
        .modes()
        .names()
        .forEach(it -> context.options.set(it, !off.contains(it)));
    lastLine = "";
  }

  /** Whether an indented line gives these bytes, with one more option off if one is named. */
  public boolean gives(byte[] bytes, String line, long address, @Nullable String optionOff) {
    return Arrays.equals(bytes, encode(line, address, optionOff));
  }

  /** How many bytes a line gives; -1 if it gives none. */
  public int length(String line, long address, @Nullable String optionOff) {
    return encode(line, address, optionOff) instanceof byte[] bytes ? bytes.length : -1;
  }

  /** As {@link #length}, but also -1 if the bytes depend on the line's address. */
  public int lengthAnywhere(String line, @Nullable String optionOff) {
    Text text = Text.of("", " " + line);
    try {
      if (match(text, optionOff) instanceof Match match) {
        context.evaluator.begin();
        long[] values = context.instructions.parse(text, match, null).values(context.evaluator);
        if (context.processor.encoder().encodeAnywhere(match, values)
            instanceof Encoding.Bytes(byte[] made)) {
          return made.length;
        }
      }
      return -1;
    } catch (Refusal _) {
      return -1;
    }
  }

  /** The lengths that a line could have with other values; null if it is no instruction. */
  public @Nullable Lengths lengths(String line, @Nullable String optionOff) {
    return match(Text.of("", " " + line), optionOff) instanceof Match match
        ? context.processor.encoder().lengths(match)
        : null;
  }

  private byte @Nullable [] encode(String line, long address, @Nullable String optionOff) {
    Text text = Text.of("", " " + line);
    return encode(text, match(text, optionOff), null, address);
  }

  /** One line is asked about several times in a row. */
  private @Nullable Match match(Text text, @Nullable String optionOff) {
    if (!text.chars().equals(lastLine) || !Objects.equals(optionOff, lastOption)) {
      lastMatch = read(text, optionOff);
      lastLine = text.chars();
      lastOption = optionOff;
    }
    return lastMatch;
  }

  private @Nullable Match read(Text text, @Nullable String optionOff) {
    Statement statement = context.statements.first(text);
    Set<String> off = context.options.off();
    if (optionOff != null) {
      off = new HashSet<>(off);
      off.add(optionOff);
    }
    return statement.label() == null
            && statement.directive() == null
            && statement.body().end() == text.end()
        ? context.instructions.match(text, off)
        : null;
  }

  /** The same for a line after {@code .encoding}. */
  public boolean givesWhenForced(byte[] bytes, String line, long address, Form form) {
    Text text = Text.of("", " " + line);
    return context.syntax.endOfStatement(text, 0) == text.end()
        && Arrays.equals(
            bytes,
            encode(
                text,
                context
                    .processor
                    .matcher()
                    .match(text.chars(), 0, text.end(), context.parser, form),
                bytes,
                address));
  }

  private byte @Nullable [] encode(
      Text text, @Nullable Match match, byte @Nullable [] sample, long address) {
    if (match == null) {
      return null;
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
          ? made
          : null;
    } catch (Refusal _) {
      return null;
    }
  }

  /** Whether a word can be a label: no instruction, directive or expression gives it a meaning. */
  public boolean isFreeName(String word) {
    return !context.processor.matcher().spells(word)
        && !context.processor.matcher().startsStatement(word)
        && context.statements.directive(Text.of("", word)) == null
        && parse(word) instanceof Expression.Use;
  }

  public boolean isExpression(String text) {
    return parse(text) != null;
  }

  private @Nullable Expression parse(String text) {
    try {
      return context.parse(Text.of("", text));
    } catch (Refusal _) {
      return null;
    }
  }

  /** The mark that starts a comment, if there is one. */
  public Optional<String> commentMark() {
    return context.syntax.comments().stream().findFirst();
  }
}
