package dev.opwright.assembler.gather;

import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Origin.Trail;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Refusal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The macros that are defined. */
public final class Macros {
  private record Entry(Macro macro, Directive use) {}

  private final MacroRule rule;
  private final Substitution substitution;
  private final Map<String, Entry> byName = new HashMap<>();
  private final Set<String> inLowerCase = new HashSet<>();
  private long uses;

  Macros(MacroRule rule, Substitution substitution) {
    this.rule = rule;
    this.substitution = substitution;
  }

  public @Nullable Macro find(Text word) {
    return byName.isEmpty() ? null : find(word.toString());
  }

  public @Nullable Macro find(String name) {
    return byName.get(rule.key(name, substitution)) instanceof Entry entry ? entry.macro : null;
  }

  @Nullable Directive use(Text word) {
    return !byName.isEmpty()
            && byName.get(rule.key(word.toString(), substitution)) instanceof Entry entry
        ? entry.use
        : null;
  }

  boolean hasInAnyCase(String lower) {
    return inLowerCase.contains(lower);
  }

  /** How many uses of macros there have been. */
  public long uses() {
    return uses;
  }

  Set<String> names() {
    return byName.keySet();
  }

  /** A file that is included twice may define its macros twice. */
  public void define(Macro macro) {
    Text name = macro.name();
    String explanation = "in this use of " + name.quoted();
    var body = new Body(macro.lines());
    Directive use =
        Directive.of(
            (statement, context) ->
                Bodies.call(
                    body,
                    rule.bind(macro, statement, context),
                    new Trail(statement.body(), explanation, true),
                    uses++,
                    context),
            Trait.NEUTRAL);
    inLowerCase.add(name.toString().toLowerCase(Locale.ROOT));
    Entry earlier = byName.put(rule.key(name.toString(), substitution), new Entry(macro, use));
    if (earlier != null && !earlier.macro.name().span().equals(name.span())) {
      throw new Refusal(
          name.finding(AsmCode.DUPLICATE, "macro " + name.quoted() + " is defined twice")
              .with(earlier.macro.name().span(), "first defined here"));
    }
  }

  public void remove(Text name) {
    if (byName.remove(rule.key(name.toString(), substitution)) == null) {
      throw name.mistake(AsmCode.UNKNOWN_NAME, "there is no macro " + name.quoted());
    }
  }
}
