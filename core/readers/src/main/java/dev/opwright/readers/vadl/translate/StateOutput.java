package dev.opwright.readers.vadl.translate;

import dev.opwright.isa.behaviour.Limbs;
import dev.opwright.isa.state.Register;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.Statement;
import dev.opwright.readers.syntax.Term;
import dev.opwright.readers.vadl.parse.Def;
import dev.opwright.readers.vadl.typing.Namespace.Symbol;
import dev.opwright.readers.vadl.typing.Store;
import dev.opwright.readers.vadl.typing.Typer;
import dev.opwright.readers.vadl.typing.Val;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Declares memories, registers and the counter. */
final class StateOutput {
  /** The memory that holds instructions. */
  record Code(@Nullable String memory, int cellBits, int addressBits) {}

  private StateOutput() {}

  /** Declares the memories, and chooses the one for code. */
  static Code memories(Typer typer, Members members, Output output) {
    var spaces = new LinkedHashMap<Symbol, Val.Space>();
    for (Symbol symbol : members.of(Def.Memory.class)) {
      typer.findings.attempt(
          () -> spaces.put(symbol, (Val.Space) typer.valueOf(symbol, symbol.span())));
    }
    spaces.forEach(
        (symbol, space) ->
            output.offer(
                new Declaration.Memory(
                    Output.name(symbol.def.name()),
                    Output.unsigned(symbol.span(), space.store().width()),
                    Output.unsigned(symbol.span(), space.addressBits()),
                    space.store().kind() == Store.Kind.BIG_MEMORY
                        ? ByteOrder.BIG_ENDIAN
                        : ByteOrder.LITTLE_ENDIAN,
                    false)));
    Optional<Val.Space> code =
        spaces.keySet().stream()
            .min(Comparator.comparingInt(it -> it.has("instruction") ? 0 : it.has("data") ? 2 : 1))
            .map(spaces::get);
    int addressBits =
        typer.state.stores().keySet().stream()
            .filter(it -> it.kind() == Store.Kind.COUNTER)
            .map(Store::width)
            .findFirst()
            .orElse(code.map(Val.Space::addressBits).orElse(32));
    return code.map(it -> new Code(it.store().name(), it.store().width(), addressBits))
        .orElse(new Code(null, 8, addressBits));
  }

  /** That of a whole element, of which a store may be the first limb. */
  private static BigInteger wiredValue(Typer typer, Store first, int index) {
    long[] limbs =
        typer.state.stores().keySet().stream()
            .filter(it -> it.declaredName().equals(first.declaredName()))
            .mapToLong(it -> it.wired().getOrDefault(index, 0L))
            .toArray();
    return Limbs.join(limbs, 0, limbs.length);
  }

  /** Declares the stores that are not declared yet. */
  static void registers(Typer typer, Code code, Output output) {
    typer
        .state
        .stores()
        .forEach(
            (store, span) -> {
              if (store.limb() != null && store.limb().index() > 0) {
                return;
              }
              var name = new Term.Name(span, store.declaredName());
              Term type =
                  Output.unsigned(
                      span, store.limb() == null ? store.width() : store.limb().wholeWidth());
              if (store.kind() == Store.Kind.COUNTER) {
                output.offer(
                    new Declaration.Counter(
                        name, type, code.memory == null ? null : new Term.Name(span, code.memory)));
                return;
              }
              var wired = new ArrayList<Statement>();
              store
                  .wired()
                  .forEach(
                      (index, _) -> {
                        Term place =
                            store.count() == 0
                                ? name
                                : new Term.Index(span, name, Output.number(span, index), null);
                        BigInteger value = wiredValue(typer, store, index);
                        wired.add(
                            new Statement.Assign(
                                place,
                                null,
                                new Term.Number(span, value, value.toString()),
                                false));
                      });
              Register.Kind kind =
                  store.kind() == Store.Kind.REGISTER
                      ? Register.Kind.VISIBLE
                      : Register.Kind.HIDDEN;
              output.offer(
                  new Declaration.State(
                      name,
                      type,
                      store.count() == 0 ? null : Output.number(span, store.count()),
                      kind,
                      wired));
            });
  }
}
