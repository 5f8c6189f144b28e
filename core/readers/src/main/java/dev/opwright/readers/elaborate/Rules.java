package dev.opwright.readers.elaborate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.Chunk;
import dev.opwright.isa.model.Inliner;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.model.Rule;
import dev.opwright.isa.model.SlotType;
import dev.opwright.isa.model.Spelling;
import dev.opwright.isa.model.Variant;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.Term;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds rules, once for each list of arguments. */
final class Rules {
  private static final int MAX_NESTING = 32;

  final Terms terms;
  final OperandBuilder operands;
  private final IntSupplier unitBits;
  private final Map<String, Optional<Rule>> built = new LinkedHashMap<>();
  private final Set<String> underWay = new HashSet<>();
  private final Set<String> used = new HashSet<>();

  Rules(Terms terms, OperandBuilder operands, IntSupplier unitBits) {
    this.terms = terms;
    this.operands = operands;
    this.unitBits = unitBits;
  }

  /** The rules that can stand as slots of an instruction. */
  List<Rule> subrules() {
    return built.values().stream()
        .flatMap(Optional::stream)
        .filter(it -> !it.hasLooseGroup())
        .toList();
  }

  boolean wasUsed(Declaration.Rule rule) {
    return used.contains(rule.name().text());
  }

  /** What a hole or a format's field is declared as: a type, an operand or a rule. */
  SlotType slotType(Term term, Scope scope) {
    if (term instanceof Term.Call call
        && terms.callee(call.callee(), scope, new Code())
            instanceof Value.Declared(Declaration.Rule rule)) {
      return rule(rule, call.arguments(), scope, term.span());
    }
    return switch (terms.callee(term, scope, new Code())) {
      case Value.OfType(Type type) -> operands.plain(type, term.span());
      case Value.OfSlot(SlotType type) -> type;
      case Value.Declared(Declaration.Rule rule) -> rule(rule, List.of(), scope, term.span());
      case Value other ->
          throw Conversions.notA("a type, an operand or a rule", other, term.span());
    };
  }

  Rule rule(Declaration.Rule declared, List<Term> arguments, Scope caller, Span use) {
    used.add(declared.name().text());
    Builtins.checkCount(declared.parameters().size(), arguments.size(), use);
    Scope scope = Scope.EMPTY;
    for (int at = 0; at < arguments.size(); at++) {
      scope =
          scope.with(
              declared.parameters().get(at).text(), new Value.Deferred(arguments.get(at), caller));
    }
    String name =
        declared.name().text()
            + (arguments.isEmpty()
                ? ""
                : arguments.stream()
                    .map(it -> key(it, caller))
                    .collect(Collectors.joining(", ", "(", ")")));
    if (!built.containsKey(name)) {
      if (underWay.size() == MAX_NESTING || !underWay.add(name)) {
        throw IsaCode.RECURSION.refusal(
            use,
            "rule `" + name + "` holds itself, or rules nest over " + MAX_NESTING + " deep",
            "for a chain of prefixes, write an instruction whose behaviour is `prefix`");
      }
      Scope inner = scope;
      built.put(
          name, Optional.ofNullable(terms.mistakes.attempt(() -> build(name, declared, inner))));
      underWay.remove(name);
    }
    return built.getOrDefault(name, Optional.empty()).orElseThrow(Mistakes.AlreadyReported::new);
  }

  /** Tells one argument from another: by its word or digits, or else by its value. */
  private String key(Term argument, Scope scope) {
    Term origin = Terms.origin(argument, scope).term();
    if (origin instanceof Term.Number number) {
      return number.spelling().replace("+", "");
    }
    return switch (origin instanceof Term.Name
        ? new Value.Nothing()
        : terms.constant(argument, scope)) {
      case Value.Int(BigInteger value) -> value.toString();
      case Value.OfType(Type type) -> type.toString();
      case Value.OfFloat(var format) -> format.toString();
      case Value.Bits(var expr, _) -> expr.toString();
      default -> origin.span().text();
    };
  }

  private Rule build(String name, Declaration.Rule declared, Scope scope) {
    var drafts = new ArrayList<VariantDraft>();
    var expansion = new Expansion(terms);
    boolean[] complete = {true};
    expansion.expand(
        declared.variants(),
        scope,
        (item, round) -> {
          if (!(item instanceof Declaration.Variant variant)
              || variant.marks().replaces()
              || variant.effect().borrowed() != null) {
            throw IsaCode.MISUSE.refusal(
                declared.name().span(),
                "a rule holds only variants with their own code",
                "move the rest to the top level");
          }
          complete[0] &=
              terms.mistakes.succeeds(
                  () -> drafts.add(new VariantDraft(this, variant, round, true)));
        });
    Type type =
        declared.type() != null ? terms.valueType(declared.type(), scope) : commonType(drafts);
    var variants = new ArrayList<Variant>();
    for (VariantDraft draft : drafts) {
      if (type != null && !draft.yields()) {
        terms.mistakes.report(
            draft.span(),
            IsaCode.MISSING,
            "this variant yields nothing, but others of its rule do",
            "add => and its value");
      }
      Variant variant = draft.variant(draft.asPart(type));
      complete[0] &= variant != null;
      variants.addAll(variant == null ? List.of() : inlineLoose(variant));
    }
    if (!complete[0] || (type == null && drafts.stream().anyMatch(VariantDraft::yields))) {
      throw new Mistakes.AlreadyReported();
    }
    Span span = declared.name().span();
    if (variants.isEmpty()) {
      throw IsaCode.MISSING.refusal(span, "rule `" + name + "` has no variants", "add one");
    }
    return new Rule(name, span, groups(variants), variants, type);
  }

  /** That of the first variant that has one, or else the narrowest that holds every constant. */
  private static @Nullable Type commonType(List<VariantDraft> drafts) {
    int width = 0;
    boolean negative = false;
    for (VariantDraft draft : drafts) {
      Value value = draft.yielded();
      if (value instanceof Value.Int(BigInteger number)) {
        width = Math.max(width, Math.max(1, number.bitLength()));
        negative |= number.signum() < 0;
      } else if (value != null) {
        return value instanceof Value.Place place
            ? place.type()
            : Conversions.bits(value, draft.span(), new Code()).type();
      }
    }
    return width == 0
        ? null
        : negative
            ? Type.signed(Math.min(Type.MAX_WIDTH, width + 1))
            : Type.unsigned(Math.min(Type.MAX_WIDTH, width));
  }

  /** A group is fixed if it can be one piece of one word, the same width in every variant. */
  private List<Rule.Group> groups(List<Variant> variants) {
    var names = new LinkedHashSet<String>();
    variants.forEach(variant -> names.addAll(variant.groups().keySet()));
    var groups = new ArrayList<Rule.Group>();
    int unit = unitBits.getAsInt();
    int fixedBits = 0;
    for (String name : names) {
      int width = widthOf(variants.getFirst().group(name));
      boolean loose = fixedBits + width > 64;
      for (Variant variant : variants) {
        List<Chunk> chunks = variant.group(name);
        loose |=
            widthOf(chunks) != width || (width > unit && width % unit == 0 && chunks.size() > 1);
      }
      fixedBits += loose ? 0 : width;
      groups.add(new Rule.Group(name, loose ? 0 : width, loose));
    }
    return groups;
  }

  static int widthOf(List<Chunk> chunks) {
    return chunks.stream().mapToInt(it -> ((Chunk.Bits) it).width()).sum();
  }

  /** Each spelling of the one is joined with each of the other, and can have only one option. */
  private void checkSpellings(Variant outer, Variant inner) {
    Span span = outer.origin().span();
    if (outer.spellings().size() * inner.spellings().size() > Inliner.MAX_SPELLINGS) {
      terms.mistakes.report(
          span,
          IsaCode.TOO_COMPLEX,
          "with its subrules, this has over " + Inliner.MAX_SPELLINGS + " spellings",
          "give some of them fewer");
    }
    for (Spelling around : outer.spellings()) {
      for (Spelling within : inner.spellings()) {
        if (around.option() != null
            && within.option() != null
            && !around.option().equals(within.option())) {
          terms.mistakes.report(
              span,
              IsaCode.MISUSE,
              "this spelling and its subrule's depend on different options",
              "keep one of the options");
        }
      }
    }
  }

  /** One variant for each combination of the variants of its subrules that have loose groups. */
  List<Variant> inlineLoose(Variant variant) {
    for (int slot = 0; slot < variant.slots().size(); slot++) {
      if (variant.slots().get(slot).type() instanceof Rule rule && rule.hasLooseGroup()) {
        var all = new ArrayList<Variant>();
        for (Variant inner : rule.variants()) {
          terms.mistakes.spend(variant.origin().span(), 30 + 2 * variant.template().length());
          checkSpellings(variant, inner);
          Variant merged = Inliner.inline(variant, slot, inner);
          all.addAll(
              Exprs.is(merged.guard(), 0) || merged.origin().modes() == 0
                  ? List.of()
                  : inlineLoose(merged));
        }
        return all;
      }
    }
    return List.of(variant);
  }
}
