package dev.opwright.generator.export;

import dev.opwright.generator.text.Identifiers;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Chunk.Bits;
import dev.opwright.isa.model.Layout;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Spelling;
import dev.opwright.isa.model.Written;
import dev.opwright.isa.tree.Grammar;
import dev.opwright.isa.tree.Grammars;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One instruction as a macro of GNU as, which checks its operands and emits its bytes.
 *
 * @param slots the slot of each parameter
 * @param legal which fields give this instruction, and no narrower one
 * @param placements by slot, for those that are numbers
 */
record GasMacro(
    String name,
    Form form,
    List<Integer> slots,
    List<String> parameters,
    Expr legal,
    Map<Integer, LinearOperand> placements) {
  /** An operand that is written as names has a symbol for each, up to this many bits. */
  private static final int MAX_NAMED_BITS = 12;

  /**
   * The parameters are the holes of the first spelling, in their order. The decoder tries the forms
   * {@code before} first.
   */
  static GasMacro of(
      String name,
      Form form,
      List<Form> before,
      Function<Operand, Optional<LinearOperand>> placing) {
    List<Integer> slots =
        form.spellings().getFirst().pieces().stream()
            .flatMap(it -> it instanceof Spelling.Hole(int slot) ? Stream.of(slot) : Stream.empty())
            .distinct()
            .toList();
    var names = new Identifiers();
    List<String> parameters =
        slots.stream()
            .map(
                slot ->
                    names.unique(Identifiers.snake(form.variant().slots().get(slot).name(), "p")))
            .toList();
    var placements = new HashMap<Integer, LinearOperand>();
    slots.stream()
        .filter(slot -> !isNamed(form.operand(slot)))
        .forEach(
            slot -> placing.apply(form.operand(slot)).ifPresent(it -> placements.put(slot, it)));
    Expr legal = form.guard();
    for (Form other : before) {
      legal = Exprs.and(legal, Exprs.not(takenBy(other, form)));
    }
    return new GasMacro(name, form, slots, parameters, legal, placements);
  }

  /** For which of a form's fields its bytes match another form too. */
  private static Expr takenBy(Form other, Form form) {
    Bits theirs = other.stored();
    Grammar.Guard guard = Grammars.guard(other.variant(), theirs);
    Expr taken = other.length() > form.length() ? Exprs.FALSE : Exprs.TRUE;
    for (int at = 0; at < theirs.width() && !Exprs.is(taken, 0); at++) {
      if (theirs.at(at) == Bits.ONE || theirs.at(at) == Bits.ZERO) {
        taken =
            Exprs.and(taken, theirs.at(at) == Bits.ONE ? bit(form, at) : Exprs.not(bit(form, at)));
      }
    }
    return Exprs.is(taken, 0)
        ? taken
        : Exprs.and(
            taken,
            Formulas.substitute(
                guard.formula(),
                leaf ->
                    leaf instanceof Expr.Field(int slot, int width)
                        ? IntStream.range(0, width)
                            .mapToObj(at -> bit(form, guard.fields().get(slot).position(at)))
                            .reduce(Exprs::concat)
                            .orElseThrow()
                        : leaf));
  }

  private static Expr bit(Form form, int position) {
    int source = form.stored().at(position);
    if (source < 0) {
      return source == Bits.ONE ? Exprs.TRUE : Exprs.FALSE;
    }
    int slot = Bits.slotOf(source);
    return Exprs.slice(new Expr.Field(slot, form.operand(slot).width()), Bits.bitOf(source), 1);
  }

  /** Why no macro can encode it; null if one can. */
  @Nullable String obstacle() {
    if (!form.stored().computed().isEmpty()) {
      return "some of its bits are computed";
    }
    for (int slot : slots) {
      Operand operand = form.operand(slot);
      Written.Number number = operand.number();
      if (isNamed(operand)) {
        continue;
      } else if (operand.members() != null) {
        return "`" + operand + "` is a list";
      } else if (number != null && Formulas.usesAddress(number.shown())) {
        return "`" + operand + "` depends on the address, which needs a relocation";
      } else if (!placements.containsKey(slot)) {
        return "the number of `" + operand + "` is more than its bits moved about";
      }
    }
    return guard() == null ? "its condition needs operators that GNU as lacks" : null;
  }

  static boolean isNamed(Operand operand) {
    return operand.width() <= MAX_NAMED_BITS
        && operand.written().stream().anyMatch(it -> it instanceof Written.Names);
  }

  /** Every name of an operand that can be part of a symbol, with its bits. */
  static Map<String, Long> namesOf(Operand operand) {
    var names = new LinkedHashMap<String, Long>();
    for (Written way : operand.written()) {
      switch (way) {
        case Written.Names(var byBits) ->
            byBits.forEach((bits, name) -> names.putIfAbsent(name, bits));
        case Written.Members _ -> {}
        case Written.Number number ->
            LongStream.range(0, 1L << operand.width())
                .forEach(bits -> names.putIfAbsent(text(number, bits), bits));
      }
    }
    names.keySet().removeIf(name -> !name.matches("[\\w.$]+"));
    return names;
  }

  private static String text(Written.Number number, long bits) {
    long shown = Formulas.evaluate(number.shown(), bits, 0, 0);
    return number.before() + number.style().format(shown, number.type()) + number.after();
  }

  private @Nullable String guard() {
    return new InfixFormula(GasMacro::hex, GasMacro::symbol).of(legal);
  }

  private static String symbol(int slot) {
    return ".Lopwright_field" + slot;
  }

  private static String hex(long value) {
    return "0x" + Long.toHexString(value);
  }

  String usage() {
    return (name + " " + String.join(", ", parameters)).strip();
  }

  /**
   * Its definition.
   *
   * @param tables what the symbols of an operand's names start with
   * @param directive what emits a whole word, given its length and its value; empty for bytes
   */
  List<String> lines(Function<Operand, String> tables, String directive, Layout layout) {
    var lines = new ArrayList<String>();
    String required = parameters.stream().map(it -> it + ":req").collect(Collectors.joining(", "));
    lines.add((".macro " + name + " " + required).strip());
    IntStream.range(0, form.operandCount())
        .filter(slot -> !slots.contains(slot))
        .forEach(slot -> lines.add("  .set " + symbol(slot) + ", 0"));
    for (int at = 0; at < slots.size(); at++) {
      Operand operand = form.operand(slots.get(at));
      String field = symbol(slots.get(at));
      String argument = "\\" + parameters.get(at);
      String problem = argument + " cannot be " + parameters.get(at);
      if (isNamed(operand)) {
        String named = tables.apply(operand) + argument;
        refuse(lines, ".ifndef " + named, problem);
        lines.add("  .set " + field + ", " + named);
      } else {
        var placement = Objects.requireNonNull(placements.get(slots.get(at)));
        lines.add("  .set " + field + ", " + placement.field("(" + argument + ")"));
        refuse(lines, ".if " + placement.misfits("(" + argument + ")", field), problem);
      }
    }
    if (!Exprs.is(legal, 1)) {
      refuse(lines, ".if " + guard() + " == 0", "these operands are not allowed");
    }
    List<Bits> words = layout.words(form.variant());
    if (!directive.isEmpty() && words.size() == 1 && form.length() <= Long.BYTES) {
      lines.add(
          "  "
              + directive
              + " "
              + form.length()
              + ", "
              + value(words.getFirst(), 0, words.getFirst().width()));
    } else {
      IntStream.range(0, form.length())
          .forEach(at -> lines.add("  .byte " + value(form.stored(), 8 * at, 8)));
    }
    lines.add(".endm");
    return lines;
  }

  private void refuse(List<String> lines, String test, String problem) {
    lines.addAll(
        List.of(
            "  " + test, "    .error \"" + name + ": " + problem + "\"", "    .exitm", "  .endif"));
  }

  private static String value(Bits bits, int start, int width) {
    var parts = new ArrayList<String>();
    long constant = 0;
    for (int at = 0; at < width; at++) {
      int source = bits.at(start + at);
      int count = 1;
      while (source >= 0
          && at + 1 < width
          && count <= Bits.bitOf(source)
          && bits.at(start + at + 1) == source - count) {
        count++;
        at++;
      }
      if (source >= 0) {
        parts.add(
            LinearOperand.moved(
                symbol(Bits.slotOf(source)),
                Bits.bitOf(source) - count + 1,
                count,
                width - 1 - at));
      }
      constant |= source == Bits.ONE ? 1L << (width - 1 - at) : 0;
    }
    parts.addFirst(hex(constant));
    return String.join(" | ", parts);
  }
}
