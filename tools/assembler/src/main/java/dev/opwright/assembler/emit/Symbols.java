package dev.opwright.assembler.emit;

import dev.opwright.assembler.decide.Layout;
import dev.opwright.assembler.decide.PlacedFragment;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Expression.Use;
import dev.opwright.assembler.object.Pieces;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.object.Tail;
import dev.opwright.images.Symbol;
import dev.opwright.isa.model.AddressMap;
import dev.opwright.isa.model.Description;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** The symbols of an image, and the sections that they are in. */
final class Symbols {
  private static final String USUAL_CODE_MARK = "$x";

  private final Layout layout;
  private final AddressMap addresses;
  private final List<Symbol> all = new ArrayList<>();

  /** Each label, by the fragment that it is in. */
  private final Map<PlacedFragment, List<Symbol>> labels = new HashMap<>();

  Symbols(Layout layout) {
    this.layout = layout;
    this.addresses = AddressMap.of(layout.description);
    for (Binding name : layout.names) {
      if (name.value != null
          && !name.hidden
          && !name.temporary
          && layout.isLive(name)
          && !(name.value instanceof Position in && !layout.location(in).owner.isLoaded())) {
        long size =
            name.size == null
                ? 0
                : layout.evaluator.evaluate(name.size) * layout.description.code().cellBytes();
        all.add(
            new Symbol(
                name.text(),
                layout.evaluator.evaluate(name.value) + baseOf(name.value),
                size,
                addresses.functionBits() != 0
                        && name.value instanceof Use
                        && layout.evaluator.isFunction(name.value)
                    ? Symbol.Kind.FUNCTION
                    : name.kind,
                name.isGlobal(),
                name.value instanceof Position label
                    ? layout.location(label).bankAt(layout.evaluator.evaluate(label))
                    : OptionalInt.empty()));
        if (name.isLabel() && name.value instanceof Position at) {
          labels.computeIfAbsent(layout.location(at), _ -> new ArrayList<>()).add(all.getLast());
        }
      }
    }
  }

  /** In an ELF file, a label counts from where its memory starts. A script has seen to that. */
  private long baseOf(Expression value) {
    return layout.isExecutable() && layout.placer() == null && value instanceof Position at
        ? addresses.baseOf(layout.location(at).section().area().memory()).orElse(0)
        : 0;
  }

  List<Symbol> all() {
    // Each object has its own copy of what an option defines or the linker provides.
    return layout.objects.size() == 1 ? all : all.stream().distinct().toList();
  }

  /**
   * The labels in some runs and, where data stands among code, the marks {@code $d} and {@code $x}.
   */
  List<Symbol> in(List<Run> runs) {
    var symbols = new ArrayList<Symbol>();
    runs.forEach(
        run ->
            run.fragments.forEach(
                fragment -> symbols.addAll(labels.getOrDefault(fragment, List.of()))));
    symbols.addAll(marks(layout.description, runs));
    return symbols;
  }

  static List<Symbol> marks(Description description, List<Run> runs) {
    var symbols = new ArrayList<Symbol>();
    String code = description.section("elf").text("code_mark", USUAL_CODE_MARK);
    // Unmarked code is of the usual kind.
    String current = USUAL_CODE_MARK;
    for (Run run : runs) {
      for (PlacedFragment fragment : run.fragments) {
        Pieces pieces = fragment.object.file.pieces();
        int index =
            run.section.kind() == Section.Kind.CODE
                ? pieces.firstOf(fragment.index())
                : pieces.count();
        for (; index < pieces.count() && pieces.fragmentOf(index) == fragment.index(); index++) {
          String mark = pieces.isCode(index) ? code : "$d";
          if (!mark.equals(current) && marksChange(pieces.get(index), fragment)) {
            current = mark;
            symbols.add(Symbol.label(mark, fragment.addressAt(pieces.get(index).from())));
          }
        }
      }
    }
    return symbols;
  }

  /** Padding belongs to what stands before it. */
  private static boolean marksChange(Pieces.Piece piece, PlacedFragment fragment) {
    return piece.isTail()
        ? fragment.tailCells > 0 && !(fragment.tail() instanceof Tail.Align)
        : piece.to() > piece.from();
  }
}
