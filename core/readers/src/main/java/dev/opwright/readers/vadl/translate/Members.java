package dev.opwright.readers.vadl.translate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.readers.vadl.parse.Def;
import dev.opwright.readers.vadl.parse.Ex;
import dev.opwright.readers.vadl.typing.Findings;
import dev.opwright.readers.vadl.typing.Frame;
import dev.opwright.readers.vadl.typing.Namespace;
import dev.opwright.readers.vadl.typing.Namespace.Symbol;
import dev.opwright.readers.vadl.typing.SymbolicString;
import dev.opwright.readers.vadl.typing.Typer;
import dev.opwright.readers.vadl.typing.Val;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The definitions of an instruction set, with those that it inherits, each once. */
final class Members {
  /** An encoding or an assembly definition, and the namespace that it stands in. */
  record Attached(Def.Item item, Namespace home, Span span) {
    Ex text() {
      return ((Def.Assembly) item.def()).text();
    }

    SymbolicString phrase(Typer typer, Symbol instruction, Frame frame) {
      Frame inside =
          frame.with("mnemonic", new Val.Text(new SymbolicString.Literal(instruction.name())));
      return typer.casts.phrase(typer.evaluator.value(text(), inside), text().span());
    }
  }

  private final Map<String, Symbol> symbols = new LinkedHashMap<>();
  private final Map<Symbol, Attached> encodings = new HashMap<>();
  private final Map<Symbol, Attached> assemblies = new HashMap<>();

  Members(Namespace isa, Findings findings) {
    for (Namespace part : isa.lineage()) {
      part.symbols().forEach(symbol -> findings.attempt(() -> add(symbol)));
      for (Def.Item item : part.items) {
        if (item.def() instanceof Def.Encoding encoding) {
          findings.attempt(() -> attach(encoding.instruction(), item, part, encodings));
        } else if (item.def() instanceof Def.Assembly assembly) {
          assembly
              .instructions()
              .forEach(name -> findings.attempt(() -> attach(name, item, part, assemblies)));
        }
      }
    }
  }

  /** An instruction set may define anew what it inherits, except for state. */
  private void add(Symbol symbol) {
    Symbol earlier = symbols.put(symbol.name(), symbol);
    boolean instruction = symbol.def instanceof Def.Instruction || symbol.def instanceof Def.Pseudo;
    if (earlier != null
        && (isState(symbol)
            || isState(earlier)
            || (instruction && !symbol.home.lineage().contains(earlier.home)))) {
      throw Findings.twice(symbol.span(), "`" + symbol.name() + "` is defined", earlier.span());
    }
  }

  static boolean isState(Symbol symbol) {
    return symbol.def instanceof Def.Register
        || symbol.def instanceof Def.Memory
        || symbol.def instanceof Def.Counter;
  }

  private void attach(Ex.Name name, Def.Item item, Namespace home, Map<Symbol, Attached> table) {
    Symbol symbol = home.find(name.path());
    if (symbol == null
        || !(symbol.def instanceof Def.Instruction
            || (table == assemblies && symbol.def instanceof Def.Pseudo))) {
      throw home.unknown(name, "instruction", List.of());
    }
    if (table.put(symbol, new Attached(item, home, name.span())) instanceof Attached earlier
        && earlier.home == home) {
      throw Findings.twice(name.span(), "this is defined for `" + name.text() + "`", earlier.span);
    }
  }

  Collection<Symbol> all() {
    return symbols.values();
  }

  List<Symbol> of(Class<? extends Def> kind) {
    return symbols.values().stream().filter(it -> kind.isInstance(it.def)).toList();
  }

  Attached encoding(Symbol instruction) {
    return required(encodings, instruction, "encoding", "{ ... }");
  }

  Attached assembly(Symbol instruction) {
    return required(assemblies, instruction, "assembly", "(mnemonic, ...)");
  }

  private static Attached required(
      Map<Symbol, Attached> table, Symbol instruction, String keyword, String sample) {
    Attached found = table.get(instruction);
    if (found == null) {
      throw IsaCode.MISSING.refusal(
          instruction.span(),
          "`%s` has no %s definition".formatted(instruction.name(), keyword),
          "add `%s %s = %s`".formatted(keyword, instruction.name(), sample));
    }
    return found;
  }
}
