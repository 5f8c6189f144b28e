package dev.opwright.modula2.lower;

import dev.opwright.modula2.tree.DataType;
import dev.opwright.modula2.tree.Signature;
import dev.opwright.modula2.tree.Term;
import java.math.BigInteger;

/** Says where a pointer may be made from a number, and which accesses go through a pointer. */
final class Pointers {
  private Pointers() {}

  /** Whether a term's value, its parts aside, may be a number that is taken as an address. */
  static boolean isFromNumber(Term term) {
    return isPointer(term.type())
        && switch (term) {
          case Term.Whole(BigInteger value, _) -> value.signum() != 0;
          case Term.Convert convert -> !isPointer(convert.of().type());
          case Term.Reinterpret cast -> !isPointer(cast.of().type());
          case Term.Part _, Term.Element _ -> overlaysNumber(term);
          default -> false;
        };
  }

  /** Whether a part of a variable shares its place with a variant that is no pointer. */
  private static boolean overlaysNumber(Term term) {
    return switch (term) {
      case Term.Part(Term of, long offset, DataType type) ->
          of.type().actual() instanceof DataType.RecordType fields
                  && fields.members().stream().anyMatch(DataType.Variants.class::isInstance)
                  && fields.fields().values().stream()
                      .anyMatch(
                          it ->
                              it.type().actual() != type.actual()
                                  && !isPointer(it.type())
                                  && it.offset() < offset + type.size()
                                  && offset < it.offset() + it.type().size())
              || overlaysNumber(of);
      case Term.Element element -> overlaysNumber(element.of());
      case Term.Reinterpret _ -> true;
      default -> false;
    };
  }

  /** Whether a structured constant has a pointer that is not NIL. */
  static boolean holdsNumber(Term constant) {
    return isFromNumber(constant)
        || constant instanceof Term.Structure whole
            && whole.pieces().stream().anyMatch(it -> holdsNumber(it.value()));
  }

  /** Whether a callee sees a variable that holds a pointer as WORDs or BYTEs, and may change it. */
  static boolean isExposed(Term actual, Signature.Parameter formal) {
    DataType unit =
        formal.type() instanceof DataType.OpenArray open ? open.element() : formal.type();
    Term variable = actual instanceof Term.Reinterpret cast ? cast.of() : actual;
    return formal.byReference()
        && unit instanceof DataType.Ordinal raw
        && raw.kind() == DataType.Kind.STORAGE
        && holdsPointer(variable.type());
  }

  private static boolean holdsPointer(DataType type) {
    return switch (type.actual()) {
      case DataType.Indexed array -> holdsPointer(array.element());
      case DataType.RecordType whole ->
          whole.fields().values().stream()
              .map(DataType.Field::type)
              .distinct()
              .anyMatch(Pointers::holdsPointer);
      default -> isPointer(type);
    };
  }

  static boolean isPointer(DataType type) {
    return type.actual() instanceof DataType.Pointer
        || type.actual() instanceof DataType.Ordinal ordinal
            && ordinal.kind() == DataType.Kind.ADDRESS;
  }

  /** Whether a variable is reached through a pointer, a VAR parameter or WITH. */
  static boolean isIndirect(Term variable) {
    return switch (variable) {
      case Term.Use use -> use.variable().byReference();
      case Term.Part part -> isIndirect(part.of());
      case Term.Element element -> isIndirect(element.of());
      case Term.Reinterpret cast -> isIndirect(cast.of());
      default -> variable instanceof Term.Target;
    };
  }
}
