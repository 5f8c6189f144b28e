package dev.opwright.c.check;

import dev.opwright.c.preprocess.Token;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Shape;
import dev.opwright.c.tree.Symbol;
import dev.opwright.c.tree.Traits;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The library functions whose types the compiler knows. They serve {@code __builtin_NAME}, and
 * calls that lack a declaration.
 */
final class Library {
  /** Names and a type, in which Z is size_t, S is const char *, W has 32 bits and L has 64. */
  private static final String TABLE =
      """
      abort: void(void)
      exit _exit _Exit: void(int)
      malloc: void *(Z)
      calloc: void *(Z, Z)
      realloc: void *(void *, Z)
      free: void(void *)
      memcpy memmove mempcpy: void *(void *, const void *, Z)
      memset: void *(void *, int, Z)
      memcmp: int(const void *, const void *, Z)
      memchr: void *(const void *, int, Z)
      bzero: void(void *, Z)
      strlen: Z(S)
      strnlen: Z(S, Z)
      strcmp strcasecmp: int(S, S)
      strncmp: int(S, S, Z)
      strcpy strcat stpcpy: char *(char *, S)
      strncpy strncat: char *(char *, S, Z)
      strchr strrchr: char *(S, int)
      strstr strpbrk: char *(S, S)
      strspn strcspn: Z(S, S)
      strdup: char *(S)
      printf scanf: int(S, ...)
      sprintf: int(char *, S, ...)
      snprintf: int(char *, Z, S, ...)
      sscanf: int(S, S, ...)
      fprintf fscanf: int(void *, S, ...)
      vprintf: int(S, void *)
      vsprintf: int(char *, S, void *)
      vsnprintf: int(char *, Z, S, void *)
      puts: int(S)
      abs putchar isdigit isalpha isalnum isspace isupper islower isprint toupper tolower: int(int)
      labs: long(long)
      llabs: long long(long long)
      sqrt cbrt sin cos tan asin acos atan sinh cosh tanh exp exp2 log log2 log10 fabs floor ceil trunc round rint: F(F)
      pow fmod atan2 hypot fmin fmax copysign: F(F, F)
      ldexp scalbn: F(F, int)
      frexp: F(F, int *)
      modf: F(F, F *)
      __clzsi2 __ctzsi2 __popcountsi2: int(W)
      __clzdi2 __ctzdi2 __popcountdi2: int(L)
      __bswapsi2: W(W)
      __bswapdi2: L(L)
      __sync_synchronize: void(void)
      """;

  private static final Map<String, String> TYPES = parse();

  private final Context context;

  Library(Context context) {
    this.context = context;
  }

  private static Map<String, String> parse() {
    var types = new HashMap<String, String>();
    for (String line : TABLE.strip().split("\n", -1)) {
      String type = line.substring(line.indexOf(':') + 1);
      for (String name : line.substring(0, line.indexOf(':')).split(" ", -1)) {
        types.put(name, type.replace("F", "double"));
        if (type.contains("F")) {
          types.put(name.concat("f"), type.replace("F", "float"));
          types.put(name.concat("l"), type.replace("F", "long double"));
        }
      }
    }
    for (int size = 1; size <= 8; size *= 2) {
      String unit =
          size == 1 ? "unsigned char" : size == 2 ? "unsigned short" : size == 4 ? "W" : "L";
      types.put("__atomic_load_" + size, unit + "(const volatile void *, int)");
      types.put("__atomic_store_" + size, "void(volatile void *, " + unit + ", int)");
      types.put(
          "__atomic_compare_exchange_" + size,
          "_Bool(volatile void *, void *, " + unit + ", int, int)");
    }
    return types;
  }

  static boolean has(String name) {
    return TYPES.containsKey(name);
  }

  /** Null if the name is not known. */
  @Nullable Symbol function(Token at, String name) {
    String text = TYPES.get(name);
    if (text == null) {
      return null;
    }
    BasicTypes types = context.types;
    CType type =
        Fragments.type(
            at,
            text,
            Map.of(
                "Z",
                types.size,
                "S",
                types.pointerTo(types.character.with(CType.CONST)),
                "W",
                types.ofWidth(32, false),
                "L",
                types.ofWidth(64, false)),
            context);
    var function = new Symbol(name, at, type, Symbol.Storage.EXTERNAL);
    addTraits(function);
    return function;
  }

  /** Adds what the standard says of a function, for headers that do not say it. */
  static void addTraits(Symbol function) {
    String name = function.name;
    if (!has(name) || !(function.type.shape() instanceof Shape.Signature signature)) {
      return;
    }
    if (name.equals("abort") || name.endsWith("xit")) {
      function.traits.flags.add(Traits.Flag.NORETURN);
    } else if (signature.variadic() && function.traits.format == null) {
      int fixed = signature.parameters().size();
      function.traits.format = new Traits.Format(name.endsWith("scanf"), fixed, fixed + 1);
    }
  }
}
