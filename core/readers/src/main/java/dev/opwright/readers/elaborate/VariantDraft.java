package dev.opwright.readers.elaborate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Meaning;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.Chunk;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.model.Modes;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Rule;
import dev.opwright.isa.model.SlotType;
import dev.opwright.isa.model.Variant;
import dev.opwright.readers.syntax.BitPiece;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.Term;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A variant on its way to the model. Its text, bits and code each report their own mistakes. */
final class VariantDraft {
  final Declaration.Variant declared;
  final Scope scope;
  final Holes holes;
  private final Terms terms;
  private final List<Variant.Condition> conditions = new ArrayList<>();
  private final @Nullable Map<String, List<Chunk>> groups;
  private Code code = new Code();
  private Declaration.Effect effect;
  private @Nullable Value yielded;
  private boolean broken;
  private long modes = Modes.ALWAYS;

  VariantDraft(Rules rules, Declaration.Variant declared, Scope scope, boolean inRule) {
    this.terms = rules.terms;
    this.declared = declared;
    this.scope = scope;
    this.effect = declared.effect();
    var formatFields = new LinkedHashMap<String, Format.Field>();
    for (BitPiece piece : declared.bits()) {
      BitPiece.Formatted formatted = BitsBuilder.asFormatted(piece, scope, terms);
      if (formatted != null) {
        formatFields.putAll(BitsBuilder.formatOf(formatted, scope, terms).fields());
      }
    }
    this.holes = new Holes(rules, declared.spellings(), formatFields, scope);
    var bits =
        terms.mistakes.attempt(
            () -> new BitsBuilder(terms, holes, inRule).build(declared.bits(), scope));
    boolean sound = true;
    for (Term test : declared.conditions()) {
      Expr formula =
          terms.mistakes.attempt(
              () ->
                  withoutModes(
                      rules.operands.fixedFormula(
                          test, Type.BIT, holes.scope(modeFields(), Selectors::rawBits)),
                      test));
      sound &=
          formula != null && conditions.add(new Variant.Condition(formula, test.span().text()));
    }
    this.groups = sound ? bits : null;
    emit(effect, scope);
  }

  /** In a condition, the modes are the fields after the slots. */
  private Scope modeFields() {
    Scope inner = scope;
    int field = holes.slots.size();
    for (String name : terms.globals.modeNames()) {
      inner = inner.with(name, new Value.Bits(new Expr.Field(field++, 1), Type.BIT));
    }
    return inner;
  }

  /** Takes in a condition on modes, which then leaves nothing to ask of the bits. */
  private Expr withoutModes(Expr formula, Term test) {
    int slots = holes.slots.size();
    if (!Formulas.contains(
        formula, it -> it instanceof Expr.Field field && field.slot() >= slots)) {
      return formula;
    } else if (Formulas.contains(
        formula, it -> it instanceof Expr.Field field && field.slot() < slots)) {
      throw IsaCode.MISUSE.refusal(
          test.span(),
          "this condition is on both modes and operands",
          "give the modes a `where` of their own");
    }
    long[] fields = new long[slots + Modes.MAX];
    for (int setting = 0; setting < Long.SIZE; setting++) {
      for (int mode = 0; mode < Modes.MAX; mode++) {
        fields[slots + mode] = ~setting >> mode & 1;
      }
      modes &= ~((Formulas.evaluate(formula, fields, 0, 0) ^ 1) << setting);
    }
    return Exprs.TRUE;
  }

  Span span() {
    return declared.spellings().getFirst().span();
  }

  Declaration.Effect effect() {
    return effect;
  }

  /** Gives it the code of {@code other}, in place of what it had. */
  void emit(Declaration.Effect other, Scope outer) {
    effect = other;
    code = new Code();
    broken = !terms.mistakes.succeeds(() -> emitCode(holes.scope(outer, this::asPlace)));
  }

  private void emitCode(Scope withSlots) {
    Term cycles = effect.cycles();
    if (cycles != null) {
      code.emit(
          new Stmt.Cycles(
              Conversions.fitUnsigned(
                  terms.evaluate(cycles, withSlots, code), 32, cycles.span(), code)));
    }
    for (int slot = 0; slot < holes.slots.size() && effect.borrowed() == null; slot++) {
      code.emit(new Stmt.Use(slot, Stmt.Use.Phase.PREPARE, new Expr.Local(0, 1)));
    }
    Scope atEnd =
        effect.body() == null ? withSlots : terms.statements.run(effect.body(), withSlots, code);
    yielded =
        effect.yields() == null
            ? null
            : Conversions.asPlace(terms.evaluate(effect.yields(), atEnd, code));
  }

  private Value asPlace(int slot, SlotType type) {
    Type valueType = type.valueType();
    if (valueType == null) {
      return new Value.Nothing();
    }
    // A condition on the slot is taken to exclude its variants that cannot be assigned.
    boolean restricted =
        conditions.stream()
            .anyMatch(
                it ->
                    Formulas.contains(
                        it.formula(),
                        part -> part instanceof Expr.Field field && field.slot() == slot));
    boolean assignable =
        switch (type) {
          case Operand operand -> operand.meaning().write() != null;
          case Rule rule ->
              restricted
                  || rule.variants().stream()
                      .allMatch(it -> it.meaning() == null || it.meaning().write() != null);
        };
    return Places.slot(slot, valueType, assignable);
  }

  boolean yields() {
    return effect.yields() != null;
  }

  /** What it yields; null if nothing, or after a mistake. */
  @Nullable Value yielded() {
    return broken ? null : yielded;
  }

  /** Its code as an instruction: null if it gives none, or borrows it. */
  @Nullable Meaning asInstruction() {
    return broken || effect.body() == null ? null : ownCode();
  }

  Meaning ownCode() {
    return Meaning.of(code.statements(), code.locals());
  }

  /** Its code as a variant of a rule that yields {@code type}. */
  @Nullable Meaning asPart(@Nullable Type type) {
    Value value = yielded;
    Term term = effect.yields();
    if (broken || type == null || value == null || term == null) {
      return broken ? null : ownCode();
    }
    return terms.mistakes.attempt(() -> Places.meaning(value, type, term.span(), code));
  }

  /** Null if its bits or conditions have a mistake. */
  @Nullable Variant variant(@Nullable Meaning meaning) {
    if (groups == null) {
      return null;
    }
    Declaration.Marks marks = declared.marks();
    Span written =
        effect.body() != null
            ? effect.body().span()
            : effect.borrowed() != null ? effect.borrowed().span() : null;
    var origin =
        new Variant.Origin(
            span(), marks.fallback(), marks.attributes(), marks.doc(), written, modes);
    return new Variant(origin, holes.slots, holes.spellings, groups, conditions, meaning);
  }
}
