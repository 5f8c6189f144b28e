package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.program.Expression;
import dev.opwright.assembler.program.Name;
import dev.opwright.assembler.program.Program;
import dev.opwright.assembler.program.Unit;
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
import org.jspecify.annotations.Nullable;

/** The scopes that are open, and the names in them. */
final class Names {
  /**
   * A module, a test or a file. It holds all that is defined in it.
   *
   * @param table shared with the outer scope if the names can be reached from there by the prefix
   */
  record Scope(Map<String, Name> table, String prefix, @Nullable Scope outer, boolean hidden) {}

  /** One use of a macro, or a procedure. It holds only the names that are declared local. */
  static final class Locals {
    final @Nullable Locals outer;
    final boolean holdsLocalLabels;
    private Map<String, Name> table = Map.of();

    Locals(@Nullable Locals outer, boolean holdsLocalLabels) {
      this.outer = outer;
      this.holdsLocalLabels = holdsLocalLabels;
    }

    private void put(String key, Name name) {
      table = table.isEmpty() ? new HashMap<>(4) : table;
      table.put(key, name);
    }
  }

  /** The labels of one number, or those without a name: the ones so far, then those to come. */
  private static final class Temporary {
    final List<Name> labels = new ArrayList<>();
    int defined;
  }

  final Scope global = new Scope(new HashMap<>(1 << 12), "", null, false);
  Scope scope = global;
  @Nullable Locals locals;

  /** The label that local ones belong to. */
  String lastLabel = "";

  /** The module, library or test that is open. */
  @Nullable Unit unit;

  private final Program program;
  private final Syntax syntax;
  private final Map<String, Temporary> temporaries = new HashMap<>();

  Names(Program program, Syntax syntax) {
    this.program = program;
    this.syntax = syntax;
  }

  void enter(String name) {
    scope = new Scope(scope.table, scope.prefix + name + ".", scope, scope.hidden);
    lastLabel = "";
  }

  /** Opens a scope whose names cannot be reached from outside. */
  void enterPrivate(boolean hidden) {
    scope = new Scope(new HashMap<>(), "", scope, hidden);
    lastLabel = "";
  }

  boolean isLocal(String word) {
    char first = word.charAt(0);
    return switch (syntax.dialect()) {
      case OPWRIGHT -> first == '.' || first == '@';
      case SJASMPLUS -> first == '.' || word.startsWith("@.");
      case CA65 -> first == '@';
      case PASMO, GNU -> false;
    };
  }

  private String key(String word) {
    return program.settings.ignoreCase ? word.toLowerCase(Locale.ROOT) : word;
  }

  private boolean escapesScope(String word) {
    return word.charAt(0) == '@' && syntax.is(Dialect.SJASMPLUS) && word.length() > 1;
  }

  /** The name that a use of a word means, which is from now on in use. */
  Name use(String word) {
    return markUsed(find(word, locals));
  }

  private Name markUsed(Name name) {
    name.used = true;
    if (unit == null) {
      name.root = true;
    } else {
      unit.uses.add(name);
    }
    return name;
  }

  /** As {@link #use}, for a mere question about the word. */
  Name peek(String word) {
    return find(word, locals);
  }

  /** In sjasmplus, {@code .@name} and {@code @.name} are local to the label, even in a macro. */
  private boolean escapesMacro(String word) {
    return syntax.is(Dialect.SJASMPLUS) && (word.startsWith(".@") || word.startsWith("@."));
  }

  private Name find(String word, @Nullable Locals from) {
    if (escapesMacro(word)) {
      return find(lastLabel + "." + word.substring(2), scope);
    }
    boolean local = isLocal(word);
    for (Locals holder = from; holder != null; holder = holder.outer) {
      Name name = holder.table.get(key(word));
      if (name == null && local && holder.holdsLocalLabels) {
        name = create(word, true);
        holder.put(key(word), name);
        name.outer = find(word, holder.outer);
      }
      if (name != null) {
        return name.isDefined() || name.outer == null
            ? name
            : orVariable(name, find(word, holder.outer));
      }
    }
    if (escapesScope(word)) {
      return find(word.substring(1), global);
    }
    Name name = find(local ? lastLabel + word : word, scope);
    if (local
        && word.length() > 1
        && word.charAt(0) == '@'
        && syntax.is(Dialect.OPWRIGHT)
        && !name.resolved().isDefined()) {
      // To one assembler the mark means local, and to another global. Whichever exists is meant.
      own(lastLabel + word, global).outer = own(word.substring(1), global);
    }
    return name;
  }

  private Name find(String word, Scope in) {
    Name name = own(word, in);
    return name.isDefined() || in.outer == null ? name : orVariable(name, find(word, in.outer));
  }

  /** A variable is read at once, since it may have another value by the time scopes are closed. */
  private static Name orVariable(Name inner, Name outer) {
    inner.outer = outer;
    return outer.variable ? outer : inner;
  }

  Name own(String word, Scope in) {
    String full = in.prefix.isEmpty() ? word : in.prefix + word;
    Name name = in.table.get(key(full));
    if (name == null) {
      name = create(full, in.hidden);
      in.table.put(key(full), name);
    }
    return name;
  }

  private Name create(String text, boolean hidden) {
    var name = new Name(text);
    name.hidden = hidden;
    program.names.add(name);
    return name;
  }

  /** The name that a definition of a word here would define. */
  Name toDefine(String word) {
    if (escapesMacro(word)) {
      return own(lastLabel + "." + word.substring(2), scope);
    }
    boolean local = isLocal(word);
    for (Locals holder = locals; holder != null; holder = holder.outer) {
      if (local && holder.holdsLocalLabels && !holder.table.containsKey(key(word))) {
        holder.put(key(word), create(word, true));
      }
      Name name = holder.table.get(key(word));
      if (name != null) {
        return name;
      }
    }
    return escapesScope(word)
        ? own(word.substring(1), global)
        : own(local ? lastLabel + word : word, scope);
  }

  /** Puts a fresh name in the place of a variable, whose earlier uses keep its old value. */
  Name replace(String word, Name old) {
    var name = new Name(old.text);
    name.hidden = old.hidden;
    name.global = old.global;
    old.hidden = true;
    program.names.add(name);
    for (Locals holder = locals; holder != null; holder = holder.outer) {
      if (holder.table.get(key(word)) == old) {
        holder.put(key(word), name);
        return name;
      }
    }
    for (Scope in = scope; in != null; in = in.outer) {
      in.table.replace(key(old.text), old, name);
    }
    return name;
  }

  void declareLocal(Locals holder, String word) {
    holder.put(key(word), create(word, true));
  }

  void define(Name name, Text place, Expression definition, Symbol.Kind kind) {
    Text earlier = name.place;
    if (name.isDefined()) {
      Diagnostic.AtPlace finding =
          place.finding(AsmCode.DUPLICATE, "`" + name.text + "` is defined twice");
      if (earlier == null) {
        throw new Refusal(finding.withHelp("an option has defined it already"));
      }
      boolean sameLine = earlier.span().equals(place.span());
      throw new Refusal(
          sameLine
              ? finding.withHelp(
                  "this line is read more than once; use a local or a numbered label")
              : finding
                  .with(earlier.span(), "first defined here")
                  .withHelp(
                      name.isLabel() ? null : "for a value that changes, use `defl` or `.set`"));
    }
    name.definition = definition;
    name.place = place;
    name.unit = unit;
    name.kind = kind == Symbol.Kind.LABEL && name.kind != Symbol.Kind.CONSTANT ? name.kind : kind;
    if (name.assumedOuter) {
      throw place.mistake(
          AsmCode.DEFINED_LATER,
          "`" + name.text + "` is defined after a line has acted on the outer name",
          "move this definition up, or choose another name");
    }
  }

  boolean hasTemporary(String number) {
    Temporary known = temporaries.get(number);
    return known != null && known.defined > 0;
  }

  /** The label of a number that is so many ahead, or behind if negative; null if none is behind. */
  @Nullable Name temporary(String number, int distance) {
    Temporary known = temporaries.computeIfAbsent(number, _ -> new Temporary());
    int index = known.defined + (distance > 0 ? distance - 1 : distance);
    while (known.labels.size() <= index) {
      known.labels.add(
          create(
              number.isEmpty() ? ":+" : Syntax.isDigit(number.charAt(0)) ? number + "f" : number,
              true));
    }
    return index < 0 ? null : markUsed(known.labels.get(index));
  }

  Name nextTemporary(String number) {
    Temporary known = temporaries.computeIfAbsent(number, _ -> new Temporary());
    if (known.labels.size() == known.defined) {
      known.labels.add(create(number + "f", true));
    }
    return known.labels.get(known.defined++);
  }
}
