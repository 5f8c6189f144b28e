package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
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
import dev.opwright.isa.model.Mapping;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Rule;
import dev.opwright.isa.model.Variant;
import dev.opwright.isa.model.Written;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists a processor's readings: every choice of addressing mode and condition is made. */
final class Readings {
  /** Choices multiply; an instruction's readings past this many are not looked at. */
  private static final int MAX_PER_INSTRUCTION = 2000;

  private static final int MAX_ENUMERATED_BITS = 8;

  /** An operand that picks a flag has at most so many bits. */
  private static final int MAX_SELECTOR_BITS = 4;

  /** The variants of a subrule that are just registers, as if they were one file. */
  private record RegisterRule(Register file, Map<Variant, Reading.Choice> choices) {}

  /** What is decided of a variant's slots: their bits, or that they repeat another. */
  private record Decided(Map<Integer, Long> bits, Map<Integer, Integer> twins, boolean diagonal) {
    static final Decided NOTHING = new Decided(Map.of(), Map.of(), false);

    Decided with(int slot, long value) {
      var more = new HashMap<>(bits);
      more.put(slot, value);
      return new Decided(more, twins, diagonal);
    }
  }

  final StateTable state = new StateTable();

  /** The addresses at which some instruction does not do what it does elsewhere. */
  final BitSet oddAddresses = new BitSet();

  private final Processor processor;
  private final Map<Rule, RegisterRule> registerRules = new HashMap<>();
  private final Map<Register, Set<Register>> ruleFiles = new IdentityHashMap<>();
  private final List<Reading> all = new ArrayList<>();
  private final List<Runnable> withStack = new ArrayList<>();
  private final Set<Unit> stackPointers = new HashSet<>();
  private int instruction;
  private int budget;
  private int lengths;
  private boolean inSpecialCase;

  Readings(Processor processor) {
    this.processor = processor;
    for (Variant variant : processor.description().instructions().root().variants()) {
      budget = MAX_PER_INSTRUCTION;
      if (!variant.origin().fallback()) {
        expand(variant, 0, Decided.NOTHING);
      }
      instruction++;
    }
    List.copyOf(withStack).forEach(Runnable::run);
  }

  List<Reading> all() {
    return all;
  }

  /** A reader that numbers state as the readings do. */
  EffectReader reader() {
    return new EffectReader(
        state,
        (a, b) ->
            !Collections.disjoint(
                ruleFiles.getOrDefault(a, Set.of(a)), ruleFiles.getOrDefault(b, Set.of(b))));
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

  private void expand(Variant variant, int slot, Decided decided) {
    if (budget <= 0 || variant.meaning() == null || variant.slots().size() > Fields.PORT) {
      return;
    }
    if (slot == variant.slots().size()) {
      budget--;
      read(variant, decided);
    } else if (variant.slots().get(slot).type() instanceof Rule rule) {
      Map<Variant, Reading.Choice> registers = registersOf(rule).choices;
      if (registers.size() > 1) {
        expand(variant, slot + 1, decided);
      }
      for (Variant choice : rule.variants()) {
        if (registers.size() <= 1 || !registers.containsKey(choice)) {
          expand(Inliner.inline(variant, slot, choice), slot, decided);
        }
      }
    } else {
      expand(variant, slot + 1, decided);
    }
  }

  private RegisterRule registersOf(Rule rule) {
    return registerRules.computeIfAbsent(
        rule,
        _ -> {
          int width =
              rule.valueType() instanceof dev.opwright.isa.behaviour.Type type ? type.width() : 1;
          var choices = new IdentityHashMap<Variant, Reading.Choice>();
          var members = new HashSet<Register>();
          for (Variant choice : rule.variants()) {
            if (width >= 8
                && choice.slots().isEmpty()
                && choice.meaning() instanceof Meaning meaning
                && meaning.write() != null
                && Unit.piecesOf(meaning, width) instanceof List<Unit> pieces) {
              Chunk.Bits raw = rule.rawBits(choice);
              long bits = 0;
              for (int at = 0; at < raw.width(); at++) {
                bits = bits << 1 | (raw.at(at) == Chunk.Bits.ONE ? 1 : 0);
              }
              choices.put(choice, new Reading.Choice(bits, choice.template(), pieces));
              pieces.forEach(it -> members.add(it.element().register()));
            }
          }
          var file =
              new Register(
                  rule.name(),
                  width,
                  Integer.MAX_VALUE,
                  true,
                  -1 - ruleFiles.size(),
                  Map.of(),
                  Register.Kind.HIDDEN);
          ruleFiles.put(file, members);
          return new RegisterRule(file, choices);
        });
  }

  private void read(Variant variant, Decided decided) {
    Meaning meaning = bound(variant, decided);
    int bytes = processor.layout().stored(variant).width() / 8;
    int cells = bytes / processor.description().code().cellBytes();
    EffectReader reader = reader().assuming(condition -> isRare(condition, cells));
    Effects effects = unmapped(reader.read(meaning.prepare()));
    var choosing = new BitSet();
    reader.chosen().forEach(it -> Fields.collect(it.index(), choosing));
    for (int slot = 0; effects != null && slot < variant.slots().size(); slot++) {
      if (variant.slots().get(slot).type() instanceof Operand operand
          && !decided.bits.containsKey(slot)
          && !decided.twins.containsKey(slot)
          && !choosing.get(slot)
          && (operand.number() == null
              ? operand.width() <= MAX_ENUMERATED_BITS && !effects.doesNothing()
              : operand.width() <= MAX_SELECTOR_BITS && picksFlag(effects, slot))) {
        for (long bits = 0; bits < 1 << operand.width(); bits++) {
          if (Immediate.text(operand, bits) != null) {
            expand(variant, variant.slots().size(), decided.with(slot, bits));
          }
        }
        return;
      }
    }
    List<Expr> conditions = conditions(variant, decided);
    if (conditions == null) {
      return;
    }
    reader
        .setAside()
        .forEach((slot, values) -> setApart(variant, decided, slot, values, conditions));
    if (effects == null) {
      return;
    }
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
    if (usual(variant, decided, conditions) instanceof List<String> usual) {
      long cycles = Math.clamp(new Behaviour(meaning.prepare(), 0).cycles().most(), 1, 1000);
      var reading =
          new Reading(
              instruction,
              variant,
              meaning.prepare(),
              new Cost((int) cycles, bytes),
              cells,
              effects,
              reader.chosen().stream().map(it -> chosen(variant, it, conditions)).toList(),
              usual,
              conditions,
              decided.twins,
              decided.diagonal);
      lengths |= cells;
      all.add(reading);
      if (effects.jump() == null && effects.accesses().size() == 1 && !inSpecialCase) {
        settleOnMapped(reading, decided);
      }
      if (effects.jump() != null && effects.touchesMemory()) {
        settleOnStack(reading, decided);
      } else if (effects.goesStraightOn() && !effects.touchesMemory() && !decided.diagonal) {
        readDiagonal(reading, decided);
      }
    }
  }

  /** The register that answers for a cell of memory, as a formula; null if none does. */
  private @Nullable Expr mapped(Memory memory, long address) {
    for (Mapping mapping : processor.description().state().mappings()) {
      if (mapping.memory() == memory
          && mapping.address() <= address
          && address <= mapping.last()
          && mapping.place().register() instanceof Expr.Read register
          && !register.register().isFile()
          && register.register().kind() == Register.Kind.VISIBLE) {
        long cell = memory.bigEndian() ? mapping.last() - address : address - mapping.address();
        return Exprs.slice(
            new Expr.Field(
                state.fieldOf(Unit.whole(register.register(), 0).element()), register.width()),
            (int) cell * memory.cellBits(),
            memory.cellBits());
      }
    }
    return null;
  }

  /** Effects in which an access to a register that lies in memory is a use of that register. */
  private @Nullable Effects unmapped(@Nullable Effects effects) {
    if (effects == null || effects.accesses().size() != 1) {
      return effects;
    }
    Effects.Access access = effects.accesses().getFirst();
    if (!(access.address() instanceof Expr.Const at)
        || !(mapped(access.memory(), at.value()) instanceof Expr part)
        || part.width() != access.value().width()
        || !Exprs.is(access.when(), 1)) {
      return effects;
    }
    if (effects.stores().isEmpty()) {
      return effects
          .with(effects.writes(), List.of(), List.of())
          .map(it -> it.equals(access.value()) ? part : it);
    }
    Expr.Field whole = (Expr.Field) (part instanceof Expr.Slice slice ? slice.of() : part);
    int low = part instanceof Expr.Slice slice ? slice.low() : 0;
    var writes = new TreeMap<>(effects.writes());
    writes.put(
        whole.slot(),
        Proofs.or(
            Exprs.and(whole, Exprs.constant(whole.width(), ~(Bits.mask(part.width()) << low))),
            Proofs.shifted(Exprs.resize(access.value(), whole.width(), false), low)));
    return effects.with(writes, List.of(), List.of());
  }

  /** An instruction with a short address is read once more for each register that it reaches. */
  private void settleOnMapped(Reading reading, Decided decided) {
    Effects.Access access = reading.effects().accesses().getFirst();
    BitSet fields = Fields.in(access.address());
    int slot = fields.nextSetBit(0);
    if (fields.cardinality() == 1
        && Fields.isBits(slot)
        && reading.variant().slots().get(slot).type().width() <= MAX_ENUMERATED_BITS
        && !processor.description().state().mappings().isEmpty()) {
      Expr address =
          Formulas.withField(
              access.address(),
              new Expr.Field(0, reading.variant().slots().get(slot).type().width()));
      for (long bits = 0; bits < enumerated(reading.variant(), slot); bits++) {
        if (mapped(access.memory(), Formulas.evaluate(address, bits, 0, 0)) != null) {
          read(reading.variant(), decided.with(slot, bits));
        }
      }
    }
  }

  /** The readings of the instructions that take a list of registers, for each of some lists. */
  List<Reading> listsOf(List<List<Unit>> lists) {
    int known = all.size();
    instruction = 0;
    for (Variant variant : processor.description().instructions().root().variants()) {
      if (variant.slots().size() == 1
          && variant.meaning() != null
          && variant.slots().getFirst().type() instanceof Operand operand
          && operand.written().getFirst() instanceof Written.Members) {
        long[] bitOf = new long[operand.width()];
        var members = new HashMap<Unit, Long>();
        for (int bit = 0; bit < bitOf.length; bit++) {
          if (reader().read(bound(variant, Decided.NOTHING.with(0, 1L << bit)).prepare())
              instanceof Effects effects) {
            var fields = new BitSet();
            effects.stores().forEach(it -> Fields.collect(it.value(), fields));
            effects
                .writes()
                .forEach(
                    (field, value) ->
                        fields.set(field, fields.get(field) || value instanceof Expr.Field));
            long mask = 1L << bit;
            fields.stream()
                .filter(it -> it >= Fields.STATE)
                .forEach(
                    it ->
                        members.put(
                            new Unit(state.element(it), 0, state.element(it).width()), mask));
            // What is popped into the counter was pushed from the link, which comes last.
            lists.stream()
                .filter(_ -> effects.jump() != null)
                .forEach(it -> members.put(it.getLast(), mask));
          }
        }
        lists.stream()
            .filter(members.keySet()::containsAll)
            .forEach(
                list ->
                    read(
                        variant,
                        Decided.NOTHING.with(0, list.stream().mapToLong(members::get).sum())));
      }
      instruction++;
    }
    return List.copyOf(all.subList(known, all.size()));
  }

  /** Whether a slot only says which flag is tested, set or cleared. */
  private static boolean picksFlag(Effects effects, int slot) {
    Expr tested =
        effects.jump() instanceof Effects.Transfer jump ? jump.condition() : effects.skipIf();
    BitSet fields = tested == null ? effects.used() : Fields.in(tested);
    return !effects.touchesMemory()
        && fields.nextSetBit(0) == slot
        && fields.nextSetBit(slot + 1) >= Fields.STATE
        && (tested != null || effects.writes().values().stream().allMatch(it -> it.width() == 1));
  }

  /** Whether a condition on the address alone holds in so few places that code can avoid them. */
  private boolean isRare(Expr condition, int cells) {
    int width = here().width();
    if (width > 16 || Formulas.usesField(condition) || !Formulas.usesAddress(condition)) {
      return false;
    }
    var holds = new BitSet();
    for (int at = 0; at < 1 << width; at++) {
      holds.set(at, Formulas.evaluate(condition, 0, at, at + cells & Bits.mask(width)) != 0);
    }
    boolean rare = holds.length() - Math.max(0, holds.nextSetBit(0)) <= 1 << width >> 7;
    oddAddresses.or(rare ? holds : oddAddresses);
    return rare;
  }

  /** Takes a slot's special values out of a reading. Only one slot at a time has such a value. */
  private void setApart(
      Variant variant, Decided decided, int slot, Set<Long> values, List<Expr> conditions) {
    int width = variant.slots().get(slot).type().width();
    for (long bits : values) {
      Expr differs =
          Exprs.binary(BinaryOp.NOT_EQUAL, new Expr.Field(0, width), Exprs.constant(width, bits));
      conditions.set(slot, Exprs.and(conditions.get(slot), differs));
      if (!inSpecialCase && text(variant, slot, bits) != null) {
        inSpecialCase = true;
        read(variant, decided.with(slot, bits));
        inSpecialCase = false;
      }
    }
  }

  /** A jump that steps any register through memory may be a return with the one that calls step. */
  private void settleOnStack(Reading reading, Decided decided) {
    int own = instruction;
    for (int field : reading.effects().writes().keySet()) {
      if (!Fields.isPort(field)) {
        stackPointers.addAll(
            reading.effects().stores().isEmpty() ? List.of() : reading.piecesOf(field, state));
        continue;
      }
      Reading.Chosen chosen = reading.chosen().get(field - Fields.PORT);
      List<Unit> named =
          processor.description().section("abi").places("stack_pointer").stream()
              .flatMap(it -> Stream.ofNullable(Unit.piecesOf(it.meaning(), it.width())))
              .flatMap(List::stream)
              .toList();
      withStack.add(
          () -> {
            stackPointers.addAll(named);
            instruction = own;
            chosen.choices().stream()
                .filter(it -> stackPointers.containsAll(it.pieces()))
                .forEach(it -> read(reading.variant(), decided.with(chosen.slot(), it.bits())));
          });
    }
  }

  /** With one register as both operands, many instructions clear it, test it or shift it. */
  private void readDiagonal(Reading reading, Decided decided) {
    BitSet used = reading.effects().used();
    int[] slots =
        used.stream()
            .filter(Fields::isPort)
            .map(it -> reading.chosen().get(it - Fields.PORT).slot())
            .distinct()
            .toArray();
    Variant variant = reading.variant();
    if (Fields.isBits(used.nextSetBit(0)) || slots.length == 0) {
      return;
    }
    Reading.Chosen first = reading.chosen().get(used.nextSetBit(0) - Fields.PORT);
    if (first.choices().stream()
        .anyMatch(it -> !it.pieces().getFirst().element().register().hardwired().isEmpty())) {
      return; // A register that is always zero serves better.
    }
    if (slots.length == 2
        && variant.slots().get(slots[0]).type() == variant.slots().get(slots[1]).type()) {
      read(variant, new Decided(decided.bits, Map.of(slots[1], slots[0]), true));
    } else if (slots.length == 1) {
      List<Unit> fixed =
          used.stream()
              .filter(it -> it >= Fields.STATE)
              .mapToObj(it -> reading.piecesOf(it, state))
              .flatMap(List::stream)
              .toList();
      for (Reading.Choice choice : first.choices()) {
        if (fixed.containsAll(choice.pieces())) {
          read(variant, new Decided(decided.with(slots[0], choice.bits()).bits, Map.of(), true));
        }
      }
    }
  }

  private Meaning bound(Variant variant, Decided decided) {
    Meaning code = Objects.requireNonNull(variant.meaning());
    for (int slot = 0; slot < variant.slots().size(); slot++) {
      var field = new Expr.Field(slot, variant.slots().get(slot).type().width());
      Meaning own =
          switch (variant.slots().get(slot).type()) {
            case Operand operand -> operand.meaning().withSlots(same -> same, _ -> field);
            case Rule rule -> meaningOf(registersOf(rule), field, decided.bits.get(slot));
          };
      code = code.bind(slot, own);
    }
    return code.withSlots(same -> same, leaf -> decide(leaf, decided));
  }

  private static Meaning meaningOf(RegisterRule rule, Expr field, @Nullable Long bits) {
    for (var choice : rule.choices.entrySet()) {
      if (bits != null && choice.getValue().bits() == bits) {
        return Objects.requireNonNull(choice.getKey().meaning());
      }
    }
    var value = new Expr.Local(0, rule.file.width());
    return new Meaning(
        List.of(),
        List.of(new Stmt.Set(value, new Expr.Read(rule.file, field))),
        List.of(new Stmt.Write(rule.file, field, value)),
        1);
  }

  private static Expr decide(Expr leaf, Decided decided) {
    if (!(leaf instanceof Expr.Field(int slot, int width))) {
      return leaf;
    }
    return decided.bits.get(slot) instanceof Long bits
        ? Exprs.constant(width, bits)
        : new Expr.Field(decided.twins.getOrDefault(slot, slot), width);
  }

  /** The guard, slot by slot; null if it ties slots together, needs an address or never holds. */
  private static @Nullable List<Expr> conditions(Variant variant, Decided decided) {
    var conditions = new ArrayList<Expr>(Collections.nCopies(variant.slots().size(), Exprs.TRUE));
    var pending = new ArrayDeque<Expr>();
    pending.add(Formulas.substitute(variant.guard(), leaf -> decide(leaf, decided)));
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

  private @Nullable List<String> usual(Variant variant, Decided decided, List<Expr> conditions) {
    var usual = new ArrayList<String>();
    for (int slot = 0; slot < conditions.size(); slot++) {
      int own = decided.twins.getOrDefault(slot, slot);
      String text = decided.bits.get(own) instanceof Long bits ? text(variant, own, bits) : null;
      for (long bits = 0; text == null && bits < enumerated(variant, own); bits++) {
        text =
            Formulas.evaluate(conditions.get(own), bits, 0, 0) == 0
                ? null
                : text(variant, own, bits);
      }
      if (text == null) {
        return null;
      }
      usual.add(text);
    }
    return usual;
  }

  private static long enumerated(Variant variant, int slot) {
    return 1L << Math.min(variant.slots().get(slot).type().width(), MAX_ENUMERATED_BITS);
  }

  private Reading.Chosen chosen(Variant variant, Expr.Read place, List<Expr> conditions) {
    int slot = Fields.in(place.index()).nextSetBit(0);
    var choices = new ArrayList<Reading.Choice>();
    long[] fields = new long[Fields.PORT];
    for (long bits = 0; bits < enumerated(variant, slot); bits++) {
      fields[slot] = bits;
      if (Formulas.evaluate(conditions.get(slot), bits, 0, 0) == 0) {
        continue;
      } else if (variant.slots().get(slot).type() instanceof Rule rule) {
        Optional.ofNullable(choiceOf(rule, bits)).ifPresent(choices::add);
      } else if (text(variant, slot, bits) instanceof String text) {
        int index = (int) Formulas.evaluate(place.index(), fields, 0, 0);
        choices.add(new Reading.Choice(bits, text, List.of(Unit.whole(place.register(), index))));
      }
    }
    return new Reading.Chosen(slot, place.width(), choices);
  }

  private Reading.@Nullable Choice choiceOf(Rule rule, long bits) {
    return registersOf(rule).choices.values().stream()
        .filter(it -> it.bits() == bits)
        .min(Comparator.comparing(Reading.Choice::text))
        .orElse(null);
  }

  private @Nullable String text(Variant variant, int slot, long bits) {
    return switch (variant.slots().get(slot).type()) {
      case Operand operand -> Immediate.text(operand, bits);
      case Rule rule ->
          choiceOf(rule, bits) instanceof Reading.Choice choice ? choice.text() : null;
    };
  }
}
