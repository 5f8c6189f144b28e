package dev.opwright.assembler.elf;

import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Choice;
import dev.opwright.assembler.object.Expression.Infix;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Modified;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Expression.Use;
import dev.opwright.assembler.object.Fixup;
import dev.opwright.assembler.object.Instruction;
import dev.opwright.assembler.object.Name;
import dev.opwright.assembler.object.ObjectBuilder;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.Cells;
import dev.opwright.images.ImageCode;
import dev.opwright.images.Symbol;
import dev.opwright.images.elf.Elf;
import dev.opwright.images.elf.ElfFile;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Description;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns an object's relocations into fixups, and into tails where the linker may shorten. */
final class RelocationReader {
  /** Bytes of a section that give way to a tail. */
  record Opening(int offset, int length, Tail tail) {}

  private record Spot(StandardObject.Input input, long offset) {}

  private final StandardObject object;
  private final ObjectBuilder out;
  private final Processor processor;

  /** Names that the file has no symbol for. They are defined once all sections are read. */
  private final Map<Spot, Binding> spots = new HashMap<>();

  /** What the modifier of the instruction at a spot is given, and the labels that ask for it. */
  private final Map<Spot, Expression> arguments = new HashMap<>();

  private final Map<Binding, Spot> askers = new HashMap<>();
  private final Map<Expression, Binding> table = new LinkedHashMap<>();
  private @Nullable Use threadBase;
  private @Nullable List<ObjectReader.Relaxed> relaxed;

  /** Whether every offset has its position, so that a local target needs no name. */
  private boolean isLaidOut;

  RelocationReader(StandardObject object) {
    this.object = object;
    this.out = object.out;
    this.processor = object.reader.processor;
  }

  private RelocationKind kind(StandardObject.Input input, ElfFile.Relocation relocation) {
    if (object.reader.kinds.of(relocation.type()) instanceof RelocationKind kind) {
      requireWithin(input, relocation.offset(), 0);
      return kind;
    } else if (relocation.type() == RelocationKinds.OWN) {
      throw ImageCode.WRONG_KIND.refusal(
          object.name
              + " has been changed by another tool, or is for another variant of this processor",
          "it holds values that relocations cannot express, so build it again");
    }
    throw object.unsupported(
        "a relocation of type " + relocation.type() + " in " + input.part.name());
  }

  private void requireWithin(StandardObject.Input input, long offset, long length) {
    if (offset < 0 || length < 0 || length > input.data.limit() - offset) {
      throw object.file.malformed("a relocation lies outside section " + input.part.name());
    }
  }

  /** Takes the relocations out that become tails. */
  List<Opening> openings(StandardObject.Input input) {
    var openings = new ArrayList<Opening>();
    List<ElfFile.Relocation> all = List.copyOf(input.relocations);
    input.relocations.clear();
    long free = 0;
    for (int at = 0; at < all.size() && input.attributes.kind() != Section.Kind.DROPPED; at++) {
      ElfFile.Relocation relocation = all.get(at);
      RelocationKind kind = kind(input, relocation);
      if (kind.action() == RelocationKind.Action.NONE
          || kind.action() == RelocationKind.Action.RELAX) {
        continue;
      } else if (relocation.offset() < free) {
        throw object.file.malformed("two relocations in " + input.part.name() + " overlap");
      }
      boolean relaxes =
          kind.fields().size() > 1
              && !kind.throughTable()
              && at + 1 < all.size()
              && all.get(at + 1).offset() == relocation.offset()
              && kind(input, all.get(at + 1)).action() == RelocationKind.Action.RELAX;
      Opening opening =
          kind.action() == RelocationKind.Action.ALIGN
              ? padding(input, relocation)
              : relaxes ? statement(input, relocation, kind) : null;
      if (opening == null) {
        input.relocations.add(relocation);
      } else {
        openings.add(opening);
        free = (long) opening.offset + opening.length;
      }
    }
    return openings;
  }

  /** The object holds the most padding that could be needed. */
  private Opening padding(StandardObject.Input input, ElfFile.Relocation relocation) {
    requireWithin(input, relocation.offset(), relocation.addend());
    long multiple = Math.max(1, Long.highestOneBit(relocation.addend()) * 2 / input.cellBytes());
    return new Opening(
        (int) relocation.offset(),
        (int) relocation.addend(),
        new Tail.Align(
            object.place(input, relocation.offset()),
            multiple,
            multiple,
            new Tail.Padding.Usual()));
  }

  private @Nullable Opening statement(
      StandardObject.Input input, ElfFile.Relocation relocation, RelocationKind kind) {
    int offset = (int) relocation.offset();
    int start = input.data.arrayOffset() + offset;
    for (ObjectReader.Relaxed it : relaxed()) {
      int length = it.bytes().length;
      if (length <= input.data.limit() - offset
          && Arrays.equals(input.data.array(), start, start + length, it.bytes(), 0, length)) {
        var instruction =
            new Instruction(
                object.place(input, offset),
                it.match(),
                new Expression[] {target(relocation, kind)},
                null);
        return new Opening(
            offset,
            length,
            new Tail.Growing(
                instruction,
                it.lengths().least() / input.cellBytes(),
                it.lengths().most() / input.cellBytes(),
                null));
      }
    }
    return null;
  }

  private List<ObjectReader.Relaxed> relaxed() {
    if (relaxed == null) {
      relaxed = object.reader.relaxed(object.file);
    }
    return relaxed;
  }

  void addFixups() {
    isLaidOut = true;
    for (StandardObject.Input input : object.inputs) {
      for (int at = 0; input != null && at < input.relocations.size(); ) {
        ElfFile.Relocation first = input.relocations.get(at);
        RelocationKind kind = kind(input, first);
        int end = at + 1;
        if (kind.action() == RelocationKind.Action.OPERANDS) {
          operands(input, first, kind);
        } else {
          while (end < input.relocations.size()
              && input.relocations.get(end).offset() == first.offset()) {
            end++;
          }
          data(input, input.relocations.subList(at, end), kind);
        }
        at = end;
      }
    }
    spots.forEach((spot, name) -> name.value = spot.input.position(spot.offset));
    askers.forEach((label, spot) -> label.modifierArgument = arguments.get(spot));
    // Each entry is a section, so that it goes when the code goes that uses it.
    table.forEach(
        (value, name) -> {
          Text place = Objects.requireNonNull(name.place());
          out.sections()
              .enterNew(place, ".got", Section.Attributes.of(".got", Section.Kind.CONSTANTS));
          int cells = (object.file.wide ? 8 : 4) / out.sections().current().cellBytes();
          out.sections().alignTo(cells);
          name.value = out.sections().here();
          out.fixup(new Fixup.Data(out.sections().fragment(), out.position(), cells, place, value));
          out.value(place, 0, cells);
        });
  }

  private Binding hidden(String text) {
    Binding name = out.name(text);
    name.hidden = true;
    name.kind = Symbol.Kind.LABEL;
    return name;
  }

  private Binding label(StandardObject.Input input, long offset) {
    return spots.computeIfAbsent(new Spot(input, offset), _ -> hidden(input.part.name()));
  }

  private Expression target(ElfFile.Relocation relocation, RelocationKind kind) {
    ElfFile.Entry symbol = object.symbol(relocation.symbol());
    Expression target;
    if (relocation.symbol() == 0) {
      target = new Literal(relocation.addend());
    } else if (symbol.binding() == Elf.STB_LOCAL
        && object.inputAt(symbol.section()) instanceof StandardObject.Input input
        && (symbol.type() != Elf.STT_FUNC || object.reader.functionBits == 0)
        && (isLaidOut || symbol.type() == Elf.STT_SECTION)) {
      boolean ofSection = symbol.type() == Elf.STT_SECTION;
      long offset = ofSection ? relocation.addend() * input.cellBytes() : symbol.value();
      target =
          isLaidOut
              ? plus(input.position(offset), ofSection ? 0 : relocation.addend())
              : new Use(label(input, offset).name, null);
    } else {
      target = plus(new Use(object.binding(relocation.symbol()).name, null), relocation.addend());
    }
    if (kind.perThread()) {
      if (threadBase == null) {
        Binding name = out.name(Name.THREAD_BASE);
        name.temporary = true;
        threadBase = new Use(name.name, null);
      }
      target = new Infix(Operator.SUBTRACT, target, threadBase);
    }
    target = plus(target, -kind.minus());
    return kind.throughTable()
        ? new Use(table.computeIfAbsent(target, _ -> hidden(symbol.name())).name, null)
        : target;
  }

  private static Expression plus(Expression base, long addend) {
    return addend == 0 ? base : new Infix(Operator.ADD, base, new Literal(addend));
  }

  /** Bytes must not be shared with a tail, whose own are gone. */
  private int indexOf(StandardObject.Input input, long offset, int length) {
    requireWithin(input, offset, length);
    int index = input.index(offset);
    int fragment = input.fragmentAt(offset);
    if (offset % input.cellBytes() != 0
        || input.fragmentAt(offset + length - 1) != fragment
        || !out.holds(fragment, index + length)) {
      throw object.file.malformed("two relocations in " + input.part.name() + " overlap");
    }
    return index;
  }

  private void operands(
      StandardObject.Input input, ElfFile.Relocation relocation, RelocationKind kind) {
    Expression target = target(relocation, kind);
    long offset = relocation.offset();
    Text place = object.place(input, offset);
    if (kind.throughTable() && target instanceof Use entry) {
      out.evaluator().binding(entry.name()).setPlace(place);
    }

    for (RelocationKind.Field field : kind.fields()) {
      ByteBuffer data = input.data;
      Form form =
          processor
              .decoder()
              .form(
                  data.array(),
                  data.arrayOffset() + (int) offset,
                  data.arrayOffset() + data.limit());
      int slot = form == null ? -1 : object.reader.slotOf(field, form);
      if (form == null || slot < 0) {
        throw ImageCode.WRONG_KIND.refusal(
            "%s: %s at %s+%#x is on no instruction of %s that takes it"
                .formatted(
                    object.name,
                    kind.name(),
                    input.part.name(),
                    offset,
                    processor.description().name()),
            "build the object for this processor");
      }
      Position site = input.position(offset);
      Expression value = target;
      Expression flip = Expression.ZERO;
      if (field.modifier() instanceof Description.Modifier modifier && modifier.looksAtLabel()) {
        value =
            new Modified(
                modifier,
                offset == relocation.offset()
                    ? askedLabel(relocation)
                    : asking(
                        label(input, relocation.offset()), new Spot(input, relocation.offset())),
                site);
      } else if (field.modifier() instanceof Description.Modifier modifier) {
        if (field.flip() != 0 && object.file.wide) {
          var beyond =
              new Infix(
                  Operator.SHIFT_RIGHT_UNSIGNED,
                  new Modified(modifier, target, site),
                  new Literal(form.operand(slot).width()));
          flip = new Choice(beyond, new Literal(field.flip()), Expression.ZERO);
          value = new Choice(beyond, new Infix(Operator.ADD, target, site), target);
        }
        if (modifier.usesAddress() && Formulas.usesAddress(modifier.formula())) {
          arguments.put(new Spot(input, offset), value);
        }
        value = new Modified(modifier, value, site);
      }
      if (field.below() != 0 && object.file.wide) {
        // The target itself then shows as the value that does not fit.
        value =
            new Choice(
                new Infix(
                    Operator.SHIFT_RIGHT_UNSIGNED,
                    plus(target, (1L << 32) - field.below()),
                    new Literal(32)),
                target,
                value);
      }
      out.fixup(
          new Fixup.Field(
              site.fragment(),
              indexOf(input, offset, form.length()),
              form,
              slot,
              place,
              value,
              flip));
      offset += form.length();
    }
  }

  /** The label of the instruction that has the other half of an address. */
  private Expression askedLabel(ElfFile.Relocation relocation) {
    ElfFile.Entry symbol = object.symbol(relocation.symbol());
    if (!(object.inputAt(symbol.section()) instanceof StandardObject.Input input)) {
      throw object.file.malformed("the second half of an address names no instruction");
    }
    return plus(
        asking(label(input, symbol.value()), new Spot(input, symbol.value())), relocation.addend());
  }

  private Use asking(Binding label, Spot spot) {
    askers.put(label, spot);
    return new Use(label.name, null);
  }

  /** All relocations of one place make one value. */
  private void data(
      StandardObject.Input input, List<ElfFile.Relocation> relocations, RelocationKind first) {
    long offset = relocations.getFirst().offset();
    Cells cells = Objects.requireNonNull(input.area).cells();
    int count =
        first.bits() == 0
            ? lengthOfLeb128(input, offset)
            : Math.ceilDiv(first.bits(), cells.bits());
    int index = indexOf(input, offset, count * cells.bytes());
    long old = 0;
    for (int cell = 0; cell < count && first.bits() > 0; cell++) {
      int from = cells.order() == ByteOrder.BIG_ENDIAN ? cell : count - 1 - cell;
      old =
          old << cells.bits()
              | cells.get(
                  input.data.array(),
                  input.data.arrayOffset() + (int) offset + from * cells.bytes());
    }
    Position site = input.position(offset);
    Expression value = new Literal(old);
    boolean wraps = false;
    for (ElfFile.Relocation relocation : relocations) {
      RelocationKind kind = kind(input, relocation);
      if (kind.bits() != first.bits()
          || kind.action() == RelocationKind.Action.OPERANDS
          || kind.throughTable()
          || relocations.size() > 8) {
        throw object.file.malformed("two relocations in " + input.part.name() + " overlap");
      }
      Expression target = target(relocation, kind);
      wraps =
          kind.action() != RelocationKind.Action.SET
              && (kind.action() != RelocationKind.Action.RELATIVE
                  || kind.bits() % cells.bits() != 0);
      value =
          switch (kind.action()) {
            case ADD -> new Infix(Operator.ADD, value, target);
            case SUBTRACT -> new Infix(Operator.SUBTRACT, value, target);
            case RELATIVE -> new Infix(Operator.SUBTRACT, target, site);
            default ->
                kind.modifier() instanceof Description.Modifier modifier
                    ? new Modified(modifier, target, site)
                    : target;
          };
    }
    Text place = object.place(input, offset);
    if (first.bits() == 0) {
      for (int group = 0; group < count; group++) {
        // The last group has all that is left, so a number that has grown too large does not fit.
        Expression rest = new Infix(Operator.SHIFT_RIGHT_UNSIGNED, value, new Literal(7L * group));
        out.fixup(
            new Fixup.Data(
                site.fragment(),
                index + group,
                1,
                place,
                group + 1 < count
                    ? masked(rest, 0x7F, 0x80)
                    : new Choice(masked(rest, ~0x7F, 0), new Literal(Integer.MAX_VALUE), rest)));
      }
    } else {
      long mask = Type.mask(first.bits());
      out.fixup(
          new Fixup.Data(
              site.fragment(),
              index,
              count,
              place,
              wraps ? masked(value, mask, old & ~mask) : value));
    }
  }

  private static Expression masked(Expression value, long mask, long others) {
    return plus(new Infix(Operator.AND, value, new Literal(mask)), others);
  }

  private int lengthOfLeb128(StandardObject.Input input, long offset) {
    int length = 1;
    while (offset + length <= input.data.limit()
        && length < 10
        && input.data.get((int) offset + length - 1) < 0) {
      length++;
    }
    return length;
  }
}
