package dev.opwright.readers.elaborate;

import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.Chunk;
import dev.opwright.isa.model.Chunk.Bits;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.model.Rule;
import dev.opwright.readers.syntax.BitPiece;
import dev.opwright.readers.syntax.Numeral;
import dev.opwright.readers.syntax.Term;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lays out one variant's bits, and checks that each bit of each slot is placed. */
final class BitsBuilder {
  private final Terms terms;
  private final Holes holes;
  private final Scope scope;
  private final boolean inRule;
  private final Map<String, List<Chunk>> groups = new LinkedHashMap<>();
  private final BitSet placed = new BitSet();
  private final Set<Chunk.Loose> placedLoose = new HashSet<>();
  private String group = "";

  BitsBuilder(Terms terms, Holes holes, boolean inRule) {
    this.terms = terms;
    this.holes = holes;
    this.scope = holes.scope(Selectors::rawBits);
    this.inRule = inRule;
  }

  /** The formats that some bits use, by piece. A bare name is a format with nothing given. */
  static BitPiece.@Nullable Formatted asFormatted(BitPiece piece, Scope scope, Terms terms) {
    if (piece instanceof BitPiece.Value(Span span, Term.Name name, var width)
        && width == null
        && Terms.origin(name, scope).term() instanceof Term.Name own
        && terms.globals.declaresFormat(own.text())) {
      return new BitPiece.Formatted(span, name, List.of());
    }
    return piece instanceof BitPiece.Formatted formatted ? formatted : null;
  }

  static Format formatOf(BitPiece.Formatted piece, Scope scope, Terms terms) {
    return switch (terms.constant(piece.format(), scope)) {
      case Value.OfFormat(Format format) -> format;
      case Value other -> throw Conversions.notA("a format", other, piece.format().span());
    };
  }

  /** {@code outer} is the scope without the slots, whose names may also be those of formats. */
  Map<String, List<Chunk>> build(List<BitPiece> pieces, Scope outer) {
    boolean complete = true;
    for (BitPiece piece : pieces) {
      complete &= terms.mistakes.succeeds(() -> add(piece, outer));
    }
    for (int slot = 0; complete && slot < holes.slots.size(); slot++) {
      checkPlaced(slot);
    }
    if (!complete) {
      throw new Mistakes.AlreadyReported();
    }
    return groups;
  }

  private void add(BitPiece piece, Scope outer) {
    boolean namesSlot =
        piece instanceof BitPiece.Value(_, Term.Name name, _) && holes.indexOf(name.text()) >= 0;
    BitPiece.Formatted formatted = namesSlot ? null : asFormatted(piece, outer, terms);
    switch (formatted != null ? formatted : piece) {
      case BitPiece.Formatted it -> put(group, word(it, formatOf(it, outer, terms)), it.span());
      case BitPiece.Ignored it -> put(group, Bits.ignored(it.width()), it.span());
      case BitPiece.Value it -> value(it);
      case BitPiece.Word it -> {
        List<Chunk> chunks = groups.computeIfAbsent(group, _ -> new ArrayList<>());
        int start = chunks.size();
        it.pieces().forEach(part -> add(part, outer));
        List<Chunk> parts = chunks.subList(start, chunks.size());
        Bits word = Bits.join(parts);
        parts.clear();
        chunks.add(word);
      }
      case BitPiece.Group it -> {
        if (!inRule) {
          throw IsaCode.MISUSE.refusal(
              it.span(),
              "only a rule's variants have groups of bits",
              "place a subrule's group as operand.group");
        }
        group = it.name();
      }
    }
  }

  private void put(String into, Chunk chunk, Span span) {
    if (chunk instanceof Chunk.Loose loose && !placedLoose.add(loose)) {
      throw IsaCode.DUPLICATE.refusal(
          span, "this places a group whose length varies a second time", "place it once");
    }
    groups
        .computeIfAbsent(into, _ -> new ArrayList<>())
        .add(chunk instanceof Bits bits ? place(bits) : chunk);
  }

  /** A slot's bit is read where it first stands. Each further copy is computed from that one. */
  private Bits place(Bits bits) {
    int[] sources = new int[bits.width()];
    var computed = new HashMap<>(bits.computed());
    for (int at = 0; at < sources.length; at++) {
      int source = bits.at(at);
      sources[at] = source;
      if (source >= 0 && placed.get(source)) {
        int slot = Bits.slotOf(source);
        sources[at] = Bits.COMPUTED;
        computed.put(
            at,
            Exprs.slice(
                new Expr.Field(slot, holes.slots.get(slot).type().width()), Bits.bitOf(source), 1));
      } else if (source >= 0) {
        placed.set(source);
      }
    }
    return new Bits(sources, computed);
  }

  private void value(BitPiece.Value piece) {
    Term term = piece.value();
    if (piece.width() != null) {
      int width = terms.within(piece.width(), scope, 1, 64, "width");
      put(group, sized(term, width), piece.span());
      return;
    }
    Term base = term instanceof Term.Member member ? member.of() : term;
    if (base instanceof Term.Name name
        && scope.find(name.text()) instanceof Value.Slot(int slot, Rule rule, _)) {
      String wanted = term instanceof Term.Member member ? member.member().text() : null;
      if (wanted == null || rule.groups().stream().anyMatch(it -> it.name().equals(wanted))) {
        ruleGroups(slot, rule, wanted, piece.span());
        return;
      }
    }
    if (Terms.origin(term, scope).term() instanceof Term.Number number) {
      put(group, literal(number, piece.span()), piece.span());
      return;
    }
    Expr formula =
        terms.formula(
            term.span(),
            false,
            code -> {
              Value value = Conversions.asPlace(terms.evaluate(term, scope, code));
              if (value instanceof Value.Int) {
                throw noWidth(piece.span());
              }
              return Conversions.bits(value, term.span(), code).expr();
            });
    put(group, sources(formula, term.span()), piece.span());
  }

  /** Places one group of a subrule, or all. Within a rule, all keep their names. */
  private void ruleGroups(int slot, Rule rule, @Nullable String wanted, Span span) {
    int low = rule.width();
    for (Rule.Group own : rule.groups()) {
      low -= own.width();
      if ((wanted == null || wanted.equals(own.name())) && (own.loose() || own.width() > 0)) {
        String into = wanted == null && inRule && group.isEmpty() ? own.name() : group;
        put(
            into,
            own.loose() ? new Chunk.Loose(slot, own.name()) : Bits.ofSlot(slot, low, own.width()),
            span);
      }
    }
  }

  private static RuntimeException noWidth(Span span) {
    return IsaCode.WIDTH.refusal(
        span,
        "`" + span.text() + "` has no width among bits",
        "write it in binary or hex, or add one, as in " + span.text() + ":3");
  }

  /** Each binary digit is one bit, each octal digit three and each hex digit four. */
  private static Bits literal(Term.Number number, Span span) {
    String text = number.spelling();
    boolean bare = Numeral.bitsEach(text) == 0;
    String digits = bare ? text : text.substring(2);
    if (bare && !digits.chars().allMatch(digit -> digit == '0' || digit == '1')) {
      throw noWidth(span);
    }
    int bitsEach = Math.max(1, Numeral.bitsEach(text));
    var value = new BigInteger(digits, 1 << bitsEach);
    int[] sources = new int[digits.length() * bitsEach];
    Arrays.setAll(sources, at -> value.testBit(sources.length - 1 - at) ? Bits.ONE : Bits.ZERO);
    return new Bits(sources);
  }

  private Bits sized(Term term, int width) {
    Expr formula =
        terms.formula(
            term.span(), false, code -> terms.fit(term, Type.unsigned(width), scope, code));
    return sources(formula, term.span());
  }

  private static Bits sources(Expr expr, Span span) {
    return switch (expr) {
      case Expr.Const(int width, long value) -> Bits.constant(width, value);
      case Expr.Field(int slot, int width) -> Bits.ofSlot(slot, 0, width);
      case Expr.Slice(Expr.Field field, int low, int width) ->
          Bits.ofSlot(field.slot(), low, width);
      case Expr.Concat(var high, var low, _) ->
          Bits.join(List.of(sources(high, span), sources(low, span)));
      case Expr.Extend(var of, int width, boolean signed) when !signed ->
          Bits.join(List.of(Bits.constant(width - of.width(), 0), sources(of, span)));
      default -> {
        if (Formulas.usesAddress(expr)) {
          throw IsaCode.MISUSE.refusal(
              span,
              "bits cannot depend on the instruction's address",
              "move the computation into the operand's declaration");
        }
        yield Bits.computedBy(expr);
      }
    };
  }

  private Bits word(BitPiece.Formatted piece, Format format) {
    var values = new LinkedHashMap<String, Bits>();
    for (BitPiece.Given given : piece.given()) {
      Term.Name name = given.field();
      Format.Field field = format.fields().get(name.text());
      if (field == null) {
        throw IsaCode.UNKNOWN_NAME.refusal(
            name.span(),
            "format `%s` has no field `%s`".formatted(format.name(), name.text()),
            Suggestions.didYouMean(
                name.text(),
                format.fields().keySet(),
                "it has " + String.join(", ", format.fields().keySet())));
      }
      int width = field.positions().size();
      if (values.put(
              name.text(),
              given.value() == null ? Bits.ignored(width) : sized(given.value(), width))
          != null) {
        throw IsaCode.DUPLICATE.refusal(
            name.span(), "`" + name.text() + "` is given twice", "keep one");
      }
    }
    int[] sources = new int[format.width()];
    Arrays.fill(sources, Bits.IGNORED);
    var computed = new HashMap<Integer, Expr>();
    var missing = new ArrayList<String>();
    format
        .fields()
        .forEach(
            (name, field) -> {
              int slot = holes.indexOf(name);
              Bits bits = values.get(name);
              if (bits == null && slot >= 0) {
                bits = sized(new Term.Name(holes.places.get(slot), name), field.positions().size());
              }
              for (int at = 0; bits != null && at < bits.width(); at++) {
                int position = format.width() - 1 - field.positions().get(at);
                sources[position] = bits.at(at);
                if (bits.computed().get(at) instanceof Expr formula) {
                  computed.put(position, formula);
                }
              }
              if (bits == null) {
                missing.add(name);
              }
            });
    if (!missing.isEmpty()) {
      throw IsaCode.UNDECLARED_BITS.refusal(
          piece.span(),
          "the bits of `" + String.join("`, `", missing) + "` are left undeclared",
          "show {%1$s} in the template, fix it with %1$s: 0, or ignore it with %1$s: ?"
              .formatted(missing.getFirst()));
    }
    return new Bits(sources, computed);
  }

  private void checkPlaced(int slot) {
    var type = holes.slots.get(slot).type();
    String name = holes.slots.get(slot).name();
    BitSet missing = placed.get(Bits.sourceOf(slot, 0), Bits.sourceOf(slot, type.width()));
    missing.flip(0, type.width());
    String what =
        missing.isEmpty()
            ? null
            : missing.cardinality() == type.width()
                ? "`" + name + "`"
                : Format.describe(missing) + " of `" + name + "`";
    for (Rule.Group own : type instanceof Rule rule ? rule.groups() : List.<Rule.Group>of()) {
      if (own.loose() && !placedLoose.contains(new Chunk.Loose(slot, own.name()))) {
        what = "`" + name + (own.name().isEmpty() ? "" : "." + own.name()) + "`";
      }
    }
    if (what != null) {
      throw IsaCode.UNDECLARED_BITS.refusal(
          holes.places.get(slot),
          "the encoding has no place for " + what,
          groups.values().stream()
                  .flatMap(List::stream)
                  .anyMatch(it -> it instanceof Bits bits && !bits.computed().isEmpty())
              ? "add it to the bits as it is: a computed bit only checks the others"
              : "add it to the bits");
    }
  }
}
