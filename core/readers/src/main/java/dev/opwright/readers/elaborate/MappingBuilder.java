package dev.opwright.readers.elaborate;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Meaning;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.model.Mapping;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.Term;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Builds the mappings of registers into memories, and checks that no two share a cell. */
final class MappingBuilder {
  /** The most elements of a file that is mapped as a whole. */
  private static final int MAX_ELEMENTS = 1024;

  private record Placed(Mapping mapping, Span span) {}

  private final Terms terms;
  private final Map<Memory, TreeMap<Long, Placed>> placed = new LinkedHashMap<>();

  MappingBuilder(Terms terms) {
    this.terms = terms;
  }

  List<Mapping> build() {
    return placed.values().stream()
        .flatMap(it -> it.values().stream())
        .map(Placed::mapping)
        .toList();
  }

  void add(Declaration.Mapping declared, Scope scope) {
    Term.Index cell = declared.cell();
    Value space = terms.constant(cell.of(), scope);
    if (!(space instanceof Value.Space(Memory memory, _)) || !memory.holdsRegisters()) {
      throw Conversions.notA("the name of a memory", space, cell.of().span());
    }
    Span where = cell.index().span();
    long address =
        ((Expr.Const)
                Conversions.constant(
                    Conversions.integer(terms.constant(cell.index(), scope), where),
                    memory.addressBits(),
                    where))
            .value();
    Span span = declared.place().span();
    var code = new Code();
    Value value = Conversions.asPlace(terms.evaluate(declared.place(), scope, code));
    if (value instanceof Value.File(List<Register> limbs, Type type)
        && limbs.size() == 1
        && limbs.getFirst() instanceof Register file
        && file.count() <= MAX_ELEMENTS) {
      for (int index = 0; index < file.count(); index++) {
        Value.Place element = Places.register(file, Exprs.constant(file.indexBits(), index), type);
        address =
            add(
                new Mapping(
                    memory,
                    address,
                    StateBuilder.named(file.name() + index, element, span, new Code())),
                span);
      }
    } else if (value instanceof Value.Place || value instanceof Value.Bits) {
      Value.Place place =
          value instanceof Value.Bits bits
              ? new Value.Place(bits.type(), _ -> bits.expr(), null)
              : (Value.Place) value;
      add(new Mapping(memory, address, StateBuilder.named(span.text(), place, span, code)), span);
    } else {
      throw Conversions.notA("a register, a view, or a file of up to " + MAX_ELEMENTS, value, span);
    }
  }

  /** Gives the address after it. A later file's mapping replaces one of the same cells. */
  private long add(Mapping mapping, Span span) {
    Memory memory = mapping.memory();
    if (mapping.place().width() % memory.cellBits() != 0
        || mapping.place().width() > Long.SIZE
        || Long.compareUnsigned(
                mapping.cells() - 1, Type.mask(memory.addressBits()) - mapping.address())
            > 0) {
      throw IsaCode.WIDTH.refusal(
          span,
          "this is no whole number of cells of `"
              + memory.name()
              + "`, up to 64 bits, or passes its end",
          "give it a width of whole cells, as in u7(0) ++ flag");
    }
    Meaning meaning = mapping.place().meaning();
    if (Stream.of(
            meaning.prepare(),
            meaning.read(),
            Objects.requireNonNullElse(meaning.write(), List.<Stmt>of()))
        .flatMap(it -> Stmt.all(it).stream())
        .anyMatch(MappingBuilder::steers)) {
      throw IsaCode.MISUSE.refusal(
          span,
          "a mapped register cannot jump, skip, stop, wait or trap",
          "set a register, and act on it in an `interrupt`");
    }
    TreeMap<Long, Placed> others =
        placed.computeIfAbsent(memory, _ -> new TreeMap<>(Long::compareUnsigned));
    if (others.floorEntry(mapping.last()) instanceof Map.Entry<Long, Placed> entry
        && Long.compareUnsigned(entry.getValue().mapping.last(), mapping.address()) >= 0) {
      Placed other = entry.getValue();
      if (other.span.source().equals(span.source())
          || entry.getKey() != mapping.address()
          || other.mapping.cells() != mapping.cells()) {
        throw new Refusal(
            Diagnostic.at(
                    IsaCode.DUPLICATE,
                    span,
                    "%s[%#x] is mapped twice".formatted(memory.name(), entry.getKey()))
                .with(other.span, "first mapped here")
                .withHelp("move one of them"));
      }
    }
    others.put(mapping.address(), new Placed(mapping, span));
    return mapping.last() + 1;
  }

  private static boolean steers(Stmt stmt) {
    return stmt instanceof Stmt.Jump
        || stmt instanceof Stmt.Trap
        || (stmt instanceof Stmt.Control && stmt != Stmt.Control.HOLD_INTERRUPTS);
  }
}
