package dev.opwright.c.preprocess;

import dev.opwright.c.options.COptions;
import dev.opwright.il.DataModel;
import java.nio.ByteOrder;

/** The macros that every source starts with. They have gcc's names, which headers rely on. */
final class Predefined {
  private static final String FIXED =
      """
      __OPWRIGHT__ 1
      __STDC__ 1
      __STDC_NO_COMPLEX__ 1
      __STDC_NO_THREADS__ 1
      __ATOMIC_RELAXED 0
      __ATOMIC_CONSUME 1
      __ATOMIC_ACQUIRE 2
      __ATOMIC_RELEASE 3
      __ATOMIC_ACQ_REL 4
      __ATOMIC_SEQ_CST 5
      __STDC_UTF_16__ 1
      __STDC_UTF_32__ 1
      __STDC_EMBED_NOT_FOUND__ 0
      __STDC_EMBED_FOUND__ 1
      __STDC_EMBED_EMPTY__ 2
      __GNUC__ 4
      __GNUC_MINOR__ 2
      __GNUC_PATCHLEVEL__ 1
      __VERSION__ "Opwright"
      __USER_LABEL_PREFIX__
      __CHAR_BIT__ 8
      __ORDER_LITTLE_ENDIAN__ 1234
      __ORDER_BIG_ENDIAN__ 4321
      __ORDER_PDP_ENDIAN__ 3412
      __FLOAT_WORD_ORDER__ __BYTE_ORDER__
      __FLT_RADIX__ 2
      __FLT_EVAL_METHOD__ 0
      __FINITE_MATH_ONLY__ 0
      __DECIMAL_DIG__ __LDBL_DECIMAL_DIG__
      __WCHAR_MIN__ (-__WCHAR_MAX__ - 1)
      __WINT_MIN__ 0U
      __SIG_ATOMIC_MIN__ (-__SIG_ATOMIC_MAX__ - 1)\
      """;

  private final StringBuilder out = new StringBuilder(8192);
  private final DataModel model;

  private Predefined(DataModel model) {
    this.model = model;
  }

  static String of(DataModel model, COptions options, boolean assembly) {
    var macros = new Predefined(model);
    macros.out.append("#define ").append(FIXED.replace("\n", "\n#define ")).append('\n');
    macros.language(options);
    macros.flag("__ASSEMBLER__", assembly);
    macros.machine();
    macros.integers();
    macros.floating("FLT", "FLOAT", 32, "F");
    macros.floating("DBL", "DOUBLE", model.doubleBits(), "");
    macros.floating("LDBL", "LONG_DOUBLE", model.longDoubleBits(), "L");
    for (String macro : model.macros()) {
      macros.out.append(definition(macro));
    }
    return macros.out.toString();
  }

  /** The directives that {@code -D}, {@code -U} and {@code -include} stand for. */
  static String commandLine(COptions options) {
    var text = new StringBuilder();
    for (String option : options.macros()) {
      String macro = option.substring(2).lines().findFirst().orElse("");
      text.append(option.startsWith("-D") ? definition(macro) : "#undef " + macro + "\n");
    }
    for (String file : options.preincludes()) {
      text.append("#include \"").append(file).append("\"\n");
    }
    return text.toString();
  }

  private static String definition(String macro) {
    int equals = macro.indexOf('=');
    String text =
        equals < 0 ? macro + " 1" : macro.substring(0, equals) + " " + macro.substring(equals + 1);
    // The comment keeps a last backslash from continuing the line.
    return "#define " + text + (text.stripTrailing().endsWith("\\") ? "/**/\n" : "\n");
  }

  private void define(String stem, String ending, Object value) {
    out.append("#define __").append(stem).append(ending).append(' ').append(value).append('\n');
  }

  private void flag(String name, boolean defined) {
    if (defined) {
      out.append("#define ").append(name).append(" 1\n");
    }
  }

  private void language(COptions options) {
    int year = options.standard().year();
    if (year > 1989) {
      define(
          "STDC_VERSION",
          "__",
          year == 1999
              ? "199901L"
              : year == 2011 ? "201112L" : year == 2017 ? "201710L" : "202311L");
    }
    define("STDC_HOSTED", "__", options.has(COptions.Flag.FREESTANDING) ? 0 : 1);
    flag(options.gnuInline() ? "__GNUC_GNU_INLINE__" : "__GNUC_STDC_INLINE__", true);
    flag("__STRICT_ANSI__", !options.standard().gnu());
    flag("__OPTIMIZE__", options.has(COptions.Flag.OPTIMIZE));
    flag("__OPTIMIZE_SIZE__", options.has(COptions.Flag.OPTIMIZE_SIZE));
  }

  private void machine() {
    define(
        "BYTE_ORDER",
        "__",
        model.order() == ByteOrder.BIG_ENDIAN ? "__ORDER_BIG_ENDIAN__" : "__ORDER_LITTLE_ENDIAN__");
    define("BIGGEST_ALIGNMENT", "__", model.maxAlignment());
    flag("__CHAR_UNSIGNED__", !model.signedChar());
    boolean lp64 = model.intBits() == 32 && model.pointerBits() == 64;
    flag("__LP64__", lp64);
    flag("_LP64", lp64);
    flag("__ILP32__", model.intBits() == 32 && model.pointerBits() == 32);
    define("SIZEOF_SHORT", "__", 2);
    define("SIZEOF_INT", "__", model.intBits() / 8);
    define("SIZEOF_LONG", "__", model.longBits() / 8);
    define("SIZEOF_LONG_LONG", "__", 8);
    define("SIZEOF_POINTER", "__", model.pointerBits() / 8);
    define("SIZEOF_SIZE_T", "__", model.pointerBits() / 8);
    define("SIZEOF_PTRDIFF_T", "__", model.pointerBits() / 8);
    define("SIZEOF_WCHAR_T", "__", model.wideCharBits() / 8);
    define("SIZEOF_WINT_T", "__", model.intBits() / 8);
  }

  private void integers() {
    limits("SCHAR", 8, true, "");
    limits("SHRT", 16, true, "");
    limits("INT", model.intBits(), true, "");
    limits("LONG", model.longBits(), true, "L");
    limits("LONG_LONG", 64, true, "LL");
    integer("SIZE", model.pointerBits(), false);
    integer("PTRDIFF", model.pointerBits(), true);
    integer("WCHAR", model.wideCharBits(), true);
    integer("WINT", model.intBits(), false);
    integer("SIG_ATOMIC", model.intBits(), true);
    define("CHAR16", "_TYPE__", typeName(16, false));
    define("CHAR32", "_TYPE__", typeName(32, false));
    for (boolean signed : new boolean[] {true, false}) {
      String stem = signed ? "INT" : "UINT";
      integer(stem.concat("PTR"), model.pointerBits(), signed);
      integer(stem.concat("MAX"), 64, signed);
      constant(stem.concat("MAX"), 64, signed);
      for (int bits = 8; bits <= 64; bits *= 2) {
        integer(stem + bits, bits, signed);
        constant(stem + bits, bits, signed);
        integer(stem + "_LEAST" + bits, bits, signed);
        integer(stem + "_FAST" + bits, Math.max(bits, model.intBits()), signed);
      }
    }
  }

  private void integer(String stem, int bits, boolean signed) {
    define(stem, "_TYPE__", typeName(bits, signed));
    limits(stem, bits, signed, suffix(bits, signed));
  }

  private void constant(String stem, int bits, boolean signed) {
    String suffix = suffix(bits, signed);
    define(stem, "_C(c)", suffix.isEmpty() ? "c" : "c ## ".concat(suffix));
  }

  private void limits(String stem, int bits, boolean signed, String suffix) {
    define(
        stem, "_MAX__", "0x" + Long.toHexString(-1L >>> (64 - bits + (signed ? 1 : 0))) + suffix);
    define(stem, "_WIDTH__", bits);
  }

  /** The type of a width is {@code int} if that has it, or else the first that has. */
  private String typeName(int bits, boolean signed) {
    String name =
        bits == model.intBits()
            ? "int"
            : bits == 8
                ? "char"
                : bits == 16 ? "short" : bits == model.longBits() ? "long" : "long long";
    return (signed ? (bits == 8 ? "signed " : "") : "unsigned ").concat(name);
  }

  private String suffix(int bits, boolean signed) {
    String size = bits <= model.intBits() ? "" : bits == model.longBits() ? "L" : "LL";
    return signed || bits < model.intBits() ? size : "U".concat(size);
  }

  private void floating(String stem, String type, int bits, String suffix) {
    int format = bits == 32 ? 0 : bits == 64 ? 1 : 2;
    int digits = new int[] {24, 53, 113}[format];
    int most = new int[] {128, 1024, 16384}[format];
    define("SIZEOF_".concat(type), "__", bits / 8);
    define(stem, "_MANT_DIG__", digits);
    define(stem, "_DIG__", new int[] {6, 15, 33}[format]);
    define(stem, "_DECIMAL_DIG__", new int[] {9, 17, 36}[format]);
    define(stem, "_MAX_EXP__", most);
    define(stem, "_MIN_EXP__", "(" + (3 - most) + ")");
    define(stem, "_MAX_10_EXP__", new int[] {38, 308, 4932}[format]);
    define(stem, "_MIN_10_EXP__", new String[] {"(-37)", "(-307)", "(-4931)"}[format]);
    define(
        stem,
        "_MAX__",
        "0x1." + (bits == 32 ? "fffffe" : "f".repeat(digits / 4)) + "p" + (most - 1) + suffix);
    define(stem, "_MIN__", "0x1p" + (2 - most) + suffix);
    define(stem, "_EPSILON__", "0x1p" + (1 - digits) + suffix);
    define(stem, "_DENORM_MIN__", "0x1p" + (3 - most - digits) + suffix);
    define(stem, "_HAS_DENORM__", 1);
    define(stem, "_HAS_INFINITY__", 1);
    define(stem, "_HAS_QUIET_NAN__", 1);
  }
}
