package dev.opwright.readers.vadl.translate;

import dev.opwright.isa.model.IsaCode;
import dev.opwright.readers.vadl.parse.Def;
import dev.opwright.readers.vadl.typing.Namespace.Symbol;
import dev.opwright.readers.vadl.typing.SymbolicString;
import dev.opwright.readers.vadl.typing.Val;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What assembly calls the elements of register files. */
final class RegisterNames {
  private final List<Val.Bank> banks = new ArrayList<>();
  private final Set<Integer> singleWidths = new HashSet<>();
  private final Map<List<Object>, List<String>> aliases = new HashMap<>();

  /** Notes a register or an alias. */
  void add(Symbol symbol, Val value) {
    if (value instanceof Val.Bank bank) {
      banks.add(bank);
    } else if (value instanceof Val.Located single && symbol.def instanceof Def.Register) {
      singleWidths.add(single.type().width());
    } else if (value instanceof Val.Located(_, _, Val.Element(var bank, int index))) {
      List<String> names =
          aliases.computeIfAbsent(List.of(bank.name(), index), _ -> new ArrayList<>());
      names.add(symbol.has("preferred alias") ? 0 : names.size(), symbol.name());
    }
  }

  /** Its aliases, and then its file's name with its number. */
  List<String> of(Val.Bank bank, long index) {
    var names =
        new ArrayList<>(aliases.getOrDefault(List.<Object>of(bank.name(), (int) index), List.of()));
    names.add(bank.name() + index);
    return index >= 0 && index < bank.count() ? names : List.of();
  }

  Val.Bank fileOf(SymbolicString.RegisterName name, SyntaxOwner subject) {
    Val.Bank bank = subject.files().apply(name.index());
    return bank != null ? bank : guess(name);
  }

  /** The file for an index that no behaviour uses: the first of that size, or else the first. */
  private Val.Bank guess(SymbolicString.RegisterName name) {
    if (banks.isEmpty()) {
      throw IsaCode.MISUSE.refusal(
          name.span(), "there is no register file for this to name", "print it with decimal");
    }
    return banks.stream()
        .filter(it -> it.count() == 1L << name.index().width())
        .findFirst()
        .orElse(banks.getFirst());
  }

  /** Whether a number of some width fills a register, so that its sign is a matter of reading. */
  boolean fillsRegister(int width) {
    return width >= 8
        && (banks.isEmpty()
            ? singleWidths.contains(width)
            : banks.stream().anyMatch(it -> it.type().width() <= width));
  }
}
