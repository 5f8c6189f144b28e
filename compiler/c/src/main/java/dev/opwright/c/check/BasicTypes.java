package dev.opwright.c.check;

import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Shape;
import dev.opwright.il.DataModel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The types that keywords name, as one machine has them. */
final class BasicTypes {
  private static final int INT_RANK = 3;

  final CType bool;
  final CType character;
  final CType integer;
  final CType size;
  final CType difference;
  final CType single;
  final CType real;
  final CType longReal;
  final CType voidPointer;
  final CType nullPointer;

  private final DataModel model;

  /** By rank, from {@code char} at 1 to {@code long long} at 5. */
  private final CType[] signed = new CType[6];

  private final CType[] unsigned = new CType[6];

  BasicTypes(DataModel model) {
    this.model = model;
    String[] names = {"", "char", "short", "int", "long", "long long"};
    int[] widths = {0, 8, 16, model.intBits(), model.longBits(), 64};
    for (int rank = 1; rank < names.length; rank++) {
      signed[rank] = integral(rank == 1 ? "signed char" : names[rank], rank, widths[rank], true);
      unsigned[rank] = integral("unsigned ".concat(names[rank]), rank, widths[rank], false);
    }
    bool = integral("_Bool", 0, 8, false);
    character = integral("char", 1, 8, model.signedChar());
    integer = signed[INT_RANK];
    size = ofWidth(model.pointerBits(), false);
    difference = ofWidth(model.pointerBits(), true);
    single = floating("float", 1, 32);
    real = floating("double", 2, model.doubleBits());
    longReal = floating("long double", 3, model.longDoubleBits());
    voidPointer = pointerTo(CType.VOID);
    nullPointer =
        new CType(
            new Shape.Pointer(CType.VOID, (int) size.size(), size.alignment(), true),
            0,
            0,
            "nullptr_t");
  }

  private CType integral(String name, int rank, int bits, boolean isSigned) {
    return CType.of(
        new Shape.Integral(name, rank, bits / 8, model.alignmentOf(bits / 8), isSigned));
  }

  private CType floating(String name, int rank, int bits) {
    return CType.of(new Shape.Floating(name, rank, bits / 8, model.alignmentOf(bits / 8)));
  }

  CType ofRank(int rank, boolean isSigned) {
    return (isSigned ? signed : unsigned)[rank];
  }

  /** {@code int} if it has that width, and else the first type that has. */
  CType ofWidth(int bits, boolean isSigned) {
    return ofRank(
        bits == model.intBits()
            ? INT_RANK
            : bits == 8 ? 1 : bits == 16 ? 2 : bits == model.longBits() ? 4 : 5,
        isSigned);
  }

  CType pointerTo(CType target) {
    int bytes = model.pointerBits() / 8;
    return CType.of(new Shape.Pointer(target, bytes, model.alignmentOf(bytes), false));
  }

  /** The type of the characters of a literal that has this prefix. */
  CType ofPrefix(String prefix) {
    return switch (prefix) {
      case "L" -> ofWidth(model.wideCharBits(), true);
      case "u" -> ofWidth(16, false);
      case "U" -> ofWidth(32, false);
      default -> character;
    };
  }

  /** After the integer promotions. */
  CType promoted(CType type) {
    if (!type.isInteger()) {
      return type;
    }
    Shape.Integral integral = type.integral();
    if (integral.rank() < INT_RANK) {
      return ofRank(INT_RANK, integral.signed() || integral.bits() < model.intBits());
    }
    return type.shape() == integral ? type : CType.of(integral);
  }

  /** After the default argument promotions. */
  CType promotedArgument(CType type) {
    return type.shape() == single.shape() ? real : promoted(type);
  }

  /** The usual arithmetic conversions, of promoted types. */
  CType common(CType left, CType right) {
    if (left.isFloating() || right.isFloating()) {
      return floatingRank(left) >= floatingRank(right) ? left : right;
    }
    CType higher = left.integral().rank() >= right.integral().rank() ? left : right;
    if (left.isSigned() == right.isSigned()) {
      return higher;
    }
    CType withoutSign = left.isSigned() ? right : left;
    return higher.size() > withoutSign.size() ? higher : ofRank(higher.integral().rank(), false);
  }

  private static int floatingRank(CType type) {
    return type.shape() instanceof Shape.Floating floating ? floating.rank() : 0;
  }

  /** The type that keywords such as {@code long unsigned} name; null if they name none. */
  @Nullable CType named(List<Token> words) {
    int longs = 0;
    int shorts = 0;
    int signs = 0;
    int bases = 0;
    boolean isSigned = true;
    Kind base = Kind.INT;
    for (Token word : words) {
      switch (word.kind()) {
        case LONG -> longs++;
        case SHORT -> shorts++;
        case SIGNED, UNSIGNED -> {
          signs++;
          isSigned = word.is(Kind.SIGNED);
        }
        default -> {
          bases++;
          base = word.kind();
        }
      }
    }
    if (bases > 1 || signs > 1 || longs + 2 * shorts > 2) {
      return null;
    }
    boolean alone = words.size() == 1;
    return switch (base) {
      case INT -> ofRank(INT_RANK + longs - shorts, isSigned);
      case CHAR -> longs + shorts > 0 ? null : alone ? character : ofRank(1, isSigned);
      case DOUBLE -> alone ? real : longs == 1 && signs == 0 ? longReal : null;
      case FLOAT -> alone ? single : null;
      case BOOL -> alone ? bool : null;
      case VOID -> alone ? CType.VOID : null;
      default -> null;
    };
  }

  /** The largest size of a type, in bytes. */
  long maxSize() {
    return model.pointerBits() == 16
        ? 0xffff
        : model.pointerBits() == 32 ? Integer.MAX_VALUE : 1L << 56;
  }
}
