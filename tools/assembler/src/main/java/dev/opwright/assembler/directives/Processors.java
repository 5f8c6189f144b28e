package dev.opwright.assembler.directives;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Premises;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.inputs.Inputs;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.Description;
import dev.opwright.readers.Descriptions;
import dev.opwright.readers.Locator;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The directives by which a source selects among the extensions of its processor. */
public final class Processors {
  private static final class Pushed implements Context.State {
    final Deque<String> names = new ArrayDeque<>();
  }

  public static final Directive PUSH =
      Directive.of(
          (statement, context) -> {
            context.noOperands(statement);
            context.state(Pushed.class, Pushed::new).names.push(context.options.processor());
          });

  public static final Directive POP =
      Directive.of(
          (statement, context) -> {
            context.noOperands(statement);
            if (!(context.state(Pushed.class, Pushed::new).names.poll() instanceof String name)) {
              throw statement.body().mistake(AsmCode.UNBALANCED, "no processor has been pushed");
            }
            context.options.select(name);
          });

  private Processors() {}

  /** For an extension, the sources are read again with it, and it is off up to this line. */
  public static void select(Text place, String name, Context context) {
    Description current = context.processor.description();
    String described = context.options.described(name);
    if (current.includes(described)) {
      context.options.select(name);
      return;
    }
    Processor extension = find(described, place);
    if (extension == null
        || !extension.description().includes(current.name())
        || !extension.description().includes(described)) {
      throw place.mistake(
          AsmCode.BAD_SETTING,
          "this source is for `%s`, but the processor is %s".formatted(name, current.name()),
          extension != null
              ? "use --isa " + described.toLowerCase(Locale.ROOT)
              : "name its description with --isa, or remove this line if the source needs nothing"
                  + " more");
    }
    var names = new HashSet<>(context.premises().usedNames());
    if (names.stream().noneMatch(it -> it.startsWith(Premises.ASKED_FOR))) {
      names.add(Premises.ASKED_FOR + current.name());
    }
    context.revise(context.premises().withProcessor(extension).withUsedNames(names));
    context.inputs.end(true);
  }

  /** A description beside the source, or else a bundled one. */
  private static @Nullable Processor find(String name, Text place) {
    String lower = name.toLowerCase(Locale.ROOT);
    String source = place.origin().source().name();
    for (String stem : name.matches("[\\w-]+") ? new String[] {name, lower} : new String[0]) {
      Path file = Path.of(source).resolveSibling(stem + ".isa");
      if (Inputs.isFile(file)) {
        return Descriptions.load(file.toString());
      }
    }
    return Locator.BUNDLED.contains(lower) ? Descriptions.load(lower) : null;
  }
}
