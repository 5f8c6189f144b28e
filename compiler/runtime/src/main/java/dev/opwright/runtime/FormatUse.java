package dev.opwright.runtime;

import dev.opwright.il.Aggregate;
import dev.opwright.il.Data;
import dev.opwright.il.DataModel;
import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.Call;
import dev.opwright.il.Linkage;
import dev.opwright.il.Program;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the parts of {@code printf} and {@code scanf} that a program can reach. A constant format
 * tells its conversions. Any other may have them all, but for those whose types no call passes.
 */
final class FormatUse {
  /**
   * The start of a local symbol by which an object tells the link what was found in its sources.
   */
  private static final String NOTE = "__formats1";

  private static final Set<Need> OF_ANY_PRINT =
      Set.of(Need.FIELDS, Need.POSITIONS, Need.COUNTS, Need.WIDE_TEXT);
  private static final Set<Need> OF_ANY_SCAN =
      Set.of(Need.SCANNED_REALS, Need.SCANNED_LONG_LONG, Need.WIDE_TEXT);

  /** The place of the format among the arguments, for the functions that read a narrow one. */
  private static final Map<String, Integer> FORMAT_AT =
      Map.of(
          "printf",
          0,
          "fprintf",
          1,
          "sprintf",
          1,
          "asprintf",
          1,
          "snprintf",
          2,
          "scanf",
          0,
          "fscanf",
          1,
          "sscanf",
          1);

  private final DataModel model;
  private final Map<String, Definition> definitions = new HashMap<>();
  private final Set<Need> needs = EnumSet.noneOf(Need.class);

  private FormatUse(DataModel model) {
    this.model = model;
  }

  static Set<Need> of(Program program, DataModel model) {
    var use = new FormatUse(model);
    program.definitions().forEach(it -> use.definitions.put(it.name(), it));
    for (Definition definition : program.definitions()) {
      var mentions = new HashMap<String, Integer>();
      definition.forEachReference(
          name -> {
            if (takesFormat(name) && !use.definitions.containsKey(name)) {
              mentions.merge(name, 1, Integer::sum);
            }
          });
      if (definition instanceof Function function) {
        function.calls().forEach(call -> use.note(call, mentions));
        if (function.variadic() && function.linkage().exported()) {
          use.needs.add(Need.CALLERS_TYPES);
        }
      }
      mentions.forEach(
          (name, unexplained) -> {
            if (unexplained > 0) {
              use.needs.addAll(name.endsWith("scanf") ? OF_ANY_SCAN : OF_ANY_PRINT);
            }
          });
    }
    return use.needs;
  }

  static boolean takesFormat(String name) {
    return (name.endsWith("printf") || name.endsWith("scanf")) && CLibrary.defines(name);
  }

  /** Takes one off a function's mentions if the call has a constant format. */
  private void note(Call call, Map<String, Integer> mentions) {
    String name = call.callee() instanceof Value.Global callee ? callee.name() : "";
    // IL that other compilers write does not always mark which calls are variadic.
    if (call.variadicFrom() != Call.FIXED
        || mentions.containsKey(name)
        || definitions.get(name) instanceof Function callee && callee.variadic()) {
      call.arguments().stream().skip(Math.max(0, call.variadicFrom())).forEach(this::noteType);
    }
    if (mentions.containsKey(name)
        && FORMAT_AT.get(name) instanceof Integer at
        && at < call.arguments().size()
        && textAt(call.arguments().get(at).value()) instanceof String format) {
      mentions.merge(name, -1, Integer::sum);
      for (int start = format.indexOf('%'); start >= 0; ) {
        int end = start + 1;
        while (end < format.length()
            && "-+ #'.*$0123456789hlLjztq".indexOf(format.charAt(end)) >= 0) {
          end++;
        }
        char conversion = end < format.length() ? format.charAt(end) : '%';
        noteConversion(format.substring(start + 1, end), conversion, name.endsWith("scanf"));
        // A set may hold a `%` that starts no conversion.
        if (conversion == '['
            && format.indexOf(']', end) > format.indexOf('%', end)
            && format.indexOf('%', end) > 0) {
          needs.addAll(OF_ANY_SCAN);
        }
        start = format.indexOf('%', end + 1);
      }
    }
  }

  private void noteType(Instruction.Argument argument) {
    int realBits =
        switch (argument.type()) {
          case Type type when type.isFloat() -> type.bits();
          case Aggregate whole when whole.size() * 8 == 128 && model.longDoubleBits() == 128 -> 128;
          default -> 0;
        };
    add(Need.REALS, realBits != 0);
    add(Need.LONG_DOUBLE, realBits > model.doubleBits());
    add(Need.LONG_LONG, argument.type() == Type.L && model.longBits() < 64);
  }

  private void noteConversion(String modifiers, char name, boolean scans) {
    add(Need.WIDE_TEXT, modifiers.contains("l") && "cs[".indexOf(name) >= 0);
    if (scans) {
      add(Need.SCANNED_REALS, "aefgAEFG".indexOf(name) >= 0);
      add(Need.SCANNED_LONG_LONG, modifiers.matches(".*(ll|j|L).*"));
    } else {
      add(Need.FIELDS, !modifiers.chars().allMatch(Character::isLetter));
      add(Need.POSITIONS, modifiers.contains("$"));
      add(Need.COUNTS, name == 'n');
    }
  }

  private void add(Need need, boolean condition) {
    if (condition) {
      needs.add(need);
    }
  }

  private @Nullable String textAt(Value address) {
    if (!(address instanceof Value.Global name
        && definitions.get(name.name()) instanceof Data data
        && data.linkage().is(Linkage.Attribute.CONSTANT)
        && !data.linkage().is(Linkage.Attribute.WEAK))) {
      return null;
    }
    var text = new StringBuilder();
    for (Data.Item item : data.items()) {
      switch (item) {
        case Data.Text(String part) -> text.append(part);
        case Data.Constant(_, long code) when item.size() == 1 -> text.append((char) (code & 0xFF));
        case Data.Zeros _ -> text.append('\0');
        case Data.Constant _, Data.Address _ -> {
          return null;
        }
      }
    }
    return text.toString();
  }

  /** The symbol that says what an object needs, such as {@code __formats1.REALS.FIELDS}. */
  static Data note(Set<Need> needs) {
    String name = NOTE + needs.stream().map(it -> "." + it.name()).collect(Collectors.joining());
    return new Data(name, Linkage.LOCAL.with(Linkage.Attribute.USED), 1, List.of());
  }

  /** What the symbols of an object say that it needs; empty if it is not one of ours. */
  static Optional<Set<Need>> noted(Set<String> symbols) {
    String notes =
        symbols.stream()
            .filter(it -> it.startsWith(NOTE))
            .collect(Collectors.joining(".", "", "."));
    return notes.equals(".")
        ? Optional.empty()
        : Optional.of(
            EnumSet.allOf(Need.class).stream()
                .filter(it -> notes.contains("." + it.name() + "."))
                .collect(Collectors.toSet()));
  }
}
