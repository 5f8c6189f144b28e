package dev.opwright.c.check;

import dev.opwright.c.codes.Warning;
import dev.opwright.c.preprocess.Reporter;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Symbol;
import dev.opwright.c.tree.Term;
import dev.opwright.c.tree.Traits;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Follows how variables and functions are used, in the order of the text, for the warnings. */
final class Usage {
  private static final class Use {
    int mentions;
    int assignments;
    boolean set;

    /** How many loops were open at its declaration, and how many labels had been passed. */
    int loops;

    int labels;

    /** A read that comes before every write. */
    @Nullable Token earlyRead;

    /** Whether a later write may run before that read. */
    boolean mayLoop;
  }

  private final Reporter reporter;
  private final Map<Symbol, Use> uses = new IdentityHashMap<>();
  private int loops;
  private int labels;

  Usage(Reporter reporter) {
    this.reporter = reporter;
  }

  private Use of(Symbol symbol) {
    Use use = uses.get(symbol);
    if (use == null) {
      use = new Use();
      use.set = true;
      uses.put(symbol, use);
    }
    return use;
  }

  /** Notes a variable that starts with no value. */
  void unset(Symbol variable) {
    Use use = of(variable);
    use.set = false;
    use.loops = loops;
    use.labels = labels;
  }

  void nestLoops(int change) {
    loops += change;
  }

  void passLabel() {
    labels++;
  }

  void named(Symbol symbol, Token at) {
    of(symbol).mentions++;
    if (symbol.has(Traits.Flag.DEPRECATED)) {
      reporter.warn(Warning.DEPRECATED_DECLARATIONS, at, at.quoted() + " is deprecated");
    }
  }

  void read(Term.Name name) {
    Use use = of(name.symbol());
    if (!use.set && use.earlyRead == null) {
      use.earlyRead = name.at();
      use.mayLoop = loops > use.loops || labels > use.labels;
    }
  }

  /** Notes that a variable may have a value from here on. */
  void written(Symbol symbol) {
    of(symbol).set = true;
  }

  /** Notes an assignment whose own value is dropped, and so is no use of the variable. */
  void onlySet(Symbol symbol) {
    of(symbol).assignments++;
  }

  /** Warns about a variable or a static function, once nothing more can use it. */
  void finish(Symbol symbol, boolean isParameter) {
    Use use = of(symbol);
    uses.remove(symbol);
    if (use.earlyRead != null && !(use.set && use.mayLoop)) {
      reporter.warn(
          Warning.UNINITIALIZED, use.earlyRead, "`" + symbol.name + "` is read before it is set");
    }
    Traits traits = symbol.traits;
    if (use.mentions > use.assignments
        || symbol.name.isEmpty()
        || symbol.type.isError()
        || symbol.type.is(CType.VOLATILE)
        || symbol.inline
        || traits.has(Traits.Flag.UNUSED)
        || traits.has(Traits.Flag.USED)
        || traits.cleanup != null
        || traits.constructor != null
        || traits.destructor != null) {
      return;
    }
    String name = "`" + symbol.name + "`";
    if (symbol.type.isFunction()) {
      reporter.warn(Warning.UNUSED_FUNCTION, symbol.at, name + " is never used");
    } else if (use.mentions == 0
        && !(symbol.storage == Symbol.Storage.INTERNAL
            && symbol.type.is(CType.CONST)
            && symbol.at.isIncluded())) {
      reporter.warn(
          isParameter ? Warning.UNUSED_PARAMETER : Warning.UNUSED_VARIABLE,
          symbol.at,
          name + " is never used");
    } else if (!isParameter && symbol.storage != Symbol.Storage.INTERNAL) {
      reporter.warn(Warning.UNUSED_BUT_SET_VARIABLE, symbol.at, name + " is set, but never read");
    }
  }

  boolean isMentioned(Symbol symbol) {
    return of(symbol).mentions > 0;
  }
}
