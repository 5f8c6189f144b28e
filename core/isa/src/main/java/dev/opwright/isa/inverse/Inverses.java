package dev.opwright.isa.inverse;

import dev.opwright.diagnostics.cache.RecordCodec.Adapter;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Written;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The inverses of a processor's operands, each derived when it is first needed. */
public final class Inverses {
  /** Stores how each inverse that has been derived works, unless it asks the solver. */
  public static final Adapter<Inverses> ADAPTER =
      new Adapter<>(Inverses.class, it -> List.of(it.strategies()), it -> new Inverses(it.get(0)));

  /** By operand, one for each way it is written; none for names. */
  private final Map<Operand, List<Optional<Inverse>>> ofText = new ConcurrentHashMap<>();

  private final Map<Operand, List<@Nullable Strategy>> stored;

  public Inverses() {
    this(Map.of());
  }

  private Inverses(Map<Operand, List<@Nullable Strategy>> stored) {
    this.stored = stored;
  }

  /** From the number in the text, written in one of the operand's ways, to the bits. */
  public Inverse ofText(Operand operand, Written.Number number) {
    int way = 0;
    while (operand.written().get(way) != number) {
      way++;
    }
    return Objects.requireNonNull(ofText.computeIfAbsent(operand, this::derive))
        .get(way)
        .orElseThrow();
  }

  private List<Optional<Inverse>> derive(Operand operand) {
    List<@Nullable Strategy> known = stored.get(operand);
    var inverses = new ArrayList<Optional<Inverse>>();
    for (Written way : operand.written()) {
      Strategy strategy = known == null ? null : known.get(inverses.size());
      inverses.add(
          way instanceof Written.Number number
              ? Optional.of(Inverse.ofText(operand, number, strategy))
              : Optional.empty());
    }
    return inverses;
  }

  private Map<Operand, List<@Nullable Strategy>> strategies() {
    var all = new HashMap<Operand, List<@Nullable Strategy>>();
    ofText.forEach(
        (operand, ways) -> {
          var own = new ArrayList<@Nullable Strategy>();
          for (Optional<Inverse> way : ways) {
            own.add(
                way.map(it -> it.strategy).filter(it -> !(it instanceof SatSearch)).orElse(null));
          }
          all.put(operand, own);
        });
    return all;
  }
}
