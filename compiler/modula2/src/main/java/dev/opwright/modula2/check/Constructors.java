package dev.opwright.modula2.check;

import dev.opwright.diagnostics.Span;
import dev.opwright.modula2.codes.Modula2Code;
import dev.opwright.modula2.syntax.Expression;
import dev.opwright.modula2.tree.DataType;
import dev.opwright.modula2.tree.Term;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks the constructors of sets, arrays and records. */
record Constructors(Site site) {
  Term construct(Expression.Braces braces, DataType declared) {
    DataType type = site.visible(declared);
    if (type instanceof DataType.SetType set) {
      return set(braces, set);
    }
    if (!(type instanceof DataType.Array || type instanceof DataType.RecordType)) {
      return site.mismatch(braces.span(), "a set, array or record type", type);
    }
    for (Expression.Element element : braces.elements()) {
      if (element.last() != null
          || (element.times() != null && type instanceof DataType.RecordType)) {
        return site.error(
            Modula2Code.MISMATCH,
            element.first().span(),
            "`..` belongs in a set's constructor, and BY in an array's");
      }
    }
    return type instanceof DataType.Array array
        ? array(braces, array)
        : record(braces, (DataType.RecordType) type);
  }

  /** The component at an offset in a constant; null if it is not known while compiling. */
  static @Nullable Term constantAt(Term whole, long offset, DataType type) {
    if (whole instanceof Term.Text(String bytes, _)) {
      return new Term.Whole(
          BigInteger.valueOf(offset < bytes.length() ? bytes.charAt((int) offset) : 0), type);
    }
    if (whole instanceof Term.Structure(List<Term.Piece> pieces, _, boolean constant) && constant) {
      for (Term.Piece piece : pieces) {
        if (piece.value().type() == type
            && offset >= piece.offset()
            && offset < piece.offset() + piece.count() * type.size()) {
          return piece.value();
        }
      }
    }
    return null;
  }

  private Term set(Expression.Braces braces, DataType.SetType type) {
    DataType.Ordinal range = type.element();
    BigInteger bits = BigInteger.ZERO;
    var members = new ArrayList<Term.Members>();
    boolean valid = true;
    for (Expression.Element element : braces.elements()) {
      Term first = site.expressions().value(element.first(), range);
      Term last = element.last() == null ? first : site.expressions().value(element.last(), range);
      if (element.times() != null) {
        first =
            site.error(
                Modula2Code.MISMATCH,
                element.times().span(),
                "BY belongs in an array's constructor");
      }
      if (first instanceof Term.Whole(BigInteger low, _)
          && last instanceof Term.Whole(BigInteger high, _)) {
        int count = Math.max(0, high.subtract(low).intValue() + 1);
        bits =
            bits.or(
                BigInteger.ONE
                    .shiftLeft(count)
                    .subtract(BigInteger.ONE)
                    .shiftLeft(low.subtract(range.low()).intValue()));
      } else {
        valid &= first.type() != DataType.INVALID && last.type() != DataType.INVALID;
        members.add(new Term.Members(first, element.last() == null ? null : last));
      }
    }
    return !valid
        ? Term.INVALID
        : members.isEmpty() ? new Term.Whole(bits, type) : new Term.SetBuilder(bits, members, type);
  }

  private Term array(Expression.Braces braces, DataType.Array type) {
    List<Expression.Element> elements = braces.elements();
    var pieces = new ArrayList<Term.Piece>();
    long count = 0;
    boolean hasString = false;
    for (Expression.Element element : elements) {
      Term value =
          Conversions.isCharArray(type)
              ? site.expressions().value(element.first())
              : site.expressions().value(element.first(), type.element());
      // As in gm2, strings in an array of characters are joined, and zeros fill the rest.
      if (Conversions.isCharArray(type)
          && element.times() == null
          && value instanceof Term.Text(String bytes, _)) {
        if (elements.size() == 1) {
          return site.conversions().assigned(value, type, braces.span());
        }
        hasString = true;
        for (char each : bytes.toCharArray()) {
          pieces.add(
              new Term.Piece(count++, new Term.Whole(BigInteger.valueOf(each), type.element()), 1));
        }
        continue;
      }
      if (Conversions.isCharArray(type)) {
        value = site.conversions().assigned(value, type.element(), element.first().span());
      }
      long times = 1;
      if (element.times() != null) {
        Term given =
            site.conversions()
                .assigned(
                    site.expressions().constant(element.times()),
                    site.types().sized(4, false),
                    element.times().span());
        if (!(given instanceof Term.Whole(BigInteger repeats, _))) {
          return Term.INVALID;
        }
        times = repeats.longValue();
      }
      pieces.add(new Term.Piece(count * type.element().size(), value, times));
      count += times;
    }
    if (hasString && count < type.size()) {
      pieces.add(
          new Term.Piece(
              count, new Term.Whole(BigInteger.ZERO, type.element()), type.size() - count));
    } else if (!type.index().count().equals(BigInteger.valueOf(count))) {
      return site.error(
          Modula2Code.ARGUMENT_COUNT,
          braces.span(),
          type.name() + " has " + type.index().count() + " elements, not " + count);
    }
    return structure(pieces, type, braces.span());
  }

  private Term record(Expression.Braces braces, DataType.RecordType type) {
    var pieces = new ArrayList<Term.Piece>();
    Iterator<Expression.Element> elements = braces.elements().iterator();
    boolean enough = fill(type.members(), elements, pieces);
    if ((!enough || elements.hasNext())
        && pieces.stream().noneMatch(piece -> piece.value() == Term.INVALID)) {
      return site.error(
          Modula2Code.ARGUMENT_COUNT,
          braces.span(),
          "too " + (enough ? "many" : "few") + " values for " + type.name());
    }
    return structure(pieces, type, braces.span());
  }

  /** Takes a value for each field; a tag's value chooses whose fields follow. */
  private boolean fill(
      List<DataType.Member> members,
      Iterator<Expression.Element> elements,
      List<Term.Piece> pieces) {
    for (DataType.Member member : members) {
      if (!elements.hasNext()) {
        return false;
      }
      Expression next = elements.next().first();
      switch (member) {
        case DataType.Field field ->
            pieces.add(
                new Term.Piece(field.offset(), site.expressions().value(next, field.type()), 1));
        case DataType.Variants part -> {
          Term tag =
              site.conversions()
                  .assigned(site.expressions().constant(next), part.tagType(), next.span());
          if (part.tag() != null || tag == Term.INVALID) {
            pieces.add(new Term.Piece(part.tag() == null ? 0 : part.tag().offset(), tag, 1));
          }
          List<DataType.Member> chosen =
              part.variants().stream()
                  .filter(
                      variant ->
                          variant.labels().isEmpty()
                              || (tag instanceof Term.Whole(BigInteger value, _)
                                  && variant.labels().stream()
                                      .anyMatch(label -> label.holds(value))))
                  .map(DataType.Variant::members)
                  .findFirst()
                  .orElse(List.of());
          if (!fill(chosen, elements, pieces)) {
            return false;
          }
        }
      }
    }
    return true;
  }

  private Term structure(List<Term.Piece> pieces, DataType type, Span span) {
    if (type.size() > 1 << 24) {
      return site.error(Modula2Code.TOO_LARGE, span, "a constructor makes at most 16 MiB");
    }
    if (pieces.stream().anyMatch(piece -> piece.value().type() == DataType.INVALID)) {
      return Term.INVALID;
    }
    return new Term.Structure(
        pieces, type, pieces.stream().allMatch(piece -> piece.value().isConstant()));
  }
}
