package dev.opwright.assembler.dis;

import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.encode.Encoding;
import dev.opwright.isa.model.Alias;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Spelling;
import dev.opwright.isa.model.Written;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a description's aliases backwards. Of the texts that stand for an instruction, the one with
 * the fewest operands is shown: {@code jalr zero, 0(ra)} is {@code jr ra}, and that is {@code ret}.
 */
public final class Aliases {
  private static final String NUMBER = "[-+]?[$#&]?\\p{XDigit}[\\w]*";
  private static final int MAX_CACHED = 100_000;

  /** An alias of one line. Each group of the pattern gives the slot at its index, or is -1. */
  private record Rewrite(Alias alias, Pattern line, List<Integer> slots) {}

  private final Processor processor;
  private final Map<String, List<Rewrite>> byMnemonic = new HashMap<>();
  private final Map<String, String> shortened = new HashMap<>();
  private final Map<Form, Boolean> dropsPrefix = new IdentityHashMap<>();

  /** With these off, a text has its full-size encoding, so two texts can be compared. */
  private final Set<String> options;

  public Aliases(Processor processor) {
    this.processor = processor;
    Description.Assembly assembly = processor.description().assembly();
    options = assembly.options().stream().map(Description.Option::name).collect(Collectors.toSet());
    Set<String> names = assembly.aliases().stream().map(Aliases::name).collect(Collectors.toSet());
    for (Alias alias : assembly.aliases()) {
      String name = name(alias);
      // `li.wide` is a step of `li`, which nobody writes.
      boolean isStep =
          name.contains(".") && names.contains(name.substring(0, name.lastIndexOf('.')));
      if (alias.lines().size() == 1
          && alias.labels().isEmpty()
          && alias.pooled() < 0
          && alias.spellings().getFirst().option() == null
          && !isStep
          && !isLinkers(alias.spellings().getFirst(), processor)) {
        add(alias);
      }
    }
    // Of two that fit, the one that fixes a register says more: `li a0, 0`, not `mv a0, zero`.
    byMnemonic.values().forEach(list -> list.sort(Comparator.comparingLong(Aliases::namedSlots)));
  }

  /** Whether a spelling is one by which the linker shortens a call. */
  static boolean isLinkers(Spelling spelling, Processor processor) {
    String suffix = processor.description().section("relaxations").text("suffix", "");
    return !suffix.isEmpty() && mnemonic(spelling.render(_ -> "")).endsWith(suffix);
  }

  private static long namedSlots(Rewrite rewrite) {
    return rewrite.alias.slots().stream().filter(it -> it.operand().nameOf(0) != null).count();
  }

  private static String name(Alias alias) {
    return mnemonic(alias.spellings().getFirst().render(_ -> ""));
  }

  private static String mnemonic(String text) {
    int space = text.indexOf(' ');
    return space < 0 ? text : text.substring(0, space);
  }

  private void add(Alias alias) {
    var pattern = new StringBuilder();
    var slots = new ArrayList<Integer>();
    List<Alias.Part> parts = alias.lines().getFirst().parts();
    for (Alias.Part part : parts) {
      switch (part) {
        case Alias.Part.Text(String text) ->
            pattern.append(Pattern.quote(text).replaceAll("\\s+", "\\\\E\\\\s*\\\\Q"));
        case Alias.Part.Name(int slot) -> {
          pattern.append("([-+]?[\\w.$%']+)");
          slots.add(slot);
        }
        case Alias.Part.Number(Expr formula) -> {
          pattern.append("(" + NUMBER + ")");
          slots.add(
              IntStream.range(0, alias.slots().size())
                  .filter(
                      slot ->
                          Formulas.contains(
                              formula,
                              it -> it instanceof Expr.Field field && field.slot() == slot))
                  .findFirst()
                  .orElse(-1));
        }
      }
    }
    if (!parts.isEmpty() && parts.getFirst() instanceof Alias.Part.Text(String text)) {
      byMnemonic
          .computeIfAbsent(mnemonic(text), _ -> new ArrayList<>())
          .add(new Rewrite(alias, Pattern.compile(pattern.toString()), slots));
    }
  }

  /** The text to show in place of the first spelling; null if there is none. */
  @Nullable String text(Form form, long[] fields, long address) {
    String usual = form.print(form.spellings().getFirst(), fields, address);
    String best = null;
    for (String text : plainTexts(form, fields, address, usual)) {
      // Branches that differ only in their targets share an entry.
      String target = RecentLines.isRelative(form) ? text.substring(text.lastIndexOf(' ') + 1) : "";
      String key = text.substring(0, text.length() - target.length());
      String head = shortened.get(key);
      String candidate = head != null ? head + target : shorten(text, address);
      if (head == null && candidate.endsWith(target) && shortened.size() < MAX_CACHED) {
        shortened.put(key, candidate.substring(0, candidate.length() - target.length()));
      }
      best = best == null || operands(candidate) < operands(best) ? candidate : best;
    }
    return usual.equals(best) ? null : best;
  }

  /** A compressed instruction is shown as the one that it stands for. */
  private List<String> plainTexts(Form form, long[] fields, long address, String usual) {
    var texts = new ArrayList<String>();
    int dot = mnemonic(usual).indexOf('.');
    for (Spelling spelling : form.spellings()) {
      if (spelling.option() != null && dot > 0 && !isLinkers(spelling, processor)) {
        texts.add(form.print(spelling, fields, address));
      }
    }
    if (dot > 0 && texts.isEmpty() && processor.assembles()) {
      String rest = usual.substring(dot + 1);
      if (dropsPrefix.computeIfAbsent(
          form, _ -> doesTheSame(rest, new Instruction(form, fields, address)))) {
        texts.add(rest);
      }
    }
    // What has no operands gains nothing from another name.
    return !texts.isEmpty() ? texts : form.operandCount() > 0 ? List.of(usual) : List.of();
  }

  private boolean doesTheSame(String text, Instruction instruction) {
    return encode(text, instruction.address()) instanceof byte[] bytes
        && processor.decoder().decode(bytes, 0, bytes.length, instruction.address())
            instanceof Instruction other
        && other.form().length() == bytes.length
        && other.doesTheSameAs(instruction);
  }

  private String shorten(String text, long address) {
    String best = text;
    for (Rewrite rewrite : byMnemonic.getOrDefault(mnemonic(text), List.of())) {
      if (rewritten(rewrite, text) instanceof String other
          && operands(other) < operands(text)
          && !onlyDropsNumber(rewrite, text, other)
          && encode(text, address) instanceof byte[] bytes
          && Arrays.equals(bytes, encode(other, address))) {
        String further = shorten(other, address);
        best = operands(further) < operands(best) ? further : best;
      }
    }
    return best;
  }

  /** {@code lw a0, (sp)} is a convenience for writers. Readers expect {@code lw a0, 0(sp)}. */
  private static boolean onlyDropsNumber(Rewrite rewrite, String text, String other) {
    return mnemonic(text).equals(mnemonic(other))
        && namedSlots(rewrite) == operands(text) - 1
        && text.contains("(")
        && other.contains("(");
  }

  private static @Nullable String rewritten(Rewrite rewrite, String text) {
    Matcher match = rewrite.line.matcher(text);
    if (!match.matches()) {
      return null;
    }
    return rewrite.alias.spellings().getFirst().render(slot -> operand(rewrite, match, slot));
  }

  private static String operand(Rewrite rewrite, Matcher match, int slot) {
    String text = rewrite.slots.contains(slot) ? match.group(rewrite.slots.indexOf(slot) + 1) : "?";
    boolean needsSign =
        rewrite.alias.slots().get(slot).operand().number() instanceof Written.Number number
            && number.style().signAlways();
    return needsSign && !text.matches("[-+].*") ? "+" + text : text;
  }

  private byte @Nullable [] encode(String text, long address) {
    return processor.encoder().encode(text, address, options) instanceof Encoding.Bytes(var bytes)
        ? bytes
        : null;
  }

  private static int operands(String text) {
    int words = 0;
    boolean inWord = false;
    for (int at = 0; at < text.length(); at++) {
      boolean isWord =
          Character.isLetterOrDigit(text.charAt(at)) || "_.$".indexOf(text.charAt(at)) >= 0;
      words += isWord && !inWord ? 1 : 0;
      inWord = isWord;
    }
    return words - 1;
  }
}
