package dev.opwright.c.check;

import dev.opwright.c.codes.Warning;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Term;
import dev.opwright.c.tree.Traits;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Compares the arguments of one call of printf, scanf or their like with its format. */
final class Formats {
  private static final Pattern PRINT =
      Pattern.compile(
          "%[-+ #0']*+(\\*|[0-9]*+)(?:\\.(\\*|[0-9]*+))?(hh|ll|[hljztL]?)(.?)", Pattern.DOTALL);
  private static final Pattern SCAN =
      Pattern.compile("%(\\*?)([0-9]*+)(hh|ll|[hljztL]?)(\\[\\^?+]?+[^]]*+]|.?)", Pattern.DOTALL);

  private final Context context;
  private final Traits.Format format;
  private final List<Term> arguments;
  private int next;

  Formats(Context context, Traits.Format format, List<Term> arguments) {
    this.context = context;
    this.format = format;
    this.arguments = arguments;
    this.next = format.first() - 1;
  }

  /** The narrow string literal that a value points to, if it plainly does. */
  static Term.@Nullable Text literal(Term value) {
    Term bare = value instanceof Term.Convert convert ? convert.operand() : value;
    return bare instanceof Term.AddressOf(_, _, Term.Text text) && text.type().target().size() == 1
        ? text
        : null;
  }

  void check(Token call) {
    if (format.format() < 1
        || format.format() > arguments.size()
        || !(literal(arguments.get(format.format() - 1)) instanceof Term.Text text)) {
      return;
    }
    Matcher conversion =
        (format.scans() ? SCAN : PRINT).matcher(new String(text.units(), 0, text.units().length));
    while (conversion.find()) {
      String letter = conversion.group(4);
      if (letter.equals("$")) {
        return;
      }
      if (letter.equals("%")) {
        continue;
      }
      CType wanted = letter.isEmpty() ? null : wanted(conversion.group(3), letter.charAt(0));
      if (wanted == null) {
        context.reporter.warn(
            Warning.FORMAT, text.at(), "`" + conversion.group().strip() + "` is no conversion");
        return;
      }
      boolean star = conversion.group(1).equals("*");
      for (int i = 1; i <= 2 && !format.scans(); i++) {
        if ("*".equals(conversion.group(i))) {
          take(call, "*", context.types.integer);
        }
      }
      if (!(format.scans() && star)) {
        take(call, conversion.group(), wanted);
      }
    }
    if (next >= 0 && next < arguments.size()) {
      context.reporter.warn(
          Warning.FORMAT, arguments.get(next).at(), "the format does not use this argument");
    }
  }

  private @Nullable CType wanted(String length, char letter) {
    BasicTypes types = context.types;
    boolean signed = "din".indexOf(letter) >= 0;
    CType type;
    if ("diouxXbBn".indexOf(letter) >= 0) {
      type =
          switch (length) {
            case "hh" -> types.ofRank(1, signed);
            case "h" -> types.ofRank(2, signed);
            case "l" -> types.ofRank(4, signed);
            case "ll", "L" -> types.ofRank(5, signed);
            case "j" -> types.ofWidth(64, signed);
            case "z", "t" -> signed ? types.difference : types.size;
            default -> types.ofRank(3, signed);
          };
    } else if ("aAeEfFgG".indexOf(letter) >= 0) {
      type = length.equals("L") ? types.longReal : length.equals("l") ? types.real : types.single;
    } else if (letter == 'c' || letter == 's' || letter == '[' && format.scans()) {
      type = types.ofPrefix(length.equals("l") ? "L" : "");
    } else if (letter == 'p') {
      type = types.voidPointer;
    } else {
      return null;
    }
    return format.scans() || letter == 's' || letter == 'n'
        ? types.pointerTo(type)
        : types.promotedArgument(type);
  }

  private void take(Token call, String conversion, CType wanted) {
    if (next < 0) {
      return;
    }
    if (next == arguments.size()) {
      context.reporter.warn(Warning.FORMAT, call, "there is no argument for `" + conversion + "`");
    } else if (next < arguments.size() && !fits(wanted, arguments.get(next).type())) {
      context.reporter.warn(
          Warning.FORMAT,
          arguments.get(next).at(),
          "`"
              + conversion
              + "` takes "
              + wanted.quoted()
              + ", but is given "
              + arguments.get(next).type().quoted());
    }
    next++;
  }

  /** As in gcc, the sign does not matter. */
  private static boolean fits(CType wanted, CType given) {
    if (wanted.isPointer() && given.isPointer()) {
      return wanted.target().isVoid() || fits(wanted.target(), given.target());
    }
    return given.isError()
        || (wanted.isInteger() && given.isInteger()
            ? wanted.integral().rank() == given.integral().rank()
            : wanted.shape() == given.shape());
  }
}
