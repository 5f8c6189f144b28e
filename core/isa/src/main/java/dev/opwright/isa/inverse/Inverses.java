package dev.opwright.isa.inverse;

import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Written;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The inverses of a processor's operands, each derived when it is first needed. */
public final class Inverses {
  /** By operand, one for each way it is written; none for names. */
  private final Map<Operand, List<Optional<Inverse>>> ofText = new ConcurrentHashMap<>();

  /** From the number in the text, written in one of the operand's ways, to the bits. */
  public Inverse ofText(Operand operand, Written.Number number) {
    int way = 0;
    while (operand.written().get(way) != number) {
      way++;
    }
    return Objects.requireNonNull(ofText.computeIfAbsent(operand, Inverses::derive))
        .get(way)
        .orElseThrow();
  }

  private static List<Optional<Inverse>> derive(Operand operand) {
    return operand.written().stream()
        .map(
            way ->
                way instanceof Written.Number number
                    ? Optional.of(Inverse.ofText(operand, number))
                    : Optional.<Inverse>empty())
        .toList();
  }
}
