package dev.opwright.assembler.directives;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.isa.Processor;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.encode.Match;
import dev.opwright.isa.model.Description;
import dev.opwright.readers.Descriptions;
import dev.opwright.readers.Locator;
import java.util.Locale;

/** The directives that steer the reading: files, options, the processor and forced encodings. */
public final class Control {
  public static final Directive INCLUDE =
      Directive.of(
          (statement, context) -> context.files.include(statement.operands(), statement),
          Trait.NEUTRAL);

  /** Ends the file that it stands in. Its operand is where the program starts. */
  public static final Directive END_OF_FILE =
      Directive.of((statement, context) -> end(statement, context, false), Trait.ALONE);

  /** The same, but it ends the files that include this one too. */
  public static final Directive END_OF_SOURCE =
      END_OF_FILE.doing((statement, context) -> end(statement, context, true));

  public static final Directive OPTION = Directive.of(Control::option);

  /** Selects the processor in use, one that it extends, or an extension of it. */
  public static final Directive PROCESSOR =
      Directive.of(
          (statement, context) ->
              Processors.select(
                  context.operand(statement),
                  context.strings.plain(context.operand(statement)),
                  context));

  /** {@code .encoding BYTES INSTRUCTION}: the instruction, encoded in the way those bytes are. */
  public static final Directive ENCODING = Directive.of(Control::encoding, Trait.NEUTRAL);

  private Control() {}

  private static void end(Statement statement, Context context, boolean all) {
    context.inputs.end(all);
    if (!statement.operands().isEmpty()) {
      context.out.request(
          new Request.Entry(statement.operands(), context.parse(statement.operands())));
    }
  }

  private static void option(Statement statement, Context context) {
    if (context.options.setByLine(statement.body())) {
      return;
    }
    Text operands = statement.operands();
    Text word = context.syntax.firstWord(operands);
    Text value = operands.after(word.end());
    value = value.first() == ',' || value.first() == '=' ? value.after(value.start() + 1) : value;
    String name = word.toString().toLowerCase(Locale.ROOT);
    if (operands.is("push")) {
      context.options.push();
    } else if (operands.is("pop")) {
      context.options.pop(statement);
    } else if (name.equals("maxcodesize")) {
      context.out.request(
          new Request.SizeLimit(statement.body(), context.decide(value, statement)));
    } else if (Locator.BUNDLED.contains(name)) {
      extension(word, name, isOn(value), context);
    } else if (name.equals("verbose")) {
      // It only makes FantASM talk.
      isOn(value);
    } else if (context.options.has(name)) {
      context.options.set(name, isOn(value));
    } else {
      throw operands.mistake(
          AsmCode.BAD_SETTING,
          "there is no option " + operands.quoted(),
          "there are `maxcodesize`, `verbose`, `push`, `pop`, the description's switches, and the"
              + " names of its bundled extensions");
    }
  }

  private static boolean isOn(Text value) {
    return switch (value.toString().toLowerCase(Locale.ROOT)) {
      case "", "on", "true", "yes", "1" -> true;
      case "off", "false", "no", "0" -> false;
      default -> throw value.mistake(AsmCode.BAD_SETTING, "expected `on` or `off`");
    };
  }

  /** Asks for a bundled description that extends the one in use, for the whole build. */
  public static void extension(Text place, String name, boolean on, Context context) {
    Description current = context.processor.description();
    if (on == current.includes(name)) {
      return;
    } else if (!on) {
      throw place.mistake(
          AsmCode.BAD_SETTING,
          name + " holds for the whole build, and cannot be turned off",
          "remove this line");
    }
    Processor extension = Descriptions.load(name);
    if (!extension.description().includes(current.name())) {
      throw place.mistake(AsmCode.BAD_SETTING, name + " does not extend " + current.name());
    }
    context.revise(context.premises().withProcessor(extension));
    context.inputs.end(true);
  }

  private static void encoding(Statement statement, Context context) {
    Text digits = context.syntax.firstWord(statement.operands());
    Text text = statement.operands().after(digits.end());
    byte[] sample = Data.hexBytes(digits, digits.toString());
    Form form =
        context
            .processor
            .decoder(context.processor.description().modes().setting(context.options.off()))
            .form(sample, 0, sample.length);
    if (form == null || form.length() != sample.length) {
      throw digits.mistake(AsmCode.NO_SUCH_FORM, "these bytes are not one instruction");
    }
    Match match =
        context
            .processor
            .matcher()
            .match(text.chars(), text.start(), text.end(), context.parser, form);
    if (match == null) {
      throw text.mistake(
          AsmCode.NO_SUCH_FORM, "the bytes " + digits + " are `" + form + "`, which this is not");
    }
    context.out.instruction(context.instructions.parse(text, match, sample));
  }
}
