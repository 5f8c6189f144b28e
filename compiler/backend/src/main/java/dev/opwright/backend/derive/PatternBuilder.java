package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Written;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operands of one pattern of an opcode, numbered as they are met. */
final class PatternBuilder {
  private final Opcode opcode;
  private final Reading reading;
  private final Proofs proofs;
  private final List<Integer> inputFields = new ArrayList<>();
  private final List<Immediate> immediates = new ArrayList<>();
  private final List<Expr> immediateValues = new ArrayList<>();
  private final Map<Integer, Step.Filler> fillers = new HashMap<>();

  PatternBuilder(Opcode opcode, Proofs proofs) {
    this(opcode, proofs, Map.of());
  }

  /** Starts with some slots filled. */
  PatternBuilder(Opcode opcode, Proofs proofs, Map<Integer, Step.Filler> given) {
    this.opcode = opcode;
    this.reading = opcode.reading();
    this.proofs = proofs;
    fillers.putAll(given);
  }

  Opcode opcode() {
    return opcode;
  }

  Node input(int field) {
    if (!inputFields.contains(field)) {
      inputFields.add(field);
    }
    return Node.leaf(Op.INPUT, inputFields.indexOf(field));
  }

  /** The index of an input; -1 if the field is none. */
  int indexOf(int field) {
    return inputFields.indexOf(field);
  }

  /** The leaf for a formula of one slot; null if that slot already gives something else. */
  @Nullable Node immediate(Expr value) {
    int slot = Fields.in(value).nextSetBit(0);
    if (!immediateValues.contains(value)) {
      if (fillers.containsKey(slot)
          || opcode.ports().stream().anyMatch(it -> it.group() == slot)
          || !(immediateOf(slot, value) instanceof Immediate immediate)) {
        return null;
      }
      fillers.put(slot, new Step.Constant(immediates.size()));
      immediates.add(immediate);
      immediateValues.add(value);
    }
    return Node.leaf(Op.IMMEDIATE, immediateValues.indexOf(value));
  }

  private @Nullable Immediate immediateOf(int slot, Expr value) {
    if (!(reading.variant().slots().get(slot).type() instanceof Operand operand)
        || operand.number() instanceof Written.Number number
            && Formulas.usesAddress(number.shown())) {
      return null;
    }
    Expr formula = Formulas.withField(value, new Expr.Field(0, operand.width()));
    return proofs.immediate(operand, formula, reading.conditions().get(slot));
  }

  void fill(int slot, Step.Filler filler) {
    fillers.put(slot, filler);
  }

  /** The fields of a pattern's results: those of its value, and then all others that are open. */
  List<Integer> resultFields(List<Integer> value) {
    var fields = new ArrayList<>(value);
    for (int field : opcode.effects().results()) {
      if (!fields.contains(field)
          && !(fillers.get(opcode.port(field).group()) instanceof Step.Text)) {
        fields.add(field);
      }
    }
    return fields;
  }

  /** The pattern, with its value in some ports; null if an address in it cannot be written. */
  @Nullable Pattern pattern(Node tree, List<Integer> value) {
    var all = new HashMap<>(fillers);
    var constants = new ArrayList<>(immediates);
    var addressOf = new HashMap<Integer, Integer>();
    for (var address : opcode.addresses().entrySet()) {
      Expr cells = address.getValue();
      int width = Math.max(8, Integer.highestOneBit(2 * cells.width() - 1));
      if (!(immediateOf(address.getKey(), Exprs.resize(cells, width, false))
              instanceof Immediate immediate)
          || all.put(address.getKey(), new Step.Constant(constants.size())) != null) {
        return null;
      }
      addressOf.put(address.getKey(), constants.size());
      constants.add(immediate);
    }
    List<Port> inputs = ports(inputFields, false, addressOf, all);
    List<Port> results = ports(resultFields(value), true, addressOf, all);
    if (!addressOf.keySet().stream()
        .allMatch(
            slot ->
                Stream.concat(inputs.stream(), results.stream())
                    .anyMatch(it -> it.group() == slot))) {
      return null;
    }
    var pattern =
        new Pattern(
            tree,
            List.of(Step.of(reading, all)),
            inputs,
            results,
            value.size(),
            List.copyOf(constants),
            opcode.clobbers(),
            opcode.effects().early(),
            Flags.UNKNOWN,
            null,
            -1,
            reading.cost());
    return opcode.preset() instanceof Pattern first ? pattern.after(first) : pattern;
  }

  /** The instruction alone, with no operand left open. */
  Pattern plain() {
    return Pattern.plain(List.of(Step.of(reading, fillers)), opcode.clobbers(), reading.cost());
  }

  private List<Port> ports(
      List<Integer> fields,
      boolean isResult,
      Map<Integer, Integer> addressOf,
      Map<Integer, Step.Filler> all) {
    var ports = new ArrayList<Port>();
    for (int field : fields) {
      Port port = opcode.port(field);
      List<String> texts = opcode.names().get(field - Fields.PORT);
      if (addressOf.get(port.group()) instanceof Integer address) {
        port = new Port(port.group(), port.part(), port.choices(), 0, address, port.aligned());
      } else if (!texts.isEmpty() && !all.containsKey(port.group())) {
        var names = new TreeMap<Integer, String>();
        for (int at = 0; at < texts.size(); at++) {
          names.putIfAbsent(port.choices()[at], texts.get(at));
        }
        all.put(port.group(), new Step.Register(isResult, ports.size(), names));
      }
      ports.add(port);
    }
    return List.copyOf(ports);
  }
}
