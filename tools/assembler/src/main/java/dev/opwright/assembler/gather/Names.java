package dev.opwright.assembler.gather;

import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Use;
import dev.opwright.assembler.object.Linkage;
import dev.opwright.assembler.object.ObjectBuilder;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.images.Symbol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The scopes that are open, and the names in them. */
public final class Names {
  /**
   * A module, a procedure or a test. It holds all that is defined in it.
   *
   * @param table shared with the outer scope if the names can be reached from there by the prefix
   */
  private record Scope(NameTable table, String prefix, @Nullable Scope outer, boolean hidden) {}

  /** One use of a macro, or a procedure without a name. It holds only names that are local. */
  static final class Locals {
    final @Nullable Locals outer;
    final boolean holdsLocalLabels;
    private Map<String, Binding> table = Map.of();
    private boolean hasNames;

    Locals(@Nullable Locals outer, boolean holdsLocalLabels) {
      this.outer = outer;
      this.holdsLocalLabels = holdsLocalLabels;
    }

    private void put(String key, Binding name) {
      table = hasNames ? table : new HashMap<>(4);
      hasNames = true;
      table.put(key, name);
    }
  }

  /** The labels of one number, or those without a name: the ones so far, then those to come. */
  private static final class Numbered {
    final List<Binding> labels = new ArrayList<>();
    int defined;
  }

  private final ObjectBuilder out;
  private final Scoping scoping;
  private final boolean ignoreCase;
  private final Scope global = new Scope(new NameTable(1 << 10), "", null, false);
  private final Map<String, Numbered> numbered = new HashMap<>();
  private final Map<Binding, Directive> directives = new HashMap<>();

  /** For the latest value of a variable, the name that was read before its first. */
  private final Map<Binding, Binding> readEarly = new HashMap<>();

  private final Map<Binding, Function<Text, Expression>> formulas = new HashMap<>();
  private boolean hasFormulas;
  private Scope scope = global;

  /** The label that local ones belong to. */
  private String lastLabel = "";

  /** Whether that label lies outside the open scopes. */
  private boolean lastLabelIsGlobal;

  @Nullable Locals locals;

  /** What is told of each definition. */
  public @Nullable Consumer<Binding> onDefine;

  Names(ObjectBuilder out, Scoping scoping, boolean ignoreCase) {
    this.out = out;
    this.scoping = scoping;
    this.ignoreCase = ignoreCase;
  }

  /** Opens a scope whose names are {@code NAME.x} from outside, and gives what closes it. */
  public Runnable enter(String name) {
    return enter(new Scope(scope.table, scope.prefix + name + ".", scope, scope.hidden));
  }

  /** Opens a scope whose names cannot be reached from outside. */
  public Runnable enterPrivate() {
    return enter(new Scope(new NameTable(1 << 3), "", scope, true));
  }

  private Runnable enter(Scope inner) {
    Scope outer = scope;
    String label = lastLabel;
    boolean wasGlobal = lastLabelIsGlobal;
    scope = inner;
    setLastLabel("");
    return () -> {
      scope = outer;
      lastLabel = label;
      lastLabelIsGlobal = wasGlobal;
    };
  }

  /** Opens a block that holds only the names that are declared local in it. */
  public Runnable enterLocals() {
    Locals outer = locals;
    locals = new Locals(outer, false);
    return () -> locals = outer;
  }

  /** The names of the open scopes, each with a dot after it. */
  public String prefix() {
    return scope.prefix;
  }

  public String lastLabel() {
    return lastLabel;
  }

  public void setLastLabel(String label) {
    lastLabel = label;
    lastLabelIsGlobal = false;
  }

  private Scope scopeOfLastLabel() {
    return lastLabelIsGlobal ? global : scope;
  }

  private String key(String word) {
    return scoping.key(ignoreCase ? word.toLowerCase(Locale.ROOT) : word);
  }

  /** What a use of a word stands for. The name is from now on in use. */
  public Expression use(String word, Text place) {
    return use(peek(word), place);
  }

  /** The same for the word that is written at a place. */
  public Expression use(Text place) {
    if (!seesOnlyGlobals()) {
      return use(place.toString(), place);
    }
    // Most names are known, and need not even be made into a string.
    Binding name = global.table.get(place.chars(), place.start(), place.end());
    if (name == null || !name.plain) {
      String word = place.toString();
      boolean isNew =
          name == null && scoping.reach(word) == Scoping.Reach.PLAIN && key(word).equals(word);
      name = isNew ? addMissing(word, word, global) : peek(word);
    }
    return use(name, place);
  }

  /** Whether no scope is open, and no macro or procedure has names of its own. */
  private boolean seesOnlyGlobals() {
    for (Locals holder = locals; holder != null; holder = holder.outer) {
      if (holder.hasNames) {
        return false;
      }
    }
    return scope == global;
  }

  /** The same for a word outside all scopes. */
  public Expression useGlobal(String word, Text place) {
    return use(peekGlobal(word), place);
  }

  public Binding peekGlobal(String word) {
    return find(word, global);
  }

  private Expression use(Binding name, Text place) {
    out.use(name);
    if (hasFormulas && formulas.get(name) instanceof Function<Text, Expression> formula) {
      return formula.apply(place);
    }
    return name.value instanceof Literal known
            && name.addresses == 0
            && name.linkage != Linkage.WEAK
        ? known
        : new Use(name.name, place);
  }

  /** The name that a word means here, for a mere question about it. */
  public Binding peek(String word) {
    Scoping.Reach reach = scoping.reach(word);
    return switch (reach) {
      case OF_LABEL ->
          declaredLocal(word) instanceof Binding local
              ? local
              : find(lastLabel + scoping.unmarked(word), scopeOfLastLabel());
      case GLOBAL -> find(scoping.unmarked(word), global);
      case PLAIN, LOCAL, LOCAL_OR_GLOBAL -> find(word, reach, locals);
    };
  }

  private Binding find(String word, Scoping.Reach reach, @Nullable Locals from) {
    boolean local = reach != Scoping.Reach.PLAIN;
    for (Locals holder = from; holder != null; holder = holder.outer) {
      Binding name = holder.hasNames ? holder.table.get(key(word)) : null;
      if (name == null && local && holder.holdsLocalLabels) {
        name = create(word, true);
        holder.put(key(word), name);
        name.outer = find(word, reach, holder.outer);
      }
      if (name != null) {
        return name.isDefined() || name.outer == null
            ? name
            : orVariable(name, find(word, reach, holder.outer));
      }
    }
    Binding name = local ? find(lastLabel + word, scopeOfLastLabel()) : find(word, scope);
    if (reach == Scoping.Reach.LOCAL_OR_GLOBAL && !name.resolved().isDefined()) {
      own(lastLabel + word, global).outer = own(scoping.unmarked(word), global);
    }
    return name;
  }

  private @Nullable Binding declaredLocal(String word) {
    for (Locals holder = locals; holder != null; holder = holder.outer) {
      if (holder.table.get(key(word)) instanceof Binding name) {
        return name;
      }
    }
    return null;
  }

  private Binding find(String word, Scope in) {
    Binding name = own(word, in);
    return name.isDefined() || in.outer == null
        ? name
        : orVariable(name, find(word, scoping.seesOuterModules() || in.hidden ? in.outer : global));
  }

  /** A variable is read at once, since it may have another value by the time scopes are closed. */
  private static Binding orVariable(Binding inner, Binding outer) {
    inner.outer = outer;
    return outer.variable ? outer : inner;
  }

  private Binding own(String word, Scope in) {
    String full = in.prefix.isEmpty() ? word : in.prefix + word;
    String key = key(full);
    Binding name = in.table.get(key);
    return name != null ? name : addMissing(full, key, in);
  }

  /** Makes the name that a scope's table has just been found to lack. */
  private Binding addMissing(String full, String key, Scope in) {
    Binding name = create(full, in.hidden);
    name.plain = !key.isEmpty() && scoping.reach(key) == Scoping.Reach.PLAIN;
    in.table.addMissing(key, name);
    return name;
  }

  private Binding create(String text, boolean hidden) {
    Binding name = out.name(text);
    name.hidden = hidden;
    name.temporary = scoping.isTemporary(text);
    return name;
  }

  /** The name that a definition of a word here would define. */
  public Binding toDefine(String word) {
    Scoping.Reach reach = scoping.reach(word);
    if (reach == Scoping.Reach.OF_LABEL) {
      return declaredLocal(word) instanceof Binding local
          ? local
          : own(lastLabel + scoping.unmarked(word), scopeOfLastLabel());
    } else if (reach == Scoping.Reach.GLOBAL) {
      return own(scoping.unmarked(word), global);
    }
    boolean local = reach != Scoping.Reach.PLAIN;
    for (Locals holder = locals; holder != null; holder = holder.outer) {
      if (local && holder.holdsLocalLabels && !holder.table.containsKey(key(word))) {
        holder.put(key(word), create(word, true));
      }
      if (holder.table.get(key(word)) instanceof Binding name) {
        return name;
      }
    }
    return local ? own(lastLabel + word, scopeOfLastLabel()) : own(word, scope);
  }

  /** As {@link #toDefine}; the local labels that follow belong to it, unless it is one itself. */
  public Binding toDefineLabel(String word) {
    Binding name = toDefine(word);
    holdLocals(word, name);
    return name;
  }

  public void holdLocals(String word, Binding name) {
    Scoping.Reach reach = scoping.reach(word);
    if ((reach == Scoping.Reach.PLAIN || reach == Scoping.Reach.GLOBAL)
        && (!name.hidden || scope.hidden)) {
      lastLabelIsGlobal = reach == Scoping.Reach.GLOBAL;
      lastLabel = lastLabelIsGlobal ? scoping.unmarked(word) : word;
    }
  }

  /** Puts a fresh name in the place of a variable, whose earlier uses keep its old value. */
  public Binding replace(String word, Binding old) {
    Binding name = create(old.text(), old.hidden);
    name.linkage = old.linkage;
    name.used = old.used;
    name.plain = old.plain;
    old.hidden = true;
    if ((old.isDefined() ? readEarly.remove(old) : old) instanceof Binding early) {
      readEarly.put(name, early);
    }
    for (Locals holder = locals; holder != null; holder = holder.outer) {
      if (holder.table.get(key(word)) == old) {
        holder.put(key(word), name);
        return name;
      }
    }
    for (Scope in = scope; in != null; in = in.outer) {
      if (in.table.get(key(old.text())) == old) {
        in.table.put(key(old.text()), name);
      }
    }
    return name;
  }

  /** Makes a word private to the open macro or procedure; false if none is open. */
  public boolean declareLocal(String word) {
    if (locals != null
        && !(locals.table.get(key(word)) instanceof Binding known && known.outer == null)) {
      locals.put(key(word), create(word, true));
    }
    return locals != null;
  }

  public void define(Binding name, Text place, Expression value, Symbol.Kind kind) {
    if (name.isDefined()) {
      throw new Refusal(duplicate(name, place));
    }
    out.define(name, place, value, kind);
    if (onDefine != null) {
      onDefine.accept(name);
    }
    name.linkage = name.linkage == Linkage.COMMON ? Linkage.GLOBAL : name.linkage;
    if (name.assumedOuter) {
      throw place.mistake(
          AsmCode.DEFINED_LATER,
          "`" + name.text() + "` is defined after a line has acted on the outer name",
          "move this definition up, or choose another name");
    }
  }

  private static Diagnostic duplicate(Binding name, Text place) {
    Diagnostic.AtPlace finding =
        place.finding(AsmCode.DUPLICATE, "`" + name.text() + "` is defined twice");
    Text earlier = name.place();
    if (earlier == null) {
      return finding.withHelp("an option has defined it already");
    } else if (earlier.span().equals(place.span())) {
      return finding.withHelp("this line is read more than once; use a local or a numbered label");
    }
    return finding
        .with(earlier.span(), "first defined here")
        .withHelp(name.isLabel() ? null : "for a value that changes, use `defl` or `.set`");
  }

  /** Has each further use of a name worked out anew, from the place of that use. */
  public void setFormula(Binding name, Function<Text, Expression> formula) {
    formulas.put(name, formula);
    hasFormulas = true;
  }

  /** Lets a name start a statement, as a structure's does. */
  public void setDirective(Binding name, Directive directive) {
    directives.put(name, directive);
  }

  boolean hasDirectiveEndingIn(String lower) {
    for (Binding name : directives.keySet()) {
      if (key(name.text()).toLowerCase(Locale.ROOT).endsWith(lower)) {
        return true;
      }
    }
    return false;
  }

  public @Nullable Directive directive(Text word) {
    return directives.isEmpty() || word.isEmpty()
        ? null
        : directives.get(peek(word.toString()).resolved());
  }

  private static String unpadded(String number) {
    return number.startsWith("0") ? number.replaceFirst("^0+(?=.)", "") : number;
  }

  boolean hasNumbered(String number) {
    return numbered.get(unpadded(number)) instanceof Numbered known && known.defined > 0;
  }

  /** A use of the label of a number that is so many ahead, or behind if negative. */
  public Expression useNumbered(String number, int distance, Text written) {
    Numbered known = numbered.computeIfAbsent(unpadded(number), _ -> new Numbered());
    int index = known.defined + (distance > 0 ? distance - 1 : distance);
    if (index < 0) {
      throw written.mistake(
          AsmCode.UNKNOWN_NAME, "there is no label for " + written.quoted() + " above this line");
    }
    while (known.labels.size() <= index) {
      known.labels.add(
          create(
              number.isEmpty() ? ":+" : Syntax.isDigit(number.charAt(0)) ? number + "f" : number,
              true));
    }
    return new Use(out.use(known.labels.get(index)).name, written);
  }

  Binding nextNumbered(String number) {
    Numbered known = numbered.computeIfAbsent(unpadded(number), _ -> new Numbered());
    if (known.labels.size() == known.defined) {
      known.labels.add(create(number + "f", true));
    }
    return known.labels.get(known.defined++);
  }

  void finish() {
    readEarly.forEach((last, early) -> early.outer = last);
  }
}
