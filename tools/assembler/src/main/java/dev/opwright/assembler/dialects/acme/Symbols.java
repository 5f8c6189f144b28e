package dev.opwright.assembler.dialects.acme;

import dev.opwright.assembler.dialects.acme.Value.Whole;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Use;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.images.Symbol;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The names: global ones, {@code .local} ones of a zone or a macro's use, {@code @cheap} ones
 * between two global labels, and labels of plus or minus signs.
 */
final class Symbols implements Context.State {
  /** A name, and what the lines so far have made of it. */
  static final class Entry {
    final Binding binding;
    @Nullable Value value;

    /** For a label, its address outside each {@code !pseudopc}, from the innermost on. */
    List<Long> outside = List.of();

    Entry(Binding binding) {
      this.binding = binding;
    }

    /** Whether ACME's first pass knows its value here. */
    boolean isKnown() {
      return value != null
          && !(value instanceof Whole whole && !(whole.value() instanceof Literal));
    }
  }

  private final Map<String, Entry> entries = new HashMap<>();

  private int scopes;
  private int zone;
  private int cheapScope;

  /** Whether a name has been used above its definition, so that ACME would make a further pass. */
  boolean usesLaterNames;

  static Symbols of(Context context) {
    return context.state(Symbols.class, Symbols::new);
  }

  /** Starts a zone, and gives what goes back to the present one. */
  Runnable enterZone(boolean ofMacro) {
    int outerZone = zone;
    int outerCheap = cheapScope;
    zone = ++scopes;
    cheapScope = ofMacro ? zone : cheapScope;
    return () -> {
      zone = outerZone;
      cheapScope = ofMacro ? outerCheap : cheapScope;
    };
  }

  /** What a word is stored as here. */
  String key(Text word, Context context) {
    String name = context.substitution.key(word.toString());
    return word.first() == '@'
        ? name + " " + cheapScope
        : ".+-".indexOf(word.first()) >= 0 ? name + " " + zone : name;
  }

  Entry entry(Text word, Context context) {
    return entries.computeIfAbsent(
        key(word, context),
        key ->
            new Entry(
                key.contains(" ")
                    ? hidden(word.toString(), context)
                    : context.names.peekGlobal(word.toString())));
  }

  private static Binding hidden(String text, Context context) {
    Binding name = context.out.name(text);
    name.hidden = true;
    return name;
  }

  /** Makes a word another name of an entry, as a macro's {@code ~parameter} is. */
  void alias(Text word, Entry entry, Context context) {
    entries.put(key(word, context), entry);
  }

  Value use(Text word, Context context) {
    Entry entry = entry(word, context);
    context.out.use(entry.binding);
    usesLaterNames |= entry.value == null;
    return entry.value != null
        ? entry.value
        : new Whole(new Use(entry.binding.name, word), 0, false);
  }

  /** Minus signs are the last such label, and plus signs the next. */
  Value anonymous(Text signs, Context context) {
    if (signs.first() == '-' && entry(signs, context).value == null) {
      throw signs.mistake(
          AsmCode.UNKNOWN_NAME, "there is no label " + signs.quoted() + " above this line");
    }
    return use(signs, context);
  }

  Value outsidePhases(Text word, int levels, Context context) {
    List<Long> outside =
        word.is("*") ? Counter.of(context).outside(context) : entry(word, context).outside;
    if (outside.size() < levels) {
      throw word.mistake(
          AsmCode.SYNTAX,
          word.quoted() + " is no label above this line within so many `!pseudopc` blocks");
    }
    return Whole.of(outside.get(levels - 1));
  }

  Binding label(Text word, Context context) {
    if (word.first() == '-') {
      entries.remove(key(word, context));
    } else if (word.first() != '+' && ".@".indexOf(context.name(word).charAt(0)) < 0) {
      cheapScope = ++scopes;
    }
    Entry entry = entry(word, context);
    Whole address = Counter.here(context);
    if (!address.equals(entry.value)) {
      context.names.define(entry.binding, word, context.sections.here(), Symbol.Kind.LABEL);
    }
    entry.value = address;
    entry.outside = Counter.of(context).outside(context);
    if (word.first() == '+') {
      entries.remove(key(word, context));
    }
    return entry.binding;
  }

  /** Gives a name a value. Unless it {@code mayChange}, an earlier one must be the same. */
  void assign(Text word, Value value, boolean mayChange, Context context) {
    context.name(word);
    Entry entry = entry(word, context);
    Value kept = value;
    if (value instanceof Whole(var expression, int forced, boolean isByte)
        && !(expression instanceof Literal)) {
      // With a name of its own, a chain of such values makes no deep expression.
      Binding step = hidden(word.toString(), context);
      context.out.define(step, word, expression, Symbol.Kind.CONSTANT);
      kept = new Whole(new Use(step.name, word), forced, isByte);
    }
    if (entry.value != null && !mayChange && !isSame(entry, value)) {
      Diagnostic.AtPlace twice =
          word.finding(AsmCode.DUPLICATE, word.quoted() + " is defined twice");
      throw new Refusal(
          (entry.binding.place() instanceof Text first
                  ? twice.with(first.span(), "first defined here")
                  : twice)
              .withHelp("for a value that changes, use `!set`"));
    } else if (entry.value == null && entry.binding.used && !(value instanceof Whole)) {
      throw word.mistake(
          AsmCode.DEFINED_LATER,
          word.quoted() + " is used above this line, which only a whole number may be",
          "move this definition up");
    }
    entry.value = kept;
    context.out.define(
        entry.binding,
        word,
        kept instanceof Whole whole ? whole.value() : Expression.ZERO,
        Symbol.Kind.CONSTANT);
    entry.binding.hidden |= !(kept instanceof Whole);
  }

  private static boolean isSame(Entry entry, Value value) {
    return entry.value instanceof Whole old && value instanceof Whole other
        ? entry.isKnown() && old.value().equals(other.value())
        : value.equals(entry.value);
  }
}
