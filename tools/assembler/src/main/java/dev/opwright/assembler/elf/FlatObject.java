package dev.opwright.assembler.elf;

import dev.opwright.assembler.decide.Addresses;
import dev.opwright.assembler.decide.Decide;
import dev.opwright.assembler.decide.Layout;
import dev.opwright.assembler.decide.LinkOptions;
import dev.opwright.assembler.decide.LinkedObject;
import dev.opwright.assembler.decide.PlacedFragment;
import dev.opwright.assembler.decide.PlacedSection;
import dev.opwright.assembler.decide.Placer;
import dev.opwright.assembler.emit.Emit;
import dev.opwright.assembler.object.Area;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Definition;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Modified;
import dev.opwright.assembler.object.Expression.Use;
import dev.opwright.assembler.object.Fixup;
import dev.opwright.assembler.object.Fragment;
import dev.opwright.assembler.object.Instruction;
import dev.opwright.assembler.object.Linkage;
import dev.opwright.assembler.object.ObjectFile;
import dev.opwright.assembler.object.Regions;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.object.Unit;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.isa.Processor;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.encode.Candidate;
import dev.opwright.isa.model.Description;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An object as other linkers see it: each section starts at 0 and has fixed bytes. What depends on
 * another address has its longest form, and a relocation.
 */
final class FlatObject implements Placer {
  /** Against a name if it has one, and otherwise against the start of a section. */
  record Relocation(
      int section, long offset, int type, Dependence.@Nullable Base base, long addend) {}

  /**
   * In the place of a section: the target is the instruction at the addend, which needs a label.
   */
  static final int INNER_LABEL = -2;

  /** All that a search depends on. Among the values, the one that is open is null. */
  private record Search(
      Object candidates,
      List<@Nullable Long> values,
      @Nullable String modifier,
      boolean perThread) {}

  final Dependences dependences;

  /** The parts of each section, by the index of the first. */
  final Map<Integer, List<PlacedSection>> sections = new LinkedHashMap<>();

  final Map<Integer, byte[]> contents = new HashMap<>();
  final List<Relocation> relocations = new ArrayList<>();
  private final ObjectFile object;
  private final Processor processor;
  final RelocationKinds kinds;
  private final int[] wholes;
  private final Map<Instruction, Integer> openLengths = new IdentityHashMap<>();

  /** By the indexes of their fragments. */
  private final BitSet closedTails = new BitSet();

  private final Map<Search, RelocationSearch> searches = new HashMap<>();
  private @Nullable Layout layout;

  FlatObject(ObjectFile object, Processor processor) {
    this.object = object;
    this.processor = processor;
    this.kinds = new RelocationKinds(processor.description());
    record Key(String title, @Nullable Unit unit) {}
    var firsts = new HashMap<Key, Integer>();
    wholes = new int[object.sections().size()];
    Arrays.setAll(
        wholes,
        at ->
            firsts.computeIfAbsent(
                new Key(object.sections().get(at).title(), object.sections().get(at).unit()),
                _ -> at));
    dependences = new Dependences(object, processor, wholes);
  }

  Layout layout() {
    return Objects.requireNonNull(layout);
  }

  /** Settles all that the object alone decides. It is false after a finding. */
  boolean flatten(Diagnostics findings) {
    Map<Boolean, List<Fixup>> closed =
        object.fixups().stream()
            .collect(
                Collectors.partitioningBy(
                    it ->
                        it instanceof Fixup.Code code
                            ? dependences.isClosed(code.instruction(), it.fragment())
                            : dependences.of(it.expressions().getFirst()).isNone()));
    List<Fragment> fragments =
        object.fragments().stream()
            .map(
                it ->
                    new Fragment(
                        it.section(),
                        it.from(),
                        it.to(),
                        isFixed(it.tail()) ? it.tail() : null,
                        null,
                        false))
            .toList();
    List<Section> placeless =
        object.sections().stream()
            .map(
                it ->
                    new Section(
                        it.name(),
                        it.attributes(),
                        Area.whole(it.area().memory()),
                        it.unit(),
                        OptionalLong.empty(),
                        it.alignment()))
            .toList();
    var part =
        new ObjectFile(
            object.id(),
            object.arithmetic(),
            placeless,
            fragments,
            object.bytes(),
            object.symbols(),
            Objects.requireNonNull(closed.get(true)),
            object.requests().stream()
                .filter(
                    it ->
                        it instanceof Request.Assertion check
                            && dependences.of(check.condition()).isNone())
                .toList(),
            object.units(),
            object.pieces());
    var options =
        new LinkOptions(
            null,
            OptionalLong.empty(),
            Set.of(),
            true,
            false,
            false,
            LinkOptions.Roots.USUAL,
            this);
    if (Decide.run(
            processor,
            List.of(part),
            new Regions(processor.description(), OptionalLong.empty(), false),
            options,
            findings)
        == null) {
      return false;
    }
    LinkedObject linked = layout().objects.getFirst();
    for (PlacedFragment fragment : linked.fragments) {
      if (!fragment.owner.live) {
        continue;
      } else if (fragment.tail() instanceof Tail.Growing tail
          && !closedTails.get(fragment.index())
          && openLengths.containsKey(tail.instruction())
          && fragment.tailCells > 0) {
        fragment.encoding =
            relocate(tail.instruction(), fragment, fragment.tailAddress(), fragment.tailBytes());
      } else if (!isFixed(object.fragments().get(fragment.index()).tail())) {
        mark(fragment, fragment.tailAddress());
      }
    }
    for (Fixup fixup : Objects.requireNonNull(closed.get(false))) {
      PlacedFragment fragment = linked.fragments.get(fixup.fragment());
      if (fragment.owner.live && fixup instanceof Fixup.Code code) {
        System.arraycopy(
            relocate(
                code.instruction(), fragment, fragment.addressAt(code.position()), code.length()),
            0,
            linked.bytes,
            code.position(),
            code.length());
      } else if (fragment.owner.live && fixup instanceof Fixup.Data data) {
        relocate(data, fragment);
      }
    }
    checkRest(linked, findings);
    Map<PlacedSection, byte[]> bytes = Emit.contents(layout());
    sections.forEach(
        (index, parts) -> {
          var joined = new ByteArrayOutputStream();
          parts.forEach(it -> joined.writeBytes(bytes.getOrDefault(it, new byte[0])));
          contents.put(index, joined.toByteArray());
        });
    return !findings.hasErrors();
  }

  /**
   * Marks the assertions and the exported values that other linkers cannot work out, and reports
   * what none can.
   */
  private void checkRest(LinkedObject linked, Diagnostics findings) {
    if (object.symbols().lacksPrivateName()) {
      Stream.concat(
              object.fixups().stream().map(Fixup::expressions),
              object.fragments().stream()
                  .map(Fragment::tail)
                  .filter(Objects::nonNull)
                  .map(Tail::expressions))
          .flatMap(List::stream)
          .forEach(it -> it.forEachUse(use -> requireDefinable(use, findings)));
    }
    for (Definition it : object.symbols()) {
      if (it.linkage() != Linkage.LOCAL
          && it.value() instanceof Expression value
          && dependences.ofDefinition(value) instanceof Dependence on
          && !on.isNone()
          && !(on.single() instanceof Dependence.Base base && base.section() >= 0)) {
        linked.fragments.stream()
            .filter(fragment -> fragment.owner.live)
            .findFirst()
            .ifPresentOrElse(
                first -> mark(first, 0),
                () ->
                    findings.add(
                        Objects.requireNonNullElse(it.place(), Text.of("-D", it.name().text()))
                            .finding(
                                AsmCode.UNSUPPORTED,
                                "an object without sections cannot export a value that depends on"
                                    + " other objects")));
      }
    }
    for (Request request : object.requests()) {
      if (request instanceof Request.Assertion check
          && !dependences.of(check.condition()).isNone()
          && linked.fragments.get(check.fragment()).owner.live) {
        mark(linked.fragments.get(check.fragment()), 0);
      }
    }
  }

  /** No other object can define a name that is private to this one. */
  private void requireDefinable(Use use, Diagnostics findings) {
    Definition name = dependences.resolved(use.name());
    if (name.value() == null
        && (name.usage().hidden() || name.usage().temporary())
        && use.written() instanceof Text place) {
      findings.add(place.finding(AsmCode.UNKNOWN_NAME, place.quoted() + " is not defined"));
    }
  }

  /** Whether a tail is one that has a meaning without the other objects. */
  private boolean isFixed(@Nullable Tail tail) {
    return tail == null
        || tail instanceof Tail.Growing
        || !(tail instanceof Tail.Move)
            && tail.expressions().stream().allMatch(it -> dependences.of(it).isNone());
  }

  private void add(
      PlacedFragment fragment,
      long address,
      int type,
      Dependence.@Nullable Base base,
      long addend) {
    relocations.add(
        new Relocation(
            dependences.sectionOf(fragment.index()),
            address * fragment.section().cellBytes(),
            type,
            base,
            addend));
  }

  private void mark(PlacedFragment fragment, long address) {
    add(fragment, address, RelocationKinds.OWN, null, 0);
  }

  /** The address that a base has here. */
  long valueOf(Dependence.Base base) {
    return base.name() == null ? 0 : layout().evaluator.evaluate(new Use(base.name(), null));
  }

  private void relocate(Fixup.Data data, PlacedFragment fragment) {
    Description.Modifier modifier = modifierOf(data.value());
    Dependence on = dependences.of(targetOf(data.value()));
    long address = fragment.addressAt(data.position());
    long value = layout().evaluator.evaluate(targetOf(data.value()));
    int bits = data.cells() * fragment.section().area().memory().cellBits();
    Function<RelocationKind.Action, Optional<RelocationKind>> kind =
        action ->
            kinds.all().stream()
                .filter(
                    it ->
                        it.action() == action
                            && modifier == null
                            && it.bits() == bits
                            && !it.perThread()
                            && !it.throughTable())
                .findFirst();
    if (on.single() instanceof Dependence.Base base
        && kinds.all().stream().filter(it -> it.sets(bits, modifier)).findFirst().orElse(null)
            instanceof RelocationKind set) {
      add(fragment, address, set.number(), base, value - valueOf(base));
    } else if (on.isPerThread()
        && modifier == null
        && on.target() instanceof Dependence.Base base
        && kinds.threadOffset(bits).orElse(null) instanceof RelocationKind set) {
      add(fragment, address, set.number(), base, value - valueOf(base) + set.minus());
    } else if (on.isLinear()
        && on.added().size() == 1
        && on.subtracted().size() == 1
        && !on.isPerThread()
        && kind.apply(RelocationKind.Action.ADD).orElse(null) instanceof RelocationKind add
        && kind.apply(RelocationKind.Action.SUBTRACT).orElse(null)
            instanceof RelocationKind subtract) {
      add(
          fragment,
          address,
          add.number(),
          on.added().getFirst(),
          value - valueOf(on.added().getFirst()) + valueOf(on.subtracted().getFirst()));
      add(fragment, address, subtract.number(), on.subtracted().getFirst(), 0);
    } else if (on.isLinear()
        && on.added().size() == 1
        && on.subtracted().size() == 1
        && on.subtracted().getFirst().section() == dependences.sectionOf(fragment.index())
        && kind.apply(RelocationKind.Action.RELATIVE).orElse(null)
            instanceof RelocationKind relative) {
      add(
          fragment,
          address,
          relative.number(),
          on.added().getFirst(),
          value - valueOf(on.added().getFirst()) + address);
    } else {
      mark(fragment, address);
    }
  }

  private Expression targetOf(Expression argument) {
    return ModifierChains.joined(argument, dependences) instanceof Modified modified
        ? modified.of()
        : argument;
  }

  private Description.@Nullable Modifier modifierOf(Expression argument) {
    return ModifierChains.joined(argument, dependences) instanceof Modified modified
        ? modified.modifier()
        : null;
  }

  /**
   * A register that an instruction cannot take must not pass for a name that another object
   * defines.
   */
  private void refuseRegisters(Instruction instruction) {
    for (int at = 0; at < instruction.arguments().length; at++) {
      Candidate first = instruction.candidates().getFirst();
      boolean isPlace =
          first.target(at) instanceof Candidate.Target.Slot(int slot, _)
              && (first.form() instanceof Form form
                          ? form.operand(slot)
                          : Objects.requireNonNull(first.alias()).slots().get(slot).operand())
                      .value()
                  == null;
      if (instruction.arguments()[at] instanceof Use use
          && dependences.resolved(use.name()).value() == null
          && (isPlace
              || processor.stateNames().find(use.name().text()) != null
                  && processor.matcher().spells(use.name().text()))) {
        Text place = instruction.placeOf(at);
        layout()
            .findings
            .add(
                place.finding(
                    AsmCode.UNKNOWN_NAME,
                    place.quoted() + " cannot stand here, and is not defined as a name"));
      }
    }
  }

  /**
   * The arguments that depend on an address or, if none does, the last, which then counts from one.
   */
  private int[] openArguments(Expression[] arguments) {
    int[] open = new int[arguments.length];
    int count = 0;
    for (int at = 0; at < arguments.length; at++) {
      if (!dependences.of(arguments[at]).isNone()) {
        open[count++] = at;
      }
    }
    return count > 0 || arguments.length == 0
        ? Arrays.copyOf(open, count)
        : new int[] {arguments.length - 1};
  }

  private @Nullable RelocationSearch search(Instruction instruction) {
    Expression[] arguments = instruction.arguments();
    int[] open = openArguments(arguments);
    if (open.length != 1) {
      return null;
    }
    layout().evaluator.begin();
    long[] values = instruction.values(layout().evaluator);
    var others = new ArrayList<@Nullable Long>(values.length);
    for (int at = 0; at < values.length; at++) {
      others.add(at == open[0] ? null : (Long) values[at]);
    }
    Description.Modifier modifier = modifierOf(arguments[open[0]]);
    boolean perThread = dependences.of(targetOf(arguments[open[0]])).isPerThread();
    return searches.computeIfAbsent(
        new Search(
            instruction.candidates().key(),
            others,
            modifier == null ? null : modifier.name(),
            perThread),
        _ ->
            new RelocationSearch(
                processor, kinds, instruction, values, open[0], modifier, perThread));
  }

  /** The bytes that stand in for an instruction, whose relocations are added. */
  private byte[] relocate(
      Instruction instruction, PlacedFragment fragment, long address, int length) {
    RelocationSearch.Found found =
        search(instruction) instanceof RelocationSearch search && search.length() == length
            ? search.run()
            : new RelocationSearch.Found(new byte[length], null);
    Expression target =
        found.uses() == null
            ? Expression.ZERO
            : targetOf(instruction.arguments()[openArguments(instruction.arguments())[0]]);
    Dependence on = dependences.of(target);
    Dependence.Base base = on.target();
    if (found.uses() == null || base == null && !on.isNone() || instruction.sample() != null) {
      refuseRegisters(instruction);
      mark(fragment, address);
      return found.bytes();
    }
    long addend = layout().evaluator.evaluate(target) - (base == null ? 0 : valueOf(base));
    int cellBytes = fragment.section().cellBytes();
    for (RelocationSearch.Use use : found.uses()) {
      boolean namesLabel =
          !use.kind().fields().isEmpty()
              && use.kind().fields().getFirst().modifier() instanceof Description.Modifier it
              && it.looksAtLabel();
      long label =
          use.label() >= 0 ? address + use.label() / cellBytes : base == null ? 0 : valueOf(base);
      if (namesLabel
          && use.label() < 0
          && (addend != 0
              || base == null
              || base.section() != dependences.sectionOf(fragment.index()))) {
        mark(fragment, address);
      } else {
        add(
            fragment,
            address + use.offset() / cellBytes,
            use.kind().number(),
            namesLabel ? new Dependence.Base(INNER_LABEL, null) : base,
            namesLabel ? label : addend);
      }
    }
    return found.bytes();
  }

  @Override
  public void claim(Layout linking) {
    layout = linking;
    for (Binding name : linking.names) {
      name.value = name.isDefined() || name.outer != null ? name.value : Expression.ZERO;
    }
    List<PlacedSection> parts = linking.objects.getFirst().sections;
    for (int at = 0; at < parts.size(); at++) {
      if (parts.get(at).live) {
        sections.computeIfAbsent(wholes[at], _ -> new ArrayList<>()).add(parts.get(at));
      }
    }
    sections
        .values()
        .forEach(it -> it.sort(Comparator.comparingLong(part -> part.section.subsection())));
  }

  @Override
  public boolean place(Addresses addresses) {
    for (List<PlacedSection> parts : sections.values()) {
      long next = 0;
      for (PlacedSection part : parts) {
        next = addresses.placeFrom(part, next);
      }
    }
    return false;
  }

  @Override
  public int openLength(Tail.Growing tail, PlacedFragment fragment) {
    if (closedTails.get(fragment.index())) {
      return 0;
    } else if (openLengths.get(tail.instruction()) instanceof Integer known) {
      return known;
    } else if (dependences.isClosed(tail.instruction(), fragment.index())) {
      closedTails.set(fragment.index());
      return 0;
    }
    int length =
        Math.max(
            tail.least(),
            search(tail.instruction()) instanceof RelocationSearch search
                ? search.length() / fragment.section().cellBytes()
                : 0);
    openLengths.put(tail.instruction(), length);
    return length;
  }
}
