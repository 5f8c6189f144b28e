package dev.opwright.readers.elaborate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Limbs;
import dev.opwright.isa.behaviour.Meaning;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.model.NumberStyle;
import dev.opwright.isa.model.NumberStyle.Notation;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Written;
import dev.opwright.readers.elaborate.Value.Bits;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.Template;
import dev.opwright.readers.syntax.Term;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Builds operands: declared ones, and those that a hole makes from a type or a style. */
final class OperandBuilder {
  /** A template that spells names is written out for operands up to this wide. */
  private static final int MAX_NAMED_BITS = 12;

  private final Terms terms;
  private final Supplier<String> hexMark;
  private final List<Operand> all = new ArrayList<>();
  private final Map<List<Object>, Operand> derived = new HashMap<>();

  OperandBuilder(Terms terms, Supplier<String> hexMark) {
    this.terms = terms;
    this.hexMark = hexMark;
  }

  List<Operand> all() {
    return List.copyOf(all);
  }

  /** A number that is its own value. */
  Operand plain(Type type, Span span) {
    Operators.checkedWidth(type.width(), Limbs.BITS, span);
    Operand operand = derived.get(List.<Object>of(type));
    if (operand == null) {
      var field = new Expr.Field(0, type.width());
      Meaning meaning = Places.meaning(new Bits(field, type), type, span, new Code());
      List<Written> written = List.of(new Written.Number("", field, type, NumberStyle.DECIMAL, ""));
      List<Operand.Field> fields = List.of(new Operand.Field("bits", type, 0));
      operand =
          new Operand(
              type.toString(),
              span,
              fields,
              type.width(),
              type,
              meaning,
              field,
              Exprs.TRUE,
              written,
              null,
              null);
      derived.put(List.<Object>of(type), operand);
      all.add(operand);
    }
    return operand;
  }

  /** The same operand, with its number printed in another style. */
  Operand styled(Operand base, String style, Span span) {
    return derived.computeIfAbsent(
        List.of(base, style),
        _ ->
            base.withWritten(
                base.written().stream()
                    .map(
                        way ->
                            way instanceof Written.Number it
                                ? new Written.Number(
                                    it.before(),
                                    it.shown(),
                                    it.type(),
                                    style(style, it.shown(), span),
                                    it.after(),
                                    it.distance())
                                : way)
                    .toList()));
  }

  NumberStyle style(String text, @Nullable Expr shown, Span span) {
    String spec = text.isEmpty() && shown != null && Formulas.usesAddress(shown) ? "#x" : text;
    char last = spec.isEmpty() ? 'd' : spec.charAt(spec.length() - 1);
    Notation notation =
        switch (last) {
          case 'x' -> Notation.HEX;
          case 'X' -> Notation.UPPER_HEX;
          case 'o' -> Notation.OCTAL;
          case 'b' -> Notation.BINARY;
          case 'f' -> Notation.FLOAT;
          default -> Notation.DECIMAL;
        };
    if (notation == Notation.FLOAT && (shown == null || shown.width() != 64)) {
      throw IsaCode.WIDTH.refusal(
          span, "the style `f` shows the 64 bits of a double", "compute those bits");
    }
    // What is printed must read back, so only decimal digits go without their mark.
    String mark =
        switch (shown == null && !spec.contains("#") ? Notation.DECIMAL : notation) {
          case HEX, UPPER_HEX -> hexMark.get();
          case OCTAL -> "0o";
          case BINARY -> "0b";
          case DECIMAL, FLOAT, SINGLE_FLOAT, CHARACTER, CHARACTERS -> "";
        };
    String digits = spec.replaceAll("\\D", "");
    return new NumberStyle(
        notation, spec.startsWith("+"), mark, digits.isEmpty() ? 1 : Integer.parseInt(digits));
  }

  Operand declared(Declaration.Operand declared) {
    Span span = declared.name().span();
    List<Operand.Field> fields = fields(declared);
    int width = fields.getFirst().low() + fields.getFirst().type().width();
    var raw = new Expr.Field(0, width);
    Scope inFields = Scope.EMPTY;
    for (Operand.Field field : fields) {
      inFields = inFields.with(field.name(), Selectors.fieldOf(raw, field));
    }
    var code = new Code();
    Value whole =
        new Bits(raw, fields.size() == 1 ? fields.getFirst().type() : Type.unsigned(width));
    Term term = declared.value();
    Span valueSpan = term == null ? span : term.span();
    Value yielded =
        term == null ? whole : Conversions.asPlace(terms.evaluate(term, inFields, code));
    Bits bits = yielded instanceof Value.Place ? null : Conversions.bits(yielded, valueSpan, code);
    Type type = bits != null ? bits.type() : ((Value.Place) yielded).type();
    Expr value = bits == null ? null : Terms.asFormula(code, bits.expr(), false);
    Meaning meaning = Places.meaning(yielded, type, valueSpan, code);
    Scope scope =
        value == null || inFields.find("value") != null
            ? inFields
            : inFields.with("value", new Bits(value, type));
    Expr condition = Exprs.TRUE;
    for (Term test : declared.conditions()) {
      condition = Exprs.and(condition, fixedFormula(test, Type.BIT, scope));
    }
    List<Written> written = new ArrayList<>();
    if (declared.written().stream().anyMatch(Declaration.Way.Members.class::isInstance)) {
      written.add(members(declared.written(), width, span));
    } else {
      for (Declaration.Way way : declared.written()) {
        written.add(written(way, width, condition, scope));
      }
    }
    if (written.isEmpty()) {
      Bits shown = value != null ? new Bits(value, type) : (Bits) whole;
      written.add(
          new Written.Number("", shown.expr(), shown.type(), style("", shown.expr(), span), ""));
    }
    Term rank = declared.preference();
    if (rank != null && declared.encoder() != null) {
      throw IsaCode.MISUSE.refusal(
          rank.span(),
          "`encode` chooses the encoding, so `prefer` has no effect",
          "keep one of them");
    }
    var operand =
        new Operand(
            declared.name().text(),
            span,
            fields,
            width,
            type,
            meaning,
            value,
            Exprs.and(condition, covered(written, raw)),
            written,
            rank == null ? null : fixedFormula(rank, null, scope),
            encoder(declared.encoder(), written, width));
    all.add(operand);
    return operand;
  }

  private List<Operand.Field> fields(Declaration.Operand declared) {
    var fields = new ArrayList<Operand.Field>();
    int low = 0;
    for (Declaration.Parameter field : declared.fields().reversed()) {
      if (field.type() == null) {
        throw IsaCode.WIDTH.refusal(
            field.name().span(), "a field needs a type", "write " + field.name().text() + ": u8");
      }
      Type type = terms.type(field.type(), Scope.EMPTY);
      fields.addFirst(new Operand.Field(field.name().text(), type, low));
      low = Operators.checkedWidth(low + type.width(), Limbs.BITS, field.name().span());
    }
    if (fields.isEmpty()) {
      throw IsaCode.MISSING.refusal(
          declared.name().span(), "an operand needs a field", "name one, as in (n: u5)");
    }
    return fields;
  }

  /** A formula of the bits alone, which decoding can evaluate wherever they are. */
  Expr fixedFormula(Term term, @Nullable Type type, Scope scope) {
    Expr formula =
        terms.formula(
            term.span(),
            false,
            code ->
                type != null
                    ? terms.fit(term, type, scope, code)
                    : Conversions.bits(terms.evaluate(term, scope, code), term.span(), code)
                        .expr());
    if (Formulas.usesAddress(formula)) {
      throw IsaCode.MISUSE.refusal(
          term.span(),
          "this cannot depend on the instruction's address",
          "use fields and constants only");
    }
    return formula;
  }

  /** Bits that have no name are not legal, unless they can be written as a number. */
  private static Expr covered(List<Written> written, Expr raw) {
    var named = new TreeSet<Long>();
    for (Written way : written) {
      if (way instanceof Written.Members members) {
        return Exprs.equal(
            Exprs.and(raw, Exprs.constant(raw.width(), ~members.mask())),
            Exprs.constant(raw.width(), 0));
      }
      if (!(way instanceof Written.Names names)) {
        return Exprs.TRUE;
      }
      named.addAll(names.byBits().keySet());
    }
    if (raw.width() < 31 && named.size() == 1 << raw.width()) {
      return Exprs.TRUE;
    }
    var runs = new ArrayList<Expr>();
    for (long first : named) {
      if (!named.contains(first - 1)) {
        long last = first;
        while (named.contains(last + 1)) {
          last++;
        }
        Expr offset = Exprs.binary(BinaryOp.SUB, raw, Exprs.constant(raw.width(), first));
        runs.add(
            Exprs.binary(
                BinaryOp.AT_MOST_UNSIGNED, offset, Exprs.constant(raw.width(), last - first)));
      }
    }
    return anyOf(runs);
  }

  private static Expr anyOf(List<Expr> tests) {
    int half = tests.size() / 2;
    return half == 0
        ? tests.isEmpty() ? Exprs.FALSE : tests.getFirst()
        : Exprs.binary(
            BinaryOp.OR, anyOf(tests.subList(0, half)), anyOf(tests.subList(half, tests.size())));
  }

  private Written written(Declaration.Way way, int width, Expr condition, Scope scope) {
    return switch (way) {
      case Declaration.Way.Names(var entries) -> names(entries, width);
      case Declaration.Way.Members _ -> throw new IllegalStateException("a list has no other way");
      case Declaration.Way.Spelled spelled -> spelled(spelled, width, condition, scope);
    };
  }

  /** The first list names the bits, and the others give them further names. */
  private Written members(List<Declaration.Way> ways, int width, Span span) {
    var printed = new LinkedHashMap<Integer, String>();
    var read = new HashMap<String, Integer>();
    String separator = null;
    for (Declaration.Way way : ways) {
      if (!(way instanceof Declaration.Way.Members list)) {
        throw IsaCode.MISUSE.refusal(
            span,
            "an operand that is written as a list has no other way",
            "give the instruction a second spelling, or use a rule");
      }
      separator = separator != null ? separator : list.separator();
      if (list.separator() instanceof String own
          && (!own.equals(separator) || !own.matches("[^\\w\\s.-]+"))) {
        throw IsaCode.MISUSE.refusal(
            list.span(),
            "a list has one separator, of marks other than `-` and `.`",
            "write the likes of list \"/\" (d0, d1)");
      }
      int bit = 0;
      for (Declaration.NameEntry entry : list.entries()) {
        bit =
            entry.value() == null
                ? bit
                : terms.within(entry.value(), Scope.EMPTY, 0, width - 1, "bit");
        if (entry.text() instanceof String name) {
          if (bit >= width || !name.matches("[%$]?[\\w.]+")) {
            throw IsaCode.MISUSE.refusal(
                entry.span(),
                "a member is one word, for one of the operand's " + width + " bits",
                "widen the operand, or correct the name");
          } else if (read.put(name.toLowerCase(Locale.ROOT), bit) instanceof Integer other
              && other != bit) {
            throw IsaCode.DUPLICATE.refusal(
                entry.span(), "`" + name + "` names two bits", "rename one");
          }
          printed.putIfAbsent(bit, name);
        }
        bit++;
      }
    }
    return new Written.Members(printed, read, separator == null ? "," : separator);
  }

  private Written names(List<Declaration.NameEntry> entries, int width) {
    var names = new TreeMap<Long, String>();
    var next = BigInteger.ZERO;
    for (Declaration.NameEntry entry : entries) {
      if (entry.value() != null) {
        next = Conversions.integer(terms.constant(entry.value(), Scope.EMPTY), entry.span());
      }
      long bits = ((Expr.Const) Conversions.constant(next, width, entry.span())).value();
      if (entry.text() != null && names.putIfAbsent(bits, entry.text()) != null) {
        throw IsaCode.DUPLICATE.refusal(
            entry.span(),
            next + " has a name in this list already",
            "put second names in a second list, after |");
      }
      next = next.add(BigInteger.ONE);
    }
    return new Written.Names(names);
  }

  private Written spelled(Declaration.Way.Spelled way, int width, Expr condition, Scope scope) {
    Template template = way.template();
    var texts = new ArrayList<>(List.of(""));
    var numbers = new ArrayList<Bits>();
    var styles = new ArrayList<String>();
    for (Template.Part part : template.parts()) {
      switch (part) {
        case Template.Literal(String text) -> texts.set(texts.size() - 1, text);
        case Template.Hole hole -> {
          Holes.refuseType(hole);
          numbers.add(shown(hole.value(), scope));
          styles.add(hole.style());
          texts.add("");
        }
      }
    }
    String before = texts.getFirst();
    boolean spellsNames =
        numbers.size() != 1
            || (!before.isEmpty() && Character.isLetter(before.charAt(before.length() - 1)));
    if (spellsNames
        && width <= MAX_NAMED_BITS
        && numbers.stream().noneMatch(it -> Formulas.usesAddress(it.expr()))) {
      var names = new TreeMap<Long, String>();
      List<NumberStyle> digits =
          styles.stream().map(it -> style(it, null, template.span())).toList();
      terms.mistakes.spend(template.span(), 1 << width);
      for (long bits = 0; bits < 1L << width; bits++) {
        if (Formulas.evaluate(condition, bits, 0, 0) != 0) {
          var name = new StringBuilder(before);
          for (int at = 0; at < numbers.size(); at++) {
            Bits number = numbers.get(at);
            digits
                .get(at)
                .append(name, Formulas.evaluate(number.expr(), bits, 0, 0), number.type());
            name.append(texts.get(at + 1));
          }
          names.put(bits, name.toString());
        }
      }
      return new Written.Names(names);
    }
    if (numbers.size() != 1) {
      throw IsaCode.MISUSE.refusal(
          template.span(),
          "this operand's template must show exactly one number",
          "for several, use a rule with a hole for each");
    }
    Bits number = numbers.getFirst();
    NumberStyle style = style(styles.getFirst(), number.expr(), template.span());
    return new Written.Number(
        before, number.expr(), number.type(), style, texts.getLast(), way.distance());
  }

  private Bits shown(Term term, Scope scope) {
    Type[] type = new Type[1];
    Expr formula =
        terms.formula(
            term.span(),
            false,
            code -> {
              Bits bits = Conversions.bits(terms.evaluate(term, scope, code), term.span(), code);
              type[0] = bits.type();
              return bits.expr();
            });
    return new Bits(formula, type[0]);
  }

  private @Nullable Expr encoder(
      Declaration.@Nullable Function function, List<Written> written, int width) {
    if (function == null) {
      return null;
    }
    Span span = function.name().span();
    List<Written> numbers = written.stream().filter(Written.Number.class::isInstance).toList();
    if (numbers.size() != 1 || function.parameters().size() != 1) {
      throw IsaCode.MISUSE.refusal(
          span,
          "an encoder takes the one number that the operand is written as",
          "write encode(v) = ...");
    }
    Type type = ((Written.Number) numbers.getFirst()).type();
    var number =
        new Operators.Side(
            new Bits(new Expr.Field(0, type.width()), type),
            function.parameters().getFirst().name().span());
    return terms.formula(
        span,
        false,
        code ->
            Conversions.fit(
                terms.statements.invoke(function, List.of(number), span, code),
                Type.unsigned(width),
                function.body().span(),
                code));
  }
}
