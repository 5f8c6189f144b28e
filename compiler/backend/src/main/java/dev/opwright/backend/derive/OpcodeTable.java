package dev.opwright.backend.derive;

import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Meaning;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.model.Chunk;
import dev.opwright.isa.model.Inliner;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Rule;
import dev.opwright.isa.model.Variant;
import dev.opwright.isa.state.Register;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Lists a processor's opcodes: every choice of addressing mode and condition is made. */
final class OpcodeTable {
  /** Choices multiply; an instruction's opcodes past this many are not looked at. */
  private static final int MAX_PER_INSTRUCTION = 2000;

  private static final int MAX_ENUMERATED_BITS = 8;

  /** One cycle costs as much as this many bytes of code. */
  private static final int CYCLE_COST = 16;

  /** A subrule's variant that is just a register. */
  private record Named(int register, String text) {}

  private final Processor processor;
  private final Abi abi;
  private final Map<Expr.Read, Integer> otherState = new HashMap<>();
  private final Map<Rule, Map<Long, Named>> registerRules = new HashMap<>();
  private final List<Opcode> opcodes = new ArrayList<>();

  /** Stands for the registers of a subrule, as if they were one file. */
  private final Register anyFile;

  private int budget;
  private int lengths;
  private boolean inSpecialCase;

  OpcodeTable(Processor processor, Abi abi) {
    this.processor = processor;
    this.abi = abi;
    this.anyFile = new Register("", abi.bits(), 1, true, 0, Map.of(), Register.Kind.HIDDEN);
    for (Variant variant : processor.description().instructions().root().variants()) {
      budget = MAX_PER_INSTRUCTION;
      if (!variant.origin().fallback()) {
        expand(variant, 0, Map.of());
      }
    }
  }

  List<Opcode> opcodes() {
    return opcodes;
  }

  /** One more than the highest of the {@link Fields} in use. */
  int fieldCount() {
    return Fields.STATE + otherState.size();
  }

  /** A reader that numbers state as the opcodes do. */
  EffectReader reader() {
    return new EffectReader(abi, otherState);
  }

  /** How messages name the state of a field. */
  String nameOf(int field) {
    Expr.Read element =
        otherState.entrySet().stream()
            .filter(it -> it.getValue() == field)
            .findFirst()
            .orElseThrow()
            .getKey();
    String index =
        element.register().isFile() ? "[" + ((Expr.Const) element.index()).value() + "]" : "";
    return "`" + element.register().name() + index + "`";
  }

  /** The power of two that the address of every compiled instruction is a multiple of. */
  int alignment() {
    return Math.max(1, Integer.lowestOneBit(lengths));
  }

  /** The address of the instruction at hand. */
  Expr here() {
    return new Expr.Address(processor.description().state().counter().width(), false);
  }

  /** That {@link #here} has the {@link #alignment}. */
  Expr isPlaced() {
    return Proofs.aligned(here(), alignment());
  }

  private void expand(Variant variant, int slot, Map<Integer, Long> settled) {
    if (budget <= 0 || variant.meaning() == null || variant.slots().size() > Fields.IN_SLOT) {
      return;
    }
    if (slot == variant.slots().size()) {
      budget--;
      read(variant, settled);
    } else if (variant.slots().get(slot).type() instanceof Rule rule) {
      boolean choosesRegisters = registersOf(rule).size() > 1;
      if (choosesRegisters) {
        expand(variant, slot + 1, settled);
      }
      for (Variant choice : rule.variants()) {
        if (!choosesRegisters || named(choice) == null) {
          expand(Inliner.inline(variant, slot, choice), slot, settled);
        }
      }
    } else {
      expand(variant, slot + 1, settled);
    }
  }

  private Map<Long, Named> registersOf(Rule rule) {
    return registerRules.computeIfAbsent(
        rule,
        _ -> {
          var found = new TreeMap<Long, Named>();
          for (Variant choice : rule.variants()) {
            if (named(choice) instanceof Named named) {
              Chunk.Bits raw = rule.rawBits(choice);
              long bits = 0;
              for (int at = 0; at < raw.width(); at++) {
                bits = bits << 1 | (raw.at(at) == Chunk.Bits.ONE ? 1 : 0);
              }
              found.put(bits, named);
            }
          }
          return found;
        });
  }

  private @Nullable Named named(Variant choice) {
    if (choice.slots().isEmpty()
        && choice.meaning() instanceof Meaning meaning
        && meaning.reading().body().size() == 1
        && meaning.reading().body().getFirst() instanceof Stmt.Set(_, Expr.Read read)
        && read.index() instanceof Expr.Const index) {
      int number = abi.registers().indexOf(AbiReader.element(read.register(), (int) index.value()));
      return number < 0 ? null : new Named(number, choice.template());
    }
    return null;
  }

  private void read(Variant variant, Map<Integer, Long> settled) {
    Meaning meaning = bound(variant, settled);
    EffectReader reader = reader();
    Effects effects = reader.read(meaning.prepare());
    for (int slot = 0; slot < variant.slots().size(); slot++) {
      if (variant.slots().get(slot).type() instanceof Operand operand
          && operand.number() == null
          && operand.width() <= MAX_ENUMERATED_BITS
          && !settled.containsKey(slot)
          && !reader.slotPlaces().containsKey(slot)
          && effects != null
          && !effects.doesNothing()) {
        settleEachWay(variant, slot, operand, settled);
        return;
      }
    }
    List<Expr> conditions = conditions(variant, settled);
    if (conditions != null) {
      reader
          .setAside()
          .forEach((slot, values) -> setApart(variant, settled, slot, values, conditions));
    }
    if (effects != null && conditions != null) {
      BitSet trapping = Fields.in(effects.trapIf());
      int slot = trapping.nextSetBit(0);
      if (trapping.cardinality() == 1
          && Fields.isBits(slot)
          && !Formulas.usesAddress(effects.trapIf())) {
        // The operands that trap are left out.
        var field = new Expr.Field(0, variant.slots().get(slot).type().width());
        Expr legal = Exprs.not(Formulas.withField(effects.trapIf(), field));
        conditions.set(slot, Exprs.and(conditions.get(slot), legal));
        effects = effects.withoutTraps();
      }
      add(variant, settled, meaning, effects, reader.slotPlaces(), conditions);
      if (effects.jump() != null && effects.touchesMemory()) {
        settleOnStack(variant, settled, effects, reader.slotPlaces());
      }
    }
  }

  /** Takes a slot's special values out of an opcode. Only one slot at a time has such a value. */
  private void setApart(
      Variant variant,
      Map<Integer, Long> settled,
      int slot,
      Set<Long> values,
      List<Expr> conditions) {
    int width = variant.slots().get(slot).type().width();
    for (long bits : values) {
      Expr differs =
          Exprs.binary(BinaryOp.NOT_EQUAL, new Expr.Field(0, width), Exprs.constant(width, bits));
      conditions.set(slot, Exprs.and(conditions.get(slot), differs));
      if (!inSpecialCase && text(variant, slot, bits) != null) {
        inSpecialCase = true;
        read(variant, with(settled, slot, bits));
        inSpecialCase = false;
      }
    }
  }

  private static Map<Integer, Long> with(Map<Integer, Long> settled, int slot, long bits) {
    var more = new HashMap<>(settled);
    more.put(slot, bits);
    return more;
  }

  /** A jump that steps any register through memory may be a call or a return with one of them. */
  private void settleOnStack(
      Variant variant,
      Map<Integer, Long> settled,
      Effects effects,
      Map<Integer, Expr.Read> places) {
    for (int result : effects.results()) {
      int slot = result - Fields.IN_SLOT;
      if (places.get(slot) instanceof Expr.Read place
          && variant.slots().get(slot).type() instanceof Operand operand) {
        for (long bits = 0; bits < 1 << Math.min(operand.width(), MAX_ENUMERATED_BITS); bits++) {
          if (registerAt(variant, slot, place, bits) == abi.stack()) {
            read(variant, with(settled, slot, bits));
          }
        }
      }
    }
  }

  /** Names that are not those of registers, such as conditions, make one opcode each. */
  private void settleEachWay(
      Variant variant, int slot, Operand operand, Map<Integer, Long> settled) {
    for (long bits = 0; bits < 1 << operand.width(); bits++) {
      if (operand.nameOf(bits) != null) {
        expand(variant, variant.slots().size(), with(settled, slot, bits));
      }
    }
  }

  private Meaning bound(Variant variant, Map<Integer, Long> settled) {
    Meaning code = Objects.requireNonNull(variant.meaning());
    for (int slot = 0; slot < variant.slots().size(); slot++) {
      var field = new Expr.Field(slot, variant.slots().get(slot).type().width());
      var value = new Expr.Local(0, abi.bits());
      Meaning own =
          variant.slots().get(slot).type() instanceof Operand operand
              ? operand.meaning().withSlots(same -> same, _ -> field)
              : new Meaning(
                  List.of(),
                  List.of(new Stmt.Set(value, new Expr.Read(anyFile, field))),
                  List.of(new Stmt.Write(anyFile, field, value)),
                  1);
      code = code.bind(slot, own);
    }
    return code.withSlots(same -> same, leaf -> withSettled(leaf, settled));
  }

  private static Expr withSettled(Expr leaf, Map<Integer, Long> settled) {
    return leaf instanceof Expr.Field(int slot, int width) && settled.get(slot) instanceof Long bits
        ? Exprs.constant(width, bits)
        : leaf;
  }

  /** The guard, slot by slot; null if it ties slots together, needs an address or never holds. */
  private static @Nullable List<Expr> conditions(Variant variant, Map<Integer, Long> settled) {
    var conditions = new ArrayList<Expr>(Collections.nCopies(variant.slots().size(), Exprs.TRUE));
    var pending = new ArrayDeque<Expr>();
    pending.add(Formulas.substitute(variant.guard(), leaf -> withSettled(leaf, settled)));
    while (pending.poll() instanceof Expr part) {
      BitSet slots = Fields.in(part);
      if (part instanceof Expr.Binary(var op, var left, var right, _) && op == BinaryOp.AND) {
        pending.addAll(List.of(left, right));
      } else if (slots.cardinality() == 1 && !Formulas.usesAddress(part)) {
        int slot = slots.nextSetBit(0);
        var field = new Expr.Field(0, variant.slots().get(slot).type().width());
        conditions.set(slot, Exprs.and(conditions.get(slot), Formulas.withField(part, field)));
      } else if (!Exprs.is(part, 1)) {
        return null;
      }
    }
    return conditions;
  }

  private void add(
      Variant variant,
      Map<Integer, Long> settled,
      Meaning meaning,
      Effects effects,
      Map<Integer, Expr.Read> places,
      List<Expr> conditions) {
    var registers = new HashMap<Integer, RegisterSlot>();
    var usual = new ArrayList<String>();
    for (int slot = 0; slot < conditions.size(); slot++) {
      var names = new TreeMap<Integer, String>();
      String text = settled.get(slot) instanceof Long bits ? text(variant, slot, bits) : null;
      int width = Math.min(variant.slots().get(slot).type().width(), MAX_ENUMERATED_BITS);
      Expr.Read place = places.get(slot);
      for (long bits = 0; bits < 1 << width && (text == null || place != null); bits++) {
        if (Formulas.evaluate(conditions.get(slot), bits, 0, 0) != 0
            && text(variant, slot, bits) instanceof String own) {
          text = text == null ? own : text;
          names.putIfAbsent(place == null ? -1 : registerAt(variant, slot, place, bits), own);
        }
      }
      if (text == null) {
        return;
      }
      names.remove(-1);
      registers.put(slot, new RegisterSlot(names));
      usual.add(text);
    }
    int bytes = processor.layout().stored(variant).width() / 8;
    long cycles = Math.clamp(new Behaviour(meaning.prepare(), 0).cycles().most(), 1, 1000);
    int cells = bytes / processor.description().code().cellBytes();
    int cost = (int) cycles * CYCLE_COST + bytes;
    lengths |= cells;
    opcodes.add(new Opcode(variant, cells, cost, effects, registers, usual, conditions));
  }

  private @Nullable String text(Variant variant, int slot, long bits) {
    return switch (variant.slots().get(slot).type()) {
      case Operand operand -> Immediate.text(operand, bits);
      case Rule rule -> registersOf(rule).get(bits) instanceof Named named ? named.text : null;
    };
  }

  /** The number of the register that a slot's bits choose, or -1 if the ABI has no use for it. */
  private int registerAt(Variant variant, int slot, Expr.Read place, long bits) {
    if (variant.slots().get(slot).type() instanceof Rule rule) {
      return Objects.requireNonNull(registersOf(rule).get(bits)).register;
    }
    long[] fields = new long[Fields.IN_SLOT];
    fields[slot] = bits;
    long index = Formulas.evaluate(place.index(), fields, 0, 0);
    return abi.registers().indexOf(AbiReader.element(place.register(), (int) index));
  }
}
