package dev.opwright.modula2.check;

import dev.opwright.il.Aggregate;
import dev.opwright.modula2.codes.Modula2Code;
import dev.opwright.modula2.syntax.Expression;
import dev.opwright.modula2.syntax.Name;
import dev.opwright.modula2.syntax.TypeExpression;
import dev.opwright.modula2.tree.DataType;
import dev.opwright.modula2.tree.Feature;
import dev.opwright.modula2.tree.Signature;
import dev.opwright.modula2.tree.Term;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds types from their text, and lays them out as C would. */
record TypeBuilder(Site site) {
  private static final int MAX_SET_ELEMENTS = 1 << 16;
  private static final int MAX_SIZE_BITS = 48;

  /** The type, which takes {@code name} if it is a new one. */
  DataType build(TypeExpression text, @Nullable String name) {
    int pointerSize = site.types().pointer;
    return switch (text) {
      case TypeExpression.Named named -> site.expressions().type(named.name());
      case TypeExpression.Enumeration enumeration -> enumeration(enumeration);
      case TypeExpression.Subrange subrange -> subrange(subrange, name);
      case TypeExpression.ArrayOf array -> array(array, name);
      case TypeExpression.OpenArrayOf array -> {
        DataType element = build(array.element(), null);
        yield element == DataType.INVALID ? element : new DataType.OpenArray(element);
      }
      case TypeExpression.RecordOf record -> record(record, name);
      case TypeExpression.SetOf set -> set(set, name);
      case TypeExpression.PointerTo pointer ->
          new DataType.Pointer(
              name != null
                  ? name
                  : pointer.target() instanceof TypeExpression.Named
                      ? pointer.span().text()
                      : "a pointer",
              pointerSize,
              site.meanings().defer(() -> build(pointer.target(), null)));
      case TypeExpression.Heading heading ->
          new DataType.ProcedureType(
              name != null ? name : "a procedure type",
              pointerSize,
              site.meanings().defer(() -> signature(heading, site.scope().module().foreign())));
    };
  }

  DataType enumeration(TypeExpression.Enumeration text) {
    List<Name> literals = text.literals();
    return site.meanings()
        .builtTypes
        .computeIfAbsent(
            text,
            _ -> {
              String shown =
                  literals.stream()
                      .limit(3)
                      .map(Name::text)
                      .collect(Collectors.joining(", ", "(", literals.size() > 3 ? ", ...)" : ")"));
              return new DataType.Ordinal(
                  shown,
                  DataType.Kind.ENUMERATION,
                  site.types().word,
                  BigInteger.ZERO,
                  BigInteger.valueOf(literals.size() - 1L),
                  null,
                  false);
            });
  }

  Signature signature(TypeExpression.Heading heading, boolean foreign) {
    var parameters = new ArrayList<Signature.Parameter>();
    for (TypeExpression.Formal formal : heading.formals()) {
      DataType type = build(formal.type(), null);
      parameters.add(new Signature.Parameter(formal.name().text(), formal.byReference(), type));
      if (foreign && !formal.byReference()) {
        gateStructure(type, formal.type());
      }
    }
    TypeExpression resultText = heading.result();
    DataType result = resultText == null ? null : build(resultText, null);
    if (foreign && resultText != null && result != null) {
      gateStructure(result, resultText);
    }
    return new Signature(parameters, heading.variadic(), result, heading.optionalResult(), foreign);
  }

  private void gateStructure(DataType type, TypeExpression text) {
    if (!type.isScalar() && !(type instanceof DataType.Indexed)) {
      site.meanings().features.add(new Feature.Use(Feature.FOREIGN_STRUCTURE, text.span()));
    }
  }

  private DataType subrange(TypeExpression.Subrange text, @Nullable String name) {
    BasicTypes types = site.types();
    Term low = site.expressions().ordinalConstant(text.low());
    Term high = site.expressions().ordinalConstant(text.high());
    Expression baseName = text.base();
    DataType base = baseName != null ? site.expressions().type(baseName) : low.type();
    if (!(low instanceof Term.Whole(BigInteger first, _))
        || !(high instanceof Term.Whole(BigInteger last, _))) {
      return DataType.INVALID;
    }
    if (baseName == null
        && base instanceof DataType.Ordinal ordinal
        && ordinal.kind() == DataType.Kind.WHOLE) {
      base =
          types.natural.holds(first) && types.natural.holds(last)
              ? types.natural
              : Objects.requireNonNullElse(types.holding(first, last), types.longInteger);
    }
    if (!(base instanceof DataType.Ordinal host)) {
      return site.mismatch(text.span(), "an ordinal type", base).type();
    }
    if (site.conversions().assigned(low, host, text.low().span()) == Term.INVALID
        || site.conversions().assigned(high, host, text.high().span()) == Term.INVALID) {
      return DataType.INVALID;
    }
    if (first.compareTo(last) > 0) {
      return site.error(
              Modula2Code.OUT_OF_RANGE, text.span(), "the lower bound is above the upper one")
          .type();
    }
    String shown = "[" + Conversions.show(first, host) + ".." + Conversions.show(last, host) + "]";
    return new DataType.Ordinal(
        name != null ? name : shown, host.kind(), host.size(), first, last, host.base(), false);
  }

  private DataType array(TypeExpression.ArrayOf text, @Nullable String name) {
    DataType index = build(text.index(), null);
    DataType element = build(text.element(), null);
    if (!(index instanceof DataType.Ordinal range)) {
      return site.mismatch(text.index().span(), "an ordinal type", index).type();
    }
    if (element == DataType.INVALID) {
      return element;
    }
    BigInteger size = range.count().multiply(BigInteger.valueOf(element.size()));
    if (size.bitLength() > MAX_SIZE_BITS) {
      return site.error(Modula2Code.TOO_LARGE, text.span(), "this array takes " + size + " bytes")
          .type();
    }
    return new DataType.Array(
        name != null ? name : "ARRAY " + range.name() + " OF " + element.name(),
        range,
        element,
        size.longValue());
  }

  private DataType set(TypeExpression.SetOf text, @Nullable String name) {
    DataType element = build(text.element(), null);
    if (!(element instanceof DataType.Ordinal range)) {
      return site.mismatch(text.element().span(), "an ordinal type", element).type();
    }
    if (range.count().compareTo(BigInteger.valueOf(MAX_SET_ELEMENTS)) > 0) {
      return site.error(
              Modula2Code.TOO_LARGE,
              text.span(),
              "a set has at most " + MAX_SET_ELEMENTS + " elements, not " + range.count())
          .type();
    }
    int word = site.types().word;
    int bytes = Math.ceilDiv(range.count().intValue(), 8);
    int unit = text.packed() && bytes <= 4 ? Math.min(word, bytes == 3 ? 4 : bytes) : word;
    long size = Aggregate.alignUp(bytes, unit);
    return new DataType.SetType(
        name != null ? name : "SET OF " + range.name(), range, size, unit, size == unit);
  }

  private DataType record(TypeExpression.RecordOf text, @Nullable String name) {
    var layout = new RecordLayout();
    List<DataType.Member> members = layout.place(text.members());
    if (layout.end >> MAX_SIZE_BITS != 0) {
      return site.error(
              Modula2Code.TOO_LARGE, text.span(), "this record takes " + layout.end + " bytes")
          .type();
    }
    return new DataType.RecordType(
        name != null ? name : "a record",
        members,
        layout.fields,
        Aggregate.alignUp(layout.end, layout.alignment),
        layout.alignment);
  }

  /** Places fields one after another; the variants of one CASE start at the same offset. */
  private final class RecordLayout {
    private final Map<String, DataType.Field> fields = new HashMap<>();
    private long end;
    private int alignment = 1;

    List<DataType.Member> place(List<TypeExpression.Member> texts) {
      var members = new ArrayList<DataType.Member>();
      for (TypeExpression.Member text : texts) {
        switch (text) {
          case TypeExpression.Fields group -> {
            DataType type = build(group.type(), null);
            group.names().forEach(name -> members.add(field(name, type)));
          }
          case TypeExpression.Variants part -> members.add(variants(part));
        }
      }
      return members;
    }

    private DataType.Variants variants(TypeExpression.Variants text) {
      DataType tagType = build(text.tagType(), null);
      if (!(tagType instanceof DataType.Ordinal)) {
        tagType = site.mismatch(text.tagType().span(), "an ordinal type", tagType).type();
      }
      Name tagName = text.tag();
      DataType.Field tag = tagName == null ? null : field(tagName, tagType);
      // As in a C union, every variant starts where the most strictly aligned one can.
      long start =
          Aggregate.alignUp(
              end,
              firstAlignment(
                  List.of(new TypeExpression.Variants(null, text.tagType(), text.variants()))));
      long longest = end;
      var labels = new Labels(site, tagType);
      var variants = new ArrayList<DataType.Variant>();
      for (TypeExpression.Variant variant : text.variants()) {
        end = start;
        variants.add(new DataType.Variant(labels.add(variant.labels()), place(variant.members())));
        longest = Math.max(longest, end);
      }
      end = longest;
      return new DataType.Variants(tag, tagType, variants);
    }

    private int firstAlignment(List<TypeExpression.Member> members) {
      if (members.isEmpty()) {
        return 1;
      }
      return switch (members.getFirst()) {
        case TypeExpression.Fields group ->
            group.type() instanceof TypeExpression.Named named
                ? build(named, null).alignment()
                : Math.min(site.types().pointer, 8);
        case TypeExpression.Variants part ->
            part.variants().stream()
                .mapToInt(variant -> firstAlignment(variant.members()))
                .max()
                .orElse(1);
      };
    }

    private DataType.Field field(Name name, DataType type) {
      alignment = Math.max(alignment, type.alignment());
      var field = new DataType.Field(type, Aggregate.alignUp(end, type.alignment()));
      end = field.offset() + type.size();
      if (fields.putIfAbsent(name.text(), field) != null) {
        site.error(
            Modula2Code.DUPLICATE,
            name.span(),
            "the field `" + name.text() + "` is declared twice");
      }
      return field;
    }
  }
}
