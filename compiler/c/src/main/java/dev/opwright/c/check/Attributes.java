package dev.opwright.c.check;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.syntax.Attribute;
import dev.opwright.c.syntax.Declarator;
import dev.opwright.c.syntax.Expression;
import dev.opwright.c.syntax.Specifiers;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Term;
import dev.opwright.c.tree.Traits;
import dev.opwright.diagnostics.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads attributes. One that we do not know may change the meaning, and so is refused. */
final class Attributes {
  /** These only allow optimisations, ask for warnings or concern shared libraries or the x86. */
  private static final Set<String> PASSED_OVER =
      Set.of(
          "access",
          "alloc_align",
          "alloc_size",
          "artificial",
          "assume_aligned",
          "cold",
          "const",
          "counted_by",
          "designated_init",
          "fallthrough",
          "fd_arg",
          "flatten",
          "format_arg",
          "hot",
          "leaf",
          "malloc",
          "may_alias",
          "no_icf",
          "no_instrument_function",
          "no_sanitize",
          "no_sanitize_address",
          "no_sanitize_undefined",
          "no_stack_protector",
          "noclone",
          "nonnull",
          "nonstring",
          "noplt",
          "nothrow",
          "optimize",
          "pure",
          "reproducible",
          "returns_nonnull",
          "sentinel",
          "tls_model",
          "unsequenced",
          "visibility",
          "warn_if_not_aligned",
          "warning",
          "gcc_struct",
          "cdecl",
          "stdcall",
          "nocf_check",
          "no_reorder",
          "no_profile_instrument_function");

  private static final Set<String> WITH_VALUES =
      Set.of(
          "aligned", "section", "alias", "constructor", "destructor", "cleanup", "mode", "format");

  private static final int MAX_ALIGNMENT = 1 << 28;

  private final Context context;

  Attributes(Context context) {
    this.context = context;
  }

  static boolean has(String name) {
    return PASSED_OVER.contains(name) || WITH_VALUES.contains(name) || flag(name) != null;
  }

  private static Traits.@Nullable Flag flag(String name) {
    return switch (name) {
      case "packed" -> Traits.Flag.PACKED;
      case "weak" -> Traits.Flag.WEAK;
      case "weakref" -> Traits.Flag.WEAKREF;
      case "used", "retain", "externally_visible" -> Traits.Flag.USED;
      case "unused", "maybe_unused" -> Traits.Flag.UNUSED;
      case "noinline", "noipa" -> Traits.Flag.NOINLINE;
      case "always_inline" -> Traits.Flag.ALWAYS_INLINE;
      case "gnu_inline" -> Traits.Flag.GNU_INLINE;
      case "noreturn", "_Noreturn" -> Traits.Flag.NORETURN;
      case "returns_twice" -> Traits.Flag.RETURNS_TWICE;
      case "interrupt", "signal" -> Traits.Flag.INTERRUPT;
      case "naked" -> Traits.Flag.NAKED;
      case "common" -> Traits.Flag.COMMON;
      case "nocommon" -> Traits.Flag.NOCOMMON;
      case "deprecated" -> Traits.Flag.DEPRECATED;
      case "warn_unused_result", "nodiscard" -> Traits.Flag.WARN_UNUSED_RESULT;
      default -> null;
    };
  }

  Traits read(Specifiers specifiers, Declarator declarator) {
    return read(declarator.attributes(), read(specifiers.attributes(), new Traits()));
  }

  Traits read(List<Attribute> attributes, Traits traits) {
    for (Attribute attribute : attributes) {
      String name = attribute.at().is(Kind.ALIGNAS) ? "aligned" : attribute.name();
      if (flag(name) instanceof Traits.Flag flag) {
        traits.flags.add(flag);
        checkFlag(attribute, flag, traits);
      } else if (WITH_VALUES.contains(name)) {
        readValue(name, attribute, traits);
      } else if (!PASSED_OVER.contains(name)) {
        var known =
            new ArrayList<>(
                List.of(
                    "packed",
                    "weak",
                    "used",
                    "unused",
                    "noinline",
                    "always_inline",
                    "noreturn",
                    "interrupt",
                    "naked"));
        known.addAll(WITH_VALUES);
        context.reporter.error(
            CCode.UNSUPPORTED,
            attribute.at(),
            "the attribute `" + name + "` is not supported",
            Suggestions.didYouMean(name, known));
      }
    }
    return traits;
  }

  /** {@code _Alignas} suits only an object that has an address, and cannot lower its alignment. */
  void checkAlignas(Traits traits, Token at, CType type, boolean hasAddress) {
    if (traits.byKeyword && !hasAddress) {
      context.reporter.error(
          CCode.BAD_DECLARATION,
          at,
          "_Alignas does not suit a type, a function, a parameter, a bit-field or a register");
    } else if (traits.byKeyword && traits.alignment < type.alignment()) {
      context.reporter.error(
          CCode.BAD_DECLARATION,
          at,
          "_Alignas asks for less than the "
              + type.alignment()
              + " bytes that "
              + type.quoted()
              + " needs");
    }
  }

  private void checkFlag(Attribute attribute, Traits.Flag flag, Traits traits) {
    if (attribute.arguments().isEmpty()
        || flag == Traits.Flag.DEPRECATED
        || flag == Traits.Flag.WARN_UNUSED_RESULT) {
      return;
    }
    if (flag == Traits.Flag.WEAKREF) {
      traits.alias = string(attribute);
    } else if (flag != Traits.Flag.INTERRUPT) {
      malformed(attribute, "no arguments");
    } else if (string(attribute) instanceof String kind
        && !kind.equals("machine")
        && !kind.equalsIgnoreCase("IRQ")) {
      context.reporter.error(
          CCode.UNSUPPORTED,
          attribute.at(),
          "a handler of the kind \"" + kind + "\" is not supported");
    }
  }

  private void readValue(String name, Attribute attribute, Traits traits) {
    List<Expression> arguments = attribute.arguments();
    switch (name) {
      case "aligned" -> {
        long bytes =
            arguments.isEmpty() ? context.model.maxAlignment() : number(arguments.getFirst(), 1);
        if (bytes < 0
            || bytes > MAX_ALIGNMENT
            || Long.bitCount(bytes) > 1
            || arguments.size() > 1) {
          malformed(attribute, "a power of two, up to 2^28");
        } else {
          traits.alignment = Math.max(traits.alignment, (int) bytes);
          traits.byKeyword |= attribute.at().is(Kind.ALIGNAS) && bytes != 0;
        }
      }
      case "section" -> traits.section = section(attribute);
      case "alias" -> traits.alias = string(attribute);
      case "constructor" -> traits.constructor = priority(attribute);
      case "destructor" -> traits.destructor = priority(attribute);
      case "cleanup" -> {
        if (arguments.size() == 1
            && context.expressions.check(arguments.getFirst()) instanceof Term.Name function
            && function.type().isFunction()) {
          traits.cleanup = function.symbol();
        } else {
          malformed(attribute, "the name of a function");
        }
      }
      case "mode" -> traits.mode = mode(attribute);
      default -> {
        String family = word(attribute);
        if (arguments.size() != 3) {
          malformed(attribute, "a family and two positions");
        } else if (family.endsWith("printf") || family.endsWith("scanf")) {
          traits.format =
              new Traits.Format(
                  family.endsWith("scanf"),
                  (int) number(arguments.get(1), 0),
                  (int) number(arguments.get(2), 0));
        }
      }
    }
  }

  private @Nullable String section(Attribute attribute) {
    String name = string(attribute);
    if (name != null && !name.matches("[\\w.$-]+")) {
      malformed(attribute, "a name of letters, digits and `_.$-`");
    }
    return name;
  }

  private int mode(Attribute attribute) {
    int bits =
        switch (word(attribute)) {
          case "QI", "byte" -> 8;
          case "HI" -> 16;
          case "SI" -> 32;
          case "DI" -> 64;
          case "word", "pointer" -> context.model.pointerBits();
          default -> 0;
        };
    if (bits == 0) {
      context.reporter.error(
          CCode.UNSUPPORTED,
          attribute.at(),
          "only the modes QI, HI, SI, DI, byte, word and pointer are supported");
    }
    return bits;
  }

  private int priority(Attribute attribute) {
    long priority =
        attribute.arguments().isEmpty()
            ? Traits.DEFAULT_PRIORITY
            : number(attribute.arguments().getFirst(), 0);
    if (priority < 0 || priority > Traits.DEFAULT_PRIORITY) {
      malformed(attribute, "a priority from 0 to 65535");
    }
    return (int) priority;
  }

  private static String word(Attribute attribute) {
    return attribute.arguments().isEmpty()
        ? ""
        : Attribute.plain(attribute.arguments().getFirst().at().text());
  }

  private long number(Expression argument, long afterError) {
    return context.expressions.constant(argument, "this argument") instanceof Term.Whole whole
        ? whole.value()
        : afterError;
  }

  private @Nullable String string(Attribute attribute) {
    if (attribute.arguments().size() == 1
        && attribute.arguments().getFirst().bare() instanceof Expression.Strings strings) {
      return context.literals.text(strings.parts());
    }
    malformed(attribute, "one string");
    return null;
  }

  private void malformed(Attribute attribute, String wanted) {
    context.reporter.error(
        CCode.BAD_DECLARATION, attribute.at(), "`" + attribute.name() + "` takes " + wanted);
  }
}
