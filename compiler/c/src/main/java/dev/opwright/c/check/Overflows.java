package dev.opwright.c.check;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code __builtin_add_overflow} and its like, for operands and results of any integer types. */
final class Overflows {
  private static final Pattern NAME =
      Pattern.compile("(add|sub|mul)_overflow(_p)?|([su])(add|sub|mul)(l{0,2})_overflow");

  // U is unsigned, and as wide as any of the types. `d` holds the low part of the exact result. A
  // sum fits if it survives the conversion to R, and its high part is the sign of that.
  private static final String ADD =
      "d = (U) a + (U) b, e = (d < (U) a) - (a < 0) - (b < 0) != -((R) d < 0)";
  private static final String SUBTRACT =
      "d = (U) a - (U) b, e = (b < 0) - (a < 0) - ((U) a < (U) b) != -((R) d < 0)";
  private static final String MULTIPLY =
      """
      d = (U) a * (U) b, f = a < 0 ? -(U) a : (U) a, g = b < 0 ? -(U) b : (U) b,
      e = (f | g) >> sizeof(U) * 4 && f != 0 && f * g / f != g
          || ((R) d < 0) != ((a < 0) != (b < 0) && d != 0)\
      """;

  private Overflows() {}

  static boolean has(String name) {
    return name.contains("_overflow") && NAME.matcher(name).matches();
  }

  static Term check(Token at, String name, List<Term> values, Context context) {
    BasicTypes types = context.types;
    Matcher parts = NAME.matcher(name);
    boolean stores = parts.matches() && parts.group(2) == null;
    var operands = new ArrayList<>(values);
    if (parts.group(3) != null) {
      CType type = types.ofRank(3 + parts.group(5).length(), parts.group(3).equals("s"));
      for (int i = 0; i < operands.size(); i++) {
        operands.set(
            i,
            context.conversions.assigned(
                values.get(i), i < 2 ? type : types.pointerTo(type), "the parameter"));
      }
    }
    CType third = operands.get(2).type();
    CType result = !stores ? third : third.isPointer() ? third.target() : CType.VOID;
    if (!operands.get(0).type().isInteger()
        || !operands.get(1).type().isInteger()
        || !result.isInteger()
        || result.isBool()
        || result.is(CType.CONST)) {
      return context.error(
          CCode.MISMATCH,
          at,
          at.quoted() + " takes two integers, and " + (stores ? "a pointer to " : "") + "a third");
    }
    int bits =
        Math.max(
            Math.max(types.integer.bits(), result.bits()),
            Math.max(operands.get(0).type().bits(), operands.get(1).type().bits()));
    CType wide = types.ofWidth(bits, false);
    operands.addAll(Collections.nCopies(4, new Term.Whole(wide, at, 0)));
    String text =
        (name.contains("add") ? ADD : name.contains("sub") ? SUBTRACT : MULTIPLY)
            + (stores ? ", *c = (R) d" : "")
            + ", (_Bool) (e || (U) (R) d != d)";
    return Fragments.expression(
        at, text, Map.of("U", wide, "R", result.unqualified()), operands, context);
  }
}
