package dev.opwright.assembler.dis;

import dev.opwright.assembler.dis.Block.Mark;
import dev.opwright.assembler.dis.Reference.Kind;
import dev.opwright.assembler.dis.Reference.Site;
import dev.opwright.images.Symbol;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.Description.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Names the addresses that a program uses, and words the operands that spell them. */
final class Labels {
  static final String ENTRY = "_start";

  /**
   * An operand as an expression.
   *
   * @param block where its label is; null for a constant
   * @param whole whether it is the address itself, and not a part of it
   */
  record Term(String text, long target, @Nullable Block block, boolean whole) {}

  private record Hole(long place, int slot) {}

  private final Program program;
  private final SourceStyle style;
  private final List<NavigableMap<Long, List<String>>> byBlock = new ArrayList<>();
  private final Set<String> used = new HashSet<>();
  private final Set<Long> named = new HashSet<>();
  private final Set<String> globals = new HashSet<>();
  private final Map<Long, String> anchors = new HashMap<>();
  private final Map<Block, String> loads = new HashMap<>();
  private final Map<Hole, Term> terms = new HashMap<>();

  /** Symbols that label nothing, by their values, and those of them that the source needs. */
  private final Map<Long, Symbol> outside = new HashMap<>();

  private final Map<Long, String> equates = new LinkedHashMap<>();

  /** Code whose address is taken. It may have to stay aligned, as a trap handler must. */
  private final Set<Long> handlers = new HashSet<>();

  Labels(Program program, SourceStyle style, List<Symbol> symbols, OptionalLong entry) {
    this.program = program;
    this.style = style;
    program.blocks.forEach(_ -> byBlock.add(new TreeMap<>()));
    used.add(ENTRY);
    if (entry.isPresent() && program.find(entry.getAsLong(), null) instanceof Block block) {
      define(block, entry.getAsLong(), ENTRY);
      globals.add(ENTRY);
    }
    nameSymbols(symbols);
    boolean programCounts =
        program.uses.stream().anyMatch(it -> isDataPair(it) && it.reference().relative())
            && program.uses.stream().noneMatch(this::isSureAbsolutePair);
    program.uses.stream()
        .sorted(Comparator.comparing(it -> it.reference().kind()))
        .filter(it -> isAddress(it, programCounts))
        .forEach(this::word);
    for (Block block : program.blocks) {
      for (Block.Pointer pointer : new TreeMap<>(block.pointers).values()) {
        term(pointer.target(), block);
        pointer.base().ifPresent(base -> term(base, block));
      }
    }
  }

  private void nameSymbols(List<Symbol> symbols) {
    var placed = new HashSet<Symbol>();
    for (Block block : program.blocks) {
      for (Symbol symbol : block.symbols.stream().sorted(Ranges.PREFERENCE.reversed()).toList()) {
        if (block.markAt(symbol.value()) != Mark.INSIDE && placed.add(symbol)) {
          place(block, symbol);
        }
      }
    }
    for (Symbol symbol : symbols) {
      if (placed.contains(symbol) || !Ranges.isName(symbol)) {
        continue;
      } else if (program.find(symbol.value(), null) instanceof Block block) {
        if (block.markAt(symbol.value()) != Mark.INSIDE) {
          place(block, symbol);
          continue;
        }
      }
      outside.putIfAbsent(symbol.value(), symbol);
    }
  }

  private void place(Block block, Symbol symbol) {
    named.add(symbol.value());
    boolean isEntry = symbol.name().equals(ENTRY);
    if (!isEntry || !at(block, symbol.value()).contains(ENTRY)) {
      String name = isEntry && !globals.contains(ENTRY) ? ENTRY : fresh(symbol.name());
      define(block, symbol.value(), name);
      if (symbol.global() || name.equals(ENTRY)) {
        globals.add(name);
      }
    }
  }

  /** A name like the given one that every dialect takes, and that nothing else has. */
  private String fresh(String wanted) {
    String base = wanted.replaceAll("[^A-Za-z0-9_]", "_").replaceFirst("^(?=\\d)", "_");
    return unique(style.isFreeName(base) ? base : base + "_");
  }

  private String unique(String base) {
    String name = base;
    for (int count = 2; !used.add(name); count++) {
      name = base + "_" + (count < 10 ? count : used.size() + count);
    }
    return name;
  }

  private void define(Block block, long address, String name) {
    byBlock
        .get(block.index)
        .computeIfAbsent(address - block.address, _ -> new ArrayList<>())
        .add(name);
  }

  private boolean isDataPair(Program.Use use) {
    Reference reference = use.reference();
    return reference.sites().size() == 2
        && reference.kind() != Kind.HALVES
        && reference.kind() != Kind.JUMP
        && program.find(reference.target(), use.from()) != null;
  }

  private boolean isSureAbsolutePair(Program.Use use) {
    Reference reference = use.reference();
    return isDataPair(use)
        && !reference.relative()
        && (reference.isCertain()
            || program.hasSymbol(reference.target(), use.from())
            || (program.find(reference.target(), use.from()) instanceof Block block
                && Tables.startsText(block, reference.target())));
  }

  /** In a program that counts its addresses from the code, an absolute pair is a plain number. */
  private boolean isAddress(Program.Use use, boolean programCounts) {
    Reference reference = use.reference();
    long target = reference.target();
    if (reference.isCertain()) {
      return true;
    }
    Block block = program.find(target, use.from());
    if (block == null) {
      return reference.kind() != Kind.HALVES
          && Program.isLarge(target)
          && (outside.containsKey(target) || program.looksLikeAddress(target, use.from()));
    } else if (reference.kind() == Kind.HALVES) {
      return Program.isLarge(target)
          && (named.contains(target) || Tables.startsText(block, target));
    }
    return (reference.kind() == Kind.BASE || !programCounts || reference.sites().size() < 2)
        && (program.hasOneMemory || block.markAt(target) == Mark.CODE)
        && program.looksLikeAddress(target, use.from());
  }

  private void word(Program.Use use) {
    Reference reference = use.reference();
    List<Site> sites = reference.sites();
    boolean isRepeat = reference.relative() && reference.target() == use.address();
    if (sites.size() == 2) {
      wordPair(use, sites.getFirst(), sites.getLast());
    } else if (sites.isEmpty() && reference.kind() == Kind.JUMP && !isRepeat) {
      term(reference.target(), use.from());
    } else if (sites.size() == 1
        && !terms.containsKey(hole(sites.getFirst()))
        && term(reference.target(), use.from()) instanceof Term term) {
      terms.put(hole(sites.getFirst()), term);
    }
  }

  private static Hole hole(Site site) {
    return new Hole(site.place(), site.slot());
  }

  /** Finds the modifiers that give both parts, or else takes them as halves. */
  private void wordPair(Program.Use use, Site first, Site second) {
    Reference reference = use.reference();
    long target = reference.target();
    Term earlier = terms.get(hole(first));
    if (terms.containsKey(hole(second))
        || (earlier != null
            && (earlier.whole || (reference.relative() && earlier.target != target)))) {
      return;
    }
    Modifier upper = modifier(reference, first, first, null);
    Modifier lower = upper == null ? null : modifier(reference, second, first, upper);
    int half = Long.bitCount(program.mask) / 2;
    boolean highFirst = isHalves(target, first, second, half);
    if (lower == null
        && (reference.relative() || !(highFirst || isHalves(target, second, first, half)))) {
      return;
    }
    Term whole = term(target, use.from());
    if (whole == null && !reference.relative()) {
      return;
    }
    String name = whole == null ? style.number(target, 4) : whole.text;
    String one;
    String other;
    if (upper != null && lower != null) {
      one = upper.name() + "(" + name + ")";
      other = lower.name() + "(" + (lower.looksAtLabel() ? anchor(first) : name) + ")";
    } else {
      // Dialects differ on how tightly `+` binds, and a leading parenthesis would mean memory.
      boolean hasPrefixes = half == Byte.SIZE && style.trial.isExpression("<1");
      name = !name.contains("+") ? name : (hasPrefixes ? "(" : "1 * (") + name + ")";
      String high = hasPrefixes ? ">" + name : name + " >> " + half;
      String low = hasPrefixes ? "<" + name : name + " & " + style.number(Type.mask(half), 2);
      one = highFirst ? high : low;
      other = highFirst ? low : high;
    }
    Block block = whole == null ? use.from() : whole.block;
    terms.putIfAbsent(hole(first), new Term(one, target, block, false));
    terms.put(hole(second), new Term(other, target, block, false));
    if (block != null && reference.kind() == Kind.NUMBER && block.markAt(target) == Mark.CODE) {
      handlers.add(target);
    }
  }

  /** A label on the instruction's own line, so that nothing can be put between the two. */
  private String anchor(Site site) {
    return anchors.computeIfAbsent(site.place(), _ -> generated("P_", site.address()));
  }

  @Nullable String anchorAt(long place) {
    return anchors.get(place);
  }

  /** The label of the place where a block is stored, if code refers to that. */
  @Nullable String loadOf(Block block) {
    return loads.get(block);
  }

  private String generated(String prefix, long address) {
    String digits = Long.toHexString(address);
    return unique(prefix + "0".repeat(Math.max(0, 4 - digits.length())) + digits);
  }

  private static boolean isHalves(long target, Site high, Site low, int half) {
    return high.shown() == target >>> half && low.shown() == (target & Type.mask(half));
  }

  /** The first modifier that gives an operand from the target, and counts as the pair does. */
  private @Nullable Modifier modifier(
      Reference reference, Site site, Site first, @Nullable Modifier upper) {
    for (Modifier modifier : program.processor.description().assembly().modifiers()) {
      boolean counts = modifier.looksAtLabel() || Formulas.usesAddress(modifier.formula());
      long[] inputs =
          modifier.looksAtLabel()
              ? new long[] {first.address(), reference.target()}
              : new long[] {reference.target(), 0};
      if (counts == reference.relative()
          && !modifier.equals(upper)
          && (upper != null || !modifier.looksAtLabel())
          && Formulas.evaluate(modifier.formula(), inputs, site.address(), site.address())
              == site.shown()) {
        return modifier;
      }
    }
    return null;
  }

  /** An address by name; null if it is neither in the program nor a symbol's. */
  @Nullable Term term(long target, Block from) {
    if (program.copiedFrom(target) instanceof Block copied) {
      return new Term(
          loads.computeIfAbsent(copied, _ -> generated("D_", target)), target, copied, true);
    }
    Block block =
        program.hasSections && !outside.containsKey(target)
            ? program.findOrEnd(target, from)
            : program.find(target, from);
    if (block == null) {
      return outside.get(target) instanceof Symbol symbol
          ? new Term(equates.computeIfAbsent(target, _ -> fresh(symbol.name())), target, null, true)
          : null;
    }
    long start = target;
    while (block.markAt(start) == Mark.INSIDE) {
      start--;
    }
    String offset = start == target ? "" : "+" + (target - start);
    return new Term(label(block, start) + offset, target, block, true);
  }

  private String label(Block block, long address) {
    if (at(block, address).isEmpty()) {
      define(block, address, generated(block.markAt(address) == Mark.CODE ? "L_" : "D_", address));
    }
    return at(block, address).getFirst();
  }

  List<String> at(Block block, long address) {
    return Objects.requireNonNullElse(
        byBlock.get(block.index).get(address - block.address), List.of());
  }

  /** How many cells into the block the next label after an address is, or else the block's end. */
  long next(Block block, long address) {
    return Objects.requireNonNullElse(
        byBlock.get(block.index).higherKey(address - block.address), block.size);
  }

  @Nullable Term operand(long place, int slot) {
    return terms.get(new Hole(place, slot));
  }

  boolean isGlobal(String name) {
    return globals.contains(name);
  }

  boolean isHandler(long address) {
    return handlers.contains(address);
  }

  Map<Long, String> equates() {
    return new TreeMap<>(equates);
  }
}
