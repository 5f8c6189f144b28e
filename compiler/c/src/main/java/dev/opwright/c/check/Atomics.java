package dev.opwright.c.check;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Term;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Atomic objects, and gcc's {@code __atomic} and {@code __sync} functions. All come down to
 * libatomic's routines that load, store, and compare and exchange, in the strongest order.
 */
final class Atomics {
  /**
   * What a function does. In its text {@code a} is the object's address, and the other arguments
   * follow; {@code $load} is the object's value, and {@code $swap} replaces {@code old} by {@code
   * fresh} if the object still holds that, and else reads it into {@code old}.
   */
  private record Meaning(int arguments, String text) {}

  private static final Pattern FETCH =
      Pattern.compile(
          "__(atomic|sync)_(fetch_(?:and_)?)?(add|sub|and|or|xor|nand)((?:_and)?_fetch)?");
  private static final Map<String, String> OPERATORS =
      Map.of("add", "+", "sub", "-", "and", "&", "or", "|", "xor", "^", "nand", "&");

  private static final Map<String, Meaning> MEANINGS =
      Map.ofEntries(
          Map.entry("__atomic_load_n", new Meaning(2, "$load")),
          Map.entry("__atomic_load", new Meaning(3, "(void) (*b = $load)")),
          Map.entry("__atomic_store_n", new Meaning(3, "(void) " + store("b"))),
          Map.entry("__atomic_store", new Meaning(3, "(void) " + store("*b"))),
          Map.entry("__atomic_exchange_n", new Meaning(3, update("b", "old"))),
          Map.entry(
              "__atomic_exchange", new Meaning(4, "(void) (*c = " + update("*b", "old") + ")")),
          Map.entry(
              "__atomic_compare_exchange_n",
              new Meaning(
                  6, "({ T old = *b, fresh = c; $swap || (*b = old, 0) ? (_Bool) 1 : 0; })")),
          Map.entry(
              "__atomic_compare_exchange",
              new Meaning(
                  6, "({ T old = *b, fresh = *c; $swap || (*b = old, 0) ? (_Bool) 1 : 0; })")),
          Map.entry("__atomic_test_and_set", new Meaning(2, "(_Bool) " + update("1", "old"))),
          Map.entry("__atomic_clear", new Meaning(2, "(void) " + store("0"))),
          Map.entry("__sync_lock_test_and_set", new Meaning(2, update("b", "old"))),
          Map.entry("__sync_lock_release", new Meaning(1, "(void) " + store("0"))),
          Map.entry(
              "__sync_bool_compare_and_swap", new Meaning(3, "({ T old = b, fresh = c; $swap; })")),
          Map.entry(
              "__sync_val_compare_and_swap",
              new Meaning(3, "({ T old = b, fresh = c; $swap; old; })")),
          Map.entry("__atomic_thread_fence", new Meaning(1, "__builtin___sync_synchronize()")),
          Map.entry("__atomic_signal_fence", new Meaning(1, "__builtin___sync_synchronize()")),
          Map.entry("__sync_synchronize", new Meaning(0, "__builtin___sync_synchronize()")),
          Map.entry("__atomic_is_lock_free", new Meaning(2, "(_Bool) (a <= 8)")),
          Map.entry("__atomic_always_lock_free", new Meaning(2, "(_Bool) (a <= 8)")));

  private Atomics() {}

  private static String store(String value) {
    return "({ T fresh = " + value + "; __builtin___atomic_store_#(a, $bits, 5); fresh; })";
  }

  private static String update(String fresh, String result) {
    return "({ T old = $load, fresh; do fresh = " + fresh + "; while (!$swap); " + result + "; })";
  }

  static boolean has(String name) {
    return (name.startsWith("__atomic_") || name.startsWith("__sync_")) && meaning(name) != null;
  }

  private static @Nullable Meaning meaning(String name) {
    Matcher fetch = FETCH.matcher(name);
    if (!fetch.matches() || (fetch.group(2) == null) == (fetch.group(4) == null)) {
      return MEANINGS.get(name);
    }
    // These do not scale what they add to a pointer.
    String fresh =
        (fetch.group(3).equals("nand") ? "(T) ~" : "(T) ")
            + "((U) old "
            + OPERATORS.get(fetch.group(3))
            + " (U) b)";
    return new Meaning(
        fetch.group(1).equals("sync") ? 2 : 3,
        update(fresh, fetch.group(2) == null ? "fresh" : "old"));
  }

  static boolean supports(CType type) {
    return type.isScalar() && type.size() <= 8;
  }

  static Term call(Token at, List<Term> values, Context context) {
    Meaning meaning = Objects.requireNonNull(meaning(at.text()));
    if (values.size() != meaning.arguments()) {
      return context.calls.wrongCount(
          at, at.quoted(), Integer.toString(meaning.arguments()), values.size());
    }
    if (values.stream().anyMatch(it -> !it.type().isScalar())) {
      return values.stream().anyMatch(it -> it.type().isError())
          ? new Term.Mistake(at)
          : context.error(CCode.MISMATCH, at, at.quoted() + " takes numbers and pointers");
    }
    if (!meaning.text().contains("$")) {
      return Fragments.expression(at, meaning.text(), Map.of(), values, context);
    }
    CType pointer = values.getFirst().type();
    boolean isFlag =
        at.text().equals("__atomic_test_and_set") || at.text().equals("__atomic_clear");
    if (!pointer.isPointer() || !isFlag && !supports(pointer.target())) {
      return context.error(
          CCode.MISMATCH,
          at,
          at.quoted() + " needs the address of a number or a pointer of at most 8 bytes");
    }
    return expand(
        at, meaning.text(), isFlag ? context.types.character : pointer.target(), values, context);
  }

  static Term load(Term object, Context context) {
    return expand(
        object.at(),
        "$load",
        object.type(),
        List.of(context.conversions.address(object.at(), object, object.type())),
        context);
  }

  static Term assign(Token at, Term target, Term value, Context context) {
    return change(at, store("b"), target, value, context);
  }

  /**
   * A compound assignment.
   *
   * @param value already promoted
   * @param narrowBits its {@linkplain Precisions precision} if that is less than its type's, else 0
   */
  static Term modify(
      Token at,
      Kind operator,
      Term target,
      Term value,
      int narrowBits,
      boolean givesOld,
      Context context) {
    String operand =
        narrowBits == 0 ? "b" : "(struct { __typeof__(b) f : " + narrowBits + "; }) { b }.f";
    String fresh = "old " + operator.spellings().getFirst() + " " + operand;
    return change(at, update(fresh, givesOld ? "old" : "fresh"), target, value, context);
  }

  private static Term change(Token at, String text, Term target, Term value, Context context) {
    return value.type().isError()
        ? value
        : expand(
            at,
            text,
            target.type(),
            List.of(context.conversions.address(at, target, target.type()), value),
            context);
  }

  private static Term expand(
      Token at, String text, CType type, List<Term> operands, Context context) {
    String full =
        text.replace("$swap", "__builtin___atomic_compare_exchange_#(a, &old, $bits, 5, 5)")
            .replace(
                "$load",
                type.isFloating()
                    ? "(union { U u; T t; }) { __builtin___atomic_load_#(a, 5) }.t"
                    : "(T) __builtin___atomic_load_#(a, 5)")
            .replace("$bits", type.isFloating() ? "(union { T t; U u; }) { fresh }.u" : "(U) fresh")
            .replace("#", Long.toString(type.size()));
    return Fragments.expression(
        at,
        full,
        Map.of("T", type.unqualified(), "U", context.types.ofWidth(type.bits(), false)),
        operands,
        context);
  }
}
