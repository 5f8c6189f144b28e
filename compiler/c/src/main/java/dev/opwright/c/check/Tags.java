package dev.opwright.c.check;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.codes.Warning;
import dev.opwright.c.options.COptions;
import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.syntax.Declaration;
import dev.opwright.c.syntax.Declarator;
import dev.opwright.c.syntax.Expression;
import dev.opwright.c.syntax.Specifiers;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Enumeration;
import dev.opwright.c.tree.Shape;
import dev.opwright.c.tree.Structure;
import dev.opwright.c.tree.Term;
import dev.opwright.c.tree.Traits;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Declares structures, unions and enumerations. */
final class Tags {
  private final Context context;

  /** Where each type is defined, from its opening brace on. */
  private final Map<Shape, Token> definitions = new IdentityHashMap<>();

  Tags(Context context) {
    this.context = context;
  }

  /** The type that a tag names, or else {@code fresh}, which is then declared. */
  private Shape resolve(@Nullable Token tag, Shape fresh, boolean here, boolean defines) {
    if (tag == null) {
      return fresh;
    }
    Shape known = here ? context.tags.findHere(tag.text()) : context.tags.find(tag.text());
    if (known == null) {
      context.tags.declare(tag.text(), fresh);
      known = fresh;
    } else if (!known.toString().equals(fresh.toString())) {
      context.reporter.error(
          CCode.DUPLICATE, tag, tag.quoted() + " is already the tag of `" + known + "`");
      return fresh;
    }
    if (defines && definitions.putIfAbsent(known, tag) instanceof Token earlier) {
      context.reporter.conflict(
          CCode.DUPLICATE, tag, "`" + known + "` is already defined", earlier);
      return fresh;
    }
    return known;
  }

  private static @Nullable String nameOf(@Nullable Token tag) {
    return tag == null ? null : tag.text();
  }

  CType structure(Specifiers.Members written, boolean alone) {
    List<Declaration> members = written.members();
    var structure =
        (Structure)
            resolve(
                written.tag(),
                new Structure(nameOf(written.tag()), written.at().is(Kind.UNION)),
                alone || members != null,
                members != null);
    Traits traits = context.attributes.read(written.attributes(), new Traits());
    if (members == null) {
      return CType.of(structure);
    }
    boolean packed =
        traits.has(Traits.Flag.PACKED) || context.options.has(COptions.Flag.PACK_STRUCT);
    var layout =
        new Layout(
            structure.isUnion(), packed, written.at().packing(), context.model.maxAlignment() == 1);
    var names = new HashMap<String, Token>();
    Token flexible = null;
    for (Declaration declaration : members) {
      if (!(declaration instanceof Declaration.Names group)) {
        context.declarations.assertion((Declaration.StaticAssertion) declaration);
        continue;
      }
      Specifiers specifiers = group.specifiers();
      if (!specifiers.storage().isEmpty()) {
        context.reporter.error(
            CCode.BAD_DECLARATION,
            specifiers.storage().getFirst(),
            "a member cannot be " + specifiers.storage().getFirst().quoted());
      }
      CType base = context.typeBuilder.base(specifiers, false);
      for (Declaration.Item item : items(group)) {
        if (flexible != null) {
          context.reporter.error(
              CCode.BAD_TYPE, flexible, "only the last member may be an array without a length");
        }
        CType type = member(specifiers, base, item, layout, names);
        flexible = type.isArray() && !type.isComplete() ? item.declarator().at() : null;
        if (flexible != null && (structure.isUnion() || names.size() < 2)) {
          context.reporter.error(
              CCode.BAD_TYPE,
              flexible,
              "an array without a length must follow another member of a structure");
          flexible = null;
        }
        if (layout.size() > context.types.maxSize()) {
          throw context.reporter.fatal(
              CCode.TOO_LARGE,
              written.at(),
              "`" + structure + "` is too large: the most is " + context.types.maxSize() + " bytes",
              null);
        }
      }
    }
    layout.complete(structure, traits.alignment);
    return CType.of(structure);
  }

  /** A structure with no tag and no declarator is a member without a name. */
  private List<Declaration.Item> items(Declaration.Names group) {
    Specifiers specifiers = group.specifiers();
    if (group.items().isEmpty()
        && specifiers.named() instanceof Specifiers.Members inner
        && inner.tag() == null) {
      return List.of(
          new Declaration.Item(
              new Declarator(inner.at(), false, List.of(), List.of(), List.of()), null, null));
    }
    if (group.items().isEmpty() && !(specifiers.named() instanceof Specifiers.Enumerators)) {
      context.reporter.warn(
          Warning.MISSING_DECLARATIONS, specifiers.at(), "this declares no member");
    }
    return group.items();
  }

  private CType member(
      Specifiers specifiers,
      CType base,
      Declaration.Item item,
      Layout layout,
      Map<String, Token> names) {
    Token at = item.declarator().at();
    String name = item.declarator().isNamed() ? at.text() : null;
    Traits traits = context.attributes.read(specifiers, item.declarator());
    CType type = context.typeBuilder.derive(base, item.declarator(), traits).type();
    if (type.isVariablyModified()) {
      type = context.error(CCode.UNSUPPORTED, at, "a member cannot have a variable length").type();
    } else if (!type.isComplete() && !type.isArray()) {
      type =
          context
              .error(
                  CCode.BAD_TYPE,
                  at,
                  "a member cannot have type "
                      + type.quoted()
                      + (type.isFunction() ? "" : ", which is incomplete"))
              .type();
    }
    for (String each : Structure.namesOf(name, type)) {
      if (names.putIfAbsent(each, at) instanceof Token earlier) {
        context.reporter.conflict(
            CCode.DUPLICATE, at, "there is already a member `" + each + "`", earlier);
      }
    }
    context.attributes.checkAlignas(traits, at, type, item.width() == null);
    int width = item.width() == null ? -1 : width(item.width(), type, name != null);
    if (width < 0) {
      layout.add(name, type, traits);
    } else {
      layout.addBits(name, type, traits, width);
    }
    return type;
  }

  /** Negative after an error. */
  private int width(Expression written, CType type, boolean isNamed) {
    Term.Whole width = context.expressions.constant(written, "the width of a bit-field");
    if (width == null || type.isError()) {
      return -1;
    }
    int most = type.isBool() ? 1 : type.bits();
    if (!type.isInteger() || type.is(CType.ATOMIC)) {
      context.reporter.error(
          CCode.BAD_TYPE, written.at(), "a bit-field is a plain integer, not " + type.quoted());
    } else if (width.value() < (isNamed ? 1 : 0) || width.value() > most) {
      context.reporter.error(
          CCode.BAD_TYPE,
          written.at(),
          "a bit-field of type "
              + type.quoted()
              + " has 1 to "
              + most
              + " bits, not "
              + width.value());
    } else {
      return (int) width.value();
    }
    return -1;
  }

  CType enumeration(Specifiers.Enumerators written) {
    List<Specifiers.Enumerator> constants = written.constants();
    var enumeration =
        (Enumeration)
            resolve(
                written.tag(),
                new Enumeration(nameOf(written.tag())),
                constants != null,
                constants != null);
    CType type = CType.of(enumeration);
    Traits traits = context.attributes.read(written.attributes(), new Traits());
    if (written.underlying() != null) {
      CType fixed = context.typeBuilder.base(written.underlying(), false);
      if (fixed.isInteger()) {
        enumeration.complete(fixed.integral());
      } else if (!fixed.isError()) {
        context.reporter.error(
            CCode.BAD_TYPE,
            written.underlying().at(),
            "an enumeration is held in an integer, not in " + fixed.quoted());
      }
    }
    if (constants == null) {
      return type;
    }
    boolean isFixed = type.isInteger();
    BigInteger next = BigInteger.ZERO;
    boolean signed = false;
    int bits = 0;
    for (Specifiers.Enumerator constant : constants) {
      Term.Whole given =
          constant.value() == null
              ? null
              : context.expressions.constant(
                  constant.value(), "the value of " + constant.name().quoted());
      BigInteger value = given == null ? next : Folding.big(given);
      signed |= value.signum() < 0;
      bits = Math.max(bits, value.bitLength());
      CType own =
          isFixed
              ? type
              : fits(value, context.types.integer)
                  ? context.types.integer
                  : given != null
                      ? given.type()
                      : context.types.ofWidth(64, value.bitLength() < 64);
      if (!fits(value, own) || signed && bits == 64) {
        context.reporter.error(
            CCode.TOO_LARGE,
            constant.name(),
            value
                + " does not fit in "
                + (isFixed ? "`" + type.integral().name() + "`" : "the enumeration"));
      }
      context.declare(
          new Binding.Constant(
              constant.name(), Folding.whole(own, constant.name(), value.longValue())));
      enumeration.constants().put(constant.name().text(), value.longValue());
      next = value.add(BigInteger.ONE);
    }
    if (!isFixed) {
      complete(enumeration, constants, bits + (signed ? 1 : 0), signed, traits);
    }
    return type;
  }

  private static boolean fits(BigInteger value, CType type) {
    return type.isSigned()
        ? value.bitLength() < type.bits()
        : value.signum() >= 0 && value.bitLength() <= (type.isBool() ? 1 : type.bits());
  }

  /**
   * As in gcc, it is unsigned if no constant is negative, and constants too wide for an int take
   * its type.
   */
  private void complete(
      Enumeration enumeration,
      List<Specifiers.Enumerator> constants,
      int bits,
      boolean signed,
      Traits traits) {
    int width =
        traits.mode != 0
            ? traits.mode
            : traits.has(Traits.Flag.PACKED) || context.model.shortEnums()
                ? 8
                : context.model.intBits();
    while (width < Math.min(bits, 64)) {
      width *= 2;
    }
    enumeration.complete(context.types.ofWidth(width, signed).integral());
    for (Specifiers.Enumerator constant : constants) {
      Token name = constant.name();
      if (context.names.find(name.text()) instanceof Binding.Constant(_, Term value)
          && value.type().shape() != context.types.integer.shape()) {
        context.names.declare(
            name.text(),
            new Binding.Constant(name, Folding.convert(CType.of(enumeration), name, value)));
      }
    }
  }
}
