package dev.opwright.assembler.dialects.acme;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Origin.Trail;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Suggestions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Macros, whose arguments are values or, after {@code ~}, names. One name may have several
 * signatures.
 */
final class AcmeMacros implements Context.State {
  static final Directive DEFINE =
      Directive.of((statement, context) -> of(context).define(statement, context));

  private record Definition(Text name, List<Text> parameters, List<Text> lines) {}

  private final Map<String, Definition> bySignature = new HashMap<>();

  static AcmeMacros of(Context context) {
    return context.state(AcmeMacros.class, AcmeMacros::new);
  }

  private static String signature(Text name, List<Text> items, Context context) {
    context.name(name);
    return Symbols.of(context).key(name, context)
        + items.stream().map(it -> it.first() == '~' ? " ~" : " v").collect(Collectors.joining());
  }

  private static Text unmarked(Text item, Context context) {
    Text name = item.first() == '~' ? item.after(item.start() + 1) : item;
    context.name(name);
    return name;
  }

  private void define(Statement statement, Context context) {
    var block = new Braces(statement, context);
    List<Text> lines = block.lines();
    block.end();
    Text name = context.syntax.firstWord(block.head);
    List<Text> parameters = context.syntax.split(block.head.after(name.end()));
    parameters.forEach(it -> unmarked(it, context));
    if (bySignature.putIfAbsent(
            signature(name, parameters, context), new Definition(name, parameters, lines))
        instanceof Definition earlier) {
      throw new Refusal(
          name.finding(AsmCode.DUPLICATE, "macro " + name.quoted() + " is defined twice")
              .with(earlier.name.span(), "first defined here"));
    }
  }

  /** {@code +NAME ARGUMENT, ...}. */
  void call(Text call, Context context) {
    Text name = context.syntax.firstWord(call.after(call.start() + 1));
    List<Text> arguments = ValueParser.split(call.after(name.end()), context);
    if (!(bySignature.get(signature(name, arguments, context)) instanceof Definition macro)) {
      List<String> known = bySignature.values().stream().map(it -> it.name.toString()).toList();
      throw known.contains(name.toString())
          ? call.mistake(
              AsmCode.ARGUMENTS,
              "no macro " + name.quoted() + " takes these arguments",
              "their number and each `~` must be as in the definition")
          : name.mistake(
              AsmCode.UNKNOWN_NAME,
              "there is no macro " + name.quoted() + " above this line",
              Suggestions.didYouMean(name.toString(), known));
    }
    Symbols symbols = Symbols.of(context);
    var bindings = new ArrayList<Runnable>();
    for (int at = 0; at < arguments.size(); at++) {
      Text parameter = unmarked(macro.parameters.get(at), context);
      if (arguments.get(at).first() == '~') {
        Symbols.Entry entry = symbols.entry(unmarked(arguments.get(at), context), context);
        bindings.add(() -> symbols.alias(parameter, entry, context));
      } else {
        Value value = ValueParser.parse(arguments.get(at), context);
        bindings.add(() -> symbols.assign(parameter, value, true, context));
      }
    }
    Runnable leave = symbols.enterZone(true);
    Braces.play(
        macro.lines,
        new Trail(call, "in this use of " + name.quoted(), true),
        Braces.first(leave),
        context);
    bindings.forEach(Runnable::run);
  }
}
